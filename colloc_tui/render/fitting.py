"""A chart for print. On screen its axes fit the whole study, and here what is drawn."""

from dataclasses import replace

import numpy as np

from colloc_tui.measures.cells import Floats
from colloc_tui.render.in_print import LOW_SIGN
from colloc_tui.render.look import Look
from colloc_tui.render.points import error_bars, largest
from colloc_tui.views.content import Chart, Scale, Series
from colloc_tui.views.selection import Selection

AS_GOOD_SIGN = "†"
_SPARE = 1.04
# What a label needs, in centimetres: of the height beside a bar, and of the area at a point.
BAR_HEIGHT = 0.3
_AREA_OF_LABEL = 3.5
_LEAST_BAR_HEIGHT = 0.21
AROUND_BARS = 2.2
TALLEST = 22


def fitted(chart: Chart, selection: Selection, look: Look) -> Chart:
    """The ends that the user has chosen stay."""
    if chart.kind == "heat":
        return chart
    series = [replace(each, remark=each.remark.replace("*", LOW_SIGN)) for each in chart.series]
    if not has_labels(chart, look):
        series = [_with_signs_only(each) for each in series]
    chart = replace(chart, series=tuple(series))
    if chart.kind == "curves" and not selection["x_max"]:
        end = largest(*(each.x[np.isfinite(each.y)] for each in series))
        chart = replace(chart, x=replace(chart.x, high=end)) if end > chart.x.low else chart
    if not selection["y_max"]:
        chart = replace(chart, y=_y_axis(chart))
    return replace(
        chart,
        x_mark=_in_sight(chart.x_mark, chart.x),
        y_mark=_in_sight(chart.y_mark, chart.y),
        baseline=_in_sight(chart.baseline, chart.y),
        ticks=tuple(tick for tick in chart.ticks if tick[0] <= chart.x.high),
    )


def has_labels(chart: Chart, look: Look) -> bool:
    """Whether there is room to write beside each bar or point."""
    if chart.kind == "bars":
        room = (look.height or TALLEST) - AROUND_BARS
        return room / bar_slots(chart) >= _LEAST_BAR_HEIGHT
    points = sum(int(np.isfinite(each.y).sum()) for each in chart.series if any(each.captions))
    return points * _AREA_OF_LABEL <= look.width * (look.height or 0.7 * look.width)


def bar_slots(chart: Chart) -> float:
    """The bars, and the gaps between their groups."""
    return max(len(chart.x.categories), 1) * (len(chart.series) + 0.5)


def _with_signs_only(series: Series) -> Series:
    return replace(series, captions=[AS_GOOD_SIGN * (AS_GOOD_SIGN in c) for c in series.captions])


def _in_sight(value: float | None, scale: Scale) -> float | None:
    return value if value is not None and scale.low <= value <= scale.high else None


def _heights(chart: Chart, series: Series) -> list[Floats]:
    if chart.kind != "curves":
        return [series.y, *error_bars(series)]
    lines = [(series.x, series.y), *([(series.band[0], series.band[2])] if series.band else [])]
    return [y[(x >= chart.x.low) & (x <= chart.x.high)] for x, y in lines]


def _y_axis(chart: Chart) -> Scale:
    heights = [each for series in chart.series for each in _heights(chart, series)]
    top = largest(*heights, np.array([chart.baseline or 0]))
    if not top:
        return chart.y
    if chart.kind != "lines":
        return replace(chart.y, high=top * _SPARE)
    # Unlike bars, points may stand on an axis that does not start at 0.
    bottom = float(np.nanmin(np.concatenate(heights)))
    margin = 0.12 * max(top - bottom, 0.1 * top)
    low = bottom - margin if bottom > top / 3 else 0
    return replace(chart.y, low=low, high=min(top + margin, 100 * _SPARE))
