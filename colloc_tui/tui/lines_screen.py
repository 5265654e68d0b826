"""The screen with all the corpus lines of a pair."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from colloc_tui.counting.concordance import Lines
from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import BOLD, DIM, REVERSE
from colloc_tui.render.text_table import Line
from colloc_tui.tui.bars import KeyFooter
from colloc_tui.tui.concordance import aligned, marked, title_of
from colloc_tui.tui.exporting import Export
from colloc_tui.tui.lines import LineView, paragraph
from colloc_tui.tui.loader import Loader
from colloc_tui.tui.origin import Origin
from colloc_tui.tui.state import State
from colloc_tui.views.concordance import lines_of
from colloc_tui.views.options import ORDER
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

_FAR = 2**62
_FIRST = 200  # lines, which come before all are counted
_ORDERS = {
    "corpus": "as in the corpus",
    "left": "sorted to the left",
    "right": "sorted to the right",
}
_KEYS = [
    Binding("enter,space", "whole", "sentence", key_display="Enter", tooltip="The whole sentence"),
    Binding("s", "sort", "sort", tooltip="By the words to the left, to the right, or as they come"),
    Binding("e", "export", "export", tooltip="Save all lines"),
    Binding("escape,q,K", "dismiss", "back", key_display="Esc", tooltip="Go back"),
    Binding("question_mark", "app.help", "help", key_display="?"),
    Binding("left,h", "sort('left')", show=False, key_display="←", tooltip="Sort to the left"),
    Binding("right,l", "sort('right')", show=False, key_display="→", tooltip="Sort to the right"),
    Binding("down,j", "move(1)", show=False),
    Binding("up,k", "move(-1)", show=False),
    Binding("pagedown", "page(1)", show=False),
    Binding("pageup", "page(-1)", show=False),
    Binding("g,home", f"move(-{_FAR})", show=False),
    Binding("G,end", f"move({_FAR})", show=False),
]


def _found(results: OpenResults, request: Selection, enough: int | None) -> Lines:
    return lines_of(results.corpus_at_hand(request), request, enough)


class LinesScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*_KEYS]

    def __init__(self, state: State, origin: Origin, request: Selection) -> None:
        super().__init__(id="lines")
        self._state, self._origin, self._request = state, origin, request
        self._terminal = state.terminal
        self.lines: Lines | None = None
        self._row = self._top = 0
        self._shows_whole, self._message = False, ""
        self._loader: Loader[Lines] = Loader(self, self._loaded)
        self._view = LineView(self._draw)

    def compose(self) -> ComposeResult:
        yield self._view
        yield KeyFooter(self._terminal, lambda: _KEYS)

    def on_mount(self) -> None:
        self._ticker = self.set_interval(0.25, self._view.redraw)
        self._search(_FIRST)

    def _search(self, enough: int | None) -> None:
        self._ticker.resume()
        self._loader.request(partial(_found, self._state.results, self._request, enough))

    def _loaded(self, outcome: Lines | InputError) -> None:
        self._ticker.pause()
        if isinstance(outcome, Lines):
            self.lines = outcome
            if not outcome.complete:
                self._search(None)
        self._say("" if isinstance(outcome, Lines) else outcome)

    def _say(self, message: str | InputError) -> None:
        self._message = str(message)
        self._view.redraw()

    def action_move(self, rows: int) -> None:
        self._row = max(0, min(self._row + rows, len(self.lines or ()) - 1))
        self._say("" if self.lines else self._message)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 4, 1))

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    def action_whole(self) -> None:
        self._shows_whole = not self._shows_whole
        self._view.redraw()

    def action_sort(self, order: str = "") -> None:
        following = ORDER.choices.index(self._request["order"]) + 1
        order = order or ORDER.choices[following % len(ORDER.choices)]
        self._request, self._row = self._request.changed(order=order), 0
        self._search(_FIRST)

    def action_export(self) -> None:
        def run(job: Callable[[], str]) -> None:
            self._say("Saving…")
            Loader[str](self, self._say).request(job)

        if self.lines:
            self.app.push_screen(Export(self._state, self._origin, run, self._request).form())

    def _draw(self, width: int) -> list[Line]:
        terminal, lines, request = self._terminal, self.lines, self._request
        heading = f"{title_of(request)} · {request.one('corpus')} · {request.one('context')}"
        top = [*paragraph(terminal, heading, width, BOLD)[:1], [Segment(f" {self._status()}")], []]
        below = paragraph(terminal, self._message, width, BOLD) if self._message else []
        if not lines:
            return top + below
        if self._shows_whole:
            below += self._sentence(lines, width)[: self.size.height // 2]
        room = max(self.size.height - len(top) - len(below) - 2, 1)
        self._top = max(self._row - room + 1, min(self._top, self._row, len(lines) - room), 0)
        shown = lines[self._top : self._top + room].read()
        sources = [terminal.words(each.source) for each in shown]
        margin = min(max(map(cell_len, sources)), width // 5)
        body: list[Line] = []
        for row, (each, source) in enumerate(zip(shown, sources, strict=True), self._top):
            # The end of a source tells most.
            label = set_cell_size(source[-margin:], margin)
            first = Segment(f">{label}", REVERSE) if row == self._row else Segment(f" {label}", DIM)
            body.append([first, Segment(" "), *aligned(each, terminal, width - margin - 2)])
        blank: list[Line] = [[] for _ in range(room - len(body) + 1)]
        return [*top, *body, *blank, *below]

    def _status(self) -> str:
        done = f" {self._loader.fraction:.0%}" if self._loader.fraction else ""
        if self.lines is None:
            return self._terminal.text(f"Reading the corpus…{done}" if self._loader.busy else "")
        if not self.lines:
            return "The two words never occur together so."
        total = f"{len(self.lines):,}{'' if self.lines.complete else '+'}"
        order = f"working…{done}" if self._loader.busy else _ORDERS[self._request["order"]]
        return self._terminal.text(f"Line {self._row + 1:,} of {total} · {order}")

    def _sentence(self, lines: Lines, width: int) -> list[Line]:
        (line,) = lines[self._row : self._row + 1].read()
        wrapped = [[Segment(f" {self._terminal.words(line.source)}", DIM)], [Segment(" ")]]
        for token in marked(line, self._terminal):
            if Segment.get_line_length([*wrapped[-1], token]) > width:
                wrapped.append([Segment(" ")])
            wrapped[-1].append(token)
        return wrapped
