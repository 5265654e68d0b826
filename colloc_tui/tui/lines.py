"""The base of the explorer's widgets, which draw styled lines through Textual's Line API."""

import textwrap
from collections.abc import Callable
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import PLAIN, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.tui.state import State

# Some text, as it is laid out for a width.
Section = Callable[[int], list[Line]]


@lru_cache(1000)
def clickable(style: Style, action: str) -> Style:
    return style + Style(meta={"@click": action})


def shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def paragraph(
    terminal: TerminalStyle, text: str, width: int, style: Style = PLAIN, indent: int = 0
) -> list[Line]:
    """Wrapped within a margin. `indent` is for the lines after the first."""
    parts = (_wrapped(terminal.text(part), width - 2, indent) for part in text.split("\n"))
    return [[Segment(f" {line}", style)] for part in parts for line in part]


def _wrapped(text: str, width: int, indent: int) -> list[str]:
    if len(text) <= width:
        return [text]
    room, margin = max(width, indent + 8), " " * indent
    return textwrap.wrap(text, room, subsequent_indent=margin, break_on_hyphens=False) or [""]


def lines_of(section: Section | InputError, terminal: TerminalStyle, width: int) -> list[Line]:
    """A section, or else why it could not be made."""
    if isinstance(section, InputError):
        return paragraph(terminal, str(section), width)
    return section(width)


def strip_of(line: Line, width: int) -> Strip:
    """A strip remembers how it is sent to the terminal, so the same line gets the same strip."""
    return _strip_of(tuple(line), width)


@lru_cache(4000)
def _strip_of(line: tuple[Segment, ...], width: int) -> Strip:
    styled = [Segment(part.text, part.style or PLAIN) for part in line if part.text]
    return Strip(styled).adjust_cell_length(width, PLAIN).simplify()


class StripView(Widget):
    """Hands its `strips` to the screen as they are, as it has no border or tint to add."""

    ALLOW_SELECT = False

    def strips(self, size: Size) -> list[Strip]:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.outer_size
        strips = self.strips(size)[crop.y : crop.bottom]
        strips += [strip_of([], size.width)] * (crop.height - len(strips))
        return [strip.crop(crop.x, crop.right) for strip in strips]


class LineView(StripView):
    """Shows what `draw` gives for its width. Only the lines that change go to the terminal."""

    def __init__(self, draw: Section | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._draw = draw
        self._lines: list[Line] = []
        self._strips: list[Strip] = []
        self._drawn_for: Size | None = None

    def draw(self, width: int) -> list[Line]:
        return self._draw(width) if self._draw else []

    def redraw(self) -> None:
        size, old = self.outer_size, self._lines
        if self._drawn_for != size or not size:
            self._drawn_for = None
            self.refresh(layout=not size and self.display)
            return
        new = self.draw(size.width)
        changed = [y for y in range(max(len(old), len(new))) if old[y : y + 1] != new[y : y + 1]]
        if not changed:
            return
        self._lines, self._strips = new, [strip_of(line, size.width) for line in new]
        rows = (Region(0, y, size.width, 1) for y in changed)
        self.refresh(*rows, layout=len(old) != len(new) and self.styles.is_auto_height)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width))

    def strips(self, size: Size) -> list[Strip]:
        if self._drawn_for != size:
            self._lines, self._drawn_for = self.draw(size.width), size
            self._strips = [strip_of(line, size.width) for line in self._lines]
        return self._strips


class StateView(LineView):
    """One that is bound to the explorer's state, and is drawn again when that changes."""

    state: var[State] = var[State](None, init=False)  # type: ignore[arg-type]

    def __init__(self, state: State) -> None:
        super().__init__()
        self.set_reactive(StateView.state, state)

    def watch_state(self) -> None:
        self.redraw()

    def text(self, text: str, style: Style = PLAIN, action: str = "") -> Segment:
        return Segment(
            self.state.terminal.text(text), clickable(style, action) if action else style
        )
