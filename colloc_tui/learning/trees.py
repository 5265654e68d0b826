"""A model's trees as a plain table, which can explain a score without the boosting library."""

from typing import Any

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import Mask
from colloc_tui.learning.features import Bytes
from colloc_tui.measures.cells import Floats

FIRST_TREES = 20  # which every pair goes through
_LEAF = -1
_SCHEMA = pl.Schema(
    dict.fromkeys(("tree", "feature", "threshold", "right"), pl.Int32) | {"value": pl.Float64}
)


def trees_of(dump: dict[str, Any]) -> pl.DataFrame:
    """A row for each split or leaf, with the `value` that a pair has once it gets there.

    A pair whose `feature` is at most `threshold` goes on to the next row, any other to row `right`.
    """
    rows: list[list[Any]] = []

    def add(tree: int, part: dict[str, Any]) -> None:
        if "leaf_value" in part:
            rows.append([tree, _LEAF, 0, 0, part["leaf_value"]])
            return
        row = [tree, part["split_feature"], int(part["threshold"]), 0, part["internal_value"]]
        rows.append(row)
        add(tree, part["left_child"])
        row[3] = len(rows)
        add(tree, part["right_child"])

    for number, tree in enumerate(dump["tree_info"]):
        add(number, tree["tree_structure"])
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def effects(trees: pl.DataFrame, pairs: Bytes, is_refined: Mask) -> tuple[Floats, Floats]:
    """Each pair's log odds before any split, and what each feature then adds on its way down.

    `pairs` has a row of features for each pair.
    """
    tree, feature, threshold, right, value = (column.to_numpy() for column in trees)
    roots = np.flatnonzero(np.diff(tree, prepend=-1))
    pair, at = np.nonzero(is_refined[:, None] | (tree[roots] < FIRST_TREES))
    at = roots[at]
    start, added = np.bincount(pair, value[at], len(pairs)), np.zeros(pairs.shape)
    while (goes_on := feature[at] != _LEAF).any():
        pair, at = pair[goes_on], at[goes_on]
        # Always forwards, so that even a table that was tampered with comes to an end.
        below = np.where(pairs[pair, feature[at]] <= threshold[at], 0, right[at]).clip(at + 1)
        np.add.at(added, (pair, feature[at]), value[below] - value[at])
        at = below
    return start.astype(float), added
