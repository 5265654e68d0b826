"""A shard's tokens as a file in the cache, which loads many times faster than text is read.

The file is a series of records: a length, a CRC-32 and a block as MessagePack. An empty record
ends it.
"""

import io
import struct
import zlib
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import polars as pl

from colloc_tui.atomic import writing
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Coded
from colloc_tui.formats.corpora.ngrams import Ngrams
from colloc_tui.formats.corpora.tokens import Arcs, DocumentStart, Tokens

Parsed = Tokens | Ngrams
_HEADER = struct.Struct("<QI")
_CLASSES = {each.__name__: each for each in (Tokens, Ngrams, Coded, Arcs, DocumentStart)}


class DamagedTokens(InputError):
    pass


def saving(blocks: Iterable[Parsed], path: Path) -> Generator[Parsed, None, None]:
    """Hands the blocks on. The file appears once the last of them has passed."""
    with writing(path, durable=False) as file:
        for block in blocks:
            record = msgspec.msgpack.encode(_packed(block))
            file.writelines([_HEADER.pack(len(record), zlib.crc32(record)), record])
            del record
            yield block
        file.write(_HEADER.pack(0, 0))


def load(path: Path) -> Generator[Parsed, None, None]:
    for record in _records(path):
        yield _unpacked(msgspec.msgpack.decode(record))


def is_whole(path: Path) -> bool:
    try:
        for _ in _records(path):
            pass
    except DamagedTokens:
        return False
    return True


def _records(path: Path) -> Iterator[bytes]:
    damaged = DamagedTokens(f"{path} in the cache is damaged. Run the same command again.")
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            while True:
                length, checksum = _HEADER.unpack(file.read(_HEADER.size))
                record = file.read(min(length, size))
                if len(record) != length or zlib.crc32(record) != checksum:
                    raise damaged
                if not record:
                    return
                yield record
    except (OSError, struct.error) as error:
        raise damaged from error


def _packed(value: object) -> list[Any]:
    """The kind of the value, and what it takes to make it again."""
    if isinstance(value, np.ndarray):
        # Negative if any number is, and otherwise as wide as the largest.
        bits = np.bitwise_or.reduce(value)
        narrow = np.min_scalar_type(bits) if bits >= 0 else value.dtype
        return ["array", value.dtype.str, narrow.str, value.astype(narrow).data]
    if isinstance(value, pl.Series):
        file = io.BytesIO()
        # The oldest layout has 8 bytes for each word besides its text, and the newest has 16.
        value.to_frame().write_ipc(file, compat_level=pl.CompatLevel.oldest())
        return ["words", file.getvalue()]
    if isinstance(value, tuple):
        return ["tuple", *map(_packed, value)]
    if type(value).__name__ in _CLASSES:
        return [type(value).__name__, *map(_packed, vars(value).values())]
    return ["plain", value]


def _unpacked(packed: list[Any]) -> Any:
    kind, *parts = packed
    if kind == "array":
        return np.frombuffer(parts[2], parts[1]).astype(parts[0])
    if kind == "words":
        return pl.read_ipc(parts[0]).to_series()
    if kind == "tuple":
        return tuple(map(_unpacked, parts))
    return parts[0] if kind == "plain" else _CLASSES[kind](*map(_unpacked, parts))
