"""The files under `data/`. Each is named after its inputs, written whole, and never changed."""

import io
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
import polars as pl

from colloc_tui.atomic import writing
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import Candidates, contiguous
from colloc_tui.store.manifest import DATA, Seal, Seals, StoredTable, file_name, not_utf8

Receipt = TypeVar("Receipt")


class DamagedResults(InputError):
    """Files are not as the manifest says. A build can mend that, and a rebuild can cause it."""


def damaged(folder: Path, cause: object) -> DamagedResults:
    remedy = "Copy it again, or build it again with --fresh."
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

    def write(self, key: str, **frames: pl.DataFrame) -> Seals:
        """Writes a file per kind, and returns their seals by name."""
        seals = {}
        for kind, frame in frames.items():
            # Through memory, so that a full disk is Python's OSError and not one of Polars' own.
            packed = io.BytesIO()
            rows = 2**16 if kind == "rankings" else 2**18
            frame.write_parquet(packed, compression_level=1, statistics=False, row_group_size=rows)
            name = file_name(key, kind)
            with writing(self.path(name)) as file:
                seals[name] = Seal(file.write(packed.getbuffer()), zlib.crc32(packed.getbuffer()))
        return seals

    def read(self, key: str, kind: str, start: int = 0, length: int | None = None) -> pl.DataFrame:
        with self._scanning(key, kind) as scan:
            return scan.slice(start, length).collect().rechunk()

    @contextmanager
    def _scanning(self, key: str, kind: str) -> Iterator[pl.LazyFrame]:
        path = self.path(file_name(key, kind))
        try:
            yield pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
        except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise damaged(self.folder, f"{path.name} cannot be read") from error

    def write_table(self, key: str, table: Candidates) -> Seals:
        return self.write(key, words=table.words.alias("word").to_frame(), candidates=table.rows)

    def read_table(self, table: StoredTable, without: Collection[str] = ()) -> Candidates:
        self.verify(table.files)
        # A column at a time, so that the table is never in memory twice.
        with self._scanning(table.key, "candidates") as scan:
            columns = [n for n, name in enumerate(scan.collect_schema()) if name not in without]
            rows = pl.DataFrame(
                [contiguous(scan.select(pl.nth(n)).collect()[:, 0]) for n in columns]
            )
        return table.holding(self.read(table.key, "words").to_series(), rows)

    def write_receipt(self, key: str, receipt: object) -> None:
        """Written after a step's other files: it tells a later build that the step is done."""
        with writing(self.path(file_name(key, "receipt"))) as file:
            file.write(msgspec.json.encode(receipt))

    def read_receipt(self, key: str, kind: type[Receipt]) -> Receipt | None:
        try:
            return msgspec.json.decode(self.path(file_name(key, "receipt")).read_bytes(), type=kind)
        except (OSError, msgspec.DecodeError):
            return None

    def verify(self, seals: Seals) -> None:
        for name, seal in seals.items():
            try:
                content = self.path(name).read_bytes()
            except OSError as error:
                raise damaged(self.folder, f"{name}: {error.strerror}") from error
            if zlib.crc32(content) != seal.crc32:
                raise damaged(self.folder, f"{name} has changed since it was written")

    def faults(self, seals: Seals) -> dict[str, str]:
        """What is wrong with each of these files, as far as that shows without reading it."""
        faults = {}
        for name, seal in seals.items():
            path = self.path(name)
            if path.is_symlink():
                faults[name] = "a link"
            elif not path.is_file():
                faults[name] = "missing"
            elif path.stat().st_size != seal.size:
                faults[name] = "of the wrong size"
        return faults
