"""The selectors above a view: its axes, and then its options."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message

from colloc_tui.render.terminal_style import BOLD, DIM, PLAIN, REVERSE, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.tui.controls import Control
from colloc_tui.tui.lines import Bound, LineView, clickable, shortened
from colloc_tui.tui.state import State
from colloc_tui.views.axes import AXES
from colloc_tui.views.notes import threshold_label

WIDEST_VALUE = 28
_GAP = 2


class Selector(LineView, can_focus=True):
    """Arrows and its own key step it. Enter or a click opens the list of its values."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,down,l,j,space", "step(1)"),
        Binding("left,up,h,k", "step(-1)"),
        Binding("enter", "open"),
        Binding("escape", "app.focus('table')"),
    ]

    @dataclass
    class Changed(Message):
        name: str
        value: Any

    @dataclass
    class Opened(Message):
        chosen: Control

    def __init__(self, shows: Control) -> None:
        super().__init__()
        self.shows = shows
        self._place: tuple[tuple[int, int], Line] = (0, 0), []

    def show(self, control: Control, offset: tuple[int, int], line: Line) -> None:
        self.shows = control
        if self._place != (offset, line) or not self.display:
            self._place, self.display = (offset, line), True
            self.styles.offset, self.styles.width = offset, Segment.get_line_length(line)
            self.redraw()

    def draw(self, width: int) -> list[Line]:
        return [list(Segment.apply_style(self._place[1], REVERSE if self.has_focus else None))]

    def action_step(self, step: int) -> None:
        self.post_message(self.Changed(self.shows.name, self.shows.stepped(step)))

    def action_open(self) -> None:
        if self.shows.is_switch:
            self.action_step(1)
        else:
            self.post_message(self.Opened(self.shows))


class SelectorBar(Bound):
    """Lets the selectors flow into lines. A switch that is off is left out where room is short."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._selectors: dict[str, Selector] = {}

    def compose(self) -> ComposeResult:
        yield from self._arrange_selectors()

    def watch_state(self) -> None:
        if self.is_mounted and (new := self._arrange_selectors()):
            self.mount_all(new)

    def _arrange_selectors(self) -> list[Selector]:
        """Returns those that are needed for the first time."""
        state, new = self.state, []
        controls = tuple(control for control in state.controls if control.name != "view")
        threshold = threshold_label(state.results, state.selection)
        places = _flow(controls, threshold, state.terminal, self.app.size.width)
        for control, (offset, line) in places.items():
            if control.name not in self._selectors:
                self._selectors[control.name] = Selector(control)
                new.append(self._selectors[control.name])
            self._selectors[control.name].show(control, offset, line)
        names = {control.name for control in places}
        for name, selector in self._selectors.items():
            if name not in names and selector.display:
                if selector.has_focus:
                    self.screen.query_one("#table").focus()
                selector.display = False
        self.styles.height = max((y + 1 for (_, y), _ in places.values()), default=0)
        return new


@lru_cache(100)
def _flow(
    controls: tuple[Control, ...], threshold: str, terminal: TerminalStyle, width: int
) -> dict[Control, tuple[tuple[int, int], Line]]:
    """Where each selector stands, and how it looks."""
    axes = [control for control in controls if control.name in AXES]
    # Padded to the longest value, a selector holds still while the user steps through it.
    lines = {control: _line(control, threshold, terminal, is_padded=True) for control in controls}
    if _length(lines[control] for control in axes) > width:
        lines = {each: _line(each, threshold, terminal, is_padded=False) for each in controls}
    # The options start a row of their own, unless all fit in one or they would need two.
    options = list(lines.values())[len(axes) :]
    has_own_row = _length(options) <= width < _length(lines.values())
    x, y, places = 1, 0, {}
    for number, (control, line) in enumerate(lines.items()):
        size = Segment.get_line_length(line)
        starts_options = number == len(axes) and has_own_row and not y
        if x > 1 and (x + size > width or starts_options):
            if control.is_switch and not (control.value or starts_options):
                continue
            x, y = 1, y + 1
        places[control] = (x, y), line
        x += size + _GAP
    return places


def _line(control: Control, threshold: str, terminal: TerminalStyle, is_padded: bool) -> Line:
    line = [Segment(f"{control.key} ", clickable(BOLD, "step(1)"))]
    if control.is_switch:
        title, style = (f"{control.title} ✓", BOLD) if control.value else (control.title, DIM)
        return [*line, Segment(terminal.text(title), clickable(style, "open"))]

    def written(label: str) -> str:
        return terminal.text(shortened(terminal.text(label), WIDEST_VALUE))

    is_axis, widest = control.name in AXES, 0
    value = written(threshold if control.name == "threshold" else control.label(control.value))
    if is_padded and is_axis:
        widest = max(cell_len(written(control.label(each))) for each in control.values)
    return [
        *line,
        Segment(f"{control.title} ", clickable(PLAIN if is_axis else DIM, "open")),
        Segment(terminal.text("‹"), clickable(DIM, "step(-1)")),
        Segment(value, clickable(BOLD, "open")),
        Segment(terminal.text("›"), clickable(DIM, "step(1)")),
        Segment(" " * (widest - cell_len(value))),
    ]


def _length(lines: Iterable[Line]) -> int:
    return sum(Segment.get_line_length(line) + _GAP for line in lines) - _GAP + 1
