"""Data frames and Parquet files as grids. Their columns have names and types already."""

from pathlib import Path

import polars as pl

from colloc_tui.formats.candidates import contiguous
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, show
from colloc_tui.formats.tables.parquet_limits import refuse_oversized_parquet
from colloc_tui.formats.text import damaged
from colloc_tui.work import parallel_map


def grid_of_frame(source: str, frame: pl.DataFrame) -> Grid:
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


def read_parquet(path: Path, content: bytes) -> pl.DataFrame:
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
        raise damaged(path, "Parquet file", error) from error
