"""Locks between processes and threads, also on disks that have none of their own."""

import errno
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

import filelock

LEASE = ".lease"  # after the name of the file that is locked
LEASE_SECONDS = 20.0
_RENEWALS = 20  # within that time
_PAUSE = 0.05
# Lustre, NFS without its lock daemon, and some shares.
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)

_turns: WeakValueDictionary[Path, threading.Lock] = WeakValueDictionary()
_finding_turn = threading.Lock()


class Busy(Exception):
    """Another process or thread holds the lock."""


@contextmanager
def locked(path: Path, wait: bool) -> Iterator[None]:
    """Holds the lock that this file stands for. It ends with the process, however that ends.

    The file is made if need be, and never removed.
    """
    with _turn_among_threads(path, wait):
        while True:
            # Opened anew each time, as the holder may remove the file.
            with path.open("ab") as file:
                try:
                    is_ours = filelock.lock_descriptor(file.fileno(), blocking=False)
                except OSError as error:
                    if error.errno in _NO_LOCKS:
                        break
                    raise
                if is_ours:
                    try:
                        if _is_named(file.fileno(), path):
                            yield
                            return
                    finally:
                        # Closing would not do: a forked child may have the file open too.
                        with suppress(OSError):
                            filelock.unlock_descriptor(file.fileno())
                elif not wait:
                    raise Busy
            time.sleep(_PAUSE)
        with leased(path, wait):
            yield


@contextmanager
def leased(path: Path, wait: bool) -> Iterator[None]:
    """A lock for any disk: a file beside `path`, which is there only while the lock is held.

    The lease of a process that has died is taken over: at once on its own machine, and elsewhere
    when it has not been renewed for `LEASE_SECONDS`.
    """
    marker = path.with_name(path.name + LEASE)
    lease = filelock.SoftFileLease(
        marker,
        lease_duration=LEASE_SECONDS,
        heartbeat_interval=LEASE_SECONDS / _RENEWALS,
        thread_local=False,
    )
    first = _stamp(marker)

    def is_renewed() -> bool:
        """Only this tells a holder that is alive, so even `wait=False` waits for it."""
        return _stamp(marker) not in (first, None)

    while not lease.is_locked:
        before = _stamp(marker)
        try:
            lease.acquire(1.5 * LEASE_SECONDS, cancel_check=None if wait else is_renewed)
        except filelock.Timeout:
            # filelock never takes over from a process that died before it could sign its name.
            if before and before == _stamp(marker) and not before[0]:
                marker.unlink(missing_ok=True)
            elif not wait:
                raise Busy from None
    try:
        yield
    finally:
        lease.release()


@contextmanager
def _turn_among_threads(path: Path, wait: bool) -> Iterator[None]:
    """On some network disks, a lock belongs to the whole process."""
    with _finding_turn:
        turn = _turns.setdefault(path.resolve(), threading.Lock())
    # In short waits, as Ctrl-C cannot end a long one on Windows.
    while not turn.acquire(timeout=_PAUSE if wait else 0):
        if not wait:
            raise Busy
    try:
        yield
    finally:
        turn.release()


def _is_named(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False


def _stamp(marker: Path) -> tuple[int, int] | None:
    """Its size and time. NFS looks them up afresh only for a file that is opened."""
    try:
        with marker.open("rb") as file:
            status = os.fstat(file.fileno())
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
