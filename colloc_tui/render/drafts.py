"""Exports that are being written. A process can end without unwinding its threads."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from colloc_tui.atomic import writing

_open: set[IO[bytes]] = set()
_lock = threading.RLock()


@contextmanager
def draft_of(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as afterwards, ExitStack() as draft:
        with _lock:
            file = draft.enter_context(writing(path))
            _open.add(file)
            afterwards.callback(_open.discard, file)
        yield file


@contextmanager
def drafts_discarded() -> Iterator[None]:
    """Deletes them, and lets no thread start another while the process ends."""
    with _lock:
        for file in list(_open):
            # Windows deletes no open file. RuntimeError: a signal came in the midst of a write.
            with suppress(OSError, RuntimeError):
                file.close()
            with suppress(OSError):
                Path(file.name).unlink()
        yield
