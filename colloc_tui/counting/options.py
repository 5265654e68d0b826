"""What to count of a corpus, and as what. The fields are the keys of a study file."""

from typing import Literal

from msgspec import field

from colloc_tui.errors import InputError
from colloc_tui.formats.options import Options
from colloc_tui.formats.tagsets import UPOS

MOST_SIZES = 20


class CountingOptions(Options, frozen=True):
    """`split` and `sizes` stand for several corpora, which `study/subcorpora.py` makes of them.

    What is counted has no `split`, and at most one size.
    """

    unit: Literal["lemma", "form", "lemma+pos"] = "lemma"
    language: str | None = None
    parser: str | None = None
    classes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the tags of each
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)
    split: str | None = None
    sizes: tuple[float, ...] = ()
    details: bool = False

    def __post_init__(self) -> None:
        if len(self.sizes) > MOST_SIZES or not all(0 < size <= 1 for size in self.sizes):
            raise InputError(
                f"`sizes` are up to {MOST_SIZES} shares of a corpus, such as 0.1, 0.5, 1."
            )
        for name in self.classes:
            if name not in UPOS:
                raise InputError.unknown("word class", name, UPOS)

    @property
    def needs_forms(self) -> bool:
        return self.details or self.unit == "form"

    @property
    def share(self) -> float:
        return self.sizes[0] if self.sizes else 1
