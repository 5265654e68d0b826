"""The four graphs of a ranking, and what the cursor reads off them."""

import numpy as np

from colloc_tui.evaluation.ranking import HALF_RECALL, LEAST_JUDGED_SHARE, Ranking, percent
from colloc_tui.evaluation.significance import binomial_interval
from colloc_tui.measures.cells import Floats
from colloc_tui.views.content import Scale, Series
from colloc_tui.views.selection import Selection

TITLES = {
    "pr": "Precision by recall",
    "precision": "Precision by n",
    "recall": "Recall by n",
    "local": "Local precision",
}
_GRID_POINTS = 500
_BAND_POINTS = 120


def grid(axis: Scale, points: int) -> Floats:
    """Values of n that are evenly spread over an axis."""
    spread = np.geomspace if axis.log else np.linspace
    return np.unique(np.rint(spread(max(axis.low, 1), max(axis.high, 1), points)))


def curve(
    ranking: Ranking, selection: Selection, axis: Scale, label: str, style: int, dashed: bool
) -> Series:
    x, true, judged = _counts(ranking, selection, axis)
    if ranking.has_gaps:
        x, true, judged = x[:0], true[:0], judged[:0]
    steady = judged >= (0 if selection["all_n"] else ranking.steady_from)
    if selection["graph"] in ("pr", "precision"):
        x, true, judged = x[steady], true[steady], judged[steady]
    band = None
    if selection["intervals"] and selection["graph"] != "recall" and len(x):
        places = grid(axis, _BAND_POINTS) if axis.log else np.linspace(0, axis.high, _BAND_POINTS)
        some = np.unique(np.searchsorted(x, places).clip(max=len(x) - 1))
        band = (x[some], *binomial_interval(true[some], judged[some]))
    ap50, mark = ranking.ap50, "*" * (ranking.coverage < HALF_RECALL)
    remark = "" if np.isnan(ap50) else f" (AP50 {ap50:.1f}{mark})"
    return Series(label, style, x, percent(true, judged), dashed, band, remark=remark)


def _counts(ranking: Ranking, selection: Selection, axis: Scale) -> tuple[Floats, Floats, Floats]:
    """Each point's x, and the two counts whose ratio is its y."""
    if selection["graph"] == "pr":
        ranks = ranking.among_judged().true_ranks() if ranking.design != "selected" else np.zeros(0)
        found = np.arange(1.0, len(ranks) + 1)
        return percent(found, ranking.gold_size), found, ranks
    n = np.append(grid(axis, _GRID_POINTS), ranking.candidates)
    if selection["graph"] == "precision":
        # Peaks and dips lie at the ends of the groups with true candidates.
        n = np.concatenate([n, ranking.above, ranking.above + ranking.tied])
    n = np.unique(n[(n >= 1) & (n <= min(axis.high, ranking.candidates))])
    if selection["graph"] == "recall":
        return n, ranking.recall_at(n) * ranking.gold_size / 100, np.full(len(n), ranking.gold_size)
    first, last = np.zeros(len(n)), n
    if selection["graph"] == "local":
        first = np.maximum(n - selection["window"] / 2, 0)
        last = np.minimum(n + selection["window"] / 2, ranking.candidates)
    judged = ranking.judged_at(last) - ranking.judged_at(first)
    if ranking.design == "selected":
        judged[judged < LEAST_JUDGED_SHARE * (last - first)] = np.nan
    return n, ranking.true_at(last) - ranking.true_at(first), judged


def n_at_cursor(ranking: Ranking, graph: str, at: float) -> float:
    """The length of the list at a point of the x axis, or NaN if the curve ends before it."""
    if graph != "pr":
        return float(max(round(at), 1)) if round(at) <= ranking.candidates else np.nan
    wanted = max(int(np.ceil(round(at * ranking.gold_size / 100, 9))), 1)
    ranks = ranking.true_ranks(wanted)
    reached = len(ranks) == wanted and ranking.design != "selected" and not ranking.has_gaps
    return float(np.ceil(round(ranks[-1], 9))) if reached else np.nan
