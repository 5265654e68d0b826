"""The order in which candidates come up for judging."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from colloc_tui.evaluation.correlation import sample_rows
from colloc_tui.evaluation.priority import priorities, random_numbers
from colloc_tui.evaluation.randomness import digest_from, spectrum_of
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats import draws
from colloc_tui.formats.candidates import KEPT, PAIR, Candidates
from colloc_tui.formats.draws import LONGEST_QUEUE, RANDOM_QUEUES, UNIFORM, WEIGHTED, Draw
from colloc_tui.hashing import Hashes, hashes, mixed
from colloc_tui.measures.cells import Floats
from colloc_tui.views.candidate_set import CandidateSet, Scored
from colloc_tui.views.content import Absent
from colloc_tui.views.list_filter import matching_rows
from colloc_tui.views.lists import page_of
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.words import fold

QUEUES = {
    WEIGHTED: "A sample that favours the tops of the lists: all figures, from the least work",
    UNIFORM: "A plain random sample: all figures, from ten times the work",
    "pool": "The n best of the chosen measures, pooled: exact precision at the top",
    "list": "This list, from the cursor on: its measure and ranks are in sight",
}
# A pool goes down all lists together, this many ranks at a time, so it can be left at any point.
POOL_STEP = 10


@dataclass(frozen=True)
class Population:
    """The candidates that a queue is drawn from: those of its `rows`, or all."""

    candidates: CandidateSet
    rows: Ints | None
    measures: list[str]

    @cached_property
    def table(self) -> Candidates:
        return self.candidates.table if self.rows is None else self.candidates.table.take(self.rows)

    @cached_property
    def scored(self) -> dict[str, Scored]:
        whole = {name: self.candidates.scored(name) for name in self.measures}
        if self.rows is None:
            return whole
        return {name: Scored.of(each.keys[self.rows]) for name, each in whole.items()}

    @cached_property
    def questions(self) -> Hashes:
        """A hash for each row, which is the same for rows that one answer is for."""
        table = self.table
        words = hashes(fold(table.words, self.candidates.keep_case, table.language))
        first, second = (words.take(table.rows[side].to_numpy()) for side in PAIR)
        if table.is_symmetric:
            first, second = np.minimum(first, second), np.maximum(first, second)
        return mixed(first) + second

    def once(self, rows: Ints) -> Ints:
        return rows.compress(pl.Series(self.questions.take(rows)).is_first_distinct().to_numpy())


@dataclass(frozen=True)
class Queue:
    """`pairs` has `node`, `collocate` and each one's `draw`, and may have more to show."""

    kind: str
    pairs: pl.DataFrame
    draw: Draw | None = None
    population: Population | None = None


def selection_for(draw: Draw) -> Selection:
    """That which gives the same queue again."""
    measures = tuple(draw.by.split(",")) if draw.by else ()
    return Selection("list").changed(
        gold=draw.gold or None,
        **draw.setting,
        measure=measures,
        ranked_by=next(iter(measures), None),
        seed=draw.seed,
        filter=draw.filter,
    )


def queue(results: OpenResults, selection: Selection, kind: str) -> Queue:
    """Each pair once. In a table that has every pair both ways round, one stands for both."""
    population, draw = _population(results, selection, kind)
    table, chances, ranks = population.table, None, []
    if not len(table):
        raise Absent(f"No candidate matches the filter {draw.filter}.")
    if kind == WEIGHTED:
        priority = priorities(each.keys for each in population.scored.values())
        rows, next_keys = _by_priority(population, priority, draw.seed)
        chances = np.column_stack([priority.take(rows), next_keys])
    elif kind == UNIFORM:
        rows = sample_rows(table.pair_keys(), 2 * LONGEST_QUEUE, draw.seed)
        rows = population.once(rows)[:LONGEST_QUEUE]
        shares = np.arange(1, len(rows) + 1) / pl.Series(population.questions).n_unique()
        chances = np.column_stack([np.ones(len(rows)), shares])
    elif kind == "pool":
        rows = population.once(_pooled(population, selection))[:LONGEST_QUEUE]
    else:
        page = selection.changed("list", rows=LONGEST_QUEUE, filter=selection.whole_filter)
        rows = population.once(page_of(population.candidates, page, selection.measure).rows)
        ranks = [pl.Series("rank", population.candidates.ranks(selection.measure, rows))]
    records = draws.records(draw, pl.repeat(table.is_symmetric, len(rows), eager=True), chances)
    words = table.take(rows).with_words()
    phrase = {"phrase": KEPT + "phrase"} if KEPT + "phrase" in words.columns else {}
    return Queue(kind, words.select(*ranks, *PAIR, **phrase, draw=records), draw, population)


def _population(results: OpenResults, selection: Selection, kind: str) -> tuple[Population, Draw]:
    # Judgements are evaluated over all candidates, whichever gold standard is on screen. But a list
    # or a filter means the rows that the user has in sight.
    terms = selection.whole_filter
    has_gold = kind == "list" or (terms and selection.gold not in results.live)
    gold = selection.gold if has_gold else None
    candidates = results.candidates(selection.changed(gold=gold))
    chosen = dict.fromkeys([selection.measure, *(selection.measures if kind != "list" else ())])
    measures = [name for name in chosen if name in candidates.measures] or candidates.measures[:6]
    rows = matching_rows(candidates, measures[0], terms) if kind != "list" else None
    table = ""
    if kind in RANDOM_QUEUES:
        table = digest_from(spectrum_of(candidates.table.frequencies()), selection.threshold)
    _, corpus, context, threshold, _ = selection.setting
    by, seed = ",".join(measures), selection["seed"]
    draw = Draw(corpus, context, threshold, by, seed, terms, gold or "", table)
    return Population(candidates, rows, measures), draw


def _by_priority(population: Population, priority: Floats, seed: int) -> tuple[Ints, Floats]:
    """The first rows, and for each the key of the next. After the very last, that is infinite."""
    keys = random_numbers(population.questions, seed) / priority
    wanted = 2 * LONGEST_QUEUE
    while True:
        first = np.flatnonzero(keys <= np.partition(keys, min(wanted, len(keys)) - 1)[:wanted][-1])
        # Rows that share a question share their random number, so the highest priority counts.
        rows = population.once(first[np.argsort(keys.take(first), kind="stable")])
        if len(rows) > LONGEST_QUEUE or len(first) == len(keys):
            return rows[:LONGEST_QUEUE], np.append(keys.take(rows[1:]), np.inf)[:LONGEST_QUEUE]
        wanted *= 4


def _pooled(population: Population, selection: Selection) -> Ints:
    candidates, among = population.candidates, population.rows
    lists = [candidates.ranked_rows(n, 0, selection["depth"], among) for n in population.measures]
    rows, first = np.unique(np.column_stack(lists).ravel(), return_index=True)
    shuffled = sample_rows(candidates.table.pair_keys(rows), len(rows), selection["seed"])
    steps = first[shuffled] // (len(lists) * POOL_STEP)
    in_order = rows[shuffled[np.argsort(steps, kind="stable")]]
    return in_order if among is None else np.searchsorted(among, in_order)
