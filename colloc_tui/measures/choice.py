"""Which measures a table gets: built-in ones, formulas, and its own score columns."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import SCORE, named
from colloc_tui.measures.formulas import parse_formula
from colloc_tui.measures.measure import Measure
from colloc_tui.measures.registry import ALL, BUILT_IN, SETS, find_built_in


class Definition(msgspec.Struct, frozen=True, omit_defaults=True):
    """A measure as plain data. With neither formula nor column, it is a built-in one."""

    name: str
    formula: str | None = None
    column: str | None = None
    ascending: bool = False  # the column ranks lowest first
    gapless: bool = False  # it gives no figures where too many candidates have no score

    def for_table(self, ascending: Sequence[str], missing_last: bool) -> "Definition":
        """`ascending` are the names of the table's columns that rank lowest first."""
        if not self.column:
            return self
        is_ascending = self.column.removeprefix(SCORE) in ascending
        return msgspec.structs.replace(self, ascending=is_ascending, gapless=not missing_last)

    def measure(self) -> Measure:
        if self.formula is not None:
            return parse_formula(self.name, self.formula)
        if column := self.column:
            sign = -1 if self.ascending else 1
            return Measure(
                self.name,
                lambda c: sign * c.column(column),
                lambda scores: sign * scores + 0,
                description="Ready-made scores" + (", lowest first" if self.ascending else ""),
                needs=(),
                needs_all_of=column if self.gapless else None,
            )
        if self.name not in BUILT_IN:
            raise InputError(f"The measure '{self.name}' needs a newer colloc-tui. Upgrade it.")
        return BUILT_IN[self.name]


def match_measure(spelling: str, names: Iterable[str]) -> str | None:
    """The name that a spelling stands for, whatever its case."""
    names = list(names)
    if spelling in names:
        return spelling
    by_case = {name.casefold(): name for name in reversed(names)}
    built_in = find_built_in(spelling)
    alias = built_in.name.casefold() if built_in else ""
    return by_case.get(spelling.casefold()) or by_case.get(alias)


def available(columns: Sequence[str], formulas: Mapping[str, str]) -> dict[str, Definition]:
    """Every measure that a table with these columns can have."""
    own = [Definition(name, formula=text) for name, text in formulas.items()]
    computable = {
        definition.name: definition
        for definition in [*(Definition(measure.name) for measure in ALL), *own]
        if set(definition.measure().needs) <= set(columns)
    }
    taken = {name.casefold() for name in computable}
    for column in named(list(columns), SCORE):
        name = f"{column} (file)" if column.casefold() in taken else column
        computable[name] = Definition(name, column=SCORE + column)
    return computable


def choose(
    wanted: Sequence[str], columns: Sequence[str], formulas: Mapping[str, str]
) -> list[Definition]:
    """The wanted measures that the table can have, and the formulas.

    A set (`paper`, `all`) brings the table's own score columns with it.
    """
    offered = available(columns, formulas)
    names: list[str | None] = []
    for spelling in wanted:
        if members := SETS.get(spelling.casefold()):
            names += [measure.name for measure in members]
            names += [name for name, definition in offered.items() if definition.column]
        else:
            names.append(match_measure(spelling, offered))
    return [offered[name] for name in dict.fromkeys([*names, *formulas]) if name in offered]


def check_wanted(wanted: Sequence[str], offered: Iterable[str]) -> None:
    """Refuses a name that none of the offered measures answers to."""
    offered = list(offered)
    for spelling in wanted:
        if spelling.casefold() in SETS or match_measure(spelling, offered):
            continue
        if find_built_in(spelling):
            raise InputError(
                f"{spelling} cannot be computed without the counts f, f1, f2 and N. "
                "Add them to the table, give --f1 NUMBER and --N NUMBER if those are the same in "
                f"every row, or choose from: {', '.join(offered)}."
            )
        raise InputError.unknown("measure", spelling, [*offered, *SETS])
