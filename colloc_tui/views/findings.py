"""What a study shows for one gold standard: its best setting, and how sure that is."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from colloc_tui.evaluation.significance import ALPHA
from colloc_tui.measures.definition import LEARNED
from colloc_tui.views import settings as summary
from colloc_tui.views.axes import AXES, CANDIDATE_AXES, Setting
from colloc_tui.views.certainty import how_sure
from colloc_tui.views.comparisons import of_figure
from colloc_tui.views.figures import with_figure
from colloc_tui.views.resampled import Drawn, TooFewWords, of_table, resample
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.significance import cases_along

Row = dict[str, Any]
CHOICES = tuple(axis for axis in reversed(AXES) if axis != "gold")
# Only the best settings can win a resample. With fewer nodes, more of them have a chance.
CONTENDERS_BY_NODES, LEAST_CONTENDERS, MOST_CONTENDERS = 8000, 40, 500
TOP = 100  # rows of the best list, whose false ones are counted


@dataclass
class Findings:
    """`best` and the others are summary rows. The rest is missing if `doubt` says why."""

    best: Row
    settings: int
    best_without_model: Row | None
    # For each axis: the median loss from another value, with all else as in the best setting.
    losses: dict[str, float]
    precision_at_top: float
    lists_only_true: bool  # as a dictionary does, whose silence makes a pair false
    doubt: str = ""
    interval: tuple[float, float] = (np.nan, np.nan)
    held_out: float = np.nan
    wins: float = np.nan
    # For the nodes and the collocates: how many have a true candidate, and how many they count as.
    words: list[tuple[int, float]] = field(default_factory=list)
    as_good: dict[str, list[Row]] = field(default_factory=dict)  # by the axis that differs
    certainty: list[str] = field(default_factory=list)  # of weighted judgements


def ranked_settings(results: OpenResults, selection: Selection) -> pl.DataFrame:
    """Those that have the figure, best first. Samples of a corpus count only if named."""
    figure, samples = selection["figure"], [] if selection["corpus"] else results.samples
    settings = results.settings(selection).filter(~pl.col("corpus").is_in(samples))
    return summary.best_first(with_figure(results, settings, figure).drop_nulls(figure), figure)


def findings(results: OpenResults, selection: Selection) -> Findings | None:
    """For the selection's one gold standard. None if no setting has a figure above 0."""
    figure, settings = selection["figure"], ranked_settings(results, selection)
    if settings.is_empty() or not settings[figure][0]:
        return None
    best = settings.row(0, named=True)
    others = settings.filter(pl.col("measure") != LEARNED)
    plain = others.row(0, named=True) if results.is_model(best["measure"]) and len(others) else None
    (ranking,) = results.rankings(settings.head(1))
    stored, gold = results.store.manifest.golds.get(best["gold"]), results.gold_pairs(best["gold"])
    found = Findings(
        best,
        len(settings),
        plain,
        _losses(others if plain else settings, figure),
        float(ranking.precision_at(TOP)),
        bool(stored and stored.source and gold and gold.pairs["tp"].all() and not stored.logged),
    )
    fixed = {axis: best[axis] for axis in CANDIDATE_AXES}
    # These are the cases that `significance` and Compare have along each axis.
    along = {
        axis: cases_along(results, selection.changed(**fixed | {axis: selection[axis]}), axis)
        for axis in CHOICES
    }
    table = of_table(results, Setting.of(best))
    most = np.clip(CONTENDERS_BY_NODES // max(table.words[0], 1), LEAST_CONTENDERS, MOST_CONTENDERS)
    contenders = settings.head(most)
    is_estimated = ranking.design == "weighted"
    try:
        if not is_estimated:
            table.require_words()
    except TooFewWords as reason:
        found.doubt = str(reason)
        return found

    # All at once, so that each table is read once.
    wanted = pl.concat([each.select(*AXES, figure) for each in (contenders, *along.values())])
    drawn = [
        d
        for d in resample(results, selection, wanted, figure)[: len(contenders)]
        if isinstance(d, Drawn)
    ]
    low, high, _ = drawn[0].figure.estimate()
    found.interval = max(low, 0), min(high, 100)
    found.held_out, found.wins = _choosing(drawn)
    if is_estimated:
        measures = along["measure"]
        found.certainty = how_sure(
            measures["measure"].to_list(), results.rankings(measures), selection
        )
    else:
        found.words = list(zip(table.words, (table.freedom + 1).tolist(), strict=True))
    for axis, cases in along.items():
        is_best = (cases[axis] == best[axis]).to_numpy()
        p = of_figure(results, selection, cases, figure).against(int(is_best.argmax()))
        found.as_good[axis] = summary.best_first(
            cases.filter((p >= ALPHA) & ~is_best), figure
        ).to_dicts()
    return found


def _losses(settings: pl.DataFrame, figure: str) -> dict[str, float]:
    best, losses = settings.row(0, named=True), {}
    for axis in CHOICES:
        others = settings[1:].filter(**{each: best[each] for each in CHOICES if each != axis})
        if len(others):
            losses[axis] = best[figure] - float(np.median(others[figure]))
    return losses


def _choosing(contenders: list[Drawn]) -> tuple[float, float]:
    """The figure of a setting that is chosen on other nodes, and how often the first is chosen.

    Each resample chooses on its own nodes, and is scored on those that it lacks. Shorter lists have
    other figures, so only the loss against the first setting, on the same nodes, is taken over. A
    resample has only 63.2% of the nodes to choose on, so Efron's .632 rule scales that loss.
    """
    figures = np.array([each.figure.value + each.figure.deviations for each in contenders])
    figures = np.nan_to_num(figures, nan=-np.inf)
    wins = 100 * np.mean(figures[0] >= figures.max(axis=0) - 1e-4)
    left_out = np.array([each.left_out for each in contenders])
    chosen = np.take_along_axis(left_out, figures[:, 0].argmax(axis=0)[None], axis=0)[0]
    losses = (left_out[0] - chosen)[np.isfinite(left_out[0] - chosen)]
    loss = max(float(losses.mean()), 0) if len(losses) else np.nan
    return contenders[0].figure.value - 0.632 * loss, float(wins)
