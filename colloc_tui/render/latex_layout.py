"""Fitting a table onto a page, which LaTeX would let it run off.

Lengths are in em. They are estimates for Computer Modern in the class `article`, whose lines are
shorter than those of most journals with one column.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from colloc_tui.measures.cells import Floats
from colloc_tui.render.cells import Cells, is_numeric, side_by_side
from colloc_tui.views.axes import AXES
from colloc_tui.views.content import Column

_WIDTHS = {
    letter: width
    for letters, width in (
        ("ijl.,;:'!|[]’", 0.3),
        (" frst()-I²³⁴₁₂†§", 0.4),
        ("0123456789acegoz/–", 0.5),
        ("mM%@≥≤<>=+−×÷&✓√∞", 0.92),
        ("wΔΣ", 0.8),
        ("W…—", 1.05),
    )
    for letter in letters
}
_LONG_TEXT = 11  # Longer text is wrapped before a table is cut in two.
_LONGEST_TITLE = 12


@dataclass(frozen=True)
class Font:
    command: str
    line: float
    gap: float  # between two columns
    lines_on_page: int


FONTS = (Font("", 32, 1.2, 34), Font(r"\small", 35, 0.9, 36), Font(r"\footnotesize", 38.5, 0.7, 41))
# Only to keep a table in one piece.
_SMALLEST = Font(r"\scriptsize", 43, 0.6, 47)
_FOR_MATRIX = Font(r"\scriptsize", 43, 0.35, 47)


@dataclass(frozen=True)
class Block:
    """Columns that stand side by side, and the width of each that is wrapped."""

    columns: list[int]
    wrapped: dict[int, float]


def _letter_width(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.78 if letter.isupper() else 0.56


def widths_of(texts: Sequence[str]) -> Floats:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    known = np.zeros(codes.max(initial=0) + 1)
    used = np.flatnonzero(np.bincount(codes))
    known[used] = [_letter_width(chr(code)) for code in used.tolist()]
    sums, ends = np.append(0, np.cumsum(known.take(codes))), np.cumsum([0, *map(len, texts)])
    return np.diff(sums.take(ends)).round(6)


def width_of(text: str) -> float:
    return float(widths_of([text])[0])


def lines_of(texts: Sequence[str], width: float) -> list[int]:
    """For each text. Ragged lines are not full."""
    lengths = widths_of(texts)
    return list(map(int, np.where(lengths <= width, 1, np.ceil(lengths / (0.8 * width)))))


def title_width(column: Column) -> float | None:
    """None unless the title of a column of figures is wrapped."""
    is_long = is_numeric(column) and width_of(column.title) > _LONGEST_TITLE
    return _LONGEST_TITLE if is_long else None


def layout(columns: Sequence[Column], cells: list[Cells]) -> tuple[Font, list[Block]]:
    """A smaller font comes first, then wrapped text, and at last several blocks of columns."""
    widths = [_width(column, own) for column, own in zip(columns, cells, strict=True)]
    every = list(range(len(columns)))
    for font in FONTS:
        if _total(widths, every, font) <= font.line:
            return font, [Block(every, {})]
    font = FONTS[-1]
    long = {i for i in every if not is_numeric(columns[i]) and widths[i] > _LONG_TEXT}
    least = [_LONG_TEXT if i in long else widths[i] for i in every]
    blocks = []
    for own in _cut(columns, least, font):
        spare = font.line - _total(least, own, font)
        wanted = {i: widths[i] - least[i] for i in own if i in long}
        share = max(spare, 0) / (sum(wanted.values()) or 1)
        wrapped = {i: least[i] + more * share for i, more in wanted.items() if share < 1}
        blocks.append(Block(own, wrapped))
    smallest = _FOR_MATRIX if columns[-1].kind == "rho" and columns[-1].heat else _SMALLEST
    if len(blocks) > 1 and _total(widths, every, smallest) <= smallest.line:
        return smallest, [Block(every, {})]
    return font, blocks


def font_for_one_page(font: Font, lines: int) -> Font:
    """A smaller font than this one only if that keeps the lines on one page."""
    fitting = (each for each in FONTS if each.lines_on_page >= max(lines, font.lines_on_page))
    return next(fitting, font)


def _width(column: Column, cells: Cells) -> float:
    beside = side_by_side(cells.marks, cells.more) if cells.has_more else []
    widest = sum(float(widths_of(texts).max(initial=0)) for texts in (cells.values, beside))
    return max(widest, title_width(column) or width_of(column.title))


def _total(widths: list[float], columns: Sequence[int], font: Font) -> float:
    return sum(widths[index] for index in columns) + font.gap * (len(columns) - 1)


def _cut(columns: Sequence[Column], widths: list[float], font: Font) -> list[list[int]]:
    """Each block repeats the first columns, which say what a row is about."""
    keys: list[int] = []
    for index, column in enumerate(columns[:-1]):
        is_key = not is_numeric(column) or column.name in (*AXES, "rank", "n", "tokens")
        if not is_key or _total(widths, [*keys, index], font) > 0.65 * font.line:
            break
        keys.append(index)
    groups: list[list[int]] = []
    for index in range(len(keys), len(columns)):
        joined = [*groups[-1], index] if groups and columns[index - 1].needs_next else []
        if joined and _total(widths, keys + joined, font) <= font.line:
            groups[-1] = joined
        else:
            groups.append([index])

    def filled(line: float) -> list[list[int]]:
        blocks = [keys + groups[0]]
        for group in groups[1:]:
            if _total(widths, blocks[-1] + group, font) <= line:
                blocks[-1] += group
            else:
                blocks.append(keys + group)
        return blocks

    # The shortest line that needs no more blocks makes them about equally wide.
    fewest = len(filled(font.line))
    tried = (filled(font.line * percent / 100) for percent in range(50, 101, 2))
    return next(blocks for blocks in tried if len(blocks) == fewest)
