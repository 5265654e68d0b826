"""Cells under their headers, with the lines that they came from and those that were set aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.header import DataStart, Row, filled
from colloc_tui.questions import Choice, Question

_EXAMPLES = 3


@dataclass(frozen=True)
class Grid:
    """A column is called by its header, or `column 3` if it has none of its own.

    `numbers` has each column's place in the file, from 1, and `headers` its header if it has one.
    Only text has a `separator`, and `widths`: each row's number of cells.
    """

    source: str
    cells: pl.DataFrame
    lines: pl.Series
    unit: str
    separator: str | None = None
    widths: pl.Series | None = None
    numbers: dict[str, int] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def columns(self) -> list[str]:
        return self.cells.columns

    def column(self, wanted: str) -> str:
        """The column that a user names, by header or by number."""
        found = [name for name, header in self.headers.items() if header == wanted]
        found = found or [name for name, number in self.numbers.items() if str(number) == wanted]
        found = found or [n for n, h in self.headers.items() if names.key(h) == names.key(wanted)]
        if len(found) > 1:
            places = " and ".join(str(self.numbers[name]) for name in found)
            raise self.fault(None, f"columns {places} are called {show(wanted)}. Give the number.")
        if not found:
            raise self.fault(None, str(InputError.unknown("column", wanted, self.columns)))
        return found[0]

    def reference(self, name: str) -> str | int:
        """How a user can name the column."""
        header = self.headers.get(name)
        return name if list(self.headers.values()).count(header or "") == 1 else self.numbers[name]

    def title(self, name: str) -> str:
        return f"column {show(name)}" if self.headers.get(name) == name else name

    def is_tag(self, name: str) -> bool:
        return names.is_tag(self.headers.get(name, ""))

    def is_row_names(self, name: str) -> bool:
        """pandas and R write them in the first column, under no header."""
        return name == self.columns[0] and name not in self.headers

    def text(self, name: str) -> pl.Series:
        return self.tidy(self.cells[name])

    def tidy(self, cells: pl.Series) -> pl.Series:
        """Trimmed text, never null, without the apostrophe that guards a word in a CSV file."""
        text = cells.cast(pl.String).fill_null("").str.strip_chars()
        if self.separator in (",", ";") and text.str.starts_with("'").any():
            return text.str.replace(r"^'('*[=+\-@\t\r])", "${1}").str.strip_chars()
        return text

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def quote(self, row: int) -> str:
        cells = ("" if cell is None else str(cell) for cell in self.cells.row(row))
        return f"{self.place(row)}: {' | '.join(cells).rstrip(' |')[:100]}"

    def fault(self, row: int | None, message: str) -> InputError:
        where = self.source if row is None else f"{self.source}, {self.place(row)}"
        return InputError.at(where, None, message)

    def question(self, problem: str, choices: list[Choice], rows: Sequence[int] = ()) -> Question:
        """Shows the header and these rows, or else the first ones."""
        lines = [self.quote(row) for row in rows or range(min(len(self), _EXAMPLES))]
        top = [f"header: {' | '.join(self.columns)}"[:200]] if self.headers else []
        return Question(f"{self.source}: {problem}", [*top, *lines], choices)

    def with_facts(self, *facts: Fact) -> "Grid":
        return replace(self, facts=(*self.facts, *facts))

    def column_facts(self, roles: Mapping[Any, str]) -> list[Fact]:
        facts = []
        for name, number in self.numbers.items():
            header = f"{self.headers[name]}: " if name in self.headers else ""
            facts.append(Fact(f"column {number}", header + roles.get(name, "not used")))
        return facts

    def refuse_long_rows(self) -> None:
        """A cell to the right of the header shows that a row's cells are shifted."""
        last = max((self.numbers[name] for name in self.headers), default=0)
        beyond = [name for name in self.columns if self.separator and self.numbers[name] > last > 0]
        for name in beyond:
            if (row := first(self.text(name) != "")) is not None:
                cause = f"this row has more cells than the header: {show(self.text(name)[row])}."
                remedy = "Give its column a header, or quote a cell that holds the separator."
                raise self.fault(row, f"{cause} {remedy}")

    def without(self, dropped: pl.Series, reason: str, quoted: bool = True) -> "Grid":
        """The only way to lose rows, so that `check` can account for each."""
        rows = dropped.arg_true()
        if rows.is_empty():
            return self
        numbers = ", ".join(map(str, self.lines.gather(rows.head(10))))
        detail = f"{counted(len(rows), self.unit)} ({numbers}{', …' if len(rows) > 10 else ''})"
        quote = self.quote(rows[0]) if quoted else ""
        kept = ~dropped.fill_null(False)
        return replace(
            self.with_facts(Fact("set aside", f"{detail}: {reason}", quote)),
            cells=self.cells.filter(kept),
            lines=self.lines.filter(kept),
            widths=None if self.widths is None else self.widths.filter(kept),
        )


def under_header(grid: Grid, start: DataStart, rows: list[Row]) -> Grid:
    """Names the columns, and sets aside what holds no data. `rows` are the first of the file."""
    header = grid.tidy(pl.Series(start.header, dtype=pl.String)).to_list()
    columns, numbers, headers = [], {}, dict[str, str]()
    for number in range(1, max(grid.cells.width, len(header)) + 1):
        title = header[number - 1] if number <= len(header) else ""
        nothing = pl.repeat(None, len(grid), dtype=pl.String, eager=True)
        cells = grid.cells[:, number - 1] if number <= grid.cells.width else nothing
        if title or not is_blank(cells).all():
            name = title if title and title not in numbers else f"column {number}"
            columns.append(cells.alias(name))
            numbers[name] = number
            if title:
                headers[name] = title
    grid = replace(grid, cells=pl.DataFrame(columns), numbers=numbers, headers=headers)
    has_line = bool(header) and not start.is_implied
    above = rows[: start.first - 1 if has_line else start.first]
    if titles := [row for row in above if any(row)]:
        detail = f"{counted(len(titles), grid.unit)} at the top: titles or comments"
        grid = grid.with_facts(Fact("set aside", detail, " ".join(filled(titles[0]))[:100]))
    grid = grid.with_facts(Fact("header", f"{grid.unit} {start.first}" if has_line else "none"))
    return _only_data(grid) if columns else replace(grid, lines=grid.lines.clear())


def _only_data(grid: Grid) -> Grid:
    """Without blank rows, remarks, and repeats of the header."""
    first, last = grid.columns[0], grid.columns[-1]
    # A remark with a comma in it fills two columns of a CSV file.
    is_narrow = len(grid.columns) == 1 or (len(grid.columns) <= 3 and grid.separator == ",")
    ends = grid.cells[last]
    is_doubtful = (ends < "!") | (ends == grid.headers.get(last, "")) | ends.str.starts_with("\xa0")
    if not (is_narrow or ends.has_nulls() or is_doubtful.any()):
        return grid  # Every row is whole, as in most large tables.
    opening = grid.text(first).str.strip_prefix("\ufeff")
    blank = opening == ""
    again = opening.str.to_lowercase() == grid.headers.get(first, "").lower()
    for name in grid.columns[1:]:
        if blank.any() or again.any():
            blank &= is_blank(grid.cells[name])
            again &= grid.text(name).str.to_lowercase() == grid.headers.get(name, "").lower()
    remark = opening.str.contains(r"^#+\s+\S|^##") & (is_blank(grid.cells[last]) | is_narrow)
    grid = grid.without(blank, "blank", quoted=False)
    grid = grid.without(remark.filter(~blank), "remarks")
    return grid.without(again.filter(~blank & ~remark), "the header again")


def is_blank(cells: pl.Series) -> pl.Series:
    if cells.dtype != pl.String:
        return cells.is_null()
    return (cells.str.strip_chars() == "").fill_null(True)


def first(mask: pl.Series) -> int | None:
    return int(mask.arg_true()[0]) if mask.any() else None


def show(cell: object) -> str:
    """A cell as a message quotes it: short, and with control characters spelled out."""
    text = str(cell)
    return repr(text if len(text) <= 60 else text[:59] + "…")
