"""The middle of the screen: the chart, the table, and beside a list the current row's detail."""

from dataclasses import dataclass
from functools import lru_cache

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.message import Message
from textual.reactive import reactive

from colloc_tui.errors import InputError
from colloc_tui.render.line_chart import share_at
from colloc_tui.render.terminal_style import BOLD, DIM, TerminalStyle
from colloc_tui.render.text_chart import text_chart
from colloc_tui.render.text_table import Line
from colloc_tui.tui.detail import DetailPane
from colloc_tui.tui.lines import Bound, LineView, StateView, paragraph
from colloc_tui.tui.state import State
from colloc_tui.views.content import PARAGRAPHS, Chart

NARROWEST_CHART, NARROWEST_DETAIL = 52, 50
LOWEST_CHART = 9
LEGEND_ROWS = 6
_SPARE = 2
_HIGH, _NARROWEST_LEGEND = 24, 22
_LONGEST_LINE = 110  # that is easy to read
_BARS = 8  # about the lines that the rest of the screen takes


chart_lines = lru_cache(100)(text_chart)


class ChartView(LineView):
    chart: reactive[Chart | None] = reactive(None)

    @dataclass
    class Pointed(Message):
        share: float  # of the x axis

    def __init__(self, terminal: TerminalStyle) -> None:
        super().__init__()
        self._terminal = terminal

    def watch_chart(self) -> None:
        self._drawn_for = None  # It is drawn with the next frame, as its size may change as well.

    def draw(self, width: int) -> list[Line]:
        return chart_lines(self.chart, self._terminal, *self.outer_size) if self.chart else []

    def on_click(self, event: events.Click) -> None:
        share = share_at(self.chart, self.size.width, event.x) if self.chart else 0
        if 0 < share <= 1:
            self.post_message(self.Pointed(share))


class TableView(StateView, can_focus=True):
    """The rows around the cursor, of a table of any length. Or else why there is no table."""

    @dataclass
    class Pointed(Message):
        row: int  # −1 for the header
        column: int
        is_double: bool

    @dataclass
    class Scrolled(Message):
        rows: int = 0
        columns: int = 0

    def draw(self, width: int) -> list[Line]:
        state, height = self.state, self.outer_size.height
        if state.content and state.cursor.table and state.cursor.table.height:
            sort = state.selection["sort"]
            lines = state.cursor.lines(state.terminal, sort, width, height, self.has_focus)
            if state.working and not state.is_up_to_date:
                return [[Segment("".join(part.text for part in line), DIM)] for line in lines]
            return lines
        reason = state.content.notes[0] if state.content and state.content.notes else ""
        if isinstance(state.outcome, InputError) and state.answered == state.request:
            reason = str(state.outcome)
        above: list[Line] = [[] for _ in range(height // 3)]
        return above + paragraph(state.terminal, reason, width, BOLD)

    def on_click(self, event: events.Click) -> None:
        cursor = self.state.cursor
        if not event.y and cursor.is_cropped and event.x >= self.size.width - 2:
            goes_on = event.x == self.size.width - 1
            self.post_message(self.Scrolled(columns=1 if goes_on else -1))
        elif self.state.content and event.y <= len(cursor.rows_in_sight()):
            row = cursor.top + event.y - 1 if event.y else -1
            self.post_message(self.Pointed(row, cursor.column_at(event.x), event.chain == 2))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Scrolled(rows=3))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Scrolled(rows=-3))


class Paragraphs(StateView):
    """What the view says in words about the row under the cursor."""

    def draw(self, width: int) -> list[Line]:
        texts = (self.state.cursor.current() or {}).get(PARAGRAPHS, ())
        parts = [paragraph(self.state.terminal, text, min(width, _LONGEST_LINE)) for text in texts]
        lines, height = [line for part in parts for line in [[], *part]], self.outer_size.height
        if len(lines) > height:
            lines = [line for line in lines if line]
        more = [self.text(" … A larger window shows the rest, as does `colloc-tui verdict`.", BOLD)]
        return lines if len(lines) <= height else [*lines[: height - 1], more]


class Body(Bound):
    """Puts the chart beside the table where both fit, and otherwise above it."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.chart_view, self.table_view = ChartView(state.terminal), TableView(state)
        self.detail, self.paragraphs = DetailPane(state.terminal), Paragraphs(state)
        self.table_view.id = "table"
        self._table_width = 0

    def compose(self) -> ComposeResult:
        self._fit()
        yield self.chart_view
        yield self.table_view.data_bind(Body.state)
        yield self.paragraphs.data_bind(Body.state)
        yield self.detail

    def watch_state(self) -> None:
        self._fit()
        self.detail.follow(self.state, self.app.size.height - _BARS)

    def _fit(self) -> None:
        state, content = self.state, self.state.content
        width, height = self.app.size.width, self.app.size.height - _BARS
        chart = content.chart if content and height >= LOWEST_CHART + 3 else None
        chart = chart if chart and chart.kind != "heat" else None
        has_pairs = (state.view.enter and state.view.is_list) or state.view.name == "word"
        has_detail = bool(content and content.table.height and has_pairs)
        beside = self._width_beside(chart, width, height) if chart or has_detail else 0
        chart_height: int | str = "1fr"
        table_height: int | str = "1fr"
        if chart and state.cursor.table and not beside:
            legend = len(chart.series) if chart.kind == "curves" else 0
            lowest = LOWEST_CHART + (2 if chart.kind == "lines" else 0)  # It has its own legend.
            rows = max(LEGEND_ROWS, legend, height // 3)
            rows = min(rows, state.cursor.table.height, height - lowest - 2)
            rows = max(rows, 2)
            if chart.kind == "bars":
                chart_height = len(chart_lines(chart, state.terminal, width, height - rows))
            else:
                table_height = rows + 1
        self.paragraphs.display = bool(content and content.text and content.table.height)
        if content and self.paragraphs.display:
            table_height = min(content.table.height, max(height // 5, 2)) + 1
        self.set_class(bool(beside), "beside")
        self.chart_view.chart, self.chart_view.styles.height = chart, chart_height
        self.chart_view.display, self.detail.display = bool(chart), bool(has_detail and beside)
        self.table_view.styles.width, self.table_view.styles.height = beside or "1fr", table_height

    def _width_beside(self, chart: Chart | None, width: int, height: int) -> int:
        """The table's width if it stands beside the chart or the detail, and otherwise 0."""
        state, room = self.state, width - (NARROWEST_CHART if chart else NARROWEST_DETAIL)
        if state.cursor.visible == 1:
            state.cursor.resize(height)  # It has not been drawn yet.
        needed = state.cursor.lay_out(state.terminal, state.selection["sort"]).starts[-1] + 1
        if needed <= room:
            # With room to spare, a figure that gains a sign does not move the chart.
            if not needed <= self._table_width <= min(needed + 2 * _SPARE, room):
                self._table_width = min(needed + _SPARE, room)
            return self._table_width
        # In a small window, curves need the height more than their legend needs its last columns.
        is_legend = (
            chart and chart.kind == "curves" and height < _HIGH and room >= _NARROWEST_LEGEND
        )
        columns = state.cursor.table.columns if state.cursor.table else ()
        needs_room = state.has_asked_for_columns or any(column.interval for column in columns)
        return room if is_legend and not needs_room else 0
