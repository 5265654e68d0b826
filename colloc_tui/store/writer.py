"""Owning a results folder for one build. Replacing the manifest is the only step that shows."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import polars as pl
from filelock import FileLock, Timeout

from colloc_tui.atomic import PARTIAL, sync_folder, unwritable, writing
from colloc_tui.errors import InputError
from colloc_tui.store.data import DamagedResults, DataFiles, Receipt
from colloc_tui.store.manifest import (
    DATA,
    DATA_FILE,
    LOCK,
    MANIFEST,
    Manifest,
    Seals,
    StoredTable,
    file_name,
)
from colloc_tui.store.reader import is_results, read_manifest

_DRAFT = re.compile(rf"\.({DATA_FILE}|{re.escape(MANIFEST)})\.[0-9a-f]+{re.escape(PARTIAL)}")


class Writer:
    def __init__(self, folder: Path, fresh: bool) -> None:
        self.folder, self.fresh = folder, fresh
        self.data = DataFiles(folder.absolute())
        self.previous: Manifest | None = None
        with suppress(DamagedResults):
            self.previous = read_manifest(folder)

    def receipt(self, key: str, kind: type[Receipt]) -> Receipt | None:
        """Of a step that an earlier build finished, unless this build is to redo everything."""
        return None if self.fresh else self.data.read_receipt(key, kind)

    def stored_table(self, key: str) -> StoredTable | None:
        table = self.receipt(key, StoredTable)
        return table if table and not self.data.faults(table.files) else None

    def write_once(self, key: str, kind: str, frame: pl.DataFrame) -> Seals:
        """A file that the previous results use is left as it is, if it is whole."""
        name = file_name(key, kind)
        if self.previous and name in self.previous.files:
            with suppress(DamagedResults):
                self.data.verify(seals := {name: self.previous.files[name]})
                return seals
        return self.data.write(key, **{kind: frame})

    def commit(self, manifest: Manifest, receipts: Iterable[str]) -> None:
        """`receipts` are the keys of the steps that a later build can use again."""
        previous = self.previous
        if not previous or msgspec.structs.replace(previous, built=manifest.built) != manifest:
            sync_folder(self.folder / DATA)
            with writing(self.folder / MANIFEST) as file:
                file.write(msgspec.json.format(msgspec.json.encode(manifest), indent=1))
            sync_folder(self.folder)
        keep = {*manifest.files, *(file_name(key, "receipt") for key in receipts)}
        for path in (self.folder / DATA).iterdir():
            if re.fullmatch(DATA_FILE, path.name) and path.name not in keep:
                path.unlink()
        self.remove_drafts()  # of any worker that died

    def remove_drafts(self) -> None:
        for path in [*self.folder.iterdir(), *(self.folder / DATA).iterdir()]:
            if _DRAFT.fullmatch(path.name):
                path.unlink(missing_ok=True)


@contextmanager
def writer_for(folder: Path, wait: bool, fresh: bool) -> Iterator[Writer]:
    """Claims a folder that is new, empty or ours. With `wait`, queues behind another build."""
    try:
        occupied = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
        if occupied and not is_results(folder):
            raise InputError(
                f"{folder} exists and is not a results folder, so nothing is written there. "
                "Name a new or empty folder with -o."
            )
        if (folder / LOCK).is_symlink() or (folder / DATA).is_symlink():
            raise InputError(f"{folder}: a results folder may hold no links. Name another with -o.")
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        # The lock file stays: it marks the folder as ours before there is a manifest.
        (folder / LOCK).touch()
        with FileLock(folder / LOCK, timeout=-1 if wait else 0):
            try:
                (folder / DATA).mkdir(exist_ok=True)
                writer = Writer(folder, fresh)
                writer.remove_drafts()
                yield writer
            except InputError:
                if not occupied:
                    _leave_no_trace(folder, is_new)
                raise
    except Timeout:
        raise InputError(
            f"{folder}: another build is writing there. Wait for it, or name another folder."
        ) from None
    except OSError as error:
        raise unwritable(folder, error) from error


def _leave_no_trace(folder: Path, is_new: bool) -> None:
    """Unless some step was finished, which the next build can use."""
    with suppress(OSError):
        (folder / DATA).rmdir()
        (folder / LOCK).unlink()
        if is_new:
            folder.rmdir()
