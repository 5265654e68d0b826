"""A gold standard, as its reader hands it on."""

from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from colloc_tui.formats.draws import Draw
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.options import GoldOptions

# complete: lists every true pair, so any other pair is false.
# sample:   judges a random part of the candidates; the rest is unjudged.
# selected: judges some candidates, which supports precision where the n best are judged.
# weighted: a sample whose draw is on record, so that each judged pair has a weight.
Design = Literal["complete", "sample", "selected", "weighted"]
SAMPLES = ("sample", "weighted")


@dataclass(frozen=True)
class Gold:
    """`pairs` has folded `node` and `collocate`, and a Boolean `tp`: distinct, sorted, no nulls."""

    pairs: pl.DataFrame
    design: Design = "complete"
    # The nodes that it has entries for. These may be more than `pairs` has, if some are unjudged.
    nodes: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    options: GoldOptions = field(default_factory=GoldOptions)
    notes: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    # Further gold standards from the same file: categories, or the random part of judgements.
    parts: dict[str, "Gold"] = field(default_factory=dict)
    # `node collocate pos1 pos2`, if the file gives word classes. A null class stands for any.
    classes: pl.DataFrame | None = None
    # From a judgement file. Its lists had all nodes, so it is evaluated over all nodes too.
    logged: bool = False
    lines: pl.DataFrame | None = None  # those of that file, as `judges.folded` gives them
    draw: Draw | None = None  # how a sample was drawn, if that is on record
    weights: pl.DataFrame | None = None  # `node collocate turn priority weight`, of such a sample

    @property
    def size(self) -> int:
        return int(self.pairs["tp"].sum())

    def named(self, name: str) -> dict[str, "Gold"]:
        """Itself and its parts, each under its name."""
        return {name: self} | {f"{name} ({label})": part for label, part in self.parts.items()}


def majority_of(labels: pl.Expr) -> pl.Expr:
    """True or false, and null for a tie."""
    margin = (2 * labels.cast(pl.Int64) - 1).sum()
    return pl.when(margin != 0).then(margin > 0)
