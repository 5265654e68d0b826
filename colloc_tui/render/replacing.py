"""Which files an export may replace: our own earlier exports, unless somebody has edited them.

So a script can run twice, but a list whose `tp` column was filled in is never lost to it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from colloc_tui.atomic import writing
from colloc_tui.cache import cache_root
from colloc_tui.errors import InputError
from colloc_tui.store.manifest import key_of


def check_replaceable(path: Path, force: bool) -> None:
    if not path.parent.is_dir():
        raise InputError.at(path, None, f"there is no folder {path.parent}. Make it first.")
    if not path.exists():
        return
    if not path.is_file():
        raise InputError.at(path, None, "this is not a plain file. Name a file to write.")
    with suppress(InputError, OSError):
        if force or not path.stat().st_size or _record(path).read_text() == _state(path):
            return
    raise InputError.at(
        path,
        None,
        "this file exists, and is not as colloc-tui wrote it. Name another, or add --force.",
    )


@contextmanager
def exporting(path: Path) -> Iterator[IO[bytes]]:
    with writing(path.resolve()) as file:
        yield file
    # Without a cache, the export still stands. Replacing it will just need --force.
    with suppress(InputError, OSError):
        record = _record(path)
        record.parent.mkdir(exist_ok=True)
        record.write_text(_state(path))


def _record(path: Path) -> Path:
    return cache_root() / "exports" / key_of(ascii(path.resolve()))


def _state(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
