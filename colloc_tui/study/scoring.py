"""The step of a build that adds scores to tables: from Python functions, files and models.

Each is a `Scorer`. Its column is stored beside the table, and then ranks like any other measure.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

import polars as pl
from msgspec import structs

from colloc_tui.evaluation.labels import Matcher
from colloc_tui.formats.candidates import ADDED, COUNTS, PAIR, SCORE, Candidates, Origin
from colloc_tui.formats.scores import PairScores
from colloc_tui.keys import fingerprint, key_of
from colloc_tui.measures.definition import Definition, with_stored
from colloc_tui.measures.measure import Formula, apply_function
from colloc_tui.questions import Subject, about
from colloc_tui.store.manifest import Checksums, StoredTable
from colloc_tui.store.writer import Writer
from colloc_tui.study.ready_made import ask_about_order
from colloc_tui.study.study import Place, ScoreSource, Study, describe
from colloc_tui.work import share_of_work

Load = Callable[[], Candidates]


@dataclass(frozen=True)
class Scorer:
    """`score` gives a number for each row of a table, or NaN. It can load the rows if need be.

    `inputs` stand for all else that those numbers depend on. None: they cannot be told.
    """

    definition: Definition
    inputs: object
    score: Callable[[StoredTable, Load], pl.Series]


@dataclass
class AddedScores:
    """Those of one table."""

    definitions: list[Definition] = field(default_factory=list)
    files: Checksums = field(default_factory=dict)


def own_scorers(study: Study, joined: Mapping[str, PairScores]) -> list[Scorer]:
    """Those of the user's files and functions, which are the same for every table."""
    scorers = []
    for name, scores in joined.items():
        source = study.scores[name]
        definition = Definition(
            name,
            ascending=scores.ascending,
            gapless=not source.options.missing,
            description=f"Scores from {describe(source.source)}",
        )
        inputs = fingerprint(scores.pairs), scores.ascending, source.options, study.keep_case
        join = partial(_join, name, source, scores, study.keep_case)
        scorers.append(Scorer(definition, inputs, join))
    for name, function in study.functions.items():
        definition = Definition(name, description="Scores from a Python function")
        scorers.append(Scorer(definition, None, partial(_call, name, function)))
    return scorers


@dataclass(frozen=True)
class TableScores:
    """The `tables` of one corpus, and the scores that are `added` to each."""

    tables: Mapping[Place, StoredTable]
    load: Callable[[StoredTable], Candidates]
    writer: Writer
    added: Mapping[Place, AddedScores]

    def add(self, scorers: Sequence[Scorer]) -> None:
        for place in share_of_work(list(self.tables)) if scorers else ():
            load_once = cache(partial(self.load, self.tables[place]))
            for scorer in scorers:
                key, files = self._stored(scorer, self.tables[place], load_once)
                column = ADDED + scorer.definition.name
                definition = structs.replace(scorer.definition, column=column, stored=key)
                self.added[place].definitions.append(definition)
                self.added[place].files |= files

    def scored(self, place: Place) -> Candidates:
        """A table with its added scores, less those that depend on a gold standard."""
        return with_stored(
            self.load(self.tables[place]), self.shared(place), self.writer.data.scores
        )

    def shared(self, place: Place) -> list[Definition]:
        return [each for each in self.added[place].definitions if each.gold is None]

    def _stored(self, scorer: Scorer, table: StoredTable, load: Load) -> tuple[str, Checksums]:
        scores = cache(lambda: scorer.score(table, load).to_frame("score"))
        # What a function computes cannot be told without calling it. Its scores name themselves.
        key = key_of("scores", table.key, scorer.inputs or fingerprint(scores()))
        if not (files := self.writer.finished(key, Checksums)):
            files = self.writer.data.write(key, scores=scores())
            self.writer.data.record_step(key, files, files)
        return key, files


def _call(name: str, function: Formula, _: StoredTable, load: Load) -> pl.Series:
    return pl.Series(apply_function(name, function, load()))


def _join(
    name: str, source: ScoreSource, scores: PairScores, keep_case: bool, _: StoredTable, load: Load
) -> pl.Series:
    table = load()
    matcher = Matcher(table, keep_case, is_folded=table.origin is None)
    known = scores.pairs.with_columns(pl.Series(s, matcher.codes(scores.pairs[s])) for s in PAIR)
    rows = pl.DataFrame({side: matcher.forms_of(side) for side in PAIR}).cast(pl.Int64)
    column = rows.join(known, PAIR, "left", maintain_order="left")["score"]

    counts = table.rows.select(pl.selectors.by_name(*PAIR, *COUNTS, require_all=False))
    scored = counts.with_columns(column.alias(SCORE + name)).drop_nulls(SCORE + name)
    origin = Origin(ascending=[name] if scores.ascending else [])
    with about(Subject("scores", name)):
        ask_about_order(replace(table, rows=scored, origin=origin), source)
    return column
