"""The screen on which candidates are judged, a key for each."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import polars as pl
from rich.segment import Segment
from textual.binding import Binding, BindingType

from colloc_tui.api.judging import Judging
from colloc_tui.errors import InputError
from colloc_tui.render.look import BOLD, DIM, REVERSE, Look
from colloc_tui.render.text_table import TextTable
from colloc_tui.tui.concordance import LINES
from colloc_tui.tui.controls import TABS
from colloc_tui.tui.loader import Loader
from colloc_tui.tui.panels import Panel, Section, section_of
from colloc_tui.tui.sheet import Page
from colloc_tui.views.shown import Column, Table, standard

_VERDICTS = {True: "✓ true", False: "✗ false", None: ""}


class JudgingScreen(Panel):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "step('judge', True)"),
        Binding("n", "step('judge', False)"),
        Binding("s,space", "step('skip')"),
        Binding("u,backspace", "step('undo')"),
        *(Binding(str(number), f"leave_for({tab!r})") for number, tab in enumerate(TABS, 1)),
    ]

    def __init__(
        self,
        look: Look,
        heading: str,
        start: Callable[[], Judging],
        examples: Callable[[str, str], Section] | None,
    ) -> None:
        super().__init__(look, heading)
        self.judging: Judging | None = None
        self.next_tab: str | None = None
        self._start, self._examples = start, examples
        self._fault = ""
        self._lines: Section | None = None
        self._starter: Loader[Judging] = Loader(self, self._started)
        self._finder: Loader[Section] = Loader(self, self._found)

    def on_mount(self) -> None:
        self._starter.request(self._start)

    def on_unmount(self) -> None:
        self._starter.cancel()
        self._finder.cancel()

    def keys(self) -> list[tuple[str, str, str]]:
        return [
            ("y", "true", "step('judge', True)"),
            ("n", "false", "step('judge', False)"),
            ("s", "skip", "step('skip')"),
            ("u", "undo", "step('undo')"),
            ("1", "curves", "leave_for('Curves')"),
            ("Esc", "back", "dismiss"),
        ]

    def action_step(self, name: str, *arguments: bool) -> None:
        # A key that came before the first pair was on screen cannot be a judgement of it.
        if self.judging:
            try:
                getattr(self.judging, name)(*arguments)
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
        self._lines = None
        self._finder.cancel()
        if self._examples and self.judging and not self.judging.finished:
            self._finder.request(partial(self._examples, *self.judging.pair()))
        self.sheet.repaint()

    def _found(self, lines: Section | InputError) -> None:
        self._lines = section_of(lines)
        self.sheet.repaint()

    def body(self, width: int, height: int) -> Page:
        page = Page(width, self.look)
        if self._fault:
            page.wrap(self._fault, BOLD + REVERSE)
        if not (judging := self.judging):
            page.start_line("" if self._fault else "working…")
            return page
        page.start_line(judging.summary())
        page.start_line()
        rows = max(min(height - len(page.lines) - 2 - (LINES + 1) * bool(self._examples), 15), 1)
        self._add_queue(page, judging, rows)
        page.start_line()
        if judging.finished:
            page.start_line("That was the last pair of this queue.", BOLD)
        elif self._lines:
            self._lines(page)
        elif self._examples:
            page.start_line("looking for examples…", DIM)
        return page

    def _add_queue(self, page: Page, judging: Judging, rows: int) -> None:
        """The pairs before the current one, and those to come. The current one holds still."""
        before = rows // 2
        first = max(judging.position - before, 0)
        frame = judging.pairs[first : judging.position + rows - before]
        verdicts = [_VERDICTS[label] for label in judging.labels[first : first + frame.height]]
        frame = frame.with_columns(verdict=pl.Series(verdicts, dtype=pl.String))
        columns = (*standard(*judging.pairs.columns), Column("verdict", "", "measure"))
        text = TextTable(Table(frame, columns), self.look)
        text.widths = [
            max(w, 18 if c.kind == "text" else 7) for w, c in zip(text.widths, columns, strict=True)
        ]
        text.fit(page.width)
        page.lines.append(text.header())
        end = len(page.lines) + rows
        page.pad(len(page.lines) + before - (judging.position - first))
        for row in range(frame.height):
            current = first + row == judging.position
            style = BOLD + REVERSE if current else DIM
            page.lines.append(
                [Segment(" >"[current] + "".join(s.text for s in text.row(row))[1:], style)]
            )
        page.pad(end)
