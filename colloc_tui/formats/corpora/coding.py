"""Turning slices of bytes into numbered words, without making a string for each."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

NEWLINE, TAB, SPACE = b"\n\t "
_FIRST_BYTES = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_DEEPEST = 12  # times eight bytes; the rest of longer words goes through a dict


@dataclass(frozen=True)
class Coded:
    """A column of text: item `i` is `words[codes[i]]`."""

    words: pl.Series
    codes: Indices

    @classmethod
    def of(cls, items: pl.Series) -> "Coded":
        """Codes `items`, so that `words` is distinct."""
        numbered = items.cast(pl.Categorical(pl.Categories.random()))
        examples, codes = _renumber(numbered.to_physical().to_numpy().astype(np.intp))
        return cls(items.gather(examples), codes)

    def __getitem__(self, chosen: Indices | Mask) -> "Coded":
        return Coded(self.words, self.codes[chosen])

    def respelled(self, spellings: pl.Series) -> "Coded":
        """Gives each word a new spelling. Words that then are equal share a code."""
        distinct = Coded.of(spellings)
        return Coded(distinct.words, distinct.codes.take(self.codes))

    def matches(self, pattern: str) -> Mask:
        return contains(self.words, pattern).take(self.codes)

    def patched(self, places: Indices, others: "Coded") -> "Coded":
        """With the items at `places` replaced by `others`."""
        codes = self.codes.copy()
        codes[places] = others.codes + len(self.words)
        return Coded(pl.concat([self.words, others.words]), codes)


class Text:
    """UTF-8 without NUL bytes that ends in a line break. Words are given by start and length."""

    def __init__(self, data: bytes) -> None:
        self._padded = data + bytes(8)
        self.bytes = np.frombuffer(self._padded, np.uint8, len(data))
        self._eight_at = np.ndarray(len(data) + 1, "<u8", self._padded, strides=(1,))

    def strings(self, starts: Indices, lengths: Indices) -> pl.Series:
        if not len(starts):
            return pl.Series(dtype=pl.String)
        joined = self.bytes.take(ranges(starts, lengths + 1))
        joined[np.cumsum(lengths + 1) - 1] = NEWLINE
        whole = pl.Series([joined[:-1].tobytes()]).cast(pl.String)
        return whole.str.split("\n").explode()

    def code(self, starts: Indices, lengths: Indices) -> Coded:
        examples, codes = self._number(starts, lengths, _DEEPEST)
        return Coded(self.strings(starts[examples], lengths[examples]), codes)

    def _number(self, starts: Indices, lengths: Indices, depth: int) -> tuple[Indices, Indices]:
        """Like `_renumber`, for words, which it compares eight bytes at a time."""
        if not depth or len(starts) < 64:
            seen: dict[bytes, int] = {}
            bounds = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
            found = [seen.setdefault(self._padded[a:b], len(seen)) for a, b in bounds]
            return _renumber(np.array(found, np.intp))
        heads = self._eight_at[starts]
        heads &= _FIRST_BYTES.take(lengths, mode="clip")
        long = np.flatnonzero(lengths > 8)
        if len(long):
            _, tails = self._number(starts.take(long) + 8, lengths.take(long) - 8, depth - 1)
            _, firsts = _number_keys(heads.take(long))
            # No text starts with a NUL byte, so these keys are unlike those of short words.
            heads[long] = ((firsts * len(long) + tails + 1) << 8).view(np.uint64)
        return _number_keys(heads)


def contains(words: pl.Series, pattern: str) -> Mask:
    return np.asarray(words.str.contains(pattern).to_numpy())


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """`range(start, start + length)` for each, joined."""
    joined = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    joined += np.arange(len(joined))
    return joined


def _number_keys(keys: NDArray[np.uint64]) -> tuple[Indices, Indices]:
    """Like `_renumber`, through a hash table. The few keys that collide are sorted instead."""
    bits = max(len(keys).bit_length() - 3, 4)
    hashes = keys * GOLDEN_RATIO
    hashes >>= np.uint64(64 - bits)
    examples, numbers = _renumber(hashes.view(np.intp))
    collided = np.flatnonzero(keys.take(examples).take(numbers) != keys)
    others, their_numbers = _renumber(np.unique(keys.take(collided), return_inverse=True)[1])
    numbers[collided] = their_numbers + len(examples)
    return np.append(examples, collided.take(others)), numbers


def _renumber(numbers: Indices) -> tuple[Indices, Indices]:
    """A position of each distinct number, and the numbers from 0: `7 3 7` becomes `1 0 1`."""
    places = np.full(numbers.max(initial=0) + 1, -1)
    places[numbers] = np.arange(len(numbers))
    used = np.flatnonzero(places >= 0)
    examples = places[used]
    places[used] = np.arange(len(used))
    return examples, places.take(numbers)
