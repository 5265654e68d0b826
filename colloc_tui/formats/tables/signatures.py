"""Counts in any notation as frequency signatures, checked to be possible."""

import numpy as np
import polars as pl

from colloc_tui.formats.candidates import COUNTS
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.numbers import MAX_COUNT, read_numbers
from colloc_tui.formats.tables.roles import CELLS, KEYNESS
from colloc_tui.work import parallel_map


def read_signatures(
    grid: Grid, counts: dict[str, str | int], decimal: str | None
) -> list[pl.Series]:
    """All of COUNTS, only `f`, or nothing."""

    def read(name: str) -> pl.Series:
        origin = counts[name]
        if isinstance(origin, str):
            return _counts(grid, origin, decimal)
        if not 0 <= origin <= MAX_COUNT:
            raise grid.fault(None, f"give {name} as a whole number from 0 to {MAX_COUNT:,}.")
        return pl.Series(np.full(len(grid), origin, np.int64))

    given = dict(zip(counts, parallel_map(read, counts), strict=True))
    if len(given) < len(COUNTS):
        return [cells.alias(name) for name, cells in given.items()]
    f, f1, f2, N = _signature(given)
    impossible = {
        "f is above f1": f > f1,
        "f is above f2": f > f2,
        f"N is above the limit of {MAX_COUNT:,}": N > MAX_COUNT,
        "N is 0": N == 0,
        "N is below f1 + f2 - f, so O22 is negative": f1 + f2 - f > N,
    }
    if faults := [(mask.arg_true()[0], cause) for cause, mask in impossible.items() if mask.any()]:
        row, cause = min(faults)
        values = ", ".join(f"{name} = {cells[row]}" for name, cells in given.items())
        if tuple(given) != COUNTS:
            values += f", which make f = {f[row]}, f1 = {f1[row]}, f2 = {f2[row]}, N = {N[row]}"
        raise grid.fault(
            row,
            f"impossible counts ({values}): {cause}. Correct the row, and check that each count "
            "is in its column.",
        )
    return [cells.alias(name) for name, cells in zip(COUNTS, (f, f1, f2, N), strict=True)]


def _counts(grid: Grid, name: str, decimal: str | None) -> pl.Series:
    cells = grid.cells[name]
    values = cells.cast(pl.Int64, strict=False) if cells.dtype == pl.String else cells
    if values.dtype.is_integer() and not values.has_nulls():
        whole = values.rechunk().to_numpy()
        if whole.min() >= 0 and whole.max() <= MAX_COUNT:
            return pl.Series(whole).cast(pl.Int64)
    values = read_numbers(grid, name, decimal, is_count=True).fill_nan(None)
    wrong = {
        "is missing": values.is_null(),
        "is not a whole number": values != values.floor(),
        "is negative": values < 0,
        f"is above the limit of {MAX_COUNT:,}": values > MAX_COUNT,
    }
    for cause, mask in wrong.items():
        if (row := first(mask)) is not None:
            value = "" if cells[row] is None else f" ({show(cells[row])})"
            remedy = "Correct it, or remove the row."
            raise grid.fault(row, f"the count {show(name)}{value} {cause}. {remedy}")
    return values.cast(pl.Int64).rechunk()


def _signature(given: dict[str, pl.Series]) -> tuple[pl.Series, ...]:
    if tuple(given) == CELLS:
        O11, O12, O21, O22 = given.values()
        return O11, O11 + O12, O11 + O21, O11 + O12 + O21 + O22
    if tuple(given) == KEYNESS or "R2" in given:
        O11, R1, O21, R2 = given.values()
        return O11, R1, O11 + O21, R1 + R2
    return tuple(given.values())
