"""What a view hands to the screen and to the writers: a table, and perhaps a chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from colloc_tui.errors import InputError
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.registry import label_of
from colloc_tui.printing import rough_percent
from colloc_tui.views.links import DISPLAY

# `before` is text that stands at the right of its cell, as it leads up to the next one.
Kind = Literal["text", "before", "measure", "count", "percent", "score", "p", "rho", "label"]
IN_EVERY_ROW = "In every row: "  # starts the note that stands for constant columns


class SignNote(str):
    """A note on what only the formats for people have, such as a sign in the cells."""


STYLE = DISPLAY + "style"  # which colour and sign stand for a row in the chart; null if hidden
FULL_TEXT = DISPLAY + "text"  # of a row that may not fit, for when the cursor is on it
PARAGRAPHS = DISPLAY + "paragraphs"  # those of the view's text that are about a row
ANTI = DISPLAY + "anti"
PINNED = DISPLAY + "pinned"  # what sets a pinned curve apart; null for the setting on screen
AS_GOOD = "as_good_as_best"
LOW_COVERAGE = "low_coverage"
LOW_COVERAGE_NOTE = SignNote("* Coverage is below 50%, so AP50 cannot reach its full value.")


class Absent(InputError):
    """A setting or figure that does not exist. The explorer shows why in its place."""


@dataclass(frozen=True)
class Column:
    """How people see a column. The other names are of columns that are folded into its cells."""

    name: str
    title: str
    kind: Kind = "text"
    marks: tuple[tuple[str, str], ...] = ()  # a Boolean column, and the sign for it
    interval: tuple[str, str] | None = None
    judged: str | None = None
    measure: str | None = None
    heat: tuple[float, float] | None = None
    needs_next: bool = False  # it means nothing where the next column is out of sight
    is_extra: bool = False  # it goes out of sight before any word is cut to make room for it
    missing: str | None = None  # what stands for null, if not the usual for its kind

    def saying(self, value: Any) -> str:
        """One value with its title, such as `N = 1,000` or `Node tea`."""
        if self.kind == "count":
            sign = "" if self.name == "threshold" else " ="
            return f"{self.title}{sign} {value:,}"
        return f"{self.title} {label_of(value) if self.kind == 'measure' else value}"


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` is a page of a longer list if `total` is set, and starts at row `start` of it."""

    frame: pl.DataFrame
    columns: tuple[Column, ...]
    start: int = 0
    total: int | None = None

    @property
    def height(self) -> int:
        return self.frame.height if self.total is None else self.total

    def public(self) -> pl.DataFrame:
        return self.frame.drop([name for name in self.frame.columns if name.startswith(DISPLAY)])


@dataclass(frozen=True)
class Scale:
    """An axis of a chart."""

    name: str
    low: float
    high: float
    log: bool = False
    percent: bool = False
    categories: tuple[str, ...] = ()  # at the positions 0, 1, 2 and so on

    @classmethod
    def of_categories(cls, name: str, categories: Sequence[str]) -> "Scale":
        return cls(name, -0.5, len(categories) - 0.5, categories=tuple(categories))

    @property
    def label(self) -> str:
        return f"{self.name} (%)" if self.percent else self.name

    def to_unit(self, values: ArrayLike) -> Floats:
        """0 at the low end, and 1 at the high end."""
        given = np.asarray(values, np.float64)
        if self.log:
            return np.log(np.maximum(given / self.low, 1e-9)) / float(np.log(self.high / self.low))
        return (given - self.low) / (self.high - self.low)

    def from_unit(self, share: Any) -> Any:
        """The reverse, for a number or an array."""
        if self.log:
            return self.low * (self.high / self.low) ** share
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True)
class Series:
    label: str
    style: int
    x: Floats
    y: Floats
    dashed: bool = False
    band: tuple[Floats, Floats, Floats] | None = None  # x, low and high; of cases, error bars
    captions: Sequence[str] = ()  # one for each point
    low: Sequence[bool] = ()  # for each point, whether its coverage is low
    remark: str = ""  # for a legend that has no table beside it

    def mark(self, point: int) -> str:
        return "*" if self.low and self.low[point] else ""

    def caption(self, point: int) -> str:
        return self.mark(point) + (self.captions[point] if self.captions else "")


@dataclass(frozen=True, eq=False)
class Chart:
    """A `heat` chart is the view's table, drawn as coloured cells."""

    title: str
    kind: Literal["curves", "lines", "bars", "heat"]
    x: Scale
    y: Scale
    series: tuple[Series, ...] = ()
    baseline: float | None = None
    x_mark: float | None = None
    y_mark: float | None = None
    cursor: float | None = None
    ticks: tuple[tuple[float, int], ...] = ()  # marks along the x axis, each with a style

    @property
    def baseline_label(self) -> str:
        return f"baseline {rough_percent(self.baseline or 0)}"


@dataclass(frozen=True)
class ViewContent:
    table: Table
    chart: Chart | None = None
    status: str = ""
    notes: Sequence[str] = ()
    setting: str = ""  # the values of the axes that the view holds fixed
    text: Sequence[str] = ()  # paragraphs that say in words what the table holds

    def require_chart(self) -> Chart:
        if not self.chart:
            raise InputError("This view has no chart. Export its table instead, with `report`.")
        return self.chart

    def without_constants(self, values: Mapping[str, Any]) -> "ViewContent":
        """People read the one value of these columns in a note. The frame keeps them."""
        said = [
            column.saying(values[column.name])
            for column in self.table.columns
            if values.get(column.name) not in (None, "")
        ]
        columns = tuple(column for column in self.table.columns if column.name not in values)
        notes = [SignNote(IN_EVERY_ROW + " · ".join(said)), *self.notes] if said else self.notes
        return replace(self, table=replace(self.table, columns=columns), notes=notes)


_STANDARD: dict[str, tuple[str, Kind]] = {
    "gold": ("Gold", "text"),
    "corpus": ("Corpus", "text"),
    "context": ("Context", "text"),
    "threshold": ("f ≥", "count"),
    "measure": ("Measure", "measure"),
    "candidates": ("Candidates", "count"),
    "judged": ("Judged", "count"),
    "tokens": ("Tokens", "count"),
    "coverage": ("Coverage", "percent"),
    "baseline": ("Baseline", "percent"),
    "precision": ("Precision", "percent"),
    "recall": ("Recall", "percent"),
    "pairs": ("Pairs", "count"),
    "share": ("Share", "percent"),
    "reason": ("Reason", "text"),
    "rank": ("Rank", "count"),
    "node": ("Node", "text"),
    "collocate": ("Collocate", "text"),
    "tp": ("TP", "label"),
    **{count: (count, "count") for count in ("n", "f", "f1", "f2", "N")},
}
AP50 = Column("ap50", "AP50", "percent", marks=((LOW_COVERAGE, "*"),))


def standard(*names: str) -> list[Column]:
    return [AP50 if name == "ap50" else Column(name, *_STANDARD[name]) for name in names]


def plain_table(frame: pl.DataFrame) -> Table:
    """Any frame, with each column shown by its type."""

    def kind(dtype: pl.DataType) -> Kind:
        return "count" if dtype.is_integer() else "score" if dtype.is_float() else "text"

    return Table(frame, tuple(Column(name, name, kind(t)) for name, t in frame.schema.items()))
