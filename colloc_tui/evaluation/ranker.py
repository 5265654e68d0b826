"""Ranks the labelled candidates of a table for all measures, thresholds and gold standards at once.

Rows are split into frequency bands at the thresholds. Each chunk of a band is scored and its keys
are sorted, and the labelled candidates' keys are looked up in it. A threshold is a sum over chunks.
So a table need not be in memory at once: a `Ranker` takes it a batch at a time.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from colloc_tui.evaluation.estimates import ranking_of
from colloc_tui.evaluation.gaps import Gaps, score_gaps
from colloc_tui.evaluation.head import Head
from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranking import Ints, Mask, Ranking, place
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.cells import Cells, Columns
from colloc_tui.measures.measure import BLOCK, Measure, numeric_columns, sort_keys
from colloc_tui.work import checkpoint, cores, parallel_map

# Larger chunks need fewer look-ups, and more memory: up to 8 bytes a row, measure and thread.
LARGEST_CHUNK = 2**18
SMALLEST_CHUNK = 2**16
ROW = "row"  # the column of a row's position in its table


@dataclass(frozen=True)
class Ranked:
    """Thresholds that leave no candidate are absent."""

    candidates: dict[int, int]
    rankings: dict[tuple[str, int, str], Ranking]  # by gold, threshold and measure
    head: Ints  # rows that hold the top of every list


def rank(
    table: Candidates,
    measures: Sequence[Measure],
    thresholds: Sequence[int],
    golds: Mapping[str, Labels],
    table_size: int | None = None,
) -> Ranked:
    """`table_size` is for LRC, if `table` is only a part of the table."""
    rows = np.unique(np.concatenate([np.zeros(0, int), *(m.rows for m in golds.values())]))
    labelled = table.rows[rows].with_columns(pl.Series(ROW, rows))
    ranker = Ranker(labelled, measures, thresholds, table_size or len(table), head_size=0)
    ranker.add(table)
    return ranker.ranked(golds, score_gaps(table, measures, thresholds))


class Ranker:
    """`labelled` has the rows that any gold standard labels, sorted by their column `ROW`."""

    def __init__(
        self,
        labelled: pl.DataFrame,
        measures: Sequence[Measure],
        thresholds: Sequence[int],
        table_size: int,
        head_size: int,
    ) -> None:
        self.measures, self.thresholds, self.table_size = measures, sorted(thresholds), table_size
        self.labelled = labelled[ROW].to_numpy()
        self.labelled_f = Candidates(pl.Series(), labelled).frequencies()
        keys = sort_keys(measures, labelled, table_size)
        self.order = np.argsort(keys, axis=1)
        self.labelled_keys = np.take_along_axis(keys, self.order, axis=1)
        self.heads = [Head(head_size, len(thresholds)) for _ in measures if head_size]
        self.head = np.zeros(0, np.int64)
        shape = (len(thresholds), *self.order.shape)
        self.above, self.tied = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        self.sizes = np.zeros(len(thresholds), np.int64)

    def add(self, table: Candidates, chosen: Mask | None = None, start: int = 0) -> None:
        """Takes in the `chosen` rows of a batch that begins at row `start` of the whole table."""
        chunks = list(self._chunks(table, chosen))
        size, done = sum(len(rows) for _, rows in chunks), 0
        count = partial(self._count, table, numeric_columns(table.rows), start)
        for (band, rows), (above, tied) in zip(chunks, parallel_map(count, chunks), strict=True):
            # A band counts for its own threshold and for all lower ones.
            self.above[: band + 1] += above
            self.tied[: band + 1] += tied
            self.sizes[: band + 1] += len(rows)
            done += len(rows)
            checkpoint(done / size)
        if self.heads:
            self.head = np.unique(np.concatenate([head.rows() for head in self.heads]))

    def ranked(self, golds: Mapping[str, Labels], gaps: Gaps) -> Ranked:
        sizes = zip(self.thresholds, self.sizes.tolist(), strict=True)
        candidates = {threshold: size for threshold, size in sizes if size}
        return Ranked(candidates, dict(self._rankings(golds, gaps, candidates)), self.head)

    def _chunks(self, table: Candidates, chosen: Mask | None) -> Iterator[tuple[int, Ints]]:
        f = table.frequencies()
        size = np.clip(len(table) // (2 * cores()), SMALLEST_CHUNK, LARGEST_CHUNK)
        ends = [*self.thresholds[1:], np.iinfo(np.int64).max]
        # The highest band first: its best rows keep most of the others out of the heads.
        for band, (low, high) in reversed(list(enumerate(zip(self.thresholds, ends, strict=True)))):
            is_in_band = (f >= low) & (f < high)
            rows = np.flatnonzero(is_in_band if chosen is None else is_in_band & chosen)
            if len(rows):
                yield from ((band, part) for part in np.array_split(rows, -(-len(rows) // size)))

    def _count(
        self, table: Candidates, columns: Columns, start: int, chunk: tuple[int, Ints]
    ) -> tuple[Ints, Ints]:
        """By measure: how many rows of a chunk are above each labelled row, and tie with it."""
        band, rows = chunk
        keys = [np.empty(len(rows) if len(self.labelled) else 0) for _ in self.measures]
        for first in range(0, len(rows), BLOCK):
            block = rows[first : first + BLOCK]
            own = {name: values.take(block) for name, values in columns.items()}
            cells = Cells(own, self.table_size)
            for m, measure in enumerate(self.measures):
                block_keys = measure.keys(cells)
                if len(self.labelled):
                    keys[m][first : first + BLOCK] = block_keys
                if self.heads:
                    self.heads[m].add(band, block, block_keys, table, start)
        above, tied = np.empty_like(self.order), np.empty_like(self.order)
        for m, (own_keys, wanted) in enumerate(zip(keys, self.labelled_keys, strict=True)):
            if len(wanted) == 1 and not np.isnan(wanted[0]):
                # One row's rank, as in its detail, needs no sorting.
                above[m], tied[m] = map(np.count_nonzero, (own_keys < wanted, own_keys == wanted))
            else:
                own_keys.sort()
                above[m], tied[m] = place(own_keys, wanted)
        return above, tied

    def _rankings(
        self, golds: Mapping[str, Labels], gaps: Gaps, candidates: dict[int, int]
    ) -> Iterator[tuple[tuple[str, int, str], Ranking]]:
        for gold, labels in golds.items():
            index = np.searchsorted(self.labelled, labels.rows)
            label_of = np.zeros(len(self.labelled), np.int64)
            label_of[index] = np.arange(len(index))
            for band, (threshold, size) in enumerate(candidates.items()):
                present = np.zeros(len(self.labelled), bool)
                present[index] = self.labelled_f[index] >= threshold
                for m, (measure, order) in enumerate(zip(self.measures, self.order, strict=True)):
                    own = np.flatnonzero(present[order])
                    groups = label_of[order[own]], self.above[band, m][own], self.tied[band, m][own]
                    ranking = ranking_of(labels, *groups, size, labels.design_at(threshold))
                    if threshold in gaps.get(measure.name, ()):
                        ranking = replace(ranking, has_gaps=True)
                    yield (gold, threshold, measure.name), ranking
