"""The filter language: `tea`, `node:strong`, `pos1:J*`, `is:true`, `score>=10`, `p<.001`."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from colloc_tui.arguments import not_text
from colloc_tui.errors import InputError
from colloc_tui.words import fold

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
    ":": operator.eq,
}
_TERM = re.compile(
    r"""(?P<negated>!(?=\S))?
        (?: (?: "(?P<quoted_column>[^"]+)" | (?P<column>[^\s:<>="]+) )
            (?P<sign> : | \s*(?:>=|<=|>|<|=)\s* ) (?=\S) )?
        (?: "(?P<quoted>[^"]+)" | (?P<value>\S+) )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Term:
    """With no column, a search for `value` inside any word."""

    column: str | None
    sign: str
    value: str
    negated: bool
    literal: bool

    def number(self) -> float:
        try:
            return float(self.value)
        except ValueError:
            raise InputError(f"{self.column} needs a number, not '{self.value}'.") from None

    def compare(self, values: Any) -> Any:
        return _COMPARISONS[self.sign](values, self.number())

    def matches(self, values: pl.Series) -> pl.Series:
        if values.dtype.is_numeric():
            matched: pl.Series = self.compare(values.cast(pl.Float64).fill_nan(None))
            return matched.fill_null(False)
        if self.sign not in ":=":
            raise InputError(f"{self.column} holds text. Write {self.column}:WORD.")
        wanted = fold(pl.Series([self.value]), keep_case=False)[0]
        pattern = pl.escape_regex(wanted)
        if not self.literal:
            pattern = pattern.replace(r"\*", ".*").replace(r"\|", "|")
        whole = f"^(?:{pattern})$" if self.column else pattern
        return fold(values.cast(pl.String), keep_case=False).str.contains(whole).fill_null(False)


def parse_filter(text: str, columns: Iterable[str]) -> list[Term]:
    """Words may hold a colon (`in:Jahr`), so only a known column before one makes a test."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise not_text(text) from None
    columns = list(columns)
    by_case = {name.casefold(): name for name in columns}
    terms = []
    for match in _TERM.finditer(text):
        written, sign = match["quoted_column"] or match["column"], (match["sign"] or "").strip()
        column = written and (written if written in columns else by_case.get(written.casefold()))
        value = match["quoted"] or match["value"]
        if written and not column:
            if sign != ":":
                raise InputError.unknown("column", written, columns)
            value = f"{written}:{value}"
        terms.append(
            Term(column or None, sign, value, bool(match["negated"]), bool(match["quoted"]))
        )
    return terms


def filter_frame(frame: pl.DataFrame, text: str) -> pl.DataFrame:
    for term in parse_filter(text, frame.columns):
        searched = [frame[term.column]] if term.column else frame.select(pl.col(pl.String))
        matched = pl.repeat(False, frame.height, eager=True)
        for values in searched:
            matched |= term.matches(values)
        frame = frame.filter(matched != term.negated)
    return frame
