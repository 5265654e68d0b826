"""Bars. They lie on their side, so that names and figures can be read in a narrow column."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from colloc_tui.printing import printable
from colloc_tui.render.figures.lines import ROUND_STEPS
from colloc_tui.render.figures.style import POINTS_IN_CM, colour, text_width, wrapped
from colloc_tui.render.fitting import has_labels
from colloc_tui.render.in_print import LOW_SIGN
from colloc_tui.render.look import Look
from colloc_tui.render.points import chart_decimals, error_bars
from colloc_tui.views.content import Chart

# The share of white in the colour, and a pattern: in grey, these tell the bars apart.
_FILLS = (
    *((0.3, ""), (0.85, ""), (0.5, "//////"), (0.9, "......"), (0.7, "xxxxxx"), (1, "\\" * 6)),
    *((0.4, "||||||"), (1, "++++++"), (0.3, "......"), (1, ""), (0.6, "ooo")),
)
_GAP = 2.5  # points between a bar and its label


def draw_bars(axes: Axes, chart: Chart, look: Look) -> list[tuple[Artist, str]]:
    """Returns the entries of the legend."""
    count, decimals, with_figures = (
        len(chart.series),
        chart_decimals(chart),
        has_labels(chart, look),
    )
    thickness = 1 / (count + 0.5)
    entries: list[tuple[Artist, str]] = []
    for index, series in enumerate(chart.series):
        places = series.x + (index - (count - 1) / 2) * thickness
        white, hatch = _FILLS[index % len(_FILLS)]
        red, green, blue = (each + (1 - each) * white for each in to_rgb(colour(series.style)))
        fill = Patch(facecolor=(red, green, blue), edgecolor="0.2", hatch=hatch, linewidth=0.4)
        entries.append((fill, series.label))
        drawn = np.flatnonzero(np.isfinite(series.y))
        for bar in axes.barh(places[drawn], series.y[drawn], thickness):
            bar.set(facecolor=(red, green, blue), edgecolor="0.2", hatch=hatch, linewidth=0.4)
        low, high = error_bars(series)
        if series.band:
            middle, half = (low + high) / 2, (high - low) / 2
            axes.errorbar(
                middle, places, xerr=half, fmt="none", c="k", lw=0.7, capsize=1.5, mew=0.7
            )
        for point in map(int, drawn):
            text = f"{series.y[point]:.{decimals}f}" if with_figures else ""
            text += LOW_SIGN * bool(series.mark(point))
            text += series.captions[point] if series.captions else ""
            if text:
                end = np.fmax(series.y[point], high[point]), places[point]
                label = axes.annotate(printable(text), end, (_GAP, 0), textcoords="offset points")
                label.set(fontsize=look.font_size - 1, va="center_baseline", in_layout=False)
    names = bar_names(chart, look)
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(chart.x.high, chart.x.low), xlim=(0, chart.y.high), xlabel=chart.y.label)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=ROUND_STEPS))
    return entries


def bar_names(chart: Chart, look: Look) -> list[str]:
    """Wrapped, so that most of the width is left for the bars."""
    room = 0.42 * look.width * POINTS_IN_CM
    return [wrapped(name, room, look.font_size) for name in chart.x.categories]


def make_room_for_labels(axes: Axes, chart: Chart) -> None:
    """Lengthens the axis until they all end inside it. The axes must have their final size."""
    length, end = axes.bbox.width * 72 / axes.figure.dpi, chart.y.high
    for label in axes.texts:
        taken = text_width(label.get_text(), float(label.get_fontsize())) + _GAP
        end = max(end, label.xy[0] / max(1 - taken / length, 0.2))  # type: ignore[attr-defined]
    ticks = MaxNLocator(6, steps=ROUND_STEPS).tick_values(0, end)
    # No tick stands beyond 100%, or where its number would reach over the edge.
    axes.set(xticks=[tick for tick in ticks if 0 <= tick <= min(0.96 * end, 100)], xlim=(0, end))
