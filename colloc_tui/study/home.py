"""Where the results of a study go, and which earlier results it may draw on."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from colloc_tui.cache import RESULTS, Cache, Note
from colloc_tui.keys import digest_of
from colloc_tui.printing import printable
from colloc_tui.store.data import DataFiles
from colloc_tui.store.reader import Store
from colloc_tui.store.writer import OtherResults
from colloc_tui.study.study import Study


class Home:
    """`folder` is the `output`, or else one in the cache."""

    def __init__(self, study: Study, output: Path | None) -> None:
        self._name = printable(", ".join(study.corpora))
        self._sources: list[str] = []
        self._elsewhere = os.fsencode(output.resolve()) if output else b""
        if output:
            self.cache, self.folder = Cache.if_usable(), output
            self._key = digest_of(self._elsewhere)
        else:
            self.cache = Cache()
            self._key = _key_in_cache(study, self.cache)
            self.folder = self.cache.folder(self._key, Note(RESULTS, self._name))

    def others(self, sources: Sequence[str]) -> list[OtherResults]:
        """The other folders that were built from these sources, or from those named before."""
        if not self.cache:
            return []
        self._sources += sources
        self.cache.folder(self._key, Note(RESULTS, self._name, self._sources, self._elsewhere))
        root, own = self.cache.root, self.folder.resolve()
        return [
            OtherResults(DataFiles(folder), may_share=not self._elsewhere and folder.parent == root)
            for folder in self.cache.results_with(self._sources)
            if folder.resolve() != own
        ]

    def opened(self, is_new: bool) -> Store:
        if self.cache and is_new:
            self.cache.trim()
        if self.cache and self._elsewhere:
            self.cache.close()
        return Store.open(self.folder, claim=self.cache)


def _key_in_cache(study: Study, cache: Cache) -> str:
    """The same files share a folder, so that editing one redoes only what depends on it."""
    if not study.functions:
        return digest_of(study.origin)
    # Two functions of one name cannot be told apart, so results that are open keep their folder.
    keys = (digest_of(study.origin, number) for number in count())
    return next(key for key in keys if cache.claim_if_free(key))
