"""The base of the explorer's widgets, which draw styled lines through Textual's Line API."""

import textwrap
from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import DIM, PLAIN, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.tui.loader import Loader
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


@lru_cache(4000)
def _strip_of(line: tuple[Segment, ...], width: int) -> Strip:
    """A strip remembers how it is sent to the terminal, so the same line gets the same strip."""
    styled = [Segment(part.text, part.style or PLAIN) for part in line if part.text]
    return Strip(styled).adjust_cell_length(width, PLAIN).simplify()


class LineView(Widget):
    """Shows what `draw` gives for its width. Only the lines that change go to the terminal."""

    def __init__(self, draw: Section = lambda _: []) -> None:
        super().__init__()
        self.auto_links = False
        self._draw = draw
        self._lines: list[Line] = []
        self._drawn_for: Size | None = None

    def draw(self, width: int) -> list[Line]:
        return self._draw(width)

    def redraw(self) -> None:
        size, old = self.outer_size, self._lines
        if self._drawn_for != size or not size:
            self._drawn_for = None
            self.refresh(layout=not size and self.display)
            return
        new = self._lines = self.draw(size.width)
        if new != old:
            changed = (y for y, (a, b) in enumerate(zip_longest(old, new)) if a != b)
            rows = (Region(0, y, size.width, 1) for y in changed)
            self.refresh(*rows, layout=len(old) != len(new) and self.styles.is_auto_height)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Hands the lines to the screen as they are, as there is no border or tint to add."""
        size = self.outer_size
        if self._drawn_for != size:
            self._lines, self._drawn_for = self.draw(size.width), size
        strips = [_strip_of(tuple(line), size.width) for line in self._lines[crop.y : crop.bottom]]
        strips += [_strip_of((), size.width)] * (crop.height - len(strips))
        return [strip.crop(crop.x, crop.right) for strip in strips]


class LoadedView(LineView):
    """Shows the section that a job makes in the background, or else why it could not be made."""

    def __init__(
        self, terminal: TerminalStyle, job: Callable[[], Section] | None = None, text: str = ""
    ) -> None:
        super().__init__(lambda width: paragraph(terminal, text, width, DIM))
        self._terminal, self._first_job = terminal, job
        self.loader: Loader[Section] = Loader(self, self._loaded)

    def on_mount(self) -> None:
        if self._first_job:
            self.loader.request(self._first_job)

    def say(self, text: str, style: Style = PLAIN) -> None:
        """Shows a text, and drops any job."""
        self.loader.cancel()
        self._loaded(lambda width: paragraph(self._terminal, text, width, style))

    def clear(self) -> None:
        self.loader.cancel()
        self._loaded(lambda _: [])

    def _loaded(self, section: Section | InputError) -> None:
        if isinstance(section, InputError):
            self.say(str(section))
        else:
            self._draw = section
            self.redraw()


class Bound(Widget):
    """A widget that is bound to the explorer's state. Its `watch_state` follows each change."""

    BLANK = True  # Textual need not draw what lies behind the lines of its children.
    state: var[State] = var[State](None, init=False)  # type: ignore[arg-type]

    def __init__(self, state: State) -> None:
        super().__init__()
        self.set_reactive(Bound.state, state)


class StateView(Bound, LineView):
    def watch_state(self) -> None:
        self.redraw()

    def text(self, text: str, style: Style = PLAIN, action: str = "") -> Segment:
        style = clickable(style, action) if action else style
        return Segment(self.state.terminal.text(text), style)
