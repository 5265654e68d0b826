"""Tables with a row for each setting: the report, its ranking, and the best for each corpus."""

from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import HALF_RECALL, LEAST_FOR_STEADY, Ranking
from colloc_tui.evaluation.significance import precision_interval
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.registry import label_of
from colloc_tui.views.axes import AXES
from colloc_tui.views.content import (
    LOW_COVERAGE,
    LOW_COVERAGE_NOTE,
    Absent,
    Chart,
    Column,
    Scale,
    Series,
    SignNote,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

IS_LOW = (pl.col("coverage") < HALF_RECALL).alias(LOW_COVERAGE)
JUDGED_NOTE = SignNote("In brackets: the number of judged candidates that a figure rests on.")
SELECTED_NOTE = (
    "Labels on a selection of the candidates give no AP50, recall or coverage, and precision only "
    "where 90% of the n best are judged."
)


def require_gold(results: OpenResults) -> None:
    if not results.golds:
        raise Absent(
            "There is no gold standard, so there are lists and no curves. Build with --gold FILE, "
            "open earlier judgements with --judgements FILE, or press J in the explorer to judge."
        )


def is_partial(settings: pl.DataFrame) -> bool:
    return (settings["judged"] < settings["candidates"]).any()


def figure_notes(settings: pl.DataFrame) -> list[str]:
    """What the signs and the gaps in the figures of these summary rows mean."""
    notes = [LOW_COVERAGE_NOTE] * (settings["coverage"] < HALF_RECALL).any()
    unsupported = (settings["baseline"].is_null() & (settings["judged"] > 0)).any()
    return notes + [JUDGED_NOTE] * is_partial(settings) + [SELECTED_NOTE] * unsupported


def ap50_column(settings: pl.DataFrame) -> Column:
    return replace(standard("ap50")[0], judged="judged" if is_partial(settings) else None)


def at_n(
    settings: pl.DataFrame, selection: Selection, rankings: OpenResults | list[Ranking]
) -> tuple[list[pl.Series], list[Column]]:
    """The columns for precision at each n, with recall, intervals and judged rows as needed."""
    n = np.array(list(dict.fromkeys(selection["n"])))
    if not len(n):
        return [], []
    partial = is_partial(settings)
    names = ["p@{}", *["p@{}_low", "p@{}_high"] * selection["intervals"]]
    names += ["judged@{}"] * partial + ["r@{}"] * selection["recall"]

    def measure(ranking: Ranking) -> list[Floats]:
        return [
            ranking.precision_at(n),
            *(precision_interval(ranking, n) if selection["intervals"] else ()),
            *([ranking.judged_at(n)] if partial else ()),
            *([ranking.recall_at(n)] if selection["recall"] else ()),
        ]

    values = np.full((settings.height, len(names), len(n)), np.nan)
    evaluated = settings["gold"].is_not_null()
    if isinstance(rankings, list):
        values[:] = [measure(ranking) for ranking in rankings]
    elif evaluated.any():
        values[evaluated.to_numpy()] = rankings.map_rankings(settings.filter(evaluated), measure)
    series = [
        pl.Series(name.format(depth), values[:, kind, index], nan_to_null=True)
        for kind, name in enumerate(names)
        for index, depth in enumerate(n)
    ]
    columns = [
        Column(
            f"p@{depth}",
            f"P@{depth}",
            "percent",
            interval=(f"p@{depth}_low", f"p@{depth}_high") if selection["intervals"] else None,
            judged=f"judged@{depth}" if partial else None,
        )
        for depth in n
    ]
    return series, columns + [
        Column(f"r@{d}", f"R@{d}", "percent") for d in n if selection["recall"]
    ]


def in_study_order(results: OpenResults, settings: pl.DataFrame, *axes: str) -> pl.DataFrame:
    places = [
        pl.col(axis).replace_strict(values, range(len(values)), default=None)
        for axis in axes
        if (values := results.values(axis))
    ]
    return settings.sort(places, maintain_order=True)


def best_first(settings: pl.DataFrame, figure: str = "ap50") -> pl.DataFrame:
    return settings.sort(figure, descending=True, nulls_last=True, maintain_order=True)


def unnamed_if_missing(best: pl.DataFrame, figure: str, *axes: str) -> pl.DataFrame:
    """Where no setting has the figure, none is the best."""
    return best.with_columns(pl.when(pl.col(figure).is_not_null()).then(axis) for axis in axes)


def report(results: OpenResults, selection: Selection) -> ViewContent:
    settings = results.settings(selection)
    content = _rows(results, in_study_order(results, settings, *AXES), selection)
    if settings.is_empty():
        content = replace(content, notes=["No such setting has candidates."])
    return content


def ranking(results: OpenResults, selection: Selection) -> ViewContent:
    require_gold(results)
    content = _rows(results, best_first(results.settings(selection)), selection)
    frame = content.table.frame
    place = frame["ap50"].rank("min", descending=True).cast(pl.Int64).alias("rank")
    columns = (*standard("rank"), *content.table.columns)
    return replace(content, table=Table(frame.select(place, pl.all()), columns))


def _rows(results: OpenResults, settings: pl.DataFrame, selection: Selection) -> ViewContent:
    series, columns = at_n(settings, selection, results)
    judged = ["judged"] * is_partial(settings)
    frame = settings.select(*AXES, "candidates", "coverage", "ap50", *series, *judged, IS_LOW)
    columns = [*standard(*AXES, "candidates", "coverage"), ap50_column(settings), *columns]
    status = f"{settings.height:,} settings"
    return ViewContent(Table(frame, tuple(columns)), status=status, notes=figure_notes(settings))


def overview(results: OpenResults, selection: Selection) -> ViewContent:
    """Table 2 of the paper: the best context and measure for each corpus and gold standard."""
    require_gold(results)
    settings = results.settings(selection).drop_nulls("gold")
    if settings.is_empty():
        raise Absent(f"No candidate is left at f ≥ {selection.threshold:,}.")
    best = best_first(settings).unique(["corpus", "gold"], keep="first", maintain_order=True)
    best = unnamed_if_missing(
        in_study_order(results, best, "corpus", "gold"), "ap50", "context", "measure"
    )
    sizes = results.store.manifest.tokens
    tokens = pl.Series("tokens", [sizes.get(corpus) for corpus in best["corpus"]], pl.Int64)
    names = ("gold", "context", "threshold", "measure", "candidates", "coverage")
    frame = best.select("corpus", tokens, *names, "ap50", *["judged"] * is_partial(best), IS_LOW)
    columns = (*standard("corpus", "tokens", *names), ap50_column(best))
    corpora = best["corpus"].unique(maintain_order=True).to_list()
    series = tuple(
        Series(
            gold,
            results.golds.index(gold),
            np.array([corpora.index(corpus) for corpus in rows["corpus"]], np.float64),
            rows["ap50"].to_numpy(),
            captions=captions(rows, with_measure=True),
        )
        for (gold,), rows in best.group_by("gold", maintain_order=True)
    )
    x = Scale("corpus", -0.5, len(corpora) - 0.5, categories=tuple(corpora))
    chart = Chart("Best AP50 by corpus", "bars", x, ap50_axis(results, best), series)
    status = "The best context and measure for each corpus"
    return ViewContent(Table(frame, columns), chart, status, figure_notes(best))


def captions(rows: pl.DataFrame, with_measure: bool, marked: bool = True) -> tuple[str, ...]:
    """For each point of a chart: any sign for low coverage, its judged rows, and its measure."""
    judged = pl.col("judged") if "judged" in rows.columns else pl.lit(None, pl.Int64)
    partly = pl.when(judged < pl.col("candidates")).then(judged)
    return tuple(
        "*" * bool(low and marked)
        + (f" ({count:,})" if count is not None else "")
        + (f" {label_of(measure)}" if with_measure and measure else "")
        for low, count, measure in rows.select(
            IS_LOW, partly.alias("judged"), "measure"
        ).iter_rows()
    )


def ap50_axis(results: OpenResults, settings: pl.DataFrame) -> Scale:
    return Scale("AP50 (%)", 0, _ceiling(results.store.summary["ap50"], settings["ap50"]))


def precision_ceiling(results: OpenResults, content: pl.Series) -> float:
    """A setting with a handful of candidates reaches 100% by chance, and sets no scale for all."""
    steady = results.store.summary.filter(pl.col("judged") >= LEAST_FOR_STEADY)
    return _ceiling(steady["peak"], content)


def _ceiling(*percentages: pl.Series) -> float:
    """A round end for an axis. Taken over the whole study, it holds still between settings."""
    highest = max(np.nanmax(each.cast(pl.Float64).to_numpy(), initial=1) for each in percentages)
    step = 10 if highest > 25 else 5
    return float(min(100, np.ceil(highest / step) * step))
