"""A ranking, reduced to the tie groups that hold judged candidates. Every figure follows from it.

Figures are percentages, and NaN where they do not exist or the judgements cannot support them.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colloc_tui.formats.gold import SAMPLES, Design
from colloc_tui.measures.cells import Floats

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# If only the tops of lists were judged, precision at n needs this share of the n best judged.
LEAST_JUDGED_SHARE = 0.9
# A sample gives precision from this many judged pairs, and AP50 and recall from as many true ones.
LEAST_JUDGED = LEAST_TRUE = 20
# AP50 ends at this recall, so a list with less coverage cannot reach its full value.
HALF_RECALL = 50
ERRATIC_BELOW = 50
LEAST_FOR_STEADY = 200


def percent(part: ArrayLike, whole: ArrayLike) -> Floats:
    with np.errstate(all="ignore"):
        return np.asarray(np.divide(np.multiply(part, 100.0), whole))


def if_supported(judged: ArrayLike, size: ArrayLike, design: Design) -> Floats:
    """The judged pairs among `size`, or NaN if they are too few to speak for all."""
    least = np.multiply(size, 0 if design == "complete" else LEAST_JUDGED_SHARE)
    least = np.minimum(least, LEAST_JUDGED) if design == "sample" else least
    return np.where(np.less(judged, least), np.nan, judged)


@dataclass(frozen=True)
class Ranking:
    """For each group, best first: the candidates above it, and the tied, true and judged in it.

    Under a complete gold standard every candidate is judged, and only groups with a true one count.
    """

    above: Ints
    tied: Ints
    true: Ints
    judged: Ints
    candidates: int
    gold_size: int
    design: Design = "complete"
    # Too many candidates have no score, so only the figures that need no order are given.
    has_gaps: bool = False
    # Results of formats 1 and 2 keep a sample's figures, however few judgements they rest on.
    withholds: bool = True

    @classmethod
    def of_labelled(
        cls, above: Ints, tied: Ints, true: Mask, candidates: int, gold_size: int, design: Design
    ) -> "Ranking":
        """From the labelled candidates, best first, each with the size and place of its group."""
        first = np.flatnonzero(np.diff(above, prepend=-1))
        bounds = np.append(first, len(above))
        trues = np.diff(np.append(0, np.cumsum(true))[bounds])
        judged = tied[first] if design == "complete" else np.diff(bounds)
        return cls(above[first], tied[first], trues, judged, candidates, gold_size, design)

    @classmethod
    def of_keys(
        cls, ordered: Floats, labelled: Floats, true: Mask, gold_size: int, design: Design
    ) -> "Ranking":
        """From the sorted keys of all candidates, and the keys of the labelled ones."""
        order = np.argsort(labelled)
        above, tied = place(ordered, labelled[order])
        return cls.of_labelled(above, tied, true[order], len(ordered), gold_size, design)

    @property
    def found(self) -> int:
        return int(self.true.sum())

    @property
    def judged_total(self) -> int:
        return self.candidates if self.design == "complete" else int(self.judged.sum())

    @property
    def coverage(self) -> float:
        """A sample has only candidates, so it cannot tell what they lack."""
        if self.design in SAMPLES and self.withholds:
            return np.nan
        return float(self._if_unbiased(percent(self.found, self.gold_size)))

    @property
    def baseline(self) -> float:
        return (
            np.nan if self.design == "selected" else float(percent(self.found, self.judged_total))
        )

    @property
    def ap50(self) -> float:
        half = self.gold_size / 2
        ranks = self.among_judged().true_ranks(int(np.ceil(half)))
        k = np.arange(1, len(ranks) + 1)
        area = np.sum(np.minimum(half - k + 1, 1) * k / ranks)
        return float(self._if_scored(self._if_unbiased(percent(area, half))))

    @property
    def ap(self) -> float:
        ranks = self.among_judged().true_ranks()
        area = np.sum(np.arange(1, len(ranks) + 1) / ranks)
        return float(self._if_scored(self._if_unbiased(percent(area, self.gold_size))))

    @property
    def best_f1(self) -> float:
        """F1 rises or falls steadily through a tie group, so its peak is at the end of one."""
        judged = self.among_judged()
        f1 = percent(2 * np.cumsum(self.true), judged.above + judged.tied + self.gold_size)
        best = f1.max(initial=0) if self.gold_size else np.nan
        return float(self._if_scored(self._if_unbiased(np.asarray(best))))

    @property
    def steady_from(self) -> int:
        """Precision is erratic among the first few judged candidates, unless they are all."""
        return ERRATIC_BELOW if self.judged_total >= LEAST_FOR_STEADY else 1

    @property
    def peak(self) -> float:
        """The highest precision after the erratic start."""
        if self.has_gaps:
            return np.nan
        judged = self.among_judged()
        ends = judged.above + judged.tied
        steady = ends >= self.steady_from
        first = float(judged.true_at(self.steady_from)) / self.steady_from
        return float(100 * np.max(np.cumsum(self.true)[steady] / ends[steady], initial=first))

    def among_judged(self) -> "Ranking":
        """The ranking that is left when the unjudged candidates are taken out."""
        if self.design == "complete":
            return self
        above = np.cumsum(self.judged) - self.judged
        return replace(self, above=above, tied=self.judged, candidates=self.judged_total)

    def true_ranks(self, limit: int | None = None) -> Floats:
        """The rank that each true candidate can expect when ties are in random order."""
        ends = np.cumsum(self.true)
        groups = min(len(ends), len(ends) if limit is None else int(ends.searchsorted(limit)) + 1)
        group = np.repeat(np.arange(groups), self.true[:groups])[:limit]
        true = self.true[group]
        j = np.arange(1, len(group) + 1) - (ends[group] - true)
        return self.above[group] + j * (self.tied[group] + 1) / (true + 1)

    def true_at(self, n: ArrayLike) -> Floats:
        return self._among_best(self.true, n)

    def judged_at(self, n: ArrayLike) -> Floats:
        if self.design == "complete":
            return np.where(np.less_equal(n, self.candidates), n, np.nan)
        return self._among_best(self.judged, n)

    def precision_at(self, n: ArrayLike) -> Floats:
        return self._if_scored(percent(*self.counts_between(0, n)))

    def counts_between(self, first: ArrayLike, last: ArrayLike) -> tuple[Floats, Floats]:
        """The true and the judged pairs after the `first` best, up to the `last`."""
        judged = self.judged_at(last) - self.judged_at(first)
        if self.withholds or self.design != "sample":
            judged = if_supported(judged, np.subtract(last, first), self.design)
        return self.true_at(last) - self.true_at(first), judged

    def by_recall(self) -> tuple[Floats, Floats, Floats, Floats]:
        """At each true pair: recall, the true and the judged pairs so far, and its rank."""
        judged = self.among_judged().true_ranks()
        true = np.arange(1.0, len(judged) + 1)
        return self._if_unbiased(percent(true, self.gold_size)), true, judged, self.true_ranks()

    def recall_at(self, n: ArrayLike) -> Floats:
        return self._if_scored(self._if_unbiased(percent(self.true_at(n), self.gold_size)))

    def _among_best(self, counts: Ints | Floats, n: ArrayLike) -> Floats:
        """A cut through a tie group takes its share of the group's count."""
        n = np.asarray(n, np.float64)
        total = np.zeros(n.shape)
        if len(counts):
            group = np.maximum(np.searchsorted(self.above, n) - 1, 0)
            taken = np.clip(n - self.above[group], 0, self.tied[group])
            before = np.cumsum(counts[: group.max(initial=0) + 1])[group] - counts[group]
            total = before + taken * counts[group] / self.tied[group]
        return np.where(n <= self.candidates, total, np.nan)

    def _if_scored(self, figure: Floats) -> Floats:
        return figure * np.nan if self.has_gaps else figure

    def _if_unbiased(self, figure: Floats) -> Floats:
        """NaN if only the top of the list was judged, or too little: the rest is then unknown."""
        is_blind = self.design == "selected"
        if self.design in SAMPLES and self.judged_total < LEAST_JUDGED_SHARE * self.candidates:
            is_blind = self.found < LEAST_TRUE if self.withholds else not len(self.judged)
        return figure * np.nan if is_blind else figure


def place(ordered: Floats, keys: Floats) -> tuple[Ints, Ints]:
    """How many of the sorted keys are better than each key, and how many tie with it."""
    above = np.searchsorted(ordered, keys)
    tied = np.zeros_like(above)
    if len(ordered):
        # Most keys of other rows tie with nothing here, which spares their second search.
        unsure = np.flatnonzero(~(ordered.take(above, mode="clip") > keys))
        tied[unsure] = np.searchsorted(ordered, keys[unsure], "right") - above[unsure]
    return above, tied
