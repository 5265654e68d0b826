"""Fonts, inks and patterns, and how much room a text takes."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from colloc_tui.printing import printable
from colloc_tui.render.terminal_style import PRINT_COLOURS

POINTS_IN_CM = 72 / 2.54
GUIDE = "0.45"
_MARKERS = "os^DvpPX<>h"  # No star, which would read as significance.
_styling = threading.RLock()  # matplotlib's settings are global


@contextmanager
def print_style(font_size: float) -> Iterator[None]:
    with _styling, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        # `make_figure` tells the user, with the remedy.
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        style = matplotlib.rcParams
        style["text.parse_math"] = style["text.usetex"] = False  # a word with $ is no formula
        style["pdf.fonttype"] = 42  # publishers refuse the default, Type 3
        style["svg.fonttype"] = "none"
        style["svg.hashsalt"] = "colloc-tui"  # or else each export differs from the last
        style["savefig.bbox"] = "standard"
        style["font.size"] = font_size
        style["axes.spines.top"] = style["axes.spines.right"] = False
        style["axes.linewidth"] = style["xtick.major.width"] = style["ytick.major.width"] = 0.6
        style["xtick.major.size"] = style["ytick.major.size"] = 2.5
        style["hatch.linewidth"] = 0.5
        yield


class PrintFigure(Figure):
    """Keeps its fonts embedded and its words as text, also when a script saves it."""

    font_size: float = 8

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with print_style(self.font_size):
            super().savefig(*arguments, **options)


def colour(style: int) -> str:
    return PRINT_COLOURS[style % len(PRINT_COLOURS)]


def marker(style: int) -> str:
    return _MARKERS[style % len(_MARKERS)]


def text_width(text: str, size: float) -> float:
    """In points, of its longest line."""
    font = FontProperties(size=size)
    lines = filter(None, text.split("\n"))
    widths = (text_to_path.get_text_width_height_descent(each, font, False)[0] for each in lines)
    return float(max(widths, default=0))


def wrapped(text: str, width: float, size: float) -> str:
    """In lines of at most `width` points. A word that is longer is broken."""
    text = printable(text)
    if text_width(text, size) <= width:
        return text
    lines = [""]
    # A threshold stays in one piece.
    for word in text.replace(" ≥ ", "\xa0≥\xa0").split(" "):
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        elif text_width(word, size) <= width:
            lines.append(word)
        else:
            lines.append("")
            for letter in word:
                if text_width(lines[-1] + letter, size) > width:
                    lines.append("")
                lines[-1] += letter
    return "\n".join(filter(None, lines)).replace("\xa0≥\xa0", " ≥ ")
