"""Owning a results folder for one build. Replacing the manifest is the only step that shows."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import polars as pl
from msgspec.structs import replace

from colloc_tui.atomic import PARTIAL, sync_folder, unwritable, writing
from colloc_tui.errors import InputError
from colloc_tui.locks import Busy, locked
from colloc_tui.store.data import DamagedResults, DataFiles
from colloc_tui.store.manifest import (
    DATA,
    DATA_FILE,
    LOCK,
    MANIFEST,
    STEP_RECORD,
    Checksum,
    Checksums,
    Manifest,
    file_name,
    with_checksum,
)
from colloc_tui.store.reader import is_results, names_in, read_manifest
from colloc_tui.work import Outcome, parallel_map

_DRAFT = re.compile(rf"\.({DATA_FILE}|{re.escape(MANIFEST)})\.[0-9a-f]+{re.escape(PARTIAL)}")
_CHECKED_AT_ONCE = 10**9  # bytes that need no progress bar


class OtherResults(NamedTuple):
    """Another results folder. Files are hard-linked only within the cache, and else copied."""

    data: DataFiles
    may_share: bool


class Writer:
    """`others` are the results folders whose finished steps it may take over."""

    def __init__(self, folder: Path, fresh: bool) -> None:
        self.folder, self.fresh = folder, fresh
        self.data = DataFiles(folder.absolute())
        self.others: list[OtherResults] = []
        self.previous: Manifest | None = None
        with suppress(DamagedResults):
            self.previous = read_manifest(folder)
        self._whole: set[tuple[str, Checksum]] = set()

    def verify_previous(self, report: Callable[[float], None]) -> None:
        """Checks the files of the previous results in parallel, as most will be used again."""
        checksums = list(self.previous.files.items()) if self.previous and not self.fresh else []
        size, done = sum(checksum.size for _, checksum in checksums), 0
        checks = parallel_map(lambda each: self._are_whole(dict([each])), checksums)
        for _, (_, checksum) in zip(checks, checksums, strict=True):
            done += checksum.size
            if size > _CHECKED_AT_ONCE:
                report(done / size)

    def finished(
        self, key: str, kind: type[Outcome], serves: Callable[[Outcome], bool] = lambda _: True
    ) -> Outcome | None:
        """The outcome of a finished step, whose files are then whole and in this folder."""
        if self.fresh:
            return None
        own = self.data.read_step(key, kind)
        if own and serves(own.outcome) and self._are_whole(own.files):
            return own.outcome
        for other in self.others:
            record = other.data.read_step(key, kind)
            if record and serves(record.outcome) and self._take_over(other, record.files):
                self.data.record_step(key, record.outcome, record.files)
                return record.outcome
        return None

    def record_latest(self, key: str, outcome: object, files: Checksums) -> None:
        """Like `record_step`, for a key whose outcome a later build may replace."""
        known = self.data.read_step(key, object)
        if not (known and known.files == files):
            self.data.record_step(key, outcome, files)

    def unlisted_bytes(self) -> int:
        """The size of what unfinished builds have stored."""
        listed = self.previous.files if self.previous else {}
        paths = (self.folder / DATA).glob("*.parquet")
        return sum(path.stat().st_size for path in paths if path.name not in listed)

    def write_once(self, key: str, kind: str, frame: pl.DataFrame) -> Checksums:
        """A file that the previous results use is left as it is, if it is whole."""
        name = file_name(key, kind)
        if self.previous and name in self.previous.files:
            checksums = {name: self.previous.files[name]}
            if self._are_whole(checksums):
                return checksums
        return self.data.write(key, **{kind: frame})

    def commit(self, manifest: Manifest, step_keys: Iterable[str]) -> bool:
        """Returns whether the results are new. `step_keys` name the steps that may serve again."""
        previous = self.previous
        is_new = manifest != (previous and replace(previous, built=manifest.built, checksum=""))
        if is_new:
            sync_folder(self.folder / DATA)
            with writing(self.folder / MANIFEST) as file:
                file.write(msgspec.json.format(with_checksum(manifest), indent=1))
            sync_folder(self.folder)
        keep = {*manifest.files, *(file_name(key, STEP_RECORD) for key in step_keys)}
        for path in (self.folder / DATA).iterdir():
            if re.fullmatch(DATA_FILE, path.name) and path.name not in keep:
                _delete(path)
        self.remove_drafts()  # of any worker that died
        return is_new

    def _are_whole(self, checksums: Checksums) -> bool:
        unknown = {
            name: checksum
            for name, checksum in checksums.items()
            if (name, checksum) not in self._whole
        }
        if not self.data.are_whole(unknown):
            return False
        self._whole.update(unknown.items())
        return True

    def _take_over(self, other: OtherResults, checksums: Checksums) -> bool:
        """False if the files are damaged, or a build there has just deleted them."""
        for name, checksum in checksums.items():
            if self._are_whole({name: checksum}):
                continue
            if not other.data.are_whole({name: checksum}):
                return False
            try:
                _link_or_copy(other.data.path(name), self.data.path(name), other.may_share)
            except FileNotFoundError:
                return False
        return self._are_whole(checksums)

    def remove_drafts(self) -> None:
        for path in [*self.folder.iterdir(), *(self.folder / DATA).iterdir()]:
            if _DRAFT.fullmatch(path.name):
                _delete(path)


def _link_or_copy(source: Path, target: Path, may_share: bool) -> None:
    if may_share:
        # Some file systems have no hard links.
        with suppress(OSError):
            target.unlink(missing_ok=True)
            return target.hardlink_to(source)
    with source.open("rb") as original, writing(target) as file:
        return shutil.copyfileobj(original, file, 1 << 20)


def _delete(path: Path) -> None:
    """Windows refuses while a reader has the file open. The next build then deletes it."""
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()


@contextmanager
def writer_for(folder: Path, wait: bool, fresh: bool) -> Iterator[Writer]:
    """Claims a folder that is new, empty or ours. With `wait`, queues behind another build."""
    try:
        occupied = folder.exists() and (not folder.is_dir() or bool(names_in(folder)))
        if occupied and not is_results(folder):
            raise InputError(
                f"{folder} exists and is not a results folder, so nothing is written there. "
                "Name a new or empty folder with -o."
            )
        if (folder / LOCK).is_symlink() or (folder / DATA).is_symlink():
            raise InputError(f"{folder}: a results folder may hold no links. Name another with -o.")
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / LOCK).touch()
        try:
            with locked(folder / LOCK, wait):
                (folder / DATA).mkdir(exist_ok=True)
                writer = Writer(folder, fresh)
                writer.remove_drafts()
                yield writer
        except InputError:
            if not occupied:
                _leave_no_trace(folder, is_new)
            raise
    except Busy:
        raise InputError(
            f"{folder}: another build is writing there. Wait for it, or name another folder."
        ) from None
    except OSError as error:
        raise unwritable(folder, error) from error


def _leave_no_trace(folder: Path, is_new: bool) -> None:
    """Removes a failed build's folder, unless it holds a finished step for the next build."""
    with suppress(OSError):
        (folder / DATA).rmdir()
        (folder / LOCK).unlink(missing_ok=True)
        if is_new:
            folder.rmdir()
