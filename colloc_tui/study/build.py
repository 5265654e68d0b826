"""Running a study. A step whose inputs are unchanged is taken from the folder, not redone."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
import polars as pl

from colloc_tui.disk import require_space
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Gold
from colloc_tui.keys import fingerprint, key_of
from colloc_tui.store.layout import summary_frame
from colloc_tui.store.manifest import FORMAT, Entry, Manifest, StoredGold, StoredTable, storable
from colloc_tui.store.reader import Store
from colloc_tui.store.writer import Writer, writer_for
from colloc_tui.study.cluster import connect
from colloc_tui.study.counted import MOST_ROWS_HELD, CountedTables
from colloc_tui.study.home import Home
from colloc_tui.study.inputs import (
    Golds,
    asking_for,
    check_names,
    other_inputs,
    unlisted_words,
    unread_tables,
)
from colloc_tui.study.labelling import Standards
from colloc_tui.study.progress import Progress, Step
from colloc_tui.study.ready_made import Unread
from colloc_tui.study.rules import settle, shared_labels
from colloc_tui.study.runner import run_for_tables
from colloc_tui.study.study import Study, describe
from colloc_tui.study.subcorpora import Readers, Subcorpora
from colloc_tui.study.survey import Survey
from colloc_tui.study.survey_task import SurveyTask, likely_bytes, likely_rows, run_survey_task
from colloc_tui.study.table_task import Evaluated, EvaluationPlan, TableTask, run_table_task
from colloc_tui.version import VERSION
from colloc_tui.work import Cluster, Outcome

Place = tuple[str, str]  # a corpus and a context


def build_study(
    study: Study,
    output: Path | None,
    *,
    progress: Progress | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Store:
    """Reads the tables, counts the corpora, settles the gold standards, and then evaluates.

    Whatever can be asked or refused before counting is. With no `output`, it builds in the cache.
    """
    with asking_for(study):
        golds = Golds.of(study)
        study = study.with_absolute_paths() if scheduler else study
        home = Home(study, output)
        with connect(scheduler) as cluster, writer_for(home.folder, not output, fresh) as writer:
            is_new = _Build(study, golds, home, writer, progress or (lambda _: None), cluster).run()
    return home.opened(is_new)


class _Build:
    def __init__(
        self,
        study: Study,
        golds: Golds,
        home: Home,
        writer: Writer,
        progress: Progress,
        cluster: Cluster | None,
    ) -> None:
        self.study, self.golds, self.home, self.writer = study, golds, home, writer
        self.progress, self.cluster = progress, cluster
        self.as_named = study  # `study` gets the subcorpora too
        self.background = ThreadPoolExecutor(1)
        self.readers = Readers(home.cache, cluster, writer.fresh)
        self.counted = CountedTables(study, golds.by_name, writer, self.background, not cluster)
        self.tables: dict[Place, StoredTable] = {}
        self.step_keys: list[str] = []  # the keys of those that a later build can use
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

    def run(self) -> bool:
        """Returns whether the results are new."""
        study, writer = self.study, self.writer
        writer.verify_previous(partial(self._report, "Checking the stored results"))
        # Even if evaluating fails, the counts are stored before we leave.
        with self.background:
            unread = unread_tables(study)
            writer.others = self.home.others([table.key for table in unread.values()])
            self._survey({p: writer.finished(t.key, StoredTable) or t for p, t in unread.items()})
            check_names(study, list(self.tables.values()))
            self.golds.ask(self._surveys_by_source())
            self.parts = Subcorpora(study, self.readers, writer, self._report)
            self.study = replace(study, corpora=self.parts.corpora)
            if study.texts():
                writer.others = self.home.others(self.parts.sources)
                self._survey(dict(self._count()))
                self.golds.ask(self._surveys_by_source())
            surveys = self._surveys_by_source()
            files = {name: settle(name, g, surveys) for name, g in self.golds.by_name.items()}
            shared = shared_labels(list(surveys.values()))
            sizes = {name: len(pairs) for name, pairs in shared.items()}
            standards = Standards(files, study.labels, sizes, study.keep_case)
            for key in self.new_surveys:
                writer.data.record_step(self._survey_key(key), self.surveys[key])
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
            raise InputError(_why_empty(entries, golds, self._thresholds()[0]))
        golds |= {
            standards.column_name(name): _column_gold(pairs) for name, pairs in shared.items()
        }
        return self._commit(entries, golds, summary_frame(settings))

    def _thresholds(self) -> list[int]:
        """A default threshold is left out if every table starts above it."""
        starts = [t.rare.least_f if t.rare else 0 for t in self.tables.values() if not t.skipped]
        return sorted({each for each in self.study.thresholds if each >= min(starts, default=0)})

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
            reader, options = self.readers.of(name, text), self.study.corpora[name].counting
            tables = self.counted.of(name, reader, options, contexts, self._report)
            for context, table in tables.items():
                yield (name, context), table

    def _report(self, label: str, fraction: float, tokens: int = 0) -> None:
        self.progress(Step(label, fraction, tokens))

    def _survey_key(self, table_key: str) -> str:
        return key_of("survey", table_key, self.golds_key)

    def _survey(self, tables: dict[Place, StoredTable | Unread] | dict[Place, StoredTable]) -> None:
        """Reads what is unread. A few small tables stay in memory until they are evaluated."""
        stored, undone = {}, []
        for key, table in {table.key: table for table in tables.values()}.items():
            survey = self.writer.finished(self._survey_key(key), Survey)
            if isinstance(table, Unread) or not (survey or table.skipped):
                undone.append(table)
            else:
                stored[key] = table
                self.surveys |= {key: survey} if survey else {}
        sizes = [likely_rows(table) for table in undone]
        hold = not self.cluster and (len(undone) == 1 or sum(sizes) <= MOST_ROWS_HELD)
        data, golds, keep_case = self.writer.data, self.golds.by_name, self.study.keep_case

        def task(number: int) -> Callable[[], tuple[StoredTable, Survey, Candidates | None]]:
            table = undone[number]
            loaded = self.counted.held.get(table.key)
            rules = golds, self.labels, keep_case
            return partial(run_survey_task, SurveyTask(data, table, loaded, *rules, hold))

        unread = sum(likely_bytes(table) for table in undone if isinstance(table, Unread))
        require_space({self.writer.folder: unread}, "Make room, or name another folder with -o.")
        for table, survey, held in self._run_all("Reading", sizes, task):
            stored[table.key], self.surveys[table.key] = table, survey
            self.new_surveys.add(table.key)
            self.unstored |= {} if held is None else {table.key: held}
        self.tables |= {place: stored[table.key] for place, table in tables.items()}

    def _evaluate(self, standards: Standards) -> dict[Place, tuple[StoredTable, Evaluated | None]]:
        study = self.study
        thresholds = self._thresholds()
        plan = EvaluationPlan(
            standards, thresholds, study.measures, study.formulas, study.functions
        )
        standards_key = key_of(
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
            study.keep_case,
        )
        plan_key = key_of(
            thresholds,
            study.measures,
            list(study.formulas.items()),
            # What a function computes cannot be told without calling it.
            secrets.token_hex() if study.functions else None,
        )
        missing_last = {place for place, t in study.tables().items() if t.options.missing}
        # Evaluations of one family differ only in their thresholds and measures.
        families = {
            place: key_of(table.key, standards_key, place in missing_last)
            for place, table in self.tables.items()
        }
        keys = {place: key_of(family, plan_key) for place, family in families.items()}
        outcomes: dict[str, tuple[StoredTable, Evaluated | None]] = {}
        undone = []
        for key, place in {key: place for place, key in keys.items()}.items():
            table, done = self.tables[place], self.writer.finished(key, Evaluated)
            if table.key not in self.unstored and (done or table.skipped):
                outcomes[key] = table, done
            else:
                undone.append(place)

        def task(number: int) -> Callable[[], tuple[StoredTable, Evaluated]]:
            place = undone[number]
            table = self.tables[place]
            is_last_use = sum(each.key == table.key for each in self.tables.values()) == 1
            unstored = (self.unstored.pop if is_last_use else self.unstored.get)(table.key, None)
            loaded = self.counted.held.pop(table.key, unstored)
            earlier = self.writer.finished(families[place], Evaluated)
            options = unstored is not None, plan, place in missing_last, keys[place], earlier
            return partial(run_table_task, TableTask(self.writer.data, table, loaded, *options))

        sizes = [self.tables[place].rows for place in undone]
        for stored, evaluated in self._run_all("Evaluating", sizes, task):
            outcomes[evaluated.evaluation.key] = stored, evaluated
        for place, family in families.items():
            if latest := outcomes[keys[place]][1]:
                self.writer.record_latest(family, latest, latest.evaluation.files)
                self.step_keys.append(family)
        return {place: outcomes[key] for place, key in keys.items()}

    def _run_all(
        self, verb: str, sizes: Sequence[int], task: Callable[[int], Callable[[], Outcome]]
    ) -> Iterator[Outcome]:
        report = partial(self._report, f"{verb} {counted(len(sizes), 'table')}")
        return run_for_tables(sizes, task, self.cluster, report)

    def _commit(self, entries: list[Entry], golds: dict[str, Gold], summary: pl.DataFrame) -> bool:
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
        step_keys = [*self.parts.step_keys, *self.step_keys]
        for entry in entries:
            files |= entry.table.files | (entry.evaluation.files if entry.evaluation else {})
            tokens[entry.corpus] = tokens[entry.corpus] or entry.table.tokens
            step_keys += [entry.table.key, self._survey_key(entry.table.key)]
            step_keys += self.counted.offer(entry.table)
            step_keys += [entry.evaluation.key] if entry.evaluation else []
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
            thresholds=self._thresholds(),
            golds=stored_golds,
            tokens=tokens,
            entries=entries,
            summary=key,
            files=files,
            inputs={name: storable(facts) for name, facts in other_inputs(named).items()},
            subcorpora=self.parts.made,
            language=study.language,
        )
        return self.writer.commit(manifest, step_keys)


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
