"""The screen on which candidates are judged, a key for each."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import polars as pl
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from colloc_tui.api.judging import Judging
from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import BOLD, DIM, REVERSE, TerminalStyle
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.tui.bars import KeyFooter
from colloc_tui.tui.concordance import LINES
from colloc_tui.tui.lines import LineView, LoadedView, Section, paragraph
from colloc_tui.tui.loader import Loader
from colloc_tui.views.catalog import TABS
from colloc_tui.views.content import Column, Table, standard

_VERDICTS = {True: "✓ true", False: "✗ false", None: ""}
_KEYS = [
    Binding("y", "judge(True)", "true", tooltip="It is a collocation"),
    Binding("n", "judge(False)", "false", tooltip="It is none"),
    Binding("s,space", "skip", "skip", key_display="s", tooltip="Leave it unjudged"),
    Binding("u,backspace", "undo", "undo", key_display="u", tooltip="Take the last step back"),
    *(
        Binding(str(number), f"leave_for({tab!r})", tab.lower(), show=number == 1)
        for number, tab in enumerate(TABS, 1)
    ),
    Binding("escape,q", "dismiss", "back", key_display="Esc", tooltip="Go back. All is saved."),
    Binding("question_mark", "app.help", "help", key_display="?"),
]


class JudgingScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*_KEYS]

    def __init__(
        self,
        terminal: TerminalStyle,
        heading: str,
        start: Callable[[], Judging],
        examples: Callable[[str, str], Section] | None,
    ) -> None:
        super().__init__()
        self.judging: Judging | None = None
        self.next_tab: str | None = None
        self._terminal, self._heading = terminal, heading
        self._start, self._examples = start, examples
        self._fault = ""
        self._starter: Loader[Judging] = Loader(self, self._started)
        self._corpus_lines = LoadedView(terminal)

    def compose(self) -> ComposeResult:
        yield LineView(self._status)
        yield LineView(self._queue)
        yield self._corpus_lines
        yield KeyFooter(self._terminal, lambda: _KEYS)

    def on_mount(self) -> None:
        self._starter.request(self._start)

    def action_judge(self, label: bool) -> None:
        self._step(lambda judging: judging.judge(label))

    def action_skip(self) -> None:
        self._step(Judging.skip)

    def action_undo(self) -> None:
        self._step(Judging.undo)

    def _step(self, step: Callable[[Judging], None]) -> None:
        # A key that came before the first pair was on screen cannot be a judgement of it.
        if self.judging:
            try:
                step(self.judging)
                self._fault = ""
            except InputError as error:
                self._fault = f"Not saved: {error}"
            self._moved()

    def action_leave_for(self, tab: str) -> None:
        self.next_tab = tab
        self.dismiss()

    def _started(self, outcome: Judging | InputError) -> None:
        if isinstance(outcome, InputError):
            self._fault = str(outcome)
        else:
            self.judging = outcome
        self._moved()

    def _moved(self) -> None:
        if self.judging and self.judging.finished:
            self._corpus_lines.say("That was the last pair of this queue.", BOLD)
        elif self.judging and self._examples:
            self._corpus_lines.say("looking for examples…", DIM)
            self._corpus_lines.loader.request(partial(self._examples, *self.judging.pair()))
        for view in self.query(LineView):
            view.redraw()

    def _status(self, width: int) -> list[Line]:
        lines = [*paragraph(self._terminal, self._heading, width, BOLD), []]
        if self._fault:
            lines += paragraph(self._terminal, self._fault, width, BOLD + REVERSE)
        summary = self.judging.summary() if self.judging else "" if self._fault else "working…"
        return [*lines, *paragraph(self._terminal, summary, width), []]

    def _queue(self, width: int) -> list[Line]:
        """The pairs before the current one, and those to come. The current one holds still."""
        if not (judging := self.judging):
            return []
        room = self.app.size.height - 9 - (LINES if self._examples else 0)
        rows = max(min(room, 15), 1)
        before = rows // 2
        first = max(judging.position - before, 0)
        frame = judging.pairs[first : judging.position + rows - before]
        verdicts = [_VERDICTS[label] for label in judging.labels[first : first + frame.height]]
        frame = frame.with_columns(verdict=pl.Series(verdicts, dtype=pl.String))
        columns = (*standard(*judging.pairs.columns), Column("verdict", "", "measure"))
        text = TextTable(Table(frame, columns), self._terminal)
        text.widths = [
            max(w, 18 if c.kind == "text" else 7) for w, c in zip(text.widths, columns, strict=True)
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
