"""The words of a candidate table: each row has a pair, and no two rows are the same."""

from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.formats.candidates import (
    KEPT,
    PAIR,
    Candidates,
)
from colloc_tui.formats.facts import counted
from colloc_tui.formats.options import TableOptions
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, first, is_blank, show
from colloc_tui.formats.tables.phrases import split_phrases
from colloc_tui.formats.tables.roles import Roles


def read_pairs(grid: Grid, roles: Roles, options: TableOptions) -> tuple[Grid, pl.DataFrame]:
    """The grid less any rows that are no pairs, and the words of the others."""
    if "phrase" in roles.words:
        nodes = grid.text(roles.words["node"]) if "node" in roles.words else None
        frame = split_phrases(grid.text(roles.words["phrase"]), nodes)
        grid = grid.without(odd := frame["node"].is_null(), "not two words")
        frame = frame.filter(~odd)
        if odd.all():
            raise grid.fault(None, f"no cell of {show(roles.words['phrase'])} is two words.")
        if odd.any():
            roles.notes.append(f"Set aside as not two words: {counted(int(odd.sum()), 'row')}.")
    else:
        frame = pl.DataFrame({side: grid.cells[name] for side, name in roles.words.items()})
        if "node" not in roles.words:
            frame = frame.with_columns(node=pl.lit(options.node or ""))
    return grid, frame.select(PAIR)


def coded_pairs(grid: Grid, pairs: pl.DataFrame) -> Candidates:
    coded = Candidates.from_words(pairs, grid.tidy)
    is_broken = coded.words.str.contains("^$|[\t\r\n]")
    if not is_broken.any():
        return coded
    for side in PAIR:
        words = coded.words.gather(coded.rows[side])
        row = first(is_broken.gather(coded.rows[side]))
        # A table of one node need not name it.
        if row is not None and not (side == "node" and is_blank(words).all()):
            cause = f"{show(words[row])} holds a tab or a line break" if words[row] else "is empty"
            raise grid.fault(row, f"the {side} {cause}. Correct it, or remove the row.")
    return coded


def with_distinct_rows(grid: Grid, table: Candidates) -> Candidates:
    """Rows with the same words must differ in their kept text, or else in a column `id`."""
    # Narrow keys take half the memory, and sort twice as fast.
    kind = np.uint32 if len(table.words) < 2**16 else np.int64
    node, collocate = (table.rows[side].to_numpy() for side in PAIR)
    ordered = node * kind(len(table.words))
    ordered += collocate
    ordered.sort()
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return table
    suspects = np.flatnonzero(np.isin(table.pair_keys(), repeated))
    rows = table.rows.select(*PAIR, pl.selectors.starts_with(KEPT))[suspects]
    again = first(~rows.to_struct().is_first_distinct())
    if again is None:
        return table
    for name in names.matching(grid.columns, ["id"]):
        if KEPT + name not in rows.columns:
            with_id = table.rows.with_columns(grid.text(name).alias(KEPT + name))
            return with_distinct_rows(grid, replace(table, rows=with_id))
    earlier = rows.head(again + 1).is_duplicated().arg_true()[0]
    pair = " ".join(table.words[rows[side][again]] for side in PAIR).strip()
    raise grid.fault(
        int(suspects[again]),
        f"the pair {show(pair)} is already in {grid.place(int(suspects[earlier]))}. Merge the two "
        "rows, or add a text column that tells them apart.",
    )
