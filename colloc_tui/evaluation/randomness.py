"""Whether a sample that was drawn in one setting can speak for another."""

from collections.abc import Sequence

import numpy as np

from colloc_tui.evaluation.ranking import Ints

# Of the judged pairs. With fewer, the sample was drawn from another table.
LEAST_PRESENT = 0.95
# Low, so that a sample is all but never doubted in its own setting.
_ALPHA = 1e-4


def unfit_thresholds(
    frequencies: Ints, judged: Ints, present: float, thresholds: Sequence[int]
) -> tuple[int, ...]:
    """Those at which the `judged` rows are plainly no random sample of the candidates.

    A sample from a higher threshold or a narrower context has too many frequent pairs, which the
    Kolmogorov–Smirnov distance shows.
    """
    if present < LEAST_PRESENT:
        return tuple(thresholds)
    ordered, drawn = np.sort(frequencies), np.sort(frequencies[judged])

    def is_unfit(threshold: int) -> bool:
        everyone, sample = (f[f.searchsorted(threshold) :] for f in (ordered, drawn))
        if not len(sample):
            return False
        steps = np.concatenate([sample - 1, sample])
        shares = [f.searchsorted(steps, "right") / len(f) for f in (everyone, sample)]
        distance = np.abs(shares[0] - shares[1]).max()
        return bool(2 * np.exp(-2 * len(sample) * distance**2) < _ALPHA)

    return tuple(filter(is_unfit, thresholds))
