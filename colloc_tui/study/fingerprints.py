"""What tells one state of an input from another, and where the results for it are cached."""

import hashlib
from pathlib import Path

import polars as pl

from colloc_tui.cache import cache_root
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.store.manifest import key_of
from colloc_tui.study.study import Study

# Small files are compared by content, so that copying or touching one redoes nothing.
LARGEST_HASHED = 2**20


def fingerprint(source: Path | pl.DataFrame | Corpus) -> object:
    if isinstance(source, Corpus):
        hashed = len(source.files) <= 100
        return vars(source) | {"files": [_of_file(file, hashed) for file in source.files]}
    if isinstance(source, Path):
        return _of_file(source, hashed=True)
    digest = hashlib.sha256(source.write_csv(quote_style="non_numeric").encode())
    return str(source.schema), digest.hexdigest()


def _of_file(path: Path, hashed: bool) -> object:
    status = path.stat()
    if hashed and status.st_size <= LARGEST_HASHED:
        return path.name, hashlib.sha256(path.read_bytes()).hexdigest()
    # The change time catches an edit that keeps the size and puts the modification time back.
    return str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def cache_folder(study: Study) -> Path:
    """The same files share a folder, so that editing one redoes only what depends on it."""
    return cache_root() / key_of(study.origin)
