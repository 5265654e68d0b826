"""What a measure is, and how it is applied to a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, SCORE
from colloc_tui.measures.cells import Cells, Columns, Floats
from colloc_tui.work import parallel_map

Formula = Callable[[Cells], Floats]

# Few enough rows for the cells to stay in the cache, enough for threads not to queue for the GIL.
BLOCK = 2**15


@dataclass(frozen=True)
class Measure:
    """The score is `scale(formula(cells))`. `scale` only rises, so ranking can do without it."""

    name: str
    formula: Formula
    scale: Callable[[Floats], Floats] | None = None
    label: str = ""
    description: str = ""
    reference: str = ""
    aliases: tuple[str, ...] = ()
    needs: tuple[str, ...] = COUNTS

    def scores(self, keys: Floats) -> Floats:
        """The scores that these sort keys stand for."""
        with np.errstate(all="ignore"):
            # Subtracting from 0, unlike negating, never gives −0.
            return self.scale(0 - keys) if self.scale else 0 - keys


def numeric_columns(rows: pl.DataFrame) -> Columns:
    wanted = (name for name in rows.columns if name in COUNTS or name.startswith(SCORE))
    return {name: rows[name].to_numpy() for name in wanted}


def fill_keys(keys: Floats, measures: Sequence[Measure], columns: Columns, table_size: int) -> None:
    """Writes a row of sort keys per measure: the best candidate has the lowest, and NaN is last."""
    for start in range(0, keys.shape[1], BLOCK):
        block = slice(start, start + BLOCK)
        cells = Cells({name: values[block] for name, values in columns.items()}, table_size)
        with np.errstate(all="ignore"):
            for row, measure in zip(keys, measures, strict=True):
                np.negative(measure.formula(cells), out=row[block])


def sort_keys(measures: Sequence[Measure], rows: pl.DataFrame, table_size: int) -> Floats:
    """The sort keys of a whole table, computed on all cores."""
    columns = numeric_columns(rows)
    keys = np.empty((len(measures), rows.height))

    def fill(start: int) -> None:
        part = slice(start, start + 4 * BLOCK)
        fill_keys(keys[:, part], measures, {n: v[part] for n, v in columns.items()}, table_size)

    list(parallel_map(fill, range(0, rows.height, 4 * BLOCK)))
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
