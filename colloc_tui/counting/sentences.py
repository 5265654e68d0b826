"""Sentences as contexts: a word counts once in each."""

from collections.abc import Iterator

import numpy as np

from colloc_tui.counting.pairs import Packing, Pairs, batches, by_word, is_first
from colloc_tui.counting.tally import Tally
from colloc_tui.formats.corpora.coding import Indices, Mask, ranges

MOST_PAIRS_IN_A_SENTENCE = 10_000_000
OVERLONG = "overlong"


def count_sentences(
    tally: Tally, context: str, as_nodes: Indices, codes: Indices, bounds: Indices, is_node: Mask
) -> Iterator[Pairs]:
    """`as_nodes` and `codes` are each token's word as a node and as a collocate."""
    packing = Packing.of(len(tally.words), 1)
    node_words, node_sizes = words, sizes = _distinct_words(codes, bounds, packing.word_bits)
    tally.marginals["f1", context] = np.bincount(words, minlength=len(tally.words))
    tally.marginals["f2", context] = tally.marginals["f1", context]
    tally.facts["N", context] = len(sizes)
    if as_nodes is not codes:
        node_words, node_sizes = _distinct_words(as_nodes, bounds, packing.word_bits)
        tally.marginals["f1", context] = np.bincount(node_words, minlength=len(tally.words))

    ends = np.cumsum(sizes)
    nodes, _, sentences = by_word(node_words, is_node, np.cumsum(node_sizes))
    if (np.bincount(sentences, minlength=len(sizes)) * sizes > MOST_PAIRS_IN_A_SENTENCE).any():
        tally.facts[OVERLONG, context] = 1
        return
    lengths = sizes.take(sentences)
    starts = ends.take(sentences) - lengths
    for some in batches(lengths):
        collocates = words.take(ranges(starts[some], lengths[some]))
        yield Pairs.counted(
            packing, packing.keys(np.repeat(nodes[some], lengths[some]), collocates)
        )


def _distinct_words(codes: Indices, bounds: Indices, word_bits: int) -> tuple[Indices, Indices]:
    """The distinct words of each sentence in turn, and how many each has."""
    lengths = np.diff(bounds)
    words, sizes = np.empty_like(codes), np.empty_like(lengths)
    done = 0
    # So few sentences at a time that their keys fit in 32 bits, which sort twice as fast.
    step = 1 << min(32 - word_bits, 11)
    numbers = np.arange(step, dtype=np.uint32) << word_bits
    for first in range(0, len(lengths), step):
        some = lengths[first : first + step]
        keys = codes[bounds[first] : bounds[first + len(some)]].astype(np.uint32)
        keys |= np.repeat(numbers[: len(some)], some)
        keys.sort()
        keys = keys.compress(is_first(keys))
        starts = np.searchsorted(keys, numbers[: len(some)])
        sizes[first : first + step] = np.diff(starts, append=len(keys))
        words[done : done + len(keys)] = keys & ((1 << word_bits) - 1)
        done += len(keys)
    return words[:done], sizes
