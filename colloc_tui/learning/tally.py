"""Counting the traits of pairs and words, in memory that does not grow with the corpus."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.corpora.coding import Coded

_MOST_ROWS_WAITING = 8_000_000
_NO_LABEL = pl.Series([""])


class Trait(NamedTuple):
    """Each of its `most` commonest labels gives a feature: its share of the occurrences `among`.

    With none to be among, the feature is its number.
    """

    group: str
    name: str
    most: int = 1
    among: str = "close"


class Tally:
    """Sparse counts: how often each item, a pair or a word, has each label of each trait."""

    def __init__(self) -> None:
        self._parts: dict[Trait, list[pl.DataFrame]] = {}

    def add(self, trait: Trait, items: Ints, labels: Coded | None = None) -> None:
        codes = labels.codes if labels else 0
        keys, counts = np.unique(items << 24 | codes, return_counts=True)
        names = (labels.words if labels else _NO_LABEL).cast(pl.Categorical)
        columns = {"item": keys >> 24, "label": names.gather(keys & 0xFFFFFF), "n": counts}
        self._parts.setdefault(trait, []).append(pl.DataFrame(columns).cast({"item": pl.UInt32}))

    def extend(self, other: "Tally") -> None:
        for trait, parts in other._parts.items():
            own = self._parts.setdefault(trait, [])
            own += parts
            if sum(map(len, own[1:])) > _MOST_ROWS_WAITING:
                own[:] = [_summed(own)]

    def commonest(self) -> Iterator[tuple[Trait, str, Ints, Ints]]:
        """For each trait and label that gives a feature: the items that have it, and how often."""
        for trait in sorted(self._parts):
            rows = _summed(self._parts.pop(trait))
            totals = rows.group_by("label").len("n").cast({"label": pl.String})
            for label in totals.sort("n", "label", descending=True)["label"].head(trait.most):
                own = rows.filter(pl.col("label") == label)
                yield trait, label, own["item"].to_numpy(), own["n"].to_numpy()


def _summed(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by("item", "label").agg(pl.col("n").sum())
