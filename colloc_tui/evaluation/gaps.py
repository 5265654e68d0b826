"""Scores that too many candidates lack. Ranking those last is a hidden threshold."""

from collections.abc import Iterable, Sequence

import numpy as np

from colloc_tui.evaluation.ranking import Mask
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.measure import Measure, sort_keys

MOST_MISSING = 0.05
_ALL = slice(None)
Gaps = dict[str, dict[int, float]]


def score_gaps(
    table: Candidates,
    measures: Iterable[Measure],
    thresholds: Sequence[int],
    rows: Mask | slice = _ALL,
) -> Gaps:
    """By measure and threshold, the share of candidates without a score, where it is too high."""
    gaps = {}
    for measure in measures:
        if not measure.gapless:
            continue
        f = table.frequencies()[rows]
        lacking = f[np.isnan(sort_keys([measure], table.rows, len(table))[0, rows])]
        shares = {
            threshold: float((lacking >= threshold).sum() / max((f >= threshold).sum(), 1))
            for threshold in (thresholds if len(lacking) else ())
        }
        if too_high := {t: share for t, share in shares.items() if share > MOST_MISSING}:
            gaps[measure.name] = too_high
    return gaps
