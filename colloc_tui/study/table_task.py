"""The two tasks on one table: to survey it, and to evaluate it. They run here or on a cluster."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
import polars as pl

from colloc_tui.evaluation.ranker import rank
from colloc_tui.evaluation.ranking import Mask, Ranking
from colloc_tui.formats.candidates import NODE_F, SCORE, Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.options import LabelColumns
from colloc_tui.measures.choice import Definition, choose
from colloc_tui.measures.measure import Formula, apply_function
from colloc_tui.measures.statistics import small_poisson_bounds
from colloc_tui.store.data import DataFiles
from colloc_tui.store.layout import figures, pack_marks, pack_rankings, storable
from colloc_tui.store.manifest import Evaluation, GoldInTable, StoredTable
from colloc_tui.study.labelling import Standards, label_table
from colloc_tui.study.ready_made import Unread
from colloc_tui.study.survey import Survey, survey_table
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

    standards: Standards
    thresholds: Sequence[int]
    measures: Sequence[str]
    formulas: Mapping[str, str]
    functions: Mapping[str, Formula]


@dataclass(frozen=True)
class SurveyTask:
    """With `hold`, a table that has to be read is handed back in memory, and not stored yet."""

    data: DataFiles
    table: StoredTable | Unread
    loaded: Candidates | None
    golds: Mapping[str, Gold]
    labels: LabelColumns | None
    keep_case: bool
    hold: bool
    sharers: int


@dataclass(frozen=True)
class TableTask:
    """`loaded` is the table, if it is still in memory. `sharers` tasks share the cores."""

    data: DataFiles
    table: StoredTable
    loaded: Candidates | None
    must_store: bool
    grid: Grid
    missing_last: bool
    key: str
    sharers: int


def likely_rows(table: StoredTable | Unread) -> int:
    if isinstance(table, StoredTable):
        return table.rows
    source = table.source.source
    return len(source) if isinstance(source, pl.DataFrame) else source.stat().st_size // 10


def described(receipt: StoredTable, table: Candidates) -> StoredTable:
    origin = table.origin
    return msgspec.structs.replace(
        receipt,
        rows=len(table),
        columns=table.rows.columns,
        notes=list(table.notes),
        by_class=table.by_class,
        is_symmetric=table.is_symmetric,
        language=table.language,
        origin=origin and msgspec.structs.replace(origin, facts=storable(origin.facts)),
    )


def store_table(data: DataFiles, receipt: StoredTable, table: Candidates) -> StoredTable:
    files = data.write_table(receipt.key, table)
    stored = msgspec.structs.replace(described(receipt, table), files=files)
    data.write_receipt(stored.key, stored)
    return stored


def run_survey_task(task: SurveyTask) -> tuple[StoredTable, Survey, Candidates | None]:
    with sharing_cores(task.sharers), ThreadPoolExecutor(1) as background:
        held = None
        if isinstance(task.table, StoredTable):
            stored = task.table
            table = task.data.read_table(stored, [NODE_F]) if task.loaded is None else task.loaded
        else:
            # This loads SciPy, on a core that reading leaves idle.
            background.submit(small_poisson_bounds)
            table, stored = task.table.read(), StoredTable(task.table.key)
            held = table if task.hold else None
            stored = (
                described(stored, table) if task.hold else store_table(task.data, stored, table)
            )
        return stored, survey_table(table, task.golds, task.keep_case, task.labels), held


def run_table_task(task: TableTask) -> tuple[StoredTable, Evaluated]:
    with sharing_cores(task.sharers), ThreadPoolExecutor(1) as background:
        # Each column takes memory, and slows the grouping of rows.
        chosen = choose(task.grid.measures, task.table.columns, task.grid.formulas)
        unused = [] if any(each.name == "logDice" for each in chosen) else [NODE_F]
        if task.loaded is None:
            return task.table, _evaluate(task, task.data.read_table(task.table, unused))
        table = replace(task.loaded, rows=task.loaded.rows.drop(unused, strict=False))
        if not task.must_store:
            return task.table, _evaluate(task, table)
        storing = background.submit(store_table, task.data, task.table, task.loaded)
        evaluated = _evaluate(task, table)
        return storing.result(), evaluated


def _evaluate(task: TableTask, table: Candidates) -> Evaluated:
    grid = task.grid
    ascending = table.origin.ascending if table.origin else []
    definitions = [
        each.for_table(ascending, task.missing_last)
        for each in choose(grid.measures, table.rows.columns, grid.formulas)
    ]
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

    head_size = HEAD_SIZE if len(table) >= LEAST_ROWS_FOR_HEAD else 0
    head_size *= 2 if table.is_symmetric else 1  # Its lists show only one of each two rows.
    rankings: list[Ranking] = []
    settings: list[dict[str, Any]] = []
    scopes: dict[str, Mask] = {}
    heads, marks, golds, notes, start = [], {}, {}, [], 0
    for part in label_table(table, grid.standards, grid.thresholds):
        ranked = rank(part.table, measures, grid.thresholds, part.marks, head_size)
        heads.append(part.in_whole_table(ranked.head))
        for (gold, threshold, measure), ranking in ranked.rankings.items():
            setting = {"gold": gold, "threshold": threshold, "measure": measure}
            settings.append(
                setting | figures(ranking) | {"start": start, "groups": len(ranking.tied)}
            )
            rankings.append(ranking)
            start += len(ranking.tied)
        if not part.marks:
            settings += [
                {"threshold": threshold, "measure": measure.name, "candidates": size}
                for threshold, size in ranked.candidates.items()
                for measure in measures
            ]
        notes += part.notes
        for name, own in part.marks.items():
            marks[name] = replace(own, rows=part.in_whole_table(own.rows))
            scopes |= {} if part.chosen is None else {name: part.chosen}
            golds[name] = GoldInTable(
                own.gold_size,
                own.design,
                len(part.table),
                own_nodes=part.chosen is not None,
                unfit=own.unfit,
                undirected=name in part.undirected,
                gaps=ranked.gaps,
            )
    if head_size:
        head = np.unique(np.concatenate(heads))
        frames["head"] = table.rows[head].with_columns(row=head)
    if scopes:
        frames["scopes"] = pl.DataFrame(scopes)

    frames |= {"rankings": pack_rankings(rankings), "marks": pack_marks(marks)}
    files = task.data.write(task.key, **frames)
    evaluated = Evaluated(
        Evaluation(task.key, files, definitions, golds, notes, head_size), settings
    )
    task.data.write_receipt(task.key, evaluated)
    return evaluated
