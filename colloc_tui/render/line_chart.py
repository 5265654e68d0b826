"""Curves and lines in a terminal: the canvas, with its axes, guides and signs."""

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from colloc_tui.measures.cells import Floats
from colloc_tui.render.canvas import Stroke, draw
from colloc_tui.render.points import error_bars
from colloc_tui.render.ruler import Ruler
from colloc_tui.render.terminal_style import BOLD, DIM, PLAIN, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.views.content import Chart, Series

MARGIN = 5  # the y labels and their axis
# A cell's ink is the number of its stroke, or one of these. They count from the end of the styles.
_CURSOR, _GUIDE = -3, -2


def line_chart(chart: Chart, terminal: TerminalStyle, width: int, height: int) -> list[Line]:
    rows = max(height - 2, 2)
    plot = _Plot(chart, terminal, _x_ruler(chart, width), Ruler.fit(chart.y, rows, 2 + rows // 24))
    plot.add_guides()
    for index in reversed(range(len(chart.series))) if chart.kind != "curves" else ():
        plot.add_error_bars(index)
    for index in reversed(range(len(chart.series))):
        plot.add_signs(index)
    return [*plot.rows(), *plot.x_axis()]


def share_at(chart: Chart, width: int, column: int) -> float:
    """How far along the x axis a column of the chart lies, for a click."""
    return (column - MARGIN + 1) / _x_ruler(chart, width).length


def _x_ruler(chart: Chart, width: int) -> Ruler:
    return Ruler.fit(chart.x, max(width - MARGIN - 1, 4), max(7, width // 16))


class _Plot:
    """The characters inside the axes, and the ink of each. Row 0 is the lowest."""

    def __init__(self, chart: Chart, terminal: TerminalStyle, x: Ruler, y: Ruler) -> None:
        self.chart, self.terminal, self.x, self.y = chart, terminal, x, y
        strokes = [self._stroke(series) for series in chart.series]
        self.styles = [terminal.style(series.style) for series in chart.series]
        for series in chart.series:
            if series.band and chart.kind == "curves":
                places, *ends = series.band
                strokes += [self._dotted(places, end, "braille", ".", 1) for end in ends]
                self.styles += [terminal.style(series.style)] * len(ends)
        self.styles += [BOLD, DIM, PLAIN]
        self.characters, self.inks = draw(strokes, x.cells, y.cells)

    def _stroke(self, series: Series) -> Stroke:
        if series.dashed and len(series.x):
            return self._dotted(series.x, series.y, "•", ":", 1.5)
        marker = "braille"
        if self.terminal.ascii:
            marker = "." if self.chart.kind == "lines" else self.terminal.sign(series.style)
        return Stroke(self.x.share(series.x), self.y.share(series.y), marker)

    def _dotted(self, x: Floats, y: Floats, dot: str, ascii_dot: str, columns: float) -> Stroke:
        """A dot every so many columns."""
        places = self.chart.x.from_unit(np.arange(0, 1, columns / self.x.length))
        heights = self.y.share(np.interp(places, x, y, np.nan, np.nan))
        marker = ascii_dot if self.terminal.ascii else dot
        return Stroke(self.x.share(places), heights, marker, joined=False)

    def add_guides(self) -> None:
        """They lie behind the curves, and fill only empty cells."""
        chart, text = self.chart, self.terminal.text
        if chart.baseline is not None and (row := int(self.y.cell(chart.baseline))) >= 0:
            self._name_baseline(row)
        for ruler, value, sign, ink in (
            (self.x, chart.cursor, "│", _CURSOR),
            (self.x, chart.x_mark, "┊", _GUIDE),
            (self.y, chart.baseline, "┄", _GUIDE),
            (self.y, chart.y_mark, "┄", _GUIDE),
        ):
            if value is not None and (cell := int(ruler.cell(value))) >= 0:
                line = np.s_[:, cell] if ruler is self.x else np.s_[cell, :]
                is_empty = (self.characters[line] == " ") & (self.inks[line] != _GUIDE)
                self.characters[line][is_empty], self.inks[line][is_empty] = text(sign), ink

    def _name_baseline(self, row: int) -> None:
        """At an end of the line if no curve is in the way, or else nearby, with an arrow."""
        for near in sorted(range(self.y.cells), key=lambda other: abs(other - row - 0.1)):
            sign = "┄↓↑"[np.sign(near - row)]
            label = self.terminal.text(f" {self.chart.baseline_label} {sign}")
            for place in (np.s_[near, -len(label) :], np.s_[near, : len(label)]):
                if "".join(self.characters[place]) == " " * len(label):
                    self.characters[place], self.inks[place] = list(label), _GUIDE
                    return

    def add_error_bars(self, index: int) -> None:
        """One that goes beyond the top of the chart has no end there."""
        series = self.chart.series[index]
        lows, highs = error_bars(series)
        bars = zip(self.x.cell(series.x), self.y.cell(lows), self.y.cell(highs), strict=True)
        for column, low, high in bars:
            if column >= 0 and low >= 0 and low != high:
                signs = "┴" + ("│" * (high - low - 1) + "┬" if high > 0 else "│" * self.y.cells)
                signs = self.terminal.text(signs)[: self.y.cells - low]
                place = np.s_[low : low + len(signs), column]
                self.characters[place], self.inks[place] = list(signs), index

    def add_signs(self, index: int) -> None:
        """Signs tell the series apart without colour: three on a curve, and else on each point."""
        series = self.chart.series[index]
        x, y = series.x, series.y
        if self.chart.kind == "curves" and len(x):
            first, last = self.chart.x.to_unit(x[[0, -1]]).clip(0, 1)
            staggered = (np.arange(3) + (index + 0.5) / len(self.chart.series)) / 3.5
            places = self.chart.x.from_unit(first + (last - first) * staggered)
            points = np.minimum(x.searchsorted(places), len(x) - 1)
            x, y = x[points], y[points]
        for point, (row, column) in enumerate(zip(self.y.cell(y), self.x.cell(x), strict=True)):
            if row >= 0 and column >= 0:
                signs = self.terminal.sign(series.style) + series.mark(point)
                signs += self.terminal.text("†") * ("†" in series.caption(point))
                place = np.s_[row, column : column + len(signs)]
                self.characters[place] = list(signs[: self.x.cells - column])
                self.inks[place] = index

    def rows(self) -> list[Line]:
        """From the top down, with a segment for each run of one ink."""
        labels, width = self.y.labels(), self.x.cells
        margins = (f"{labels[row]}┤" if row in labels else "│" for row in range(self.y.cells))
        lines = [[Segment(self.terminal.text(margin).rjust(MARGIN), DIM)] for margin in margins]
        text = self.characters.tobytes().decode("utf-32")
        starts = np.flatnonzero(np.diff(self.inks, prepend=len(self.styles))).tolist()
        inks = self.inks.ravel()[starts].tolist()
        for start, end, ink in zip(starts, [*starts[1:], len(text)], inks, strict=True):
            lines[start // width].append(Segment(text[start:end], self.styles[ink]))
        return lines[::-1]

    def x_axis(self) -> list[Line]:
        terminal, width, ticks = self.terminal, self.x.cells, self.x.labels()
        line = [Segment(terminal.text("─"), DIM)] * width
        labels = " " * (MARGIN - 2)
        room = max(width // len(ticks) - 1, 3) if self.chart.x.categories else width
        for column, label in ticks.items():
            if column >= 0:
                line[column] = Segment(terminal.text("┬"), DIM)
            size = min(cell_len(terminal.text(label)), room)
            start = MARGIN + min(column - size // 2, width + 1 - size)
            if start > cell_len(labels):
                labels = set_cell_size(labels, start) + set_cell_size(terminal.text(label), size)
        for value, style in self.chart.ticks:
            if (column := int(self.x.cell(value))) >= 0:
                line[column] = Segment(terminal.sign(style), terminal.style(style))
        corner = Segment(terminal.text("0└").rjust(MARGIN), DIM)
        return [list(Segment.simplify([corner, *line])), [Segment(labels, DIM)]]
