"""Surface spans, counted as the UCS toolkit does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colloc_tui.counting.contexts import Span, context_of
from colloc_tui.counting.pairs import Packing, Pairs, batches, by_word
from colloc_tui.counting.tally import ContextGroup, Tally
from colloc_tui.formats.corpora.coding import Indices, ranges

_FAR = 1 << 40


class Room(NamedTuple):
    """For each token of a node: the tokens to either end of its sentence, and its distance to the
    previous and the next token of the same node there.
    """

    left: Indices
    right: Indices
    to_previous: Indices
    to_next: Indices

    @classmethod
    def around(cls, nodes: Indices, places: Indices, sentences: Indices, bounds: Indices) -> "Room":
        """The tokens are in the order that `by_word` gives."""
        repeats = (np.diff(nodes) == 0) & (np.diff(sentences) == 0)
        gaps = np.where(repeats, np.diff(places), _FAR)
        return cls(
            places - bounds[sentences],
            bounds[sentences + 1] - 1 - places,
            np.append(_FAR, gaps)[: len(nodes)],
            np.append(gaps, _FAR)[: len(nodes)],
        )

    def reach(self, span: Span) -> tuple[Indices, Indices]:
        """How many tokens each node counts on its left, and on its right.

        Where two spans of the same node overlap, a token counts once, for the earlier span.
        That span stops at the next token of the node.
        """
        left = np.minimum(self.left, self.to_previous - span.right - 1).clip(0, span.left)
        return left, np.minimum(np.minimum(self.right, self.to_next), span.right)


@dataclass(frozen=True)
class SpanText:
    """`nodes` and `collocates` are each token's word in that role. `bounds` part the sentences."""

    nodes: Indices
    collocates: Indices
    bounds: Indices

    def work(self, group: ContextGroup, places: Indices) -> Indices | int:
        """About how many co-occurrences the token at each of these places has."""
        lengths = np.diff(self.bounds)
        return min(sum(spans_of(group)[-1]), int(lengths @ lengths) // max(len(self.nodes), 1))

    def pairs(self, tally: Tally, group: ContextGroup, places: Indices) -> Iterator[Pairs]:
        """Counts the widest span around these places, and notes the first that holds each token."""
        spans, codes, bounds = spans_of(group), self.collocates, self.bounds
        nodes, places, sentences = by_word(self.nodes, places, bounds[1:])
        room = Room.around(nodes, places, sentences, bounds)
        for context, span in zip(group, spans, strict=True):
            left, right = room.reach(span)
            tally.add(("f1", context), nodes, left + right)

        packing = Packing.of(len(tally.words), len(spans))
        left_layers, right_layers = layers_by_distance(spans)
        for some in batches(left + right):
            before, after = left[some], right[some]
            ones = np.ones_like(before)
            back, ahead = ranges(ones, before), ranges(ones, after)
            layers: tuple[Indices | int, Indices | int] = 0, 0
            if len(spans) > 1:
                # On the right, a narrower span of the next node may hold the token already.
                to_next = np.repeat(room.to_next[some], after) - ahead
                held = left_layers.take(to_next, mode="clip")
                layers = left_layers.take(back), np.minimum(right_layers.take(ahead), held)
            keys = [
                packing.keys(
                    np.repeat(nodes[some], reach),
                    codes.take(np.repeat(places[some], reach) + offsets),
                    layer,
                )
                for reach, offsets, layer in zip(
                    (before, after), (-back, ahead), layers, strict=True
                )
            ]
            yield Pairs.counted(packing, np.concatenate(keys))


def spans_of(group: ContextGroup) -> list[Span]:
    return [span for name in group if (span := context_of(name).span)]


def layers_by_distance(spans: Sequence[Span]) -> tuple[Indices, Indices]:
    """For each side, the first span that reaches a distance; `len(spans)` where none does."""
    distances = np.arange(max(spans[-1]) + 2)
    left, right = (np.searchsorted(side, distances) for side in zip(*spans, strict=True))
    left[0] = right[0] = len(spans)
    return left, right
