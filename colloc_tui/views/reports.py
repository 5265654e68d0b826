"""Views with a row for each setting: the report, its ranking, and the best for each corpus."""

from dataclasses import replace

import polars as pl

from colloc_tui.views import settings as summary
from colloc_tui.views.axes import AXES
from colloc_tui.views.charting import case_series, whole_study, without_few, y_axis
from colloc_tui.views.content import Absent, Chart, Scale, Table, ViewContent, standard
from colloc_tui.views.learning import tokens_of
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def report(results: OpenResults, selection: Selection) -> ViewContent:
    settings = summary.in_study_order(results, results.settings(selection), *AXES)
    return _listed(results, settings, selection)


def ranking(results: OpenResults, selection: Selection) -> ViewContent:
    summary.require_gold(results)
    content = _listed(results, summary.best_first(results.settings(selection)), selection)
    place = pl.col("ap50").rank("min", descending=True).cast(pl.Int64).alias("rank")
    columns = (*standard("rank"), *content.table.columns)
    return replace(content, table=Table(content.table.frame.select(place, pl.all()), columns))


def _listed(results: OpenResults, settings: pl.DataFrame, selection: Selection) -> ViewContent:
    series, at_n = summary.at_n(settings, selection, results)
    columns = (*standard(*AXES, "candidates", "coverage"), summary.ap50_column(settings), *at_n)
    table = Table(summary.with_figures(settings, series), columns)
    return ViewContent(table, None, f"{settings.height:,} settings", summary.figure_notes(settings))


def overview(results: OpenResults, selection: Selection) -> ViewContent:
    """Table 2 of the paper: the best context and measure for each corpus and gold standard."""
    summary.require_gold(results)
    settings = results.settings(selection).drop_nulls("gold")
    if settings.is_empty():
        raise Absent(f"No candidate is left at f ≥ {selection.threshold:,}.")
    best = summary.best_of_each(results, settings, ["corpus", "gold"], "ap50", "context", "measure")
    ap50, frame = summary.ap50_column(best), summary.with_figures(best)
    frame = frame.select("corpus", tokens_of(results, best), pl.exclude("corpus"))
    columns = (*standard(*frame.columns[: frame.columns.index("ap50")]), ap50)
    drawn, notes = without_few(frame, "ap50", ap50.judged or "candidates", selection)
    corpora = best["corpus"].unique(maintain_order=True).to_list()
    named = replace(ap50, measure="measure")
    series = tuple(
        case_series(gold, results.golds.index(gold), cases, corpora, "corpus", named)
        for (gold,), cases in drawn.group_by("gold", maintain_order=True)
    )
    y = y_axis("AP50", whole_study(results, selection), "ap50", (each.y for each in series))
    chart = Chart("Best AP50 by corpus", "bars", Scale.of_categories("corpus", corpora), y, series)
    status = "The best context and measure for each corpus"
    return ViewContent(Table(frame, columns), chart, status, summary.figure_notes(best) + notes)
