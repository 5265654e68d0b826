"""The reading layer that every text format shares: files in, UTF-8 out."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from colloc_tui.errors import InputError

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def extension(path: Path) -> str:
    """The suffix that names the format: `.vrt` for `BNC.VRT.gz`."""
    suffix = path.suffix.lower()
    return path.with_suffix("").suffix.lower() if suffix in DECOMPRESSORS else suffix


def stem(path: Path) -> str:
    """The name without the suffixes of format and compression."""
    return (path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path).stem


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Decompressed and decoded text with `\\n` line ends. Faults become an InputError."""
    try:
        with path.open("rb") as raw:
            decompress = DECOMPRESSORS.get(path.suffix.lower())
            stream = decompress(raw) if decompress else raw
            start = stream.peek(4)
            marked = (name for mark, name in _MARKS.items() if start.startswith(mark))
            yield io.TextIOWrapper(stream, next(marked, encoding or "utf-8"))
    except UnicodeError as error:
        raise InputError.at(
            path,
            None,
            f"this is not {encoding or 'UTF-8'} text. Name its encoding with --encoding or "
            '`encoding = "cp1252"`, or save it as UTF-8.',
        ) from error
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise InputError.at(
            path, None, f"the compressed data is cut short or damaged ({error}). Copy it again."
        ) from error
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror or error}.") from error
