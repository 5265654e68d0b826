"""Appending to the user's judgement file. A line is on disk before the next pair is shown."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from colloc_tui.atomic import sync_file, sync_folder, unwritable
from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.golds.judgements import COLUMNS, HEADER, LABELS, QUEUES, too_many_judgements
from colloc_tui.formats.tables.labels import SPELLINGS
from colloc_tui.locks import leased
from colloc_tui.store.reader import is_results


class JudgementLog:
    """Opening it proves that it can be written. Several explorers can share one."""

    def __init__(self, path: Path) -> None:
        if any(is_results(folder) for folder in path.resolve().parents):
            cause = "results can be rebuilt or deleted, and judgements cannot."
            raise InputError.at(path, None, f"{cause} Name a file outside the results folder.")
        if path.suffix.lower() != ".tsv" or (path.exists() and not path.is_file()):
            raise InputError.at(path, None, "name a judgement file that ends in .tsv.")
        self.path = path
        with self._ready():
            sync_folder(path.parent)

    def append(self, node: str, collocate: str, label: bool | None, queue: str) -> None:
        """A label of None takes a judgement back."""
        with self._ready() as file:
            file.write(f"{node}\t{collocate}\t{LABELS[label]}\t{queue}\n".encode())

    @contextmanager
    def _ready(self) -> Iterator[IO[bytes]]:
        """The file, locked and ending in a whole line. Opened anew, as editors replace files."""
        try:
            # filelock would make a missing folder.
            self.path.resolve().parent.stat()
            # On Windows, a lock on the file itself would shut out those who only read it.
            with leased(self.path.resolve(), wait=True), self.path.open("a+b") as file:
                file.seek(0)
                header = file.readline(200).removeprefix(codecs.BOM_UTF8)
                if not header:
                    file.write(HEADER + b"\n")
                elif header.rstrip() != HEADER:
                    raise InputError.at(
                        self.path,
                        1,
                        f"this is not a judgement file: UTF-8, with tabs between the headers "
                        f"{' '.join(COLUMNS)}. Name a new file.",
                    )
                elif file.seek(0, os.SEEK_END) > limits.JUDGEMENT_BYTES:
                    raise too_many_judgements(self.path)
                else:
                    _finish_last_line(file)
                yield file
                sync_file(file)
        except OSError as error:
            raise unwritable(self.path, error) from error


def _finish_last_line(file: IO[bytes]) -> None:
    """Ends a line that an editor or a crash left open. Nothing that was typed is dropped."""
    size = file.seek(0, os.SEEK_END)
    file.seek(size - 1)
    if file.read(1) == b"\n":
        return
    file.seek(0)
    last = file.read().rpartition(b"\n")[2]
    fields = last.rstrip().split(b"\t")
    label = fields[2].decode(errors="replace").lower() if len(fields) > 2 else ""
    queue = fields[3].decode(errors="replace").lower() if len(fields) > 3 else ""
    if queue in (*QUEUES, COLUMNS[-1]):
        file.write(b"\n")
        return
    if label in SPELLINGS or label == "na":
        begun = [name for name in QUEUES if queue and name.startswith(queue.strip('"'))]
        mended = b"\t".join([*fields[:3], (begun or ["list"])[0].encode()])
    else:
        mended = b"# " + b" ".join(fields)
    file.truncate(size - len(last))
    file.write(mended + b"\n")
