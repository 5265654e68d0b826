"""Training a model for each fold of nodes, and scoring that fold's pairs with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.learning.examples import NO_FOLD, RECORD_FEATURES, Examples
from colloc_tui.learning.features import Bytes
from colloc_tui.learning.model import Model
from colloc_tui.learning.trees import FIRST_TREES, trees_of
from colloc_tui.measures.cells import Floats
from colloc_tui.work import checkpoint, parallel_map

TREES = 150
# One set for every study: a choice by a gold standard's own figures would flatter them.
# Each model has one thread, so that the scores do not depend on the number of cores.
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 20,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "max_bin": 31,
    "use_missing": False,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}
# Only the pairs that do best under the first trees go through the others: this share, or number.
REFINED_SHARE, LEAST_REFINED = 0.1, 5000
_BLOCK = 8192


@dataclass(frozen=True)
class FoldScores:
    """The `pairs` of one fold, with their log odds of being true and their `record`."""

    pairs: Ints
    log_odds: Floats
    is_refined: Mask
    record: list[Bytes]
    trees: pl.DataFrame


def train(columns: Sequence[Bytes], golds: Mapping[str, Examples]) -> dict[str, Model]:
    """A model for each gold standard. The folds of them all share the cores."""
    jobs = [
        (name, fold)
        for name, examples in golds.items()
        for fold in range(NO_FOLD)
        if (examples.fold == fold).any()
    ]
    folds: dict[str, dict[int, FoldScores]] = {name: {} for name in golds}
    outcomes = parallel_map(lambda job: _score_fold(columns, golds[job[0]], job[1]), jobs)
    for done, (scores, (name, fold)) in enumerate(zip(outcomes, jobs, strict=True), 1):
        folds[name][fold] = scores
        checkpoint(done / len(jobs))
    return {name: _joined(folds[name], examples) for name, examples in golds.items()}


def _joined(folds: Mapping[int, FoldScores], examples: Examples) -> Model:
    size = len(examples.fold)
    log_odds, is_refined = np.full(size, np.nan, np.float32), np.zeros(size, bool)
    record = np.zeros((len(RECORD_FEATURES), size), np.uint8)
    for each in folds.values():
        log_odds[each.pairs], is_refined[each.pairs] = each.log_odds, each.is_refined
        record[:, each.pairs] = each.record
    columns = {f"record{number}": column for number, column in enumerate(record)}
    pairs = pl.DataFrame({"fold": examples.fold, "refined": is_refined, **columns})
    trees = pl.concat(each.trees.with_columns(fold=fold) for fold, each in folds.items())
    return Model(log_odds, pairs, trees)


def _score_fold(columns: Sequence[Bytes], examples: Examples, fold: int) -> FoldScores:
    trained, chance = examples.training(fold)
    matrix = _matrix(columns, trained, examples.record(trained, fold))
    booster = lightgbm.train(PARAMETERS, lightgbm.Dataset(matrix, examples.is_true[trained]), TREES)

    pairs = np.flatnonzero(examples.fold == fold)
    record = examples.record(pairs, fold)

    def predict(some: Ints, first_tree: int, trees: int) -> Floats:
        scores = np.zeros(len(some))
        for start in range(0, len(some), _BLOCK) if first_tree < booster.num_trees() else ():
            block = some[start : start + _BLOCK]
            matrix = _matrix(columns, pairs[block], [each[block] for each in record])
            predicted = booster.predict(matrix, first_tree, trees, raw_score=True, num_threads=1)
            scores[start : start + _BLOCK] = np.asarray(predicted)
        return scores

    # The model has seen only a share of the false pairs. This makes up for the others.
    log_odds = np.log(chance[pairs]) + predict(np.arange(len(pairs)), 0, FIRST_TREES)
    best = np.argsort(-log_odds, kind="stable")[
        : max(int(REFINED_SHARE * len(pairs)), LEAST_REFINED)
    ]
    is_refined = np.zeros(len(pairs), bool)
    is_refined[best] = True
    changes = np.zeros(len(pairs))
    changes[is_refined] = predict(np.flatnonzero(is_refined), FIRST_TREES, TREES)
    # The others change as those next above them typically do.
    changes[~is_refined] = np.median(changes[best[-1000:]])
    return FoldScores(pairs, log_odds + changes, is_refined, record, trees_of(booster.dump_model()))


def _matrix(columns: Sequence[Bytes], pairs: Ints, record: Sequence[Bytes]) -> NDArray[np.float32]:
    rows = np.stack([*(column.take(pairs) for column in columns), *record])
    return np.ascontiguousarray(rows.T).astype(np.float32)
