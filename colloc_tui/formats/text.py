"""The reading layer that every text format shares: files in, UTF-8 out."""

import codecs
import io
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.compression import DECOMPRESSORS, open_bytes

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_SEARCHED_MEGABYTES = 256  # how far we read again, only to name the line of a decoding error


def extension(path: Path) -> str:
    """The suffix that names the format: `.vrt` for `BNC.VRT.gz`."""
    suffix = path.suffix.lower()
    return path.with_suffix("").suffix.lower() if suffix in DECOMPRESSORS else suffix


def stem(path: Path) -> str:
    """The name without the suffixes of format and compression."""
    return (path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path).stem


def is_plain_utf8(path: Path, encoding: str | None = None) -> bool:
    """Whether the file is UTF-8 as it stands, so that any range of lines can be read alone."""
    if path.suffix.lower() in DECOMPRESSORS or _codec(path, encoding) != "utf-8":
        return False
    with explained(path), path.open("rb") as raw:
        return not raw.read(4).startswith(tuple(_MARKS))


def codec_for(path: Path, encoding: str | None, start: bytes) -> str:
    """A byte order mark at the start of the file overrides `encoding`."""
    marked = (name for mark, name in _MARKS.items() if start.startswith(mark))
    return next(marked, _codec(path, encoding))


def checked_utf8(data: bytes) -> bytes:
    """With `\\n` line ends. Polars checks faster than Python, which names the fault."""
    start = len(data) if data.isascii() else 0
    while start < len(data):
        stop = data.find(b"\n", start + (1 << 19)) + 1 or len(data)
        try:
            pl.Series([data[start:stop]]).cast(pl.String)
        except pl.exceptions.ComputeError:
            data.decode()
        start = stop
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Decompressed and decoded text with `\\n` line ends. Faults become an InputError."""
    with explained(path, encoding), _open(path, encoding) as text:
        yield text


@contextmanager
def explained(path: Path, encoding: str | None = None) -> Iterator[None]:
    """Turns the faults of reading and decoding a file into an InputError."""
    try:
        yield
    except UnicodeError as error:
        raise InputError.at(
            path,
            _undecodable_line(path, encoding),
            f"this is not {encoding or 'UTF-8'} text. Name its encoding with --encoding or "
            '`encoding = "cp1252"`, or save it as UTF-8.',
        ) from error
    except MemoryError as error:
        raise InputError.at(path, None, "it does not fit into memory.") from error
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror or error}.") from error


@contextmanager
def unchanged(path: Path) -> Iterator[None]:
    """Refuses what was read from a file that changed meanwhile, whatever came of reading it."""
    before = _state(path)
    try:
        yield
    except InputError:
        if _state(path) == before:
            raise
    if _state(path) != before:
        raise changed(path)


def changed(path: Path) -> InputError:
    remedy = "Let the program that writes it finish, and try again."
    return InputError.at(path, None, f"the file changed while it was read. {remedy}")


def _state(path: Path) -> tuple[int, int, int] | None:
    """None for a pipe, whose times move with every write. Not all disks have steady inodes."""
    with suppress(OSError):
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


@contextmanager
def _open(path: Path, encoding: str | None, errors: str = "strict") -> Iterator[IO[str]]:
    with (
        open_bytes(path) as stream,
        io.TextIOWrapper(stream, codec_for(path, encoding, stream.peek(4)), errors) as text,
    ):
        yield text


def _codec(path: Path, encoding: str | None) -> str:
    try:
        # Encoding a letter also rules out codecs that are not for text, such as `hex`.
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError.at(
            path, None, f"unknown encoding '{encoding}'. Usual ones are utf-8, cp1252 and latin-1."
        ) from None
    return codecs.lookup(encoding or "utf-8").name


def _undecodable_line(path: Path, encoding: str | None) -> int | None:
    if not path.is_file():
        return None  # To open a named pipe again is to wait for ever.
    line = 1
    with (
        suppress(UnicodeError, OSError, InputError),
        _open(path, encoding, "surrogateescape") as text,
    ):
        for _ in range(_SEARCHED_MEGABYTES):
            part = text.read(1 << 20)
            if escaped := re.search("[\udc80-\udcff]", part):
                return line + part.count("\n", 0, escaped.start())
            line += part.count("\n")
    return None
