"""Data on stdout: exact bytes for a file or a pipe, and harmless text for a terminal."""

import errno
import os
import stat
import sys
from collections.abc import Iterable

from colloc_tui.cli.messages import clear_bars
from colloc_tui.errors import InputError
from colloc_tui.printing import printable_lines


def require_stdout() -> None:
    if sys.__stdout__ is None:
        raise InputError("Standard output is closed. Name a file with -o.")


def send(parts: Iterable[bytes], is_json: bool = False) -> None:
    is_terminal, is_file = sys.stdout.isatty(), _is_file()
    for part in parts:
        if not is_file:
            # A pipe may well end on the same terminal, in `head` or `less`.
            clear_bars()
        try:
            if is_terminal:
                sys.stdout.write(printable_lines(part.decode(), is_json))
            else:
                _write_all(part)
            sys.stdout.flush()
        except OSError as error:
            # Windows has EINVAL for a pipe whose reader has gone.
            if error.errno in (errno.EPIPE, errno.EINVAL):
                raise BrokenPipeError from error
            raise InputError(f"Standard output cannot be written ({error.strerror}).") from error


def _write_all(data: bytes) -> None:
    """With PYTHONUNBUFFERED set, a write may take only a part, and say no more than that."""
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]


def _is_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False
