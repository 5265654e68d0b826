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
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.measure import Measure, fill_keys, numeric_columns, sort_keys
from colloc_tui.work import cores, parallel_map

# Larger chunks need fewer look-ups, and more memory: 8 bytes a row, measure and thread.
LARGEST_CHUNK = 2**19
SMALLEST_CHUNK = 2**16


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
    best_rows: Ints
    best_keys: Floats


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
            tops.append((tally.band, tally.best_rows, tally.best_keys))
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
        keys = np.empty((len(self.measures), len(rows)))
        columns = {name: values[rows] for name, values in self.columns.items()}
        fill_keys(keys, self.measures, columns, self.table_size)
        above, tied = np.empty_like(self.order), np.empty_like(self.order)
        best = np.empty((len(keys), min(self.head_size, len(rows))), np.int64)
        for m, unsorted in enumerate(keys):
            ordered = np.sort(unsorted)
            above[m], tied[m] = place(ordered, self.marked_keys[m])
            best[m] = self._best(rows, unsorted, ordered)
        return _Tally(band, len(rows), above, tied, rows[best], np.take_along_axis(keys, best, 1))

    def _best(self, rows: Ints, keys: Floats, ordered: Floats) -> Ints:
        return window(keys, ordered, lambda at: self.table.pair_keys(rows[at]), 0, self.head_size)

    def _head(self, tops: list[tuple[int, Ints, Floats]]) -> Ints:
        heads = [np.zeros(0, np.int64)]
        for lowest in {band for band, _, _ in tops} if self.head_size else ():
            all_rows = np.hstack([rows for band, rows, _ in tops if band >= lowest])
            all_keys = np.hstack([keys for band, _, keys in tops if band >= lowest])
            for rows, keys in zip(all_rows, all_keys, strict=True):
                rising = np.argsort(rows)
                rows, keys = rows[rising], keys[rising]
                heads.append(rows[self._best(rows, keys, np.sort(keys))])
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
