"""Whether a sample that was drawn in one setting can speak for another."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.draws import Draw
from colloc_tui.keys import digest_of

# If the table has a smaller share of the judged pairs, they were drawn from another table.
LEAST_PRESENT = 0.95
# Low, so that a truly random sample is almost never rejected.
_ALPHA = 1e-4


def spectrum_of(frequencies: Ints) -> Counter[int]:
    """How many candidates have each f."""
    values, counts = np.unique(frequencies, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def digest_from(spectrum: Counter[int], threshold: int) -> str:
    """Stands for a setting's candidates, whatever the corpus is called and however it is stored."""
    return digest_of(sorted(item for item in spectrum.items() if item[0] >= threshold))[:10]


def non_random_thresholds(
    spectrum: Counter[int],
    judged: Ints,
    present: float,
    thresholds: Sequence[int],
    draw: Draw | None,
) -> tuple[int, ...]:
    """The thresholds at which pairs with the `judged` frequencies are no random sample.

    The `draw` says where they are one. Files of release 0.2.0 and earlier have no such record.
    There, too many frequent pairs show that a sample is of another setting (Kolmogorov–Smirnov).
    """
    if present < LEAST_PRESENT:
        return tuple(thresholds)
    if draw:
        is_of_table = not draw.filter and digest_from(spectrum, draw.threshold) == draw.table
        highest_left_out = max((f for f in spectrum if f < draw.threshold), default=-1)
        return tuple(t for t in thresholds if not is_of_table or t <= highest_left_out)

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
