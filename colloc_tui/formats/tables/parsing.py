"""The rows of a text file as cells, by one call of Polars' CSV reader."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.tables.grid import Grid

TAB, SPACE, COLON = "\t", " ", ": "
CSV = (";", ",")
_BREAK, _QUOTE = b'\n"'


def parse(source: str, data: bytes, separator: str, all_quoted: bool, first_line: int) -> Grid:
    """Skips the first line of `data`. `all_quoted` says that all text is quoted, as R writes it."""
    data, mark = _with_one_separator(data, separator)
    quotes = b'"' in data
    if quotes and _misplaced_quote(data, mark) is not None:
        data = _with_plain_quotes(data, mark, all_quoted)
        place = _misplaced_quote(data, mark)
        if place is not None and mark in CSV and re.search(f'(?m)(^|{mark})"'.encode(), data):
            raise InputError.at(
                source,
                first_line + data.count(b"\n", 0, place) - 1,
                'a quote here does not enclose a cell. In a CSV file, write the word " as """", '
                "or save the file with tabs.",
            )
        quotes = place is None
    if quotes and mark == TAB:
        # Between tabs, a spreadsheet quotes only the cells that need it, and none holds a tab.
        needed = all_quoted or re.search(rb'[\t\n]"[^"\t]*([,;\n]|"")[^\t]*"[\t\n]', data)
        delimiters = _delimiters(data, mark)
        quotes = bool(needed) and not (delimiters[_is_quoted(delimiters)] == ord(TAB)).any()
    lines, widths = _measure_rows(data, mark, quotes)
    widest = int(widths.max())
    lines, widths = lines[:-1], widths[1:]
    # Every row is loaded as wide as the widest.
    most_cells = max(limits.CELLS, limits.CELLS_PER_BYTE * len(data))
    if widest > limits.COLUMNS or widest * len(widths) > most_cells:
        limit = min(limits.COLUMNS, most_cells // max(len(widths), 1))
        cause = (
            f"this row has {widest:,} cells, and the limit for this file is {limit:,}. "
            "Put each row on its own line."
        )
        line = first_line + int(lines[widths.argmax()]) if widest in widths else None
        raise InputError.at(source, line, cause)
    cells = pl.read_csv(
        data,
        has_header=False,
        separator=mark,
        quote_char='"' if quotes else None,
        schema={str(position): pl.String for position in range(widest)},
        missing_columns="insert",
    )
    return Grid(
        source, cells[1:], pl.Series(lines + first_line), "line", separator, pl.Series(widths)
    )


def _with_one_separator(data: bytes, separator: str) -> tuple[bytes, str]:
    if separator == COLON:
        return re.sub(rb"(?m)^(.*?): ", b"\\1\t", data), TAB
    if not separator:
        return re.sub(b'(?m)^""$', b"", data), TAB  # CSV writers mark a blank row so.
    if separator == SPACE and pl.Series([data]).cast(pl.String).str.contains("  |\t|\n | \n")[0]:
        return re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", data)), SPACE
    return data, separator


def _with_plain_quotes(data: bytes, mark: str, all_quoted: bool) -> bytes:
    """Without spaces around quoted cells, and with R's backslashed quotes as CSV writes them."""
    edge = f"[{mark}\n]".encode()
    plain = data.replace(b'\\"', b'""') if all_quoted and mark not in CSV else data
    plain = re.sub(b"(" + edge + b') +"', b'\\1"', plain)
    return re.sub(b'"(?: |\xc2\xa0)+(' + edge + b")", b'"\\1', plain) if mark != SPACE else plain


def _misplaced_quote(data: bytes, mark: str) -> int | None:
    """The place of the first quote that opens a cell that is not closed, or is within a cell."""
    codes = np.frombuffer(data, np.uint8)
    places = np.flatnonzero(codes == _QUOTE)
    is_edge = np.isin(np.arange(256), [ord(mark), _BREAK, _QUOTE])
    opening, closing = places[::2], places[1::2]
    is_wrong = ~is_edge[codes[opening - 1]]
    is_wrong[: len(closing)] |= ~is_edge[codes[closing + 1]]
    is_wrong[len(closing) :] = True
    return int(opening[is_wrong.argmax()]) if is_wrong.any() else None


def _delimiters(data: bytes, mark: str) -> NDArray[np.uint8]:
    """Only the separators, line breaks and quotes."""
    others = bytes(set(range(256)) - {ord(mark), _BREAK, _QUOTE})
    return np.frombuffer(data.translate(None, others), np.uint8)


def _is_quoted(delimiters: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.bitwise_xor.accumulate((delimiters == _QUOTE).view(np.uint8)).view(bool)


def _measure_rows(
    data: bytes, mark: str, quotes: bool
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The line that each row ends in, from 0, and its number of cells. Polars tells neither."""
    delimiters = _delimiters(data, mark)
    lines = np.arange(np.count_nonzero(delimiters == _BREAK))
    if quotes:
        outside = ~_is_quoted(delimiters)
        lines = lines[outside[delimiters == _BREAK]]
        delimiters = delimiters[outside]
    if b'"' in data:
        delimiters = delimiters[delimiters != _QUOTE]
    return lines, np.diff(np.flatnonzero(delimiters == _BREAK), prepend=-1)
