"""Sentences as contexts: a word counts once in each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from colloc_tui.counting.pairs import Packing, Pairs, batches, by_word, is_first
from colloc_tui.counting.tally import ContextGroup, Tally
from colloc_tui.formats.corpora.coding import Indices, ranges

MOST_PAIRS_IN_A_SENTENCE = 10_000_000
OVERLONG = "overlong"


@dataclass(frozen=True)
class SentenceText:
    """The distinct words of each sentence in each role, and the bounds that part the sentences."""

    nodes: Indices
    node_bounds: Indices
    collocates: Indices
    bounds: Indices

    @classmethod
    def of(
        cls, tally: Tally, context: str, as_nodes: Indices, codes: Indices, bounds: Indices
    ) -> "SentenceText":
        """From each token's word as a node and as a collocate. It puts the marginals in `tally`."""
        size = len(tally.words)
        nodes, node_bounds = words, word_bounds = distinct_words(codes, bounds, size.bit_length())
        tally.marginals["f2", context] = np.bincount(words, minlength=size)
        tally.marginals["f1", context] = tally.marginals["f2", context]
        tally.facts["N", context] = len(bounds) - 1
        if as_nodes is not codes:
            nodes, node_bounds = distinct_words(as_nodes, bounds, size.bit_length())
            tally.marginals["f1", context] = np.bincount(nodes, minlength=size)
        return cls(nodes, node_bounds, words, word_bounds)

    def work(self, group: ContextGroup, places: Indices) -> Indices:
        """How many co-occurrences the word at each of these places has."""
        sizes = np.diff(np.searchsorted(places, self.node_bounds))
        return np.repeat(np.diff(self.bounds), sizes)

    def is_overlong(self, places: Indices) -> bool:
        pairs = np.diff(np.searchsorted(places, self.node_bounds)) * np.diff(self.bounds)
        return bool((pairs > MOST_PAIRS_IN_A_SENTENCE).any())

    def pairs(self, tally: Tally, group: ContextGroup, places: Indices) -> Iterator[Pairs]:
        packing = Packing.of(len(tally.words), 1)
        nodes, _, sentences = by_word(self.nodes, places, self.node_bounds[1:])
        starts = self.bounds.take(sentences)
        lengths = self.bounds.take(sentences + 1) - starts
        for some in batches(lengths):
            collocates = self.collocates.take(ranges(starts[some], lengths[some]))
            keys = packing.keys(np.repeat(nodes[some], lengths[some]), collocates)
            yield Pairs.counted(packing, keys)


def distinct_words(codes: Indices, bounds: Indices, word_bits: int) -> tuple[Indices, Indices]:
    """The distinct words of each sentence in turn, and the bounds between the sentences."""
    numbers = np.arange(len(bounds)) << word_bits
    keys = np.repeat(numbers[:-1], np.diff(bounds)) | codes
    keys.sort()
    keys = keys.compress(is_first(keys))
    return keys & ((1 << word_bits) - 1), np.searchsorted(keys, numbers)
