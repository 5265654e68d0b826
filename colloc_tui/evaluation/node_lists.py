"""Average precision on each node's own list, for all nodes at once."""

from itertools import pairwise

import numpy as np

from colloc_tui.evaluation.ranking import Ints, Mask, percent
from colloc_tui.measures.cells import Floats


class NodeLists:
    """A table's judged rows by node. `gold_sizes` has each node's true pairs, found or not."""

    def __init__(self, node: Ints, is_judged: Mask, is_true: Mask, gold_sizes: Ints) -> None:
        self.gold_sizes = gold_sizes
        # Only the lists of the gold standard's own nodes have a figure.
        rows = np.flatnonzero(is_judged & (gold_sizes > 0).take(node))
        # A narrow type makes the stable sort a radix sort.
        narrow = node[rows].astype(np.min_scalar_type(len(gold_sizes)))
        self.rows = rows[np.argsort(narrow, kind="stable")]
        self.node, self.is_true = node[self.rows], is_true[self.rows]
        self._bounds = np.searchsorted(self.node, np.arange(len(gold_sizes) + 1))

    def ap(self, keys: Floats) -> Floats:
        """By measure and node, from 0 to 1. `keys` has for each measure those of `rows`.

        A node without a true pair has 0. Ties are as in a pooled list.
        """
        # Keys are compared as whole numbers, for which NaN is the last value like any other.
        ordered = _sortable(keys)
        node = self.node[self.is_true]
        true = np.ascontiguousarray(ordered[:, self.is_true])
        true_bounds = np.searchsorted(node, np.arange(len(self.gold_sizes) + 1))
        for values, bounds in ((ordered, self._bounds), (true, true_bounds)):
            for start, stop in pairwise(np.unique(bounds).tolist()):
                values[:, start:stop].sort()
        above, tied = _places(ordered, self._bounds, node, true)
        true_above, true_tied = _places(true, true_bounds, node, true)
        k = np.arange(len(node)) - true_bounds[node] + 1
        ranks = above + (k - true_above) * (tied + 1) / (true_tied + 1)
        areas = [np.bincount(node, each, len(self.gold_sizes)) for each in k / ranks]
        return np.array(areas) / np.maximum(self.gold_sizes, 1)

    def mean_ap(self, keys: Floats) -> Floats:
        """By measure, in percent."""
        return percent(self.ap(keys).sum(axis=1), np.count_nonzero(self.gold_sizes))

    def slopes(self, keys: Floats) -> Floats:
        """For each of `rows`: how its node's sum of k / rank grows if the row weighs more."""
        order = np.lexsort((keys, self.node))
        starts, ends = self._bounds[self.node], self._bounds[self.node + 1]
        true = self.is_true[order]
        before = np.append(0, np.cumsum(true))
        k, rank = before[1:] - before[starts], np.arange(1, len(order) + 1) - starts

        def from_here_down(values: Floats) -> Floats:
            sums = np.append(0, np.cumsum(true * values))
            return np.asarray(sums[ends] - sums[:-1])

        slopes = np.empty(len(order))
        slopes[order] = true * (k / rank + from_here_down(1 / rank)) - from_here_down(k / rank**2)
        return slopes


def _sortable(keys: Floats) -> Ints:
    bits = np.where(np.isnan(keys), np.nan, keys + 0.0).view(np.int64)
    return np.where(bits < 0, bits ^ np.int64(2**63 - 1), bits)


def _places(ordered: Ints, bounds: Ints, node: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """How many keys of its own node are better than each wanted one, and how many tie with it."""

    def search(limit: Ints) -> Ints:
        low, high = (
            np.broadcast_to(each, wanted.shape) for each in (bounds[node], bounds[node + 1])
        )
        while (is_open := low < high).any():
            middle = (low + high) // 2
            is_below = np.take_along_axis(ordered, middle * is_open, axis=1) < limit
            low, high = (
                np.where(is_open & is_below, middle + 1, low),
                np.where(is_below, high, middle),
            )
        return low - bounds[node]

    above = search(wanted)
    return above, search(wanted + 1) - above
