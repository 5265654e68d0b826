"""Curves, and points that are joined by lines."""

from itertools import pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator
from matplotlib.transforms import Bbox

from colloc_tui.measures.cells import Floats
from colloc_tui.printing import printable
from colloc_tui.render.figures.style import (
    GUIDE,
    POINTS_IN_CM,
    colour,
    marker,
    text_width,
    wrapped,
)
from colloc_tui.render.look import Look
from colloc_tui.render.points import error_bars
from colloc_tui.views.content import Chart, Series

# In grey, these and the markers tell the lines apart.
_DASHES = ((), (4, 1.2), (1, 1), (5, 1, 1, 1))
_MARKERS_ON_CURVE = 5
ROUND_STEPS = (1, 2, 5, 10)


def draw_lines(axes: Axes, chart: Chart, look: Look) -> list[tuple[Artist, str]]:
    """Returns the entries of the legend."""
    entries = [
        (_line(axes, chart, index, look), series.label + series.remark)
        for index, series in enumerate(chart.series)
    ]
    if chart.baseline is not None:
        line = axes.axhline(chart.baseline, color=GUIDE, lw=0.7, dashes=(7, 3), zorder=1)
        entries.append((line, chart.baseline_label))
    for value, guide in ((chart.x_mark, axes.axvline), (chart.y_mark, axes.axhline)):
        if value is not None:
            guide(value, color=GUIDE, lw=0.7, ls=":", zorder=1)
    for value, style in chart.ticks:
        axes.plot(value, chart.y.high / 50, marker(style), color=colour(style), ms=2.5)
    axes.set(xscale="log" if chart.x.log else "linear", xlim=(chart.x.low, chart.x.high))
    axes.set(xlabel=chart.x.label, ylabel=chart.y.label, ylim=(chart.y.low, chart.y.high))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=ROUND_STEPS))
    axes.grid(axis="y", color="0.92", lw=0.5)
    _x_ticks(axes, chart, look)
    return entries


def _x_ticks(axes: Axes, chart: Chart, look: Look) -> None:
    room, size = (look.width - 1.5) * POINTS_IN_CM, look.font_size
    if chart.x.categories:
        names = [wrapped(name, room / 2.5, size) for name in chart.x.categories]
        slot = room / len(names)
        widths = [text_width(name, size) for name in names]
        if max(map(sum, pairwise([0, *widths]))) / 2 + 4 <= slot:
            axes.set_xticks(range(len(names)), names)
        elif slot >= 2 * size:
            axes.set_xticks(range(len(names)), names, rotation=35, ha="right")
            axes.tick_params(axis="x", pad=1)
        else:
            axes.set_xticks(range(len(names)), names, rotation=90)
        return
    most = max(2, min(8, int(room / (text_width(f"{chart.x.high:,.0f}", size) + 2 * size))))
    if chart.x.log:
        between = (1, 2, 5) if 3 * np.log10(chart.x.high / chart.x.low) <= most else (1,)
        axes.xaxis.set_major_locator(LogLocator(subs=between, numticks=most + 3))
    else:
        axes.xaxis.set_major_locator(
            MaxNLocator(most, steps=ROUND_STEPS, integer=not chart.x.percent)
        )
    if not chart.x.percent:
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")


def _places(chart: Chart, index: int) -> Floats:
    """Points with error bars stand a little apart, or one bar would hide the others."""
    x, count = chart.series[index].x, len(chart.series)
    if chart.kind == "curves" or not any(series.band for series in chart.series):
        return x
    step = min(0.015, 0.5 / count / max(len(chart.x.categories), 6))
    return np.asarray(chart.x.from_unit(chart.x.to_unit(x) + (index - (count - 1) / 2) * step))


def _line(axes: Axes, chart: Chart, index: int, look: Look) -> Artist:
    series, x = chart.series[index], _places(chart, index)
    ink, size = colour(series.style), look.font_size / 2
    dashes = _DASHES[index % len(_DASHES)]
    if any(each.dashed for each in chart.series):
        dashes = _DASHES[series.dashed]
    (line,) = axes.plot(x, series.y, color=ink, lw=1, marker=marker(series.style), ms=size)
    line.set(dashes=dashes, markeredgewidth=0.7)
    if chart.kind == "curves":
        line.set_markevery(_marked(chart, series, index))
        if series.band:
            axes.fill_between(*series.band, color=ink, alpha=0.18, lw=0)
        return line
    if series.band:
        low, high = error_bars(series)
        middle, half = (low + high) / 2, (high - low) / 2
        axes.errorbar(x, middle, half, fmt="none", ecolor=ink, lw=0.6, capsize=1.5, capthick=0.6)
    if any(series.low):
        is_low = np.array(series.low, bool)
        open_markers = Line2D(x[is_low], series.y[is_low], ls="", marker=marker(series.style))
        open_markers.set(ms=size, mfc="white", mec=ink, mew=0.7, zorder=3)
        axes.add_line(open_markers)
    return line


def _marked(chart: Chart, series: Series, index: int) -> list[int]:
    """A few points in sight. Each curve has its own places, as curves often lie together."""
    seen = np.flatnonzero(np.isfinite(series.y) & (series.x <= chart.x.high))
    if len(seen) <= _MARKERS_ON_CURVE:
        return list(map(int, seen))
    along = chart.x.to_unit(series.x[seen])
    shares = (np.arange(_MARKERS_ON_CURVE) + (index + 0.5) / len(chart.series)) / _MARKERS_ON_CURVE
    return list(map(int, seen[along.searchsorted(along[0] + shares * (along[-1] - along[0]))]))


def label_points(axes: Axes, chart: Chart, look: Look) -> None:
    """Each label takes the side where it hides least. The axes must have their final size."""
    size, scale = look.font_size - 1, axes.figure.dpi / 72
    taken, labels = [], []
    for index, series in enumerate(chart.series):
        points = np.column_stack([_places(chart, index), series.y])
        dots = axes.transData.transform(points) / scale
        between = np.linspace(dots[:-1], dots[1:], 12).reshape(-1, 2)
        taken += [_box(dot[0], dot[1], 1.5, 1.5) for dot in between if np.isfinite(dot).all()]
        for x, low, high in zip(points[:, 0], *error_bars(series), strict=True):
            if np.isfinite(low):
                taken.append(
                    Bbox(axes.transData.transform([(x, low), (x, high)]) / scale).padded(1)
                )
        for point, dot, caption in zip(points, dots, series.captions, strict=False):
            if np.isfinite(dot).all():
                taken.append(_box(dot[0], dot[1], 5, 5))
                labels += [(point, dot, printable(caption.strip()))] if caption.strip() else []
    frame = Bbox(axes.bbox.get_points() / scale).padded(2)
    for point, dot, text in labels:
        width = text_width(text, size)
        across, up = width / 2 + 2.5, size / 2 + 2.5
        sides = [(x * across, y * up) for y in (1, -1, 0) for x in (0, 1, -1) if x or y]
        boxes = [_box(dot[0] + x, dot[1] + y, width, size) for x, y in sides]
        costs = [
            sum(_shared(box, other) for other in taken) + 5 * (width * size - _shared(box, frame))
            for box in boxes
        ]
        best = int(np.argmin(np.round(costs, 3)))
        taken.append(boxes[best])
        label = axes.annotate(text, tuple(point), sides[best], textcoords="offset points")
        label.set(fontsize=size, ha="center", va="center", in_layout=False)


def _box(x: float, y: float, width: float, height: float) -> Bbox:
    return Bbox.from_bounds(x - width / 2, y - height / 2, width, height)


def _shared(one: Bbox, other: Bbox) -> float:
    (left, bottom), (right, top) = one.get_points()
    (x0, y0), (x1, y1) = other.get_points()
    return float(max(min(right, x1) - max(left, x0), 0) * max(min(top, y1) - max(bottom, y0), 0))
