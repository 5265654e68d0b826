"""A gold standard's labels as examples to learn from, and the folds that keep learning honest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.learning.features import RECORD, SCALES, Bytes, Feature
from colloc_tui.measures.cells import Floats

FOLDS = 5
NEW = FOLDS  # the fold of the nodes to suggest for. They have no labels, so it trains on all.
NO_FOLD = FOLDS + 1
LEAST_NODES, LEAST_PAIRS = 10, 50
# Most false pairs are rare and easy. About this many are drawn for training, by their weights.
FALSE_DRAWN = 20_000
RECORD_FEATURES = (
    Feature(RECORD, "the share of other nodes that it is true with", "record"),
    Feature(RECORD, "how often it is true where it is a likely candidate", "record"),
)


@dataclass(frozen=True)
class Examples:
    """Each array has an entry for every pair of the corpus, with its words as folded codes.

    A pair's `weight` grows with its frequencies, and `draw` is its own random number from 0 to 1.
    """

    node: Ints
    collocate: Ints
    fold_of_word: Bytes  # NO_FOLD for a word that is no node
    is_wanted: Mask  # it gets a score
    is_judged: Mask
    is_true: Mask
    weight: NDArray[np.float32]
    draw: NDArray[np.float32]

    @cached_property
    def fold(self) -> Bytes:
        return np.where(self.is_wanted, self.fold_of_word.take(self.node), np.uint8(NO_FOLD))

    @cached_property
    def _fold_of_collocate(self) -> Bytes:
        return self.fold_of_word.take(self.collocate)

    @property
    def nodes_with_true(self) -> int:
        return len(np.unique(self.node[self.is_true]))

    def why_too_few(self) -> str | None:
        true, false = int(self.is_true.sum()), int((self.is_judged & ~self.is_true).sum())
        if self.nodes_with_true < LEAST_NODES or min(true, false) < LEAST_PAIRS:
            return (
                f"learning needs {LEAST_NODES} nodes with a true candidate, and {LEAST_PAIRS} true "
                f"and {LEAST_PAIRS} false candidates. There are {self.nodes_with_true:,}, {true:,} "
                f"and {false:,}."
            )
        for fold in range(FOLDS):
            labels = self.is_true[self._may_train(fold)]
            if labels.all() or not labels.any():
                return (
                    "once some nodes are held out, no true or no false pair is left to learn from."
                )
        return None

    def _may_train(self, fold: int) -> Mask:
        """Neither word is a node of the fold: a label for `tea strong` tells of `strong tea`."""
        may_train: Mask = self.is_judged & (self.fold != fold)
        return may_train if fold == NEW else may_train & (self._fold_of_collocate != fold)

    def training(self, fold: int) -> tuple[Ints, Floats]:
        """The pairs to train a fold's model on, and each pair's chance to be drawn if false."""
        may_train = self._may_train(fold)
        size = int(may_train.sum())
        chance = np.ones(len(may_train))
        if size > FALSE_DRAWN:
            total = self.weight[may_train].sum(dtype=np.float64)
            chance = np.minimum(self.weight * (FALSE_DRAWN / total), 1)
        return np.flatnonzero(may_train & (self.is_true | (self.draw < chance))), chance

    def record(self, pairs: Ints, held_out: int) -> list[Bytes]:
        """How each pair's collocate fares with the nodes of folds but `held_out` and its own.

        A pair that is trained on leaves out its own fold, too. Otherwise its label would be among
        its features, and the model would trust them more than they deserve.
        """
        own, words = self.fold[pairs], self.collocate[pairs]
        counted = np.arange(FOLDS) != held_out
        counted = counted & (np.arange(FOLDS) != np.arange(NO_FOLD + 1)[:, None])  # by own fold
        nodes = np.bincount(self.fold_of_word, minlength=FOLDS)[:FOLDS]
        true, likely = ((counted @ table)[own, words] for table in self._by_fold_and_collocate)
        # Such labels are those of reversed pairs.
        is_hidden = (self._fold_of_collocate[pairs] == own) & (own != NEW)
        shares = true / np.maximum(counted @ nodes, 1)[own], (true + 0.1) / (likely + 1)
        return [SCALES["record"].encode(np.where(is_hidden, np.nan, each)) for each in shares]

    @cached_property
    def _by_fold_and_collocate(self) -> list[Floats]:
        """The true pairs, and the judged ones. Of those, a rare pair counts for little."""
        words, judged = len(self.fold_of_word), np.flatnonzero(self.is_judged)
        cells = self.fold[judged].astype(np.int64) * words + self.collocate[judged]
        likely = np.minimum(self.weight[judged] / (20 * self.weight[self.is_wanted].mean()), 1)
        tables = (
            np.bincount(cells, each, FOLDS * words) for each in (self.is_true[judged], likely)
        )
        return [table.reshape(FOLDS, words).astype(float) for table in tables]
