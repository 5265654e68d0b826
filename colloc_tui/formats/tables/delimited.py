"""Text files as grids."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.tables import names, nsp
from colloc_tui.formats.tables.framing import frame_grid
from colloc_tui.formats.tables.grid import Grid
from colloc_tui.formats.tables.header import SAMPLE, Row, find_start
from colloc_tui.formats.tables.splitting import (
    COLON,
    CSV,
    MAX_COLUMNS,
    SPACE,
    TAB,
    choose_separator,
    quotes_all_text,
    sample_rows,
    split_block,
    split_line,
    strip_quotes,
)
from colloc_tui.formats.text import open_text
from colloc_tui.work import checkpoint

MAX_LINE = 1 << 20
_BLOCK = 1 << 22
_MAX_COMMENTS = 10_000


@dataclass(frozen=True)
class _Layout:
    source: str
    separator: str
    # The columns that most rows have, under their positions. Counts are read as integers at once.
    schema: dict[str, pl.DataType]


def read_delimited(
    path: Path, encoding: str | None, expected: Collection[str], head_only: bool
) -> Grid:
    with open_text(path, encoding) as text:
        lines = _first_lines(text, path)
        rest = iter(()) if head_only else _blocks(text, path)
        if nsp.recognises(lines):
            return nsp.read_nsp(str(path), chain(["\n".join(lines) + "\n"], rest))

        separator = choose_separator(lines, expected)
        rows = sample_rows(lines, separator)
        start = find_start(rows, expected)
        top = start.row + start.headed
        quoted = quotes_all_text(lines[start.row : top], separator) or quotes_all_text(
            lines[top : top + 20], separator
        )
        header = _with_row_names(rows[start.row], rows[top:], quoted) if start.headed else []
        if head_only:
            lines = _up_to_open_quote(lines, top) if separator in CSV else lines
        layout = _Layout(str(path), separator, _schema(header, lines[top:], separator))

        opening = "".join(f"{line}\n" for line in lines[top:]) + next(rest, "")
        parts, line, has_quotes = [], top + 1, False
        for block in chain([opening], rest):
            checkpoint()
            part, length = _parse(block, layout, line)
            parts.append(part)
            line += length
            has_quotes = has_quotes or '"' in block

    table = pl.concat(parts, how="diagonal_relaxed")
    cells = table.drop("line", "width")
    if has_quotes and separator not in CSV:
        cells = strip_quotes(cells, quoted)
    grid = Grid(str(path), {}, table["line"], separator=separator, widths=table["width"])
    return frame_grid(grid, cells, header, rows[: start.row])


def _first_lines(text: IO[str], path: Path) -> list[str]:
    lines: list[str] = []
    counted = 0
    while counted < SAMPLE and len(lines) < _MAX_COMMENTS and (line := text.readline(MAX_LINE)):
        if len(line) == MAX_LINE:
            raise _too_long(path, len(lines) + 1)
        if "\0" in line:
            raise InputError.at(
                path,
                len(lines) + 1,
                "this is not plain text: it holds a zero byte. If it is UTF-16, say so with "
                "--encoding utf-16-le; otherwise save it as TSV, CSV, .xlsx or Parquet.",
            )
        lines.append(line.removesuffix("\n"))
        counted += bool(line.strip()) and not line.startswith("#")
    if not any(line.strip() for line in lines):
        raise InputError.at(path, None, "the file is empty. Check that it is the right one.")
    return lines


def _too_long(path: Path, line: int | None) -> InputError:
    return InputError.at(
        path, line, f"a line is longer than {MAX_LINE:,} characters. Put each row on its own line."
    )


def _blocks(text: IO[str], path: Path) -> Iterator[str]:
    """Whole lines, and as far as can be told whole quoted cells."""
    while block := text.read(_BLOCK):
        ending = [text.readline(MAX_LINE)]
        if len(ending[0]) == MAX_LINE:
            raise _too_long(path, None)
        is_open = (block.count('"') if '"' in block else 0) + ending[0].count('"') & 1
        while is_open and len(ending) < SAMPLE:
            ending.append(text.readline())
            is_open ^= ending[-1].count('"') & 1
        yield "".join([block, *ending])


def _up_to_open_quote(lines: list[str], top: int) -> list[str]:
    """The sample may end within a cell of several lines."""
    quotes = np.cumsum([0] + [line.count('"') for line in lines[top:]])
    closed = int(np.flatnonzero(quotes % 2 == 0)[-1])
    return lines[: top + closed] if closed else lines


def _with_row_names(header: Row, rows: list[Row], quoted: bool) -> Row:
    """R writes a name before each row, and no header above it."""
    rows = [row for row in rows if any(row)]
    longer = [row for row in rows if len(row) == len(header) + 1]
    labels = {row[0] for row in longer}
    if (
        2 * len(longer) > len(rows)
        and len(labels) == len(longer)
        and any(row[-1] for row in longer)
        and (quoted or all(label.isdigit() for label in labels))
    ):
        return ["", *header]
    return header


def _schema(header: Row, lines: list[str], separator: str) -> dict[str, pl.DataType]:
    rows = [split_line(line, separator) for line in lines[:20] if line.strip()]
    width = min(max([len(header), 1, *map(len, rows)]), MAX_COLUMNS)
    schema: dict[str, pl.DataType] = {str(column): pl.String() for column in range(width)}
    for column, name in enumerate(header[:width]):
        cells = (row[column] for row in rows if column < len(row))
        if names.key(name) in names.COUNT_KEYS and all(re.fullmatch("[0-9]+", c) for c in cells):
            schema[str(column)] = pl.Int64()
    return schema


def _parse(block: str, layout: _Layout, first_line: int) -> tuple[pl.DataFrame, int]:
    """The rows of a block with their `line` and `width`, and the number of its lines."""
    data = block.encode(errors="replace")
    length = _occurrences(data, "\n") + (not block.endswith("\n"))
    cells = _parse_regular(data, layout, length)
    if cells is not None:
        numbers = pl.int_range(first_line, first_line + length, dtype=pl.UInt32)
        return cells.with_columns(line=numbers, width=pl.lit(cells.width, pl.UInt16)), length

    found = list(split_block(block, layout.separator, layout.source, first_line))
    line, widest = max(found, key=lambda each: len(each[1]))
    if len(widest) > MAX_COLUMNS:
        raise InputError.at(
            layout.source,
            line,
            f"this row has more than {MAX_COLUMNS:,} cells. Put each row on its own line.",
        )
    columns = [
        pl.Series(
            str(column),
            [(row[column] or None) if column < len(row) else None for _, row in found],
            pl.String,
        )
        for column in range(max(len(widest), len(layout.schema)))
    ]
    lines = pl.Series("line", [number for number, _ in found], pl.UInt32)
    widths = pl.Series("width", [len(row) for _, row in found], pl.UInt16)
    return pl.DataFrame([*columns, lines, widths]), length


def _parse_regular(data: bytes, layout: _Layout, length: int) -> pl.DataFrame | None:
    """Polars's reading, if each line is one row with all its cells."""
    separator = layout.separator
    if separator == COLON or (separator == SPACE and not _is_evenly_spaced(data)):
        return None
    is_quoted = separator in CSV and b'"' in data
    if is_quoted and f'{separator} "'.encode() in data:
        return None
    as_text = dict.fromkeys(layout.schema, pl.String())
    for schema in (layout.schema, as_text):
        try:
            cells = pl.read_csv(
                data,
                has_header=False,
                separator=separator,
                quote_char='"' if is_quoted else None,
                schema=schema,
            )
        except pl.exceptions.PolarsError:
            continue
        # Polars fills up short rows without a word.
        is_full = not cells[:, -1].has_nulls() or _all_rows_full(data, cells, separator, is_quoted)
        return cells if cells.height == length and is_full else None
    return None


def _all_rows_full(data: bytes, cells: pl.DataFrame, separator: str, is_quoted: bool) -> bool:
    within = sum(
        int(column.str.count_matches(separator, literal=True).sum())
        for column in cells
        if is_quoted and column.dtype == pl.String
    )
    return _occurrences(data, separator) - within == cells.height * (cells.width - 1)


def _is_evenly_spaced(data: bytes) -> bool:
    uneven = (TAB.encode(), b"  ", b"\n ", b" \n", b"#")
    return not data.startswith(b" ") and not any(each in data for each in uneven)


def _occurrences(data: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))
