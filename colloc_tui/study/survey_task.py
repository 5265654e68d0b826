"""The first task on a table: to read it if need be, and survey it. It runs here or on a cluster."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import polars as pl

from colloc_tui.formats.candidates import NODE_F, Candidates
from colloc_tui.formats.compression import DECOMPRESSORS
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.options import LabelColumns
from colloc_tui.measures.statistics import small_poisson_bounds
from colloc_tui.store.data import DataFiles
from colloc_tui.store.manifest import StoredTable
from colloc_tui.study.batches import TableBatches
from colloc_tui.study.ready_made import Unread
from colloc_tui.study.survey import Survey, combined, survey_table
from colloc_tui.work import checkpoint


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


def likely_rows(table: StoredTable | Unread) -> int:
    if isinstance(table, StoredTable):
        return table.rows
    source = table.source.source
    return len(source) if isinstance(source, pl.DataFrame) else source.stat().st_size // 10


def likely_bytes(table: Unread) -> int:
    """A low guess at its size once it is stored. Text shrinks, and packed files do not."""
    source = table.source.source
    if isinstance(source, pl.DataFrame):
        return len(source)
    is_packed = source.suffix.lower() in (".parquet", *DECOMPRESSORS)
    return source.stat().st_size // (2 if is_packed else 10)


def run_survey_task(task: SurveyTask) -> tuple[StoredTable, Survey, Candidates | None]:
    rules = task.golds, task.keep_case, task.labels
    if isinstance(task.table, Unread):
        with ThreadPoolExecutor(1) as background:
            # This loads SciPy, on a core that reading leaves idle.
            background.submit(small_poisson_bounds)
            table, stored = task.table.read(), StoredTable(task.table.key)
            if task.hold:
                return stored.describing(table), survey_table(table, *rules), table
            return task.data.write_table(stored, table), survey_table(table, *rules), None
    if not (task.golds or task.table.origin):
        return task.table, Survey(task.table.rows, False, {}, {}), None
    surveys = []
    for start, batch in TableBatches.of(task.data, task.table, task.loaded, [NODE_F]):
        checkpoint(start / max(task.table.rows, 1))
        surveys.append(survey_table(batch, *rules))
    return task.table, combined(surveys), None
