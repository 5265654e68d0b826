"""The base of the explorer's widgets, which draw styled lines through Textual's Line API."""

import textwrap
from collections.abc import Callable
from functools import lru_cache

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


def paragraph(
    terminal: TerminalStyle, text: str, width: int, style: Style = PLAIN, indent: int = 0
) -> list[Line]:
    """Wrapped within a margin. `indent` is for the lines after the first."""
    wrapper = textwrap.TextWrapper(max(width - 2, indent + 8), subsequent_indent=" " * indent)
    wrapper.break_on_hyphens = False
    parts = (wrapper.wrap(terminal.text(part)) or [""] for part in text.split("\n"))
    return [[Segment(f" {line}", style)] for part in parts for line in part]


def lines_of(section: Section | InputError, terminal: TerminalStyle, width: int) -> list[Line]:
    """A section, or else why it could not be made."""
    if isinstance(section, InputError):
        return paragraph(terminal, str(section), width)
    return section(width)


def strip_of(line: Line, width: int) -> Strip:
    styled = [Segment(part.text, part.style or PLAIN) for part in line if part.text]
    return Strip(styled).adjust_cell_length(width, PLAIN).simplify()


class LineView(Widget):
    """Shows what `draw` gives for its width. Only the lines that change go to the terminal."""

    ALLOW_SELECT = False

    def __init__(self, draw: Section | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._draw = draw
        self._lines: list[Line] = []
        self._drawn_for: Size | None = None

    def draw(self, width: int) -> list[Line]:
        return self._draw(width) if self._draw else []

    def redraw(self) -> None:
        if self._drawn_for != self.size or not self.size:
            self._drawn_for = None
            self.refresh(layout=not self.size and self.display)
            return
        old, new = self._lines, self.draw(self.size.width)
        self._lines = new
        if len(old) != len(new) and self.styles.is_auto_height:
            self.refresh(layout=True)
        rows = range(max(len(old), len(new)))
        if changed := [y for y in rows if old[y : y + 1] != new[y : y + 1]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width))

    def render_line(self, y: int) -> Strip:
        if self._drawn_for != self.size:
            self._lines, self._drawn_for = self.draw(self.size.width), self.size
        return strip_of(self._lines[y] if y < len(self._lines) else [], self.size.width)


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
