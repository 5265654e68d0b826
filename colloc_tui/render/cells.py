"""A table's cells as people read them: rounded, and with their marks, intervals and counts."""

import math
from collections.abc import Callable
from typing import Any

import polars as pl

from colloc_tui.measures.registry import label_of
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
    "measure": label_of,
    "count": lambda value: f"{value:,.0f}",
    "percent": lambda value: f"{value:.1f}",
    "score": _score,
    "p": lambda value: "<0.0001" if value < 1e-4 else f"{value:.2g}",
    "rho": lambda value: f"{value:.2f}",
    "label": lambda value: "✓" if value else "",
}
_MISSING: dict[Kind, str] = {"text": "", "measure": "", "label": "?"}


def is_numeric(column: Column) -> bool:
    return column.kind not in _MISSING


def cell_texts(frame: pl.DataFrame, column: Column) -> list[str]:
    """The cells of a column. Marks are padded, so that the digits line up."""
    write, missing = _FORMATS[column.kind], column.missing or _MISSING.get(column.kind, "–")
    values = frame[column.name].to_list()
    texts = [missing if value is None or value != value else write(value) for value in values]

    def append(parts: list[str]) -> None:
        width = max(map(len, parts), default=0)
        texts[:] = [text + part.ljust(width) for text, part in zip(texts, parts, strict=True)]

    for name, sign in column.marks:
        append([sign if flag else "" for flag in frame[name]])
    if column.interval:
        ends = frame[list(column.interval)].iter_rows()
        append([f" [{write(low)}, {write(high)}]" if low is not None else "" for low, high in ends])
    if column.judged:
        append(["" if count is None else f" ({count:,.0f})" for count in frame[column.judged]])
    if column.measure:
        append([f" {label_of(name)}" if name else "" for name in frame[column.measure]])
    return texts


def text_rows(table: Table) -> list[tuple[str, ...]]:
    """The titles and then the rows, without padding."""
    columns = ([column.title, *cell_texts(table.frame, column)] for column in table.columns)
    return list(zip(*(map(str.strip, cells) for cells in columns), strict=True))
