"""Which measures a table gets: built-in ones, its own score columns, added ones and formulas."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import DOCS, SCORE, named
from colloc_tui.measures.definition import Definition
from colloc_tui.measures.formulas import names_in, parse_formula
from colloc_tui.measures.registry import BUILT_IN, SETS, find_built_in, match_measure


@dataclass(frozen=True)
class Offer:
    """What one table has to rank by. `added` are measures that are defined for it already.

    `ascending` names its columns that rank lowest first.
    """

    columns: Sequence[str]
    formulas: Mapping[str, str] = field(default_factory=dict)
    added: Sequence[Definition] = ()
    ascending: Sequence[str] = ()
    missing_last: bool = False

    def definitions(self) -> dict[str, Definition]:
        """Every measure that the table can have. A formula may name those before it."""
        offered = {name: Definition(name) for name in BUILT_IN if self._has(Definition(name))}
        taken = {name.casefold() for name in (*offered, *self.formulas)}
        taken |= {each.name.casefold() for each in self.added}
        defined = {each.column for each in self.added}
        for column in named(list(self.columns), SCORE):
            if SCORE + column not in defined:
                name = f"{column} (file)" if column.casefold() in taken else column
                order = column in self.ascending, not self.missing_last
                offered[name] = Definition(name, None, SCORE + column, *order)
        offered |= {each.name: each for each in self.added}
        for name, text in self.formulas.items():
            found = {
                spelling: match_measure(spelling, offered) for spelling in names_in(name, text)
            }
            if all(match or spelling.casefold() == "docs" for spelling, match in found.items()):
                uses = tuple(offered[match] for match in dict.fromkeys(found.values()) if match)
                gold = next((each.gold for each in uses if each.gold), None)
                if self._has(formula := Definition(name, text, uses=uses, gold=gold)):
                    offered[name] = formula
        return offered

    def choose(self, wanted: Sequence[str]) -> list[Definition]:
        """The wanted measures that the table can have, the added ones and the formulas.

        A set (`paper`, `all`) brings the table's own score columns with it.
        """
        offered = self.definitions()
        names: list[str | None] = []
        for spelling in wanted:
            if members := SETS.get(spelling.casefold()):
                names += [measure.name for measure in members]
                names += [name for name, definition in offered.items() if definition.column]
            else:
                names.append(match_measure(spelling, offered))
        names += [*(each.name for each in self.added), *self.formulas]
        return [offered[name] for name in dict.fromkeys(names) if name in offered]

    def _has(self, definition: Definition) -> bool:
        return set(definition.measure().needs) <= set(self.columns)


def check_names(formulas: Mapping[str, str], others: Iterable[str] = ()) -> None:
    """Refuses a formula's bad syntax, and a name of the user's that a measure cannot have."""
    own = [*formulas, *others]
    folded = [name.casefold() for name in own]
    for name in own:
        if find_built_in(name) or name.casefold() in SETS or folded.count(name.casefold()) > 1:
            raise InputError(f"There is a measure called {name} already. Rename yours.")
        if not name.strip() or "," in name:
            raise InputError(f"A measure needs a name without commas, unlike '{name}'.")
    for name, text in formulas.items():
        names_in(name, text)


def check_formulas(formulas: Mapping[str, str], offered: Mapping[str, Definition]) -> None:
    """Says why a formula is not among the measures that some table has."""
    for name, text in formulas.items():
        if name in offered:
            continue
        known = BUILT_IN | {other: each.measure() for other, each in offered.items()}
        if DOCS in parse_formula(name, text, known).needs:
            cause = "no table has the number of documents, `docs`. Count with --details."
        else:
            cause = "no table has all that it names. Built-in measures need f, f1, f2 and N."
        raise InputError(f"Formula {name}: {cause}")


def needs_details(formulas: Mapping[str, str]) -> bool:
    return any("docs" in map(str.casefold, names_in(*each)) for each in formulas.items())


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
