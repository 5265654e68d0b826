"""Text files as cells: the separator, the quoting, and one call of Polars' CSV reader."""

import csv
import re
from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables.grid import Grid, under_header
from colloc_tui.formats.tables.header import SAMPLE, Row, best_header, find_start, is_number
from colloc_tui.formats.tables.labels import SPELLINGS

TAB, SPACE, COLON = "\t", " ", ": "
CSV = (";", ",")
MAX_LINE = 1 << 20
MAX_COLUMNS = 5000
MAX_CELLS = 2_000_000_000
_MAX_COMMENTS = 10_000


def read_delimited(source: str, text: str, options: FileOptions, needs_header: bool) -> Grid:
    lines = first_lines(source, text)
    separator = choose_separator(lines, options)
    rows = [split_line(line, separator) for line in lines]
    start = find_start(source, rows, options, needs_header)
    body = text[sum(len(line) + 1 for line in lines[: start.first]) :]
    # R quotes all text, as the first line shows.
    top = "".join(lines[start.first - bool(start.header) :][:1])
    is_quoted = '"' in top and bool(re.fullmatch(r'("[^"]*"|[-+.\de\s,;|]|NA|TRUE|FALSE)+', top))
    cells, numbers, widths = _parse(source, body, separator, is_quoted, start.first + 1)
    # R also writes a name before each row, and no header above it.
    width, some = len(start.header), cells.head(SAMPLE)
    if 0 < width < cells.width and 2 * some[:, width].null_count() < len(some):
        has_names = is_quoted or some[:, 0].str.contains(r"^\d+$").all()
        start = replace(start, header=["", *start.header]) if has_names else start
    grid = Grid(source, cells, pl.Series(numbers), "line", separator, widths=pl.Series(widths))
    return under_header(grid, start, rows)


def first_lines(source: str, text: str) -> list[str]:
    lines: list[str] = []
    rows = 0
    for line in text[: 2 * MAX_LINE].split("\n", _MAX_COMMENTS)[:_MAX_COMMENTS]:
        if len(line) >= MAX_LINE or "\0" in line:
            cause = (
                "this is not plain text. If it is UTF-16, say so with --encoding utf-16-le."
                if "\0" in line
                else f"a line is longer than {MAX_LINE:,} characters. Put each row on its own line."
            )
            raise InputError.at(source, len(lines) + 1, cause)
        lines.append(line)
        rows += bool(line.strip()) and not line.startswith("#")
        if rows == SAMPLE:
            break
    if not any(line.strip() for line in lines):
        raise InputError.at(source, None, "the file is empty. Check that it is the right one.")
    return lines


def split_line(line: str, separator: str) -> Row:
    """Good enough to find the header by. With no separator, the line is one cell."""
    if not separator or (separator == SPACE and line.startswith("#")):
        return [re.sub('^"(.+)"$', r"\1", line.strip())]
    if separator == COLON:
        return [cell.strip() for cell in line.split(COLON, 1)]
    line = line.replace(TAB, SPACE).strip() if separator == SPACE else line
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def choose_separator(lines: list[str], options: FileOptions) -> str:
    """The one that gives a known header, or else the one that most lines have. "" for none."""
    if declared := re.fullmatch(r'"?sep=([\t,;|])"?\s*', lines[0]):
        return declared[1]
    data = [line for line in lines[options.header or 0 :] if line.strip() and line[0] != "#"]
    data = data or [line for line in lines if line.strip()]
    usual = [mark for mark in (TAB, *CSV, "|") if 2 * sum(mark in x for x in data) >= len(data)]
    for separator in (TAB, *CSV, "|", *([] if TAB in usual else [SPACE])):
        rows = [split_line(line, separator) for line in lines]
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
    # Spaces part the words of a phrase too. Only a number or a label shows that they part cells.
    rows = [split_line(line, SPACE) for line in data]
    ends = [row[-1].lower() for row in rows if len(row) > 2]
    if 2 * sum(is_number(end) or end in SPELLINGS for end in ends) > len(rows):
        return SPACE
    return SPACE if all(line.count('"') >= 4 for line in data[1:] or data) else ""


def _parse(
    source: str, text: str, separator: str, all_quoted: bool, first_line: int
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """The cells as text, with the line that each row starts in and its number of cells."""
    text, mark = _regular(text, separator, all_quoted)
    quotes = '"' in text and _uses_quotes(source, text, mark, all_quoted, first_line)
    # Polars would take a first line that starts with `x^` for compressed data.
    data = f"\n{text}".encode() + (b"\n" if text and not text.endswith("\n") else b"")
    numbers, widths = _measure_rows(data, mark, quotes)
    numbers += first_line
    widest = int(widths.max(initial=1))
    if widest > MAX_COLUMNS or widest * len(widths) > MAX_CELLS:
        cause = f"this row has {widest:,} cells, which is too many. Put each row on its own line."
        raise InputError.at(source, int(numbers[widths.argmax()]), cause)
    cells = pl.read_csv(
        data,
        has_header=False,
        separator=mark,
        quote_char='"' if quotes else None,
        schema={str(position): pl.String for position in range(widest)},
        missing_columns="insert",
    )
    return cells[1:], numbers, widths


def _regular(text: str, separator: str, all_quoted: bool) -> tuple[str, str]:
    """The text with one character between its cells and CSV's quotes, and that character."""
    if separator == COLON:
        return re.sub(r"(?m)^(.*?): ", "\\1\t", text), TAB
    if not separator:
        return text, TAB
    if all_quoted and separator not in CSV and '\\"' in text and _misquoted(text, separator):
        text = text.replace('\\"', '""')  # R's way to write a quote
    if separator == SPACE and any(gap in text for gap in ("  ", TAB, "\n ", " \n")):
        text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
    if '"' in text and separator != SPACE:
        text = re.sub(rf'(?m)(?:(?<=[{separator}])|^) +(?=")', "", text)
        text = re.sub(rf'(?m)(?<=")[ \xa0]+(?=[{separator}]|$)', "", text)
    return text.lstrip(" ") if separator == SPACE else text, separator


def _misquoted(text: str, mark: str) -> str:
    """The text from the first quote on that does not enclose a cell. Empty if there is none."""
    inside = '[^"]' if mark != TAB else '[^"\t]'
    cell = rf'(?:"(?:{inside}|"")*"|[^"{mark}\n]*)'
    return str(pl.Series([text + "\n"]).str.replace(rf"\A(?:{cell}[{mark}\n])*", "")[0])


def _uses_quotes(source: str, text: str, mark: str, all_quoted: bool, line: int) -> bool:
    """Whether quotes enclose cells, as opposed to being words or parts of words."""
    rest = _misquoted(text, mark)
    if mark in CSV and rest and re.search(rf'(?m)(^|{mark})"', text):
        raise InputError.at(
            source,
            line + text.count("\n", 0, len(text) + 1 - len(rest)),
            'a quote here does not enclose a cell. In a CSV file, write the word " as """", or '
            "save the file with tabs.",
        )
    if rest or mark != TAB or all_quoted:
        return not rest
    # Between tabs, a spreadsheet quotes only the cells that need it.
    return bool(re.search(r'(?m)(^|\t)"[^"\t]*([,;\n]|"")[^\t]*"(\t|$)', text))


def _measure_rows(data: bytes, mark: str, quotes: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each row's line, from 0, and its number of cells. Polars tells neither."""
    codes = np.frombuffer(data, np.uint8)
    breaks, is_mark = np.flatnonzero(codes == ord("\n")), codes == ord(mark)
    ends = np.arange(len(breaks))
    if quotes:
        outside = ~np.logical_xor.accumulate(codes == ord('"'))
        ends, is_mark = ends[outside[breaks]], is_mark & outside
    marks = np.add.reduceat(is_mark.view(np.uint8), breaks[ends], dtype=np.uint32)
    return ends[:-1], marks[:-1] + 1
