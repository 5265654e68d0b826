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
        wanted = {"selected": current.judged_total, "sample": longest}.get(current.design, 5000)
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
    if not (ap50 > 0).any() or np.isnan(coverage[np.nanargmax(ap50)]):
        return 100
    past_half = min(np.nanmax(coverage), HALF_RECALL + 5)
    return ceil(float(max(coverage[np.nanargmax(ap50)], past_half)))


def curve(
    ranking: Ranking, selection: Selection, axis: Scale, band_of: Band | None
) -> tuple[Series, bool]:
    """A series without label or style, and whether it lacks points for resting on few pairs."""
    graph = selection["graph"]
    points = np.array(_counts(ranking, selection, axis))
    x, true, judged, ranks = points[:, ~np.isnan(points[0]) & (not ranking.has_gaps)]
    lacks_points = False
    if graph == "local" and not selection["all_n"]:
        is_few = judged < min(FEWEST_PAIRS, selection["window"] / 2)
        judged, lacks_points = np.where(is_few, np.nan, judged), bool(is_few.any())
    elif graph != "recall" and not selection["all_n"]:
        steady = judged >= max(ranking.steady_from, FEWEST_PAIRS)
        # That long lists start at n = 50 is the rule, and needs no note.
        lacks_points = ranking.steady_from < FEWEST_PAIRS and bool((judged < FEWEST_PAIRS).any())
        x, true, judged, ranks = x[steady], true[steady], judged[steady], ranks[steady]
    band = None
    if band_of and len(x):
        places = axis.from_unit(np.linspace(0, 1, _BAND_POINTS))
        some = np.unique(np.searchsorted(x, places).clip(max=len(x) - 1))
        first, last = np.zeros(len(some)), ranks[some]
        if graph == "local":
            first, last = _window(ranking, selection, last)
        band = (x[some], *band_of(true[some], judged[some], first, last))
    return Series("", 0, x, percent(true, judged), band=band), lacks_points


def _counts(ranking: Ranking, selection: Selection, axis: Scale) -> tuple[Floats, ...]:
    """Each point's x, the two counts whose ratio is its y, and its rank."""
    if selection["graph"] == "pr":
        return ranking.by_recall()
    n = np.append(grid(axis, _GRID_POINTS), ranking.candidates)
    if selection["graph"] == "precision":
        # Peaks and dips lie at the ends of the groups with true candidates.
        n = np.concatenate([n, ranking.above, ranking.above + ranking.tied])
    n = np.unique(n[(n >= 1) & (n <= min(axis.high, ranking.candidates))])
    if selection["graph"] == "recall":
        size = np.full(len(n), ranking.gold_size)
        return n, ranking.recall_at(n) * size / 100, size, n
    first, last = np.zeros(len(n)), n
    if selection["graph"] == "local":
        first, last = _window(ranking, selection, n)
    return n, *ranking.counts_between(first, last), n


def _window(ranking: Ranking, selection: Selection, n: Floats) -> tuple[Floats, Floats]:
    half = selection["window"] / 2
    return np.maximum(n - half, 0), np.minimum(n + half, ranking.candidates)


def n_at_cursor(ranking: Ranking, graph: str, at: float) -> float:
    """The length of the list at a point of the x axis, or NaN if the curve ends before it."""
    if graph != "pr":
        return float(max(round(at), 1)) if round(at) <= ranking.candidates else np.nan
    recall, _, _, ranks = ranking.by_recall()
    reached = ranks[np.round(recall - at, 9) >= 0]
    return float(np.ceil(round(reached[0], 9))) if len(reached) and not ranking.has_gaps else np.nan
