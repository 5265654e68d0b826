"""One figure along one axis of the study, split by a second: as a chart, or as a grid."""

from typing import Any

import numpy as np
import polars as pl

from colloc_tui.measures.registry import label_of
from colloc_tui.views.axes import AXES
from colloc_tui.views.content import (
    LOW_COVERAGE,
    Absent,
    Chart,
    Column,
    Scale,
    Series,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.learning import against_tokens, has_samples, with_tokens
from colloc_tui.views.links import DISPLAY
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import (
    IS_LOW,
    ap50_axis,
    ap50_column,
    at_n,
    best_first,
    captions,
    figure_notes,
    in_study_order,
    is_partial,
    precision_ceiling,
    require_gold,
    unnamed_if_missing,
)


def value_label(axis: str, value: Any) -> str:
    return (
        label_of(value) if axis == "measure" else f"f ≥ {value}" if axis == "threshold" else value
    )


def _cases(results: OpenResults, selection: Selection) -> tuple[pl.DataFrame, Column, list[str]]:
    """A row for each case: of its measures, the one with the highest figure. And notes."""
    require_gold(results)
    axes = selection.varied_axes()
    settings = results.settings(selection).drop_nulls("gold")
    if settings.is_empty():
        raise Absent("No setting has candidates here. Try a lower threshold, or another context.")
    series: list[pl.Series] = []
    column = ap50_column(settings) if selection["figure"] == "ap50" else standard("coverage")[0]
    if selection["figure"] == "precision":
        series, (column, *_) = at_n(settings, selection.changed(n=(selection["depth"],)), results)
    # Coverage is the same for all measures, so AP50 names the best of them.
    ranked = best_first(best_first(settings.with_columns(series)), column.name)
    best = in_study_order(results, ranked.unique(axes, keep="first", maintain_order=True), *axes)
    if "measure" not in axes:
        best = unnamed_if_missing(best, column.name, "measure")
    names = ["candidates", "coverage", "ap50", *(each.name for each in series)]
    return (
        best.select(*AXES, *names, *["judged"] * is_partial(best), IS_LOW),
        column,
        figure_notes(best),
    )


def _is_choice(selection: Selection) -> bool:
    """Whether each case shows the best of several measures."""
    several = selection["all_measures"] or len(selection.measures) != 1
    return (
        several and "measure" not in selection.varied_axes() and selection["figure"] != "coverage"
    )


def _status(selection: Selection, column: Column) -> str:
    axes = " and ".join(selection.varied_axes())
    return f"{column.title} by {axes}" + ", for the best measure" * _is_choice(selection)


def _present(results: OpenResults, cases: pl.DataFrame, axis: str) -> list[Any]:
    present = set(cases[axis])
    return [value for value in results.values(axis) if value in present]


def _y_axis(results: OpenResults, cases: pl.DataFrame, column: Column) -> Scale:
    if column.name == "ap50":
        return ap50_axis(results, cases)
    top = 100 if column.name == "coverage" else precision_ceiling(results, cases[column.name])
    return Scale(f"{column.title} (%)", 0, top)


def compare(results: OpenResults, selection: Selection) -> ViewContent:
    cases, column, notes = _cases(results, selection)
    along, *split = axes = selection.varied_axes()
    values = _present(results, cases, along)
    parts = [("", 0, cases)]
    for axis in split:
        parts = [
            (
                value_label(axis, value),
                results.styles[value] if axis == "measure" else results.values(axis).index(value),
                cases.filter(pl.col(axis) == value),
            )
            for value in _present(results, cases, axis)
        ]
    is_curve = along == "corpus" and selection["chart"] == "lines" and has_samples(results, values)
    series = tuple(
        Series(
            label,
            style,
            np.array([values.index(value) for value in rows[along]], np.float64),
            rows[column.name].to_numpy(),
            captions=captions(rows, _is_choice(selection), marked=column.name == "ap50"),
        )
        for label, style, rows in parts
    )
    labels = tuple(value_label(along, value) for value in values)
    chart = Chart(
        _status(selection, column),
        "bars" if selection["chart"] == "bars" else "lines",
        Scale(along, -0.5, len(values) - 0.5, categories=labels),
        _y_axis(results, cases, column),
        series,
    )
    columns = standard(*axes, *["measure"] * ("measure" not in axes), "coverage")
    columns[-1:] = [column] if column.name == "coverage" else [column, columns[-1]]
    if "corpus" in axes and has_samples(results, cases["corpus"]):
        cases = with_tokens(results, cases)
        columns.insert(len(axes), Column("tokens", "Tokens", "count"))
    if is_curve:
        chart = against_tokens(results, chart, values)
    return ViewContent(
        Table(cases, tuple(columns)),
        chart,
        f"{cases.height:,} case{'s' * (cases.height > 1)}",
        notes,
    )


def grid(results: OpenResults, selection: Selection) -> ViewContent:
    cases, column, notes = _cases(results, selection)
    down, across = selection.varied_axes()
    rows, values = _present(results, cases, down), _present(results, cases, across)
    frame = pl.DataFrame({down: rows})
    heat = 0, _y_axis(results, cases, column).high
    columns, companions = standard(down), []
    for value in values:
        part = cases.filter(pl.col(across) == value)
        aligned = frame[[down]].join(part, down, "left", maintain_order="left")
        name = f"{across}={value}"
        frame = frame.with_columns(aligned[column.name].alias(name))
        folded = [
            LOW_COVERAGE,
            *["measure"] * _is_choice(selection),
            *filter(None, [column.judged]),
        ]
        companions += [aligned[each].alias(f"{each}[{value}]") for each in folded]
        companions.append(aligned.select(*AXES).to_struct(DISPLAY + name))
        columns.append(
            Column(
                name,
                value_label(across, value),
                "percent",
                marks=((f"{LOW_COVERAGE}[{value}]", "*"),) if column.marks else (),
                judged=column.judged and f"{column.judged}[{value}]",
                measure=f"measure[{value}]" if _is_choice(selection) else None,
                heat=heat,
            )
        )
    status = _status(selection, column)
    chart = Chart(status, "heat", Scale(across, 0, len(values)), Scale(down, 0, len(rows)))
    return ViewContent(Table(frame.with_columns(companions), tuple(columns)), chart, status, notes)
