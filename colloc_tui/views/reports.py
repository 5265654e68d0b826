"""Views with a row for each setting: the report, its ranking, and the best for each corpus."""

from dataclasses import replace

import polars as pl

from colloc_tui.views import settings as summary
from colloc_tui.views.at_n import at_n
from colloc_tui.views.axes import AXES
from colloc_tui.views.charting import case_series, tops, whole_study, without_few, y_axis
from colloc_tui.views.comparisons import of_figure, with_tests
from colloc_tui.views.content import Absent, Chart, Scale, Table, ViewContent, standard
from colloc_tui.views.figures import figure_column, with_figure
from colloc_tui.views.learning import tokens_of
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def report(results: OpenResults, selection: Selection) -> ViewContent:
    settings = summary.in_study_order(results, results.settings(selection), *AXES)
    return _listed(results, settings, selection, ["ap50", *selection["figures"]])


def ranking(results: OpenResults, selection: Selection) -> ViewContent:
    summary.require_gold(results)
    figure = selection["figure"]
    settings = summary.best_first(with_figure(results, results.settings(selection), figure), figure)
    content = _listed(results, settings, selection, [figure])
    place = pl.col(figure).rank("min", descending=True).cast(pl.Int64).alias("rank")
    columns = (*standard("rank"), *content.table.columns)
    return replace(content, table=Table(content.table.frame.select(place, pl.all()), columns))


def _listed(
    results: OpenResults, settings: pl.DataFrame, selection: Selection, figures: list[str]
) -> ViewContent:
    for figure in figures:
        settings = with_figure(results, settings, figure)
    series, of_best = at_n(results, selection, settings)
    overall = [figure_column(settings, figure) for figure in dict.fromkeys(figures)]
    # Only a sample has a figure and no coverage. It is an estimate, and needs its interval.
    is_estimate = pl.col("coverage").is_null() & pl.col(figures[0]).is_not_null()
    if settings.select(is_estimate).to_series().any():
        estimates = settings.with_columns(pl.when(is_estimate).then(figures[0]))
        ends = of_figure(results, selection, estimates, figures[0]).intervals()
        low, high = f"{figures[0]}_low", f"{figures[0]}_high"
        series[:0] = pl.DataFrame(ends, [low, high], orient="row").fill_nan(None).get_columns()
        overall[0] = replace(overall[0], interval=(low, high))
    columns = (*standard(*AXES, "candidates", "coverage"), *overall, *of_best)
    table, notes = (
        Table(summary.with_figures(settings, series), columns),
        summary.figure_notes(settings, figures[0]),
    )
    return ViewContent(table, None, f"{settings.height:,} settings", notes)


def overview(results: OpenResults, selection: Selection) -> ViewContent:
    """Table 2 of the paper: the best context and measure for each corpus and gold standard."""
    summary.require_gold(results)
    figure, settings = selection["figure"], results.settings(selection).drop_nulls("gold")
    if settings.is_empty():
        raise Absent(f"No candidate is left at f ≥ {selection.threshold:,}.")
    settings = with_figure(results, settings, figure)
    best = summary.best_of_each(results, settings, ["corpus", "gold"], figure, "context", "measure")
    tested, column, notes = with_tests(
        results, selection, best, figure_column(best, figure), ["gold"]
    )
    frame = summary.with_figures(best, tested.drop(best.columns).get_columns())
    frame = frame.select("corpus", tokens_of(results, best), pl.exclude("corpus"))
    columns = (*standard(*frame.columns[: frame.columns.index("ap50")]), column)
    drawn, left_out = without_few(frame, figure, column.judged or "candidates", selection)
    corpora = best["corpus"].unique(maintain_order=True).to_list()
    named = replace(column, measure="measure")
    series = tuple(
        case_series(gold, results.golds.index(gold), cases, corpora, "corpus", named)
        for (gold,), cases in drawn.group_by("gold", maintain_order=True)
    )
    y = y_axis(column.title, whole_study(results, selection), figure, tops(series))
    x = Scale.of_categories("corpus", corpora)
    chart = Chart(f"Best {column.title.removeprefix('Best ')} by corpus", "bars", x, y, series)
    status = "The best context and measure for each corpus"
    notes = [*summary.figure_notes(best, figure), *notes, *left_out]
    return ViewContent(Table(frame, columns), chart, status, notes)
