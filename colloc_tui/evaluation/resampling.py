"""The paired bootstrap over nodes and over collocates: the source of every interval, mark and p.

Pairs that share a word are not independent, so words are resampled with all their pairs. Each word
gets a Poisson weight, which depends only on the gold standard and the seed. So any two settings
meet the same resamples, in whichever view they are compared.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.evaluation.significance import ALPHA
from colloc_tui.hashing import hashes
from colloc_tui.measures.cells import Floats

Weights = NDArray[np.float32]

# With more words on a side, several share a weight. That leaves the variance as it is.
GROUPS = 512
LEAST_WORDS = 10  # with a true candidate, on each side


@lru_cache(2)
def weights_of(replicates: int, seed: int) -> Weights:
    """A row for each group of words. The first column, all 1, is the study as it is."""
    drawn = np.random.default_rng(seed).poisson(1, (GROUPS, replicates))
    return np.column_stack([np.ones(GROUPS), drawn]).astype(np.float32)


def groups_of(words: pl.Series, true_words: pl.Series) -> Ints:
    """`true_words` has one side of each true pair. Those with most get a group of their own."""
    counts = true_words.alias("word").value_counts().sort("count", "word", descending=True)
    places = words.replace_strict(
        counts["word"], range(len(counts)), default=None, return_dtype=pl.Int64
    )
    others = places.is_null().arg_true()
    # The other words keep out of those groups while there are enough left.
    taken = len(counts) if len(counts) <= GROUPS // 2 else 0
    drawn = taken + (hashes(words.gather(others)) % np.uint64(GROUPS - taken)).astype(np.int64)
    return (places.scatter(others, drawn) % GROUPS).to_numpy()


def freedom_of(true_candidates: Ints) -> float:
    """From each word's number of them. If a few words have most, there are as good as few words."""
    return float(true_candidates.sum() ** 2 / max((true_candidates**2).sum(), 1) - 1)


def weighed(counts: Floats, weights: Weights) -> Floats:
    """From counts whose last axis is the group, to sums whose last axis is the resample."""
    flat = counts.reshape(-1, GROUPS)
    used = np.flatnonzero(flat.any(axis=0))
    sums = flat[:, used].astype(np.float32) @ weights[used]
    return np.asarray(sums).reshape(*counts.shape[:-1], -1)


class Estimate(NamedTuple):
    low: float
    high: float
    p: float  # of the test against 0


@dataclass(frozen=True)
class Resampled:
    """A figure's `value`, and for each side how far each resample lies from it."""

    value: float
    deviations: Floats
    freedom: Floats
    is_skewed: bool = False  # Its interval is then found on the scale of log odds.

    @classmethod
    def of(cls, value: float, figures: Floats, freedom: Floats) -> "Resampled":
        """`figures` has for each side the figure under each column of the weights."""
        return cls(value, figures[:, 1:] - figures[:, :1], freedom)

    def __sub__(self, other: "Resampled") -> "Resampled":
        freedom = np.minimum(self.freedom, other.freedom)
        return Resampled(self.value - other.value, self.deviations - other.deviations, freedom)

    def estimate(self) -> Estimate:
        """The wider interval and the larger p, from each side's standard error and Student's t.

        Unlike counted tails, that p has no floor at 1/replicates for Holm's correction to lift.
        """
        from scipy.special import expit, logit, stdtr, stdtrit

        is_known = np.isfinite(self.deviations)
        if np.isnan(self.value) or is_known.sum(axis=1).min() < 2:
            return Estimate(np.nan, np.nan, np.nan)
        if self.is_skewed:
            shares = (np.append(self.value + self.deviations, self.value) / 100).clip(
                1e-6, 1 - 1e-6
            )
            *drawn, own = logit(shares)
            low, high, _ = Resampled(own, np.array([drawn]) - own, self.freedom).estimate()
            return Estimate(100 * expit(low), 100 * expit(high), np.nan)
        errors = self.deviations.std(axis=1, ddof=1, where=is_known, dtype=np.float64)
        margin = float((stdtrit(self.freedom, 1 - ALPHA / 2) * errors).max())
        size = round(abs(self.value), 9)
        p = float((2 * stdtr(self.freedom, -size / np.maximum(errors, 1e-12))).max())
        return Estimate(self.value - margin, self.value + margin, p)
