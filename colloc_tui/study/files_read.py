"""Which of the user's files a job reads, so that no export of it can replace one."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_files: ContextVar[list[Path] | None] = ContextVar("files", default=None)


@contextmanager
def recording() -> Iterator[list[Path]]:
    """The list fills as the job comes upon its files."""
    files: list[Path] = []
    token = _files.set(files)
    try:
        yield files
    finally:
        _files.reset(token)


def note_read(*paths: Path) -> None:
    if (files := _files.get()) is not None:
        files.extend(path.absolute() for path in paths)
