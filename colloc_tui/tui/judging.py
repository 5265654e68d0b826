"""The screen on which candidates are judged, a key for each."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import polars as pl
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import Screen

from colloc_tui.api.judging import Judging
from colloc_tui.errors import InputError
from colloc_tui.formats.draws import SETTLED
from colloc_tui.formats.golds.judgements import UNSURE, Answer
from colloc_tui.render.terminal_style import BOLD, DIM, REVERSE, TerminalStyle
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.tui.bars import KeyFooter
from colloc_tui.tui.concordance import LINES_KEY, LinesPane, lines_request
from colloc_tui.tui.form import Form
from colloc_tui.tui.lines import LineView, LoadedView, Section, paragraph
from colloc_tui.tui.lines_screen import LinesScreen
from colloc_tui.tui.loader import Loader
from colloc_tui.tui.origin import Origin
from colloc_tui.tui.state import State
from colloc_tui.views.catalog import TABS
from colloc_tui.views.content import Column, Table
from colloc_tui.views.queues import selection_for
from colloc_tui.views.selection import Selection

_VERDICTS: dict[Answer, str] = {True: "✓ true", False: "✗ false", UNSURE: "? unsure", None: ""}
_FAR = 2**62
_WIDE = 132  # from which the estimates stand beside the queue
_KEYS = [
    Binding("y", "judge(True)", "true", tooltip="It is a collocation"),
    Binding("n", "judge(False)", "false", tooltip="It is none"),
    Binding("m", f"judge({UNSURE!r})", "unsure", tooltip="Maybe: it counts as neither"),
    Binding("u,backspace", "undo", "undo", key_display="u", tooltip="Take the last step back"),
    Binding("escape,q", "dismiss", "back", key_display="Esc", tooltip="Go back. All is saved."),
    Binding("c", "note", "note", tooltip="Write a note on this pair"),
    Binding("up,k", "move(-1)", "earlier", key_display="↑", tooltip="To an earlier pair"),
    Binding("s,space", "skip", "skip", key_display="s", tooltip="Leave it unjudged"),
    Binding("slash", "find", "find", key_display="/", tooltip="Find an earlier pair"),
    Binding(LINES_KEY, "lines", "lines", tooltip="All corpus lines of the pair"),
    Binding("down,j", "move(1)", show=False),
    Binding("pageup", "move(-10)", show=False),
    Binding("pagedown", "move(10)", show=False),
    Binding("g,home", f"move(-{_FAR})", show=False, key_display="g", tooltip="To the first pair"),
    Binding("G,end", f"move({_FAR})", show=False, key_display="G", tooltip="To the next open one"),
    *(
        Binding(str(number), f"leave_for({tab!r})", tab.lower(), show=number == 1)
        for number, tab in enumerate(TABS, 1)
    ),
]
_HELP = Binding("question_mark", "app.help", "help", key_display="?")


def _estimates(judging: Judging, terminal: TerminalStyle) -> Section:
    """Columns and rows give way where room is short. The sentence on certainty never does."""
    if not (content := judging.estimates()):
        return lambda _: []
    frame = content.table.frame
    columns = tuple(column for column in content.table.columns if frame[column.name].count())

    def lines(width: int) -> list[Line]:
        tables = (
            TextTable(Table(frame, columns[:n]), terminal) for n in range(len(columns), 1, -1)
        )
        table = next((each.lines for each in tables if each.starts[-1] <= width), [])
        return [
            *(line for note in content.notes for line in paragraph(terminal, note, width)),
            *table,
        ]

    return lines


class JudgingScreen(Screen[None]):
    CSS_PATH = "dialogs.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (_WIDE, "wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [*_KEYS, _HELP]

    def __init__(self, state: State, origin: Origin, start: Callable[[], Judging]) -> None:
        super().__init__()
        self.judging: Judging | None = None
        self.next_tab: str | None = None
        self._state, self._origin, self._terminal = state, origin, state.terminal
        self._start, self._fault = start, ""
        self._starter: Loader[Judging] = Loader(self, self._started)
        self._corpus_lines, self._figures = LinesPane(state.terminal), LoadedView(state.terminal)
        self._figures.id = "estimates"

    def compose(self) -> ComposeResult:
        yield LineView(self._status)
        with Vertical(id="work"):
            yield Vertical(LineView(self._queue), self._corpus_lines, id="pair")
            yield self._figures
        yield KeyFooter(self._terminal, lambda: _KEYS, [_HELP])

    def on_mount(self) -> None:
        self._starter.request(self._start)

    def action_judge(self, answer: Answer) -> None:
        self._step(lambda judging: judging.judge(answer))

    def action_skip(self) -> None:
        self._step(Judging.skip)

    def action_undo(self) -> None:
        self._step(Judging.undo)

    def action_move(self, rows: int) -> None:
        if self.judging:
            self.judging.go_to(self.judging.position + rows)
            self._moved()

    def action_note(self) -> None:
        if (judging := self.judging) and not judging.finished:
            title = self._terminal.words(" ".join(judging.pair()))
            self._ask(title, "Note", judging.notes[judging.position], judging.add_note)

    def action_find(self) -> None:
        if self.judging:
            self._ask("Find an earlier pair", "Word", "", self.judging.find)

    def _ask(self, title: str, name: str, text: str, take: Callable[[str], None]) -> None:
        form = Form(self._terminal, title, {name: text}, lambda typed: take(typed[name]))
        self.app.push_screen(form, lambda _: self._moved())

    def action_lines(self) -> None:
        if request := self._lines_request():
            self.app.push_screen(LinesScreen(self._state, self._origin, request))

    def _step(self, step: Callable[[Judging], None]) -> None:
        # A key that came before the first pair was on screen cannot be a judgement of it.
        if self.judging:
            try:
                step(self.judging)
                self._fault = ""
            except InputError as error:
                self._fault = f"Not saved: {error}"
            self._moved()
            self._figures.loader.request(partial(_estimates, self.judging, self._terminal))

    def action_leave_for(self, tab: str) -> None:
        self.next_tab = tab
        self.dismiss()

    def _started(self, outcome: Judging | InputError) -> None:
        if isinstance(outcome, InputError):
            self._fault = str(outcome)
            self._moved()
        else:
            self.judging = outcome
            self._step(lambda _: None)

    def _lines_request(self) -> Selection | None:
        if not (judging := self.judging) or judging.finished:
            return None
        draw = judging.queue.draw or self._state.results.judged.last_draw
        is_there = draw and (draw.corpus, draw.context) in self._state.results.entries
        selection = selection_for(draw) if draw and is_there else self._state.selection
        row = judging.pairs.row(judging.position, named=True)
        return lines_request(self._state.results, selection, row)

    def _moved(self) -> None:
        if self.judging and self.judging.finished:
            self._corpus_lines.follow(self._state.results, None, 0)
            self._corpus_lines.say("That was the last pair of this queue.", BOLD)
        else:
            self._corpus_lines.follow(self._state.results, self._lines_request(), self._room()[1])
        for view in self.query(LineView):
            view.redraw()

    def _room(self) -> tuple[int, int]:
        """The rows of the queue, and the corpus lines."""
        width, height = self.app.size
        left = height - 9 - (0 if width >= _WIDE or height < 20 else 8)
        rows = max(min(left // 2, 15), 1)
        return rows, max(left - rows, 1)

    def _status(self, width: int) -> list[Line]:
        terminal, judging = self._terminal, self.judging
        lines = paragraph(terminal, self._heading(judging), width, BOLD) if judging else []
        if self._fault:
            lines += paragraph(terminal, self._fault, width, BOLD + REVERSE)
        summary = judging.summary() if judging else "" if self._fault else "working…"
        return [*lines, *paragraph(terminal, summary, width), []]

    @staticmethod
    def _heading(judging: Judging) -> str:
        kind, draw, log = judging.queue.kind, judging.queue.draw, judging.log
        parts = ["Settle: is it a collocation?" if kind == SETTLED else "Is it a collocation?"]
        if draw:
            parts += [
                f"{kind} of {draw.corpus}",
                draw.context,
                f"f ≥ {draw.threshold}",
                draw.filter,
            ]
        return " · ".join(filter(None, [*parts, f"{log.judge} in {log.path}"]))

    def _queue(self, width: int) -> list[Line]:
        """The pairs before the current one, and a few to come. The current one holds still."""
        if not (judging := self.judging):
            return []
        rows = self._room()[0]
        before = rows * 2 // 3
        first = max(judging.position - before, 0)
        frame = judging.pairs[first : judging.position + rows - before].drop("draw")
        sight = slice(first, first + frame.height)
        verdicts = [_VERDICTS[answer] for answer in judging.answers[sight]]
        columns = [
            Column(n, n.capitalize(), "count" if n == "rank" else "text") for n in frame.columns
        ]
        more = {
            " turn": range(first + 1, sight.stop + 1),
            " verdict": verdicts,
            " note": judging.notes[sight],
        }
        frame = frame.with_columns(pl.Series(name, list(values)) for name, values in more.items())
        columns.insert(3 if "rank" in frame.columns else 2, Column(" verdict", "", "measure"))
        columns = [Column(" turn", "", "count"), *columns, Column(" note", "", is_extra=True)]
        text = TextTable(Table(frame, tuple(columns)), self._terminal)
        least = {"node": 14, "collocate": 14, " verdict": 8, " turn": 4}
        text.widths = [
            max(w, least.get(c.name, 0)) for w, c in zip(text.widths, columns, strict=True)
        ]
        text.fit(width)
        lines: list[Line] = [[] for _ in range(rows + 1)]
        for row in range(frame.height):
            offset = first + row - judging.position
            cells = "".join(part.text for part in text.row(row))[1:]
            is_current = offset == 0
            lines[before + offset] = [
                Segment(f">{cells}", BOLD + REVERSE) if is_current else Segment(f" {cells}", DIM)
            ]
        return [text.header(), *lines]
