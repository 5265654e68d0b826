"""Appending to the user's judgement file. A line is on disk before the next pair is shown."""

import codecs
import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from colloc_tui.atomic import sync_file, sync_folder, unwritable, writing
from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.draws import QUEUES
from colloc_tui.formats.golds.judgements import (
    COLUMNS,
    HEADERS,
    LABELS,
    NEEDED,
    UNSURE,
    Answer,
    is_whole,
    too_many_judgements,
)
from colloc_tui.formats.tables.labels import SPELLINGS
from colloc_tui.locks import leased
from colloc_tui.printing import printable
from colloc_tui.store.reader import is_results

_HEADER = "\t".join(COLUMNS).encode()


def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "judge"  # A container may have a user without a name.


class JudgementLog:
    """Opening it proves that it can be written. Several explorers and judges can share one."""

    def __init__(self, path: Path, judge: str = "") -> None:
        if any(is_results(folder) for folder in path.resolve().parents):
            cause = "results can be rebuilt or deleted, and judgements cannot."
            raise InputError.at(path, None, f"{cause} Name a file outside the results folder.")
        if path.suffix.lower() != ".tsv" or (path.exists() and not path.is_file()):
            raise InputError.at(path, None, "name a judgement file that ends in .tsv.")
        self.path, self.judge = path, _one_cell(judge) or login_name()
        with self._ready():
            sync_folder(path.parent)

    def append(
        self, node: str, collocate: str, answer: Answer, queue: str, note: str = "", draw: str = ""
    ) -> None:
        time = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        cells = node, collocate, LABELS[answer], queue, self.judge, time, _one_cell(note), draw
        line = "\t".join(cells).encode() + b"\n"
        with self._ready() as (file, columns):
            if columns == COLUMNS:
                file.write(line)
                return
            file.seek(0)
            widened = _with_all_columns(file.read()) + line
            file.close()  # Windows replaces no open file.
            with writing(self.path.resolve()) as new:
                new.write(widened)
            sync_folder(self.path.resolve().parent)

    @contextmanager
    def _ready(self) -> Iterator[tuple[IO[bytes], tuple[str, ...]]]:
        """The file, locked and ending in a whole line. Opened anew, as editors replace files."""
        try:
            # filelock would make a missing folder.
            self.path.resolve().parent.stat()
            # On Windows, a lock on the file itself would shut out those who only read it.
            with leased(self.path.resolve(), wait=True), self.path.open("a+b") as file:
                file.seek(0)
                header = file.readline(200).removeprefix(codecs.BOM_UTF8)
                if not header:
                    file.write(_HEADER + b"\n")
                elif header.rstrip() not in HEADERS:
                    raise InputError.at(
                        self.path,
                        1,
                        f"this is not a judgement file: UTF-8, with tabs between the headers "
                        f"{' '.join(COLUMNS)}. Name a new file.",
                    )
                elif file.seek(0, os.SEEK_END) > limits.JUDGEMENT_BYTES:
                    raise too_many_judgements(self.path)
                columns = HEADERS.get(header.rstrip(), COLUMNS)
                _finish_last_line(file, columns)
                yield file, columns
                if not file.closed:
                    sync_file(file)
        except OSError as error:
            raise unwritable(self.path, error) from error


def _one_cell(text: str) -> str:
    return printable(" ".join(text.split()))


def _with_all_columns(text: bytes) -> bytes:
    """A file of an earlier release, with empty cells where it has no judge, time, note or draw."""
    header, *lines = text.split(b"\n")
    empty = b"\t" * (len(COLUMNS) - len(NEEDED))
    lines = [line.rstrip(b"\r") + empty if b"\t" in line else line for line in lines]
    mark = codecs.BOM_UTF8 if header.startswith(codecs.BOM_UTF8) else b""
    return b"\n".join([mark + _HEADER, *lines])


def _finish_last_line(file: IO[bytes], columns: tuple[str, ...]) -> None:
    """Ends a line that an editor or a crash left open. No answer that was typed is dropped."""
    size = file.seek(0, os.SEEK_END)
    file.seek(size - 1)
    if file.read(1) == b"\n":
        return
    file.seek(0)
    last = file.read().rpartition(b"\n")[2]
    if len(last) == size or is_whole(last.split(b"\t"), columns):
        file.write(b"\n")
        return
    cells = [*last.decode(errors="replace").rstrip().split("\t"), *[""] * len(columns)]
    label, begun = cells[2].lower(), cells[3].lower().strip('"')
    if label in (*SPELLINGS, "na", UNSURE):
        # A judge's name that may be cut short would make another judge.
        cells[4] = cells[4] if cells[5] else ""
        cells[3] = next((name for name in QUEUES if begun and name.startswith(begun)), "list")
        cells[7:8] = [""]  # The draw is cut short.
        mended = "\t".join(cells[: len(columns)])
    else:
        mended = f"# {' '.join(cells).rstrip()}"
    file.truncate(size - len(last))
    file.write(mended.encode() + b"\n")
