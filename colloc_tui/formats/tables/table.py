"""Candidate tables."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import (
    CLASSES,
    COUNTS,
    KEPT,
    LABEL,
    NODE_F,
    PAIR,
    SCORE,
    WITHIN,
    Candidates,
    Origin,
    named,
)
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.options import GoldOptions, LabelColumns, TableOptions
from colloc_tui.formats.tables import names, nsp
from colloc_tui.formats.tables.delimited import choose_separator, first_lines, split_line
from colloc_tui.formats.tables.grid import Grid, first, is_blank, show
from colloc_tui.formats.tables.header import best_header, filled, is_number
from colloc_tui.formats.tables.labels import parts_of, read_labels, rows_where
from colloc_tui.formats.tables.layouts import implied_header, layout_of
from colloc_tui.formats.tables.numbers import read_numbers
from colloc_tui.formats.tables.parsing import TAB
from colloc_tui.formats.tables.phrases import split_phrases
from colloc_tui.formats.tables.roles import Roles, assign_roles
from colloc_tui.formats.tables.signatures import read_signatures
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.formats.tagsets import UPOS
from colloc_tui.formats.text import open_text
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
    layout, declared = layout_of(grid.columns), _declared_labels(grid, labels or _NO_LABELS)
    roles = assign_roles(grid, layout, options, {c for each in declared.values() for c in each})
    counts = [origin for origin in roles.counts.values() if isinstance(origin, str)]
    if not (counts or roles.scores):
        raise grid.question(
            "there are no counts and no scores under a header that we know.",
            [Choice("Name the pairs' frequency", {"columns": {"f": Blank("COLUMN")}})],
        )
    _refuse_short_rows(grid, [*roles.words.values(), *counts, *roles.scores])
    grid, words = _words(grid, roles, options)
    with ThreadPoolExecutor(1) as background:
        coding = background.submit(_coded, grid, words)
        values = read_signatures(grid, roles.counts, options.decimal)
        coded = coding.result()
    for name in counts:
        if grid.cells[name].head(10_000).cast(pl.String).str.contains(r"[.,]\d+E\+\d").any():
            roles.notes.append(f"A spreadsheet may have rounded the counts of {show(name)}.")
    parents: dict[str, str] = {}
    if labels:
        for name, columns in (declared | {name: [name] for name in roles.labels}).items():
            with about(Subject("gold" if name in declared else "column", name)):
                parts = _label_columns(grid, name, columns, labels.options(name))
            parents |= dict.fromkeys(parts, name)
            values += chain.from_iterable(parts.values())
    details = _details(grid, roles, options)
    for name in roles.scores:
        values.append(read_numbers(grid, name, options.decimal, is_count=False).alias(SCORE + name))
    values += [grid.text(name).replace("", None).alias(KEPT + name) for name in roles.kept]
    rows = pl.DataFrame([cells.rechunk() for cells in (*coded.rows, *values, *details)])
    table = _with_distinct_rows(grid, Candidates(coded.words, rows, tuple(roles.notes)))
    roles.kept, ascending = named(table.rows.columns, KEPT), _ascending(roles, options)
    facts = [Fact("layout", layout.name)] if layout.name else []
    facts += [*grid.facts, *_column_facts(grid, roles, declared, ascending)]
    return replace(table, origin=Origin(facts, ascending, parents), by_class=_is_by_class(rows))


def _details(grid: Grid, roles: Roles, options: TableOptions) -> list[pl.Series]:
    """Takes the numbers that `count --details` writes out of the scores."""
    if NODE_F not in roles.scores or len(roles.counts) < len(COUNTS):
        return []
    columns = {}
    for name in [name for name in roles.scores if name in ("docs", NODE_F)]:
        roles.scores.remove(name)
        columns[name] = read_numbers(grid, name, options.decimal, is_count=True)
    return [columns[NODE_F].alias(NODE_F), *(each.alias(KEPT + n) for n, each in columns.items())]


def _is_by_class(rows: pl.DataFrame) -> bool:
    """Not with a column `phrase`: `pos1` and `pos2` are then only a pair's commonest classes."""
    columns = [KEPT + name for name in CLASSES]
    if not set(columns) <= set(rows.columns) or KEPT + "phrase" in rows.columns:
        return False
    return all(rows[name].drop_nulls().is_in(UPOS).all() for name in columns)


def looks_like_table(path: Path, encoding: str | None = None) -> bool:
    """Whether a .txt file has a known header over numbers, as no running text does."""
    try:
        with open_text(path, encoding) as file:
            lines = first_lines(str(path), file.read(100_000).encode())
    except InputError:
        return False  # A corpus may be empty, and its reader names other faults.
    if nsp.recognises(lines) or implied_header(lines[0]):
        return True
    separator = choose_separator(lines, _NO_OPTIONS)
    rows = [split_line(line, separator) for line in lines]
    at, _ = best_header(rows, _NO_OPTIONS)
    if at is None or len(header := filled(rows[at])) < 2:
        return False
    known = sum(map(names.is_known, header))
    is_header = separator == TAB or known > 2 or known == len(header) or layout_of(header).name
    below = [row for row in rows[at + 1 :] if any(row)]
    return bool(is_header) and 2 * sum(any(map(is_number, row)) for row in below) >= len(below)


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


def _words(grid: Grid, roles: Roles, options: TableOptions) -> tuple[Grid, pl.DataFrame]:
    """The grid less any rows that are no pairs, and the words of the others."""
    if "phrase" in roles.words:
        nodes = grid.text(roles.words["node"]) if "node" in roles.words else None
        frame = split_phrases(grid.text(roles.words["phrase"]), nodes)
        grid = grid.without(odd := frame["node"].is_null(), "not two words")
        frame = frame.filter(~odd)
        if odd.all():
            raise grid.fault(None, f"no cell of {show(roles.words['phrase'])} is two words.")
        if odd.any():
            roles.notes.append(f"Set aside as not two words: {counted(int(odd.sum()), 'row')}.")
    else:
        frame = pl.DataFrame({side: grid.cells[name] for side, name in roles.words.items()})
        if "node" not in roles.words:
            frame = frame.with_columns(node=pl.lit(options.node or ""))
    return grid, frame.select(PAIR)


def _coded(grid: Grid, pairs: pl.DataFrame) -> Candidates:
    coded = Candidates.from_words(pairs, grid.tidy)
    is_broken = coded.words.str.contains("^$|[\t\r\n]")
    if not is_broken.any():
        return coded
    for side in PAIR:
        words = coded.words.gather(coded.rows[side])
        row = first(is_broken.gather(coded.rows[side]))
        # A table of one node need not name it.
        if row is not None and not (side == "node" and is_blank(words).all()):
            cause = f"{show(words[row])} holds a tab or a line break" if words[row] else "is empty"
            raise grid.fault(row, f"the {side} {cause}. Correct it, or remove the row.")
    return coded


def _declared_labels(grid: Grid, labels: LabelColumns) -> dict[str, list[str]]:
    """The columns of each declared gold standard that this table has."""
    present = {*map(names.key, grid.headers.values()), *map(str, grid.numbers.values())}
    return {
        name: [grid.column(column) for column in options.columns["label"]]
        for name, options in labels.declared.items()
        if present.issuperset(map(names.key, options.columns["label"]))
    }


def _label_columns(
    grid: Grid, name: str, columns: list[str], options: GoldOptions
) -> dict[str, list[pl.Series]]:
    """For a gold standard and each of its parts: its labels, and any rows that it is limited to."""
    labels = read_labels(grid, columns, options, [])
    parts = {f"{name} ({value})": labels & rows for value, rows in parts_of(grid, options).items()}
    # `null & false` is false, but what is unjudged stays so in every part.
    golds = {name: labels} | {n: p.set(labels.is_null(), None) for n, p in parts.items() if p.any()}
    if not options.where:
        return {gold: [each.alias(LABEL + gold)] for gold, each in golds.items()}
    within = rows_where(grid, options)
    return {
        gold: [(each & within).alias(LABEL + gold), within.alias(WITHIN + gold)]
        for gold, each in golds.items()
    }


def _ascending(roles: Roles, options: TableOptions) -> list[str]:
    rising, falling = ({*map(names.key, each)} for each in (options.ascending, options.descending))
    return [
        name
        for name in roles.scores
        if names.key(name) in rising
        or (names.is_lower_better(name) and names.key(name) not in falling)
    ]


def _column_facts(
    grid: Grid, roles: Roles, declared: dict[str, list[str]], ascending: list[str]
) -> list[Fact]:
    meanings = {name: role for role, name in (roles.words | roles.counts).items()}
    meanings |= dict.fromkeys((*roles.labels, *(c for e in declared.values() for c in e)), "labels")
    meanings |= dict.fromkeys(roles.scores, "score, highest first")
    meanings |= dict.fromkeys(ascending, "score, lowest first")
    meanings |= dict.fromkeys(roles.kept, "kept text")
    meanings |= {name: "a detail" for name in ("docs", NODE_F) if {name, NODE_F} <= set(roles.kept)}
    return grid.column_facts(meanings)


def _with_distinct_rows(grid: Grid, table: Candidates) -> Candidates:
    """Rows with the same words must differ in their kept text, or else in a column `id`."""
    keys = table.pair_keys()
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return table
    suspects = np.flatnonzero(np.isin(keys, repeated))
    rows = table.rows.select(*PAIR, pl.selectors.starts_with(KEPT))[suspects]
    again = first(~rows.to_struct().is_first_distinct())
    if again is None:
        return table
    for name in names.matching(grid.columns, ["id"]):
        if KEPT + name not in rows.columns:
            with_id = table.rows.with_columns(grid.text(name).alias(KEPT + name))
            return _with_distinct_rows(grid, replace(table, rows=with_id))
    earlier = rows.head(again + 1).is_duplicated().arg_true()[0]
    pair = " ".join(table.words[rows[side][again]] for side in PAIR).strip()
    raise grid.fault(
        int(suspects[again]),
        f"the pair {show(pair)} is already in {grid.place(int(suspects[earlier]))}. Merge the two "
        "rows, or add a text column that tells them apart.",
    )
