"""A chart as lines of Rich segments."""

from dataclasses import replace

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from colloc_tui.render.line_chart import line_chart
from colloc_tui.render.points import chart_decimals, error_bars, largest
from colloc_tui.render.terminal_style import BOLD, DIM, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.views.content import Chart, Series

NARROWEST_BAR = 6


def text_chart(chart: Chart, terminal: TerminalStyle, width: int, height: int) -> list[Line]:
    """Bars for which there is no room are drawn as lines."""
    axes = f"{chart.y.label} against {chart.x.label}" if chart.kind == "curves" else chart.y.label
    head = [
        [Segment(" " + terminal.text(chart.title), BOLD), Segment(terminal.text(f" · {axes}"), DIM)]
    ]
    if chart.kind != "curves":
        head += _legend(chart, terminal, width)
    height -= len(head)
    if chart.kind == "bars":
        if bars := _bars(chart, terminal, width, height):
            return head + bars
        chart = replace(chart, kind="lines")
    return head + line_chart(chart, terminal, width, height)


def _legend(chart: Chart, terminal: TerminalStyle, width: int) -> list[Line]:
    lines: list[Line] = []
    for series in (series for series in chart.series if series.label):
        sign = Segment(f" {terminal.sign(series.style)} ", terminal.style(series.style))
        entry = [sign, Segment(terminal.text(series.label) + " ")]
        if not lines or Segment.get_line_length(lines[-1] + entry) > width:
            lines.append([])
        lines[-1] += entry
    return lines


def _bars(chart: Chart, terminal: TerminalStyle, width: int, height: int) -> list[Line] | None:
    """A category's bars stand under each other if they fit, and else side by side."""
    names = [terminal.text(name) for name in chart.x.categories]
    margin = min(max(map(cell_len, names)), width // 3) + 2
    stacked = len(names) * len(chart.series) <= height
    room = (width - margin) // (1 if stacked else len(chart.series))
    captions = (series.caption(point) for series in chart.series for point in range(len(series.x)))
    length = room - len("o  100.0") - max((cell_len(terminal.text(c)) for c in captions), default=0)
    if len(names) > height or length < NARROWEST_BAR:
        return None
    scale = length / max(chart.y.high, largest(*(error_bars(each)[1] for each in chart.series)))
    decimals = chart_decimals(chart)
    lines: list[Line] = []
    for place, name in enumerate(names):
        bars = [_bar(series, place, scale, decimals, terminal) for series in chart.series]
        bars = [Segment.adjust_line_length(bar, room) for bar in bars]
        rows = bars if stacked else [[segment for bar in bars for segment in bar]]
        for index, row in enumerate(rows):
            lines.append(
                [Segment(set_cell_size(f" {'' if index else name}", margin - 1) + " "), *row]
            )
        if len(names) * (len(rows) + 1) <= height + 1 and len(rows) > 1:
            lines.append([])
    return lines[:height]


def _bar(series: Series, place: int, scale: float, decimals: int, terminal: TerminalStyle) -> Line:
    sign = Segment(f"{terminal.sign(series.style)} ", terminal.style(series.style))
    for point in np.flatnonzero((series.x == place) & ~np.isnan(series.y)):
        value = series.y[point]
        bar = ("#" if terminal.ascii else "▇") * round(value * scale)
        low, high = (ends[point] * scale for ends in error_bars(series))
        if np.isfinite(low):
            bar = terminal.text(_with_error_bar(bar, round(low), round(high)))
        text = terminal.text(f" {value:.{decimals}f}{series.caption(int(point))}")
        return [sign, Segment(bar, terminal.style(series.style)), Segment(text)]
    return [sign, Segment(terminal.text("–"), DIM)]


def _with_error_bar(bar: str, low: int, high: int) -> str:
    """Nothing is added where both ends fall into one cell."""
    first, last = max(low - 1, 0), high - 1
    if last <= first:
        return bar
    cells = list(bar.ljust(high, "─"))
    cells[first], cells[last] = "├", "┤"
    return "".join(cells)
