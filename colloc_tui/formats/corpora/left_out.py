"""The account of the files that were found for a corpus and are not counted."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from pathlib import Path

from colloc_tui.formats.facts import Fact
from colloc_tui.formats.paths import composed

_NAMES_IN_NOTE, _NAMES_IN_FACT = 3, 100


class Reason(Enum):
    UNRELEASED = "a treebank's working copies"
    COPY = "the same text as a file that is counted"
    OTHER_LAYOUT = "named like a file that is counted, so taken for the same text"
    OTHER_FORMAT = "in another format than the files that are counted"
    UNKNOWN = "named like no corpus format"
    NO_TOKENS = "XML without <w> tokens"
    SUBFOLDER = "a folder, where the pattern also matches files"
    OTHER_CASE = "matching the pattern only as Windows does, in any case"
    NO_FILE = "a pipe or a device"
    LINKED = "reached by another path as well"
    HIDDEN = "hidden"
    PAPERWORK = "a README, a licence or the like"
    NO_TEXT = "no corpus text"


# Leaving these out changes no figure, so they need no note.
_HARMLESS = (Reason.LINKED, Reason.HIDDEN, Reason.PAPERWORK, Reason.NO_TEXT)

LeftOut = dict[Path, Reason]


class Files(tuple[Path, ...]):
    """The files that are counted.

    `left_out` is kept here, not in a field of `Corpus`, because those fields make the cache key:
    a stray file in a folder must not make the corpus be counted again.
    """

    left_out: LeftOut

    @classmethod
    def of(cls, counted: Iterable[Path], left_out: LeftOut) -> "Files":
        # Each system would sort paths its own way, and samples depend on the order.
        files = cls(sorted(counted, key=lambda path: [*map(composed, path.parts)]))
        kept = set(files)
        files.left_out = {path: why for path, why in left_out.items() if path not in kept}
        return files

    def notes(self) -> list[str]:
        return [
            f"Left out ({reason.value}): {_listed(names, _NAMES_IN_NOTE)}."
            for reason, names in self._by_reason()
            if reason not in _HARMLESS
        ]

    def facts(self) -> list[Fact]:
        return [
            Fact("left out", f"{len(names):,}: {reason.value}", _listed(names, _NAMES_IN_FACT))
            for reason, names in self._by_reason()
        ]

    def _by_reason(self) -> Iterator[tuple[Reason, list[str]]]:
        for reason in Reason:
            if names := sorted(path.name for path, why in self.left_out.items() if why is reason):
                yield reason, names


def _listed(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    # A name may hold bytes of another encoding, which cannot be printed or stored as they are.
    return ", ".join(names[:most]).encode(errors="replace").decode() + more
