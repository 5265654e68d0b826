"""Which files an export may replace: our own earlier exports, unless somebody has edited them.

So a script can run twice, but a list whose `tp` column was filled in is never lost to it. `force`
replaces other files too, but never one that could not be made again.
"""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from colloc_tui.atomic import unwritable
from colloc_tui.cache import cache_root
from colloc_tui.errors import InputError
from colloc_tui.keys import digest_of
from colloc_tui.render.drafts import draft_of
from colloc_tui.store.manifest import DATA, LOCK, MANIFEST
from colloc_tui.store.reader import is_results
from colloc_tui.views.results import OpenResults


@dataclass(frozen=True)
class Destination:
    path: Path
    force: bool = False
    inputs: Sequence[Path] = ()  # the files that the job has read
    built_from: Sequence[str] = ()  # results keep only the names of theirs

    @classmethod
    def of(
        cls, path: Path, force: bool, inputs: Sequence[Path], results: OpenResults
    ) -> "Destination":
        manifest = results.store.manifest
        names = [entry.source for entry in manifest.entries]
        names += [gold.source for gold in manifest.golds.values()]
        return cls(path, force, [*inputs, *results.judgements], names)

    def check(self) -> None:
        try:
            fault = self._fault()
        except OSError as error:
            raise unwritable(self.path, error) from error
        if fault:
            raise InputError.at(self.path, None, fault)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        self.check()
        try:
            with draft_of(self.path.resolve()) as file:
                yield file
        except InputError as error:
            if isinstance(error.__cause__, PermissionError):
                self.check()  # A spreadsheet may have opened the file in the meantime.
            raise
        # Without a cache, the export still stands. Replacing it will just need --force.
        with suppress(InputError, OSError):
            record = _record(self.path)
            record.parent.mkdir(exist_ok=True)
            record.write_text(_state(self.path), "ascii")

    def _fault(self) -> str | None:
        path = self.path
        if not path.parent.is_dir():
            return f"there is no folder {path.parent}. Make it first."
        try:
            status = path.stat()  # Unlike `exists`, this tells of a link that leads in a circle.
        except FileNotFoundError:
            status = None
        if _belongs_to_results(path.resolve()):
            return "this belongs to a results folder. Name another file."
        if not status:
            return None
        if not stat.S_ISREG(status.st_mode):
            return "this is not a plain file. Name a file to write."
        is_ours = _is_as_written(path)
        if not is_ours and _holds_judgements(path):
            return "this file holds your judgements, and is never replaced. Name another."
        if any(_is_same(status, each) for each in self.inputs):
            return "this file is an input, and is never replaced. Name another."
        # The administrator has access to everything, but has marked the file for a reason too.
        if not (os.access(path, os.W_OK) and status.st_mode & 0o222):
            return "this file is read-only, and is never replaced. Name another."
        if _is_held_open(path):
            return "this file is open in another program. Close it there, or name another."
        if self.force or not status.st_size:
            return None
        if path.resolve().name.casefold() in map(str.casefold, self.built_from):
            return "the results were built from a file of this name. Name another, or add --force."
        if is_ours:
            return None
        return "this file exists, and is not as colloc-tui wrote it. Name another, or add --force."


def _belongs_to_results(path: Path) -> bool:
    """Windows and macOS take a name in any case for the same."""
    if path.name.casefold() in (MANIFEST, LOCK):
        return True
    return path.parent.name.casefold() == DATA and is_results(path.parent.parent)


def _is_same(status: os.stat_result, other: Path) -> bool:
    """By identity, as links and case give a file many names."""
    try:
        return os.path.samestat(status, other.stat())
    except (OSError, ValueError):
        return False


def _is_as_written(path: Path) -> bool:
    try:
        return _record(path).read_text("ascii") == _state(path)
    except (InputError, OSError):
        return False


def _holds_judgements(path: Path) -> bool:
    """Also after a spreadsheet has saved it, with quotes, commas or in UTF-16."""
    # Imported here: most exports replace nothing, and need no reader.
    from colloc_tui.formats.golds.judgements import NEEDED
    from colloc_tui.formats.options import FileOptions
    from colloc_tui.formats.tables.sources import WORKBOOKS, read_grid

    try:
        if path.suffix.lower() in WORKBOOKS:
            return set(NEEDED) <= set(read_grid(path, FileOptions(), needs_header=False).columns)
        with path.open("rb") as file:
            header = file.readline(400).replace(b"\0", b"").decode("ascii", "ignore")
    except (PermissionError, InputError):
        return False
    return set(NEEDED) <= set(re.findall(r"\w+", header.lower()))


def _is_held_open(path: Path) -> bool:
    """On Windows, a program such as Excel keeps all others from writing to its file."""
    try:
        os.close(os.open(path, os.O_WRONLY))
    except PermissionError:
        return True
    return False


def _record(path: Path) -> Path:
    return cache_root() / "exports" / digest_of(ascii(path.resolve()))


def _state(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
