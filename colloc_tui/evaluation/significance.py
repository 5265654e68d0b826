"""The intervals and tests that take candidates for independent, and Holm's correction."""

import numpy as np
from numpy.typing import ArrayLike

from colloc_tui.evaluation.labels import Labels, find_sorted
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.measures.cells import Floats

ALPHA = 0.05


def binomial_interval(true: ArrayLike, judged: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% Clopper–Pearson interval, in percent. Ties can make the counts fractional."""
    from scipy.special import betaincinv

    true = np.asarray(true, np.float64)
    false = np.subtract(judged, true)
    low = np.where(true <= 0, 0, betaincinv(true, false + 1, ALPHA / 2))
    high = np.where(false <= 0, 1, betaincinv(true + 1, false, 1 - ALPHA / 2))
    return 100 * low, 100 * high


def only_in_first(first: tuple[Ints, Floats], second: tuple[Ints, Floats]) -> tuple[Ints, Floats]:
    """The rows of one list, each with the share by which the other list lacks it."""
    index, shared = find_sorted(second[0], first[0])
    lacking = first[1] - np.append(second[1], 0)[index] * shared
    return first[0][lacking > 0], lacking[lacking > 0]


def tally(rows: Ints, shares: Floats, labels: Labels) -> tuple[float, float]:
    """The true and the false candidates among these shares of rows."""
    known = labels.of(rows)
    true, false = (known.eq_missing(label).to_numpy() for label in (True, False))
    return float(shares[true].sum()), float(shares[false].sum())


def fisher_p(first: tuple[Ints, Floats], second: tuple[Ints, Floats], labels: Labels) -> float:
    """Fisher's two-sided test on the candidates that only one of two n-best lists holds."""
    from scipy.stats import fisher_exact

    table = [tally(*only_in_first(a, b), labels) for a, b in ((first, second), (second, first))]
    return float(fisher_exact(np.rint(table).astype(np.int64)).pvalue)


def holm(p_values: ArrayLike) -> Floats:
    """Corrects for many tests at once. A missing p stays missing, and is not counted."""
    p = np.asarray(p_values, np.float64)
    order = np.argsort(p)
    remaining = np.count_nonzero(~np.isnan(p)) - np.arange(len(p))
    corrected = np.empty_like(p)
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * remaining), 1)
    return corrected
