"""A corpus on disk, laid out so that the sentences of any word can be had at once.

Each array is a file, which is mapped into memory. `indexing.py` writes them.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.words import JOINT, Annotation, Words
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask, ranges
from colloc_tui.formats.corpora.tokens import Arcs, Tokens
from colloc_tui.words import fold

ARRAYS = {
    # For each token. A head is its distance from the token, or 0 where no arc is counted.
    "words": np.uint32,
    "forms": np.uint32,
    "tags": np.uint16,
    "heads": np.int32,
    "relations": np.uint16,
    # For each sentence: its document, and its number in that. `bounds` has one more.
    "bounds": np.int64,
    "documents": np.uint32,
    "numbers": np.uint32,
    # For each word in turn, the sentences that hold it. `starts` says where each word's begin.
    "sentences": np.uint32,
    "starts": np.int64,
    # For each word: its tokens, and whether its tags make it a collocate that lists have.
    "frequencies": np.int64,
    "lexical": np.bool_,
}
DESCRIPTION = "colloc-index.json"
_FIRST_BATCH, _LARGEST_BATCH = 50_000, 1_000_000  # tokens


class Description(msgspec.Struct, frozen=True):
    """`files` has each one's size and time. Reading them all for a checksum would take too long."""

    tags: dict[str, int]
    relations: list[str]
    files: dict[str, tuple[int, int]]


def state_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class Excerpt:
    """Some whole sentences. `places` has each token's position in the corpus."""

    tokens: Tokens
    words: Words
    places: Indices


class CorpusIndex:
    """`words` are those that are counted, sorted. Raises an OSError if a file has changed."""

    def __init__(self, folder: Path, options: CountingOptions, keep_case: bool) -> None:
        self.folder, self._options, self._keep_case = folder, options, keep_case
        about = msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=Description)
        if any(state_of(folder / name) != state for name, state in about.files.items()):
            raise OSError(f"{folder} has changed since it was written")
        self.annotation = Annotation.of(Counter(about.tags), about.relations, options)
        self.is_parsed = bool(about.relations)
        self._arrays = {name: mapped(folder / name, kind) for name, kind in ARRAYS.items()}
        self.words, self._tags, self.relations = map(self._names, ("words", "tags", "relations"))
        self.bounds, self.frequencies = self._arrays["bounds"], self._arrays["frequencies"]
        self.is_lexical: Mask = self._arrays["lexical"]

    def _names(self, array: str) -> pl.Series:
        return pl.read_ipc((self.folder / f"{array}.arrow").read_bytes()).to_series()

    @cached_property
    def forms(self) -> Coded:
        """Each token as it is written."""
        return Coded(self._names("forms"), self._arrays["forms"])

    @cached_property
    def _documents(self) -> pl.Series:
        return self._names("documents")

    @property
    def by_class(self) -> bool:
        return self._options.unit == "lemma+pos"

    def folded(self, typed: str) -> str:
        return str(fold(pl.Series([typed]), self._keep_case, self._options.language)[0])

    def find(self, typed: str) -> range:
        """The codes of a word: one for each class, if those are told apart.

        `light/NOUN` then means just one of them.
        """
        word = self.folded(typed)
        if not word or not self.by_class:
            return self._from_to(word, word + "\0") if word else range(0)
        lemma, _, name = typed.rpartition("/")
        one = self.folded(lemma) + JOINT + name
        return self._from_to(word + JOINT, word + " ") or self._from_to(one, one + "\0")

    def _from_to(self, first: str, end: str) -> range:
        return range(*self.words.search_sorted(pl.Series([first, end])))

    def mask(self, codes: range) -> Mask:
        chosen = np.zeros(len(self.words), bool)
        chosen[codes.start : codes.stop] = True
        return chosen

    def word_of_form(self, typed: str) -> int | None:
        """What most tokens that are written so are counted as: *storm* for *storms*."""
        form = self.forms.words.index_of(typed) if typed else None
        if form is None:
            return None
        return int(np.bincount(self._arrays["words"][self.forms.codes == form]).argmax())

    def sentences_of(self, codes: range) -> Indices:
        """Those with one of these words, in order."""
        first, end = self._arrays["starts"][[codes.start, codes.stop]]
        sentences = self._arrays["sentences"][first:end]
        return np.unique(sentences) if len(codes) > 1 else sentences

    def sources(self, sentences: Indices) -> list[str]:
        names = self._documents.gather(self._arrays["documents"].take(sentences))
        numbers = self._arrays["numbers"].take(sentences).tolist()
        return [f"{name} #{number}" for name, number in zip(names, numbers, strict=True)]

    def batches(self, sentences: Indices | None = None) -> Iterator[Indices]:
        """These sentences, or all. The first batches are small, so that first lines come soon."""
        count = len(self.bounds) - 1
        length = max(int(self.bounds[-1]) // max(count, 1), 1)
        start, size, end = 0, _FIRST_BATCH, count if sentences is None else len(sentences)
        while start < end:
            stop = min(start + size // length + 1, end)
            yield np.arange(start, stop) if sentences is None else sentences[start:stop]
            start, size = stop, min(2 * size, _LARGEST_BATCH)

    def excerpt(self, sentences: Indices) -> Excerpt:
        starts = self.bounds.take(sentences)
        sizes = self.bounds[1:].take(sentences) - starts
        places = ranges(starts, sizes)

        def column(name: str, at: Indices = places) -> Indices:
            return self._arrays[name].take(at).astype(np.intp)

        tags = Coded(self._tags, column("tags")) if len(self._tags) > 1 else None
        arcs = None
        if self.is_parsed:
            distances = self._arrays["heads"].take(places)
            dependents = np.flatnonzero(distances)
            relations = Coded(self.relations, column("relations", places.take(dependents)))
            arcs = Arcs(dependents + distances.take(dependents), dependents, relations)
        words = Words(self.words, column("words"), tags, self.annotation.tagset)
        tokens = Tokens(Coded(self.words, words.codes), np.append(0, np.cumsum(sizes)), tags, arcs)
        return Excerpt(tokens, words, places)


def mapped(path: Path, kind: DTypeLike) -> np.ndarray:
    """An empty file cannot be mapped."""
    return np.asarray(np.memmap(path, kind, "r")) if path.stat().st_size else np.zeros(0, kind)
