"""Running a study. A step whose inputs are unchanged is taken from the folder, not redone."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Gold
from colloc_tui.store.layout import storable, summary_frame
from colloc_tui.store.manifest import FORMAT, Entry, Manifest, StoredGold, StoredTable, key_of
from colloc_tui.store.writer import Writer, writer_for
from colloc_tui.study.cluster import connect
from colloc_tui.study.counted import MOST_ROWS_HELD, CountedTables
from colloc_tui.study.fingerprints import fingerprint
from colloc_tui.study.inputs import (
    Golds,
    asking_for,
    check_names,
    other_inputs,
    unlisted_words,
    unread_tables,
)
from colloc_tui.study.labelling import Standards
from colloc_tui.study.ready_made import Unread
from colloc_tui.study.rules import settle, shared_labels
from colloc_tui.study.study import Study, describe
from colloc_tui.study.subcorpora import Subcorpora
from colloc_tui.study.survey import Survey
from colloc_tui.study.table_task import (
    Evaluated,
    Grid,
    SurveyTask,
    TableTask,
    likely_rows,
    run_survey_task,
    run_table_task,
)
from colloc_tui.version import VERSION
from colloc_tui.work import Cluster, Outcome, cores, parallel_map

Task = TypeVar("Task")
Place = tuple[str, str]  # a corpus and a context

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
    """Reads the tables, counts the corpora, settles the gold standards, and then evaluates.

    Whatever can be asked or refused before counting is.
    """
    with asking_for(study):
        golds = Golds.of(study)
        study = study.with_absolute_paths() if scheduler else study
        with connect(scheduler) as cluster, writer_for(folder, wait, fresh) as writer:
            _Build(study, golds, writer, progress or (lambda _: None), cluster).run()


class _Build:
    def __init__(
        self,
        study: Study,
        golds: Golds,
        writer: Writer,
        progress: Progress,
        cluster: Cluster | None,
    ) -> None:
        self.study, self.golds, self.writer = study, golds, writer
        self.progress, self.cluster = progress, cluster
        self.as_named = study  # `study` gets the subcorpora too
        self.background = ThreadPoolExecutor(1)
        self.counted = CountedTables(study, golds.by_name, writer, cluster, self.background)
        self.tables: dict[Place, StoredTable] = {}
        # By the key of their table:
        self.unstored: dict[str, Candidates] = {}
        self.surveys: dict[str, Survey] = {}
        self.new_surveys: set[str] = set()
        # Only a label column that several tables have needs its pairs in the surveys.
        self.labels = study.labels if len(study.tables()) > 1 else None
        self.golds_key = key_of(
            [(name, *_identity(gold)) for name, gold in golds.by_name.items()],
            study.keep_case,
            self.labels,
        )

    def run(self) -> None:
        study = self.study
        # Even if evaluating fails, the counts are stored before we leave.
        with self.background:
            unread = unread_tables(study)
            self._survey({p: self.writer.stored_table(t.key) or t for p, t in unread.items()})
            check_names(study, list(self.tables.values()))
            self.golds.ask(self._surveys_by_source())
            self.parts = Subcorpora(study, self.writer, self._report)
            self.study = replace(study, corpora=self.parts.corpora)
            if study.texts():
                self._survey(dict(self._count()))
                self.golds.ask(self._surveys_by_source())
            surveys = self._surveys_by_source()
            files = {name: settle(name, g, surveys) for name, g in self.golds.by_name.items()}
            shared = shared_labels(list(surveys.values()))
            sizes = {name: len(pairs) for name, pairs in shared.items()}
            standards = Standards(files, study.labels, sizes, study.keep_case)
            for key in self.new_surveys:
                self.writer.data.write_receipt(self._survey_key(key), self.surveys[key])
            outcomes = self._evaluate(standards)
        entries, settings = [], []
        for corpus, context in self._places():
            stored, evaluated = outcomes[corpus, context]
            source, stored = self._source(corpus, context), self.counted.finished(stored)
            entries.append(
                Entry(corpus, context, source, stored, evaluated.evaluation if evaluated else None)
            )
            place = {"corpus": corpus, "context": context}
            settings += [place | row for row in evaluated.settings] if evaluated else []
        golds = {name: standard.gold for name, standard in files.items()}
        if not settings:
            raise InputError(_why_empty(entries, golds, min(study.thresholds)))
        golds |= {
            standards.column_name(name): _column_gold(pairs) for name, pairs in shared.items()
        }
        self._commit(entries, golds, summary_frame(settings))

    def _places(self) -> list[Place]:
        """In the order of the study."""
        places = []
        for name, corpus in self.study.corpora.items():
            counted_here = [
                c for c in self.study.contexts if corpus.text and c not in corpus.tables
            ]
            places += [(name, context) for context in (*counted_here, *corpus.tables)]
        return [place for place in places if place in self.tables]

    def _source(self, name: str, context: str) -> str:
        corpus = self.study.corpora[name]
        if context in corpus.tables or not corpus.text:
            return describe(corpus.tables[context].source)
        whole = self.parts.made[name].whole if name in self.parts.made else name
        first, *others = self.as_named.texts()[whole].files
        return describe(first) + (f" and {len(others):,} more" if others else "")

    def _surveys_by_source(self) -> dict[str, Survey]:
        return {
            f"{self._source(*place)} ({', '.join(place)})": self.surveys[self.tables[place].key]
            for place in self._places()
            if not self.tables[place].skipped
        }

    def _count(self) -> Iterator[tuple[Place, StoredTable]]:
        for name, text in self.study.texts().items():
            contexts = [c for c in self.study.contexts if c not in self.study.corpora[name].tables]
            report = partial(self._report, f"Counting {name}")
            options = self.study.corpora[name].counting
            for context, table in self.counted.of(text, options, contexts, report).items():
                yield (name, context), table

    def _report(self, label: str, fraction: float, tokens: int = 0) -> None:
        self.progress(Step(label, fraction, tokens))

    def _survey_key(self, table_key: str) -> str:
        return key_of("survey", table_key, self.golds_key)

    def _survey(self, tables: dict[Place, StoredTable | Unread] | dict[Place, StoredTable]) -> None:
        """Reads what is unread. A few small tables stay in memory until they are evaluated."""
        stored, undone = {}, []
        for key, table in {table.key: table for table in tables.values()}.items():
            survey = self.writer.receipt(self._survey_key(key), Survey)
            if isinstance(table, Unread) or not (survey or table.skipped):
                undone.append(table)
            else:
                stored[key] = table
                self.surveys |= {key: survey} if survey else {}
        sizes = [likely_rows(table) for table in undone]
        hold = not self.cluster and (len(undone) == 1 or sum(sizes) <= MOST_ROWS_HELD)
        data, golds, keep_case = self.writer.data, self.golds.by_name, self.study.keep_case

        def task(number: int, sharers: int) -> SurveyTask:
            table = undone[number]
            loaded = self.counted.held.get(table.key)
            return SurveyTask(data, table, loaded, golds, self.labels, keep_case, hold, sharers)

        for table, survey, held in self._run_all("Reading", sizes, task, run_survey_task):
            stored[table.key], self.surveys[table.key] = table, survey
            self.new_surveys.add(table.key)
            self.unstored |= {} if held is None else {table.key: held}
        self.tables |= {place: stored[table.key] for place, table in tables.items()}

    def _evaluate(self, standards: Standards) -> dict[Place, tuple[StoredTable, Evaluated | None]]:
        study = self.study
        thresholds = sorted(set(study.thresholds))
        grid = Grid(standards, thresholds, study.measures, study.formulas, study.functions)
        grid_key = key_of(
            [
                (
                    name,
                    *_identity(s.gold),
                    s.own_nodes_if_counted,
                    s.own_nodes_if_ready_made,
                    s.all_words,
                )
                for name, s in standards.files.items()
            ],
            standards.shared_sizes,
            thresholds,
            study.measures,
            list(study.formulas.items()),
            study.keep_case,
            # What a function computes cannot be told without calling it.
            secrets.token_hex() if study.functions else None,
        )
        missing_last = {place for place, t in study.tables().items() if t.options.missing}
        keys = {p: key_of(t.key, grid_key, p in missing_last) for p, t in self.tables.items()}
        outcomes: dict[str, tuple[StoredTable, Evaluated | None]] = {}
        undone = []
        for key, place in {key: place for place, key in keys.items()}.items():
            table, done = self.tables[place], self.writer.receipt(key, Evaluated)
            is_whole = done and not self.writer.data.faults(done.evaluation.files)
            if table.key not in self.unstored and (is_whole or table.skipped):
                outcomes[key] = table, done
            else:
                undone.append(place)

        def task(number: int, sharers: int) -> TableTask:
            place = undone[number]
            table = self.tables[place]
            is_last_use = sum(each.key == table.key for each in self.tables.values()) == 1
            unstored = (self.unstored.pop if is_last_use else self.unstored.get)(table.key, None)
            loaded = self.counted.held.pop(table.key, unstored)
            options = grid, place in missing_last, keys[place], sharers
            return TableTask(self.writer.data, table, loaded, unstored is not None, *options)

        sizes = [self.tables[place].rows for place in undone]
        for stored, evaluated in self._run_all("Evaluating", sizes, task, run_table_task):
            outcomes[evaluated.evaluation.key] = stored, evaluated
        return {place: outcomes[key] for place, key in keys.items()}

    def _run_all(
        self,
        verb: str,
        sizes: Sequence[int],
        task: Callable[[int, int], Task],
        run: Callable[[Task], Outcome],
    ) -> Iterator[Outcome]:
        """Runs a task for each table. `task` gets its number, and how many share the cores."""
        if not sizes:
            return
        report = partial(self._report, f"{verb} {counted(len(sizes), 'table')}")
        report(0)
        # Largest first, the tables end together, unless one outweighs all the others.
        order = sorted(range(len(sizes)), key=lambda number: -sizes[number])
        at_once = min(TABLES_AT_ONCE, cores())
        is_even = at_once * max(sizes) <= sum(sizes)
        sharers = at_once if is_even and not self.cluster else 1
        with ThreadPoolExecutor(at_once) as threads:
            tasks = (task(number, sharers) for number in order)
            workers = self.cluster or Cluster(threads, at_once)
            for count, outcome in enumerate(parallel_map(run, tasks, workers), 1):
                yield outcome
                report(count / len(sizes))

    def _commit(self, entries: list[Entry], golds: dict[str, Gold], summary: pl.DataFrame) -> None:
        study, named = self.study, self.as_named
        key = key_of([(e.corpus, e.context, e.evaluation and e.evaluation.key) for e in entries])
        files = self.writer.write_once(key, "summary", summary)
        stored_golds = {}
        for name, gold in golds.items():
            owner = study.golds.get(self.golds.owners.get(name, ""))
            stored = stored_golds[name] = StoredGold(
                key_of(fingerprint(gold.pairs)),
                describe(owner.source) if owner else "",
                gold.design,
                list(gold.notes),
                storable(gold.facts),
                gold.logged,
                unlisted_words(study, gold),
            )
            files |= self.writer.write_once(stored.key, "pairs", gold.pairs)
        tokens = {name: corpus.tokens for name, corpus in study.corpora.items()}
        receipts = [*self.parts.receipts]
        for entry in entries:
            files |= entry.table.files | (entry.evaluation.files if entry.evaluation else {})
            tokens[entry.corpus] = tokens[entry.corpus] or entry.table.tokens
            receipts += [entry.table.key, self._survey_key(entry.table.key)]
            receipts += [entry.evaluation.key] if entry.evaluation else []
        options = {
            "measures": study.measures,
            "formulas": study.formulas,
            "nodes": study.nodes and len(study.nodes),
            "collocates": study.collocates and len(study.collocates),
            "stop_words": study.stop_words and len(study.stop_words),
            "all_words": study.all_words,
            "corpora": {
                n: _record(c.text) | c.counting.given() for n, c in named.corpora.items() if c.text
            },
        }
        manifest = Manifest(
            format=FORMAT,
            made_by=f"colloc-tui {VERSION}",
            built=datetime.now(UTC).isoformat(timespec="seconds"),
            options=msgspec.json.decode(msgspec.json.encode(options, enc_hook=str)),
            keep_case=study.keep_case,
            thresholds=sorted(set(study.thresholds)),
            golds=stored_golds,
            tokens=tokens,
            entries=entries,
            summary=key,
            files=files,
            inputs={name: storable(facts) for name, facts in other_inputs(named).items()},
            subcorpora=self.parts.made,
            language=study.language,
        )
        self.writer.commit(manifest, receipts)


def _identity(gold: Gold) -> tuple[object, ...]:
    """All that a gold standard's figures depend on."""
    words = fingerprint(gold.pairs), fingerprint(gold.nodes.to_frame("node"))
    classes = None if gold.classes is None else fingerprint(gold.classes)
    return *words, classes, gold.design, gold.logged, bool(gold.options.undirected)


def _column_gold(pairs: pl.DataFrame) -> Gold:
    size = Fact("G", f"{counted(len(pairs), 'true pair')} in all the tables that have the column")
    return Gold(pairs, facts=(size,))


def _record(corpus: Corpus) -> dict[str, object]:
    return vars(corpus) | {"files": len(corpus.files)}


def _why_empty(entries: list[Entry], golds: dict[str, Gold], threshold: int) -> str:
    if all(entry.table.skipped for entry in entries):
        reasons = [f"{e.corpus}, {e.context}: {e.table.skipped}" for e in entries]
        return "\n".join(["No context can be counted.", *reasons])
    evaluations = [(entry.table, entry.evaluation) for entry in entries if entry.evaluation]
    if any(g.rows for _, e in evaluations for g in e.golds.values()) or any(
        table.rows and not evaluation.golds for table, evaluation in evaluations
    ):
        return f"No candidate reaches the lowest threshold, {threshold}. Choose a lower one."
    notes = [
        f"Gold standard {name}: {note}"
        for name, gold in golds.items()
        for note in (f"its nodes are {', '.join(gold.nodes.head(5)) or 'none'} …", *gold.notes)
    ]
    notes += [note for table, each in evaluations for note in (*table.notes, *each.notes)]
    cause = (
        "There is no candidate at all. Check that the nodes (by default, those of the gold "
        "standards) and collocates are written as in the corpus, and that the node comes first."
    )
    return "\n".join([cause, *dict.fromkeys(notes)])
