"""Locks between processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


class Busy(Exception):
    """Another process or thread holds the lock."""


@contextmanager
def locked(path: Path, wait: bool) -> Iterator[None]:
    """Holds the lock that this file stands for. It ends with the process, however that ends."""
    lock = FileLock(path, timeout=-1 if wait else 0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise Busy from None
    try:
        yield
    finally:
        lock.release()
