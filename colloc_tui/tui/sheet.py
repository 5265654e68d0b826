"""A screenful of lines, and the widget that shows it by sending only the lines that changed.

Layout is a plain function from the state to a `Page`, so a key needs no pass of Textual's layout.
"""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from colloc_tui.render.look import BOLD, DIM, PLAIN, Look
from colloc_tui.render.text_table import Line


@dataclass
class Page:
    """`spots` are the regions that can be clicked, with the action for a place inside each."""

    width: int
    look: Look
    lines: list[Line] = field(default_factory=list)
    spots: list[tuple[Region, Callable[[int, int], str]]] = field(default_factory=list)

    def add(self, text: str, style: Style = PLAIN, action: str | None = None) -> None:
        """Appends to the last line."""
        text = self.look.text(text)
        if action:
            region = Region(self.used, len(self.lines) - 1, cell_len(text), 1)
            self.spots.append((region, lambda _x, _y: action))
        self.lines[-1].append(Segment(text, style))

    def start_line(self, text: str = "", style: Style = PLAIN) -> None:
        self.lines.append([])
        self.add(f" {text}", style)

    def wrap(self, text: str, style: Style = PLAIN, indent: int = 0) -> None:
        for index, line in enumerate(wrapped(text, self.width - 2, indent)):
            self.start_line(" " * indent * bool(index) + line, style)

    def hints(self, *hints: tuple[str, str, str]) -> None:
        """A line of keys, each with its meaning and action. Those that do not fit are left out."""
        sizes = [len(key) + len(meaning) + 3 for key, meaning, _ in hints]
        shown = list(hints)
        while sum(sizes) > self.width + 1 and len(shown) > 3:
            del shown[-4], sizes[-4]
        self.start_line()
        for key, meaning, action in shown:
            self.add(key, BOLD, action)
            self.add(f" {meaning}  ", DIM, action)

    def pad(self, height: int) -> None:
        self.lines = (self.lines + [[] for _ in range(height)])[: max(height, 0)]

    def extend(self, other: "Page") -> None:
        self.spots += [(spot.translate((0, len(self.lines))), act) for spot, act in other.spots]
        self.lines += other.lines

    @property
    def used(self) -> int:
        return Segment.get_line_length(self.lines[-1])


def wrapped(text: str, width: int, indent: int = 0) -> list[str]:
    fill = partial(textwrap.wrap, width=max(width, indent + 8), break_on_hyphens=False)
    lines = (fill(part, subsequent_indent=" " * indent) or [""] for part in text.split("\n"))
    return [line[indent * bool(index) :] for part in lines for index, line in enumerate(part)]


class Sheet(Widget):
    ALLOW_SELECT = False

    def __init__(self, lay_out: Callable[[int, int], Page]) -> None:
        super().__init__()
        self._lay_out = lay_out
        self._page = Page(0, Look())
        self._laid_out_for = (0, 0)

    def repaint(self) -> None:
        old = self._page.lines
        self._fit()
        changed = [y for y, line in enumerate(self._page.lines) if old[y : y + 1] != [line]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _fit(self) -> None:
        self._laid_out_for = width, height = self.size
        self._page = self._lay_out(width, height)
        self._page.pad(height)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._laid_out_for != self.size:
            self._fit()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = [Segment(s.text, s.style or PLAIN) for s in self._page.lines[y] if s.text]
        return Strip(line).adjust_cell_length(self.size.width, PLAIN).simplify()

    async def on_click(self, event: events.Click) -> None:
        for region, action in self._page.spots:
            if region.contains(*event.offset):
                await self.screen.run_action(action(*(event.offset - region.offset)))
                if event.chain == 2 and region.height > 1:
                    await self.screen.run_action("open")
                return

    async def on_mouse_scroll_down(self) -> None:
        await self.screen.run_action("move(3)")

    async def on_mouse_scroll_up(self) -> None:
        await self.screen.run_action("move(-3)")
