"""Reading compressed files: every stream in them, with a limit on how far they expand.

Python's `bz2.open` and `lzma.open` take a damaged later stream for trailing junk, and stop there.
"""

import bz2
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from colloc_tui.errors import InputError
from colloc_tui.formats import limits

DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    ".gz": lambda: zlib.decompressobj(zlib.MAX_WBITS + 16),
    ".bz2": bz2.BZ2Decompressor,
    ".xz": lzma.LZMADecompressor,
}
_PACKED_BLOCK = 1 << 15


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in DECOMPRESSORS


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if is_compressed(path) else path


@contextmanager
def open_bytes(path: Path, allowance: int = limits.CORPUS_ALLOWANCE) -> Iterator[io.BufferedReader]:
    """A file's content, decompressed if its name says so."""
    with path.open("rb") as raw:
        # On macOS, /dev/stdin opens where its last reader stopped.
        if raw.seekable():
            raw.seek(0)
        yield io.BufferedReader(_Unpacked(path, raw, allowance)) if is_compressed(path) else raw


class _Unpacked(io.RawIOBase):
    """`_credit` is how many more bytes may come out. Each packed byte adds `limits.PACKING`."""

    def __init__(self, path: Path, raw: io.BufferedReader, allowance: int) -> None:
        self._path, self._raw, self._allowance = path, raw, allowance
        self._new_stream = DECOMPRESSORS[path.suffix.lower()]
        self._stream = self._new_stream()
        self._packed = b""
        self._credit = allowance

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._raw.fileno()

    def readinto(self, buffer: Any) -> int:
        data = self._unpack(min(len(buffer), limits.MB))
        self._credit -= len(data)
        if self._credit < 0:
            raise limits.overpacked(self._path, self._allowance, "If it is right, decompress it.")
        buffer[: len(data)] = data
        return len(data)

    def _unpack(self, most: int) -> bytes:
        while not self._stream.eof or self._start_next_stream():
            try:
                data: bytes = self._stream.decompress(self._packed, most)
            except (zlib.error, lzma.LZMAError, OSError) as error:
                raise self._damaged(str(error)) from error
            # zlib hands back what it has not used yet. The others keep it.
            self._packed = getattr(self._stream, "unconsumed_tail", b"")
            if data:
                return data
            if not self._stream.eof:
                self._packed = self._read()
                if not self._packed:
                    raise self._damaged("it ends too soon")
        return b""

    def _start_next_stream(self) -> bool:
        """Zeros may pad a stream. Anything else must be another."""
        self._packed = self._stream.unused_data.lstrip(b"\0")
        while not self._packed:
            if not (more := self._read()):
                return False
            self._packed = more.lstrip(b"\0")
        self._stream = self._new_stream()
        return True

    def _read(self) -> bytes:
        packed = self._raw.read(_PACKED_BLOCK)
        # Unused credit is capped, or a normal start would let gigabytes of zeros follow it.
        self._credit = min(self._credit, self._allowance) + limits.PACKING * len(packed)
        return packed

    def _damaged(self, cause: str) -> InputError:
        fault = f"the compressed data is cut short or damaged ({cause}). Copy it again."
        return InputError.at(self._path, None, fault)
