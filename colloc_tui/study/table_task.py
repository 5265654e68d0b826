"""Evaluating one table, here or on a cluster."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from typing import Any

import msgspec
import numpy as np
import polars as pl

from colloc_tui.evaluation.gaps import Gaps, score_gaps
from colloc_tui.evaluation.labels import narrowed
from colloc_tui.evaluation.ranker import ROW, Ranked, Ranker, rank
from colloc_tui.evaluation.ranking import Ints, Ranking
from colloc_tui.formats.candidates import NODE_F, Candidates
from colloc_tui.measures.choice import Offer
from colloc_tui.measures.definition import Definition, with_stored
from colloc_tui.measures.measure import Measure, with_ranks
from colloc_tui.store.data import DataFiles
from colloc_tui.store.layout import figures, pack_labels, pack_rankings, unpack_ranking
from colloc_tui.store.manifest import Evaluation, GoldInTable, StoredTable
from colloc_tui.study.batches import TableBatches
from colloc_tui.study.labelling import Group, Standards, label_table
from colloc_tui.study.scoring import AddedScores
from colloc_tui.work import part_of_work, watching

# The top of each list is stored for tables that would take a noticeable time to score again.
HEAD_SIZE = 200
LEAST_ROWS_FOR_HEAD = 250_000


class Evaluated(msgspec.Struct, frozen=True):
    """The outcome of an evaluation. `settings` are its summary rows, less corpus and context."""

    evaluation: Evaluation
    thresholds: list[int]
    settings: list[dict[str, Any]]


@dataclass(frozen=True)
class EvaluationPlan:
    """What every table of a study is evaluated on."""

    standards: Standards
    thresholds: Sequence[int]
    measures: Sequence[str]
    formulas: Mapping[str, str]


@dataclass(frozen=True)
class TableTask:
    """`unstored` has the table's rows if they are only in memory. The task then stores them too.

    `earlier` is an evaluation against the same gold standards, whose rankings are not made again.
    """

    data: DataFiles
    table: StoredTable
    unstored: Candidates | None
    plan: EvaluationPlan
    added: AddedScores
    missing_last: bool
    key: str
    earlier: Evaluated | None


def run_table_task(task: TableTask) -> tuple[StoredTable, Evaluated]:
    if task.unstored is None:
        return task.table, _evaluate(task)
    with ThreadPoolExecutor(1) as background:
        storing = background.submit(task.data.write_table, task.table, task.unstored)
        evaluated = _evaluate(task)
        return storing.result(), evaluated


def _evaluate(task: TableTask) -> Evaluated:
    plan, stored = task.plan, task.table
    definitions = _definitions(task)
    apart = [each for each in definitions if each.needs_whole_table]
    # Only logDice needs this column, which takes memory and time.
    parts = {part.name for each in definitions for part in each.parts()}
    unused = [] if "logDice" in parts else [NODE_F]
    table = TableBatches.of(task.data, stored, task.unstored, unused, at_once=bool(apart))
    known = task.earlier.evaluation.measures if task.earlier else []

    head_size = HEAD_SIZE if stored.rows >= LEAST_ROWS_FOR_HEAD else 0
    head_size *= 2 if stored.is_symmetric else 1  # Its lists show only one of each two rows.
    measures = [each.measure() for each in definitions if each not in apart]
    undone = _undone(task, measures, {each.name for each in definitions if each not in known})
    groups = label_table(table, plan.standards, plan.thresholds)
    gaps = [_gaps(table, group, measures, plan.thresholds) for group in groups]
    rare = stored.unstored_pairs
    rankers = [Ranker(group.labelled, *undone, group.size + rare, head_size) for group in groups]
    head = _rank(table, groups, rankers, _earlier_head(task))
    ranked = [r.ranked(g.labels, own) for r, g, own in zip(rankers, groups, gaps, strict=True)]
    if task.earlier:
        ranked = [_with_earlier(each, task.data, task.earlier) for each in ranked]
    if apart:
        assert table.whole is not None
        for number, group in enumerate(groups):
            rankings_apart, gaps_apart = _rank_apart(task, table.whole, group, apart)
            ranked[number].rankings.update(rankings_apart)
            gaps[number] |= gaps_apart
    names = list(dict.fromkeys(each.name for each in definitions))
    settings, rankings = _settings(groups, ranked, plan.thresholds, names)

    frames = {}
    if head_size:
        frames["head"] = head
    scopes = {name: g.chosen for g in groups for name in g.labels if g.chosen is not None}
    if scopes:
        frames["scopes"] = pl.DataFrame(scopes)
    labels = {name: own for group in groups for name, own in group.labels.items()}
    frames |= {"rankings": pack_rankings(rankings), "marks": pack_labels(labels)}
    golds = {
        name: GoldInTable(
            own.gold_size,
            own.design,
            group.size,
            own_nodes=group.chosen is not None,
            not_random_at=own.not_random_at,
            undirected=name in group.undirected,
            gaps=own_gaps,
            withholds=True,
        )
        for group, own_gaps in zip(groups, gaps, strict=True)
        for name, own in group.labels.items()
    }
    notes = [note for group in groups for note in group.notes]
    files = task.data.write(task.key, **frames) | task.added.files
    evaluation = Evaluation(task.key, files, definitions, golds, notes, head_size)
    evaluated = Evaluated(evaluation, list(plan.thresholds), settings)
    task.data.record_step(task.key, evaluated, files)
    return evaluated


def _definitions(task: TableTask) -> list[Definition]:
    """A measure that depends on the gold standard comes once for each."""
    ascending = task.table.origin.ascending if task.table.origin else []
    definitions = []
    for gold in dict.fromkeys([None, *(each.gold for each in task.added.definitions)]):
        added = [each for each in task.added.definitions if each.gold in (None, gold)]
        offer = Offer(task.table.columns, task.plan.formulas, added, ascending, task.missing_last)
        definitions += offer.choose(task.plan.measures)
    return list(dict.fromkeys(definitions))


def _rank_apart(
    task: TableTask, whole: Candidates, group: Group, definitions: Sequence[Definition]
) -> tuple[dict[tuple[str, int, str], Ranking], Gaps]:
    """By the measures that read stored scores or ranks, which may differ by gold standard."""
    rankings: dict[tuple[str, int, str], Ranking] = {}
    gaps: Gaps = {}
    chosen = None if group.chosen is None else group.chosen.to_numpy()
    size, thresholds = group.size + task.table.unstored_pairs, task.plan.thresholds
    for gold, all_labels in group.labels.items():
        own = [each for each in definitions if each.gold in (None, gold)]
        measures = [each.measure() for each in own]
        scored = with_stored(whole, own, task.data.scores)
        table, labels = narrowed(scored, all_labels, chosen)
        assert labels
        table = with_ranks(table, measures, size)
        with watching(None):
            rankings |= rank(table, measures, thresholds, {gold: labels}, size).rankings
        gaps |= score_gaps(table, measures, thresholds)
    return rankings, gaps


def _undone(
    task: TableTask, measures: Sequence[Measure], new_measures: set[str]
) -> tuple[Sequence[Measure], Sequence[int]]:
    """The measures and thresholds that cover all that the earlier evaluation lacks."""
    thresholds = task.plan.thresholds
    new = [each for each in thresholds if not (task.earlier and each in task.earlier.thresholds)]
    if not new:
        return [measure for measure in measures if measure.name in new_measures], thresholds
    return measures, thresholds if new_measures else new


def _gaps(
    table: TableBatches, group: Group, measures: Sequence[Measure], thresholds: Sequence[int]
) -> Gaps:
    if table.whole is None:
        return {}  # It has no column of scores.
    rows = slice(None) if group.chosen is None else group.chosen.to_numpy()
    return score_gaps(table.whole, measures, thresholds, rows)


def _rank(
    table: TableBatches, groups: Sequence[Group], rankers: Sequence[Ranker], known_head: Ints
) -> pl.DataFrame:
    """Feeds the rankers. Returns the rows that hold the top of every list, with their positions."""
    whole, frames, head = max(table.stored.rows, 1) * len(groups), [], known_head
    for start, batch in table:
        for number, (group, ranker) in enumerate(zip(groups, rankers, strict=True)):
            chosen = group.chosen
            rows = None if chosen is None else chosen.slice(start, len(batch)).to_numpy()
            done = start * len(groups) + number * len(batch)
            with part_of_work(done / whole, len(batch) / whole):
                if ranker.measures:
                    ranker.add(batch, rows, start)
        head = np.unique(np.concatenate([known_head, *(ranker.head for ranker in rankers)]))
        own = head[slice(*head.searchsorted([start, start + len(batch)]))]
        frames.append(batch.rows[own - start].with_columns(pl.Series(ROW, own)))
    # Later batches have pushed out some rows of the earlier ones.
    return pl.concat(frames).filter(pl.col(ROW).is_in(head))


def _earlier_head(task: TableTask) -> Ints:
    if not (task.earlier and task.earlier.evaluation.head_size):
        return np.zeros(0, np.int64)
    return task.data.read(task.earlier.evaluation.key, "head")[ROW].to_numpy()


def _with_earlier(ranked: Ranked, data: DataFiles, earlier: Evaluated) -> Ranked:
    evaluation = earlier.evaluation
    packed = data.read(evaluation.key, "rankings")
    rankings, candidates = {}, {}
    for row in earlier.settings:
        if "gold" in row:
            groups = packed.slice(row["start"], row["groups"])
            setting = row["gold"], row["threshold"], row["measure"]
            rankings[setting] = unpack_ranking(groups, row, evaluation.golds[row["gold"]])
        else:
            candidates[row["threshold"]] = row["candidates"]
    return Ranked(candidates | ranked.candidates, rankings | ranked.rankings, ranked.head)


def _settings(
    groups: Sequence[Group],
    ranked: Sequence[Ranked],
    thresholds: Sequence[int],
    measures: Sequence[str],
) -> tuple[list[dict[str, Any]], list[Ranking]]:
    """The summary rows, and the rankings that they point to."""
    settings: list[dict[str, Any]] = []
    rankings, start = [], 0
    for group, own in zip(groups, ranked, strict=True):
        for gold, threshold, measure in product(group.labels or [""], thresholds, measures):
            setting = {"threshold": threshold, "measure": measure}
            if ranking := own.rankings.get((gold, threshold, measure)):
                place = {"gold": gold, "start": start, "groups": len(ranking.tied)}
                settings.append(setting | figures(ranking) | place)
                rankings.append(ranking)
                start += len(ranking.tied)
            elif not group.labels and threshold in own.candidates:
                settings.append(setting | {"candidates": own.candidates[threshold]})
    return settings, rankings
