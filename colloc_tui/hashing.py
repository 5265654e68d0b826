"""Random numbers that depend only on a word."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def hashes(words: pl.Series) -> Hashes:
    """A random number for each word, the same in every study and on every machine."""
    letters = np.frombuffer((words + " ").str.join().item().encode(), np.uint8)
    sizes = words.str.len_bytes().to_numpy().astype(np.int64) + 1
    starts = np.cumsum(sizes) - sizes
    places = np.arange(len(letters)) - np.repeat(starts, sizes)
    return mixed(np.add.reduceat(mixed((256 * (places + 1) + letters).astype(np.uint64)), starts))


def mixed(numbers: Hashes) -> Hashes:
    """The last step of SplitMix64, after which similar numbers are unrelated."""
    numbers = (numbers ^ numbers >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ numbers >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return numbers ^ numbers >> np.uint64(31)
