"""What a measure is, and how it is applied to a table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import ADDED, COUNTS, DOCS, NODE_F, SCORE, Candidates
from colloc_tui.measures.cells import Cells, Columns, Floats
from colloc_tui.work import parallel_map

Formula = Callable[[Cells], Floats]

# Few enough rows for the cells to stay in the cache, enough for threads not to queue for the GIL.
BLOCK = 2**16


@dataclass(frozen=True)
class Measure:
    """The score is `scale(formula(cells))`. The higher the formula, the better the rank."""

    name: str
    formula: Formula
    scale: Callable[[Floats], Floats] | None = None
    label: str = ""
    description: str = ""
    reference: str = ""
    aliases: tuple[str, ...] = ()
    needs: tuple[str, ...] = COUNTS
    gapless: bool = False  # it gives no figures where too many candidates have no score
    ranks: tuple["Rank", ...] = ()  # the columns that `with_ranks` must add first, in this order
    steps: int = 1  # of a formula, with those of the formulas that it names

    def keys(self, cells: Cells) -> Floats:
        """Sort keys: the best candidate has the lowest, and NaN, an undefined score, sorts last."""
        with np.errstate(all="ignore"):
            return np.negative(self.formula(cells))

    def scores(self, keys: Floats) -> Floats:
        """The scores that these sort keys stand for."""
        with np.errstate(all="ignore"):
            # Subtracting from 0, unlike negating, never gives −0.
            return self.scale(0 - keys) if self.scale else 0 - keys


@dataclass(frozen=True)
class Rank:
    """A `column` with each row's rank by a measure: among all rows, or among those of its node."""

    column: str
    measure: Measure
    by_node: bool


def numeric_columns(rows: pl.DataFrame) -> Columns:
    return {
        column.name: column.to_numpy()
        for column in rows
        if column.dtype.is_numeric()
        and (column.name in (*COUNTS, NODE_F, DOCS) or column.name.startswith((SCORE, ADDED)))
    }


def sort_keys(measures: Sequence[Measure], rows: pl.DataFrame, table_size: int) -> Floats:
    """The sort keys of a whole table, computed on all cores."""
    columns = numeric_columns(rows)
    keys = np.empty((len(measures), rows.height))

    def fill(start: int) -> None:
        block = slice(start, start + BLOCK)
        cells = Cells({name: values[block] for name, values in columns.items()}, table_size)
        for row, measure in zip(keys, measures, strict=True):
            row[block] = measure.keys(cells)

    list(parallel_map(fill, range(0, rows.height, BLOCK)))
    return keys


def with_ranks(table: Candidates, measures: Iterable[Measure], table_size: int) -> Candidates:
    """With the ranks that these measures read. 1 is best, and ties take their mean."""
    rows = table.rows
    for rank in (rank for measure in measures for rank in measure.ranks):
        if rank.column not in rows.columns:
            keys = pl.Series(
                "key", sort_keys([rank.measure], rows, table_size)[0], nan_to_null=True
            )
            ranks = pl.col("key").rank().over("node") if rank.by_node else pl.col("key").rank()
            ranked = pl.DataFrame([rows["node"], keys]).select(ranks.alias(rank.column))
            rows = rows.hstack(ranked.fill_null(np.nan))
    return replace(table, rows=rows)


def apply_function(name: str, function: Formula, table: Candidates) -> Floats:
    """A user's Python function sees the whole table at once, so it may compare rows."""
    try:
        with np.errstate(all="ignore"):
            cells = Cells(numeric_columns(table.rows), len(table), table)
            scores = np.asarray(function(cells), np.float64)
    except KeyError as missing:
        raise InputError(f"Measure {name} needs {missing}, which a table lacks.") from missing
    if scores.shape != (len(table),):
        raise InputError(f"Measure {name} must return an array with a score for each row.")
    return scores
