"""The four graphs of a ranking, their axes, and what the cursor reads off them."""

from collections.abc import Callable
from math import ceil

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import (
    ERRATIC_BELOW,
    HALF_RECALL,
    LEAST_FOR_STEADY,
    Ranking,
    if_supported,
    percent,
)
from colloc_tui.measures.cells import Floats
from colloc_tui.views.charting import FEWEST_PAIRS, y_axis
from colloc_tui.views.content import Scale, Series
from colloc_tui.views.selection import Selection

TITLES = {
    "pr": "Precision by recall",
    "precision": "Precision by n",
    "recall": "Recall by n",
    "local": "Local precision",
}
# From the true and the judged rows between two ranks, to the ends of their precision's interval.
Band = Callable[[Floats, Floats, Floats, Floats], tuple[Floats, Floats]]
_GRID_POINTS = 500
_BAND_POINTS = 120


def grid(axis: Scale, points: int) -> Floats:
    """Values of n that are evenly spread over an axis."""
    return np.unique(np.rint(axis.from_unit(np.linspace(0, 1, points))).clip(1))


def x_axis(study: pl.DataFrame, selection: Selection, current: Ranking) -> Scale:
    """Its end comes from all settings of the `study`, so that it holds still between them."""
    chosen_end = selection["x_max"]
    if selection["graph"] == "pr":
        return Scale("recall", 0, min(chosen_end or _recall_end(study), 100), percent=True)
    longest = float(study["candidates"].to_numpy().max(initial=current.candidates))
    if selection["log_n"]:
        low = 1 if selection["all_n"] or longest < LEAST_FOR_STEADY else ERRATIC_BELOW
        return Scale("n", low, max(chosen_end or longest, 2 * low), log=True)
    wanted = max(2.0 * study["found"].to_numpy().max(initial=current.found), 2 * ERRATIC_BELOW)
    if current.design != "complete":
        wanted = current.judged_total if current.design == "selected" else longest
    # Rounded up to one digit, as in 6,000.
    power = 10 ** int(np.log10(max(wanted, 10)))
    return Scale("n", 0, chosen_end or min(max(ceil(wanted / power), 1) * power, longest))


def y_axis_of(
    study: pl.DataFrame, selection: Selection, current: Ranking, curves: list[Series]
) -> Scale:
    """It holds still too, except that it grows for a curve that would be cut off."""
    graph, top = selection["graph"], selection["y_max"]
    if graph == "recall":
        if not (top or selection["log_n"] or selection["x_max"]):
            top = max([_recall_end(study), *(curve.y.max(initial=0) for curve in curves)])
        return Scale("recall", 0, top or 100, percent=True)
    if top or graph == "local" or selection["all_n"] or current.design != "complete":
        return Scale("precision", 0, top or 100, percent=True)
    return y_axis("precision", study, "peak", [curve.y for curve in curves])


def _recall_end(study: pl.DataFrame) -> float:
    """Where the best setting's curves end. All that AP50 counts stays in sight for any setting."""
    coverage, ap50 = study["coverage"].to_numpy(), study["ap50"].to_numpy()
    if not (ap50 > 0).any():
        return 100
    past_half = min(np.nanmax(coverage), HALF_RECALL + 5)
    return ceil(float(max(coverage[np.nanargmax(ap50)], past_half)))


def curve(
    ranking: Ranking, selection: Selection, axis: Scale, band_of: Band | None
) -> tuple[Series, bool]:
    """A series without label or style, and whether it lacks points for resting on few pairs."""
    graph = selection["graph"]
    x, true, judged = _counts(ranking, selection, axis)
    if ranking.has_gaps:
        x, true, judged = x[:0], true[:0], judged[:0]
    lacks_points = False
    if graph == "local" and not selection["all_n"]:
        is_few = judged < min(FEWEST_PAIRS, selection["window"] / 2)
        judged, lacks_points = np.where(is_few, np.nan, judged), bool(is_few.any())
    elif graph != "recall" and not selection["all_n"]:
        steady = judged >= max(ranking.steady_from, FEWEST_PAIRS)
        # That long lists start at n = 50 is the rule, and needs no note.
        lacks_points = ranking.steady_from < FEWEST_PAIRS and bool((judged < FEWEST_PAIRS).any())
        x, true, judged = x[steady], true[steady], judged[steady]
    band = None
    if band_of and len(x):
        places = axis.from_unit(np.linspace(0, 1, _BAND_POINTS))
        some = np.unique(np.searchsorted(x, places).clip(max=len(x) - 1))
        # With unjudged rows, the ranks of `pr` are those among the judged ones.
        last = ranking.true_ranks()[true[some].astype(int) - 1] if graph == "pr" else x[some]
        first = np.zeros(len(some))
        if graph == "local":
            first, last = _window(ranking, selection, last)
        band = (x[some], *band_of(true[some], judged[some], first, last))
    return Series("", 0, x, percent(true, judged), band=band), lacks_points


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
        first, last = _window(ranking, selection, n)
    judged = ranking.judged_at(last) - ranking.judged_at(first)
    judged = if_supported(judged, last - first, ranking.design)
    return n, ranking.true_at(last) - ranking.true_at(first), judged


def _window(ranking: Ranking, selection: Selection, n: Floats) -> tuple[Floats, Floats]:
    half = selection["window"] / 2
    return np.maximum(n - half, 0), np.minimum(n + half, ranking.candidates)


def n_at_cursor(ranking: Ranking, graph: str, at: float) -> float:
    """The length of the list at a point of the x axis, or NaN if the curve ends before it."""
    if graph != "pr":
        return float(max(round(at), 1)) if round(at) <= ranking.candidates else np.nan
    wanted = max(ceil(round(at * ranking.gold_size / 100, 9)), 1)
    ranks = ranking.true_ranks(wanted)
    reached = len(ranks) == wanted and ranking.design != "selected" and not ranking.has_gaps
    return float(np.ceil(round(ranks[-1], 9))) if reached else np.nan
