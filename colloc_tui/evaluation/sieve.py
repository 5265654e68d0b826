"""Counting most rows of a large table instead of sorting them.

The leading bits of a sort key name its bucket. A row whose bucket holds no labelled key lies
strictly between two labelled keys, so a table look-up places it. Only the other rows need sorting.
"""

import mmap

import numpy as np

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.measures.cells import Floats

# Of a float32's bits, that leaves the sign, the exponent and 13 bits of the fraction.
_DROPPED_BITS = 10
# 0, infinity and NaN are always sorted.
_LEAST_SIZE, _GREATEST_SIZE = 2.0**-100, 2.0**100


def _buckets(keys: Floats) -> Ints:
    """Rounding to float32 never swaps two keys, so neither do the buckets."""
    with np.errstate(all="ignore"):
        bits = keys.astype(np.float32).view(np.uint32)
    buckets: Ints = np.right_shift(bits, _DROPPED_BITS, dtype=np.intp)
    return buckets


class Sieve:
    def __init__(self, labelled: Floats, sample: Floats) -> None:
        """`labelled` are the sorted keys that rows are to be placed among.

        Only buckets within the range of the `sample` of keys are filled in.
        """
        self._slots = len(labelled) + 2
        # Slot 0 is for the rows that cannot be placed. Mapped pages take no memory until written.
        kind = np.min_scalar_type(self._slots)
        pages = mmap.mmap(-1, kind.itemsize << (32 - _DROPPED_BITS), access=mmap.ACCESS_COPY)
        self._slot_of_bucket = np.frombuffer(pages, kind)
        held = _buckets(labelled)
        for sign in (1, -1):
            usual = _buckets(sample[(sign * sample > _LEAST_SIZE) & (abs(sample) < _GREATEST_SIZE)])
            if not len(usual):
                continue
            first, last = usual.min(), usual.max()
            edges = np.append(first, held[(held > first) & (held < last)][::sign])
            inside_gaps = ((edges + 1) << _DROPPED_BITS).astype(np.uint32).view(np.float32)
            slots = np.searchsorted(labelled, inside_gaps).astype(kind) + 1
            self._slot_of_bucket[first:last] = np.repeat(slots, np.diff(edges, append=last))
            self._slot_of_bucket[edges] = 0

    def empty_counts(self) -> Floats:
        return np.zeros(self._slots)

    def sift(self, keys: Floats, weights: Floats | None, counts: Floats) -> Ints:
        """Adds the keys that can be placed to `counts`, and returns the positions of the others."""
        slots = self._slot_of_bucket.take(_buckets(keys), mode="wrap")
        counts += np.bincount(slots, weights, self._slots)
        return np.flatnonzero(slots == 0)

    @staticmethod
    def above(counts: Floats) -> Ints:
        """How many of the counted rows are better than each labelled key."""
        return np.cumsum(counts[1:-1].astype(np.int64))
