"""Writing a file whole or not at all."""

import errno
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from colloc_tui.errors import InputError

PARTIAL = ".partial"
_NO_SYNC = (errno.EINVAL, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS)
_IN_USE = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY)
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.4)  # seconds


@contextmanager
def writing(path: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete and, if `durable`, on disk."""
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}{PARTIAL}")
    try:
        with draft.open("xb") as file:
            # The file may be new, or on a disk without permissions.
            with suppress(OSError):
                draft.chmod(path.stat().st_mode)
            yield file
            if durable:
                sync_file(file)
        _replace(draft, path)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        with suppress(OSError):
            if draft.exists():
                draft.unlink()


def unwritable(path: Path, error: OSError) -> InputError:
    cause = error.strerror or error
    remedy = "Check the folder and the disk"
    if error.errno in _IN_USE:
        remedy += ", and that no other program has it open"
    return InputError.at(path, None, f"cannot be written ({cause}). {remedy}.")


def sync_file(file: IO[bytes]) -> None:
    """Makes what was written survive a power cut, if the disk can promise that."""
    file.flush()
    with _unless(*_NO_SYNC):
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """The same for the names in a folder. Windows, for one, does not let a folder be opened."""
    with _unless(*_NO_SYNC, errno.EACCES, errno.EPERM, errno.EBADF):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _replace(draft: Path, path: Path) -> None:
    """Windows and its shares refuse while a reader or a virus scanner has either file open."""
    for pause in _PAUSES:
        with _unless(*_IN_USE):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


@contextmanager
def _unless(*harmless: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in harmless:
            raise
