"""A table's figures under any weights of its words. Rows are counted, and never sorted again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.node_lists import NodeLists
from colloc_tui.evaluation.outline import Outline, Rows
from colloc_tui.evaluation.ranking import Ints, Mask, percent, place
from colloc_tui.evaluation.resampling import GROUPS, Weights, weighed
from colloc_tui.measures.cells import Floats

# A list is cut into about this many stretches at its true pairs. Within one, order is ignored.
STRETCHES = 48


@dataclass(frozen=True)
class Side:
    """The nodes or the collocates: the `group` of each row, and of each true pair."""

    group: Ints
    gold_group: Ints

    @cached_property
    def gold_sizes(self) -> Floats:
        return np.bincount(self.gold_group, minlength=GROUPS).astype(np.float64)

    def count(self, rows: Ints, places: Ints, height: int, shares: Floats | None = None) -> Floats:
        """By place and group."""
        cells = np.bincount(places * GROUPS + self.group.take(rows), shares, height * GROUPS)
        return cells.reshape(height, GROUPS).astype(np.float64)


@dataclass(frozen=True)
class Resampler:
    """Each method takes weights for each side, and gives a figure for each side and resample."""

    sides: tuple[Side, Side]
    labels: Labels

    @cached_property
    def _masks(self) -> tuple[Mask, Mask]:
        return self.labels.masks(len(self.sides[0].group))

    def coverage(self, weights: tuple[Weights, ...]) -> list[Floats]:
        rows = self.labels.rows[self.labels.true]
        return [
            percent(weighed(side.count(rows, 0 * rows, 1)[0], own), weighed(side.gold_sizes, own))
            for side, own in zip(self.sides, weights, strict=True)
        ]

    def pooled(self, figure: str, outline: Outline, weights: tuple[Weights, ...]) -> list[Floats]:
        """`ap50`, `ap` or `best_f1`."""
        true_rows = Rows(self.labels.rows, outline.labelled).where(self.labels.true)
        ends = _ends_of_stretches(true_rows.keys)
        if self.labels.design == "complete":
            _, is_true = self._masks
            false_rows = [
                (rows.where(~is_true.take(rows.rows)), share)
                for rows, share in ((outline.top, 1.0), (outline.rest, outline.share))
            ]
        else:
            false_rows = [(Rows(self.labels.rows, outline.labelled).where(~self.labels.true), 1.0)]
        placed = [(rows.rows, np.searchsorted(ends, rows.keys), n) for rows, n in false_rows]
        true_places, height = np.searchsorted(ends, true_rows.keys), len(ends) + 1
        figures = []
        for side, own in zip(self.sides, weights, strict=True):
            true = side.count(true_rows.rows, true_places, height)
            false = sum(share * side.count(rows, at, height) for rows, at, share in placed)
            # The last place is below all true pairs.
            true, judged = weighed(np.stack([true, true + false])[:, :-1], own)
            with np.errstate(all="ignore"):
                figures.append(_figure(figure, true, judged, weighed(side.gold_sizes, own)))
        return figures

    def by_node(
        self,
        lists: NodeLists,
        keys: Floats,
        node_group: Ints,
        gold_node: Ints,
        weights: tuple[Weights, ...],
    ) -> list[Floats]:
        """`map`. `keys` are those of `lists.rows`, and `gold_node` has each true pair's node.

        Collocates change every node's list, so their effect is taken as linear in their weights.
        """
        ap, sizes = lists.ap(keys[None])[0], lists.gold_sizes
        sums, nodes = (
            np.bincount(node_group, each, GROUPS).astype(float) for each in (ap, sizes > 0)
        )
        by_nodes = percent(weighed(sums, weights[0]), weighed(nodes, weights[0]))
        collocates = self.sides[1]
        slopes = lists.slopes(keys) / sizes[lists.node]
        effects = collocates.count(lists.rows, 0 * lists.rows, 1, slopes)[0]
        effects -= np.bincount(collocates.gold_group, ap[gold_node] / sizes[gold_node], GROUPS)
        return [by_nodes, percent(ap.sum() + weighed(effects, weights[1] - 1), nodes.sum())]

    def among_best(self, top: Rows, n: ArrayLike, weights: tuple[Weights, ...]) -> list[Floats]:
        """For each side: the true and the judged rows among the n best, by n and resample.

        The lists stay as they are, and their rows take the weights. `top` has all those rows.
        """
        ordered, n = np.sort(top.keys), np.asarray(n, np.float64)
        cuts, cut = np.unique(ordered[np.ceil(n).astype(int).clip(1) - 1], return_inverse=True)
        above, tied = place(ordered, cuts)
        taken = ((n - above[cut]) / tied[cut])[:, None]
        is_judged, is_true = self._masks
        top = top.where(is_judged.take(top.rows) & ~(top.keys > cuts[-1]))
        # Even places lie just above a cut, and odd ones tie with it.
        places = np.searchsorted(cuts, top.keys) + np.searchsorted(cuts, top.keys, "right")
        is_true, sums = is_true.take(top.rows), []
        for side, own in zip(self.sides, weights, strict=True):
            counts = np.stack(
                [
                    side.count(top.rows[s], places[s], 2 * len(cuts) + 1)
                    for s in (is_true, slice(None))
                ]
            )
            within = counts.cumsum(axis=1)[:, 2 * cut] + taken * counts[:, 2 * cut + 1]
            sums.append(weighed(within, own))
        return sums


def _ends_of_stretches(true_keys: Floats) -> Floats:
    """The stretches are short at the top, where precision changes fast."""
    ordered = np.sort(true_keys)
    if len(ordered) > STRETCHES:
        steps = np.arange(1, STRETCHES + 1)
        ordered = ordered[
            steps - 1 + ((len(ordered) - STRETCHES) * (steps / STRETCHES) ** 2).astype(int)
        ]
    return np.unique(ordered)


def _figure(name: str, true: Floats, judged: Floats, gold_size: Floats) -> Floats:
    """From the true and the judged rows of each stretch, by resample."""
    found, ranks = true.cumsum(axis=0), judged.cumsum(axis=0)
    if name == "best_f1":
        return np.asarray(200 * (found / (ranks + gold_size)).max(axis=0))
    wanted = gold_size / 2 if name == "ap50" else gold_size
    taken = np.clip(wanted - (found - true), 0, true)
    # The precision at the middle one of the true pairs that are taken. A stretch ends on one.
    middle = (taken + 1) / 2
    precision = (found - true + middle) / (ranks - judged + middle * judged / np.maximum(true, 1))
    return np.asarray(100 * np.sum(taken * precision, axis=0, where=taken > 0) / wanted)
