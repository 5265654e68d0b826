"""Counts of word pairs, packed into integers so that sorting adds them up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Indices, Mask

Numbers = NDArray[np.int64]

MOST_PAIRS = 250_000_000
_BATCH = 1 << 18  # keys that are sorted at a time, within the processor's cache


@dataclass(frozen=True)
class Packing:
    """A key holds the node, the collocate and the layer, from the highest bits down.

    The layer is the first of a nest's contexts in which the pair was seen.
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
        keys = nodes << self.word_bits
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
    """Distinct keys in rising order, and their counts."""

    packing: Packing
    keys: Numbers
    counts: Numbers

    @classmethod
    def counted(cls, packing: Packing, keys: Numbers) -> "Pairs":
        """Counts each key once. Like `summed`, it uses up its arrays."""
        keys.sort()
        firsts = np.flatnonzero(is_first(keys))
        return cls(packing, keys.take(firsts), np.diff(firsts, append=len(keys)))

    @classmethod
    def summed(cls, packing: Packing, keys: Numbers, counts: Numbers) -> "Pairs":
        count_bits = int(counts.max(initial=0)).bit_length()
        if int(keys.max(initial=0)).bit_length() + count_bits < 64:
            # Sorting values is several times as fast as sorting their positions.
            keys <<= count_bits
            keys |= counts
            keys.sort()
            np.bitwise_and(keys, (1 << count_bits) - 1, out=counts)
            keys >>= count_bits
        else:
            order = keys.argsort()
            keys, counts = keys.take(order), counts.take(order)
        lasts = np.flatnonzero(np.roll(is_first(keys), -1))
        totals = np.cumsum(counts, out=counts).take(lasts)
        return cls(packing, keys.take(lasts), np.diff(totals, prepend=0))

    def __len__(self) -> int:
        return len(self.keys)

    def where(self, chosen: Mask) -> "Pairs":
        places = np.flatnonzero(chosen)
        return Pairs(self.packing, self.keys.take(places), self.counts.take(places))


def merged(parts: Sequence[tuple[Pairs, Indices]], words: int) -> Pairs:
    """The sum of `parts`, each of which comes with the new codes of its words."""
    packing = Packing.of(words, 1 << parts[0][0].packing.layer_bits)
    keys = np.empty(sum(len(pairs) for pairs, _ in parts), np.int64)
    done = 0
    for pairs, codes in parts:
        old = pairs.packing
        for start in range(0, len(pairs), _BATCH):
            some = pairs.keys[start : start + _BATCH]
            nodes, collocates = codes.take(old.nodes(some)), codes.take(old.collocates(some))
            keys[done : done + len(some)] = packing.keys(nodes, collocates, old.layers(some))
            done += len(some)
    return Pairs.summed(packing, keys, np.concatenate([pairs.counts for pairs, _ in parts]))


def check_size(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise InputError(
            f"The corpus has more than {MOST_PAIRS:,} distinct pairs, which is too many to hold. "
            "Give a list of nodes or collocates, or count fewer or narrower contexts."
        )


def is_first(keys: NDArray[np.integer]) -> Mask:
    """Where each run of equal keys starts."""
    first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return first


def batches(sizes: Indices) -> Iterator[slice]:
    """Runs of items that give about a batch of keys, where each gives `sizes` of them."""
    starts = np.flatnonzero(is_first(np.cumsum(sizes) // _BATCH)).tolist()
    return map(slice, starts, [*starts[1:], len(sizes)])


def by_word(codes: Indices, is_node: Mask) -> tuple[Indices, Indices]:
    """The nodes among `codes` and their positions, ordered by node and then position."""
    places = np.flatnonzero(is_node.take(codes))
    keys = codes.take(places) << 32 | places
    keys.sort()
    return keys >> 32, keys & 0xFFFFFFFF


def totals(codes: Indices, counts: Numbers, words: int) -> Numbers:
    """The sum of `counts` for each word, exact beyond the range of floats."""
    sums = np.zeros(words, np.int64)
    np.add.at(sums, codes, counts)
    return sums
