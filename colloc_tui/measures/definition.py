"""A measure as plain data, which is how a results folder holds it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import msgspec
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.formulas import parse_formula
from colloc_tui.measures.measure import Measure
from colloc_tui.measures.registry import BUILT_IN

LEARNED = "learned"


class Definition(msgspec.Struct, frozen=True, omit_defaults=True):
    """With neither formula nor column, it is a built-in measure."""

    name: str
    formula: str | None = None
    column: str | None = None
    ascending: bool = False  # the column ranks lowest first
    gapless: bool = False  # it gives no figures where too many candidates have no score
    uses: tuple["Definition", ...] = ()  # the measures that the formula names
    stored: str | None = None  # the key of the column's file, if the table itself lacks it
    gold: str | None = None  # the one gold standard that it is for
    description: str = "Ready-made scores"

    def parts(self) -> Iterator["Definition"]:
        """Itself, and all that it is made of."""
        yield self
        for each in self.uses:
            yield from each.parts()

    @property
    def needs_whole_table(self) -> bool:
        """Whether a row's own columns are not enough to score it."""
        return any(part.stored for part in self.parts()) or bool(self.measure().ranks)

    def measure(self) -> Measure:
        if self.formula is not None:
            known = {each.name: each.measure() for each in self.uses}
            return parse_formula(self.name, self.formula, known)
        if column := self.column:
            sign = -1 if self.ascending else 1
            return Measure(
                self.name,
                lambda c: sign * c.column(column),
                lambda scores: sign * scores + 0,
                description=self.description + (", lowest first" if self.ascending else ""),
                needs=(),
                gapless=self.gapless,
            )
        if self.name not in BUILT_IN:
            raise InputError(f"The measure '{self.name}' needs a newer colloc-tui. Upgrade it.")
        return BUILT_IN[self.name]


def with_stored(
    table: Candidates, definitions: Iterable[Definition], read: Callable[[str], pl.Series]
) -> Candidates:
    """A whole table with the stored columns that these measures read. `read` takes a key."""
    parts = (part for each in definitions for part in each.parts())
    keys = {part.column: part.stored for part in parts if part.column and part.stored}
    columns = [read(key).alias(column) for column, key in keys.items()]
    return replace(table, rows=table.rows.hstack(columns))
