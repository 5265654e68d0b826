"""Lines of text into cells: which separator a file has, and how it quotes."""

import csv
import re
from collections.abc import Collection, Iterator

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.tables.header import COMMENT, Row, is_sure_header, is_value, usual_width

TAB, SPACE, COLON = "\t", " ", ": "
CSV = (";", ",")
MAX_COLUMNS = 5000

# R escapes a quote with a backslash, and spreadsheets double it.
_SPACED_CELL = r'"(?:[^"\\]|""|\\.)*"(?:[ \t]|$)|[^ \t]+'
_TABBED_CELL = r'(?:"(?:[^"\t]|""){1,2000}+"(?=[\t\n])|[^\t\n]*+)'
_TABBED_ROW = re.compile(rf"((?:{_TABBED_CELL}\t)*+{_TABBED_CELL})\n")


def split_line(line: str, separator: str) -> Row:
    """The cells of one line. Only those of CSV lose their quotes here."""
    if separator == SPACE:
        return re.findall(_SPACED_CELL, line)
    if separator == COLON:
        return line.split(COLON, 1)
    if separator in CSV and '"' in line:
        try:
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return [line]
    return line.split(separator)


def sample_rows(lines: list[str], separator: str) -> list[Row]:
    """Trimmed and unquoted cells, good enough to find the header by."""
    return [
        [line]
        if separator == SPACE and re.match(COMMENT, line) and not is_sure_header(line.split()[:3])
        else [unquote(cell.strip()).strip() for cell in split_line(line, separator)]
        for line in lines
    ]


def choose_separator(lines: list[str], expected: Collection[str]) -> str:
    if declared := re.fullmatch(r'"?sep=([\t,;|])"?\s*', lines[0]):
        return declared[1]
    filled = [line for line in lines if line.strip()]
    plain = [line for line in filled if not line.startswith("#")][:60] or filled
    for separator in (TAB, *CSV, "|"):
        rows = sample_rows([line for line in plain if separator in line], separator)
        if any(is_sure_header(row, expected) for row in rows):
            return separator
    rows = sample_rows(plain, SPACE)
    width = usual_width(rows)
    tabbed = 2 * sum(TAB in line for line in plain) >= len(plain)
    if not tabbed and any(
        width - 1 <= len(row) <= width and is_sure_header(row, expected) for row in rows
    ):
        return SPACE
    if tabbed:
        return TAB
    # Of `tea;strong,weak`, the first mark ends the cell and the second is within one.
    marks = [
        mark[1]
        for line in plain
        if (mark := re.match(r'(?:"[^"]*"|[^",;])*?([;,]|: )', line)) and line.strip() not in CSV
    ]
    commonest = max((*CSV, COLON), key=marks.count)
    return commonest if marks and 2 * marks.count(commonest) >= len(plain) else SPACE


def split_plain(lines: pl.Series, separator: str) -> pl.Series:
    """`split_line` for many lines, among which no CSV cell is quoted."""
    if separator == COLON:
        return lines.str.replace(COLON, "\n", literal=True).str.split("\n")
    if separator != SPACE:
        return lines.str.split(separator)
    cells = lines.str.extract_all(_SPACED_CELL)
    # `# sign 3` is a row, and `# more to come` a remark.
    is_remark = lines.str.contains(COMMENT) & ~lines.str.contains(r"\d\s*$")
    return lines.str.split("\n").zip_with(is_remark, cells) if is_remark.any() else cells


def join_quoted_lines(block: str, width: int) -> tuple[list[int], list[str]]:
    """The rows of tab-separated text and the offsets of their lines.

    A spreadsheet quotes a cell that holds a line break. Quotes that are words look the same,
    but then each line is a whole row by itself.
    """
    rows = _TABBED_ROW.findall(block.removesuffix("\n") + "\n")
    offsets, joined, offset = [], [], 0
    for row in rows:
        for part in [row] if row.count(TAB) == width - 1 else row.split("\n"):
            offsets.append(offset)
            joined.append(part)
            offset += part.count("\n") + 1
    return offsets, joined


def split_quoted(
    block: str, separator: str, source: str, first_line: int
) -> Iterator[tuple[int, Row]]:
    """Each row of CSV with its line: the slow way, for quoting that Polars cannot follow."""
    lines = block.removesuffix("\n").split("\n")
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number = first_line
    try:
        for cells in reader:
            last_line = first_line + reader.line_num - 1
            if last_line > number or (cells and cells[-1].endswith("\n")):
                # A quote that is not closed properly would swallow the rows below it.
                record = lines[number - first_line : reader.line_num]
                list(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            yield number, cells
            number = last_line + 1
    except csv.Error as error:
        raise InputError.at(
            source,
            number,
            'a quote opens a cell here and is not closed. In a CSV file, write the word " as '
            '"""", or save the file with tabs.',
        ) from error


def unquote(cell: str) -> str:
    if len(cell) > 2 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('\\"', '"').replace('""', '"')
    return "" if cell == '""' else cell


def quotes_all_text(lines: list[str], separator: str) -> bool:
    """As R does, in these lines."""
    cells = [cell.strip() for line in lines for cell in split_line(line, separator)]
    text = [cell for cell in cells if cell not in ("", "NA") and not is_value(cell)]
    return bool(text) and all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in text)


def strip_quotes(cells: pl.DataFrame, all_quoted: bool) -> pl.DataFrame:
    """Outside CSV a quote is part of its word, unless R or a spreadsheet clearly put it there.

    A spreadsheet leaves no quote bare, and quotes only cells that hold a quote or a separator.
    """
    text = [column for column in cells if column.dtype == pl.String]
    if not all_quoted:
        marked = [column.filter(column.str.contains('"', literal=True)) for column in text]
        found = pl.concat(marked).str.strip_chars() if marked else pl.Series(dtype=pl.String)
        well_formed = found.str.contains(r'^"([^"]|"")+"$').all()
        if not (well_formed and found.str.contains(r'(?s)^".*[",;\n].*"$').any()):
            return cells
    return cells.with_columns(_unquote_column(column, all_quoted) for column in text)


def _unquote_column(cells: pl.Series, all_quoted: bool) -> pl.Series:
    trimmed = cells.str.strip_chars()
    quoted = trimmed.str.starts_with('"') & trimmed.str.ends_with('"') & (trimmed != '"')
    inner = trimmed.str.strip_prefix('"').str.strip_suffix('"')
    if inner.str.contains('"', literal=True).any():
        inner = inner.str.replace_all(r'""|\\"' if all_quoted else '""', '"')
    return inner.zip_with(quoted, cells)
