"""What Enter opens. Each function gets the row and the column under the cursor."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from colloc_tui.views.axes import Setting

Row = Mapping[str, Any]
# Starts the names of columns that only the display needs, and that are not exported.
DISPLAY = "display:"
SETTINGS = DISPLAY + "setting"
BAND_FILTER = DISPLAY + "filter"
WORD = DISPLAY + "word"  # whose entry a row is of
MISSED = "missed"  # starts the relation of a true pair that an entry lacks


@dataclass(frozen=True)
class Link:
    """A view or a dialog to go to: in another `setting`, with other `options`, or at a `row`."""

    view: str
    setting: Setting | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    row: int = 0


def to_list_at_cursor(row: Row, _: str) -> Link:
    return Link("list", Setting.of(row), {"filter": ""}, int(row.get("n") or 1) - 1)


def to_detail(_row: Row, _: str) -> Link:
    return Link("pair")


def to_lines(_row: Row, _: str) -> Link:
    return Link("concordance")


def to_disagreements(_row: Row, _: str) -> Link:
    return Link("disagreements")


def to_settling(_row: Row, _: str) -> Link:
    return Link("judge")


def to_word_by_measure(row: Row, _: str) -> Link:
    return Link("word", options={"ranked_by": row["measure"]})


def to_curves(row: Row, _: str = "") -> Link | None:
    setting = Setting.of(row)
    return None if None in setting else Link("curves", setting, {"filter": ""})


def to_curves_of_cell(row: Row, column: str) -> Link | None:
    return to_curves(row[DISPLAY + column]) if row[DISPLAY + column] else None


def to_difference(row: Row, _: str) -> Link:
    return Link("difference", options={"ranked_by": row["a"], "compared_with": row["b"]})


def to_tested(row: Row, _: str) -> Link | None:
    """Two measures have lists to compare. Otherwise it is the first setting's curves."""
    return to_curves(row[SETTINGS]) if "measure_a" in row else to_difference(row, "")


def to_difference_of_cell(row: Row, column: str) -> Link | None:
    first, second = row["measure"], column.strip()
    return to_difference({"a": first, "b": second}, column) if first != second else None


def to_list_of_band(row: Row, _: str) -> Link:
    return Link("list", options={"ranked_by": row["measure"], "filter": row[BAND_FILTER]})


def to_words_in_list(row: Row, _: str) -> Link | None:
    terms = [_word_filter(side, row[side]) for side in ("node", "collocate") if row.get(side)]
    return Link("list", options={"filter": " ".join(terms)}) if terms else None


def _word_filter(column: str, word: str) -> str:
    if '"' in word:
        return f"{column}:" + re.sub(r'\s|"(?=.*")', "*", word)
    return f"{column}:{word}" if word.isalnum() else f'{column}:"{word}"'
