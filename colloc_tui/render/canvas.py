"""Lines on a grid of characters. The only module that calls plotext.

plotext aborts the process on NaN, infinity or a point far outside its limits, so all points are
checked and clipped here. Its figure is global, so one thread at a time draws on it.
"""

import re
import threading
from dataclasses import dataclass
from math import inf

import numpy as np
import plotext
from numpy.typing import NDArray

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.measures.cells import Floats

_COLOUR = re.compile(r"\x1b\[(?:38;5;(\d+)|[\d;]*)m")
_FIRST_COLOUR = 16  # plotext has other codes for the colours below
_TOLERANCE = 0.5  # of a braille dot
_drawing = threading.Lock()


@dataclass(frozen=True)
class Stroke:
    """Points in the unit square, by rising x. Those outside it, or not finite, leave a gap."""

    x: Floats
    y: Floats
    marker: str = "braille"
    joined: bool = True


def draw(strokes: list[Stroke], width: int, height: int) -> tuple[NDArray[np.str_], Ints]:
    """Each cell's character and the number of its stroke, or −1. Row 0 is the lowest.

    The first stroke lies on top.
    """
    with _drawing:
        plotext.terminal.limit(False, False)
        figure = plotext.figure
        figure.clear()
        figure.theme("simple")
        figure.plot_size(width, height)
        figure.axes(False)
        for side in "xy":
            figure.ruler(side).lim(0, 1).ticks([]).alignment(lim="edge")
        for number, stroke in reversed(list(enumerate(strokes[: 256 - _FIRST_COLOUR]))):
            pixel = plotext.pixel(foreground=_FIRST_COLOUR + number)
            for x, y in _runs(stroke, width, height):
                signal = figure.signal(x, y, marker=plotext.marker(stroke.marker, pixel=pixel))
                figure.draw(signal.lines(stroke.joined))
        parts = ["", *_COLOUR.split(figure.build().string().replace("\n", ""))]
    codes, texts = parts[::2], parts[1::2]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), "<U1")
    numbers = [int(code) - _FIRST_COLOUR if code else -1 for code in codes]
    inks = np.where(characters == " ", -1, np.repeat(numbers, [len(text) for text in texts]))
    return characters.reshape(height, width)[::-1].copy(), inks.reshape(height, width)[::-1]


def _runs(stroke: Stroke, width: int, height: int) -> list[tuple[list[float], list[float]]]:
    inside = np.flatnonzero((stroke.x >= 0) & (stroke.x <= 1) & (stroke.y >= 0) & (stroke.y <= 1))
    gaps = np.flatnonzero((np.diff(inside) > 1) & stroke.joined) + 1
    runs = []
    for run in np.split(inside, gaps) if len(inside) else ():
        x, y = (values[run].clip(1e-4, 1 - 1e-4) for values in (stroke.x, stroke.y))
        kept = thin(x, y, width, 4 * height if stroke.joined else 0)
        runs.append((x[kept].tolist(), y[kept].tolist()))
    return runs


def thin(x: Floats, y: Floats, columns: int, dots: int) -> Ints:
    """The points worth drawing: each column's peak and dip, unless a line passes there anyway."""
    starts = np.searchsorted(x, np.arange(columns) / columns)
    sizes = np.diff(starts, append=len(x))
    starts, sizes = starts[sizes > 0], sizes[sizes > 0]
    is_kept = np.zeros(len(x), bool)
    is_kept[[0, -1]] = True
    for extreme in (np.maximum, np.minimum):
        hits = np.flatnonzero(y == extreme.reduceat(y, starts).repeat(sizes))
        is_kept[hits[hits.searchsorted(starts)]] = True
    kept = np.flatnonzero(is_kept)
    if not dots:
        return kept
    # From the start of a line, each later point allows a range of slopes. Where these have none
    # in common, the point before ends the line.
    xs, ys, tolerance = x[kept].tolist(), y[kept].tolist(), _TOLERANCE / dots
    ends, lowest, highest = [0], -inf, inf
    for point in range(1, len(kept)):
        run, rise = xs[point] - xs[ends[-1]] or 1e-9, ys[point] - ys[ends[-1]]
        if not lowest <= rise / run <= highest:
            ends.append(point - 1)
            run, rise = xs[point] - xs[point - 1] or 1e-9, ys[point] - ys[point - 1]
            lowest, highest = -inf, inf
        lowest = max(lowest, (rise - tolerance) / run)
        highest = min(highest, (rise + tolerance) / run)
    return kept[[*ends, -1]]
