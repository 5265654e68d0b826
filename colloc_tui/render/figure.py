"""Charts for print, drawn with matplotlib."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from colloc_tui.errors import InputError
from colloc_tui.printing import printable
from colloc_tui.render.cells import cell_texts
from colloc_tui.render.terminal_style import PRINT_COLOURS
from colloc_tui.views.content import LOW_COVERAGE_NOTE, Chart, Series, SignNote, Table, ViewContent

try:
    import matplotlib
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError:
    raise InputError(
        "Figures need matplotlib. Install it beside colloc-tui: pip install matplotlib"
    ) from None

_MARKERS = "os^Dv*PX<>h"
_HATCHES = ("", "////", "....", "xxxx")
_GUIDE = "0.45"
MOST_CAPTIONS = 32
DPI = 300


@contextmanager
def _print_style() -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        style = matplotlib.rcParams
        style["text.parse_math"] = False  # a word with $ in it is no formula
        style["pdf.fonttype"] = 42  # publishers refuse the default, Type 3
        style["svg.fonttype"] = "none"
        style["font.size"] = 9
        style["axes.spines.top"] = style["axes.spines.right"] = False
        yield


def make_figure(content: ViewContent) -> Figure:
    chart = content.require_chart()
    with _print_style():
        figure = Figure((6.3, 4.2), layout="constrained")
        axes = figure.subplots()
        if chart.kind == "heat":
            _heat(figure, axes, content.table)
        else:
            _plot(figure, axes, chart)
        status = content.status if chart.kind == "curves" else ""
        lines = filter(None, (chart.title, content.setting, status))
        figure.suptitle("\n".join(map(printable, lines)), fontsize=9)
        if notes := [
            n for n in content.notes if n == LOW_COVERAGE_NOTE or not isinstance(n, SignNote)
        ]:
            figure.supxlabel("\n".join(map(printable, notes)), fontsize=7, wrap=True)
        return figure


def figure_bytes(content: ViewContent, format: str) -> bytes:
    image = io.BytesIO()
    with _print_style():
        make_figure(content).savefig(image, format=format, dpi=DPI)
    return image.getvalue()


def _colour(style: int) -> str:
    return PRINT_COLOURS[style % len(PRINT_COLOURS)]


def _marker(style: int) -> str:
    return _MARKERS[style % len(_MARKERS)]


def _plot(figure: Figure, axes: Axes, chart: Chart) -> None:
    handles, labels = [], []
    for index, series in enumerate(chart.series):
        draw = _bars if chart.kind == "bars" else _line
        handles.append(draw(axes, chart, series, index))
        labels.append(printable(series.label + series.remark))
    if chart.baseline is not None:
        handles.append(axes.axhline(chart.baseline, color=_GUIDE, lw=0.8, ls="--"))
        labels.append(chart.baseline_label)
    for value, guide in ((chart.x_mark, axes.axvline), (chart.y_mark, axes.axhline)):
        if value is not None:
            guide(value, color=_GUIDE, lw=0.8, ls=":")
    for value, style in chart.ticks:
        axes.plot(value, chart.y.high / 50, _marker(style), color=_colour(style), ms=3)
    # Bars carry their figures on top.
    top = chart.y.high * (1.15 if chart.kind == "bars" else 1.02)
    axes.set(xscale="log" if chart.x.log else "linear", xlim=(chart.x.low, chart.x.high))
    axes.set(xlabel=chart.x.label, ylabel=chart.y.label, ylim=(chart.y.low, top))
    if not (chart.x.percent or chart.x.categories):
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
    axes.grid(axis="y", color="0.92")
    axes.set_axisbelow(True)
    if names := [printable(name) for name in chart.x.categories]:
        crowded = len(names) * max(map(len, names)) > 55
        slant, side = (35, "right") if crowded else (0, "center")
        axes.set_xticks(range(len(names)), names, rotation=slant, ha=side)
    if any(labels):
        figure.legend(handles, labels, loc="outside right center", frameon=False)


def _captions(chart: Chart, series: Series) -> list[str]:
    """Where there are too many to read, only the sign for low coverage is left."""
    if len(chart.series) * max(len(chart.x.categories), len(series.x)) > MOST_CAPTIONS:
        return [series.mark(point) for point in range(len(series.x))]
    return [
        printable(f"{y:.1f}{series.caption(at)}" if chart.kind == "bars" else series.caption(at))
        for at, y in enumerate(series.y)
    ]


def _line(axes: Axes, chart: Chart, series: Series, index: int) -> Artist:
    colour = _colour(series.style)
    if series.band:
        axes.fill_between(*series.band, color=colour, alpha=0.15, lw=0)
    spacing = (0.2 * index / len(chart.series), 0.2) if len(series.x) > 50 else None
    (line,) = axes.plot(
        series.x,
        series.y,
        color=colour,
        lw=1.3,
        ls="--" if series.dashed else "-",
        marker=_marker(series.style),
        ms=4,
        markevery=spacing if np.isfinite(series.y).sum() > 1 else None,
    )
    for x, y, caption in zip(series.x, series.y, _captions(chart, series), strict=False):
        if caption:  # an empty one would be laid out too, for each of a curve's points
            axes.annotate(caption, (x, y), (2, 3), textcoords="offset points", fontsize=7)
    return line


def _bars(axes: Axes, chart: Chart, series: Series, index: int) -> Artist:
    width = 0.8 / len(chart.series)
    places = series.x - 0.4 + width * (index + 0.5)
    # Bars have no signs, so one whose colour is taken is hatched.
    alike = sum(_colour(other.style) == _colour(series.style) for other in chart.series[:index])
    hatch = _HATCHES[alike % len(_HATCHES)]
    bars = axes.bar(places, series.y, width, color=_colour(series.style), hatch=hatch)
    angle = 90 if len(chart.series) * len(chart.x.categories) > 8 else 0
    axes.bar_label(bars, _captions(chart, series), fontsize=6, rotation=angle, padding=2)
    return bars.patches[0]


def _heat(figure: Figure, axes: Axes, table: Table) -> None:
    first, *columns = table.columns
    low, high = columns[0].heat or (0, 1)
    values = table.frame[[column.name for column in columns]].to_numpy().astype(np.float64)
    figure.set_size_inches(max(6.3, 0.4 * len(columns)), max(3, 1.6 + 0.28 * len(values)))
    axes.imshow(values, cmap="Blues", vmin=low, vmax=high, aspect="auto")
    size = 5.5 if len(columns) > 10 else 7
    for x, column in enumerate(columns):
        for y, text in enumerate(cell_texts(table, column)):
            ink = "white" if values[y, x] > low + 0.6 * (high - low) else "black"
            axes.text(x, y, printable(text.strip()), ha="center", va="center", size=size, color=ink)
    titles = [printable(column.title) for column in columns]
    axes.set_xticks(range(len(columns)), titles, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(values)), map(printable, cell_texts(table, first)))
    axes.spines[:].set_visible(False)
