"""Cutting files into shards that can be read apart, and never through a sentence."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, TypeVar

from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.compression import is_compressed
from colloc_tui.formats.corpora.tokens import BadLine
from colloc_tui.formats.text import codec_for, file_errors, open_text

Parsed = TypeVar("Parsed")

LONGEST_SENTENCE = 256 << 20  # bytes
_LOOKAHEAD = 1 << 16
_USUAL_COMPRESSION = 4
_SPACES = re.compile(rb"\s*")
_TOO_BLANK = (
    f"there are over {limits.WHITE_SPACE:,} blank lines or spaces in a row here or soon after, "
    "the limit. Remove them."
)


class Readable(Protocol):
    """An open text file, or an XML file that is converted to text as it is read."""

    def read(self, size: int, /) -> str: ...

    def fileno(self) -> int: ...


@dataclass(frozen=True)
class Piece:
    """Bytes `start` to `stop` of a file as UTF-8, or all of it. `data` is there once read."""

    path: Path
    size: int
    share: int  # of the file's bytes on disk, for progress
    start: int = 0
    stop: int | None = None
    data: bytes | None = None
    first_line: int | None = None

    @property
    def opens_file(self) -> bool:
        return self.start == 0 and self.first_line in (None, 1)


Shard = tuple[Piece, ...]


@dataclass(frozen=True)
class Cutter:
    """`cut` is a pattern after which a sentence always ends. `joint` goes between two files."""

    cut: bytes
    joint: bytes
    encoding: str | None
    size: int
    open: Callable[[Path, str | None], AbstractContextManager[Readable]] = open_text

    def shards(self, files: Sequence[Path], *, stream_here: bool = True) -> Iterator[Shard]:
        """A compressed file cannot be cut unread. Without `stream_here`, it is one shard."""
        return self._batched(piece for path in files for piece in self._pieces(path, stream_here))

    def read(self, shard: Shard, parse: Callable[[bytes], Parsed]) -> Iterator[Parsed]:
        for block in self._batched(part for piece in shard for part in self._load(piece)):
            yield self.parse(block, parse)

    def read_apart(
        self, shard: Shard, parse: Callable[[bytes], Parsed]
    ) -> Iterator[tuple[Piece, Parsed]]:
        """Like `read`, but files are never joined. A file's first piece has `opens_file`."""
        for part in (part for piece in shard for part in self._load(piece)):
            yield part, self.parse((part,), parse)

    def parse(self, block: Shard, parse: Callable[[bytes], Parsed]) -> Parsed:
        """Parses pieces that have been read, and says where a fault lies."""
        texts = [piece.data or b"" for piece in block]
        data = self.joint.join(texts)
        try:
            if (offset := data.find(0)) >= 0:
                raise BadLine(
                    offset,
                    "this is not text, as it holds NUL bytes. If it is UTF-16 without a byte "
                    'order mark, say so with --encoding or `encoding = "utf-16-le"`.',
                )
            if (blank := _endless_blank(data)) is not None:
                raise BadLine(blank, _TOO_BLANK)
            return parse(data if data.endswith(b"\n") else data + b"\n")
        except BadLine as fault:
            index, offset = 0, fault.offset
            while offset > len(texts[index]):
                offset -= len(texts[index]) + len(self.joint)
                index += 1
            line = _first_line(block[index]) + texts[index].count(b"\n", 0, offset)
            raise InputError.at(block[index].path, line, fault.message) from None

    def whole_sentences(self, data: bytes) -> bytes:
        return data[: max((cut.end() for cut in re.finditer(self.cut, data)), default=0)]

    def _batched(self, pieces: Iterable[Piece]) -> Iterator[Shard]:
        batch: list[Piece] = []
        size = 0
        for piece in pieces:
            if batch and size + piece.size > self.size:
                yield tuple(batch)
                batch, size = [], 0
            batch.append(piece)
            size += piece.size
        if batch:
            yield tuple(batch)

    def _pieces(self, path: Path, stream_here: bool) -> Iterable[Piece]:
        stored, size = stored_size(path), likely_size(path)
        if size > self.size and self._has_ranges(path):
            return self._ranges(path, stored)
        if size > self.size and stream_here:
            return self._stream(path)
        return [Piece(path, size, stored)]

    def _has_ranges(self, path: Path) -> bool:
        """Whether the file is UTF-8 as it stands, so that any range of lines can be read alone."""
        if self.open is not open_text or is_compressed(path):
            return False
        with file_errors(path), path.open("rb") as raw:
            start = raw.read(_LOOKAHEAD)
        # Old Macs end lines with CR alone, which `cut` does not know.
        has_lone_cr = re.search(rb"\r[^\n]", start)
        return codec_for(path, self.encoding, start) == "utf-8" and not has_lone_cr

    def _ranges(self, path: Path, stored: int) -> Iterator[Piece]:
        start = 0
        with file_errors(path), path.open("rb") as raw:
            while start < stored:
                raw.seek(start + self.size)
                length, _ = self._up_to_cut(raw.read, Piece(path, 0, 0, start))
                stop = min(start + self.size + length, stored)
                yield Piece(path, size=stop - start, share=stop - start, start=start, stop=stop)
                start = stop

    def _stream(self, path: Path) -> Iterator[Piece]:
        line, done, carried = 1, 0, b""
        with self.open(path, self.encoding) as text:
            while body := carried + text.read(max(self.size - len(carried), 0)).encode():
                piece = Piece(path, 0, 0, first_line=line)
                length, ahead = self._up_to_cut(lambda size: text.read(size).encode(), piece)
                data, carried = body + ahead[:length], ahead[length:]
                share = os.lseek(text.fileno(), 0, os.SEEK_CUR) - done
                yield replace(piece, size=len(data), share=share, data=data)
                line, done = line + data.count(b"\n"), done + share

    def _up_to_cut(self, read: Callable[[int], bytes], piece: Piece) -> tuple[int, bytes]:
        """How far it is to the next cut or to the end, and the bytes that were read to find it."""
        ahead = b""
        while more := read(max(len(ahead), min(self.size, _LOOKAHEAD))):
            ahead += more
            # Every cut needs a line end, which is far quicker to look for.
            if b"\n" in more and (found := re.search(self.cut, ahead)):
                return found.end(), ahead
            if _endless_blank(more) is not None:
                raise InputError.at(piece.path, _first_line(piece), _TOO_BLANK)
            if len(ahead) >= LONGEST_SENTENCE:
                raise InputError.at(
                    piece.path,
                    _first_line(piece),
                    f"a sentence here or soon after is longer than {LONGEST_SENTENCE >> 20} MB. "
                    "Mark the ends of sentences or documents, or split the file.",
                )
        return len(ahead), ahead

    def _load(self, piece: Piece) -> Iterable[Piece]:
        if piece.data is not None:
            return [piece]
        if piece.stop is None:
            return self._stream(piece.path)
        with file_errors(piece.path), piece.path.open("rb") as raw:
            raw.seek(piece.start)
            data = raw.read(piece.stop - piece.start)
            data.decode()  # only to refuse what is not UTF-8
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return [replace(piece, data=data)]


def stored_size(path: Path) -> int:
    with file_errors(path):
        return path.stat().st_size


def likely_size(path: Path) -> int:
    """Of the text, once it is decompressed."""
    return stored_size(path) * (_USUAL_COMPRESSION if is_compressed(path) else 1)


def _endless_blank(data: bytes) -> int | None:
    """Where a run of too much white space starts. One probe every `most` bytes must hit it."""
    most = limits.WHITE_SPACE
    for place in range(most, len(data), most):
        if data[place : place + 1].isspace():
            start = place - most + len(data[place - most : place].rstrip())
            if (run := _SPACES.match(data, start, start + most + 1)) and len(run[0]) > most:
                return start
    return None


def _first_line(piece: Piece) -> int:
    if piece.first_line:
        return piece.first_line
    with piece.path.open("rb") as raw:
        sizes = (min(piece.start - done, 1 << 24) for done in range(0, piece.start, 1 << 24))
        return 1 + sum(raw.read(size).count(b"\n") for size in sizes)
