"""Opening a results folder. Nothing is written, and nothing outside the folder is read."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranking import Ints, Mask, Ranking
from colloc_tui.formats.candidates import PAIR, Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.paths import is_system_file
from colloc_tui.store.data import DamagedResults, DataFiles, batches_of, damaged
from colloc_tui.store.layout import SUMMARY, unpack_labels, unpack_ranking
from colloc_tui.store.manifest import (
    DATA,
    DATA_FILE,
    FORMAT,
    LOCK,
    MANIFEST,
    Evaluation,
    Manifest,
    StoredTable,
    checksum_of,
    file_name,
)
from colloc_tui.words import fold
from colloc_tui.work import share_of_work


class _Versioned(msgspec.Struct):
    format: int
    checksum: str = ""


def is_results(folder: Path) -> bool:
    if (folder / MANIFEST).exists() or (folder / LOCK).exists():
        return True
    # An unfinished build may have lost its lock file, as those of release 0.1.0 do on Windows.
    if not (folder / DATA).is_dir() or names_in(folder) != [DATA]:
        return False
    return all(re.search(DATA_FILE, name) for name in names_in(folder / DATA))


def names_in(folder: Path) -> list[str]:
    """Less those that Finder, Explorer or NFS put there."""
    return [path.name for path in folder.iterdir() if not is_system_file(path.name)]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not is_results(folder):
        cause = "is not a results folder" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {cause}. Make one with: colloc-tui build STUDY -o FOLDER")
    if not path.exists():
        raise DamagedResults(
            f"{folder}: the results are partial, as their build has not finished. "
            "Run the same build again: it resumes."
        )
    if path.is_symlink() or not path.is_file() or (folder / DATA).is_symlink():
        raise InputError(f"{folder}: a results folder may hold only plain files, and no links.")
    try:
        text = path.read_bytes()
        version, checksum = msgspec.structs.astuple(msgspec.json.decode(text, type=_Versioned))
        if version > FORMAT:
            raise InputError(
                f"{folder}: these results have the newer format {version}, and this colloc-tui "
                f"reads up to {FORMAT}. Upgrade colloc-tui."
            )
        if (checksum or version > 1) and checksum != checksum_of(text):
            raise damaged(folder, f"{MANIFEST} has changed since it was written")
        return msgspec.json.decode(text, type=Manifest)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise damaged(folder, f"{MANIFEST}: {error}") from error


def _manifest_stamp(folder: Path) -> tuple[int, int] | None:
    try:
        status = (folder / MANIFEST).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


class Store:
    """One build's results. Only the manifest and the summary are read on opening."""

    @classmethod
    def open(cls, folder: Path, claim: object = None) -> "Store":
        """Tries again if a build replaces the results between the manifest and the summary.

        `claim` keeps results in the cache from being evicted, for as long as it lives.
        """
        stamp = _manifest_stamp(folder)
        try:
            return cls(folder, claim)
        except DamagedResults:
            if _manifest_stamp(folder) == stamp:
                raise
            return cls.open(folder, claim)

    def __init__(self, folder: Path, claim: object) -> None:
        self.folder, self.claim = folder, claim
        self._stamp = _manifest_stamp(folder)
        self.manifest = read_manifest(folder)
        self._data = DataFiles(folder)
        self._tables = {entry.table.key: entry.table for entry in self.manifest.entries}
        self._candidates = lru_cache(2)(self._read_candidates)
        self.gold = lru_cache(4)(self._read_gold)
        self._verified: set[str] = set()
        self._check_files()
        self.summary = self.read(self.manifest.summary, "summary")
        if self.summary.schema != SUMMARY:
            raise damaged(folder, "the summary has other columns")

    def is_current(self) -> bool:
        """False once a later build has taken the place of this one."""
        return _manifest_stamp(self.folder) == self._stamp

    def _read_gold(self, name: str) -> Gold:
        stored = self.manifest.golds[name]
        pairs = self.read(stored.key, "pairs")
        # Format 1 told apart some spellings that are now one word.
        folded = (fold(pairs[side], self.manifest.keep_case) for side in PAIR)
        gold = Gold(pairs.with_columns(folded), stored.design)
        if not stored.draw:
            return gold
        weights = self.read(stored.key, "weights")
        return replace(gold, design="weighted", logged=True, draw=stored.draw, weights=weights)

    def candidates(
        self, table: StoredTable, evaluation: Evaluation, least_f: int = 0
    ) -> Candidates:
        """Rows with f below `least_f` may be left out, to save memory."""
        return self._candidates(table.key, evaluation.key, least_f if table.parts else 0)

    def _read_candidates(self, key: str, evaluation: str, least_f: int) -> Candidates:
        stored = self._tables[key]
        for part in [part.key for part in stored.parts] or [key]:
            self._verify(part, "candidates")
        for kind in ("words", "codes") if stored.parts else ("words",):
            self._verify(key, kind)
        if file_name(evaluation, "scores") in self.manifest.files:
            table = self._data.read_table(stored)
            return replace(table, rows=table.rows.hstack(self.read(evaluation, "scores")))
        if least_f <= (stored.rare.least_f if stored.rare else 1):
            return self._data.read_table(stored)
        frames = []
        for parts in share_of_work(batches_of(stored)):
            table = self._data.read_table(stored, parts=parts)
            frames.append(table.rows.filter(pl.col("f") >= least_f))
        return replace(table, rows=pl.concat(frames, rechunk=True))

    def scores(self, key: str) -> pl.Series:
        """An added score, for each row of its table."""
        return self.read(key, "scores").to_series()

    def head(self, table: StoredTable, evaluation: Evaluation) -> tuple[Candidates, Ints]:
        """The rows that hold the top of every list, and their positions in the table."""
        rows = self.read(evaluation.key, "head")
        words = self.read(table.key, "words").to_series()
        return table.holding(words, rows.drop("row")), rows["row"].to_numpy()

    def labels(self, evaluation: Evaluation, gold: str) -> Labels:
        return unpack_labels(self.read(evaluation.key, "marks"), gold, evaluation.golds[gold])

    def scope(self, evaluation: Evaluation, gold: str) -> Mask | None:
        """The rows that a gold standard is evaluated over. None if they are not stored."""
        if file_name(evaluation.key, "scopes") not in self.manifest.files:
            return None
        return self.read(evaluation.key, "scopes")[gold].to_numpy()

    def rankings(self, evaluation: Evaluation, settings: list[dict[str, Any]]) -> list[Ranking]:
        """The rankings of some summary rows of one table, from one read."""
        first = min(row["start"] for row in settings)
        end = max(row["start"] + row["groups"] for row in settings)
        groups = self.read(evaluation.key, "rankings", first, end - first)
        return [
            unpack_ranking(
                groups.slice(row["start"] - first, row["groups"]),
                row,
                evaluation.golds[row["gold"]],
            )
            for row in settings
        ]

    def read(self, key: str, kind: str, start: int = 0, length: int | None = None) -> pl.DataFrame:
        self._verify(key, kind)
        return self._data.read(key, kind, start, length)

    def _verify(self, key: str, kind: str) -> None:
        # Only listed files have been checked for links that lead out of the folder.
        if (name := file_name(key, kind)) not in self.manifest.files:
            raise damaged(self.folder, f"{MANIFEST} does not list {name}")
        if name not in self._verified:
            self._data.verify({name: self.manifest.files[name]})
            self._verified.add(name)

    def _check_files(self) -> None:
        faults = self._data.faults(self.manifest.files)
        if set(faults.values()) == {"missing"}:
            raise DamagedResults(
                f"{self.folder}: the results are partial: {len(faults)} of their "
                f"{len(self.manifest.files)} files are missing. "
                "Copy the whole folder, or build again."
            )
        if faults:
            name, fault = next(iter(faults.items()))
            raise damaged(self.folder, f"{name} is {fault}")
