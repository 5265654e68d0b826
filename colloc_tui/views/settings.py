"""Summary rows, one for each setting: their order, their columns of figures, and their notes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from colloc_tui.evaluation.ranking import HALF_RECALL, LEAST_JUDGED_SHARE, Ranking
from colloc_tui.evaluation.significance import precision_interval
from colloc_tui.measures.cells import Floats
from colloc_tui.views.axes import AXES
from colloc_tui.views.content import AP50, LOW_COVERAGE, LOW_COVERAGE_NOTE, Absent, Column, SignNote
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

Figure = Callable[[Ranking, ArrayLike], Floats]  # of a ranking at some n
IS_LOW = (pl.col("coverage") < HALF_RECALL).alias(LOW_COVERAGE)
JUDGED_NOTE = SignNote("In brackets: the number of judged candidates that a figure rests on.")
SELECTED_NOTE = (
    "Labels on a selection of the candidates give no AP50, recall or coverage, and precision only "
    f"where {LEAST_JUDGED_SHARE:.0%} of the n best are judged."
)


def require_gold(results: OpenResults) -> None:
    if not results.golds:
        raise Absent(
            "There is no gold standard, so there are lists and no curves. Build with --gold FILE, "
            "open earlier judgements with --judgements FILE, or press J in the explorer to judge."
        )


def is_partial(settings: pl.DataFrame) -> bool:
    """Whether some candidates are unjudged."""
    return bool((settings["judged"].to_numpy() < settings["candidates"].to_numpy()).any())


def figure_notes(settings: pl.DataFrame) -> list[str]:
    """What the signs and the gaps in the figures of these summary rows mean."""
    applies = {
        LOW_COVERAGE_NOTE: settings.select(IS_LOW).to_series().any(),
        JUDGED_NOTE: is_partial(settings),
        SELECTED_NOTE: settings["judged"].filter(settings["baseline"].is_null()).sum() > 0,
    }
    return [note for note in applies if applies[note]]


def ap50_column(settings: pl.DataFrame) -> Column:
    return replace(AP50, judged="judged" if is_partial(settings) else None)


def with_figures(settings: pl.DataFrame, series: Sequence[pl.Series] = ()) -> pl.DataFrame:
    """The columns that every table of settings has, with the view's own among them."""
    figures = settings[[*AXES, "candidates", "coverage", "ap50"]].hstack(list(series))
    judged = [settings["judged"]] if is_partial(settings) else []
    return figures.hstack(judged).with_columns(IS_LOW)


def precision_column(
    name: str, title: str, judged: str | None, selection: Selection
) -> tuple[Column, dict[str, Figure]]:
    """A column of precision, and how to compute it and the columns that are folded into it."""
    figures: dict[str, Figure] = {name: Ranking.precision_at}
    interval = (f"{name}_low", f"{name}_high") if selection["intervals"] else None
    if interval:
        figures[interval[0]] = lambda ranking, n: precision_interval(ranking, n)[0]
        figures[interval[1]] = lambda ranking, n: precision_interval(ranking, n)[1]
    if judged:
        figures[judged] = Ranking.judged_at
    return Column(name, title, "percent", interval=interval, judged=judged), figures


def at_n(
    settings: pl.DataFrame, selection: Selection, rankings: OpenResults | list[Ranking]
) -> tuple[list[pl.Series], list[Column]]:
    """The columns for precision at each n, with recall, intervals and judged rows as needed."""
    n = np.array(list(dict.fromkeys(selection["n"])))
    if not len(n):
        return [], []
    partial = is_partial(settings)
    columns, names = [], []
    for depth in n:
        judged = f"judged@{depth}" if partial else None
        column, figures = precision_column(f"p@{depth}", f"P@{depth}", judged, selection)
        if selection["recall"]:
            figures[f"r@{depth}"] = Ranking.recall_at
        columns.append(column)
        names.append(list(figures))
    if selection["recall"]:
        columns += [Column(f"r@{depth}", f"R@{depth}", "percent") for depth in n]

    def measure(ranking: Ranking) -> list[Floats]:
        return [figure(ranking, n) for figure in figures.values()]

    values = np.full((settings.height, len(figures), len(n)), np.nan)
    if isinstance(rankings, list):
        values[:] = [measure(ranking) for ranking in rankings]
    elif (evaluated := settings["gold"].is_not_null()).any():
        values[evaluated.to_numpy()] = rankings.map_rankings(settings.filter(evaluated), measure)
    series = [
        pl.Series(names[index][kind], values[:, kind, index], nan_to_null=True)
        for kind, index in np.ndindex(len(figures), len(n))
    ]
    return series, columns


def in_study_order(results: OpenResults, settings: pl.DataFrame, *axes: str) -> pl.DataFrame:
    places = [
        pl.col(axis).replace_strict(values, range(len(values)), default=None)
        for axis in axes
        if (values := results.values(axis))
    ]
    return settings.sort(places, maintain_order=True)


def best_first(settings: pl.DataFrame, figure: str = "ap50") -> pl.DataFrame:
    return settings.sort(figure, descending=True, nulls_last=True, maintain_order=True)


def best_of_each(
    results: OpenResults, settings: pl.DataFrame, axes: Sequence[str], figure: str, *among: str
) -> pl.DataFrame:
    """The best setting for each value of `axes`. Without a figure, the axes `among` stay empty."""
    best = best_first(settings, figure).unique(axes, keep="first", maintain_order=True)
    named = (pl.when(pl.col(figure).is_not_null()).then(axis) for axis in among if axis not in axes)
    return in_study_order(results, best, *axes).with_columns(named)
