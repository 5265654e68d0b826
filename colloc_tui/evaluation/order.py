"""Any page of a ranked list, without sorting all its rows."""

from collections.abc import Callable

import numpy as np

from colloc_tui.evaluation.ranking import Ints, place
from colloc_tui.measures.cells import Floats


def window(
    keys: Floats, ordered: Floats, pair_keys: Callable[[Ints], Ints], start: int, stop: int
) -> Ints:
    """The positions of the rows from `start` to `stop`, by sort key and then by their words.

    `ordered` is `keys` sorted, and `pair_keys` gives the alphabetical key of some positions.
    """
    stop = min(stop, len(keys))
    if start >= stop:
        return np.zeros(0, np.int64)
    edges = np.unique(ordered[[start, stop - 1]])
    near = np.flatnonzero(keys <= edges[-1]) if not np.isnan(edges[-1]) else np.arange(len(keys))
    near_keys = keys[near]
    parts = [near[(near_keys > edges[0]) & (near_keys != edges[-1])]]
    # A tie group at either end may be huge, and only a part of it is wanted.
    for edge, above in zip(edges, place(ordered, edges)[0], strict=True):
        tied = near[np.isnan(near_keys) if np.isnan(edge) else near_keys == edge]
        parts.append(tied[_between(pair_keys(tied), start - above, stop - above)])
    rows = np.concatenate(parts)
    return rows[np.lexsort((pair_keys(rows), keys[rows]))]


def _between(values: Ints, start: int, stop: int) -> Ints:
    """The positions that a stable sort would put from `start` to `stop`."""
    start, stop = max(start, 0), min(stop, len(values))
    low, high = np.sort(values)[[start, stop - 1]]
    inside = np.flatnonzero((values >= low) & (values <= high))
    skipped = start - np.count_nonzero(values < low)
    return inside[np.argsort(values[inside], kind="stable")][skipped : skipped + stop - start]


def shares_in_best(keys: Floats, ordered: Floats, n: int) -> tuple[Ints, Floats]:
    """The rows of the n-best list. Those that tie at the cut are each in it by an equal share."""
    cut = ordered[min(n, len(ordered)) - 1]
    rows = np.arange(len(keys)) if np.isnan(cut) else np.flatnonzero(keys <= cut)
    (above,), (tied,) = place(ordered, np.array([cut]))
    better = ~np.isnan(keys[rows]) if np.isnan(cut) else keys[rows] < cut
    return rows, np.where(better, 1, min((n - above) / tied, 1))
