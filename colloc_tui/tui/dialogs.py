"""What the explorer's keys ask or show on top of it. A method for each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl
from textual.screen import Screen

from colloc_tui.api.judging import Judging
from colloc_tui.errors import InputError
from colloc_tui.render.look import BOLD, PLAIN
from colloc_tui.render.text_table import TextTable
from colloc_tui.several import numbers
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.tui.concordance import concordance
from colloc_tui.tui.exporting import Export, typed_path
from colloc_tui.tui.form import Form, Values
from colloc_tui.tui.help import FILTERS, help_text
from colloc_tui.tui.judging import JudgingScreen
from colloc_tui.tui.origin import JUDGEMENTS
from colloc_tui.tui.panels import Pager, Picker, Section
from colloc_tui.tui.sheet import Page
from colloc_tui.views.catalog import VIEWS, show
from colloc_tui.views.glossary import measure_table
from colloc_tui.views.queues import QUEUES
from colloc_tui.views.shown import STYLE, Column, Table
from colloc_tui.views.source import Source

if TYPE_CHECKING:
    from colloc_tui.tui.explorer import ExplorerScreen

POOL_DEPTH = 100


class Dialogs:
    def __init__(self, screen: "ExplorerScreen") -> None:
        self.screen, self.state, self.look = screen, screen.state, screen.page_layout.look
        self.view = VIEWS[self.state.selection.view]

    def help(self) -> None:
        self._open(Pager(self.look, "Help", partial(help_text, self.state.source)))

    def filter(self) -> None:
        hint = "\n".join(f"{example:<11}{meaning}" for example, meaning in FILTERS.items())
        if not self.view.paged:
            columns = self.state.shown.table.public().columns if self.state.shown else []
            hint = (
                f"Letters to search for, column:word or column>=10.\nColumns: {', '.join(columns)}"
            )
        values = {"Filter": self.state.selection.filter}
        self._ask("Filter", values, lambda v: self.state.change(filter=v["Filter"]), hint)

    def sizes(self) -> None:
        selection = self.state.selection
        if "depth" in self.view.options:

            def submit(values: Values) -> None:
                self.state.change(depth=_number(values["n"]))

            self._ask("Size of the n-best list", {"n": str(selection.depth)}, submit)
        elif "n" in self.view.options:

            def submit(values: Values) -> None:
                self.state.change(n=numbers(values["n"].split() or selection.n, "n"), at=None)

            values = {"n": ", ".join(map(str, selection.n))}
            self._ask(
                "Precision at n", values, submit, "A column for each, such as 100, 500, 2000."
            )

    def jump(self) -> None:
        def submit(values: Values) -> None:
            self.state.go_to(self.state.selection.view, _number(values["Rank"]) - 1)

        hint = "In a filtered list, the number of the row." * bool(self.state.selection.filter)
        self._ask("Jump", {"Rank": ""}, submit, hint)

    def measures(self) -> None:
        def lead(measure: str) -> None:
            if "lead" in self.view.options:
                self.state.change(lead=measure)

        heading = "Space shows or hides a measure" + "; Enter ranks by it" * (
            "lead" in self.view.options
        )
        self._pick_measure(heading, lead, self.state.selection.lead, toggle=True)

    def differences(self) -> None:
        state = self.state
        if state.selection.view != "curves":
            return

        def mark(*measures: str) -> None:
            if state.selection.graph not in ("precision", "local"):
                state.change(graph="precision", x_max=None, at=None)
            state.change(differences=True, measures=measures)

        row = state.pane.current()
        if state.selection.differences:
            state.change(differences=False)
        elif len(state.selection.measures) == 2:
            mark(*state.selection.measures)
        elif row:
            heading = f"Mark where {row['measure']} differs from:"
            self._pick_measure(heading, partial(mark, row["measure"]), state.selection.rival)
            return
        self.screen.update()

    def export(self) -> None:
        if isinstance(self.state.outcome, InputError) and not self.screen.loader.busy:
            self.screen.update("There is nothing to export here.")
        else:
            self.screen.app.push_screen(
                Export(self.state, self.screen.origin, self.screen.save).form(self.look)
            )

    def detail(self, row: dict[str, Any]) -> None:
        state = self.state
        terms = "is:false " * (state.selection.view == "false-positives") + state.selection.filter
        request = replace(state.request, view="pair", start=state.pane.row, filter=terms)

        def scores() -> Section:
            shown = show(state.source, request)[2]

            def write(page: Page) -> None:
                for line in (shown.status, "", *shown.notes, ""):
                    page.start_line(
                        line, BOLD if line[:1].isupper() and line != shown.status else PLAIN
                    )
                page.lines += TextTable(shown.table, self.look).lines()

            return write

        examples = self._examples()
        jobs = [partial(examples, row["node"], row["collocate"])] if examples else []
        self._open(Pager(self.look, f"Rank {row['rank']:,}", scores, *jobs))

    def judge(self) -> None:
        kinds = [kind for kind in QUEUES if kind != "list" or self.state.selection.view == "list"]
        frame = pl.DataFrame({"queue": kinds, "what": [QUEUES[kind] for kind in kinds]})
        table = Table(frame, (Column("queue", "Queue"), Column("what", "", "measure")))
        heading = "Which candidates do you want to judge?"
        self._open(
            Picker(self.look, heading, lambda: table, lambda row: self._ask_file(kinds[row]))
        )

    def _ask_file(self, kind: str) -> None:
        def submit(values: Values) -> None:
            depth = _number(values.get("n", "1"))
            log = JudgementLog(typed_path(values["File"]))
            # Once the form has closed.
            self.screen.app.call_later(self._start_judging, log, kind, depth)

        values = {"n": str(POOL_DEPTH)} if kind == "pool" else {}
        values["File"] = str(self.state.source.judgements or JUDGEMENTS)
        hint = (
            "Each judgement is added to this file at once. Any study can use it as a gold standard."
        )
        self._ask("Judge", values, submit, hint)

    def _start_judging(self, log: JudgementLog, kind: str, depth: int) -> None:
        state = self.state
        selection = replace(state.selection, depth=depth, start=state.pane.row)
        setting = f"{selection.corpus} · {selection.context} · f ≥ {selection.threshold}"
        heading = f"Is it a collocation? · {kind} of {setting} · saved in {log.path}"
        start = partial(Judging, log, state.source, selection, kind)
        screen = JudgingScreen(self.look, heading, start, self._examples())

        def finish(_: None) -> None:
            try:
                source = Source(state.source.store, log.path)
            except InputError as error:
                self.screen.update(str(error))
                return
            self.screen.adopt(source)
            name, *sampled = source.live
            state.selection = replace(
                state.selection, gold=sampled[0] if sampled and kind == "sample" else name
            )
            if screen.next_tab:
                state.go_to_tab(screen.next_tab)
            self.screen.update()

        self.screen.app.push_screen(screen, finish)

    def _examples(self) -> Callable[[str, str], Section] | None:
        selection = self.state.selection
        manifest = self.state.source.store.manifest
        part = manifest.subcorpora.get(selection.corpus or "")
        corpus = self.screen.origin.corpora.get(part.whole if part else selection.corpus or "")
        if not (corpus and corpus.text) or selection.context in corpus.tables:
            return None
        corpus = corpus.narrowed(part) if part else corpus
        return partial(
            concordance, corpus, context=selection.context or "", keep_case=manifest.keep_case
        )

    def _pick_measure(
        self, heading: str, choose: Callable[[str], None], first: str | None, toggle: bool = False
    ) -> None:
        state, definitions = self.state, self.state.source.definitions()
        names = state.source.measures

        def table() -> Table:
            listed = measure_table(definitions[name] for name in names)
            styles = [
                state.source.styles[n] if n in state.selection.measures else None for n in names
            ]
            frame = listed.frame.with_columns(pl.Series(STYLE, styles, pl.Int64))
            return Table(frame, listed.columns)

        def chosen(row: int) -> None:
            choose(names[row])
            self.screen.update()

        on_space = (lambda row: state.toggle_measure(names[row])) if toggle else None
        row = names.index(first) if first in names else 0
        self._open(Picker(self.look, heading, table, chosen, on_space, row))

    def _ask(
        self, title: str, values: Values, submit: Callable[[Values], None], hint: str = ""
    ) -> None:
        self._open(Form(self.look, title, values, submit, lambda _: hint))

    def _open(self, dialog: Screen[None]) -> None:
        self.screen.app.push_screen(dialog, lambda _: self.screen.update())


def _number(text: str) -> int:
    """One number from 1 up, with or without separators between its thousands."""
    found = numbers(text.replace(",", "").replace(" ", ""), "This field")
    if not found or not found[0]:
        raise InputError("Type a whole number from 1 up.")
    return found[0]
