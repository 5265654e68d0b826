"""Telling which files repeat another, without reading much of any."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from colloc_tui.formats.compression import is_compressed, open_bytes, unpacked_name
from colloc_tui.formats.corpora.shards import stored_size
from colloc_tui.formats.text import file_errors

_BLOCK = 1 << 12
_BLOCKS = 1 << 10  # A file with more is compared at this many places.
_UNPACKED = 1 << 18  # bytes that are compared of a compressed file


def copies(files: Sequence[Path]) -> set[Path]:
    """Of identical files, all but the first; and one of a file and its compressed twin."""
    found: set[Path] = set()
    for same_size in _alike(files, stored_size):
        if stored_size(same_size[0]):
            for same in _alike(same_size, _digest):
                found.update(same[1:])
    packed = {unpacked_name(path) for path in files if is_compressed(path)}
    twins = [path for path in files if unpacked_name(path) in packed] if packed else []
    for same_name in _alike(twins, unpacked_name):
        for same in _alike(same_name, _unpacked_start):
            found.update(sorted(same, key=lambda path: (-_known_size(path), path.name))[1:])
    return found


def _alike(files: Iterable[Path], key: Callable[[Path], Hashable]) -> Iterator[list[Path]]:
    groups = defaultdict(list)
    for path in files:
        groups[key(path)].append(path)
    return (group for group in groups.values() if len(group) > 1)


def _digest(path: Path) -> bytes:
    size, digest = stored_size(path), hashlib.sha256()
    with file_errors(path), path.open("rb") as raw:
        for start in (*range(0, size, max(size // _BLOCKS, _BLOCK)), max(size - _BLOCK, 0)):
            raw.seek(start)
            digest.update(raw.read(_BLOCK))
    return digest.digest()


def _unpacked_start(path: Path) -> bytes:
    with file_errors(path), open_bytes(path) as stream:
        return hashlib.sha256(stream.read(_UNPACKED)).digest()


def _known_size(path: Path) -> int:
    """A lower bound of the text's length, to keep the longer twin if one was cut short."""
    if not is_compressed(path):
        return stored_size(path)
    if path.suffix.lower() != ".gz":
        return 0
    with file_errors(path), path.open("rb") as raw:
        raw.seek(max(stored_size(path) - 4, 0))
        return int.from_bytes(raw.read(4), "little")
