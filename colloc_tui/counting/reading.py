"""Reading a corpus once: each shard's tokens come from the cache, or are parsed and put there."""

from collections.abc import Callable, Generator, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from colloc_tui.atomic import PARTIAL, writing
from colloc_tui.cache import TOKENS, Cache, Note
from colloc_tui.counting import token_files
from colloc_tui.counting.joining import joined
from colloc_tui.counting.token_files import DamagedTokens, Parsed
from colloc_tui.disk import free_space
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.ngrams import read_ngrams
from colloc_tui.formats.corpora.shards import Shard, likely_size
from colloc_tui.formats.corpora.tokens import DocumentStart
from colloc_tui.keys import digest_of, key_of
from colloc_tui.stamps import Stamp, identity
from colloc_tui.work import Cluster, Outcome, cores

FILE = ""  # the element of a document that is a file
_SMALLEST_SHARD, _LARGEST_SHARD = 2 << 20, 16 << 20  # bytes
_MOST_HASHED_FILES = 100
# The size of a format's tokens in the cache, as a share of its text.
_STORED_SHARE = {"text": 1.0, "ngrams": 1.5, "vertical": 0.6, "conllu": 0.5, "xml": 0.5}


class Extras(NamedTuple):
    """What is read only on request, as it takes time."""

    forms: bool
    documents: bool

    def covers(self, other: "Extras") -> bool:
        return self.forms >= other.forms and self.documents >= other.documents


_EVERY_EXTRAS = [Extras(forms, documents) for documents in (False, True) for forms in (False, True)]


@dataclass(frozen=True)
class ShardReader:
    """Gives a shard's tokens, on any machine. Without `pieces`, they must be in `file`."""

    corpus: Corpus
    extras: Extras
    size: int
    share: int  # of the corpus's bytes on disk, for progress
    file: Path | None
    pieces: Shard = ()
    stamps: tuple[Stamp, ...] = ()

    def blocks(self) -> Generator[Parsed, None, None]:
        """One, unless the shard is a large compressed file."""
        if self.file and (self.file.exists() or not self.pieces):
            return token_files.load(self.file)
        return token_files.saving(self._parsed(), self.file) if self.file else self._parsed()

    def _parsed(self) -> Generator[Parsed, None, None]:
        cutter = self.corpus.cutter(self.size)
        parse = partial(self.corpus.tokens, **self.extras._asdict())
        try:
            if self.corpus.format == "ngrams":
                yield from cutter.read(self.pieces, read_ngrams)
            elif self.extras.documents:
                parts = []
                for piece, tokens in cutter.read_apart(self.pieces, parse):
                    start = [DocumentStart(0, FILE, {"file": piece.path.name})]
                    documents = (*(start if piece.opens_file else ()), *tokens.documents)
                    parts.append(replace(tokens, documents=documents))
                yield joined(parts)
            else:
                yield from cutter.read(self.pieces, parse)
        finally:
            # Also after a fault: a file that is cut short can look malformed.
            for piece, stamp in zip(self.pieces, self.stamps, strict=True):
                stamp.check(piece.path)


class CorpusReader:
    """Notes the state of the files when it is made. `key` names their tokens.

    With `fresh`, tokens that are in the cache already are not used.
    """

    def __init__(
        self,
        corpus: Corpus,
        cache: Cache | None = None,
        cluster: Cluster | None = None,
        *,
        name: str = "",
        fresh: bool = False,
        shard_bytes: int | None = None,
    ) -> None:
        self.corpus, self.cache, self.cluster = corpus, cache, cluster
        self._stamps = {path: Stamp.of(path) for path in corpus.files}
        self.size = sum(stamp.size for stamp in self._stamps.values())
        may_hash = len(corpus.files) <= _MOST_HASHED_FILES
        files = [identity(path, self._stamps[path], may_hash) for path in corpus.files]
        self.key = key_of(vars(corpus) | {"files": files, "notes": (), "lexical_tags": None})
        self._shard_bytes = shard_bytes
        self.needed_later = Extras(forms=False, documents=False)  # so that it is read only once
        self._folder = cache.folder(self.key, Note(TOKENS, name)) if cache else None
        if fresh:
            self._forget(lambda _: True)

    def fraction(self, shares: int) -> float:
        """How much of the corpus the shards with this sum of shares are."""
        return min(shares / max(self.size, 1), 1.0)

    def without_cluster(self) -> "CorpusReader":
        local = copy(self)
        local.cluster = None
        return local

    def with_mending(self, read: Callable[[], Outcome]) -> Outcome:
        """Calls `read`. If it meets damage in the cache, those shards are read from the text."""
        try:
            return read()
        except DamagedTokens:
            self._forget(lambda path: not token_files.is_whole(path))
            return read()

    def shards(self, wanted: Extras) -> Iterator[ShardReader]:
        # Tasks travel without the list of files, which may be long.
        corpus = replace(self.corpus, files=())
        wanted = Extras(*map(max, wanted, self.needed_later))
        for extras in _EVERY_EXTRAS:
            if self._folder and extras.covers(wanted) and (listed := self._listed(extras)):
                files = [(self._folder / name, share) for name, share in listed]
                if all(file.exists() for file, _ in files):
                    yield from (ShardReader(corpus, extras, 0, n, file) for file, n in files)
                    return

        slots = self.cluster.slots if self.cluster else cores()
        size = self._shard_bytes or even_shard_bytes(self.corpus, slots)
        folder = self._folder if self._has_room() else None
        # A compressed file is read from its start: here, or whole by one of a cluster's workers.
        stream_here = wanted.documents or not self.cluster or len(self._stamps) < slots
        made: list[tuple[str, int]] = []
        for shard in self.corpus.cutter(size).shards(self.corpus.files, stream_here=stream_here):
            # A count that is resumed cuts the same shards, and finds their files.
            places = [(piece.start, piece.first_line, piece.size) for piece in shard]
            name = f"colloc-{key_of(wanted, size, stream_here, len(made), places)}.tokens"
            share = sum(piece.share for piece in shard)
            stamps = tuple(self._stamps[piece.path] for piece in shard)
            made.append((name, share))
            yield ShardReader(corpus, wanted, size, share, folder and folder / name, shard, stamps)
        for path, stamp in self._stamps.items():
            stamp.check(path)
        if folder:
            with writing(folder / _list_name(wanted), durable=False) as file:
                file.write(msgspec.json.encode([digest_of(made), made]))

    def _listed(self, extras: Extras) -> list[tuple[str, int]]:
        """The names and shares of the shards of an earlier reading."""
        assert self._folder
        try:
            text = (self._folder / _list_name(extras)).read_bytes()
            checksum, shards = msgspec.json.decode(text, type=tuple[str, list[tuple[str, int]]])
        except (OSError, UnicodeError, msgspec.DecodeError):
            return []
        return shards if checksum == digest_of(shards) else []

    def _has_room(self) -> bool:
        """Tokens only save time, so they never take the room that the results may need."""
        if not self.cache:
            return False
        size = sum(map(likely_size, self.corpus.files)) * _STORED_SHARE[self.corpus.format]
        return size <= min(self.cache.limit, free_space(self.cache.root) / 2)

    def _forget(self, is_unwanted: Callable[[Path], bool]) -> None:
        for path in self._folder.iterdir() if self._folder else ():
            if path.suffix not in (".json", PARTIAL) and is_unwanted(path):
                path.unlink(missing_ok=True)


def _list_name(extras: Extras) -> str:
    return f"colloc-{key_of(extras)}.json"


def even_shard_bytes(corpus: Corpus, slots: int) -> int:
    """A size that gives every core as many shards. Large shards repeat fewer words."""
    size = sum(map(likely_size, corpus.files))
    rounds = -(-size // (slots * _LARGEST_SHARD)) or 1
    return max(-(-size // (slots * rounds)), _SMALLEST_SHARD)
