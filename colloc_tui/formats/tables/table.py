"""Putting a candidate table together from the columns of a grid."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import polars as pl

from colloc_tui.formats.candidates import (
    CLASSES,
    KEPT,
    LABEL,
    NODE_F,
    PAIR,
    SCORE,
    Candidates,
    Origin,
    named,
)
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.options import LabelColumns, TableOptions
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.label_columns import declared_labels, read_label_columns
from colloc_tui.formats.tables.layouts import layout_of
from colloc_tui.formats.tables.numbers import read_numbers
from colloc_tui.formats.tables.pairs import coded_pairs, read_pairs, with_distinct_rows
from colloc_tui.formats.tables.roles import assign_roles
from colloc_tui.formats.tables.signatures import read_signatures
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.formats.tagsets import UPOS
from colloc_tui.questions import Blank, Choice, Subject, about

_NO_OPTIONS, _NO_LABELS = TableOptions(), LabelColumns()


def read_table(
    source: Path | pl.DataFrame,
    options: TableOptions = _NO_OPTIONS,
    labels: LabelColumns | None = _NO_LABELS,
) -> Candidates:
    """The rows in file order, with their words trimmed but otherwise as they are written.

    With no `labels`, the label columns are left out.
    """
    grid = _open(source, options)
    layout, declared = layout_of(grid.columns), declared_labels(grid, labels or _NO_LABELS)
    taken = {name for columns in declared.values() for name in columns}
    roles = assign_roles(grid, layout, options, taken)
    counts = [origin for origin in roles.counts.values() if isinstance(origin, str)]
    if not (counts or roles.scores):
        raise grid.question(
            "there are no counts and no scores under a header that we know.",
            [Choice("Name the pairs' frequency", {"columns": {"f": Blank("COLUMN")}})],
        )
    _refuse_short_rows(grid, [*roles.words.values(), *counts, *roles.scores])
    grid, words = read_pairs(grid, roles, options)
    with ThreadPoolExecutor(1) as background:
        coding = background.submit(coded_pairs, grid, words)
        values = read_signatures(grid, roles.counts, options.decimal)
        coded = coding.result()
    for name in counts:
        if grid.cells[name].head(10_000).cast(pl.String).str.contains(r"[.,]\d+E\+\d").any():
            roles.notes.append(f"A spreadsheet may have rounded the counts of {show(name)}.")
    parents: dict[str, str] = {}
    if labels:
        for name, columns in (declared | {name: [name] for name in roles.labels}).items():
            with about(Subject("gold" if name in declared else "column", name)):
                read = read_label_columns(grid, name, columns, labels.options(name))
            parents |= dict.fromkeys(named([each.name for each in read], LABEL), name)
            values += read
    for name in roles.scores:
        values.append(read_numbers(grid, name, options.decimal, is_count=False).alias(SCORE + name))
    values += [grid.text(name).replace("", None).alias(KEPT + name) for name in roles.kept]
    details = {
        name: read_numbers(grid, name, options.decimal, is_count=True).cast(pl.Int64, strict=False)
        for name in roles.details
    }
    if details:
        values.append(details[NODE_F].alias(NODE_F))
        values += [cells.alias(KEPT + name) for name, cells in details.items()]
    rows = pl.DataFrame([cells.rechunk() for cells in (*coded.rows, *values)])
    table = with_distinct_rows(grid, Candidates(coded.words, rows, tuple(roles.notes)))
    roles.kept = named(table.rows.columns, KEPT)
    facts = [Fact("layout", layout.name)] if layout.name else []
    facts += [*grid.facts, *grid.column_facts(roles.meanings(taken))]
    origin = Origin(facts, roles.ascending, parents)
    return replace(table, origin=origin, by_class=_is_by_class(rows))


def _is_by_class(rows: pl.DataFrame) -> bool:
    """Not with a column `phrase`: `pos1` and `pos2` are then only a pair's commonest classes."""
    columns = [KEPT + name for name in CLASSES]
    if not set(columns) <= set(rows.columns) or KEPT + "phrase" in rows.columns:
        return False
    return all(rows[name].drop_nulls().is_in(UPOS).all() for name in columns)


def _open(source: Path | pl.DataFrame, options: TableOptions) -> Grid:
    grid = read_grid(source, options, needs_header=True)
    if not len(grid):
        raise grid.fault(None, "the table has no rows. Check that it was saved whole.")
    if not grid.headers and not options.columns:
        typed = {role: Blank(f"{role.upper()}_COLUMN") for role in (*PAIR, "f")}
        raise grid.question(
            "the table has no header that we know, such as `node collocate f f1 f2 N`.",
            [
                Choice("The header is in a line of its own", {"header": Blank("LINE")}),
                Choice("There is none; name the columns by number", {"columns": typed}),
            ],
        )
    grid.refuse_long_rows()
    return grid


def _refuse_short_rows(grid: Grid, needed: list[str]) -> None:
    """Editors drop empty cells at the end of a line, so only the `needed` must be there."""
    last = max(needed, key=grid.columns.index)
    if grid.widths is not None and (row := first(grid.widths < grid.numbers[last])) is not None:
        cause = f"this row has {grid.widths[row]} cells, so {show(last)} is missing."
        raise grid.fault(row, f"{cause} Complete the row, or remove it.")
