"""A table's cells as people read them: rounded, and with their marks, intervals and counts."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from colloc_tui.measures.registry import label_of
from colloc_tui.printing import decimals_for
from colloc_tui.views.content import Column, Kind, Table


def _score(value: float) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    size = abs(value)
    if size >= 1e12 or 0 < size < 1e-4:
        return f"{value:.2e}"
    return f"{value:,.2f}" if size >= 10 else f"{value:.3f}" if size >= 1 else f"{value:.5f}"


_FORMATS: dict[Kind, Callable[[Any], str]] = {
    "text": str,
    "before": str,
    "measure": label_of,
    "count": lambda value: f"{value:,.0f}",
    "score": _score,
    "p": lambda value: "<0.0001" if value < 1e-4 else f"{value:.2g}",
    "rho": lambda value: f"{value:.2f}",
    "label": lambda value: "✓" if value else "",
}
_MISSING: dict[Kind, str] = {"text": "", "before": "", "measure": "", "label": "?"}


class Cell(NamedTuple):
    """Print lines up the values, and sets the rest beside them."""

    value: str
    marks: str
    more: str  # an interval, a count or a measure


def is_at_right(column: Column) -> bool:
    return is_numeric(column) or column.kind == "before"


def is_numeric(column: Column) -> bool:
    return column.kind not in _MISSING


def _writer(table: Table, column: Column) -> Callable[[Any], str]:
    if column.kind != "percent":
        return _FORMATS[column.kind]
    # The coloured cells of a grid are all one figure.
    alike = [each for each in table.columns if each.heat] if column.heat else [column]
    values = (value for each in alike for value in table.frame[each.name].to_list())
    decimals = decimals_for(max((abs(v) for v in values if v and math.isfinite(v)), default=0))
    return lambda value: f"{value:.{decimals}f}"


def _parts(table: Table, column: Column) -> tuple[list[str], list[list[str]], list[list[str]]]:
    """The values, each kind of mark, and each kind of addition, with a text for each row."""
    frame, write = table.frame, _writer(table, column)
    missing = column.missing or _MISSING.get(column.kind, "–")
    values = [missing if v is None or v != v else write(v) for v in frame[column.name].to_list()]
    marks = [[sign if flag else "" for flag in frame[name]] for name, sign in column.marks]
    more = []
    if column.interval:
        ends = frame[list(column.interval)].iter_rows()
        more.append(["" if a is None or a != a else f" [{write(a)}, {write(b)}]" for a, b in ends])
    if column.judged:
        more.append(["" if n is None else f" ({n:,.0f})" for n in frame[column.judged]])
    if column.measure:
        more.append([f" {label_of(name)}" if name else "" for name in frame[column.measure]])
    return values, marks, more


def cell_texts(table: Table, column: Column) -> list[str]:
    """The cells of a column. Marks are padded, so that the digits line up."""
    texts, marks, more = _parts(table, column)
    for parts in (*marks, *more):
        width = max(map(len, parts), default=0)
        texts = [text + part.ljust(width) for text, part in zip(texts, parts, strict=True)]
    return texts


def cells_of(table: Table, column: Column) -> list[Cell]:
    values, marks, more = _parts(table, column)
    return [
        Cell(value.strip(), "".join(m[row] for m in marks), "".join(m[row] for m in more))
        for row, value in enumerate(values)
    ]


def text_rows(table: Table) -> list[tuple[str, ...]]:
    """The titles and then the rows, without padding."""
    columns = ([column.title, *cell_texts(table, column)] for column in table.columns)
    return list(zip(*(map(str.strip, cells) for cells in columns), strict=True))
