"""Whether a sample that was drawn in one setting can speak for another."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from colloc_tui.evaluation.ranking import Ints

# If the table has a smaller share of the judged pairs, they were drawn from another table.
LEAST_PRESENT = 0.95
# Low, so that a truly random sample is almost never rejected.
_ALPHA = 1e-4


def spectrum_of(frequencies: Ints) -> Counter[int]:
    """How many candidates have each f."""
    values, counts = np.unique(frequencies, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def non_random_thresholds(
    spectrum: Counter[int], judged: Ints, present: float, thresholds: Sequence[int]
) -> tuple[int, ...]:
    """The thresholds at which the `judged` frequencies are clearly not a random sample.

    A sample from a higher threshold or a narrower context has too many frequent pairs, which the
    Kolmogorov–Smirnov distance shows.
    """
    if present < LEAST_PRESENT:
        return tuple(thresholds)

    def is_biased(threshold: int) -> bool:
        sample = np.sort(judged[judged >= threshold])
        if not len(sample):
            return False
        steps = np.concatenate([sample - 1, sample])
        values = sorted(f for f in spectrum if f >= threshold)
        up_to = np.cumsum([0, *(spectrum[f] for f in values)])
        expected = up_to[np.searchsorted(values, steps, "right")] / up_to[-1]
        distance = np.abs(expected - sample.searchsorted(steps, "right") / len(sample)).max()
        return bool(2 * np.exp(-2 * len(sample) * distance**2) < _ALPHA)

    return tuple(filter(is_biased, thresholds))
