"""Text files as grids."""

from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from colloc_tui.errors import InputError
from colloc_tui.formats.tables import names, nsp
from colloc_tui.formats.tables.body import read_body
from colloc_tui.formats.tables.framing import frame_grid
from colloc_tui.formats.tables.grid import Grid
from colloc_tui.formats.tables.header import SAMPLE, Row, find_start, is_number, is_sure_header
from colloc_tui.formats.tables.splitting import (
    CSV,
    TAB,
    choose_separator,
    quotes_all_text,
    sample_rows,
    strip_quotes,
)
from colloc_tui.formats.text import open_text

MAX_LINE = 1 << 20
_BLOCK = 1 << 22
_MAX_COMMENTS = 10_000


def read_delimited(
    path: Path, encoding: str | None, expected: Collection[str], head_only: bool
) -> Grid:
    with open_text(path, encoding) as text:
        return parse_delimited(text, path, expected, head_only)


def parse_delimited(
    text: IO[str], path: Path, expected: Collection[str] = (), head_only: bool = False
) -> Grid:
    lines = _first_lines(text, path)
    rest = iter(()) if head_only else _blocks(text, path)
    if nsp.recognises(lines):
        return nsp.read_nsp(str(path), chain(["\n".join(lines) + "\n"], rest))

    separator = choose_separator(lines, expected)
    rows = sample_rows(lines, separator)
    start = find_start(rows, expected)
    top = start.row + start.headed
    quoted = quotes_all_text(lines[start.row : top if start.headed else top + 20], separator)
    header = _with_row_names(rows[start.row], rows[top:], quoted) if start.headed else []
    if head_only:
        lines = _up_to_open_quote(lines, top) if separator in CSV else lines
    table = read_body(str(path), separator, header, lines[top:], rest, top + 1)
    cells = table.drop("line", "width")
    if separator not in CSV:
        cells = strip_quotes(cells, quoted)
    grid = Grid(str(path), {}, table["line"], separator=separator, widths=table["width"])
    return frame_grid(grid, cells, header, rows[: start.row])


def has_table_header(path: Path, encoding: str | None) -> bool:
    """Whether a header that we know stands over numbers, as it does in no running text."""
    with open_text(path, encoding) as text:
        lines = _first_lines(text, path)
    if nsp.recognises(lines):
        return True
    separator = choose_separator(lines, ())
    rows = sample_rows(lines, separator)
    start = find_start(rows)
    if not start.headed:
        return False
    header = [cell for cell in rows[start.row] if cell]
    below = [row for row in rows[start.row + 1 :] if any(row)]
    counts = sum(names.key(cell) in names.COUNT_KEYS for cell in header)
    known = counts + sum(map(names.heads_words, header))
    return (
        (counts > 0 or is_sure_header(header))
        and (separator == TAB or known >= 3 or 2 * known >= len(header))
        and 2 * sum(any(map(is_number, row)) for row in below) >= len(below)
    )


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
