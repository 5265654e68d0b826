"""The rows below a header, parsed a block of lines at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.header import Row
from colloc_tui.formats.tables.splitting import (
    COLON,
    CSV,
    MAX_COLUMNS,
    SPACE,
    TAB,
    join_quoted_lines,
    split_line,
    split_plain,
    split_quoted,
)
from colloc_tui.work import parallel_map

_MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class _Layout:
    source: str
    separator: str
    # The columns that most rows have, under their positions. Plain numbers are parsed at once.
    schema: dict[str, pl.DataType]


@dataclass(frozen=True)
class _Block:
    """Whole lines as UTF-8, after one line end: Polars would take `x^` for the start of zlib."""

    data: bytes
    first_line: int
    length: int

    def text(self) -> str:
        return self.data[1:].decode()

    def lines(self) -> pl.Series:
        return pl.Series([self.text()]).str.split("\n").explode().head(self.length)


def read_body(
    source: str,
    separator: str,
    header: Row,
    sample: list[str],
    rest: Iterator[str],
    first_line: int,
) -> pl.DataFrame:
    """Columns under their positions, then each row's `line` and `width`.

    `sample` are the first lines, and `rest` the others in blocks.
    """
    layout = _Layout(source, separator, _schema(header, sample, separator))
    opening = "".join(f"{line}\n" for line in sample) + next(rest, "")
    blocks = _numbered(chain([opening], rest), first_line)
    parts = parallel_map(lambda block: _parse(block, layout), blocks)
    return pl.concat(parts, how="diagonal_relaxed")


def _schema(header: Row, lines: list[str], separator: str) -> dict[str, pl.DataType]:
    rows = [split_line(line, separator) for line in lines[:20] if line.strip()]
    width = min(max([len(header), 1, *map(len, rows)]), MAX_COLUMNS)
    schema: dict[str, pl.DataType] = {str(column): pl.String() for column in range(width)}
    is_past_words = False
    for column, name in enumerate(header[:width]):
        cells = [row[column] for row in rows if column < len(row)]
        is_count = names.key(name) in names.COUNT_KEYS
        if is_count and all(re.fullmatch("[0-9]+", cell) for cell in cells):
            schema[str(column)] = pl.Int64()
        elif (is_count or is_past_words) and not names.heads_words(name) and _are_plain(cells):
            schema[str(column)] = pl.Float64()
        is_past_words = is_past_words or is_count
    return schema


def _are_plain(cells: list[str]) -> bool:
    """Numbers whose point is surely a decimal one."""
    return all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?", cell) for cell in cells) and any(
        re.search(r"\.(\d\d?|\d{4,})$", cell) for cell in cells
    )


def _numbered(blocks: Iterator[str], first_line: int) -> Iterator[_Block]:
    for block in blocks:
        data = f"\n{block}".encode(errors="replace")
        length = _occurrences(data, "\n") - block.endswith("\n") if block else 0
        yield _Block(data, first_line, length)
        first_line += length


def _parse(block: _Block, layout: _Layout) -> pl.DataFrame:
    """The rows of a block, with their `line` and `width`."""
    separator = layout.separator
    is_quoted = separator in CSV and b'"' in block.data
    lines = pl.int_range(block.first_line, block.first_line + block.length, eager=True)
    regular = _parse_regular(block, layout, is_quoted)
    if regular is not None and (widths := _widths(regular, block, separator)) is not None:
        return regular.with_columns(line=lines.cast(pl.UInt32), width=widths.cast(pl.UInt16))
    if is_quoted:
        found = list(split_quoted(block.text(), separator, layout.source, block.first_line))
        lines = pl.Series([number for number, _ in found])
        rows = pl.Series([row for _, row in found], dtype=pl.List(pl.String))
    else:
        rows = split_plain(block.lines(), separator)
        is_ragged = rows.list.len().is_between(1, len(layout.schema), closed="left")
        if separator == TAB and b'"' in block.data and is_ragged.any():
            offsets, joined = join_quoted_lines(block.text(), len(layout.schema))
            lines, rows = lines.gather(offsets), split_plain(pl.Series(joined), TAB)
    return _spread(rows, lines, layout)


def _widths(cells: pl.DataFrame, block: _Block, separator: str) -> pl.Series | None:
    """Polars fills up short rows without a word. None if they may be parts of a quoted cell."""
    has_quotes = b'"' in block.data
    is_quoted = has_quotes and separator in CSV
    if not cells[:, -1].has_nulls() or (
        not is_quoted and _occurrences(block.data, separator) == len(cells) * (cells.width - 1)
    ):
        return pl.repeat(cells.width, len(cells), dtype=pl.UInt16, eager=True)
    if has_quotes and not is_quoted:
        return None
    lines = block.lines().str.replace_all('"[^"]*"', "") if is_quoted else block.lines()
    return lines.str.count_matches(separator, literal=True) + 1


def _spread(rows: pl.Series, lines: pl.Series, layout: _Layout) -> pl.DataFrame:
    """Lists of cells as columns."""
    widths = rows.list.len()
    widest = int(widths.to_numpy().max(initial=len(layout.schema)))
    if widest > MAX_COLUMNS or widest * len(rows) > _MAX_CELLS:
        raise InputError.at(
            layout.source,
            lines[widths.arg_max() or 0],
            f"this row has {widest:,} cells, which is too many. Put each row on its own line.",
        )
    cell = pl.col("cells").list
    cells = pl.DataFrame({"cells": rows}).select(
        cell.get(column, null_on_oob=True).replace("", None).alias(str(column))
        for column in range(widest)
    )
    for name, dtype in layout.schema.items():
        parsed = cells[name].cast(dtype, strict=False)
        if parsed.null_count() == cells[name].null_count():
            cells = cells.with_columns(parsed)
    return cells.with_columns(line=lines.cast(pl.UInt32), width=widths.cast(pl.UInt16))


def _parse_regular(block: _Block, layout: _Layout, is_quoted: bool) -> pl.DataFrame | None:
    """Polars's reading, if each line is one row and none is too long."""
    separator, data = layout.separator, block.data
    if separator == COLON or (separator == SPACE and not _is_evenly_spaced(data)):
        return None
    if is_quoted and (f'{separator} "'.encode() in data or b'\n "' in data):
        return None
    for schema in (layout.schema, dict.fromkeys(layout.schema, pl.String())):
        try:
            cells = pl.read_csv(
                data,
                has_header=False,
                skip_lines=1,
                separator=separator,
                quote_char='"' if is_quoted else None,
                schema=schema,
            )
        except pl.exceptions.PolarsError:
            continue
        return cells if cells.height == block.length else None
    return None


def _is_evenly_spaced(data: bytes) -> bool:
    uneven = (TAB.encode(), b"  ", b"\n ", b" \n", b"\n#")
    return not any(each in data for each in uneven)


def _occurrences(data: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))
