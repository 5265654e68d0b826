"""A whole figure: its size, title and legend, around one kind of chart."""

import io
from math import ceil
from typing import TYPE_CHECKING

from colloc_tui.errors import InputError
from colloc_tui.render.figures.bars import bar_names, draw_bars, make_room_for_labels
from colloc_tui.render.figures.heat import draw_heat
from colloc_tui.render.figures.lines import draw_lines, label_points
from colloc_tui.render.figures.style import (
    POINTS_IN_CM,
    PrintFigure,
    print_style,
    text_width,
    wrapped,
)
from colloc_tui.render.fitting import BAR_HEIGHT, TALLEST, bar_slots, fitted
from colloc_tui.render.in_print import in_print
from colloc_tui.render.look import Look
from colloc_tui.views.content import Chart, ViewContent
from colloc_tui.views.selection import Selection

if TYPE_CHECKING:
    from matplotlib.artist import Artist

DPI = 300
_LEAST_AXES = 34  # points
_HANDLE, _HANDLE_GAP, _COLUMN_GAP = 2.4, 0.4, 0.9  # of the legend, in sizes of its font
# Without a date, the same figure is the same file.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def make_figure(content: ViewContent, selection: Selection, look: Look) -> PrintFigure:
    chart = fitted(content.require_chart(), selection, look)
    with print_style(look.font_size):
        figure = PrintFigure(layout="constrained")
        figure.font_size = look.font_size
        axes = figure.subplots()
        axes.set_axisbelow(True)
        if chart.kind == "heat":
            height = draw_heat(axes, in_print(content).table, look)
        else:
            entries = (draw_bars if chart.kind == "bars" else draw_lines)(axes, chart, look)
            height = _height(chart, look) + _legend(figure, entries, look)
        if look.title:
            # Curves that rest on a few judgements must not pass for more.
            judged = [part for part in content.status.split(" · ") if part.endswith(" judged")]
            setting = " · ".join(filter(None, (content.setting, *judged)))
            height += _title(figure, [chart.title, setting], look)
        figure.set_size_inches(look.width / 2.54, (look.height or height) / 2.54)
        empty = axes.get_position().bounds
        figure.draw_without_rendering()
        width, tall = (length * 72 / figure.dpi for length in axes.bbox.size)
        names = len(axes.get_yticks()) if chart.kind in ("bars", "heat") else 0
        least = names * (look.font_size - 1) or _LEAST_AXES
        # Where nothing fits, matplotlib leaves the axes as they were.
        if axes.get_position().bounds == empty or width < _LEAST_AXES or tall < least:
            raise InputError(
                "The figure is too small for its names and legend. Give a larger --size or its "
                "width alone, or choose fewer measures."
            )
        if chart.kind == "bars":
            make_room_for_labels(axes, chart)
        elif chart.kind == "lines":
            label_points(axes, chart, look)
        return figure


def figure_bytes(content: ViewContent, selection: Selection, look: Look, format: str) -> bytes:
    image = io.BytesIO()
    figure = make_figure(content, selection, look)
    # It is laid out already, which takes half of the time.
    figure.set_layout_engine("none")
    dpi = 2 * DPI if look.width < 11 else DPI
    figure.savefig(image, format=format, dpi=dpi, metadata=_METADATA.get(format))
    return image.getvalue()


def _height(chart: Chart, look: Look) -> float:
    """Of the axes with their labels, in centimetres."""
    if chart.kind != "bars":
        return 2.4 + 0.38 * look.width
    lines = max((name.count("\n") + 1 for name in bar_names(chart, look)), default=1)
    for_names = len(chart.x.categories) * (lines + 0.4) * 1.25 * look.font_size / POINTS_IN_CM
    for_bars = bar_slots(chart) * BAR_HEIGHT * look.font_size / 7
    return 1.1 + max(min(for_bars, TALLEST - 2), for_names, 1.6)


def _title(figure: PrintFigure, parts: list[str], look: Look) -> float:
    """Returns its height in centimetres."""
    room = look.width * POINTS_IN_CM - 12
    text = "\n".join(wrapped(part, room, look.font_size) for part in parts if part)
    figure.suptitle(text, fontsize=look.font_size)
    return ((text.count("\n") + 1) * 1.25 * look.font_size + 4) / POINTS_IN_CM


def _legend(figure: PrintFigure, entries: list[tuple["Artist", str]], look: Look) -> float:
    """Under the chart, in as many columns as fit. Returns its height in centimetres."""
    size, room = look.font_size - 0.5, look.width * POINTS_IN_CM - 10
    beside = (_HANDLE + _HANDLE_GAP + _COLUMN_GAP) * size
    handles = [handle for handle, label in entries if label]
    labels = [wrapped(label, room - beside, size) for _, label in entries if label]
    if not labels:
        return 0
    widths = [text_width(label, size) + beside for label in labels]
    for rows in range(1, len(labels) + 1):
        columns = ceil(len(labels) / rows)
        # matplotlib fills the first columns first, and makes those one entry longer.
        short, longer = divmod(len(labels), columns)
        starts = [index * short + min(index, longer) for index in range(columns + 1)]
        needed = sum(max(widths[starts[i] : starts[i + 1]]) for i in range(columns))
        if needed - _COLUMN_GAP * size <= room:
            break
    legend = figure.legend(
        handles,
        [" "] * len(labels),  # Older versions leave out a label that starts with _.
        loc="outside lower center",
        ncols=columns,
        fontsize=size,
        frameon=False,
        handlelength=_HANDLE,
        handletextpad=_HANDLE_GAP,
        columnspacing=_COLUMN_GAP,
        labelspacing=0.3,
        borderpad=0,
        borderaxespad=0.3,
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    lines = rows + sum(label.count("\n") for label in labels)
    return (lines * 1.35 * size + 6) / POINTS_IN_CM
