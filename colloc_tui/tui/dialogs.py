"""What the explorer's keys ask or show on top of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.app import App
from textual.screen import Screen

from colloc_tui.arguments import numbers
from colloc_tui.errors import InputError
from colloc_tui.measures.registry import ALL, label_of
from colloc_tui.tui.chooser import Choice, Chooser
from colloc_tui.tui.concordance import first_lines, lines_request
from colloc_tui.tui.controls import Control
from colloc_tui.tui.detail import detail_request, detail_section
from colloc_tui.tui.exporting import Export
from colloc_tui.tui.form import Form, Values, typed_number
from colloc_tui.tui.formula import FormulaForm
from colloc_tui.tui.help import FILTERS
from colloc_tui.tui.judging_dialogs import JudgingDialogs
from colloc_tui.tui.lines_screen import LinesScreen
from colloc_tui.tui.origin import Origin
from colloc_tui.tui.pager import DetailScreen
from colloc_tui.tui.state import State
from colloc_tui.tui.word_chooser import WordChooser
from colloc_tui.views.glossary import describe_context
from colloc_tui.views.options import DEPTH, MEASURES
from colloc_tui.views.results import OpenResults

FIRST_LINES = 7


def measure_choices(results: OpenResults) -> list[Choice]:
    """Those of the results, and then the other built-in ones, which are computed when chosen."""
    known = results.definitions()
    measures = [
        *known.values(),
        *(m for m in ALL if m.name not in known),
    ]
    return [Choice(each.name, label_of(each.name), each.description) for each in measures]


@dataclass(frozen=True)
class Dialogs:
    """`update` shows the state, with a message. `save` runs an export beside the keys."""

    app: App[Any]
    state: State
    origin: Origin
    update: Callable[[str], None]
    save: Callable[[Callable[[], str]], None]

    def open(self, name: str) -> None:
        {
            "concordance": self.concordance,
            "differences": self.differences,
            "export": self.export,
            "filter": self.filter,
            "formula": self.formula,
            "judge": self.judge,
            "jump": self.jump,
            "measures": self.measures,
            "pair": self.detail,
            "sizes": self.sizes,
            "word": self.word,
        }[name]()

    def values(self, control: Control) -> None:
        meanings = {choice.value: choice.meaning for choice in measure_choices(self.state.results)}
        describe = describe_context if control.name == "context" else lambda v: meanings.get(v, "")
        choices = [Choice(v, control.label(v), describe(v)) for v in control.values]
        choose = partial(self.state.choose, control.name)
        self._choose(control.help, choices, choose, first=control.value)

    def measures(self) -> None:
        state, choices = self.state, measure_choices(self.state.results)
        ticks: dict[str, Any] = {}
        if state.view.has(MEASURES):
            ticks = {"toggle": state.toggle_measure, "is_on": lambda m: m in state.drawn_measures()}
        self._choose("Measures", choices, state.rank_by, first=state.selection.measure, **ticks)

    def differences(self) -> None:
        if row := self.state.cursor.current():
            choices = [c for c in measure_choices(self.state.results) if c.value != row["measure"]]
            title = f"Mark where {label_of(row['measure'])} differs from"
            mark = partial(self.state.mark_differences, row["measure"])
            self._choose(title, choices, mark, first=self.state.selection["compared_with"])

    def filter(self) -> None:
        state = self.state
        hint = "\n".join(f"{example:<11}{meaning}" for example, meaning in FILTERS.items())
        if not state.view.is_list:
            columns = ", ".join(state.content.table.public().columns if state.content else [])
            hint = f"Letters to search for, column:word or column>=10.\nColumns: {columns}"
        values = {"Filter": state.selection["filter"]}
        self._ask("Filter", values, lambda typed: state.change(filter=typed["Filter"]), hint)

    def formula(self) -> None:
        self.app.push_screen(FormulaForm(self.state), lambda _: self.update(self.state.message))

    def sizes(self) -> None:
        state, sizes = self.state, self.state.selection["n"]
        if state.view.has(DEPTH):
            values = {"n": str(state.selection["depth"])}
            title = "Size of the n-best list"
            self._ask(title, values, lambda typed: state.change(depth=typed_number(typed["n"])))
            return

        def submit(typed: Values) -> None:
            wanted = numbers(typed["n"].split() or sizes, "n")
            state.change(n=tuple(typed_number(str(size)) for size in wanted), at=None)

        hint = "A column for each, such as 100, 500, 2000."
        self._ask("Precision at n", {"n": ", ".join(map(str, sizes))}, submit, hint)

    def jump(self) -> None:
        state = self.state
        hint = "In a filtered list, the number of the row." if state.selection["filter"] else ""

        def submit(typed: Values) -> None:
            state.go_to(state.view.name, typed_number(typed["Rank"]) - 1)

        self._ask("Jump", {"Rank": ""}, submit, hint)

    def export(self) -> None:
        if isinstance(self.state.outcome, InputError) and self.state.is_up_to_date:
            self.update("There is nothing to export here.")
        else:
            self.app.push_screen(Export(self.state, self.origin, self.save).form())

    def detail(self) -> None:
        state, row = self.state, self.state.cursor.current()
        results, terminal = state.results, state.terminal
        jobs = [partial(detail_section, results, detail_request(state), terminal)]
        if row and (request := lines_request(results, state.selection, row)):
            jobs.insert(0, partial(first_lines, results, request, terminal, FIRST_LINES, row["f"]))
        self.app.push_screen(DetailScreen(terminal, jobs, self.concordance))

    def concordance(self) -> None:
        state = self.state
        if request := lines_request(state.results, state.selection, state.cursor.current()):
            self.app.push_screen(LinesScreen(state, self.origin, request))

    def word(self) -> None:
        self._push(WordChooser(self.state, self.state.look_up))

    def judge(self) -> None:
        JudgingDialogs(self.app, self.state, self.origin, self.update).start()

    def _choose(
        self, title: str, choices: list[Choice], choose: Callable[[Any], None], **options: Any
    ) -> None:
        if choices:
            self._push(Chooser(self.state.terminal, title, choices, choose, **options))

    def _ask(
        self, title: str, values: Values, submit: Callable[[Values], None], hint: str = ""
    ) -> None:
        self._push(Form(self.state.terminal, title, values, submit, lambda _: hint))

    def _push(self, dialog: Screen[None]) -> None:
        self.app.push_screen(dialog, lambda _: self.update(""))
