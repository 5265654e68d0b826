"""One setting's curves, and the table that is their legend."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import HALF_RECALL, Ranking
from colloc_tui.formats.gold import SAMPLES
from colloc_tui.measures.registry import label_of
from colloc_tui.printing import rough_percent
from colloc_tui.views import graphs
from colloc_tui.views import settings as summary
from colloc_tui.views.at_n import at_n, at_own_n
from colloc_tui.views.axes import AXES, CANDIDATE_AXES, Setting
from colloc_tui.views.certainty import how_sure
from colloc_tui.views.charting import FEW_PAIRS_NOTE, measure_styles, whole_study
from colloc_tui.views.comparisons import against_best, precision_band, with_marks
from colloc_tui.views.content import (
    LOW_COVERAGE,
    PINNED,
    STYLE,
    Chart,
    Column,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.figures import figure_column, with_figure, written
from colloc_tui.views.options import FIGURE_TITLES
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import DEFAULT_N, Selection
from colloc_tui.views.significance import difference_ticks

BEST_DRAWN = 2
MOST_BANDS = 2


def curves(results: OpenResults, selection: Selection) -> ViewContent:
    summary.require_gold(results)
    figure = selection["figure"]
    own = summary.best_first(with_figure(results, results.settings(selection), figure), figure)
    if own.is_empty():
        raise results.why_absent(selection)
    pinned = [_pinned(results, selection, pin) for pin in selection["pins"]]
    own = own.hstack([pl.Series(PINNED, [None] * own.height, pl.String)])
    settings = pl.concat([*pinned, own])
    settings = settings.hstack([_styles(results, selection, settings)])
    rankings = results.rankings(settings)
    current = rankings[-1]
    has_recall = current.design == "complete" or not np.isnan(current.recall_at(1))
    if selection["graph"] in ("pr", "recall") and not has_recall:
        selection = selection.changed(graph="precision", x_max=None, at=None)
    if current.design in SAMPLES and current.withholds:
        selection = selection.changed(bootstrap=True)  # An estimate needs its interval.

    table, notes = _legend(results, settings, rankings, selection)
    chart, chart_notes = _chart(results, table.frame, rankings, selection)
    if not rankings[-1].found:
        chart_notes = ["No candidate here is true, so there is nothing to draw."]
    if selection["differences"]:
        chart, note = _with_differences(results, selection, chart)
        chart_notes.append(note)
    certainty = how_sure(own["measure"].to_list(), rankings[-len(own) :], selection)
    return ViewContent(table, chart, _status(current), certainty + chart_notes + notes)


def _styles(results: OpenResults, selection: Selection, settings: pl.DataFrame) -> pl.Series:
    """Null for the rows that are not drawn."""
    measures, pins = settings["measure"].to_list(), settings[PINNED].count()
    own = {measure: row for row, measure in enumerate(measures) if row >= pins}
    best = [measure for measure, row in own.items() if settings["ap50"][row] is not None]
    best = sorted(best[:BEST_DRAWN], key=results.measures.index) if selection["with_best"] else []
    # The chosen measures choose first, so that they keep their styles while the best ones change.
    drawn = [own[name] for name in dict.fromkeys([*selection.measures, *best]) if name in own]
    drawn += range(pins)
    styles = dict(zip(drawn, measure_styles(results, (measures[r] for r in drawn)), strict=True))
    return pl.Series(STYLE, [styles.get(row) for row in range(settings.height)], pl.Int64)


def _pinned(results: OpenResults, selection: Selection, pin: Setting) -> pl.DataFrame:
    """The pin's summary row, with what sets it apart from the setting on screen."""
    rows = with_figure(results, results.settings(Selection.of(pin)), selection["figure"])
    values = zip(CANDIDATE_AXES, pin, selection.setting, strict=False)
    apart = " ".join(AXES[axis].pattern.format(own) for axis, own, now in values if own != now)
    return rows.with_columns(pl.lit(apart or "here").alias(PINNED))


def _legend(
    results: OpenResults, settings: pl.DataFrame, rankings: list[Ranking], selection: Selection
) -> tuple[Table, list[str]]:
    if selection["at"] is None:
        sizes = selection.changed(n=selection["n"] or DEFAULT_N)
        series, columns = at_n(results, sizes, settings, rankings)
    else:
        n = [graphs.n_at_cursor(each, selection["graph"], selection["at"]) for each in rankings]
        series, columns = at_own_n(results, selection, settings, rankings, n)
    figure = selection["figure"]
    column, notes = figure_column(settings, figure), summary.figure_notes(settings, figure)
    if selection["bootstrap"]:
        pins = settings[PINNED].count()
        tests, on_tests = against_best(results, selection, settings[pins:], figure)
        series += pl.concat([tests.clear(pins), tests]).get_columns()
        column, notes = with_marks(column), [*notes, *on_tests]
    frame = summary.with_figures(settings, series).hstack(settings[[STYLE, PINNED]])
    pinned = [Column(PINNED, "Pinned")] if selection["pins"] else []
    coverage = [Column("coverage", "Cov.", "percent")] if frame["coverage"].count() else []
    return Table(frame, (*standard("measure"), *pinned, column, *coverage, *columns)), notes


def _chart(
    results: OpenResults, legend: pl.DataFrame, rankings: list[Ranking], selection: Selection
) -> tuple[Chart, list[str]]:
    graph, current, study = selection["graph"], rankings[-1], whole_study(results, selection)
    x = graphs.x_axis(study, selection, current)
    figure = selection["figure"]
    rows = legend[["measure", STYLE, PINNED, figure, LOW_COVERAGE]].rows()
    drawn = [row for row, (_, style, *_) in enumerate(rows) if style is not None]
    banded, notes, series = [], [], []
    if selection["intervals"] and graph != "recall":
        banded = drawn
    if len(banded) > MOST_BANDS:
        # Many bands would hide the curves, so only the best one of this setting gets one.
        banded = [next((row for row in drawn if row >= legend[PINNED].count()), drawn[0])]
        name = label_of(legend["measure"][banded[0]])
        notes.append(f"The 95% band is that of {name}. With only two curves, each has one.")
    for row in drawn:
        measure, style, pin, value, is_low = rows[row]
        band = partial(precision_band, results, selection, Setting.of(legend.row(row, named=True)))
        curve, lacks_points = graphs.curve(
            rankings[row], selection, x, band if row in banded else None
        )
        if lacks_points and FEW_PAIRS_NOTE not in notes:
            notes.append(FEW_PAIRS_NOTE)
        label = f"{label_of(measure)} {pin or ''}".strip()
        sign = "*" if is_low and figure == "ap50" else ""
        remark = "" if value is None else f" ({FIGURE_TITLES[figure]} {written(value)}{sign})"
        series.append(replace(curve, label=label, style=style, dashed=bool(pin), remark=remark))
    window = f" among {selection['window']:,} neighbours" if graph == "local" else ""
    chart = Chart(
        graphs.TITLES[graph] + window,
        "curves",
        x,
        graphs.y_axis_of(study, selection, current, series),
        tuple(series),
        baseline=None if graph == "recall" or np.isnan(current.baseline) else current.baseline,
        x_mark=HALF_RECALL if graph == "pr" else None,
        y_mark=HALF_RECALL if graph == "recall" else None,
        cursor=selection["at"],
    )
    return chart, notes


def _with_differences(
    results: OpenResults, selection: Selection, chart: Chart
) -> tuple[Chart, str]:
    if len(selection.measures) != 2 or selection["graph"] == "pr":
        return chart, "Marks for differences need two measures, and a graph by n."
    own = [results.styles[measure] for measure in selection.measures]
    styles = dict(zip(own, measure_styles(results, selection.measures), strict=True))
    marks = difference_ticks(results, selection, graphs.grid(chart.x, 80))
    ticks = tuple((n, styles[better]) for n, better in marks)
    first, second = map(label_of, selection.measures)
    note = (
        f"On the n axis: where {first} and {second} differ (p < .05), with the better one's sign."
    )
    return replace(chart, ticks=ticks), note


def _status(ranking: Ranking) -> str:
    parts = [f"{ranking.candidates:,} candidates"]
    if ranking.design == "complete":
        parts.append(f"{ranking.found:,} of {ranking.gold_size:,} true pairs")
    else:
        parts += [f"{ranking.judged_total:,} judged", f"{ranking.found:,} true"]
    shares = {"coverage": ranking.coverage, "baseline": ranking.baseline}
    parts += [
        f"{name} {rough_percent(share)}" for name, share in shares.items() if not np.isnan(share)
    ]
    return " · ".join(parts)


def points(results: OpenResults, selection: Selection) -> ViewContent:
    """The curves as numbers, for plotting elsewhere."""
    content = curves(results, selection)
    chart = content.require_chart()
    x, y = chart.x.name, chart.y.name
    drawn = content.table.frame.filter(pl.col(STYLE).is_not_null()).select(*AXES)
    frames = [
        pl.DataFrame({x: series.x, y: series.y}).join(setting, how="cross", maintain_order="left")
        for series, setting in zip(chart.series, drawn.iter_slices(1), strict=True)
    ]
    if not frames:
        raise results.why_absent(selection)
    frame = pl.concat(frames).select(*AXES, x, y).fill_nan(None)
    notes = [note for note in content.notes if note == FEW_PAIRS_NOTE]
    return replace(content, table=Table(frame, tuple(standard(*frame.columns))), notes=notes)
