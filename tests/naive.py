"""The definitions, written slowly and plainly. No code is shared with the product."""

import math
from fractions import Fraction
from itertools import groupby

import mpmath

mpmath.mp.dps = 60


def scores(f, f1, f2, N):
    """The measures that have a closed form, at 60 digits. No cell may be 0."""
    O11, R1, C1, N = map(mpmath.mpf, (f, f1, f2, N))
    O12, O21, R2, C2 = R1 - O11, C1 - O11, N - R1, N - C1
    O22, E11 = R2 - O21, R1 * C1 / N
    cells = [(O11, E11), (O12, R1 * C2 / N), (O21, R2 * C1 / N), (O22, R2 * C2 / N)]
    sign, ln, sqrt = mpmath.sign(O11 - E11), mpmath.log, mpmath.sqrt
    G2 = 2 * sum(O * ln(O / E) for O, E in cells)
    X2 = sum(max(abs(O - E) - 0.5, 0) ** 2 / E for O, E in cells)
    forward, backward = O11 / R1 - O21 / R2, O11 / C1 - O12 / C2
    values = {
        "G2": sign * G2,
        "G2_unsigned": G2,
        "X2": sign * X2,
        "X2_unsigned": X2,
        "X2_raw": sign * sum((O - E) ** 2 / E for O, E in cells),
        "t": (O11 - E11) / sqrt(O11),
        "z": sign * max(abs(O11 - E11) - 0.5, 0) / sqrt(E11),
        "z_raw": (O11 - E11) / sqrt(E11),
        "f": O11,
        **{f"MI{k if k > 1 else ''}": ln(O11**k / E11, 2) for k in (1, 2, 3, 4)},
        "Dice": 2 * O11 / (R1 + C1),
        "logDice": 14 + ln(2 * O11 / (R1 + C1), 2),
        "Jaccard": O11 / (O11 + O12 + O21),
        "MS": min(O11 / R1, O11 / C1),
        "odds": ln(O11 * O22 / (O12 * O21)),
        "odds_disc": ln((O11 + 0.5) * (O22 + 0.5) / ((O12 + 0.5) * (O21 + 0.5))),
        "rel_risk": ln(O11 * C2 / (O12 * C1)),
        "DP21": forward,
        "DP12": backward,
        "DPmin": min(forward, backward),
        "DPmax": max(forward, backward),
        "local_MI": O11 * ln(O11 / E11, 2),
        "simple_ll": sign * 2 * (O11 * ln(O11 / E11) - (O11 - E11)),
        "log_ratio": ln((O11 / R1) / (O21 / R2), 2),
    }
    return {name: float(value) for name, value in values.items()}


def fisher(f, f1, f2, N):
    tail = sum(math.comb(f1, k) * math.comb(N - f1, f2 - k) for k in range(f, min(f1, f2) + 1))
    return float(-mpmath.log10(mpmath.mpf(tail) / math.comb(N, f2)))


def order_key(score):
    return (1, 0) if score is None or math.isnan(score) else (0, -score)


def groups(scores, labels):
    """The labels of each tie group, best first."""
    rows = sorted(zip(scores, labels, strict=True), key=lambda row: order_key(row[0]))
    return [[label for _, label in tied] for _, tied in groupby(rows, lambda r: order_key(r[0]))]


def among_best(scores, labels, n, counted):
    total = Fraction(0)
    for group in groups(scores, labels):
        taken = min(n, len(group))
        total += Fraction(taken * sum(label in counted for label in group), len(group))
        n -= taken
    return total


def precision(scores, labels, n):
    judged = among_best(scores, labels, n, (True, False))
    if n > len(scores) or not judged:
        return None
    return float(100 * among_best(scores, labels, n, (True,)) / judged)


def ap50(scores, labels, gold_size):
    area, above, k, half = Fraction(0), 0, 0, Fraction(gold_size, 2)
    for group in groups(scores, labels):
        size, true = sum(label is not None for label in group), group.count(True)
        for j in range(1, true + 1):
            k += 1
            area += max(min(half - k + 1, 1), 0) * k / (above + Fraction(j * (size + 1), true + 1))
        above += size
    return float(100 * area / half)
