"""The columns of a candidate table that are gold standards."""

import polars as pl

from colloc_tui.formats.candidates import (
    LABEL,
    WITHIN,
)
from colloc_tui.formats.options import GoldOptions, LabelColumns
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid
from colloc_tui.formats.tables.labels import parts_of, read_labels, rows_where


def declared_labels(grid: Grid, labels: LabelColumns) -> dict[str, list[str]]:
    """The columns of each declared gold standard that this table has."""
    present = {*map(names.key, grid.headers.values()), *map(str, grid.numbers.values())}
    return {
        name: [grid.column(column) for column in options.columns["label"]]
        for name, options in labels.declared.items()
        if present.issuperset(map(names.key, options.columns["label"]))
    }


def read_label_columns(
    grid: Grid, name: str, columns: list[str], options: GoldOptions
) -> list[pl.Series]:
    """For a gold standard and each of its parts: its labels, and any rows that it is limited to."""
    labels = read_labels(grid, columns, options, [])
    parts = {f"{name} ({value})": labels & rows for value, rows in parts_of(grid, options).items()}
    # `null & false` is false, but what is unjudged stays so in every part.
    golds = {name: labels} | {n: p.set(labels.is_null(), None) for n, p in parts.items() if p.any()}
    within, read = rows_where(grid, options), []
    for gold, each in golds.items():
        read.append((each & within).alias(LABEL + gold))
        if options.where:
            read.append(within.alias(WITHIN + gold))
    return read
