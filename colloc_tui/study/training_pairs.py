"""The pairs of one corpus that a model is to score, with each gold standard's labels for them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from colloc_tui.counting.words import without_class
from colloc_tui.errors import InputError
from colloc_tui.evaluation.labels import Labels, Matcher
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.evaluation.scope import Scope, rows_in_scope
from colloc_tui.formats.candidates import Candidates
from colloc_tui.hashing import hashes, mixed
from colloc_tui.learning.examples import FOLDS, NEW, NO_FOLD, Examples
from colloc_tui.learning.pairs import Pairs, bare_pairs
from colloc_tui.measures.cells import Floats
from colloc_tui.store.manifest import StoredTable
from colloc_tui.study.batches import TableBatches
from colloc_tui.study.labelling import Standards, label_table
from colloc_tui.study.scoring import TableScores
from colloc_tui.study.study import Place, Study
from colloc_tui.words import fold
from colloc_tui.work import memory, share_of_work

# In memory, about: for a row of a table that is loaded, and for a pair with its features.
BYTES_A_ROW, BYTES_A_PAIR = 100, 600


@dataclass(frozen=True)
class _Labelled:
    """The rows of a table that some gold standard speaks for, and each one's view of the table."""

    rows: Ints
    pairs: Candidates
    weights: Floats  # which add up to 1, so that each context has the same say
    golds: dict[str, tuple[Mask, Labels]]


@dataclass
class TrainingPairs:
    """Each part is worked out when it is first needed."""

    study: Study
    standards: Standards
    scores: TableScores

    @cached_property
    def labelled(self) -> dict[Place, _Labelled]:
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
    def pairs(self) -> Pairs:
        pairs = Pairs.of([each.pairs for each in self.labelled.values()])
        _require_memory(len(pairs), BYTES_A_PAIR)
        return pairs

    @cached_property
    def positions(self) -> dict[Place, Ints]:
        """For each table, the pair of each of its labelled rows."""
        return {place: self.pairs.positions(each.pairs) for place, each in self.labelled.items()}

    @cached_property
    def examples(self) -> dict[str, Examples]:
        pairs, study = self.pairs, self.study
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
        for place, labelled in self.labelled.items():
            at = self.positions[place]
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


def _require_memory(candidates: int, size: int) -> None:
    if candidates * size > memory():
        raise InputError(
            f"Learning needs {candidates:,} candidates in memory, which is more than this machine "
            "holds. Leave out the widest contexts, or name fewer --nodes."
        )
