"""A sheet of a workbook as a grid."""

import zipfile
import zlib
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables.grid import Grid, show, under_header
from colloc_tui.formats.tables.header import SAMPLE, Row, best_header, filled, find_start
from colloc_tui.formats.tables.workbook_limits import refuse_oversized_workbook
from colloc_tui.formats.text import damaged
from colloc_tui.questions import Choice, Question

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError)


def read_workbook(path: Path, content: bytes, options: FileOptions, needs_header: bool) -> Grid:
    import fastexcel

    try:
        refuse_oversized_workbook(path, content)
        book = fastexcel.read_excel(content)
        titles = [t for t in book.sheet_names if t.casefold() == (options.sheet or t).casefold()]
        if not titles:
            unknown = InputError.unknown("sheet", options.sheet, book.sheet_names)
            raise InputError.at(path, None, str(unknown))
        sheets = {}
        for title in titles:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if (options.sheet or sheet.visible == "visible") and sheet.width and sheet.height:
                # The library leaves out empty columns on the left, which users count.
                margin = sheet.selected_columns[0].absolute_index
                empty = [pl.lit(None, pl.String).alias(str(n)) for n in range(margin)]
                sheets[title] = sheet.to_polars().select(*empty, pl.all())
        title = _choose_sheet(path, {t: _top_rows(cells) for t, cells in sheets.items()}, options)
        exact = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="float").to_polars()
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError, *_ZIP_FAULTS) as error:
        raise damaged(path, "workbook", error) from error
    cells = sheets[title].with_columns(_with_all_digits(sheets[title][n.name], n) for n in exact)
    source, rows = f"{path}, sheet {show(title)}", _top_rows(cells)
    start = find_start(source, rows, options, needs_header)
    lines = pl.int_range(start.first + 1, len(cells) + 1, eager=True)
    others = ", ".join(show(other) for other in book.sheet_names if other != title)
    fact = Fact("sheet", show(title) + (f"; not read: {others}" if others else ""))
    grid = Grid(source, cells[start.first :], lines, "row", facts=(fact,))
    return under_header(grid, start, rows)


def _top_rows(cells: pl.DataFrame) -> list[Row]:
    return [[(cell or "").strip() for cell in row] for row in cells.head(SAMPLE).rows()]


def _choose_sheet(path: Path, sheets: dict[str, list[Row]], options: FileOptions) -> str:
    """The only one that has cells, or the only one with a header that we are sure of."""
    if not sheets:
        raise InputError.at(path, None, "the workbook is empty. Check that it is the right one.")
    known = [title for title, rows in sheets.items() if best_header(rows, options)[1]]
    if len(sheets) == 1 or len(known) == 1:
        return (known or list(sheets))[0]
    tops = {title: max(map(filled, rows[:10]), key=len) for title, rows in sheets.items()}
    raise Question(
        f"{path}: the workbook has several sheets.",
        [f"{title}: {' | '.join(top)[:100]}" for title, top in tops.items()],
        [Choice(f"Read the sheet {show(title)}", {"sheet": title}) for title in sheets],
    )


def _with_all_digits(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """Read as text, a workbook's numbers are rounded to nine decimals."""
    is_rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(is_rounded, text).alias(text.name)
