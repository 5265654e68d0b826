"""The corpus behind some results, for its lines and for words that were not counted.

A results folder leads to no file outside it. So a build notes in the user's own cache which corpus
it has counted, and only that user, on that machine, finds it again.
"""

import shutil
import threading
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from colloc_tui.atomic import unwritable, writing
from colloc_tui.cache import INDEX, Cache, Note, cache_root
from colloc_tui.counting.filters import Filters, folded_list
from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.keys import digest_of, key_of
from colloc_tui.locks import locked
from colloc_tui.store.manifest import Entry
from colloc_tui.study.study import Study
from colloc_tui.work import checkpoint

if TYPE_CHECKING:
    from colloc_tui.counting.index import CorpusIndex
    from colloc_tui.counting.reading import CorpusReader

# A smaller corpus is indexed as soon as its lines could be shown, without being asked for.
_QUICK_BYTES = 200_000_000
_PATIENCE = 0.05  # seconds


@dataclass(frozen=True)
class CorpusAtHand:
    """A corpus with all that decides how it is counted. `counted` is its reader's key then."""

    name: str
    text: Corpus
    options: CountingOptions
    keep_case: bool
    filters: Filters
    counted: str = ""

    @classmethod
    def all_of(cls, study: Study) -> dict[str, "CorpusAtHand"]:
        """Those with running text, of a study whose corpora are parsed and split already."""
        corpora = {}
        for name, text in study.texts().items():
            options = study.corpora[name].counting
            collocates, stop_words = (
                folded_list(words, study.keep_case, options.language)
                for words in (study.collocates, study.stop_words)
            )
            filters = Filters(None, collocates, stop_words, study.all_words, text.lexical_tags)
            if text.format != "ngrams":
                corpora[name] = cls(name, text, options, study.keep_case, filters)
        return corpora

    @cached_property
    def _reader(self) -> "CorpusReader":
        # Imported here: a study of tables starts faster without it.
        from colloc_tui.counting.reading import CorpusReader

        with suppress(InputError, OSError):
            reader = CorpusReader(self.text)
            if self.counted in ("", reader.key):
                return reader
        raise InputError(
            f"The corpus {self.name} has changed or moved since it was counted. Build again."
        )

    @property
    def _key(self) -> str:
        options = self.options.updated({"details": False})
        return key_of(INDEX, self._reader.key, self.text.lexical_tags, options, self.keep_case)

    @property
    def is_quick(self) -> bool:
        """Whether its lines can be had without a long wait."""
        from colloc_tui.counting.index import DESCRIPTION

        is_indexed = self._key in _openings or (cache_root() / self._key / DESCRIPTION).exists()
        return is_indexed or self._reader.size <= _QUICK_BYTES

    def index(self) -> "CorpusIndex":
        """Reads the corpus if need be. That goes on if the caller is stopped, as by a key."""
        key = self._key
        with _lock:
            if key not in _openings:
                _openings[key] = _Opening()
                threading.Thread(target=self._open, args=(key,), daemon=True).start()
            opening = _openings[key]
        while not wait([opening.index], _PATIENCE).done:
            checkpoint(opening.fraction)
        return opening.index.result()

    def _open(self, key: str) -> None:
        opening = _openings[key]
        try:
            opening.index.set_result(self._indexed(key, opening))
        except BaseException as error:
            del _openings[key]  # The cause may be gone at the next try.
            opening.index.set_exception(error)

    def _indexed(self, key: str, opening: "_Opening") -> "CorpusIndex":
        from colloc_tui.counting.contexts import SYNTACTIC, context_of
        from colloc_tui.counting.index import CorpusIndex
        from colloc_tui.counting.indexing import write_index
        from colloc_tui.counting.marginals import marginals

        cache = opening.claim = Cache()
        folder, draft = cache.folder(key, Note(INDEX, self.name)), cache.scratch() / INDEX
        with suppress(OSError, msgspec.DecodeError):
            return CorpusIndex(folder, self.options, self.keep_case)
        try:
            draft.mkdir()
            write_index(self._reader, self.options, self.keep_case, draft, opening.report)
            with locked(cache.root / f"{INDEX}.lock", wait=True):
                try:
                    # Another process may have made it meanwhile, and be reading it.
                    index = CorpusIndex(folder, self.options, self.keep_case)
                except (OSError, msgspec.DecodeError):
                    shutil.rmtree(folder)
                    index = CorpusIndex(draft.replace(folder), self.options, self.keep_case)
        except OSError as error:
            raise unwritable(folder, error) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        if index.is_parsed:
            marginals(index, context_of(SYNTACTIC), ())  # so that no word has to wait for them
        cache.trim()
        return index


class _Opening:
    """An index that is open, or on its way. The `claim` keeps it in the cache."""

    def __init__(self) -> None:
        self.index: Future[CorpusIndex] = Future()
        self.fraction: float | None = None
        self.claim: Cache | None = None

    def report(self, fraction: float) -> None:
        self.fraction = fraction


_openings: dict[str, _Opening] = {}
_lock = threading.Lock()


def remember(study: Study, keys: Mapping[str, str], entries: Iterable[Entry]) -> None:
    """After a build. `keys` are those of the readers of the study's corpora."""
    for name, corpus in CorpusAtHand.all_of(study).items():
        files = tuple(path.absolute() for path in corpus.text.files)
        known = replace(corpus, text=replace(corpus.text, files=files), counted=keys[name])
        # Without a cache the results stand. They will just need --concordance.
        with suppress(InputError, OSError, UnicodeError):
            path = _record(name, entries)
            path.parent.mkdir(exist_ok=True)
            with writing(path, durable=False) as file:
                file.write(msgspec.json.encode(known, enc_hook=str))


def recall(name: str, entries: Iterable[Entry]) -> CorpusAtHand | None:
    try:
        text = _record(name, entries).read_bytes()
        return msgspec.json.decode(text, type=CorpusAtHand, dec_hook=lambda kind, v: kind(v))
    except (InputError, OSError, UnicodeError, msgspec.DecodeError):
        return None


def _record(name: str, entries: Iterable[Entry]) -> Path:
    """A table's key stands for the corpus that it was counted from."""
    tables = [entry.table.key for entry in entries if entry.corpus == name]
    return cache_root() / "corpora" / f"{digest_of(name, tables)}.json"
