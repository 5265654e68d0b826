"""What the explorer was started on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

JUDGEMENTS = Path("judgements.tsv")


@dataclass(frozen=True)
class Origin:
    title: str
    arguments: Sequence[str]  # with which a command opens the same results
    inputs: Sequence[Path] = ()  # which no export may replace
    judge: str | None = None
