"""Any file or frame as a grid: the one way in for tables, gold standards and word lists."""

from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.compression import open_bytes
from colloc_tui.formats.limits import TABLE_ALLOWANCE
from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables import nsp
from colloc_tui.formats.tables.delimited import first_lines, read_delimited
from colloc_tui.formats.tables.frames import grid_of_frame, read_parquet
from colloc_tui.formats.tables.grid import Grid
from colloc_tui.formats.tables.whole_text import read_utf8
from colloc_tui.formats.tables.workbooks import read_workbook
from colloc_tui.formats.text import extension, file_errors
from colloc_tui.stamps import unchanged

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_grid(source: Path | pl.DataFrame, options: FileOptions, needs_header: bool) -> Grid:
    kind = extension(source) if isinstance(source, Path) else PARQUET[0]
    name = str(source) if isinstance(source, Path) else "the data frame"
    if options.sheet and kind not in WORKBOOKS:
        raise InputError.at(name, None, "`sheet` is for workbooks. Leave it out.")
    if options.header is not None and kind in PARQUET:
        raise InputError.at(name, None, "its columns have names already. Leave out `header`.")
    if isinstance(source, pl.DataFrame):
        return grid_of_frame(name, source)
    if kind in (*PARQUET, *WORKBOOKS):
        # The libraries would map a file into memory, and crash if it were cut short meanwhile.
        with unchanged(source), file_errors(source), open_bytes(source, TABLE_ALLOWANCE) as stream:
            content = stream.read()
        if kind in WORKBOOKS:
            return read_workbook(source, content, options, needs_header)
        return grid_of_frame(name, read_parquet(source, content))
    with unchanged(source):
        data = read_utf8(source, options.encoding)
    if nsp.recognises(lines := first_lines(name, data)):
        return nsp.read_nsp(name, data.decode())
    return read_delimited(name, data, lines, options, needs_header)
