"""Figures from a weighted sample of judgements.

Every candidate's rank is known, so only the numbers of true pairs are estimated: a judged pair
counts as many times as its weight says.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranking import LEAST_TRUE, Ints, Ranking, if_supported, percent
from colloc_tui.evaluation.resampling import Resampled
from colloc_tui.formats.gold import Design
from colloc_tui.measures.cells import Floats

_AS_IF_ALL = 1e6  # judgements, for a stretch of a list whose pairs are all judged


def ranking_of(
    labels: Labels, present: Ints, above: Ints, tied: Ints, candidates: int, design: Design
) -> Ranking:
    """`present` says which labelled rows the list has, best first, with their groups' places."""
    plain = Ranking.of_labelled(
        above, tied, labels.true[present], candidates, labels.gold_size, design
    )
    if design != "weighted":
        return plain
    groups = np.searchsorted(plain.above, above)
    return EstimatedRanking(**vars(plain), labels=labels, present=present, groups=groups)


@dataclass(frozen=True, kw_only=True)
class EstimatedRanking(Ranking):
    """`true` and `judged` still count judgements. `groups` has the group of each `present` row."""

    labels: Labels
    present: Ints
    groups: Ints

    @property
    def _weights(self) -> Floats:
        assert self.labels.weights is not None
        return self.labels.weights

    def _sums(self, values: Floats) -> Floats:
        """By group, of a value for each labelled row."""
        return np.bincount(self.groups, values[self.present], len(self.above)).astype(np.float64)

    @property
    def _size(self) -> float:
        """G. It has the true pairs below the threshold too, as it has for a dictionary."""
        return float(self._weights @ self.labels.true)

    @property
    def baseline(self) -> float:
        true = self._sums(self._weights * self.labels.true).sum()
        return float(percent(true, self.candidates))

    @property
    def ap50(self) -> float:
        return float(self._average_precision(self._weights[None, self.labels.true], 0.5)[0])

    @property
    def ap(self) -> float:
        return float(self._average_precision(self._weights[None, self.labels.true], 1)[0])

    @property
    def best_f1(self) -> float:
        return np.nan  # The highest of many estimates would be too high.

    @property
    def peak(self) -> float:
        return np.nan

    def _true_rows(self) -> tuple[Ints, Floats]:
        """The labelled rows that are true and in the list, best first, and their ranks."""
        is_true = self.labels.true[self.present]
        groups = self.groups[is_true]
        return self.present[is_true], self.above[groups] + (self.tied[groups] + 1) / 2

    def _average_precision(self, weights: Floats, recall: float) -> Floats:
        """Up to this recall, for each row of weights. Those have a column for each true pair."""
        rows, ranks = self._true_rows()
        own = weights[:, np.cumsum(self.labels.true)[rows] - 1]
        wanted = recall * weights.sum(axis=1)
        before = np.cumsum(own, axis=1) - own
        # At its own rank, a true pair is just one, however many it stands for.
        precision = np.minimum((before + 1) / ranks, 1)
        area = (np.clip(wanted[:, None] - before, 0, own) * precision).sum(axis=1)
        return self._if_scored(self._if_unbiased(percent(area, wanted)))

    def recall_at(self, n: ArrayLike) -> Floats:
        true = self._among_best(self._sums(self._weights * self.labels.true), n)
        return self._if_scored(self._if_unbiased(percent(true, self._size)))

    def counts_between(self, first: ArrayLike, last: ArrayLike) -> tuple[Floats, Floats]:
        """As many as an unweighted sample would need to be as precise (Korn and Graubard 1998)."""
        weights, size = self._weights, np.subtract(last, first)

        def between(values: Floats) -> Floats:
            sums = self._sums(values)
            return self._among_best(sums, last) - self._among_best(sums, first)

        judged = if_supported(between(np.ones_like(weights)), size, "sample")
        total = between(weights)
        with np.errstate(all="ignore"):
            spread = np.maximum(between(weights * (weights - 1)) / total**2, 1 / judged - 1 / size)
            worth = 1 / np.maximum(spread, 1 / _AS_IF_ALL)
            return worth * between(weights * self.labels.true) / total, worth

    def by_recall(self) -> tuple[Floats, Floats, Floats, Floats]:
        rows, ranks = self._true_rows()
        recall = self._if_unbiased(percent(np.cumsum(self._weights[rows]), self._size))
        return recall, *self.counts_between(0, ranks), ranks

    def resampled(self, figure: str, replicates: int, seed: int) -> Resampled:
        """`ap50` or `ap`. Lists of the same judgements meet the same resamples."""
        weights = self._redrawn(np.flatnonzero(self.labels.true), replicates, seed)
        return self._of(self._average_precision(weights, 0.5 if figure == "ap50" else 1))

    def resampled_precision(self, n: ArrayLike, replicates: int, seed: int) -> list[Resampled]:
        groups = self.groups[self.above[self.groups] < np.nanmax([0, *np.ravel(n)])]
        rows, above, tied = self.present[: len(groups)], self.above[groups], self.tied[groups]
        weights = self._redrawn(rows, replicates, seed)
        shares = np.clip((np.asarray(n, np.float64)[:, None] - above) / tied, 0, 1)
        figures = percent((shares * self.labels.true[rows]) @ weights.T, shares @ weights.T)
        values = self.precision_at(n)
        return [
            Resampled.of(value, each[None], self._freedom)
            for value, each in zip(values, figures, strict=True)
        ]

    def _of(self, figures: Floats) -> Resampled:
        return Resampled(figures[0], figures[None, 1:] - figures[0], self._freedom, is_skewed=True)

    @property
    def _freedom(self) -> Floats:
        """Few, as the heaviest true pairs decide most."""
        return np.array([max(self.found / 5, LEAST_TRUE / 5)])

    def _redrawn(self, rows: Ints, replicates: int, seed: int) -> Floats:
        """The weights of some rows as they are, and then as other samples might have them.

        Their variance is that of a pair's coming up or not, so a pair that had to come up has none.
        """
        assert self.labels.turns is not None
        weights, turns = self._weights[rows], self.labels.turns
        noise = _noise(replicates, seed, int(turns.max(initial=0)))[turns[rows]].T
        return np.vstack([weights, weights + np.sqrt(weights * (weights - 1)) * noise])


@lru_cache(1)
def _noise(replicates: int, seed: int, last_turn: int) -> np.ndarray:
    """With mean 0 and variance 1, and never below −1, so that no weight turns negative."""
    shape = last_turn + 1, replicates
    return np.random.default_rng(seed).standard_exponential(shape, np.float32) - 1
