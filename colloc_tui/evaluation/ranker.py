"""Ranks the marked candidates of a table for all measures, thresholds and gold standards at once.

Rows are split into frequency bands at the thresholds. Each chunk of a band is scored and its keys
are sorted, and the marked candidates' keys are looked up in it. A threshold is a sum over chunks.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from colloc_tui.evaluation.alike import Groups, blocks_of_groups
from colloc_tui.evaluation.gaps import score_gaps
from colloc_tui.evaluation.head import Head
from colloc_tui.evaluation.marks import Marks
from colloc_tui.evaluation.ranking import Ints, Ranking, place
from colloc_tui.evaluation.sieve import Sieve
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.cells import Cells, Floats
from colloc_tui.measures.measure import BLOCK, Measure, numeric_columns, sort_keys
from colloc_tui.work import cores, parallel_map

# Larger chunks need fewer look-ups, and more memory: up to 8 bytes a row, measure and thread.
LARGEST_CHUNK = 2**20
SMALLEST_CHUNK = 2**16
# A sieve takes time to make, and lets little through where marked rows are dense.
LEAST_ROWS_TO_SIFT = 100_000
ROWS_PER_MARK_TO_SIFT = 30
_SAMPLE = 1000


@dataclass(frozen=True)
class Ranked:
    """Thresholds that leave no candidate are absent."""

    candidates: dict[int, int]
    rankings: dict[tuple[str, int, str], Ranking]  # by gold, threshold and measure
    head: Ints  # rows that hold the top of every list
    gaps: dict[str, dict[int, float]]  # as `score_gaps` gives them


@dataclass(frozen=True)
class _Tally:
    """What one chunk adds. Arrays have a row per measure."""

    band: int
    size: int
    above: Ints
    tied: Ints


class _MeasureTally:
    """Takes in one measure's keys block by block, and keeps only those that it will need."""

    def __init__(self, sieve: Sieve | None) -> None:
        self._sieve = sieve
        self._counts = sieve.empty_counts() if sieve else np.zeros(0)
        self._unplaced: list[Floats] = []

    def add(self, groups: Groups, keys: Floats, weights: Floats | None) -> None:
        if self._sieve:
            unplaced = self._sieve.sift(keys, weights, self._counts)
            self._unplaced.append(groups.for_each_member(keys, unplaced))
            if 2 * len(unplaced) > len(keys):
                self._sieve = None  # With this many ties, sorting alone is faster.
        else:
            self._unplaced.append(keys if groups.sizes is None else np.repeat(keys, groups.sizes))

    def place(self, marked: Floats) -> tuple[Ints, Ints]:
        unplaced = np.concatenate(self._unplaced)
        unplaced.sort()
        above, tied = place(unplaced, marked)
        return above + Sieve.above(self._counts) if len(self._counts) else above, tied


def rank(
    table: Candidates,
    measures: Sequence[Measure],
    thresholds: Sequence[int],
    golds: Mapping[str, Marks],
    head_size: int = 0,
    table_size: int | None = None,
) -> Ranked:
    """`table_size` is for LRC, if `table` is only a part of the table."""
    size = table_size or len(table)
    return _Ranker(table, measures, sorted(thresholds), golds, head_size, size).run()


class _Ranker:
    def __init__(
        self,
        table: Candidates,
        measures: Sequence[Measure],
        thresholds: list[int],
        golds: Mapping[str, Marks],
        head_size: int,
        table_size: int,
    ) -> None:
        self.table, self.measures, self.golds = table, measures, golds
        self.thresholds, self.table_size = thresholds, table_size
        self.heads = [Head(table, head_size, len(thresholds)) for _ in measures if head_size]
        self.columns = numeric_columns(table.rows)
        self.f = table.frequencies()
        self.gaps = score_gaps(table, measures, thresholds)
        self.marked = np.unique(
            np.concatenate([np.zeros(0, int), *(m.rows for m in golds.values())])
        )
        keys = sort_keys(measures, table.rows[self.marked], table_size)
        self.order = np.argsort(keys, axis=1)
        self.marked_keys = np.take_along_axis(keys, self.order, axis=1)
        self.sieves: list[Sieve | None] = [None] * len(measures)
        if len(table) >= max(LEAST_ROWS_TO_SIFT, ROWS_PER_MARK_TO_SIFT * len(self.marked)):
            sample = table.rows.gather_every(len(table) // _SAMPLE + 1)
            self.sieves = list(
                map(Sieve, self.marked_keys, sort_keys(measures, sample, table_size))
            )

    def run(self) -> Ranked:
        shape = (len(self.thresholds), *self.order.shape)
        above, tied = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        sizes = np.zeros(len(self.thresholds), np.int64)
        for tally in parallel_map(self._tally, self._chunks()):
            reached = slice(0, tally.band + 1)
            above[reached] += tally.above
            tied[reached] += tally.tied
            sizes[reached] += tally.size
        candidates = {t: int(size) for t, size in zip(self.thresholds, sizes, strict=True) if size}
        head = np.unique(np.concatenate([np.zeros(0, np.int64), *(h.rows() for h in self.heads)]))
        return Ranked(candidates, dict(self._rankings(above, tied, candidates)), head, self.gaps)

    def _chunks(self) -> Iterator[tuple[int, Ints]]:
        size = np.clip(len(self.table) // (2 * cores()), SMALLEST_CHUNK, LARGEST_CHUNK)
        ends = [*self.thresholds[1:], np.iinfo(np.int64).max]
        # The highest band first: its best rows keep most of the others out of the heads.
        for band, (low, high) in reversed(list(enumerate(zip(self.thresholds, ends, strict=True)))):
            rows = np.flatnonzero((self.f >= low) & (self.f < high))
            if len(rows):
                yield from ((band, part) for part in np.array_split(rows, -(-len(rows) // size)))

    def _tally(self, chunk: tuple[int, Ints]) -> _Tally:
        band, rows = chunk
        tallies = [_MeasureTally(sieve) for sieve in self.sieves]
        for groups in blocks_of_groups(self.columns, rows, BLOCK):
            cells = Cells(groups.columns, self.table_size)
            weights = None if groups.sizes is None else groups.sizes.astype(np.float64)
            for m, measure in enumerate(self.measures):
                keys = measure.keys(cells)
                tallies[m].add(groups, keys, weights)
                if self.heads:
                    self.heads[m].add(band, groups, keys)
        above, tied = np.empty_like(self.order), np.empty_like(self.order)
        for m, tally in enumerate(tallies):
            above[m], tied[m] = tally.place(self.marked_keys[m])
        return _Tally(band, len(rows), above, tied)

    def _rankings(
        self, above: Ints, tied: Ints, candidates: dict[int, int]
    ) -> Iterator[tuple[tuple[str, int, str], Ranking]]:
        for gold, marks in self.golds.items():
            index = np.searchsorted(self.marked, marks.rows)
            true = np.zeros(len(self.marked), bool)
            true[index] = marks.true
            for band, (threshold, size) in enumerate(candidates.items()):
                present = np.zeros(len(self.marked), bool)
                present[index] = self.f[marks.rows] >= threshold
                for m, (measure, order) in enumerate(zip(self.measures, self.order, strict=True)):
                    own = np.flatnonzero(present[order])
                    groups = above[band, m][own], tied[band, m][own], true[order[own]]
                    ranking = Ranking.of_marked(
                        *groups, size, marks.gold_size, marks.design_at(threshold)
                    )
                    if threshold in self.gaps.get(measure.name, ()):
                        ranking = replace(ranking, has_gaps=True)
                    yield (gold, threshold, measure.name), ranking
