"""Running a study. A step whose inputs are unchanged is taken from the folder, not redone."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.scores import PairScores
from colloc_tui.store.layout import summary_frame
from colloc_tui.store.manifest import Entry, Learning, StoredTable
from colloc_tui.store.reader import Store
from colloc_tui.store.writer import Writer, writer_for
from colloc_tui.study.cluster import connect
from colloc_tui.study.counted import CountedTables
from colloc_tui.study.describing import write_description
from colloc_tui.study.evaluating import evaluate_tables
from colloc_tui.study.home import Home
from colloc_tui.study.inputs import (
    Golds,
    asking_for,
    check_names,
    joined_scores,
    other_inputs,
    require_booster,
    unread_tables,
)
from colloc_tui.study.labelling import Standards
from colloc_tui.study.progress import Progress, reporter, reporting
from colloc_tui.study.rules import settle, shared_labels
from colloc_tui.study.scoring import AddedScores, TableScores, own_scorers
from colloc_tui.study.study import Place, Study, describe
from colloc_tui.study.subcorpora import Readers, Subcorpora
from colloc_tui.study.survey import Survey
from colloc_tui.study.surveying import Surveyor
from colloc_tui.study.table_task import EvaluationPlan
from colloc_tui.work import Cluster


def build_study(
    study: Study,
    output: Path | None,
    *,
    progress: Progress | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Store:
    """Reads the tables, counts the corpora, settles the gold standards, and then evaluates.

    Questions and refusals come before the counting where they can. With no `output`, it builds in
    the cache.
    """
    with asking_for(study):
        if study.learn:
            require_booster()
        golds, joined = Golds.of(study), joined_scores(study)
        study = study.with_absolute_paths() if scheduler else study
        home = Home(study, output)
        with connect(scheduler) as cluster, writer_for(home.folder, not output, fresh) as writer:
            report = progress or (lambda _: None)
            is_new = _build(study, golds, joined, home, writer, cluster, report)
    return home.opened(is_new)


def _build(
    study: Study,
    golds: Golds,
    joined: Mapping[str, PairScores],
    home: Home,
    writer: Writer,
    cluster: Cluster | None,
    progress: Progress,
) -> bool:
    """Returns whether the results are new."""
    writer.verify_previous(reporter(progress, "Checking the stored results"))
    surveyor = Surveyor(study, golds.by_name, writer, cluster, progress)
    unread = unread_tables(study)
    writer.others = home.others([table.key for table in unread.values()])
    surveyor.add({p: writer.finished(t.key, StoredTable) or t for p, t in unread.items()})
    check_names(study, list(surveyor.tables.values()))
    sources = {place: describe(table.source) for place, table in study.tables().items()}
    golds.ask(_surveys_by_source(surveyor, sources))

    readers = Readers(home.cache, cluster, writer.fresh, for_learning=study.learn)
    parts = Subcorpora(study, readers, writer, progress)
    with_parts = replace(study, corpora=parts.corpora)
    counter = CountedTables(with_parts, golds.by_name, writer, progress)
    if texts := with_parts.texts():
        writer.others = home.others(parts.sources)
        counted_tables = {
            (name, context): table
            for name, text in texts.items()
            for context, table in counter.of(name, readers.of(name, text)).items()
        }
        surveyor.add(counted_tables)
        sources = _sources(study, parts)
        golds.ask(_surveys_by_source(surveyor, sources))

    surveys = _surveys_by_source(surveyor, sources)
    files = {name: settle(name, gold, surveys) for name, gold in golds.by_name.items()}
    shared = shared_labels(list(surveys.values()))
    sizes = {name: len(pairs) for name, pairs in shared.items()}
    standards = Standards(files, study.labels, sizes, study.keep_case)
    step_keys = [*parts.step_keys, *surveyor.record(), *counter.record_latest()]

    added, learning = _add_scores(
        with_parts, joined, standards, surveyor, readers, writer, progress
    )
    step_keys += [each.key for each in learning.values()]
    step_keys += [d.stored for each in added.values() for d in each.definitions if d.stored]

    thresholds = _thresholds(study, surveyor.tables.values())
    plan = EvaluationPlan(standards, thresholds, study.measures, study.formulas)
    outcomes, evaluation_keys = evaluate_tables(
        study, plan, surveyor, added, writer, cluster, progress
    )
    entries, settings = [], []
    for (corpus, context), source in sources.items():
        table, evaluated = outcomes[corpus, context]
        evaluation = evaluated.evaluation if evaluated else None
        entries.append(Entry(corpus, context, source, table, evaluation))
        if evaluated:
            settings += [{"corpus": corpus, "context": context} | row for row in evaluated.settings]
    settled = {name: standard.gold for name, standard in files.items()}
    if not settings:
        raise InputError(_why_empty(entries, settled, thresholds[0]))

    settled |= {standards.column_name(name): _column_gold(pairs) for name, pairs in shared.items()}
    summary = summary_frame(settings)
    manifest = write_description(
        writer,
        study,
        parts,
        settled,
        golds.owners,
        entries,
        summary,
        thresholds,
        other_inputs(study, joined),
        learning,
    )
    if texts:
        from colloc_tui.study.at_hand import remember  # A study of tables starts faster without it.

        remember(with_parts, {n: readers.of(n, text).key for n, text in texts.items()}, entries)
    return writer.commit(manifest, [*step_keys, *evaluation_keys, *(e.table.key for e in entries)])


def _add_scores(
    study: Study,
    joined: Mapping[str, PairScores],
    standards: Standards,
    surveyor: Surveyor,
    readers: Readers,
    writer: Writer,
    progress: Progress,
) -> tuple[dict[Place, AddedScores], dict[str, Learning]]:
    """The scores of each table, and the models of each corpus. These learn from the others too."""
    added, learning = {place: AddedScores() for place in surveyor.tables}, {}
    scorers = own_scorers(study, joined)
    for name, corpus in study.corpora.items():
        tables = {p: t for p, t in surveyor.tables.items() if p[0] == name and not t.skipped}
        scores = TableScores(tables, surveyor.load, writer, added)
        with reporting(progress, f"Scoring the pairs of {name}"):
            scores.add(scorers)
        if corpus.learn and tables:
            from colloc_tui.study.learning import Learner  # Other builds start faster without it.

            reader = readers.of(name, corpus.text) if corpus.text else None
            with reporting(progress, f"Learning from {name}"):
                learning[name] = Learner(study, standards, scores, corpus, reader).add_scores()
    return added, learning


def _sources(study: Study, parts: Subcorpora) -> dict[Place, str]:
    """The name of each table's file or files, in the order of the study."""
    sources: dict[Place, str] = {}
    for name, corpus in parts.corpora.items():
        if corpus.text:
            whole = parts.made[name].whole if name in parts.made else name
            first, *others = study.texts()[whole].files
            files = describe(first) + (f" and {len(others):,} more" if others else "")
            sources |= {(name, c): files for c in study.contexts if c not in corpus.tables}
        sources |= {(name, c): describe(table.source) for c, table in corpus.tables.items()}
    return sources


def _surveys_by_source(surveyor: Surveyor, sources: dict[Place, str]) -> dict[str, Survey]:
    return {
        f"{source} ({', '.join(place)})": surveyor.surveys[surveyor.tables[place].key]
        for place, source in sources.items()
        if not surveyor.tables[place].skipped
    }


def _thresholds(study: Study, tables: Iterable[StoredTable]) -> list[int]:
    """A default threshold is left out if every table starts above it."""
    starts = [table.rare.least_f if table.rare else 0 for table in tables if not table.skipped]
    return sorted({each for each in study.thresholds if each >= min(starts, default=0)})


def _column_gold(pairs: pl.DataFrame) -> Gold:
    size = Fact(
        "size", f"{counted(len(pairs), 'true pair')} in all the tables that have the column"
    )
    return Gold(pairs, facts=(size,))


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
