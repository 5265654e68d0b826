"""The step of a build that trains a model for each gold standard, on the tables of one corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from colloc_tui.counting.blocks import Block, Documents, read_blocks
from colloc_tui.counting.count import likely_annotation
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.errors import InputError
from colloc_tui.keys import key_of
from colloc_tui.learning import table_features
from colloc_tui.learning.features import Features
from colloc_tui.learning.model import Model
from colloc_tui.learning.usage import UsageCounter
from colloc_tui.measures.definition import LEARNED, Definition
from colloc_tui.store.manifest import Learning, StoredModel, StoredTable
from colloc_tui.study.labelling import Standards
from colloc_tui.study.scoring import Load, Scorer, TableScores
from colloc_tui.study.study import CorpusSource, Place, Study
from colloc_tui.study.training_pairs import TrainingPairs
from colloc_tui.work import checkpoint, part_of_work, share_of_work

_DESCRIPTION = "The chance that a pair is true, by a model that saw no label of its node"


@dataclass
class Learner:
    """`reader` is that of the corpus's running text, if it has any."""

    study: Study
    standards: Standards
    scores: TableScores
    corpus: CorpusSource
    reader: CorpusReader | None

    def __post_init__(self) -> None:
        self._known = TrainingPairs(self.study, self.standards, self.scores)

    def add_scores(self) -> Learning:
        """Trains only if an earlier build has not left all that comes of it."""
        scores, text = self.scores, self.reader and (self.reader.key, self.corpus.counting)
        tables = [(p[1], t.key, scores.shared(p)) for p, t in scores.tables.items()]
        key = key_of(LEARNED, tables, text, self.standards.key, self.study.new_nodes)
        learning = scores.writer.finished(key, Learning) or self._store(key)
        for place, table in scores.tables.items():
            scorers = [
                Scorer(
                    Definition(LEARNED, gold=gold, description=_DESCRIPTION),
                    (key, gold),
                    partial(self._scores_of, gold, place),
                )
                for gold, model in learning.models.items()
                if not model.skipped and place[1] in model.contexts
            ]
            replace(scores, tables={place: table}).add(scorers)
        return learning

    def _scores_of(self, gold: str, place: Place, table: StoredTable, _: Load) -> pl.Series:
        scores = np.full(table.rows, np.nan, np.float32)
        log_odds = self._models[gold].log_odds[self._known.positions[place]]
        scores[self._known.labelled[place].rows] = 1 / (1 + np.exp(-log_odds))
        return pl.Series(scores)

    def _store(self, key: str) -> Learning:
        data, models = self.scores.writer.data, self._models
        records = {}
        for gold, each in self._known.examples.items():
            contexts = [
                place[1] for place, own in self._known.labelled.items() if gold in own.golds
            ]
            true, false = int(each.is_true.sum()), int((each.is_judged & ~each.is_true).sum())
            sizes = each.nodes_with_true, true, false
            records[gold] = StoredModel(key_of(key, gold), contexts, *sizes, each.why_too_few())
        files = {}
        if models:
            columns = self._features.columns
            values = pl.DataFrame({str(n): column for n, column in enumerate(columns.values())})
            words, keys = (
                self._known.pairs.words.to_frame("word"),
                pl.DataFrame({"key": self._known.pairs.keys}),
            )
            files = data.write(key, words=words, keys=keys, features=values)
            for gold, model in models.items():
                reliance = model.reliance(columns, self._known.examples[gold])
                frames = {"features": model.pairs, "trees": model.trees, "reliance": reliance}
                files |= data.write(records[gold].key, **frames)
        learning = Learning(key, files, records)
        data.record_step(key, learning, files)
        return learning

    @cached_property
    def _models(self) -> dict[str, Model]:
        try:
            from colloc_tui.learning.training import train
        except OSError as error:
            remedy = "Install OpenMP: `brew install libomp` on macOS, or libgomp1 on Linux."
            raise InputError(f"LightGBM cannot start ({str(error)[:200]}). {remedy}") from None

        with part_of_work(0, 0.15):
            golds = {
                name: each for name, each in self._known.examples.items() if not each.why_too_few()
            }
        if not golds:
            return {}
        with part_of_work(0.15, 0.35):
            columns = list(self._features.columns.values())
        with part_of_work(0.5, 0.5):
            return train(columns, golds)

    @cached_property
    def _features(self) -> Features:
        features, details = Features(len(self._known.pairs)), []
        has_text = self.reader and self.reader.corpus.format != "ngrams"
        with part_of_work(0, 0.3 if has_text else 1):
            for place in share_of_work(list(self._known.labelled)):
                table = self.scores.scored(place)
                table, at = (
                    table.take(self._known.labelled[place].rows),
                    self._known.positions[place],
                )
                table_features.add_counts(features, place[1], table, at)
                details += [] if has_text else [table_features.details_of(table, at)]
        table_features.add_lengths(features, self._known.pairs)
        table_features.add_details(features, self._known.pairs, details)
        if self.reader and has_text:
            with part_of_work(0.3, 0.7):
                self._add_usage(features, self.reader)
        return features

    def _add_usage(self, features: Features, reader: CorpusReader) -> None:
        options = self.corpus.counting
        annotation = likely_annotation(reader.corpus, options)
        counter = UsageCounter(self._known.pairs, options, annotation, self.study.keep_case)

        def blocks() -> Iterator[Block]:
            done = 0
            for block in read_blocks(reader, options, Documents(options.where), forms=True):
                checkpoint(reader.fraction(done := done + block.share))
                yield block

        reader.with_mending(lambda: counter.add_to(features, blocks()))
