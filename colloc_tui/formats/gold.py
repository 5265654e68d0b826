"""A gold standard, as its reader hands it on."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

# complete: lists every true pair, so any other pair is false.
# sample:   judges a random part of the candidates; the rest is unjudged.
# selected: judges the top of some lists, which supports precision there and nothing else.
Design = Literal["complete", "sample", "selected"]


@dataclass(frozen=True)
class Gold:
    """`pairs` has folded `node` and `collocate`, and a Boolean `tp`: distinct, sorted, no nulls."""

    pairs: pl.DataFrame
    design: Design = "complete"
    notes: tuple[str, ...] = ()
    # The random part of judgements that are otherwise selected.
    sample: "Gold | None" = None
    # Judged in the explorer, on lists of all nodes. Narrowing them to its own would change them.
    logged: bool = False

    @property
    def size(self) -> int:
        return int(self.pairs["tp"].sum())

    def parts(self, name: str) -> dict[str, "Gold"]:
        """Itself and any random part, which supports more figures, as named gold standards."""
        return {name: self} | ({f"{name} (sample)": self.sample} if self.sample else {})
