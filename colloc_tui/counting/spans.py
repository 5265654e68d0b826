"""Surface spans, counted as the UCS toolkit does."""

from collections.abc import Iterator, Sequence

import numpy as np

from colloc_tui.counting.contexts import Span, span_of
from colloc_tui.counting.pairs import Packing, Pairs, batches, by_word, totals
from colloc_tui.counting.tally import Nest, Tally
from colloc_tui.formats.corpora.coding import Indices, Mask, ranges

_FAR = 1 << 40


def count_spans(
    tally: Tally, nest: Nest, codes: Indices, bounds: Indices, is_node: Mask
) -> Iterator[Pairs]:
    """Counts the widest span, and notes for each token the first span that holds it."""
    spans = spans_of(nest)
    nodes, places, sentences = by_word(codes, is_node, bounds[1:])
    room_left, room_right = places - bounds[sentences], bounds[sentences + 1] - 1 - places
    repeats = (np.diff(nodes) == 0) & (np.diff(sentences) == 0)
    gaps = np.where(repeats, np.diff(places), _FAR)
    to_previous, to_next = np.append(_FAR, gaps)[: len(nodes)], np.append(gaps, _FAR)[: len(nodes)]

    # A token in overlapping spans goes to the earlier node, whose reach ends with the next one.
    for context, span in zip(nest, spans, strict=True):
        right = np.minimum(np.minimum(room_right, to_next), span.right)
        left = np.minimum(room_left, to_previous - span.right - 1).clip(0, span.left)
        tally.marginals["f1", context] = totals(nodes, left + right, len(tally.words))

    packing = Packing.of(len(tally.words), len(spans))
    left_layers, right_layers = layers_by_distance(spans)
    for some in batches(left + right):
        before, after = left[some], right[some]
        ones = np.ones_like(before)
        back, ahead = ranges(ones, before), ranges(ones, after)
        # On the right, a narrower span of the next node may hold the token already.
        layers = np.minimum(
            right_layers.take(ahead),
            left_layers.take(np.repeat(to_next[some], after) - ahead, mode="clip"),
        )
        keys = [
            packing.keys(
                np.repeat(nodes[some], reach),
                codes.take(np.repeat(places[some], reach) + offsets),
                layer,
            )
            for reach, offsets, layer in (
                (before, -back, left_layers.take(back)),
                (after, ahead, layers),
            )
        ]
        yield Pairs.counted(packing, np.concatenate(keys))


def spans_of(nest: Nest) -> list[Span]:
    return list(filter(None, map(span_of, nest)))


def layers_by_distance(spans: Sequence[Span]) -> tuple[Indices, Indices]:
    """For each side, the first span that reaches a distance; `len(spans)` where none does."""
    distances = np.arange(max(spans[-1]) + 2)
    left, right = (np.searchsorted(side, distances) for side in zip(*spans, strict=True))
    left[0] = right[0] = len(spans)
    return left, right
