"""One gold standard's cross-validated model: its scores, and what they rest on."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.learning.examples import NO_FOLD, RECORD_FEATURES, Examples
from colloc_tui.learning.features import FREQUENCY, Bytes, Feature
from colloc_tui.learning.trees import effects
from colloc_tui.measures.cells import Floats

SAMPLING = Feature(
    FREQUENCY, "its frequency in all contexts", ""
)  # It has an effect, but no column.
_PAIRS_TO_EXPLAIN = 2000


@dataclass(frozen=True)
class Model:
    """`pairs` has for each pair its `fold`, whether it is `refined`, and its record's bytes."""

    log_odds: NDArray[np.float32]
    pairs: pl.DataFrame
    trees: pl.DataFrame  # with the `fold` of each

    def reliance(self, columns: Mapping[Feature, Bytes], examples: Examples) -> pl.DataFrame:
        """For each feature and for its group: how far its effect lies from the `usual` one.

        The pairs are drawn by weight, so that the mass of rare ones does not drown the others.
        """
        wanted = np.flatnonzero(self.pairs["fold"].to_numpy() != NO_FOLD)
        priority = examples.draw[wanted] / examples.weight[wanted]
        size = min(_PAIRS_TO_EXPLAIN, len(wanted))
        some = np.sort(wanted[np.argpartition(priority, size - 1)[:size]])
        shared = np.column_stack([column[some] for column in columns.values()])
        added = explained(self.trees, shared, self.pairs[some], self.log_odds[some].astype(float))
        legend = pl.DataFrame([*columns, *RECORD_FEATURES, SAMPLING], Feature._fields, orient="row")
        usual = added.mean(axis=0)
        added -= usual
        groups = legend["group"].to_numpy()
        by_group = {name: abs(added[:, groups == name].sum(axis=1)).mean() for name in set(groups)}
        return legend.with_columns(
            usual=usual,
            effect=abs(added).mean(axis=0),
            group_effect=pl.col("group").replace_strict(by_group),
        )


def explained(trees: pl.DataFrame, shared: Bytes, pairs: pl.DataFrame, log_odds: Floats) -> Floats:
    """What each feature adds to some pairs' log odds: those `shared`, the record, SAMPLING."""
    features = np.hstack([shared, pairs.drop("fold", "refined").to_numpy()])
    added = np.zeros((len(pairs), features.shape[1] + 1))
    for (fold,), own in trees.partition_by("fold", as_dict=True, include_key=False).items():
        rows: Ints = np.flatnonzero(pairs["fold"] == fold)
        start, added[rows, :-1] = effects(own, features[rows], pairs["refined"].to_numpy()[rows])
        added[rows, -1] = log_odds[rows] - start - added[rows].sum(axis=1)
    return added
