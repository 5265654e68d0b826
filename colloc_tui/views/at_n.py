"""The columns about each setting's n best: precision, and what goes with it."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.measures.cells import Floats
from colloc_tui.views.comparisons import precision_intervals
from colloc_tui.views.content import Column, standard
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import is_partial

Columns = tuple[list[pl.Series], list[Column]]


def at_n(
    results: OpenResults,
    selection: Selection,
    settings: pl.DataFrame,
    rankings: list[Ranking] | None = None,
) -> Columns:
    """For each n of the selection. `rankings` are those of the settings, if they are at hand."""
    n = list(dict.fromkeys(selection["n"]))
    if not n:
        return [], []
    figures: dict[str, Callable[[Ranking, ArrayLike], Floats]] = {"p@{}": Ranking.precision_at}
    if is_partial(settings):
        figures["judged@{}"] = Ranking.judged_at
    if selection["recall"]:
        figures["r@{}"] = Ranking.recall_at

    def measure(ranking: Ranking) -> list[Floats]:
        return [figure(ranking, n) for figure in figures.values()]

    patterns = list(figures)
    values = np.full((len(settings), len(figures), len(n)), np.nan)
    ends = np.full((len(settings), 2, len(n)), np.nan)
    if (has_gold := settings["gold"].is_not_null()).any():
        evaluated = settings.filter(has_gold)
        values[has_gold] = (
            list(map(measure, rankings)) if rankings else results.map_rankings(evaluated, measure)
        )
        if selection["intervals"]:
            ends[has_gold] = precision_intervals(results, selection, evaluated, n)
    if selection["intervals"]:
        patterns[1:1] = "p@{}_low", "p@{}_high"
        values = np.concatenate([values[:, :1], ends, values[:, 1:]], axis=1)
    series = [
        pl.Series(pattern.format(depth), values[:, kind, index], nan_to_null=True)
        for kind, pattern in enumerate(patterns)
        for index, depth in enumerate(n)
    ]
    columns = [_precision(f"p@{d}", f"P@{d}", f"judged@{d}", selection, settings) for d in n]
    if selection["recall"]:
        columns += [Column(f"r@{depth}", f"R@{depth}", "percent") for depth in n]
    return series, columns


def at_own_n(
    results: OpenResults,
    selection: Selection,
    settings: pl.DataFrame,
    rankings: list[Ranking],
    n: list[float],
) -> Columns:
    """Each setting at an n of its own, or NaN."""

    def column(name: str, figure: Callable[[Ranking, ArrayLike], Floats]) -> pl.Series:
        return pl.Series(name, np.array(list(map(figure, rankings, n))), nan_to_null=True)

    series = [
        pl.Series("n", n).fill_nan(None).cast(pl.Int64),
        column("precision", Ranking.precision_at),
    ]
    if selection["intervals"]:
        ends = [
            precision_intervals(results, selection, setting, [depth])[0, :, 0]
            for setting, depth in zip(settings.iter_slices(1), n, strict=True)
        ]
        series += (
            pl.DataFrame(np.array(ends), ["precision_low", "precision_high"], orient="row")
            .fill_nan(None)
            .get_columns()
        )
    if is_partial(settings):
        series.append(column("judged_at_n", Ranking.judged_at))
    series.append(column("recall", Ranking.recall_at))
    precision = _precision("precision", "Prec.", "judged_at_n", selection, settings)
    return series, [*standard("n"), precision, *standard("recall")]


def _precision(
    name: str, title: str, judged: str, selection: Selection, settings: pl.DataFrame
) -> Column:
    interval = (f"{name}_low", f"{name}_high") if selection["intervals"] else None
    return Column(
        name, title, "percent", interval=interval, judged=judged if is_partial(settings) else None
    )
