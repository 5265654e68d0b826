"""Telling which files repeat another, without reading much of any."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from colloc_tui.formats.compression import DECOMPRESSORS, open_bytes
from colloc_tui.formats.corpora.shards import stored_size
from colloc_tui.formats.text import explained

_BLOCK = 1 << 12
_BLOCKS = 1 << 10  # A file with more is compared at this many places.
_UNPACKED = 1 << 18  # bytes that are compared of a compressed file


def copies(files: Sequence[Path]) -> set[Path]:
    """Of identical files, all but the first; and one of a file and its compressed twin."""
    found: set[Path] = set()
    for same_size in _alike(files, stored_size):
        if stored_size(same_size[0]):
            for same_start in _alike(same_size, _first_block):
                for same in _alike(same_start, _digest):
                    found.update(same[1:])
    packed = {unpacked_name(path) for path in files if path.suffix.lower() in DECOMPRESSORS}
    twins = [path for path in files if unpacked_name(path) in packed] if packed else []
    for same_name in _alike(twins, unpacked_name):
        for same in _alike(same_name, _unpacked_start):
            found.update(sorted(same, key=lambda path: (-_known_size(path), path.name))[1:])
    return found


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path


def _alike(files: Iterable[Path], key: Callable[[Path], Hashable]) -> Iterator[list[Path]]:
    groups = defaultdict(list)
    for path in files:
        groups[key(path)].append(path)
    return (group for group in groups.values() if len(group) > 1)


def _first_block(path: Path) -> bytes:
    with explained(path), path.open("rb") as raw:
        return hashlib.sha256(raw.read(_BLOCK)).digest()


def _digest(path: Path) -> bytes:
    size, digest = stored_size(path), hashlib.sha256()
    with explained(path), path.open("rb") as raw:
        for start in (*range(0, size, max(size // _BLOCKS, _BLOCK)), max(size - _BLOCK, 0)):
            raw.seek(start)
            digest.update(raw.read(_BLOCK))
    return digest.digest()


def _unpacked_start(path: Path) -> bytes:
    with explained(path), open_bytes(path) as stream:
        return hashlib.sha256(stream.read(_UNPACKED)).digest()


def _known_size(path: Path) -> int:
    """At least this long is the text. Of two twins, one may have been cut short."""
    if path.suffix.lower() not in DECOMPRESSORS:
        return stored_size(path)
    if path.suffix.lower() != ".gz":
        return 0
    with explained(path), path.open("rb") as raw:
        raw.seek(max(stored_size(path) - 4, 0))
        return int.from_bytes(raw.read(4), "little")
