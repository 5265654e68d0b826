"""Pairs that a corpus lists as such: arcs, and the ends of n-grams."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colloc_tui.counting.pairs import Numbers, Packing, Pairs
from colloc_tui.counting.tally import ContextGroup, Tally
from colloc_tui.formats.corpora.coding import Indices


@dataclass(frozen=True)
class PairList:
    """A pair may be listed several times. `layers` are as in a `Packing`."""

    nodes: Indices
    collocates: Indices
    layers: NDArray[np.integer]
    counts: Numbers

    def work(self, group: ContextGroup, places: Indices) -> int:
        return 1

    def pairs(self, tally: Tally, group: ContextGroup, places: Indices) -> Iterator[Pairs]:
        packing = Packing.of(len(tally.words), len(group))
        layers = self.layers.take(places).astype(np.intp)
        keys = packing.keys(self.nodes.take(places), self.collocates.take(places), layers)
        yield Pairs.summed(packing, keys, self.counts.take(places).astype(np.int64))
