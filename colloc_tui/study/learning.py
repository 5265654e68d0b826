"""The step of a build that trains a model for each gold standard, on the tables of one corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from colloc_tui.counting.blocks import Block, Documents, read_blocks
from colloc_tui.counting.count import likely_annotation
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.counting.words import without_class
from colloc_tui.errors import InputError
from colloc_tui.evaluation.labels import Labels, Matcher
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.evaluation.scope import Scope, rows_in_scope
from colloc_tui.formats.candidates import Candidates
from colloc_tui.hashing import hashes, mixed
from colloc_tui.keys import key_of
from colloc_tui.learning import table_features
from colloc_tui.learning.examples import FOLDS, NEW, NO_FOLD, Examples
from colloc_tui.learning.features import Features
from colloc_tui.learning.model import Model
from colloc_tui.learning.pairs import Pairs, bare_pairs
from colloc_tui.learning.usage import UsageCounter
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.definition import LEARNED, Definition
from colloc_tui.store.manifest import Learning, StoredModel, StoredTable
from colloc_tui.study.batches import TableBatches
from colloc_tui.study.labelling import Standards, label_table
from colloc_tui.study.scoring import Load, Scorer, TableScores
from colloc_tui.study.study import CorpusSource, Place, Study
from colloc_tui.words import fold
from colloc_tui.work import checkpoint, memory, part_of_work, share_of_work

# In memory, about: for a row of a table that is loaded, and for a pair with its features.
BYTES_A_ROW, BYTES_A_PAIR = 100, 600
_DESCRIPTION = "The chance that a pair is true, by a model that saw no label of its node"


@dataclass(frozen=True)
class _Labelled:
    """The rows of a table that some gold standard speaks for, and each one's view of the table."""

    rows: Ints
    pairs: Candidates
    weights: Floats  # which add up to 1, so that each context has the same say
    golds: dict[str, tuple[Mask, Labels]]


@dataclass
class Learner:
    """`reader` is that of the corpus's running text, if it has any."""

    study: Study
    standards: Standards
    scores: TableScores
    corpus: CorpusSource
    reader: CorpusReader | None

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
        log_odds = self._models[gold].log_odds[self._positions[place]]
        scores[self._labelled[place].rows] = 1 / (1 + np.exp(-log_odds))
        return pl.Series(scores)

    def _store(self, key: str) -> Learning:
        data, models = self.scores.writer.data, self._models
        records = {}
        for gold, each in self._examples.items():
            contexts = [place[1] for place, own in self._labelled.items() if gold in own.golds]
            true, false = int(each.is_true.sum()), int((each.is_judged & ~each.is_true).sum())
            sizes = each.nodes_with_true, true, false
            records[gold] = StoredModel(key_of(key, gold), contexts, *sizes, each.why_too_few())
        files = {}
        if models:
            columns = self._features.columns
            values = pl.DataFrame({str(n): column for n, column in enumerate(columns.values())})
            words, keys = (
                self._pairs.words.to_frame("word"),
                pl.DataFrame({"key": self._pairs.keys}),
            )
            files = data.write(key, words=words, keys=keys, features=values)
            for gold, model in models.items():
                reliance = model.reliance(columns, self._examples[gold])
                frames = {"features": model.pairs, "trees": model.trees, "reliance": reliance}
                files |= data.write(records[gold].key, **frames)
        learning = Learning(key, files, records)
        data.record_step(key, learning, files)
        return learning

    @cached_property
    def _models(self) -> dict[str, Model]:
        from colloc_tui.learning.training import train

        with part_of_work(0, 0.15):
            golds = {name: each for name, each in self._examples.items() if not each.why_too_few()}
        if not golds:
            return {}
        with part_of_work(0.15, 0.35):
            columns = list(self._features.columns.values())
        with part_of_work(0.5, 0.5):
            return train(columns, golds)

    @cached_property
    def _labelled(self) -> dict[Place, _Labelled]:
        tables = self.scores.tables
        _require_memory(max(table.rows for table in tables.values()), BYTES_A_ROW)
        return {place: self._label(tables[place]) for place in share_of_work(list(tables))}

    def _label(self, stored: StoredTable) -> _Labelled:
        table = self.scores.load(stored)
        batches = TableBatches(self.scores.writer.data, stored, (), table)
        golds, is_used = {}, np.zeros(len(table), bool)
        for group in label_table(batches, self.standards, ()):
            chosen = np.ones(len(table), bool) if group.chosen is None else group.chosen.to_numpy()
            for name, labels in group.labels.items():
                golds[name] = chosen | self._rows_of_new_nodes(table, name), labels
                is_used |= golds[name][0]
        rows = np.flatnonzero(is_used)
        weights = np.maximum(table.frequencies()[rows], 1)
        return _Labelled(rows, bare_pairs(table).take(rows), weights / weights.sum(), golds)

    def _rows_of_new_nodes(self, table: Candidates, gold: str) -> Mask | bool:
        if not self.study.new_nodes:
            return False
        all_words = gold in self.standards.files and self.standards.files[gold].all_words
        scope = Scope(pl.Series(self.study.new_nodes), only_own_nodes=True, all_words=all_words)
        return rows_in_scope(Matcher(table, self.study.keep_case), scope)

    @cached_property
    def _pairs(self) -> Pairs:
        pairs = Pairs.of([each.pairs for each in self._labelled.values()])
        _require_memory(len(pairs), BYTES_A_PAIR)
        return pairs

    @cached_property
    def _positions(self) -> dict[Place, Ints]:
        """For each table, the pair of each of its labelled rows."""
        return {place: self._pairs.positions(each.pairs) for place, each in self._labelled.items()}

    @cached_property
    def _examples(self) -> dict[str, Examples]:
        pairs, study = self._pairs, self.study
        # Variants of a word, by case or class, are one node.
        folded = fold(without_class(pairs.words), study.keep_case, study.language)
        forms = folded.unique().sort()
        form_of_word, seeds = forms.search_sorted(folded).to_numpy(), hashes(forms)
        node, collocate = form_of_word.take(pairs.nodes), form_of_word.take(pairs.collocates)
        draw = (mixed(seeds.take(node) * np.uint64(3) + seeds.take(collocate)) / 2**64).astype("f4")
        is_new = forms.is_in(list(study.new_nodes)).to_numpy()
        folds = np.where(is_new, NEW, seeds % FOLDS).astype(np.uint8)

        weight = np.zeros(len(pairs), np.float32)
        marks: dict[str, Mask] = {}
        for place, labelled in self._labelled.items():
            at = self._positions[place]
            weight[at] += labelled.weights
            for gold, (chosen, labels) in labelled.golds.items():
                wanted, judged, true = marks.setdefault(gold, np.zeros((3, len(pairs)), bool))
                listed = at[np.searchsorted(labelled.rows, labels.rows)]
                in_scope = at[chosen[labelled.rows]]
                wanted[in_scope] = true[listed[labels.true]] = True
                judged[in_scope if labels.design == "complete" else listed] = True
        examples = {}
        for gold, (wanted, judged, true) in marks.items():
            judged &= ~is_new.take(node)
            is_node = np.bincount(node[wanted], minlength=len(forms)) > 0
            fold_of_word = np.where(is_node, folds, np.uint8(NO_FOLD))
            own = fold_of_word, wanted, judged, true & judged
            examples[gold] = Examples(node, collocate, *own, weight, draw)
        return examples

    @cached_property
    def _features(self) -> Features:
        features, details = Features(len(self._pairs)), []
        has_text = self.reader and self.reader.corpus.format != "ngrams"
        with part_of_work(0, 0.3 if has_text else 1):
            for place in share_of_work(list(self._labelled)):
                table = self.scores.scored(place)
                table, at = table.take(self._labelled[place].rows), self._positions[place]
                table_features.add_counts(features, place[1], table, at)
                details += [] if has_text else [table_features.details_of(table, at)]
        table_features.add_lengths(features, self._pairs)
        table_features.add_details(features, self._pairs, details)
        if self.reader and has_text:
            with part_of_work(0.3, 0.7):
                self._add_usage(features, self.reader)
        return features

    def _add_usage(self, features: Features, reader: CorpusReader) -> None:
        options = self.corpus.counting
        annotation = likely_annotation(reader.corpus, options)
        counter = UsageCounter(self._pairs, options, annotation, self.study.keep_case)

        def blocks() -> Iterator[Block]:
            done = 0
            for block in read_blocks(reader, options, Documents(options.where), forms=True):
                checkpoint(reader.fraction(done := done + block.share))
                yield block

        reader.with_mending(lambda: counter.add_to(features, blocks()))


def _require_memory(candidates: int, size: int) -> None:
    if candidates * size > memory():
        raise InputError(
            f"Learning needs {candidates:,} candidates in memory, which is more than this machine "
            "holds. Leave out the widest contexts, or name fewer --nodes."
        )
