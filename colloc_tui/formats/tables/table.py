"""Candidate tables."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, KEPT, LABEL, PAIR, SCORE, Candidates, named
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.delimited import has_table_header
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.labels import read_labels
from colloc_tui.formats.tables.numbers import NumberReader
from colloc_tui.formats.tables.options import TableOptions
from colloc_tui.formats.tables.roles import Roles, assign_roles
from colloc_tui.formats.tables.signatures import read_signatures
from colloc_tui.formats.tables.sources import PARQUET, WORKBOOKS, read_grid
from colloc_tui.formats.text import extension

__all__ = ["TableOptions", "check_table", "looks_like_table", "read_table"]

_NO_OPTIONS = TableOptions()


def read_table(source: Path | pl.DataFrame, options: TableOptions = _NO_OPTIONS) -> Candidates:
    """The rows in file order, with their words trimmed but otherwise as they are written."""
    grid = _open(source, options, head_only=False)
    roles = assign_roles(grid, options)
    counted = [origin for origin in roles.counts.values() if isinstance(origin, str)]
    if not (counted or roles.scores):
        raise grid.fault(
            None,
            f"there are no counts and no scores among the columns {grid.listing()}. Call the "
            'counts `f f1 f2 N` or `O11 O12 O21 O22`, or name them with --column f="HEADER".',
        )
    grid.refuse_short_rows([*roles.words.values(), *counted, *roles.scores])
    numbers = NumberReader(grid, counted, roles.scores)
    values = [
        *read_signatures(grid, roles.counts, numbers),
        *(read_labels(grid, name).alias(LABEL + name) for name in roles.labels),
        *(numbers.scores(name).alias(SCORE + name) for name in roles.scores),
        *(grid.text(name).replace("", None).alias(KEPT + name) for name in roles.kept),
    ]
    coded = _code_words(grid, roles, options)
    rows = pl.DataFrame([cells.rechunk() for cells in (*coded.rows, *values)])
    candidates = Candidates(coded.words, rows, (*grid.notes, *roles.notes, *numbers.notes))
    _refuse_repeats(grid, candidates)
    return candidates


def check_table(source: Path | pl.DataFrame, options: TableOptions = _NO_OPTIONS) -> list[str]:
    """Refuses a missing file or an unusable header, from the first rows alone.

    Returns the count and score columns that the table can have.
    """
    grid = _open(source, options, head_only=True)
    roles = assign_roles(grid, options)
    taken = {*roles.words.values(), *roles.counts.values(), *roles.labels, *roles.kept}
    counts = COUNTS if len(roles.counts) > 1 else COUNTS[: len(roles.counts)]
    return [*counts, *(SCORE + header for header in grid.columns if header not in taken)]


def looks_like_table(path: Path, encoding: str | None = None) -> bool:
    """Whether a file of no telling extension is a table, as opposed to running text."""
    if extension(path) in (*PARQUET, *WORKBOOKS):
        return True
    try:
        return has_table_header(path, encoding)
    except InputError:
        return False  # A corpus may be empty or one long line, and its reader names other faults.


def _open(source: Path | pl.DataFrame, options: TableOptions, head_only: bool) -> Grid:
    expected = {names.key(header) for header in options.columns.values()}
    grid = read_grid(source, options.encoding, expected, head_only)
    if not len(grid):
        raise grid.fault(None, "the table has no rows. Check that it was saved whole.")
    if not grid.headed and not options.columns:
        raise grid.fault(
            0,
            "the table has no header. Put a line such as `node collocate f f1 f2 N` above this "
            "one, with the same separator as the rows.",
        )
    grid.refuse_long_rows()
    return grid


def _code_words(grid: Grid, roles: Roles, options: TableOptions) -> Candidates:
    frame = pl.DataFrame({side: grid.columns[name] for side, name in roles.words.items()})
    if "node" not in roles.words:
        frame = frame.select(pl.lit(options.node or "").alias("node"), "collocate")
    coded = Candidates.from_words(frame.select(PAIR))
    # Far fewer words than rows need tidying.
    tidied = grid.tidy(coded.words)
    if not tidied.equals(coded.words):
        words = tidied.unique().sort()
        codes = words.search_sorted(tidied).cast(pl.UInt32)
        rows = pl.DataFrame({side: codes.gather(coded.rows[side]) for side in PAIR})
        coded = replace(coded, words=words, rows=rows)

    broken = (coded.words == "") | coded.words.str.contains("[\t\r\n]")
    if broken.any():
        for side in roles.words:
            grid.refuse_broken_words(side, coded.words.gather(coded.rows[side]))
    return coded


def _refuse_repeats(grid: Grid, candidates: Candidates) -> None:
    size = len(candidates.words)
    if size < 1 << 16:  # Half as wide, keys sort twice as fast.
        ordered = candidates.rows["node"].to_numpy() * np.uint32(size)
        ordered += candidates.rows["collocate"].to_numpy()
    else:
        ordered = candidates.pair_keys()
    ordered.sort()
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return
    suspects = np.flatnonzero(np.isin(candidates.pair_keys(), repeated))
    identity = [*PAIR, *(KEPT + name for name in named(candidates.rows.columns, KEPT))]
    rows = candidates.rows.select(identity)[suspects]
    again = first(~rows.to_struct().is_first_distinct())
    if again is None:
        return
    earlier = rows.head(again + 1).is_duplicated().arg_true()[0]
    pair = " ".join(candidates.words[rows[side][again]] for side in PAIR).strip()
    raise grid.fault(
        int(suspects[again]),
        f"the pair {show(pair)} is already in {grid.place(int(suspects[earlier]))}. Merge the two "
        "rows, or add a text column that tells them apart.",
    )
