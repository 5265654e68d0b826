"""One figure along one axis of the study, split by a second: as a chart, or as a grid."""

from dataclasses import replace
from typing import Any

import polars as pl

from colloc_tui.measures.cells import Floats
from colloc_tui.measures.registry import label_of
from colloc_tui.views import settings as summary
from colloc_tui.views.at_n import at_n
from colloc_tui.views.axes import AXES
from colloc_tui.views.charting import (
    case_series,
    measure_styles,
    tops,
    whole_study,
    without_few,
    y_axis,
)
from colloc_tui.views.comparisons import with_tests
from colloc_tui.views.content import (
    LOW_COVERAGE,
    Absent,
    Chart,
    Column,
    Scale,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.figures import figure_column, with_figure
from colloc_tui.views.learning import against_tokens, has_samples, tokens_of
from colloc_tui.views.links import DISPLAY
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def _label(axis: str, value: Any) -> str:
    return label_of(value) if axis == "measure" else AXES[axis].pattern.format(value)


def _cases(results: OpenResults, selection: Selection) -> tuple[pl.DataFrame, Column, list[str]]:
    """A row for each case, with its best measure; the figure's column; and notes.

    The column names the measure where that is a choice among several.
    """
    summary.require_gold(results)
    axes, figure = selection.varied_axes(), selection["figure"]
    settings = results.settings(selection).drop_nulls("gold")
    if settings.is_empty():
        raise Absent("No setting has candidates here. Try a lower threshold, or another context.")
    series: list[pl.Series] = []
    if figure == "precision":
        at_depth = selection.changed(n=(selection["depth"],), intervals=False)
        series, (column, *_) = at_n(results, at_depth, settings)
        settings = settings.with_columns(series)
    else:
        settings = with_figure(results, settings, figure)
    # Coverage is the same for all measures, so AP50 names the best of them.
    name = series[0].name if series else figure
    best = summary.best_of_each(results, summary.best_first(settings), axes, name, "measure")
    if figure != "precision":
        column = standard(figure)[0] if figure == "coverage" else figure_column(best, figure)
    # Gold standards are not rivals, so each one's cases are tested apart.
    apart = axes if axes[0] == "gold" else axes[1:]
    tested, column, notes = with_tests(results, selection, best, column, apart)
    has_several = selection["all_measures"] or len(selection.measures) != 1
    if has_several and "measure" not in axes and figure != "coverage":
        column = replace(column, measure="measure")
    series = [*(best[each.name] for each in series), *tested.drop(best.columns)]
    return summary.with_figures(best, series), column, [*summary.figure_notes(best, figure), *notes]


def _title(axes: list[str], column: Column) -> str:
    title = f"{column.title} by {' and '.join(axes)}"
    return f"{title}, for the best measure" if column.measure else title


def _present(results: OpenResults, cases: pl.DataFrame, axis: str) -> list[Any]:
    present = set(cases[axis])
    return [value for value in results.values(axis) if value in present]


def _to_draw(
    selection: Selection, cases: pl.DataFrame, column: Column
) -> tuple[pl.DataFrame, list[str]]:
    """The cases without the figures that rest on few pairs, and a note on that."""
    if selection["figure"] == "coverage":
        return cases, []
    return without_few(cases, column.name, column.judged or "candidates", selection)


def _scale(
    results: OpenResults, selection: Selection, column: Column, values: list[Floats]
) -> Scale:
    if (figure := selection["figure"]) == "coverage":
        return Scale(column.title, 0, 100, percent=True)
    return y_axis(
        column.title,
        whole_study(results, selection),
        "peak" if figure == "precision" else figure,
        values,
    )


def compare(results: OpenResults, selection: Selection) -> ViewContent:
    cases, column, notes = _cases(results, selection)
    drawn, left_out = _to_draw(selection, cases, column)
    along, *split = axes = selection.varied_axes()
    places = _present(results, cases, along)
    parts = [("", 0, drawn)]
    if split:
        axis, values = split[0], _present(results, cases, split[0])
        numbers = [results.values(axis).index(value) for value in values]
        styles = measure_styles(results, values) if axis == "measure" else numbers
        parts = [
            (_label(axis, value), style, drawn.filter(pl.col(axis) == value))
            for value, style in zip(values, styles, strict=True)
        ]
    series = tuple(case_series(*part, places, along, column) for part in parts)
    x = Scale.of_categories(along, [_label(along, value) for value in places])
    y = _scale(results, selection, column, tops(series))
    chart = Chart(_title(axes, column), selection["chart"], x, y, series)
    if along == "corpus" and selection["chart"] == "lines" and has_samples(results, places):
        title = _title(["corpus size in tokens", *split], column)
        chart = against_tokens(results, replace(chart, title=title), places)
    columns = [*standard(*dict.fromkeys([*axes, "measure"])), replace(column, measure=None)]
    if column.name != "coverage":
        columns += standard("coverage")
    if "corpus" in axes and has_samples(results, cases["corpus"]):
        cases = cases.with_columns(tokens_of(results, cases))
        columns.insert(len(axes), *standard("tokens"))
    status = "1 case" if cases.height == 1 else f"{cases.height:,} cases"
    return ViewContent(Table(cases, tuple(columns)), chart, status, notes + left_out)


def grid(results: OpenResults, selection: Selection) -> ViewContent:
    cases, column, notes = _cases(results, selection)
    down, across = selection.varied_axes()
    rows, values = _present(results, cases, down), _present(results, cases, across)
    frame = pl.DataFrame({down: rows})
    drawn = _to_draw(selection, cases, column)[0][column.name].to_numpy()
    heat = 0, _scale(results, selection, column, [drawn]).high
    folded = [name for name in (LOW_COVERAGE, column.measure, column.judged) if name]
    columns, companions = standard(down), []
    for value in values:
        part = cases.filter(pl.col(across) == value)
        aligned = frame[[down]].join(part, down, "left", maintain_order="left")
        name = f"{across}={value}"
        frame = frame.with_columns(aligned[column.name].alias(name))
        companions += [aligned[each].alias(f"{each}[{value}]") for each in folded]
        companions.append(aligned.select(*AXES).to_struct(DISPLAY + name))
        columns.append(
            Column(
                name,
                _label(across, value),
                "percent",
                marks=tuple((f"{mark}[{value}]", sign) for mark, sign in column.marks),
                judged=column.judged and f"{column.judged}[{value}]",
                measure=column.measure and f"{column.measure}[{value}]",
                heat=heat,
            )
        )
    title = _title([down, across], column)
    chart = Chart(title, "heat", Scale(across, 0, len(values)), Scale(down, 0, len(rows)))
    return ViewContent(Table(frame.with_columns(companions), tuple(columns)), chart, title, notes)
