"""The five choices that make a setting. Flags, keys, selectors and help follow from this table."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Setting(NamedTuple):
    """One ranked list, and the gold standard that it is held against."""

    gold: str | None
    corpus: str
    context: str
    threshold: int
    measure: str

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Setting":
        return cls(*(row[axis] for axis in AXES))


class Axis(NamedTuple):
    """`key` steps through its values in the explorer, and `pattern` writes one."""

    title: str
    key: str
    help: str
    pattern: str = "{}"


AXES = {
    "gold": Axis("Gold", "o", "The gold standard: the pairs that count as true collocations"),
    "corpus": Axis("Corpus", "c", "The corpus that the pairs were counted in"),
    "context": Axis(
        "Context", "x", "What counts as occurring together, such as L5/R5 or syntactic"
    ),
    "threshold": Axis("Threshold", "t", "The least frequency of a candidate", "f ≥ {}"),
    "measure": Axis("Measure", "", "The association measure, such as G2 or t; or paper, or all"),
}
# The axes that choose the candidates, which a measure then ranks.
CANDIDATE_AXES = tuple(axis for axis in AXES if axis != "measure")
