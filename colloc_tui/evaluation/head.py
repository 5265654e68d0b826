"""Collecting the top of a measure's list for every threshold, while its blocks go by."""

from typing import Any

import numpy as np

from colloc_tui.evaluation.alike import Groups
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.cells import Floats

_Top = tuple[Ints, Floats]  # rows, and their keys


class Head:
    """Threads need no lock: any cut that one of them writes is valid, if not the tightest."""

    def __init__(self, table: Candidates, size: int, bands: int) -> None:
        self._table, self._size = table, size
        self._leaders: list[list[_Top]] = [[] for _ in range(bands)]
        # A row that is behind a head's worth of its own or a higher band is in no head.
        self._cuts = np.full(bands, np.nan)

    def add(self, band: int, groups: Groups, keys: Floats) -> None:
        leading = np.flatnonzero(~(keys > self._cuts[band]))
        if len(leading) > self._size:
            near = keys.take(leading)
            leading = leading[~(near > self._last_of_head(near))]
        if not len(leading):
            return
        rows, keys = groups.members(leading), groups.for_each_member(keys, leading)
        if len(rows) >= self._size:
            cut = self._last_of_head(keys)
            self._cuts[: band + 1] = np.fmin(self._cuts[: band + 1], cut)
            rows, keys = self._shortlist(rows, keys, cut)
        self._leaders[band].append((rows, keys))

    def rows(self) -> Ints:
        best: list[_Top] = [(np.zeros(0, np.int64), np.zeros(0))]
        for leaders in filter(None, reversed(self._leaders)):
            rows, keys = map(np.concatenate, zip(best[-1], *leaders, strict=True))
            first = np.lexsort((rows, self._table.pair_keys(rows), keys))[: self._size]
            best.append((rows[first], keys[first]))
        return np.concatenate([rows for rows, _ in best])

    def _shortlist(self, rows: Ints, keys: Floats, cut: float) -> _Top:
        """Ties at the cut can be endless, as for the infinite odds of words that occur once."""
        ties = np.isnan(keys) if np.isnan(cut) else keys == cut
        better = np.flatnonzero(~ties if np.isnan(cut) else keys < cut)
        tied = np.flatnonzero(ties)
        if len(tied) > self._size:
            pairs = self._table.pair_keys(rows.take(tied))
            tied = tied[pairs <= self._last_of_head(pairs)]
        kept = np.concatenate([better, tied])
        return rows.take(kept), keys.take(kept)

    def _last_of_head(self, values: Floats | Ints) -> Any:
        return np.partition(values, self._size - 1)[self._size - 1]
