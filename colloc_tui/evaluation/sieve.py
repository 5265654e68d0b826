"""Counting most rows of a large table instead of sorting them.

The leading bits of a sort key name its bucket. A row whose bucket holds no marked key lies
strictly between two marked keys, so a table look-up places it. Only the other rows need sorting.
"""

import numpy as np

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.measures.cells import Floats

# Of a float32's bits, that leaves the sign, the exponent and 13 bits of the fraction.
_DROPPED_BITS = 10
# Keys of other sizes, 0, infinity and NaN among them, are all sorted.
_USUAL_SIZES = np.array([2.0**-40, 2.0**40])


def _buckets(keys: Floats) -> Ints:
    """Rounding to float32 never swaps two keys, so neither do the buckets."""
    with np.errstate(all="ignore"):
        bits = keys.astype(np.float32).view(np.uint32)
    buckets: Ints = np.right_shift(bits, _DROPPED_BITS, dtype=np.intp)
    return buckets


class Sieve:
    def __init__(self, marked: Floats) -> None:
        """`marked` are the sorted keys that rows are to be placed among."""
        self._slots = len(marked) + 2
        # Slot 0 is for the rows that cannot be placed. Untouched, most of it takes no memory.
        self._slot_of_bucket = np.zeros(2 ** (32 - _DROPPED_BITS), np.min_scalar_type(self._slots))
        held = _buckets(marked)
        for sign in (1, -1):
            first, last = _buckets(sign * _USUAL_SIZES)
            edges = np.union1d(held[(held > first) & (held < last)], [first])
            inside_gaps = ((edges + 1) << _DROPPED_BITS).astype(np.uint32).view(np.float32)
            slots = np.searchsorted(marked, inside_gaps).astype(self._slot_of_bucket.dtype) + 1
            self._slot_of_bucket[first:last] = np.repeat(slots, np.diff(edges, append=last))
            self._slot_of_bucket[edges] = 0

    def empty_counts(self) -> Ints:
        return np.zeros(self._slots, np.int64)

    def sift(self, keys: Floats, counts: Ints) -> Floats:
        """Adds the rows that can be placed to `counts`, and returns the keys of the others."""
        slots = self._slot_of_bucket.take(_buckets(keys), mode="wrap")
        counts += np.bincount(slots, minlength=self._slots)
        return keys.take(np.flatnonzero(slots == 0))

    @staticmethod
    def above(counts: Ints) -> Ints:
        """How many of the counted rows are better than each marked key."""
        return np.cumsum(counts[1:-1])
