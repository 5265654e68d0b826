"""The order of a weighted queue: a priority sample (Duffield, Lund and Thorup 2007).

Each pair gets a random number, and pairs come up by that number over their priority. However many
are judged, each one's chance of being among them is known.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from colloc_tui.hashing import Hashes, mixed
from colloc_tui.measures.cells import Floats

# The first ranks all get about the same priority. A power of 1 would spend too little on the long
# tail, whose true pairs decide where half of the gold standard is found.
_OFFSET, _POWER = 50, 0.85


def priorities(keys: Iterable[Floats]) -> Floats:
    """From the sort keys under each of some measures. High for a pair that any ranks high."""
    nearness = [1 / (pl.Series(each).rank().to_numpy() + _OFFSET) for each in keys]
    return np.asarray((sum(nearness) / len(nearness)) ** _POWER)


def random_numbers(pairs: Hashes, seed: int) -> Floats:
    """Between 0 and 1, from a pair's hash and the seed alone."""
    bits = mixed(pairs + mixed(np.array([(seed + 1) % 2**64], np.uint64)))
    return np.asarray(((bits >> np.uint64(11)) + 0.5) / 2**53)
