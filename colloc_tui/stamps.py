"""Telling whether an input file has changed."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from colloc_tui.errors import InputError

# Small files are compared by content, so that copying or touching one redoes nothing.
LARGEST_HASHED = 2**20


class Stamp(NamedTuple):
    """The change time catches an edit that keeps the size and puts the modification time back."""

    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        try:
            status = path.stat()
        except OSError as error:
            raise InputError.at(path, None, f"cannot be read: {error.strerror}.") from error
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def check(self, path: Path) -> None:
        """To be called once the file has been read, and before anything made of it is stored."""
        is_pipe = path.exists() and not path.is_file()  # Its times move with every write.
        if not is_pipe and (not path.exists() or Stamp.of(path) != self):
            raise changed(path)


@contextmanager
def unchanged(path: Path) -> Iterator[None]:
    """Refuses what was read from a file that changed meanwhile, even if reading it failed."""
    stamp = Stamp.of(path)
    try:
        yield
    finally:
        stamp.check(path)


def changed(path: Path) -> InputError:
    remedy = "Let the program that writes it finish, and try again."
    return InputError.at(path, None, f"the file changed while it was read. {remedy}")


def identity(path: Path, stamp: Stamp, may_hash: bool = True) -> object:
    """The same for the same content. `stamp` was taken before anything was read."""
    if may_hash and stamp.size <= LARGEST_HASHED:
        return path.name, hashlib.sha256(path.read_bytes()).hexdigest()
    return str(path.resolve()), *stamp
