"""Counts of word pairs, packed into integers so that sorting adds them up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Indices, Mask

Numbers = NDArray[np.int64]

_BATCH = 1 << 17  # keys that are handled at a time, within the processor's cache


@dataclass(frozen=True)
class Packing:
    """A key holds the node, the collocate and the layer, from the highest bits down.

    The layer is the first of a group's contexts in which the pair was seen.
    """

    word_bits: int
    layer_bits: int

    @classmethod
    def of(cls, words: int, layers: int) -> "Packing":
        packing = cls(words.bit_length(), (layers - 1).bit_length())
        if 2 * packing.word_bits + packing.layer_bits > 63:
            raise InputError(f"{words:,} distinct words are too many. Count a part of the corpus.")
        return packing

    def keys(self, nodes: Indices, collocates: Indices, layers: Indices | int = 0) -> Numbers:
        keys: Numbers = np.left_shift(nodes, self.word_bits, dtype=np.int64)
        keys |= collocates
        if self.layer_bits:
            keys <<= self.layer_bits
            keys |= layers
        return keys

    def nodes(self, keys: Numbers) -> Indices:
        return keys >> (self.word_bits + self.layer_bits)

    def collocates(self, keys: Numbers) -> Indices:
        return (keys >> self.layer_bits) & ((1 << self.word_bits) - 1)

    def layers(self, keys: Numbers) -> Indices:
        return keys & ((1 << self.layer_bits) - 1)


@dataclass(frozen=True)
class Pairs:
    """Keys in rising order, and their counts in the narrowest type that holds them."""

    packing: Packing
    keys: Numbers
    counts: NDArray[np.signedinteger]

    @classmethod
    def counted(cls, packing: Packing, keys: Numbers) -> "Pairs":
        """Counts each key once. Like `summed`, it overwrites its arrays."""
        keys.sort()
        starts = np.flatnonzero(is_first(keys))
        return cls(packing, keys.take(starts), _narrow(np.diff(starts, append=len(keys))))

    @classmethod
    def summed(cls, packing: Packing, keys: Numbers, counts: NDArray[np.signedinteger]) -> "Pairs":
        count_bits = int(counts.max(initial=0)).bit_length()
        if int(keys.max(initial=0)).bit_length() + count_bits < 64:
            # Sorting values is several times as fast as sorting their positions.
            keys <<= count_bits
            keys |= counts
            keys.sort()
            np.bitwise_and(keys, (1 << count_bits) - 1, out=counts, casting="unsafe")
            keys >>= count_bits
        else:
            order = keys.argsort()
            keys, counts = keys.take(order), counts.take(order)
        return cls(packing, keys, counts).mapped(Pairs.distinct)

    def __len__(self) -> int:
        return len(self.keys)

    def where(self, chosen: Mask) -> "Pairs":
        places = np.flatnonzero(chosen)
        return Pairs(self.packing, self.keys.take(places), self.counts.take(places))

    def distinct(self) -> "Pairs":
        """Adds up the counts of equal keys."""
        lasts = np.flatnonzero(np.roll(is_first(self.keys), -1))
        sums = np.diff(np.cumsum(self.counts, dtype=np.int64).take(lasts), prepend=0)
        return Pairs(self.packing, self.keys.take(lasts), _narrow(sums))

    def up_to(self, layer: int) -> "Pairs":
        """The sum of the layers up to this one."""
        if not self.packing.layer_bits:
            return self
        some = self.where(self.packing.layers(self.keys) <= layer)
        flat = replace(self.packing, layer_bits=0)
        return Pairs(flat, some.keys >> self.packing.layer_bits, some.counts).distinct()

    @classmethod
    def joined(cls, parts: "list[Pairs]") -> "Pairs":
        """The sum of `parts`, which number their words alike. It empties the list."""
        packing = parts[0].packing
        keys = np.concatenate([part.keys for part in parts])
        counts = np.concatenate([part.counts for part in parts])
        parts.clear()
        return cls.summed(packing, keys, counts)

    def of_nodes(self, nodes: range) -> "Pairs":
        ends = self.packing.keys(np.array([nodes.start, nodes.stop]), np.zeros(2, np.intp))
        return self[slice(*np.searchsorted(self.keys, ends))]

    def __getitem__(self, some: slice) -> "Pairs":
        return Pairs(self.packing, self.keys[some], self.counts[some])

    def mapped(self, change: Callable[["Pairs"], "Pairs"]) -> "Pairs":
        """Applies `change` a batch at a time, which saves memory and is faster."""
        # No change adds pairs, and the end of a large array takes no memory until it is written.
        keys, counts, done = np.empty(len(self), np.int64), [], 0
        for part in map(change, self.batches()):
            keys[done : done + len(part)] = part.keys
            counts.append(part.counts)
            done += len(part)
        return Pairs(part.packing, keys[:done], np.concatenate(counts))

    def batches(self) -> Iterator["Pairs"]:
        """At least one. The layers of a pair stay together."""
        openers = self.keys[_BATCH::_BATCH]
        cuts = np.searchsorted(self.keys, openers - self.packing.layers(openers))
        for keys, counts in zip(
            np.split(self.keys, cuts), np.split(self.counts, cuts), strict=True
        ):
            yield Pairs(self.packing, keys, counts)


def merged(parts: list[tuple[Pairs, Indices]], new_codes: Indices) -> Pairs:
    """The sum of `parts`, which it empties. A part's word `i` becomes `new_codes[codes[i]]`."""
    packing = Packing.of(len(new_codes), 1 << parts[0][0].packing.layer_bits)
    counts = np.concatenate([pairs.counts for pairs, _ in parts])
    keys = np.empty(len(counts), np.int64)
    end, previous = len(keys), None
    while parts:
        pairs, codes = parts.pop()
        if codes is not previous:
            renewed, previous = new_codes.take(codes), codes
        old = pairs.packing
        at = end = end - len(pairs)
        if old == packing and np.array_equal(renewed, np.arange(len(renewed))):
            keys[at : at + len(pairs)] = pairs.keys
            continue
        for batch in pairs.batches():
            sides = renewed.take(old.nodes(batch.keys)), renewed.take(old.collocates(batch.keys))
            keys[at : at + len(batch)] = packing.keys(*sides, old.layers(batch.keys))
            at += len(batch)
    return Pairs.summed(packing, keys, counts)


def _narrow(counts: Numbers) -> NDArray[np.signedinteger]:
    return counts.astype(np.min_scalar_type(-1 - counts.max(initial=0)))


def is_first(keys: NDArray[np.integer]) -> Mask:
    """Where each run of equal keys starts."""
    first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return first


def batches(sizes: Indices) -> Iterator[slice]:
    """Runs of items that give about a batch of keys, where each gives `sizes` of them."""
    starts = np.flatnonzero(is_first(np.cumsum(sizes) // _BATCH)).tolist()
    return map(slice, starts, [*starts[1:], len(sizes)])


def by_word(codes: Indices, places: Indices, ends: Indices) -> tuple[Indices, Indices, Indices]:
    """The words at some rising `places`, those places and their sentences, by word and place."""
    sentences = np.searchsorted(ends, places, side="right")
    keys = np.left_shift(codes.take(places), 32, dtype=np.int64) | np.arange(len(places))
    keys.sort()
    order = keys & 0xFFFFFFFF
    return keys >> 32, places.take(order), sentences.take(order)


def in_order(keys: Numbers, first: Indices, second: Indices) -> tuple[Numbers, Indices, Indices]:
    """Co-occurrences by their keys, and then by the positions of their two words."""
    order = pl.DataFrame({"key": keys, "places": first << 32 | second}).sort(pl.all())
    keys, places = (column.to_numpy() for column in order)
    return keys, places >> 32, places & 0xFFFFFFFF
