"""All about the row under the cursor of a list."""

from functools import partial

from rich.segment import Segment

from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import BOLD, PLAIN, TerminalStyle
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.tui.lines import Section, StateView, lines_of, paragraph
from colloc_tui.tui.loader import Loader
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
        return [*heading, [], *tables, [], *TextTable(content.table, terminal).lines()]

    return lines


class DetailPane(StateView):
    """Follows the cursor. In a large table it leaves out the ranks, which Enter gives."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._loader: Loader[Section] = Loader(self, self._loaded)
        self._request: Selection | None = None
        self._section: Section | InputError | None = None

    def watch_state(self) -> None:
        state = self.state
        is_wanted = self.display and state.is_up_to_date and state.cursor.current()
        request = detail_request(state).changed(quick=True) if is_wanted else None
        if request == self._request:
            return
        self._request = request
        self._loader.cancel()
        if request:
            job = partial(detail_section, state.results, request, state.terminal)
            self._loader.request(job)
        elif self._section:
            self._loaded(None)

    def on_unmount(self) -> None:
        self._loader.cancel()

    def _loaded(self, section: Section | InputError | None) -> None:
        self._section = section
        self.redraw()

    def draw(self, width: int) -> list[Line]:
        return lines_of(self._section, self.state.terminal, width) if self._section else []
