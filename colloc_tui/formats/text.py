"""The reading layer that every text format shares: files in, UTF-8 out."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from colloc_tui.errors import InputError
from colloc_tui.formats.compression import open_bytes, unpacked_name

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
    return unpacked_name(path).suffix.lower()


def stem(path: Path) -> str:
    """The name without the suffixes of format and compression."""
    return unpacked_name(path).stem


def codec_for(path: Path, encoding: str | None, start: bytes) -> str:
    """A byte order mark at the start of the file overrides `encoding`."""
    try:
        # Encoding a letter also rules out codecs that are not for text, such as `hex`.
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError.at(
            path, None, f"unknown encoding '{encoding}'. Usual ones are utf-8, cp1252 and latin-1."
        ) from None
    marked = (name for mark, name in _MARKS.items() if start.startswith(mark))
    return next(marked, codecs.lookup(encoding or "utf-8").name)


def decoded(
    path: Path, stream: io.BufferedReader, encoding: str | None, errors: str = "strict"
) -> IO[str]:
    return io.TextIOWrapper(stream, codec_for(path, encoding, stream.peek(4)), errors)


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Decompressed and decoded text with `\\n` line ends. Faults become an InputError."""
    with (
        file_errors(path, encoding),
        open_bytes(path) as stream,
        decoded(path, stream, encoding) as text,
    ):
        yield text


@contextmanager
def file_errors(path: Path, encoding: str | None = None) -> Iterator[None]:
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


def _undecodable_line(path: Path, encoding: str | None) -> int | None:
    if not path.is_file():
        return None  # Opening a named pipe a second time would block.
    line = 1
    with (
        suppress(UnicodeError, OSError, InputError),
        open_bytes(path) as stream,
        decoded(path, stream, encoding, "surrogateescape") as text,
    ):
        for _ in range(_SEARCHED_MEGABYTES):
            part = text.read(1 << 20)
            if escaped := re.search("[\udc80-\udcff]", part):
                return line + part.count("\n", 0, escaped.start())
            line += part.count("\n")
    return None


def damaged(path: Path, kind: str, error: BaseException) -> InputError:
    """For a file that the library for its `kind` cannot read."""
    cause = str(error).partition("\n")[0]
    remedy = "Copy or save it again, or give it the extension of its real format."
    return InputError.at(path, None, f"this is not a whole {kind} ({cause}). {remedy}")
