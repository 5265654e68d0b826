"""What the explorer was started on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from colloc_tui.study.study import CorpusSource

JUDGEMENTS = Path("judgements.tsv")


@dataclass(frozen=True)
class Origin:
    title: str
    arguments: Sequence[str]  # with which a command opens the same results
    corpora: Mapping[str, "CorpusSource"]  # whose files can give examples
    inputs: Sequence[Path] = ()  # which no export may replace
