"""Ranks the marked candidates of a table for all measures, thresholds and gold standards at once.

Rows are split into frequency bands at the thresholds. Each chunk of a band is scored and its keys
are sorted, and the marked candidates' keys are looked up in it. A threshold is a sum over chunks.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from colloc_tui.evaluation.marks import Marks
from colloc_tui.evaluation.order import window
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
LEAST_ROWS_TO_SIFT = 300_000
ROWS_PER_MARK_TO_SIFT = 30

Top = tuple[Ints, Floats]  # rows, and their keys


@dataclass(frozen=True)
class Ranked:
    """Thresholds that leave no candidate are absent."""

    candidates: dict[int, int]
    rankings: dict[tuple[str, int, str], Ranking]  # by gold, threshold and measure
    head: Ints  # rows that hold the top of every list


@dataclass(frozen=True)
class _Tally:
    """What one chunk adds. Arrays have a row per measure."""

    band: int
    size: int
    above: Ints
    tied: Ints
    tops: list[Top]


class _MeasureTally:
    """Takes in one measure's keys block by block, and keeps only those that it will need."""

    def __init__(self, sieve: Sieve | None, head_size: int) -> None:
        self._sieve, self._head_size = sieve, head_size
        self._counts = sieve.empty_counts() if sieve else np.zeros(0, np.int64)
        self._unplaced: list[Floats] = []
        self._leaders: list[Top] = [(np.zeros(0, np.int64), np.zeros(0))]
        self._cut = np.nan

    def add(self, rows: Ints, keys: Floats) -> None:
        unplaced = self._sieve.sift(keys, self._counts) if self._sieve else keys
        self._unplaced.append(unplaced)
        if 2 * len(unplaced) > len(keys):
            self._sieve = None  # With this many ties, sorting alone is faster.
        if self._head_size:
            # A row that is behind a head's worth of one block is not in the head.
            if np.isnan(self._cut) and len(keys) > self._head_size:
                self._cut = np.partition(keys, self._head_size)[self._head_size]
            leading = np.flatnonzero(~(keys > self._cut))
            self._leaders.append((rows[leading], keys[leading]))

    def place(self, marked: Floats) -> tuple[Ints, Ints]:
        unplaced = np.concatenate(self._unplaced)
        unplaced.sort()
        above, tied = place(unplaced, marked)
        return above + Sieve.above(self._counts) if len(self._counts) else above, tied

    def leaders(self) -> Top:
        rows, keys = map(np.concatenate, zip(*self._leaders, strict=True))
        return rows, keys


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
        self.thresholds, self.head_size, self.table_size = thresholds, head_size, table_size
        self.columns = numeric_columns(table.rows)
        self.f = table.frequencies()
        self.marked = np.unique(
            np.concatenate([np.zeros(0, int), *(m.rows for m in golds.values())])
        )
        keys = sort_keys(measures, table.rows[self.marked], table_size)
        self.order = np.argsort(keys, axis=1)
        self.marked_keys = np.take_along_axis(keys, self.order, axis=1)
        self.sieves: list[Sieve | None] = [None] * len(measures)
        if len(table) >= max(LEAST_ROWS_TO_SIFT, ROWS_PER_MARK_TO_SIFT * len(self.marked)):
            self.sieves = list(parallel_map(Sieve, self.marked_keys))

    def run(self) -> Ranked:
        shape = (len(self.thresholds), *self.order.shape)
        above, tied = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        sizes = np.zeros(len(self.thresholds), np.int64)
        tops = []
        for tally in parallel_map(self._tally, self._chunks()):
            reached = slice(0, tally.band + 1)
            above[reached] += tally.above
            tied[reached] += tally.tied
            sizes[reached] += tally.size
            tops.append((tally.band, tally.tops))
        candidates = {t: int(size) for t, size in zip(self.thresholds, sizes, strict=True) if size}
        return Ranked(candidates, dict(self._rankings(above, tied, candidates)), self._head(tops))

    def _chunks(self) -> Iterator[tuple[int, Ints]]:
        size = np.clip(len(self.table) // (2 * cores()), SMALLEST_CHUNK, LARGEST_CHUNK)
        ends = [*self.thresholds[1:], np.iinfo(np.int64).max]
        for band, (low, high) in enumerate(zip(self.thresholds, ends, strict=True)):
            rows = np.flatnonzero((self.f >= low) & (self.f < high))
            if len(rows):
                yield from ((band, part) for part in np.array_split(rows, -(-len(rows) // size)))

    def _tally(self, chunk: tuple[int, Ints]) -> _Tally:
        band, rows = chunk
        tallies = [_MeasureTally(sieve, self.head_size) for sieve in self.sieves]
        for block in np.array_split(rows, -(-len(rows) // BLOCK)):
            cells = Cells({n: v.take(block) for n, v in self.columns.items()}, self.table_size)
            for measure, tally in zip(self.measures, tallies, strict=True):
                tally.add(block, measure.keys(cells))
        above, tied = np.empty_like(self.order), np.empty_like(self.order)
        tops = []
        for m, tally in enumerate(tallies):
            above[m], tied[m] = tally.place(self.marked_keys[m])
            tops.append(self._best(*tally.leaders()))
        return _Tally(band, len(rows), above, tied, tops)

    def _best(self, rows: Ints, keys: Floats) -> Top:
        def pair_keys(at: Ints) -> Ints:
            return self.table.pair_keys(rows[at])

        best = window(keys, np.sort(keys), pair_keys, 0, self.head_size)
        return rows[best], keys[best]

    def _head(self, tops: list[tuple[int, list[Top]]]) -> Ints:
        heads = [np.zeros(0, np.int64)]
        for lowest in {band for band, _ in tops} if self.head_size else ():
            for parts in zip(*(top for band, top in tops if band >= lowest), strict=True):
                rows, keys = map(np.concatenate, zip(*parts, strict=True))
                rising = np.argsort(rows)
                heads.append(self._best(rows[rising], keys[rising])[0])
        return np.unique(np.concatenate(heads))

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
                    ranking = Ranking.of_marked(*groups, size, marks.gold_size, marks.design)
                    yield (gold, threshold, measure.name), ranking
