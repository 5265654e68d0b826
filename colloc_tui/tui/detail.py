"""All about the row under the cursor of a list: its corpus lines, tables and scores."""

from functools import partial

from rich.segment import Segment
from textual.app import ComposeResult
from textual.widget import Widget

from colloc_tui.render.terminal_style import BOLD, PLAIN, TerminalStyle
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.tui.concordance import LinesPane, lines_request
from colloc_tui.tui.lines import LoadedView, Section, paragraph
from colloc_tui.tui.state import State
from colloc_tui.views.notes import notes_for
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show


def detail_request(state: State) -> Selection:
    terms = state.selection.whole_filter
    return state.request.changed("pair", start=state.cursor.row, filter=terms).for_its_view()


def detail_section(results: OpenResults, request: Selection, terminal: TerminalStyle) -> Section:
    results, request, content = show(results, request)
    # Those on the whole list stand below that.
    general = notes_for(results, request)
    notes = [note for note in content.notes if note not in general]

    def lines(width: int) -> list[Line]:
        tables = [[Segment(f" {n}", PLAIN if n.startswith(" ") else BOLD)] for n in notes]
        heading = paragraph(terminal, content.status, width, BOLD)
        return [*heading, [], *tables, [], *TextTable(content.table, terminal).lines]

    return lines


class DetailPane(Widget):
    """Follows the cursor. In a large table it leaves out the ranks, which Enter gives."""

    BLANK = True
    _request: tuple[OpenResults, Selection | None] | None = None

    def __init__(self, terminal: TerminalStyle) -> None:
        super().__init__()
        self._lines, self._figures = LinesPane(terminal), LoadedView(terminal)

    def compose(self) -> ComposeResult:
        yield self._lines
        yield self._figures

    def follow(self, state: State, height: int) -> None:
        row = state.cursor.current() if self.display and state.is_up_to_date else None
        results, is_list = state.results, state.view.is_list
        most = max(height // 3 if is_list else height - 3, 1)
        f = row.get("f") if row and (is_list or row["rank"]) else None
        self._lines.follow(results, lines_request(results, state.selection, row), most, f)
        request = detail_request(state).changed(quick=True) if row and is_list else None
        if (results, request) == self._request:
            return
        self._request = results, request
        if request:
            self._figures.loader.request(partial(detail_section, results, request, state.terminal))
        else:
            self._figures.clear()
