"""As much of a ranked list as resampling needs: its top, a sample of the rest, and its labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.cells import Cells, Floats
from colloc_tui.measures.measure import BLOCK, Measure, numeric_columns, sort_keys
from colloc_tui.work import parallel_map

# The top has about this many rows, or so many for each true pair. Below it, precision is so low
# that the noise of a sample does not show.
TOP_ROWS, TOP_ROWS_A_PAIR = 20_000, 10
SAMPLED_ROWS, MOST_ROWS_FOR_ONE = 30_000, 32


@dataclass(frozen=True)
class Rows:
    """Positions in a table, rising, and their sort keys."""

    rows: Ints
    keys: Floats

    def where(self, chosen: np.ndarray) -> "Rows":
        return Rows(self.rows[chosen], self.keys[chosen])


@dataclass(frozen=True)
class Outline:
    """Each row of the `rest` stands for `share` rows below the `top`."""

    top: Rows
    rest: Rows
    share: float
    labelled: Floats  # the keys of the rows that have labels


def outlines(
    table: Candidates, measures: Sequence[Measure], labels: Labels, table_size: int
) -> list[Outline]:
    """One for each measure, from one pass over the table."""
    labelled = sort_keys(measures, table.rows[labels.rows], table_size)
    depth = max(TOP_ROWS, TOP_ROWS_A_PAIR * int(labels.true.sum()))
    size = max(SAMPLED_ROWS, len(table) // MOST_ROWS_FOR_ONE)
    if len(table) <= depth + size:
        every, none = np.arange(len(table)), Rows(np.zeros(0, np.int64), np.zeros(0))
        keys = sort_keys(measures, table.rows, table_size)
        return [
            Outline(Rows(every, k), none, 0, own) for k, own in zip(keys, labelled, strict=True)
        ]

    sample = np.sort(np.random.default_rng(0).choice(len(table), size, replace=False))
    sampled, share = sort_keys(measures, table.rows[sample], table_size), len(table) / size
    cuts = np.partition(sampled, int(depth / share), axis=1)[:, int(depth / share)]
    columns = numeric_columns(table.rows)

    def tops_of_block(start: int) -> list[Rows]:
        cells = Cells({n: each[start : start + BLOCK] for n, each in columns.items()}, table_size)
        tops = []
        for measure, cut in zip(measures, cuts, strict=True):
            keys = measure.keys(cells)
            rows = np.flatnonzero(_is_top(keys, cut))
            tops.append(Rows(start + rows, keys.take(rows)))
        return tops

    blocks = zip(*parallel_map(tops_of_block, range(0, len(table), BLOCK)), strict=True)
    found = []
    for parts, keys, cut, own in zip(blocks, sampled, cuts, labelled, strict=True):
        top = Rows(np.concatenate([p.rows for p in parts]), np.concatenate([p.keys for p in parts]))
        found.append(Outline(top, Rows(sample, keys).where(~_is_top(keys, cut)), share, own))
    return found


def _is_top(keys: Floats, cut: float) -> np.ndarray:
    """The tie group at the cut belongs to the rest, as it may be huge."""
    return ~np.isnan(keys) if np.isnan(cut) else keys < cut
