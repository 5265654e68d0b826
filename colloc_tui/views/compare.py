"""One figure along one axis of the study, split by a second: as a chart, or as a grid."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.measures.registry import label_of
from colloc_tui.views.learning import against_tokens, has_samples, with_tokens
from colloc_tui.views.selection import AXES, Selection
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
from colloc_tui.views.shown import (
    LOW_COVERAGE,
    PRIVATE,
    Absent,
    Axis,
    Chart,
    Column,
    Series,
    Shown,
    Table,
    standard,
)
from colloc_tui.views.source import Source


def varied_axes(selection: Selection) -> list[str]:
    split = selection.split
    if selection.view == "grid" and not split:
        split = "corpus" if selection.along != "corpus" else "context"
    if split == selection.along:
        raise InputError(f"Split by another axis than {split}.")
    return [selection.along, *([split] if split else [])]


def value_label(axis: str, value: Any) -> str:
    return (
        label_of(value) if axis == "measure" else f"f ≥ {value}" if axis == "threshold" else value
    )


def _cases(source: Source, selection: Selection) -> tuple[pl.DataFrame, Column, list[str]]:
    """A row for each case: of its measures, the one with the highest figure. And notes."""
    require_gold(source)
    axes = varied_axes(selection)
    settings = source.settings(selection).drop_nulls("gold")
    if settings.is_empty():
        raise Absent("No setting has candidates here. Try a lower threshold, or another context.")
    series: list[pl.Series] = []
    column = ap50_column(settings) if selection.figure == "ap50" else standard("coverage")[0]
    if selection.figure == "precision":
        series, (column, *_) = at_n(settings, replace(selection, n=(selection.depth,)), source)
    # Coverage is the same for all measures, so AP50 names the best of them.
    ranked = best_first(best_first(settings.with_columns(series)), column.name)
    best = in_study_order(source, ranked.unique(axes, keep="first", maintain_order=True), *axes)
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
    several = selection.all_measures or len(selection.measures) != 1
    return several and "measure" not in varied_axes(selection) and selection.figure != "coverage"


def _status(selection: Selection, column: Column) -> str:
    axes = " and ".join(varied_axes(selection))
    return f"{column.title} by {axes}" + ", for the best measure" * _is_choice(selection)


def _present(source: Source, cases: pl.DataFrame, axis: str) -> list[Any]:
    present = set(cases[axis])
    return [value for value in source.values(axis) if value in present]


def _y_axis(source: Source, cases: pl.DataFrame, column: Column) -> Axis:
    if column.name == "ap50":
        return ap50_axis(source, cases)
    top = 100 if column.name == "coverage" else precision_ceiling(source, cases[column.name])
    return Axis(f"{column.title} (%)", 0, top)


def compare(source: Source, selection: Selection) -> Shown:
    cases, column, notes = _cases(source, selection)
    along, *split = axes = varied_axes(selection)
    values = _present(source, cases, along)
    parts = [("", 0, cases)]
    for axis in split:
        parts = [
            (
                value_label(axis, value),
                source.styles[value] if axis == "measure" else source.values(axis).index(value),
                cases.filter(pl.col(axis) == value),
            )
            for value in _present(source, cases, axis)
        ]
    is_curve = along == "corpus" and selection.chart == "lines" and has_samples(source, values)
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
        "bars" if selection.chart == "bars" else "lines",
        Axis(along, -0.5, len(values) - 0.5, categories=labels),
        _y_axis(source, cases, column),
        series,
    )
    columns = standard(*axes, *["measure"] * ("measure" not in axes), "coverage")
    columns[-1:] = [column] if column.name == "coverage" else [column, columns[-1]]
    if "corpus" in axes and has_samples(source, cases["corpus"]):
        cases = with_tokens(source, cases)
        columns.insert(len(axes), Column("tokens", "Tokens", "count"))
    if is_curve:
        chart = against_tokens(source, chart, values)
    return Shown(
        Table(cases, tuple(columns)),
        chart,
        f"{cases.height:,} case{'s' * (cases.height > 1)}",
        notes,
    )


def grid(source: Source, selection: Selection) -> Shown:
    cases, column, notes = _cases(source, selection)
    down, across = varied_axes(selection)
    rows, values = _present(source, cases, down), _present(source, cases, across)
    frame = pl.DataFrame({down: rows})
    heat = 0, _y_axis(source, cases, column).high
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
        companions.append(aligned.select(AXES).to_struct(PRIVATE + name))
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
    chart = Chart(status, "heat", Axis(across, 0, len(values)), Axis(down, 0, len(rows)))
    return Shown(Table(frame.with_columns(companions), tuple(columns)), chart, status, notes)
