"""Collecting the top of a measure's list for every threshold, while its blocks go by."""

from typing import Any, NamedTuple

import numpy as np

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.cells import Floats


class _Rows(NamedTuple):
    """Positions in the whole table, with their sort keys and the keys of their words."""

    positions: Ints
    keys: Floats
    pairs: Ints


_NO_ROWS = _Rows(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64))


class Head:
    """The best `size` rows of one measure at each threshold.

    Threads share it without a lock. A lost update only leaves a cut looser than it could be.
    """

    def __init__(self, size: int, bands: int) -> None:
        self._size = size
        self._leaders: list[list[_Rows]] = [[] for _ in range(bands)]
        # For each band, a key that enough rows of that band or a higher one reach. A row with a
        # worse key is not at the top of any list.
        self._cuts = np.full(bands, np.nan)

    def add(self, band: int, rows: Ints, keys: Floats, table: Candidates, start: int) -> None:
        """`rows` are positions in `table`, which begins at row `start` of the whole table."""
        leading = np.flatnonzero(~(keys > self._cuts[band]))
        if len(leading) > self._size:
            near = keys.take(leading)
            leading = leading[~(near > self._last_of_head(near))]
        if not len(leading):
            return
        rows, keys = rows.take(leading), keys.take(leading)
        if len(rows) >= self._size:
            cut = self._last_of_head(keys)
            self._tighten(band, cut)
            kept = self._shortlist(rows, keys, cut, table)
            rows, keys = rows.take(kept), keys.take(kept)
        self._leaders[band].append(_Rows(rows + start, keys, table.pair_keys(rows)))

    def rows(self) -> Ints:
        """The positions of the best rows so far. The others are forgotten."""
        tops = [_NO_ROWS]
        for band, leaders in reversed(list(enumerate(self._leaders))):
            leaders[:] = [self._best(leaders)]
            tops.append(self._best([tops[-1], *leaders]))
            if len(tops[-1].keys) == self._size:
                self._tighten(band, tops[-1].keys[-1])
        return np.concatenate([top.positions for top in tops])

    def _best(self, parts: list[_Rows]) -> _Rows:
        positions, keys, pairs = map(np.concatenate, zip(_NO_ROWS, *parts, strict=True))
        first = np.lexsort((positions, pairs, keys))[: self._size]
        return _Rows(positions[first], keys[first], pairs[first])

    def _tighten(self, band: int, cut: float) -> None:
        self._cuts[: band + 1] = np.fmin(self._cuts[: band + 1], cut)

    def _shortlist(self, rows: Ints, keys: Floats, cut: float, table: Candidates) -> Ints:
        """Ties at the cut can be endless, as for the infinite odds of words that occur once."""
        ties = np.isnan(keys) if np.isnan(cut) else keys == cut
        better = np.flatnonzero(~ties if np.isnan(cut) else keys < cut)
        tied = np.flatnonzero(ties)
        if len(tied) > self._size:
            pairs = table.pair_keys(rows.take(tied))
            tied = tied[pairs <= self._last_of_head(pairs)]
        return np.concatenate([better, tied])

    def _last_of_head(self, values: Floats | Ints) -> Any:
        return np.partition(values, self._size - 1)[self._size - 1]
