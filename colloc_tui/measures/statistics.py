"""The numerical work behind the measures that are more than one line of arithmetic.

A row's result never depends on the rows computed with it: ties between blocks rely on that.
SciPy is imported on use, because the explorer's first screen does not need it.
"""

import math
from functools import cache

import numpy as np

from colloc_tui.measures.cells import Cells, Floats


def deviance(observed: Floats, excess: Floats, expected: Floats) -> Floats:
    """O·ln(O/E), with 0·ln 0 = 0. `log1p` keeps the digits where O and E are nearly equal."""
    term: Floats = observed * np.log1p(excess / expected)
    term[observed == 0] = 0
    return term


def log_likelihood(c: Cells) -> Floats:
    deficit = -c.excess
    # Summed by diagonals, so that swapping node and collocate gives the very same number.
    diagonal = deviance(c.O11, c.excess, c.E11) + deviance(c.O22, c.excess, c.E22)
    others = deviance(c.O12, deficit, c.E12) + deviance(c.O21, deficit, c.E21)
    return 2 * np.abs(diagonal + others)


def _poisson_bounds(counts: Floats) -> Floats:
    from scipy.special import gammaincinv

    return np.where(counts > 0, gammaincinv(counts, 1e-5), 0)


@cache
def small_poisson_bounds() -> Floats:
    return _poisson_bounds(np.arange(2048.0))


def poisson_lower_bound(counts: Floats) -> Floats:
    """The least mean that reaches each count with a probability of 1e-5."""
    small = small_poisson_bounds()
    bounds = small.take(counts.astype(np.intp), mode="clip")
    large = np.flatnonzero(counts >= len(small))
    distinct, index = np.unique(counts[large], return_inverse=True)
    bounds[large] = _poisson_bounds(distinct)[index]
    return bounds


_SMALL_REMAINDERS = np.array([0] + [math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, 32)])


def _stirling_remainder(n: Floats) -> Floats:
    """ln n! − (n·ln n − n). It is small, so it stays exact where ln n! would not."""
    square = n * n
    series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / square) / square) / square) / n
    remainder: Floats = np.log(2 * np.pi * n) / 2 + series
    small = n < len(_SMALL_REMAINDERS)
    remainder[small] = _SMALL_REMAINDERS[n[small].astype(np.intp)]
    return remainder


def _tail_over_point(up: Floats, up_too: Floats, down: Floats, down_too: Floats) -> Floats:
    """Σ P(table k) / P(this table) over k ≥ 1, where two cells gain k and the others lose k."""
    total, term = np.zeros(len(up)), np.ones(len(up))
    unfinished = np.arange(len(up))
    done, stride = 0, 4
    while len(unfinished):
        k = np.arange(done, done + stride, dtype=np.float64)
        for rows in np.array_split(unfinished, 1 + len(unfinished) * stride // 2**17):
            falling = np.maximum(down[rows, None] - k, 0) * (down_too[rows, None] - k)
            rising = (up[rows, None] + k + 1) * (up_too[rows, None] + k + 1)
            terms = np.cumprod(falling / rising, axis=1)
            total[rows] += term[rows] * terms.sum(axis=1)
            term[rows] *= terms[:, -1]
        unfinished = unfinished[term[unfinished] > 1e-17 * total[unfinished]]
        done, stride = done + stride, min(2 * stride, 2**14)
    return total


def fisher(c: Cells) -> Floats:
    """−log10 of the hypergeometric right tail, in log space throughout."""
    rest = _stirling_remainder
    margins = (rest(c.R1) + rest(c.R2)) + (rest(c.C1) + rest(c.C2)) - rest(c.N)
    inner = (rest(c.O11) + rest(c.O22)) + (rest(c.O12) + rest(c.O21))
    log_point = margins - inner - log_likelihood(c) / 2
    # Only the tail that leads away from E11 converges quickly; the other is its complement.
    attracted = c.det > 0
    tail = _tail_over_point(
        np.where(attracted, c.O11, c.O12),
        np.where(attracted, c.O22, c.O21),
        np.where(attracted, c.O12, c.O11),
        np.where(attracted, c.O21, c.O22),
    )
    log_p = np.where(attracted, log_point + np.log1p(tail), np.log1p(-np.exp(log_point) * tail))
    return np.maximum(-log_p / math.log(10), 0)


def conservative_log_ratio(c: Cells) -> Floats:
    """The end of the log ratio's confidence interval that is nearer to 0, or 0 if inside it."""
    from scipy.special import betaincinv, gammaln, xlogy

    alpha = 0.05 / 2 / max(c.table_size, 1)
    log_point = gammaln(c.C1 + 1) - gammaln(c.O11 + 1) - gammaln(c.O21 + 1)
    log_point += xlogy(c.O11, c.R1 / c.N) + xlogy(c.O21, c.R2 / c.N)
    # Where this one outcome is clearly likelier than alpha, so is its tail, and the score is 0.
    rows = np.flatnonzero((log_point < np.log(alpha) + 0.1) & (c.det != 0))
    attracted = c.det[rows] > 0
    O11, O21 = c.O11[rows], c.O21[rows]
    lower = betaincinv(np.where(attracted, O11, O21), np.where(attracted, O21, O11) + 1, alpha)
    side = np.where(attracted, 1, -1)
    bound = side * np.log2(lower / (1 - lower)) + np.log2(c.R2[rows] / c.R1[rows])
    scores = np.zeros(len(c.O11))
    scores[rows] = np.where(side * bound > 0, bound, 0)
    return scores
