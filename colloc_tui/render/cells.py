"""A table's cells as people read them: rounded, and with their marks, intervals and counts."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import polars as pl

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
    "count": "{:,.0f}".format,
    "score": _score,
    "p": lambda value: "<0.0001" if value < 1e-4 else f"{value:.2g}",
    "rho": lambda value: f"{value:.2f}",
    "label": lambda value: "✓" if value else "",
}
_MISSING: dict[Kind, str] = {"text": "", "before": "", "measure": "", "label": "?"}


_LONG = 1000  # rows
# No format has to escape a text without these.
_UNUSUAL = re.compile("[^0-9A-Za-z ,.]")


class Cells(NamedTuple):
    """Those of one column. Print lines up the values, and sets the rest beside them."""

    values: list[str]
    marks: list[str]
    more: list[str]  # an interval, a count or a measure

    @property
    def has_more(self) -> bool:
        return any(self.marks) or any(self.more)

    def whole(self) -> list[str]:
        return side_by_side(*self) if self.has_more else self.values


def side_by_side(*columns: list[str], between: str = "") -> list[str]:
    return list(map(between.join, zip(*columns, strict=True)))


def rewritten(texts: list[str], rewrite: Callable[[str], str]) -> list[str]:
    """For escaping a long column: only the texts with an unusual sign are rewritten, each once."""
    joined = "".join(texts)
    if not (_UNUSUAL.search(joined) or ",," in joined):
        return texts
    known = {text: rewrite(text) for text in set(texts) if _UNUSUAL.search(text) or ",," in text}
    return list(map(known.get, texts, texts))


def is_at_right(column: Column) -> bool:
    return is_numeric(column) or column.kind == "before"


def is_numeric(column: Column) -> bool:
    return column.kind not in _MISSING


def _writer(table: Table, column: Column) -> Callable[[Any], str]:
    if column.kind != "percent":
        is_whole = column.kind == "count" and table.frame[column.name].dtype.is_integer()
        return "{:,}".format if is_whole else _FORMATS[column.kind]
    # The coloured cells of a grid are all one figure.
    alike = [each for each in table.columns if each.heat] if column.heat else [column]
    values = (value for each in alike for value in table.frame[each.name].to_list())
    decimals = decimals_for(max((abs(v) for v in values if v and math.isfinite(v)), default=0))
    return lambda value: f"{value:.{decimals}f}"


def _written(column: pl.Series, write: Callable[[Any], str], missing: str) -> list[str]:
    def all_of(values: pl.Series) -> list[str]:
        return [missing if v is None or v != v else write(v) for v in values.to_list()]

    if column.dtype == pl.String and write is str:
        return column.fill_null(missing).to_list()
    # In a long list, most counts repeat.
    if len(column) < _LONG or len(distinct := column.unique()) > len(column) // 2:
        return all_of(column)
    return column.replace_strict(distinct, all_of(distinct), return_dtype=pl.String).to_list()


def _parts(table: Table, column: Column) -> tuple[list[str], list[list[str]], list[list[str]]]:
    """The values, each kind of mark, and each kind of addition, with a text for each row."""
    frame, write = table.frame, _writer(table, column)
    missing = column.missing or _MISSING.get(column.kind, "–")
    values = _written(frame[column.name], write, missing)
    flagged = (mark for mark in column.marks if frame[mark[0]].any())
    marks = [[sign if flag else "" for flag in frame[name].to_list()] for name, sign in flagged]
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


def cells_of(table: Table, column: Column) -> Cells:
    values, marks, more = _parts(table, column)
    nothing = [""] * len(values)
    beside = (side_by_side(*parts) if parts else nothing for parts in (marks, more))
    return Cells(list(map(str.strip, values)), *beside)


def text_columns(table: Table) -> list[list[str]]:
    """Each with its title first, and without padding."""
    return [list(map(str.strip, [c.title, *cell_texts(table, c)])) for c in table.columns]
