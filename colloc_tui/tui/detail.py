"""All about the row under the cursor of a list."""

from functools import partial

from rich.segment import Segment

from colloc_tui.render.terminal_style import BOLD, PLAIN, TerminalStyle
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.tui.lines import LoadedView, Section, paragraph
from colloc_tui.tui.state import State
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show


def detail_request(state: State) -> Selection:
    terms = state.selection.whole_filter
    return state.request.changed("pair", start=state.cursor.row, filter=terms).for_its_view()


def detail_section(results: OpenResults, request: Selection, terminal: TerminalStyle) -> Section:
    content = show(results, request)[2]

    def lines(width: int) -> list[Line]:
        tables = [[Segment(f" {n}", PLAIN if n.startswith(" ") else BOLD)] for n in content.notes]
        heading = paragraph(terminal, content.status, width, BOLD)
        return [*heading, [], *tables, [], *TextTable(content.table, terminal).lines]

    return lines


class DetailPane(LoadedView):
    """Follows the cursor. In a large table it leaves out the ranks, which Enter gives."""

    _request: tuple[OpenResults, Selection | None] | None = None

    def follow(self, state: State) -> None:
        is_wanted = self.display and state.is_up_to_date and state.cursor.current()
        request = detail_request(state).changed(quick=True) if is_wanted else None
        if (state.results, request) == self._request:
            return
        self._request = state.results, request
        if request:
            self.loader.request(partial(detail_section, state.results, request, state.terminal))
        else:
            self.say("")
