"""The work on one table: store it, and evaluate every setting. It runs here or on a cluster."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
import polars as pl

from colloc_tui.evaluation.marks import Marks, Matcher, label_marks
from colloc_tui.evaluation.ranker import rank
from colloc_tui.evaluation.ranking import Ints, Ranking
from colloc_tui.formats.candidates import LABEL, SCORE, Candidates, named
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.tables.table import read_table
from colloc_tui.measures.choice import Definition, choose
from colloc_tui.measures.measure import Formula, apply_function
from colloc_tui.measures.statistics import small_poisson_bounds
from colloc_tui.store.data import DataFiles
from colloc_tui.store.layout import figures, pack_marks, pack_rankings
from colloc_tui.store.manifest import Evaluation, GoldInTable, StoredTable
from colloc_tui.study.study import TableSource
from colloc_tui.words import fold
from colloc_tui.work import sharing_cores

# The top of each list is stored for tables that would take a noticeable time to score again.
HEAD_SIZE = 200
LEAST_ROWS_FOR_HEAD = 250_000


class Evaluated(msgspec.Struct, frozen=True):
    """The receipt of an evaluation. `settings` are its summary rows, less corpus and context."""

    evaluation: Evaluation
    settings: list[dict[str, Any]]


@dataclass(frozen=True)
class Grid:
    """What every table of a study is evaluated on."""

    golds: Mapping[str, Gold]
    thresholds: Sequence[int]
    measures: Sequence[str]
    formulas: Mapping[str, str]
    functions: Mapping[str, Formula]
    keep_case: bool


@dataclass(frozen=True)
class Unread:
    """A table file that is not in the store yet."""

    key: str
    source: TableSource
    nodes: Sequence[str] | None
    collocates: Sequence[str] | None


@dataclass(frozen=True)
class TableTask:
    """`loaded` is a stored table that is still in memory. `sharers` tasks share the cores."""

    data: DataFiles
    table: StoredTable | Unread
    grid: Grid
    key: str
    loaded: Candidates | None = None
    sharers: int = 1


def likely_rows(table: StoredTable | Unread) -> int:
    if isinstance(table, StoredTable):
        return table.rows
    source = table.source.source
    return len(source) if isinstance(source, pl.DataFrame) else source.stat().st_size // 10


def store_table(data: DataFiles, receipt: StoredTable, table: Candidates) -> StoredTable:
    stored = msgspec.structs.replace(
        receipt,
        files=data.write_table(receipt.key, table),
        rows=len(table),
        columns=table.rows.columns,
        notes=list(table.notes),
    )
    data.write_receipt(stored.key, stored)
    return stored


def run_table_task(task: TableTask) -> tuple[StoredTable, Evaluated]:
    with sharing_cores(task.sharers):
        return _run(task)


def _run(task: TableTask) -> tuple[StoredTable, Evaluated]:
    if isinstance(task.table, StoredTable):
        table = task.data.read_table(task.table) if task.loaded is None else task.loaded
        return task.table, _evaluate(task, table, own_nodes=task.table.recipe is not None)
    with ThreadPoolExecutor(1) as background:
        # This loads SciPy, on a core that reading leaves idle.
        background.submit(small_poisson_bounds)
        table = _read(task.table, task.grid.keep_case)
        storing = background.submit(store_table, task.data, StoredTable(task.table.key), table)
        evaluated = _evaluate(task, table, own_nodes=False)
        return storing.result(), evaluated


def _read(unread: Unread, keep_case: bool) -> Candidates:
    table = read_table(unread.source.source, unread.source.options)
    for side, words in (("node", unread.nodes), ("collocate", unread.collocates)):
        if words is not None:
            listed = fold(pl.Series(words, dtype=pl.String), keep_case)
            table = table.take(Matcher(table, keep_case).rows_with(side, listed))
    return table


def _evaluate(task: TableTask, table: Candidates, own_nodes: bool) -> Evaluated:
    grid = task.grid
    definitions = choose(grid.measures, table.rows.columns, grid.formulas)
    frames = {}
    if grid.functions:
        # A results folder holds no code, so a Python function's scores are stored instead.
        columns = {name: f"{SCORE}{name}()" for name in grid.functions}
        scores = {columns[n]: apply_function(n, f, table.rows) for n, f in grid.functions.items()}
        frames["scores"] = pl.DataFrame(scores)
        table = replace(table, rows=table.rows.with_columns(frames["scores"]))
        definitions = [definition for definition in definitions if definition.name not in columns]
        definitions += [Definition(name, column=column) for name, column in columns.items()]
    measures = [definition.measure() for definition in definitions]

    marks, golds, scopes, notes = _mark(table, grid, own_nodes)
    head_size = HEAD_SIZE if len(table) >= LEAST_ROWS_FOR_HEAD else 0
    rankings: list[Ranking] = []
    settings: list[dict[str, Any]] = []
    heads, start = [], 0
    for positions, names in scopes:
        part = table if positions is None else table.take(positions)
        own = {n: marks[n] if positions is None else marks[n].within(positions) for n in names}
        ranked = rank(part, measures, grid.thresholds, own, head_size)
        heads.append(ranked.head if positions is None else positions[ranked.head])
        for (gold, threshold, measure), ranking in ranked.rankings.items():
            setting = {"gold": gold, "threshold": threshold, "measure": measure}
            settings.append(
                setting | figures(ranking) | {"start": start, "groups": len(ranking.tied)}
            )
            rankings.append(ranking)
            start += len(ranking.tied)
        if not names:
            settings += [
                {"threshold": threshold, "measure": measure.name, "candidates": size}
                for threshold, size in ranked.candidates.items()
                for measure in measures
            ]
    if head_size:
        head = np.unique(np.concatenate(heads))
        frames["head"] = table.rows[head].with_columns(row=head)

    frames |= {"rankings": pack_rankings(rankings), "marks": pack_marks(marks)}
    files = task.data.write(task.key, **frames)
    evaluated = Evaluated(
        Evaluation(task.key, files, definitions, golds, notes, head_size), settings
    )
    task.data.write_receipt(task.key, evaluated)
    return evaluated


def _mark(
    table: Candidates, grid: Grid, own_nodes: bool
) -> tuple[
    dict[str, Marks], dict[str, GoldInTable], list[tuple[Ints | None, list[str]]], list[str]
]:
    """Each gold's marks and record; the golds grouped by the rows they cover (None: all); notes."""
    marks, golds, notes = {}, {}, []
    scopes: dict[tuple[str, ...] | None, tuple[Ints | None, list[str]]] = {}
    matcher = Matcher(table, grid.keep_case, is_folded=own_nodes)
    for name, gold in grid.golds.items():
        marks[name], remarks = matcher.marks(gold, grid.thresholds)
        notes += [f"Gold standard {name}: {remark}" for remark in remarks]
        nodes = gold.pairs["node"].unique().sort()
        positions = matcher.rows_with("node", nodes) if own_nodes and not gold.logged else None
        rows = len(table) if positions is None else len(positions)
        if positions is not None and rows < len(table):
            scopes.setdefault(tuple(nodes), (positions, []))[1].append(name)
        else:
            scopes.setdefault(None, (None, []))[1].append(name)
        golds[name] = GoldInTable(
            gold.size, marks[name].design, rows, rows < len(table), unfit=marks[name].unfit
        )
    for label in named(table.rows.columns, LABEL):
        name = f"{label} (column)" if label in grid.golds else label
        marks[name] = label_marks(table, label)
        if marks[name].design != "complete" and marks[name].true.all():
            notes.append(f"Column {label} has no false row, and its empty cells count as unjudged.")
        golds[name] = GoldInTable(
            marks[name].gold_size, marks[name].design, len(table), False, label
        )
        scopes.setdefault(None, (None, []))[1].append(name)
    return marks, golds, list(scopes.values()) or [(None, [])], notes
