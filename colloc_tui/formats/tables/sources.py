"""Any file or frame as a grid: the one way in for tables, gold standards and word lists."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import contiguous
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.delimited import read_delimited
from colloc_tui.formats.tables.framing import frame_grid
from colloc_tui.formats.tables.grid import Grid, show
from colloc_tui.formats.tables.header import SAMPLE, Row, find_start, is_sure_header
from colloc_tui.formats.text import DECOMPRESSORS, explained, extension
from colloc_tui.work import parallel_map

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_grid(
    source: Path | pl.DataFrame,
    encoding: str | None = None,
    expected: Collection[str] = (),
    head_only: bool = False,
) -> Grid:
    """`expected` are the keys of headers that the user has named."""
    if isinstance(source, pl.DataFrame):
        return _from_frame("the data frame", source)
    if extension(source) in PARQUET:
        return _from_frame(str(source), _read_parquet(source, head_only))
    if extension(source) in WORKBOOKS:
        return _read_workbook(source, expected, head_only)
    return read_delimited(source, encoding, expected, head_only)


def _from_frame(source: str, frame: pl.DataFrame) -> Grid:
    columns, notes = {}, []
    words = names.word_headers(frame.columns).values()
    for cells in frame:
        if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Object, pl.Duration):
            notes.append(f"Column {show(cells.name)} is neither text nor numbers, and is left out.")
            continue
        is_plain = cells.dtype.is_numeric() or cells.dtype == pl.Boolean or cells.name in words
        name = cells.name.strip()
        columns[cells.name if name in columns else name] = (
            cells if is_plain else cells.cast(pl.String)
        )
    return Grid(source, columns, unit="row", notes=tuple(notes))


def _path_or_bytes(path: Path) -> Path | bytes:
    decompress = DECOMPRESSORS.get(path.suffix.lower())
    with explained(path), path.open("rb") as raw:
        return bytes(decompress(raw).read()) if decompress else path.absolute()


def _read_parquet(path: Path, head_only: bool) -> pl.DataFrame:
    content = _path_or_bytes(path)
    try:
        table = pl.scan_parquet(content, glob=False, n_rows=SAMPLE if head_only else None)
        if head_only:
            return table.collect()
        schema = table.collect_schema()
        words = names.word_headers(schema.names()).values()
        # Words are numbered as they stream in, and counts made contiguous a few at a time, which
        # halves the memory that a large table takes.
        kind = pl.Categorical(pl.Categories.random())

        def read(position: int) -> pl.Series:
            column, name = pl.nth(position), schema.names()[position]
            column = column.cast(kind) if name in words and schema[name] == pl.String else column
            return contiguous(table.select(column).collect().to_series())

        return pl.DataFrame(list(parallel_map(read, range(len(schema)))))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise _damaged(path, "Parquet file", error) from error


def _damaged(path: Path, kind: str, error: BaseException) -> InputError:
    cause = str(error).partition("\n")[0]
    return InputError.at(
        path,
        None,
        f"this is not a whole {kind} ({cause}). Copy or save it again, or give it the extension "
        "of its real format.",
    )


def _with_all_digits(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """Read as text, a workbook's numbers are rounded to nine decimals."""
    is_rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(is_rounded, text)


def _read_workbook(path: Path, expected: Collection[str], head_only: bool) -> Grid:
    """The first sheet with a header that we know, or else the first that has cells."""
    import fastexcel

    content = _path_or_bytes(path)
    sheets: dict[str, tuple[pl.DataFrame, list[Row]]] = {}
    try:
        book = fastexcel.read_excel(content)
        for name in book.sheet_names:
            load = partial(
                book.load_sheet,
                name,
                header_row=None,
                skip_rows=0,
                n_rows=SAMPLE if head_only else None,
            )
            sheet = load(dtypes="string")
            if sheet.visible == "visible" and sheet.width and sheet.height:
                texts, numbers = sheet.to_polars(), load(dtypes="float").to_polars()
                cells = pl.DataFrame(map(_with_all_digits, texts, numbers))
                head = cells.head(SAMPLE).rows()
                sheets[name] = cells, [[(cell or "").strip() for cell in row] for row in head]
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError) as error:
        raise _damaged(path, "workbook", error) from error
    if not sheets:
        raise InputError.at(path, None, "the workbook is empty. Check that it is the right one.")

    known = (n for n, (_, rows) in sheets.items() if any(is_sure_header(r, expected) for r in rows))
    name = next(known, next(iter(sheets)))
    cells, rows = sheets[name]
    start = find_start(rows, expected)
    top = start.row + start.headed
    notes = (f"Of the workbook's {len(sheets)} sheets, only {show(name)} was read.",)
    lines = pl.int_range(top + 1, len(cells) + 1, eager=True)
    grid = Grid(str(path), {}, lines, "row", notes=notes if len(sheets) > 1 else ())
    return frame_grid(grid, cells[top:], rows[start.row] if start.headed else [], rows[: start.row])
