"""Average precision on each node's own list, for all nodes at once."""

from itertools import pairwise

import numpy as np

from colloc_tui.evaluation.ranking import Ints, Mask, percent
from colloc_tui.measures.cells import Floats


class NodeLists:
    """A table's rows by node. `gold_sizes` has each node's true pairs, found or not."""

    def __init__(self, node: Ints, is_true: Mask, gold_sizes: Ints) -> None:
        self.gold_sizes = gold_sizes
        # Only the lists of the gold standard's own nodes have a figure.
        rows = np.flatnonzero((gold_sizes > 0).take(node))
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
        slopes, ordered = np.zeros(len(keys)), _sortable(keys)
        for start, stop in pairwise(np.unique(self._bounds).tolist()):
            true = self.is_true[start:stop]
            if true.any():
                order = _order(ordered[start:stop])
                slopes[start:stop][order] = _slopes(true[order])
        return slopes


def _order(keys: Ints) -> Ints:
    """A quick stable sort, in which each row's number takes the place of its key's last digits."""
    last_digits = (1 << len(keys).bit_length()) - 1
    return np.sort(keys & ~last_digits | np.arange(len(keys))) & last_digits


def _slopes(true: Mask) -> Floats:
    """For one node's list, best first."""
    places = np.flatnonzero(true)
    k, rank = np.arange(1, len(places) + 1), places + 1

    def from_here_down(values: Floats) -> Floats:
        return np.cumsum(values[::-1])[::-1]

    # Every row pushes down the true pairs from its own place on.
    slopes = np.zeros(len(true))
    slopes[: rank[-1]] = np.repeat(-from_here_down(k / rank**2), np.diff(rank, prepend=0))
    slopes[places] += k / rank + from_here_down(1 / rank)
    return slopes


def _sortable(keys: Floats) -> Ints:
    plain = keys + 0.0  # without −0, or a NaN with a sign
    plain[np.isnan(plain)] = np.nan
    bits = plain.view(np.int64)
    np.bitwise_xor(bits, 2**63 - 1, out=bits, where=bits < 0)
    return bits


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
