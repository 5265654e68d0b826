"""What a measure is, and how it is applied to a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, NODE_F, SCORE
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
    needs_all_of: str | None = None  # a score column that may lack only a few values

    def keys(self, cells: Cells) -> Floats:
        """Sort keys: the best candidate has the lowest, and NaN, an undefined score, sorts last."""
        with np.errstate(all="ignore"):
            return np.negative(self.formula(cells))

    def scores(self, keys: Floats) -> Floats:
        """The scores that these sort keys stand for."""
        with np.errstate(all="ignore"):
            # Subtracting from 0, unlike negating, never gives −0.
            return self.scale(0 - keys) if self.scale else 0 - keys


def numeric_columns(rows: pl.DataFrame) -> Columns:
    wanted = (name for name in rows.columns if name in (*COUNTS, NODE_F) or name.startswith(SCORE))
    return {name: rows[name].to_numpy() for name in wanted}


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


def apply_function(name: str, function: Formula, rows: pl.DataFrame) -> Floats:
    """A user's Python function sees the whole table at once, so it may compare rows."""
    try:
        with np.errstate(all="ignore"):
            scores = np.asarray(function(Cells(numeric_columns(rows), rows.height)), np.float64)
    except KeyError as missing:
        raise InputError(f"Measure {name} needs {missing}, which a table lacks.") from missing
    if scores.shape != (rows.height,):
        raise InputError(f"Measure {name} must return an array with a score for each row.")
    return scores
