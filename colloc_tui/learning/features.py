"""What a model knows of a pair. Each fact takes one byte, so that millions of pairs fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colloc_tui.evaluation.ranking import Ints

Bytes = NDArray[np.uint8]

FREQUENCY = "Frequency"
ASSOCIATION = "Association"
ORDER = "Word order and distance"
CLASSES = "Word classes"
RELATIONS = "Syntactic relations"
WORDING = "Wording"
NEIGHBOURS = "Neighbouring words"
SPREAD = "Spread over the texts"
WORDS = "The words by themselves"
RECORD = "The collocate's record"
OWN_SCORES = "Your scores"


@dataclass(frozen=True)
class Scale:
    """Lays the values from `low` to `high` on the bytes from 1. `pattern` writes a value.

    No scale depends on the data, so nothing about one pair shows in the byte of another.
    """

    low: float
    high: float
    pattern: str
    absent: str = "none"  # what the byte 0 stands for
    forth: Callable[[Any], Any] = lambda values: values
    back: Callable[[Any], Any] = lambda values: values

    def encode(self, values: ArrayLike) -> Bytes:
        low, high = self.forth(self.low), self.forth(self.high)
        with np.errstate(all="ignore"):
            steps = (self.forth(np.asarray(values, np.float32)) - low) * np.float32(
                254 / (high - low)
            )
        # fmax turns NaN into 0.
        encoded: Bytes = np.fmax(np.clip(steps, 0, 254) + np.float32(1.5), 0).astype(np.uint8)
        return encoded

    def describe(self, byte: int) -> str:
        if not byte:
            return self.absent
        low, high = self.forth(self.low), self.forth(self.high)
        return self.pattern.format(self.back(low + (byte - 1) * (high - low) / 254))


SCALES = {
    "share": Scale(0, 1, "{:.0%}", absent="0%"),
    "yes": Scale(0, 1, "yes", absent="no"),
    "percentile": Scale(0, 1, "above {:.0%} of the pairs"),
    "count": Scale(1, 2**28, "≈ {:,.0f}", forth=np.log, back=np.exp),
    "letters": Scale(0, 254, "{:.0f}"),
    "bits": Scale(-10, 54, "≈ {:.1f}"),
    "test": Scale(-1e3, 1e8, "≈ {:,.0f}", forth=np.arcsinh, back=np.sinh),
    "rate": Scale(1e-8, 1, "≈ {:.2%}", forth=np.log, back=np.exp),
    "record": Scale(0, 1, "{:.1%}", absent="not known", forth=np.cbrt, back=lambda root: root**3),
}


class Feature(NamedTuple):
    """`name` is written for linguists, and `scale` is one of `SCALES`."""

    group: str
    name: str
    scale: str


class Features:
    """A column of bytes for each feature, with a row for each of `size` pairs."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.columns: dict[Feature, Bytes] = {}

    def add(self, feature: Feature, values: ArrayLike, pairs: Ints) -> None:
        """The other pairs lack it."""
        column = self.columns[feature] = np.zeros(self.size, np.uint8)
        column[pairs] = SCALES[feature.scale].encode(values)

    def add_for_words(self, feature: Feature, values: ArrayLike, word_of_pair: Ints) -> None:
        self.columns[feature] = SCALES[feature.scale].encode(values).take(word_of_pair)
