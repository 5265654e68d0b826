"""Any file or frame as a grid: the one way in for tables, gold standards and word lists."""

import zipfile
import zlib
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.candidates import contiguous
from colloc_tui.formats.compression import open_bytes
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables import names, nsp
from colloc_tui.formats.tables.delimited import first_lines, read_delimited
from colloc_tui.formats.tables.grid import Grid, show, under_header
from colloc_tui.formats.tables.header import SAMPLE, Row, best_header, filled, find_start
from colloc_tui.formats.tables.parquet_limits import refuse_oversized_parquet
from colloc_tui.formats.tables.whole_text import read_utf8
from colloc_tui.formats.tables.workbook_limits import refuse_oversized_workbook
from colloc_tui.formats.text import extension, file_errors
from colloc_tui.questions import Choice, Question
from colloc_tui.stamps import unchanged
from colloc_tui.work import parallel_map

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError)


def read_grid(source: Path | pl.DataFrame, options: FileOptions, needs_header: bool) -> Grid:
    kind = extension(source) if isinstance(source, Path) else PARQUET[0]
    name = str(source) if isinstance(source, Path) else "the data frame"
    if options.sheet and kind not in WORKBOOKS:
        raise InputError.at(name, None, "`sheet` is for workbooks. Leave it out.")
    if options.header is not None and kind in PARQUET:
        raise InputError.at(name, None, "its columns have names already. Leave out `header`.")
    if isinstance(source, pl.DataFrame):
        return _from_frame(name, source)
    if kind in PARQUET:
        return _from_frame(name, _read_parquet(source))
    if kind in WORKBOOKS:
        return _read_workbook(source, options, needs_header)
    with unchanged(source):
        data = read_utf8(source, options.encoding)
    if nsp.recognises(lines := first_lines(name, data)):
        return nsp.read_nsp(name, data.decode())
    return read_delimited(name, data, lines, options, needs_header)


def _from_frame(source: str, frame: pl.DataFrame) -> Grid:
    columns, facts = [], []
    words = names.word_columns(frame.columns).values()
    for cells in frame:
        if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Object, pl.Duration):
            facts.append(Fact("left out", f"column {show(cells.name)}: neither text nor numbers"))
        else:
            is_plain = cells.dtype.is_numeric() or cells.dtype == pl.Boolean or cells.name in words
            columns.append(cells if is_plain else cells.cast(pl.String))
    return Grid(
        source,
        pl.DataFrame(columns),
        pl.int_range(1, len(frame) + 1, dtype=pl.UInt32, eager=True),
        "row",
        numbers={cells.name: frame.columns.index(cells.name) + 1 for cells in columns},
        headers={cells.name: cells.name for cells in columns},
        facts=tuple(facts),
    )


def _content(path: Path) -> bytes:
    """The libraries would map a file into memory, and crash if it were cut short meanwhile."""
    with unchanged(path), file_errors(path), open_bytes(path, limits.TABLE_ALLOWANCE) as stream:
        return stream.read()


def _read_parquet(path: Path) -> pl.DataFrame:
    content = _content(path)
    try:
        table = pl.scan_parquet(content)
        schema = table.collect_schema()
        rows = table.select(pl.len()).collect().item()
        refuse_oversized_parquet(path, content, rows, len(schema))
        words = names.word_columns(schema.names()).values()
        # Words are numbered as they stream in, and counts made contiguous a few at a time, which
        # halves the memory that a large table takes.
        kind = pl.Categorical(pl.Categories.random())

        def read(position: int) -> pl.Series:
            column, name = pl.nth(position), schema.names()[position]
            if schema[name].is_nested():
                # It is left out, and a list of any length may take no room in the file.
                return pl.repeat(None, rows, dtype=pl.List(pl.Null), eager=True).alias(name)
            column = column.cast(kind) if name in words and schema[name] == pl.String else column
            return contiguous(table.select(column).collect().to_series())

        return pl.DataFrame(list(parallel_map(read, range(len(schema)))))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise _damaged(path, "Parquet file", error) from error


def _damaged(path: Path, kind: str, error: BaseException) -> InputError:
    cause = str(error).partition("\n")[0]
    remedy = "Copy or save it again, or give it the extension of its real format."
    return InputError.at(path, None, f"this is not a whole {kind} ({cause}). {remedy}")


def _read_workbook(path: Path, options: FileOptions, needs_header: bool) -> Grid:
    import fastexcel

    content = _content(path)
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
        raise _damaged(path, "workbook", error) from error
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
