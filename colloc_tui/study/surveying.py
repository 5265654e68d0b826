"""The first step of a build: reading each table if need be, and surveying it."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import polars as pl

from colloc_tui.disk import require_space
from colloc_tui.formats.candidates import NODE_F, Candidates
from colloc_tui.formats.compression import DECOMPRESSORS
from colloc_tui.formats.gold import Gold
from colloc_tui.keys import key_of
from colloc_tui.measures.statistics import small_poisson_bounds
from colloc_tui.store.data import DataFiles
from colloc_tui.store.manifest import StoredTable
from colloc_tui.store.writer import Writer
from colloc_tui.study.batches import TableBatches
from colloc_tui.study.inputs import gold_identity
from colloc_tui.study.progress import Progress
from colloc_tui.study.ready_made import Unread
from colloc_tui.study.runner import run_for_tables
from colloc_tui.study.study import Place, Study
from colloc_tui.study.survey import Survey, combined, survey_table
from colloc_tui.work import Cluster, checkpoint

# Up to this many rows of ready-made tables stay in memory, and are stored while they are ranked.
MOST_ROWS_HELD = 16_000_000
# The table, its survey, and its rows if they are not stored yet.
_Surveyed = tuple[StoredTable, Survey, Candidates | None]


class Surveyor:
    """Collects a study's `tables`. `surveys` and `unstored` are by the key of their table."""

    def __init__(
        self,
        study: Study,
        golds: Mapping[str, Gold],
        writer: Writer,
        cluster: Cluster | None,
        progress: Progress,
    ) -> None:
        self._writer, self._cluster, self._progress = writer, cluster, progress
        self.tables: dict[Place, StoredTable] = {}
        self.surveys: dict[str, Survey] = {}
        self.unstored: dict[str, Candidates] = {}
        self._new: set[str] = set()
        # Only a label column that several tables have needs its pairs in the surveys.
        labels = study.labels if len(study.tables()) > 1 else None
        self._survey = partial(survey_table, golds=golds, keep_case=study.keep_case, labels=labels)
        self._has_golds = bool(golds)
        identities = [(name, *gold_identity(gold)) for name, gold in golds.items()]
        self._golds_key = key_of(identities, study.keep_case, labels)

    def add(self, tables: Mapping[Place, StoredTable | Unread]) -> None:
        stored, undone = {}, []
        for key, table in {table.key: table for table in tables.values()}.items():
            if survey := self._writer.finished(self._step_key(key), Survey):
                self.surveys[key] = survey
            if isinstance(table, Unread) or not (survey or table.skipped):
                undone.append(table)
            else:
                stored[key] = table
        unread = sum(_likely_bytes(table) for table in undone if isinstance(table, Unread))
        require_space({self._writer.folder: unread}, "Make room, or name another folder with -o.")
        sizes = [_likely_rows(table) for table in undone]
        hold = not self._cluster and (len(undone) == 1 or sum(sizes) <= MOST_ROWS_HELD)

        def task(number: int) -> Callable[[], _Surveyed]:
            table, data = undone[number], self._writer.data
            if isinstance(table, Unread):
                return partial(_read_and_survey, data, table, self._survey, hold)
            return partial(_survey_stored, data, table, self._survey, self._has_golds)

        outcomes = run_for_tables("Reading", sizes, task, self._cluster, self._progress)
        for table, survey, held in outcomes:
            stored[table.key], self.surveys[table.key] = table, survey
            self._new.add(table.key)
            if held is not None:
                self.unstored[table.key] = held
        self.tables |= {place: stored[table.key] for place, table in tables.items()}

    def load(self, table: StoredTable) -> Candidates:
        held = self.unstored.get(table.key)
        return self._writer.data.read_table(table) if held is None else held

    def record(self) -> list[str]:
        """Keeps the surveys for later builds. Returns the keys of those steps."""
        for key in self._new:
            self._writer.data.record_step(self._step_key(key), self.surveys[key])
        return [self._step_key(key) for key in self.surveys]

    def _step_key(self, table_key: str) -> str:
        return key_of("survey", table_key, self._golds_key)


def _likely_rows(table: StoredTable | Unread) -> int:
    if isinstance(table, StoredTable):
        return table.rows
    source = table.source.source
    return len(source) if isinstance(source, pl.DataFrame) else source.stat().st_size // 10


def _likely_bytes(table: Unread) -> int:
    """A low guess at its size once it is stored. Text shrinks, and packed files do not."""
    source = table.source.source
    if isinstance(source, pl.DataFrame):
        return len(source)
    is_packed = source.suffix.lower() in (".parquet", *DECOMPRESSORS)
    return source.stat().st_size // (2 if is_packed else 10)


def _read_and_survey(
    data: DataFiles, unread: Unread, survey: Callable[[Candidates], Survey], hold: bool
) -> _Surveyed:
    with ThreadPoolExecutor(1) as background:
        # This loads SciPy, on a core that reading leaves idle.
        background.submit(small_poisson_bounds)
        table, stored = unread.read(), StoredTable(unread.key)
        if hold:
            return stored.describing(table), survey(table), table
        return data.write_table(stored, table), survey(table), None


def _survey_stored(
    data: DataFiles, table: StoredTable, survey: Callable[[Candidates], Survey], has_golds: bool
) -> _Surveyed:
    if not (has_golds or table.origin):
        return table, Survey(table.rows, False, {}, {}), None
    surveys = []
    for start, batch in TableBatches.of(data, table, None, [NODE_F]):
        checkpoint(start / max(table.rows, 1))
        surveys.append(survey(batch))
    return table, combined(surveys), None
