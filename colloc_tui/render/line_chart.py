"""Curves and lines in a terminal: the canvas, with its axes, guides and signs."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from colloc_tui.measures.cells import Floats
from colloc_tui.render.canvas import Stroke, draw
from colloc_tui.render.terminal_style import BOLD, DIM, PLAIN, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.views.content import Chart, Scale

MARGIN = 5  # the y labels and their axis
Grid = list[list[tuple[str, Style]]]


def to_unit(axis: Scale, values: ArrayLike) -> Floats:
    scale = np.log10 if axis.log else np.asarray
    with np.errstate(all="ignore"):
        low, high = scale(axis.low), scale(axis.high)
        return np.asarray((scale(values) - low) / (high - low), np.float64)


def from_unit(axis: Scale, share: float) -> float:
    if axis.log:
        return float(axis.low * (axis.high / axis.low) ** share)
    return axis.low + share * (axis.high - axis.low)


def ticks(axis: Scale, most: int) -> list[tuple[float, str]]:
    if axis.categories:
        return [(place, label) for place, label in enumerate(axis.categories)]
    if axis.log:
        factors = (1, 2, 5) if most >= 3 * np.log10(axis.high / axis.low) else (1,)
        values = [factor * 10.0**power for power in range(13) for factor in factors]
    else:
        steps = (factor * 10.0**power for power in range(-1, 13) for factor in (1, 2, 5))
        step = next(step for step in steps if axis.high / step <= max(most, 1))
        values = (np.arange(int(axis.high / step + 1e-9) + 1) * step).tolist()
    return [(value, _short(value)) for value in values if axis.low <= value <= axis.high + 1e-9]


def _short(value: float) -> str:
    return (
        f"{value / 1e6:g}M"
        if value >= 1e6
        else f"{value / 1e3:g}k"
        if value >= 1e4
        else f"{value:g}"
    )


@dataclass(frozen=True)
class _Plot:
    chart: Chart
    terminal: TerminalStyle
    width: int
    height: int

    def column(self, x: float) -> int | None:
        return _cell(float(to_unit(self.chart.x, x)), self.width)

    def row(self, y: float) -> int | None:
        cell = _cell(float(to_unit(self.chart.y, y)), self.height)
        return None if cell is None else self.height - 1 - cell

    def canvas(self) -> Grid:
        chart, terminal = self.chart, self.terminal
        strokes, styles = [], []
        # The first series is drawn last, and so lies on top.
        for series in reversed(chart.series):
            if series.band:
                x, *ends = series.band
                dot = "." if terminal.ascii else "braille"
                strokes += [self._stroke(x[::2], end[::2], dot, joined=False) for end in ends]
                styles += [terminal.style(series.style) + DIM] * 2
        for series in reversed(chart.series):
            marker = "braille"
            if terminal.ascii:
                marker = "." if chart.kind == "lines" else terminal.sign(series.style)
            x, y = series.x, series.y
            if series.dashed and len(x):
                places = [from_unit(chart.x, s) for s in np.arange(0, 1, 1.5 / self.width)]
                x, y = np.array(places), np.interp(places, x, y, np.nan, np.nan)
                marker = ":" if terminal.ascii else "•"
            strokes.append(self._stroke(x, y, marker, joined=not series.dashed))
            styles.append(terminal.style(series.style))
        cells = draw(strokes, self.width, self.height)
        grid = [[(c, PLAIN if s is None else styles[s]) for c, s in line] for line in cells]
        self._add_guides(grid)
        self._add_signs(grid)
        return grid

    def _stroke(self, x: Floats, y: Floats, marker: str, joined: bool) -> Stroke:
        return Stroke(to_unit(self.chart.x, x), to_unit(self.chart.y, y), marker, joined)

    def _add_guides(self, grid: Grid) -> None:
        chart = self.chart
        guides: list[tuple[int, int, str, Style]] = []
        for x, sign, style in ((chart.cursor, "│", BOLD), (chart.x_mark, "┊", DIM)):
            if x is not None and (column := self.column(x)) is not None:
                guides += [(row, column, sign, style) for row in range(self.height)]
        for y, name in ((chart.baseline, " baseline ┄┄"), (chart.y_mark, "")):
            if y is not None and (row := self.row(y)) is not None:
                end = grid[row][-len(name) :]
                text = (name if all(c == " " for c, _ in end) else "").rjust(self.width, "┄")
                guides += [(row, column, text[column], DIM) for column in range(self.width)]
        for row, column, sign, style in guides:
            if grid[row][column][0] == " ":
                grid[row][column] = self.terminal.text(sign), style

    def _add_signs(self, grid: Grid) -> None:
        """A few signs on each curve tell them apart without colour."""
        count = len(self.chart.series)
        for index, series in reversed(list(enumerate(self.chart.series))):
            points = np.arange(len(series.x))
            if self.chart.kind == "curves" and len(points):
                first, last = to_unit(self.chart.x, series.x[[0, -1]]).clip(0, 1)
                shares = first + (last - first) * (np.arange(3) + (index + 0.5) / count) / 3.5
                places = [from_unit(self.chart.x, share) for share in shares]
                points = np.searchsorted(series.x, places).clip(max=len(points) - 1)
            for point in points:
                row, column = self.row(series.y[point]), self.column(series.x[point])
                if row is not None and column is not None:
                    grid[row][column] = (
                        self.terminal.sign(series.style),
                        self.terminal.style(series.style),
                    )
                    marked = series.captions and series.captions[point].startswith("*")
                    if marked and column + 1 < self.width:
                        grid[row][column + 1] = "*", self.terminal.style(series.style)

    def x_axis(self) -> list[Line]:
        line = [(self.terminal.text("─"), DIM)] * self.width
        labels = " " * (MARGIN - 2)
        marks = ticks(self.chart.x, self.width // 8)
        room = max(self.width // len(marks) - 1, 3) if self.chart.x.categories else self.width
        for value, label in marks:
            column = self.column(value) or 0
            line[column] = self.terminal.text("┬"), DIM
            label = self.terminal.text(label)
            label = set_cell_size(label, min(cell_len(label), room))
            start = min(
                MARGIN + column - cell_len(label) // 2, MARGIN + self.width - cell_len(label)
            )
            if start > cell_len(labels):
                labels += " " * (start - cell_len(labels)) + label
        for value, style in self.chart.ticks:
            if (marked := self.column(value)) is not None:
                line[marked] = self.terminal.sign(style), self.terminal.style(style)
        corner = Segment(self.terminal.text("└").rjust(MARGIN), DIM)
        return [[corner, *_segments(line)], [Segment(labels, DIM)]]


def _cell(share: float, cells: int) -> int | None:
    return min(int(share * cells), cells - 1) if 0 <= share <= 1 + 1e-9 else None


def _segments(cells: list[tuple[str, Style]]) -> Line:
    runs = groupby(cells, lambda cell: id(cell[1]))
    return [Segment("".join(c for c, _ in run), run[0][1]) for run in (list(r) for _, r in runs)]


def line_chart(chart: Chart, terminal: TerminalStyle, width: int, height: int) -> list[Line]:
    plot = _Plot(chart, terminal, max(width - MARGIN - 1, 4), max(height - 2, 2))
    labels = {plot.row(value): label for value, label in ticks(chart.y, max(plot.height // 4, 5))}
    lines = []
    for row, cells in enumerate(plot.canvas()):
        margin = f"{labels[row]}┤" if row in labels else "│"
        lines.append([Segment(terminal.text(margin).rjust(MARGIN), DIM), *_segments(cells)])
    return [*lines, *plot.x_axis()]
