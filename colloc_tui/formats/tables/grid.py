"""Cells under their headers, with the lines that they came from."""

from dataclasses import dataclass, field, replace

import polars as pl

from colloc_tui.errors import InputError


@dataclass(frozen=True)
class Grid:
    """Names are distinct: a column without a header is called `column 3`, and is `unnamed`."""

    source: str
    columns: dict[str, pl.Series]
    # None where rows are simply numbered from 1.
    lines: pl.Series | None = None
    unit: str = "line"
    # None where the source is not text.
    separator: str | None = None
    headed: bool = True
    unnamed: frozenset[str] = field(default_factory=frozenset)
    # How many cells the header has, and each row. None where rows cannot be ragged.
    width: int | None = None
    widths: pl.Series | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def place(self, row: int) -> str:
        return f"{self.unit} {row + 1 if self.lines is None else self.lines[row]}"

    def fault(self, row: int | None, message: str) -> InputError:
        where = self.source if row is None else f"{self.source}, {self.place(row)}"
        return InputError.at(where, None, message)

    def title(self, name: str) -> str:
        return name if name in self.unnamed else f"column {show(name)}"

    def listing(self) -> str:
        return ", ".join(show(name) for name in list(self.columns)[:30])

    def without(self, dropped: pl.Series) -> "Grid":
        if not dropped.any():
            return self
        kept = ~dropped.fill_null(False)
        lines = pl.int_range(1, len(self) + 1, eager=True) if self.lines is None else self.lines
        return replace(
            self,
            columns={name: cells.filter(kept) for name, cells in self.columns.items()},
            lines=lines.filter(kept),
            widths=None if self.widths is None else self.widths.filter(kept),
        )

    def text(self, name: str) -> pl.Series:
        return self.tidy(self.columns[name])

    def tidy(self, cells: pl.Series) -> pl.Series:
        """Trimmed text, never null, without the apostrophe that guards a word in a CSV file."""
        text = cells.cast(pl.String).fill_null("").str.strip_chars()
        if self.separator in (",", ";") and text.str.starts_with("'").any():
            return text.str.replace(r"^'('*[=+\-@\t\r])", "${1}").str.strip_chars()
        return text

    def refuse_long_rows(self) -> None:
        if self.width is None:
            return
        for name in list(self.columns)[self.width :]:
            if (row := first(self.text(name) != "")) is not None:
                raise self.fault(
                    row,
                    f"this row has more cells than the header's {self.width}: "
                    f"{show(self.text(name)[row])} is left over. Give its column a header, or "
                    "put quotes around a cell that holds the separator.",
                )

    def refuse_short_rows(self, needed: list[str]) -> None:
        """Editors drop empty cells at the end of a line, so only the `needed` must be there."""
        if self.widths is None:
            return
        names = list(self.columns)
        last = max(needed, key=names.index)
        if (row := first(self.widths <= names.index(last))) is not None:
            raise self.fault(
                row,
                f"this row has {self.widths[row]} of the header's {self.width} cells, so "
                f"{show(last)} is missing. Complete the row, or remove it.",
            )

    def refuse_broken_words(self, side: str, words: pl.Series) -> None:
        """Only a node may be empty, and then in every row: a table of one node need not name it."""
        empty = words == ""
        if (row := first(empty)) is not None and not (side == "node" and empty.all()):
            raise self.fault(row, f"the {side} is empty. Fill it in, or remove the row.")
        if (row := first(words.str.contains("[\t\r\n]"))) is not None:
            raise self.fault(
                row,
                f"the {side} {show(words[row])} holds a tab or a line break. Remove it, or close "
                'the quote: in a CSV file, the word " is written """".',
            )


def first(mask: pl.Series) -> int | None:
    return int(mask.arg_true()[0]) if mask.any() else None


def show(cell: object) -> str:
    """A cell as a message quotes it: short, and with control characters spelled out."""
    text = str(cell)
    return repr(text if len(text) <= 60 else text[:59] + "…")
