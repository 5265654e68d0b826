"""Typing a formula in the explorer. It is checked at each key, and drawn at Enter."""

import json
from itertools import count

from colloc_tui.arguments import split_name
from colloc_tui.errors import InputError
from colloc_tui.questions import toml_key
from colloc_tui.tui.form import Form, Values
from colloc_tui.tui.state import State
from colloc_tui.views.results import OpenResults

_FIELD = "Formula"
_HELP = """\
Higher is better. Use measures, columns, O11 … N, docs, rank(x) and node_rank(x).
    G2 * Dice        mine = -rank(t) - rank(MI)        ifelse(f >= 5, MI, 0)"""


class FormulaForm(Form):
    """It opens on the formula under the cursor, if there is one."""

    def __init__(self, state: State) -> None:
        self._state = state
        row = state.cursor.current() or {}
        name = row.get("measure") or state.selection.measure
        formulas = state.results.formulas
        values = {_FIELD: f"{name} = {formulas[name]}" if name in formulas else ""}
        super().__init__(state.terminal, "A measure of your own", values, self._add, self._check)

    def _with_formula(self, values: Values) -> tuple[str, str, OpenResults]:
        results, (name, text) = self._state.results, split_name(values[_FIELD])
        unused = (f"my{number}" for number in count(1))
        name = name or next(each for each in unused if each not in results.measures)
        return name, text, results.with_formulas({name: text})

    def _check(self, values: Values) -> str:
        if not values[_FIELD]:
            return _HELP
        try:
            name, text, _ = self._with_formula(values)
        except InputError as error:
            return f"{_HELP}\n\n{error}"
        return f"{_HELP}\n\n✓ {_study_line(name, text)}"

    def _add(self, values: Values) -> None:
        name, text, self._state.results = self._with_formula(values)
        self._state.rank_by(name)
        self._state.message = f"Added for now. {_study_line(name, text)}"


def _study_line(name: str, text: str) -> str:
    line = f"{toml_key(name)} = {json.dumps(text, ensure_ascii=False)}"
    return f"In a study file, under [formulas]: {line}"
