"""Running a study. A step whose inputs are unchanged is taken from the folder, not redone."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.tables.gold import read_gold
from colloc_tui.formats.tables.table import check_table
from colloc_tui.measures.choice import available, check_wanted
from colloc_tui.store.layout import summary_frame
from colloc_tui.store.manifest import FORMAT, Entry, Manifest, StoredGold, StoredTable, key_of
from colloc_tui.store.writer import Writer, writer_for
from colloc_tui.study.cluster import connect
from colloc_tui.study.counted import CountedTables
from colloc_tui.study.fingerprints import fingerprint
from colloc_tui.study.study import Study, TableSource, describe
from colloc_tui.study.table_task import (
    Evaluated,
    Grid,
    TableTask,
    Unread,
    likely_rows,
    run_table_task,
)
from colloc_tui.version import VERSION
from colloc_tui.work import Cluster, cores, parallel_map

# A second table fills the gaps in which the first reads or writes.
TABLES_AT_ONCE = 2


@dataclass(frozen=True)
class Step:
    label: str
    fraction: float
    tokens: int = 0


Progress = Callable[[Step], None]


def build_study(
    study: Study,
    folder: Path,
    *,
    progress: Progress | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    wait: bool = False,
) -> None:
    golds = _read_golds(study)
    _check_tables(study)
    study = study.with_absolute_paths() if scheduler else study
    with connect(scheduler) as cluster, writer_for(folder, wait, fresh) as writer:
        _Build(study, golds, writer, progress or (lambda _: None), cluster).run()


def _read_golds(study: Study) -> dict[str, tuple[Gold, str]]:
    golds = {}
    for name, entry in study.golds.items():
        gold = read_gold(
            entry.source,
            keep_case=study.keep_case,
            encoding=entry.encoding,
            complete=entry.complete,
        )
        for variant, part in gold.parts(name).items():
            golds[variant] = part, describe(entry.source)
    return golds


def _check_tables(study: Study) -> None:
    """Paths, headers and the names of measures, before any long work."""
    offered = dict.fromkeys(study.functions)
    for corpus in study.corpora.values():
        layouts = [check_table(table.source, table.options) for table in corpus.tables.values()]
        for columns in {tuple(layout) for layout in layouts} | ({COUNTS} if corpus.text else set()):
            offered |= dict.fromkeys(available(columns, study.formulas))
    check_wanted([*study.measures, *study.formulas], offered)


class _Build:
    def __init__(
        self,
        study: Study,
        golds: Mapping[str, tuple[Gold, str]],
        writer: Writer,
        progress: Progress,
        cluster: Cluster | None,
    ) -> None:
        self.study, self.writer, self.data = study, writer, writer.data
        self.progress, self.cluster = progress, cluster
        self.background = ThreadPoolExecutor(1)
        nodes = {n for gold, _ in golds.values() if not gold.logged for n in gold.pairs["node"]}
        self.counted = CountedTables(study, sorted(nodes), writer, cluster, self.background)
        self.grid = Grid(
            {name: gold for name, (gold, _) in golds.items()},
            sorted(set(study.thresholds)),
            study.measures,
            study.formulas,
            study.functions,
            study.keep_case,
        )
        self.golds = {
            name: StoredGold(key_of(fingerprint(gold.pairs)), source, gold.design, list(gold.notes))
            for name, (gold, source) in golds.items()
        }
        self.grid_key = key_of(
            [(name, self.golds[name].key, g.design, g.logged) for name, (g, _) in golds.items()],
            self.grid.thresholds,
            study.measures,
            list(study.formulas.items()),
            study.keep_case,
            # What a function computes cannot be told without calling it.
            secrets.token_hex() if study.functions else None,
        )

    def run(self) -> None:
        # Even if evaluating fails, the counts are stored before we leave.
        with self.background:
            tables = list(self._tables())
            outcomes = self._evaluate([table for *_, table in tables])
        entries, settings = [], []
        for corpus, context, source, table in tables:
            stored, evaluated = outcomes[table.key]
            stored = self.counted.finished(stored)
            entries.append(
                Entry(corpus, context, source, stored, evaluated.evaluation if evaluated else None)
            )
            place = {"corpus": corpus, "context": context}
            settings += [place | row for row in evaluated.settings] if evaluated else []
        if not settings:
            raise InputError(_why_empty(entries, self.grid))
        self._commit(entries, summary_frame(settings))

    def _tables(self) -> Iterator[tuple[str, str, str, StoredTable | Unread]]:
        for name, corpus in self.study.corpora.items():
            if text := corpus.text:
                contexts = [c for c in self.study.contexts if c not in corpus.tables]
                more = f" and {len(text.files) - 1:,} more" if len(text.files) > 1 else ""
                report = partial(self._report, f"Counting {name}")
                for context, table in self.counted.of(text, contexts, report).items():
                    yield name, context, describe(text.files[0]) + more, table
            for context, source in corpus.tables.items():
                yield name, context, describe(source.source), self._from_file(source)

    def _report(self, label: str, fraction: float, tokens: int = 0) -> None:
        self.progress(Step(label, fraction, tokens))

    def _from_file(self, table: TableSource) -> StoredTable | Unread:
        study = self.study
        lists = study.nodes, study.collocates
        filters = (*lists, study.keep_case) if any(each is not None for each in lists) else None
        key = key_of(VERSION, fingerprint(table.source), table.options, filters)
        return self.writer.stored_table(key) or Unread(key, table, *lists)

    def _evaluate(
        self, tables: list[StoredTable | Unread]
    ) -> dict[str, tuple[StoredTable, Evaluated | None]]:
        outcomes: dict[str, tuple[StoredTable, Evaluated | None]] = {}
        undone = []
        for table in {table.key: table for table in tables}.values():
            key = key_of(table.key, self.grid_key)
            done = self.writer.receipt(key, Evaluated)
            whole = done and not self.data.faults(done.evaluation.files)
            if isinstance(table, StoredTable) and (whole or table.skipped):
                outcomes[table.key] = table, done
            else:
                undone.append((likely_rows(table), table, key))
        if not undone:
            return outcomes
        report = partial(
            self._report, f"Evaluating {len(undone):,} table{'s' * (len(undone) != 1)}"
        )
        report(0)
        # Largest first, the tables end together, unless one outweighs all the others.
        undone.sort(key=lambda each: -each[0])
        at_once = min(TABLES_AT_ONCE, cores())
        is_even = at_once * undone[0][0] <= sum(rows for rows, *_ in undone)
        sharers = at_once if is_even and not self.cluster else 1
        tasks = (
            TableTask(
                self.data, table, self.grid, key, self.counted.held.pop(table.key, None), sharers
            )
            for _, table, key in undone
        )
        with ThreadPoolExecutor(at_once) as threads:
            workers = self.cluster or Cluster(threads, at_once)
            for count, outcome in enumerate(parallel_map(run_table_task, tasks, workers), 1):
                outcomes[outcome[0].key] = outcome
                report(count / len(undone))
        return outcomes

    def _commit(self, entries: list[Entry], summary: pl.DataFrame) -> None:
        study = self.study
        key = key_of([(e.corpus, e.context, e.evaluation and e.evaluation.key) for e in entries])
        files = self.writer.write_once(key, "summary", summary)
        for name, gold in self.golds.items():
            files |= self.writer.write_once(gold.key, "pairs", self.grid.golds[name].pairs)
        tokens = {name: corpus.tokens for name, corpus in study.corpora.items()}
        for entry in entries:
            files |= entry.table.files | (entry.evaluation.files if entry.evaluation else {})
            tokens[entry.corpus] = tokens[entry.corpus] or entry.table.tokens
        options = {
            "measures": study.measures,
            "formulas": study.formulas,
            "nodes": study.nodes and len(study.nodes),
            "collocates": study.collocates and len(study.collocates),
            "all_words": study.all_words,
            "corpora": {name: _record(text) for name, text in study.texts().items()},
        }
        self.writer.commit(
            Manifest(
                format=FORMAT,
                made_by=f"colloc-tui {VERSION}",
                built=datetime.now(UTC).isoformat(timespec="seconds"),
                options=msgspec.json.decode(msgspec.json.encode(options, enc_hook=str)),
                keep_case=study.keep_case,
                thresholds=list(self.grid.thresholds),
                golds=self.golds,
                tokens=tokens,
                entries=entries,
                summary=key,
                files=files,
            )
        )


def _record(corpus: Corpus) -> dict[str, object]:
    return vars(corpus) | {"files": len(corpus.files)}


def _why_empty(entries: list[Entry], grid: Grid) -> str:
    if all(entry.table.skipped for entry in entries):
        reasons = [f"{e.corpus}, {e.context}: {e.table.skipped}" for e in entries]
        return "\n".join(["No context can be counted.", *reasons])
    if not any(entry.table.rows for entry in entries):
        return (
            "There is no candidate at all. Check that the nodes (by default, those of the gold "
            "standards) and collocates are written as in the corpus, and that the node comes first."
        )
    return f"No candidate reaches the lowest threshold, {grid.thresholds[0]}. Choose a lower one."
