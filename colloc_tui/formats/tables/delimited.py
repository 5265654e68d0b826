"""Text files as grids: their separator and header are found in their first lines."""

import csv
import re
from dataclasses import replace
from io import BytesIO
from itertools import islice
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables import names, nsp
from colloc_tui.formats.tables.grid import Grid, under_header
from colloc_tui.formats.tables.header import SAMPLE, Row, best_header, filled, find_start, is_number
from colloc_tui.formats.tables.labels import SPELLINGS
from colloc_tui.formats.tables.layouts import implied_header, layout_of
from colloc_tui.formats.tables.parsing import COLON, CSV, SPACE, TAB, parse
from colloc_tui.formats.text import open_text

_MAX_COMMENTS = 10_000


def read_delimited(
    source: str, data: bytes, lines: list[str], options: FileOptions, needs_header: bool
) -> Grid:
    """`lines` are the first of `data`."""
    separator = _choose_separator(lines, options)
    rows = [_split_line(line, separator) for line in lines]
    start = find_start(source, rows, options, needs_header)
    # The parser skips one line. In most large files that is the header, which spares a copy.
    if not (start.first == 1 and start.header and data.endswith(b"\n")):
        above = sum(len(line.encode()) + 1 for line in lines[: start.first])
        data = b"".join([b"\n", memoryview(data)[above:], b"" if data.endswith(b"\n") else b"\n"])
    # R quotes all text, as the first line shows.
    top = "".join(lines[start.first - 1 if start.header else start.first :][:1])
    is_quoted = '"' in top and bool(re.fullmatch(r'("[^"]*"|[-+.\de\s,;|]|NA|TRUE|FALSE)+', top))
    grid = parse(source, data, separator, is_quoted, start.first + 1)
    # R also writes a name before each row, and no header above it.
    width, some = len(start.header), grid.cells.head(SAMPLE)
    if 0 < width < some.width and 2 * some[:, width].null_count() < len(some):
        has_names = is_quoted or some[:, 0].str.contains(r"^\d+$").all()
        start = replace(start, header=["", *start.header]) if has_names else start
    return under_header(grid, start, rows)


def looks_like_table(path: Path, encoding: str | None = None) -> bool:
    """Whether a .txt file has a known header over numbers, as no running text does."""
    try:
        with open_text(path, encoding) as file:
            lines = first_lines(str(path), file.read(100_000).encode())
    except InputError:
        return False  # A corpus may be empty, and its reader names other faults.
    if nsp.recognises(lines) or implied_header(lines[0]):
        return True
    separator = _choose_separator(lines, FileOptions())
    rows = [_split_line(line, separator) for line in lines]
    at, _ = best_header(rows, FileOptions())
    if at is None or len(header := filled(rows[at])) < 2:
        return False
    known = sum(map(names.is_known, header))
    is_header = separator == TAB or known > 2 or known == len(header) or layout_of(header).name
    below = [row for row in rows[at + 1 :] if any(row)]
    return bool(is_header) and 2 * sum(any(map(is_number, row)) for row in below) >= len(below)


def first_lines(source: str, data: bytes) -> list[str]:
    lines: list[str] = []
    rows = 0
    for raw in islice(BytesIO(data), _MAX_COMMENTS):
        line = raw.removesuffix(b"\n").decode()
        if "\0" in line:
            cause = "this is not plain text. If it is UTF-16, say so with --encoding utf-16-le."
            raise InputError.at(source, len(lines) + 1, cause)
        if len(line) >= limits.LINE:
            raise limits.long_line(source, len(lines) + 1)
        lines.append(line)
        rows += bool(line.strip()) and not line.startswith("#")
        if rows == SAMPLE:
            break
    if not any(line.strip() for line in lines):
        raise InputError.at(source, None, "the file is empty. Check that it is the right one.")
    return lines


def _split_line(line: str, separator: str) -> Row:
    """Good enough to find the header by. With no separator, the line is one cell."""
    if not separator or (separator == SPACE and line.startswith("#")):
        return [re.sub('^"(.+)"$', r"\1", line.strip())]
    if separator == COLON:
        return [cell.strip() for cell in line.split(COLON, 1)]
    line = line.replace(TAB, SPACE).strip() if separator == SPACE else line
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _choose_separator(lines: list[str], options: FileOptions) -> str:
    """The one that gives a known header, or else the one that most lines have. "" for none."""
    if declared := re.fullmatch(r'"?sep=([\t,;|])"?\s*', lines[0]):
        return declared[1]
    data = [line for line in lines[options.header or 0 :] if line.strip() and line[0] != "#"]
    data = data or [line for line in lines if line.strip()]
    usual = [mark for mark in (TAB, *CSV, "|") if 2 * sum(mark in x for x in data) >= len(data)]
    for separator in (TAB, *CSV, "|", *([] if TAB in usual else [SPACE])):
        rows = [_split_line(line, separator) if separator in line else [] for line in lines]
        at, is_sure = best_header(rows, options)
        if at is not None and len(rows[at]) > 1 and (is_sure or separator in usual):
            below = [row for row in rows[at + 1 :] if any(row)][:1]
            if separator != SPACE or all(0 <= len(row) - len(rows[at]) <= 1 for row in below):
                return separator
    # In `tea;strong,weak`, the first mark ends the cell and the second is within one.
    found = (re.match(r'(?:"[^"]*"|[^",;])*?([;,]|: )', line) for line in data)
    marks = [match[1] for match in found if match]
    commonest = max((*CSV, COLON), key=marks.count)
    if TAB in usual or 2 * marks.count(commonest) >= len(data):
        return TAB if TAB in usual else commonest
    # A phrase has spaces too, so they separate cells only if most rows end in a number or a label.
    rows = [_split_line(line, SPACE) for line in data]
    ends = [row[-1].lower() for row in rows if len(row) > 2]
    if 2 * sum(is_number(end) or end in SPELLINGS for end in ends) > len(rows):
        return SPACE
    return SPACE if all(line.count('"') >= 4 for line in data[1:] or data) else ""
