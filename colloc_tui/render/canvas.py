"""Lines on a grid of characters. The only module that calls plotext.

plotext aborts the process on NaN, infinity or a point far outside its limits, so all points are
checked and clipped here. Its figure is global, so one thread at a time draws on it.
"""

import re
import threading
from dataclasses import dataclass

import numpy as np
import plotext

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.measures.cells import Floats

_COLOUR = re.compile(r"\x1b\[(?:38;5;(\d+)|[\d;]*)m")
_FIRST_COLOUR = 16  # plotext has other codes for the colours below
_THINNING_ROUNDS = 4
_TOLERANCE = 0.35  # of a braille dot
_drawing = threading.Lock()

# A character, and the number of the stroke that it belongs to.
Cell = tuple[str, int | None]


@dataclass(frozen=True)
class Stroke:
    """Points in the unit square, by rising x. Those outside it, or not finite, leave a gap."""

    x: Floats
    y: Floats
    marker: str = "braille"
    joined: bool = True


def draw(strokes: list[Stroke], width: int, height: int) -> list[list[Cell]]:
    with _drawing:
        plotext.terminal.limit(False, False)
        figure = plotext.figure
        figure.clear()
        figure.theme("simple")
        figure.plot_size(width, height)
        figure.axes(False)
        for side in "xy":
            figure.ruler(side).lim(0, 1).ticks([]).alignment(lim="edge")
        for number, stroke in enumerate(strokes[: 256 - _FIRST_COLOUR]):
            pixel = plotext.pixel(foreground=_FIRST_COLOUR + number)
            for x, y in _runs(stroke, width, height):
                signal = figure.signal(x, y, marker=plotext.marker(stroke.marker, pixel=pixel))
                figure.draw(signal.lines(stroke.joined))
        lines = figure.build().string().splitlines()
    return [
        (_cells(line) + [(" ", None)] * width)[:width] for line in (lines + [""] * height)[:height]
    ]


def _cells(line: str) -> list[Cell]:
    parts = [None, *_COLOUR.split(line)]
    return [
        (character, int(code) - _FIRST_COLOUR if code and character != " " else None)
        for code, text in zip(parts[::2], parts[1::2], strict=True)
        for character in text or ""
    ]


def _runs(stroke: Stroke, width: int, height: int) -> list[tuple[list[float], list[float]]]:
    inside = np.flatnonzero((stroke.x >= 0) & (stroke.x <= 1) & (stroke.y >= 0) & (stroke.y <= 1))
    gaps = np.flatnonzero((np.diff(inside) > 1) & stroke.joined) + 1
    runs = []
    for run in np.split(inside, gaps) if len(inside) else ():
        x, y = (values[run].clip(1e-4, 1 - 1e-4) for values in (stroke.x, stroke.y))
        kept = thin(x, y, width, 4 * height * stroke.joined)
        runs.append((x[kept].tolist(), y[kept].tolist()))
    return runs


def thin(x: Floats, y: Floats, columns: int, dots: int) -> Ints:
    """The points worth drawing: each column's peak and dip, unless a line passes there anyway."""
    starts = np.searchsorted(x, np.arange(columns) / columns)
    starts = np.unique(starts[starts < len(x)])
    sizes = np.diff(starts, append=len(x))
    chosen = [np.array([0, len(x) - 1])]
    for extreme in (np.maximum, np.minimum):
        hits = np.flatnonzero(y == np.repeat(extreme.reduceat(y, starts), sizes))
        chosen.append(hits[np.searchsorted(hits, starts)])
    kept = np.unique(np.concatenate(chosen))
    for _ in range(_THINNING_ROUNDS if dots else 0):
        # Every other point is held against the line between its neighbours.
        anchors = np.append(kept[:-1:2], kept[-1])
        needed = np.abs(np.interp(x[kept], x[anchors], y[anchors]) - y[kept]) * dots > _TOLERANCE
        needed[::2] = needed[-1] = True
        kept = kept[needed]
    return kept
