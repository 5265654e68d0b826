"""Where a command's table goes, and in which format."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl
from rich.console import Console

from colloc_tui.cli.messages import clear_bars, tell, waiting
from colloc_tui.cli.stdout import require_stdout, send
from colloc_tui.errors import InputError
from colloc_tui.render.encoders import FOR_PROGRAMS, encode_rows
from colloc_tui.render.export import TABLE_EXTENSIONS, encode, format_of, save, save_rows
from colloc_tui.render.look import Look
from colloc_tui.render.replacing import check_replaceable
from colloc_tui.render.terminal import print_table
from colloc_tui.views.shown import Shown, SignNote, plain_table

# Nobody reads more on a terminal, and laying them out would take minutes.
MOST_ROWS_ON_TERMINAL = 20_000


def tell_notes(notes: Iterable[str]) -> None:
    """For the formats that have no place for them."""
    for note in notes:
        if not isinstance(note, SignNote):
            tell(note)


@dataclass(frozen=True)
class Output:
    path: Path | None
    format: str
    force: bool
    ascii: bool

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Output":
        """Takes its flags out of a command's options, and checks them before any long work."""
        path, format, force, ascii = (
            options.pop(n) for n in ("output", "format", "force", "ascii")
        )
        if path == Path("-"):
            path = None
        if force and not path:
            raise InputError("--force can do nothing: it is for a file that -o names.")
        if path:
            format = format or format_of(path, TABLE_EXTENSIONS)
            check_replaceable(path, force)
        else:
            require_stdout()
        return cls(path, format or ("table" if sys.stdout.isatty() else "tsv"), force, ascii)

    def write(self, shown: Shown) -> None:
        with waiting(self._label):
            if self.path:
                save(shown, self.path, self.format, self.force)
            elif self.format == "table":
                self._print(shown, shown.table.frame.height)
            else:
                send(encode(shown, self.format), self.format == "json")
        if self.format in FOR_PROGRAMS:
            tell_notes(shown.notes)

    def write_batches(self, frames: Iterator[pl.DataFrame], notes: list[str]) -> None:
        """Frames of one schema, at least one. `notes` is read once they are exhausted.

        Nothing is written before the first frame is there, so its maker may still ask or refuse.
        """
        frames = chain([next(frames)], frames)
        if self.format in FOR_PROGRAMS:
            with waiting(self._label):
                if self.path:
                    save_rows(frames, self.path, self.format, self.force)
                else:
                    send(encode_rows(frames, self.format), self.format == "json")
            tell_notes(notes)
        elif self._is_table_on_terminal:
            head, height = _head_and_height(frames)
            with waiting(self._label):
                self._print(Shown(plain_table(head), notes=notes), height)
        else:
            self.write(Shown(plain_table(pl.concat(frames)), notes=notes))

    @property
    def _label(self) -> str:
        return f"Writing {self.path.name}" if self.path else "Writing"

    @property
    def _is_table_on_terminal(self) -> bool:
        return not self.path and self.format == "table" and sys.stdout.isatty()

    def _print(self, shown: Shown, height: int) -> None:
        if self._is_table_on_terminal and height > MOST_ROWS_ON_TERMINAL:
            note = f"The first {MOST_ROWS_ON_TERMINAL:,} of {height:,} rows. -o FILE has all."
            table = replace(shown.table, frame=shown.table.frame.head(MOST_ROWS_ON_TERMINAL))
            shown = replace(shown, table=table, notes=[*shown.notes, note])
        console = Console()
        print_table(console, shown, Look.of(console, self.ascii), before_printing=clear_bars)


def _head_and_height(frames: Iterator[pl.DataFrame]) -> tuple[pl.DataFrame, int]:
    """The rows that a terminal gets, and how many there are in all."""
    kept, height = [], 0
    for frame in frames:
        if height < MOST_ROWS_ON_TERMINAL:
            kept.append(frame.head(MOST_ROWS_ON_TERMINAL - height))
        height += frame.height
    return pl.concat(kept), height
