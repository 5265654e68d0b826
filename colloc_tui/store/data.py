"""The files under `data/`. Each is named after its inputs, written whole, and never changed."""

import io
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import msgspec
import polars as pl

from colloc_tui.atomic import writing
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import Candidates, contiguous, recoded
from colloc_tui.keys import not_utf8
from colloc_tui.store.manifest import (
    DATA,
    STEP_RECORD,
    Checksum,
    Checksums,
    StoredPart,
    StoredTable,
    checksum_of,
    file_name,
    with_checksum,
)
from colloc_tui.work import Outcome

# The parts of a large table are read back in batches of about this many rows.
MOST_ROWS_IN_A_BATCH = 5_000_000


class StepRecord(msgspec.Struct, Generic[Outcome], frozen=True):
    """Says that the step `key` is done, with what outcome and which files."""

    key: str
    outcome: Outcome
    files: Checksums
    checksum: str = ""


class DamagedResults(InputError):
    """Files are not as the manifest says. A build can mend that, and a rebuild can cause it."""


def damaged(folder: Path, cause: object) -> DamagedResults:
    remedy = "Copy it again, or run the command that built it once more, which mends it."
    return DamagedResults(f"{folder}: the results folder is damaged ({cause}). {remedy}")


@dataclass(frozen=True)
class DataFiles:
    folder: Path

    def __post_init__(self) -> None:
        try:
            str(self.folder.absolute()).encode()
        except UnicodeEncodeError as error:
            raise not_utf8(error) from None  # Polars cannot open such a path.

    def path(self, name: str) -> Path:
        return self.folder / DATA / name

    def write(self, key: str, **frames: pl.DataFrame) -> Checksums:
        """Writes a file per kind, and returns their checksums by name."""
        checksums = {}
        for kind, frame in frames.items():
            # Through memory, so that a full disk is Python's OSError and not one of Polars' own.
            packed = io.BytesIO()
            rows = 2**16 if kind == "rankings" else 2**18
            frame.write_parquet(packed, compression_level=1, statistics=False, row_group_size=rows)
            name = file_name(key, kind)
            with writing(self.path(name)) as file:
                checksums[name] = Checksum(
                    file.write(packed.getbuffer()), zlib.crc32(packed.getbuffer())
                )
        return checksums

    def read(self, key: str, kind: str, start: int = 0, length: int | None = None) -> pl.DataFrame:
        with self._scanning([key], kind) as scan:
            return scan.slice(start, length).collect().rechunk()

    def scores(self, key: str) -> pl.Series:
        return self.read(key, "scores").to_series()

    @contextmanager
    def _scanning(self, keys: Sequence[str], kind: str) -> Iterator[pl.LazyFrame]:
        paths = [self.path(file_name(key, kind)).absolute() for key in keys]
        try:
            yield pl.scan_parquet(paths, glob=False, hive_partitioning=False)
        except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise damaged(self.folder, f"{paths[0].name} cannot be read") from error

    def write_table(self, stored: StoredTable, table: Candidates) -> StoredTable:
        """Stores a table as a finished step. Returns `stored` with its description and files."""
        words = table.words.alias("word").to_frame()
        files = self.write(stored.key, words=words, candidates=table.rows)
        stored = msgspec.structs.replace(stored.describing(table), files=files)
        self.record_step(stored.key, stored, files)
        return stored

    def read_table(
        self, table: StoredTable, without: Collection[str] = (), parts: Sequence[StoredPart] = ()
    ) -> Candidates:
        """All rows, or those of some `parts`. The caller has verified the files."""
        keys = [part.key for part in parts or table.parts] or [table.key]
        # A column at a time, so that the table is never in memory twice.
        with self._scanning(keys, "candidates") as scan:
            columns = [n for n, name in enumerate(scan.collect_schema()) if name not in without]
            rows = pl.DataFrame(
                [contiguous(scan.select(pl.nth(n)).collect()[:, 0]) for n in columns]
            )
        if table.parts:
            rows = recoded(rows, self.read(table.key, "codes").to_series().to_numpy())
        return table.holding(self.read(table.key, "words").to_series(), rows)

    def record_step(self, key: str, outcome: object, files: Checksums | None = None) -> None:
        """Written after a step's files. One that a power cut damages only has its step redone."""
        with writing(self.path(file_name(key, STEP_RECORD)), durable=False) as file:
            file.write(with_checksum(StepRecord(key, outcome, files or {})))

    def read_step(self, key: str, kind: type[Outcome]) -> StepRecord[Outcome] | None:
        try:
            text = self.path(file_name(key, STEP_RECORD)).read_bytes()
            record = msgspec.json.decode(text, type=StepRecord[kind])  # type: ignore[valid-type]
            return record if (record.key, record.checksum) == (key, checksum_of(text)) else None
        except (OSError, UnicodeError, msgspec.DecodeError):
            return None

    def verify(self, checksums: Checksums) -> None:
        for name, checksum in checksums.items():
            crc32 = 0
            try:
                with self.path(name).open("rb", buffering=0) as file:
                    while block := file.read(1 << 20):
                        crc32 = zlib.crc32(block, crc32)
            except OSError as error:
                raise damaged(self.folder, f"{name}: {error.strerror}") from error
            if crc32 != checksum.crc32:
                raise damaged(self.folder, f"{name} has changed since it was written")

    def are_whole(self, checksums: Checksums) -> bool:
        if self.faults(checksums):
            return False
        try:
            self.verify(checksums)
        except DamagedResults:
            return False
        return True

    def faults(self, checksums: Checksums) -> dict[str, str]:
        """What is wrong with each of these files, as far as that shows without reading it."""
        faults = {}
        for name, checksum in checksums.items():
            path = self.path(name)
            if path.is_symlink():
                faults[name] = "a link"
            elif not path.is_file():
                faults[name] = "missing"
            elif path.stat().st_size != checksum.size:
                faults[name] = "of the wrong size"
        return faults


def batches_of(table: StoredTable) -> list[list[StoredPart]]:
    """Runs of parts that fit in memory. A table without parts is one batch."""
    batches: list[list[StoredPart]] = [[]]
    for part in table.parts:
        rows = sum(each.rows for each in batches[-1])
        if rows and rows + part.rows > MOST_ROWS_IN_A_BATCH:
            batches.append([])
        batches[-1].append(part)
    return batches
