"""One setting's curves, and the table that is their legend."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import ERRATIC_BELOW, HALF_RECALL, LEAST_FOR_STEADY, Ranking
from colloc_tui.evaluation.significance import precision_interval
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.registry import label_of
from colloc_tui.views import graphs
from colloc_tui.views.axes import AXES, CANDIDATE_AXES, Setting
from colloc_tui.views.content import (
    PINNED,
    STYLE,
    Absent,
    Chart,
    Column,
    Scale,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import DEFAULT_N, Selection
from colloc_tui.views.settings import (
    IS_LOW,
    ap50_column,
    at_n,
    best_first,
    figure_notes,
    is_partial,
    precision_ceiling,
    require_gold,
)
from colloc_tui.views.significance import AS_GOOD, AS_GOOD_NOTE, against_best, difference_ticks

BEST_DRAWN = 2


def curves(results: OpenResults, selection: Selection) -> ViewContent:
    require_gold(results)
    own = best_first(results.settings(selection))
    if own.is_empty():
        raise results.why_absent(selection)
    pinned = [_pinned(results, selection, pin) for pin in selection["pins"]]
    settings = pl.concat([*pinned, own.with_columns(pl.lit(None, pl.String).alias(PINNED))])
    best = own.drop_nulls("ap50")["measure"].head(BEST_DRAWN if selection["with_best"] else 0)
    drawn = settings[PINNED].is_not_null() | settings["measure"].is_in([*selection.measures, *best])
    styles = pl.Series([results.styles[measure] for measure in settings["measure"]])
    settings = settings.with_columns(pl.when(drawn).then(styles).alias(STYLE))
    rankings = results.rankings(settings)
    if selection["graph"] in ("pr", "recall") and rankings[-1].design == "selected":
        selection = selection.changed(graph="precision", x_max=None, at=None)

    table, notes = _legend(results, settings, rankings, selection)
    chart = _chart(results, settings, rankings, selection)
    if not rankings[-1].found:
        notes.append("No candidate here is true, so there is nothing to draw.")
    if selection["differences"]:
        chart, note = _with_differences(results, selection, chart)
        notes.append(note)
    return ViewContent(table, chart, _status(rankings[-1]), notes)


def _pinned(results: OpenResults, selection: Selection, pin: Setting) -> pl.DataFrame:
    """The pin's summary row, with what sets it apart from the setting on screen."""
    rows = results.settings(Selection.of(pin))
    values = zip(CANDIDATE_AXES, pin, selection.setting, strict=False)
    apart = " ".join(AXES[axis].pattern.format(own) for axis, own, now in values if own != now)
    return rows.with_columns(pl.lit(apart or "here").alias(PINNED))


def _legend(
    results: OpenResults, settings: pl.DataFrame, rankings: list[Ranking], selection: Selection
) -> tuple[Table, list[str]]:
    if selection["at"] is None:
        series, columns = at_n(settings, selection.changed(n=selection["n"] or DEFAULT_N), rankings)
    else:
        series, columns = _at_cursor(rankings, selection, selection["at"], is_partial(settings))
    ap50, notes = ap50_column(settings), figure_notes(settings)
    if selection["bootstrap"]:
        try:
            series += against_best(results, selection, settings, settings[PINNED].is_null())
            marks = (*ap50.marks, (AS_GOOD, "†"))
            ap50 = replace(ap50, marks=marks, interval=("ap50_low", "ap50_high"))
            notes.append(AS_GOOD_NOTE)
        except Absent as reason:
            notes.append(str(reason))
    judged = ["judged"] * is_partial(settings)
    frame = settings.select(
        *AXES, "candidates", "coverage", "ap50", *series, *judged, IS_LOW, STYLE, PINNED
    )
    pins = [Column(PINNED, "Pinned")] * bool(selection["pins"])
    coverage = Column("coverage", "Cov.", "percent")
    return Table(frame, (*standard("measure"), *pins, ap50, coverage, *columns)), notes


def _at_cursor(
    rankings: list[Ranking], selection: Selection, at: float, partial: bool
) -> tuple[list[pl.Series], list[Column]]:
    depths = [graphs.n_at_cursor(ranking, selection["graph"], at) for ranking in rankings]
    figures: dict[str, Callable[[Ranking, float], Floats]] = {"precision": Ranking.precision_at}
    if selection["intervals"]:
        figures["precision_low"] = lambda ranking, n: precision_interval(ranking, n)[0]
        figures["precision_high"] = lambda ranking, n: precision_interval(ranking, n)[1]
    figures |= {"judged_at_n": Ranking.judged_at} if partial else {}
    figures["recall"] = Ranking.recall_at
    series = [
        pl.Series(name, map(float, map(figure, rankings, depths)), pl.Float64).fill_nan(None)
        for name, figure in figures.items()
    ]
    precision = Column(
        "precision",
        "Prec.",
        "percent",
        interval=("precision_low", "precision_high") if selection["intervals"] else None,
        judged="judged_at_n" if partial else None,
    )
    n = pl.Series("n", depths).fill_nan(None).cast(pl.Int64)
    return [n, *series], [*standard("n"), precision, *standard("recall")]


def _chart(
    results: OpenResults, settings: pl.DataFrame, rankings: list[Ranking], selection: Selection
) -> Chart:
    graph, current = selection["graph"], rankings[-1]
    x = _x_axis(results, selection, current)
    series = tuple(
        graphs.curve(
            ranking, selection, x, f"{label_of(measure)} {pin or ''}".strip(), style, bool(pin)
        )
        for ranking, (measure, style, pin) in zip(
            rankings, settings.select("measure", STYLE, PINNED).iter_rows(), strict=True
        )
        if style is not None
    )
    unbounded = graph in ("recall", "local") or selection["all_n"] or is_partial(settings)
    top = 100 if unbounded else precision_ceiling(results, settings["peak"])
    y = Scale("recall (%)" if graph == "recall" else "precision (%)", 0, selection["y_max"] or top)
    window = f" among {selection['window']:,} neighbours" if graph == "local" else ""
    return Chart(
        graphs.TITLES[graph] + window,
        "curves",
        x,
        y,
        series,
        baseline=None if graph == "recall" or np.isnan(current.baseline) else current.baseline,
        x_mark=HALF_RECALL if graph == "pr" else None,
        y_mark=HALF_RECALL if graph == "recall" else None,
        cursor=selection["at"],
    )


def _x_axis(results: OpenResults, selection: Selection, current: Ranking) -> Scale:
    """Its ends come from the whole study, so that they hold still between settings."""
    if selection["graph"] == "pr":
        return Scale("recall (%)", 0, min(selection["x_max"] or 100, 100))
    summary = results.store.summary
    longest = max(summary["candidates"].to_numpy().max(), current.candidates)
    if selection["log_n"]:
        low = 1 if selection["all_n"] or longest < LEAST_FOR_STEADY else ERRATIC_BELOW
        return Scale("n", low, max(selection["x_max"] or longest, 2 * low), log=True)
    wanted = 1.5 * np.nanmax(summary["found"].cast(pl.Float64).to_numpy(), initial=0)
    if current.design != "complete":
        wanted = current.judged_total if current.design == "selected" else longest
    return Scale("n", 0, selection["x_max"] or min(round_up(max(wanted, 10)), longest))


def round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10 ** np.floor(np.log10(value))
    return float(next(factor * power for factor in (1, 2, 5, 10) if factor * power >= value))


def _with_differences(
    results: OpenResults, selection: Selection, chart: Chart
) -> tuple[Chart, str]:
    if len(selection.measures) != 2 or chart.x.label != "n":
        return chart, "Marks for differences need two measures, and a graph by n."
    ticks = difference_ticks(results, selection, graphs.grid(chart.x, 80))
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
    for name in ("coverage", "baseline"):
        if not np.isnan(value := getattr(ranking, name)):
            parts.append(f"{name} {value:.1f}%")
    return " · ".join(parts)


def points(results: OpenResults, selection: Selection) -> ViewContent:
    """The curves as numbers, for plotting elsewhere."""
    content = curves(results, selection)
    chart = content.require_chart()
    x, y = (axis.label.removesuffix(" (%)") for axis in (chart.x, chart.y))
    drawn = content.table.frame.filter(pl.col(STYLE).is_not_null()).select(*AXES)
    frames = [
        pl.DataFrame({x: series.x, y: series.y}).join(setting, how="cross", maintain_order="left")
        for series, setting in zip(chart.series, drawn.iter_slices(1), strict=True)
    ]
    if not frames:
        raise results.why_absent(selection)
    frame = pl.concat(frames).select(*AXES, x, y).fill_nan(None)
    return replace(content, table=Table(frame, tuple(standard(*frame.columns))), notes=[])
