"""Where a command's table goes, and in which format."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import click
import polars as pl
from rich.console import Console

from colloc_tui.cli.messages import clear_bars, pulsing, tell, waiting
from colloc_tui.cli.stdout import require_stdout, send
from colloc_tui.errors import InputError
from colloc_tui.render.encoders import FOR_PROGRAMS, encode_rows
from colloc_tui.render.export import (
    FIGURE_EXTENSIONS,
    TABLE_EXTENSIONS,
    encode,
    format_of,
    save,
    save_rows,
)
from colloc_tui.render.look import Look
from colloc_tui.render.replacing import Destination
from colloc_tui.render.terminal import print_table, print_text
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.study.files_read import note_read, recording
from colloc_tui.views.content import SignNote, ViewContent, plain_table
from colloc_tui.views.keywords import for_export
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

# Nobody reads more on a terminal, and laying them out would take minutes.
MOST_ROWS_ON_TERMINAL = 20_000


def _tell_notes(notes: Iterable[str]) -> None:
    """For the formats that have no place for them."""
    for note in notes:
        if not isinstance(note, SignNote):
            tell(note)


@dataclass(frozen=True)
class Output:
    file: Destination | None
    format: str
    ascii: bool = False
    look: Look = field(default_factory=Look)

    @classmethod
    def taken_from(
        cls, options: dict[str, Any], extensions: dict[str, str] = TABLE_EXTENSIONS
    ) -> "Output":
        """Takes its flags out of a command's options, and checks them before any long work."""
        path, format, force, ascii = (
            options.pop(n) for n in ("output", "format", "force", "ascii")
        )
        if path == Path("-"):
            path = None
        if force and not path:
            raise InputError("--force can do nothing: it is for a file that -o names.")
        if path:
            format = format or format_of(path, extensions)
            return cls(_destination(path, force), format, ascii)
        require_stdout()
        return cls(None, format or ("table" if sys.stdout.isatty() else "tsv"), ascii)

    @classmethod
    def for_chart(cls, path: Path, force: bool, look: Look) -> "Output":
        format = format_of(path, FIGURE_EXTENSIONS)
        return cls(_destination(path, force), format, look=look)

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    def of_results(self, results: OpenResults) -> "Output":
        """Also spares the files that these results know of."""
        if not (file := self.file):
            return self
        file = Destination.of(file.path, file.force, file.inputs, results)
        file.check()
        return replace(self, file=file)

    def completing(self, selection: Selection) -> Selection:
        return for_export(selection, self.format) if self.file else selection

    def write(self, content: ViewContent, selection: Selection | None = None) -> None:
        with waiting(self._label):
            if self.file:
                save(content, self.file, self.format, selection, self.look)
            elif self.format == "table":
                self._print(content, content.table.frame.height)
            else:
                send(encode(content, self.format, selection, self.look), self.format == "json")
        if self.format in (*FOR_PROGRAMS, *FIGURE_EXTENSIONS.values()):
            _tell_notes(content.notes)

    def write_text(self, content: ViewContent) -> None:
        """Only the paragraphs, to stdout."""
        console = Console()
        clear_bars()
        if sys.stdout.isatty():
            print_text(console, content.text, TerminalStyle.of(console, self.ascii))
        else:
            paragraphs = map(TerminalStyle(self.ascii).text, content.text)
            send([("\n\n".join(paragraphs) + "\n").encode()])
        _tell_notes(content.notes)

    def write_bytes(self, data: bytes) -> None:
        if not self.file:
            send([data])
            return
        with self.file.open() as file:
            file.write(data)

    def write_batches(self, frames: Iterator[pl.DataFrame], notes: list[str]) -> None:
        """Frames of one schema, at least one. `notes` is read once they are exhausted.

        Nothing is written before the first frame is there, so its maker may still ask or refuse.
        """
        frames = chain([next(frames)], frames)
        if self.format in FOR_PROGRAMS:
            # Only the maker of the frames knows how far it is.
            with pulsing(self._label):
                if self.file:
                    save_rows(frames, self.file, self.format, notes)
                else:
                    send(encode_rows(frames, self.format), self.format == "json")
            _tell_notes(notes)
        elif self.is_table_on_terminal:
            head, height = _head_and_height(frames)
            with waiting(self._label):
                self._print(ViewContent(plain_table(head), notes=notes), height)
        else:
            self.write(ViewContent(plain_table(pl.concat(frames)), notes=notes))

    @property
    def _label(self) -> str:
        return f"Writing {self.path.name}" if self.path else "Writing"

    @property
    def is_table_on_terminal(self) -> bool:
        return not self.file and self.format == "table" and sys.stdout.isatty()

    def _print(self, content: ViewContent, height: int) -> None:
        if self.is_table_on_terminal and height > MOST_ROWS_ON_TERMINAL:
            note = f"The first {MOST_ROWS_ON_TERMINAL:,} of {height:,} rows. -o FILE has all."
            table = replace(content.table, frame=content.table.frame.head(MOST_ROWS_ON_TERMINAL))
            content = replace(content, table=table, notes=[*content.notes, note])
        console = Console()
        print_table(
            console, content, TerminalStyle.of(console, self.ascii), before_printing=clear_bars
        )


def _destination(path: Path, force: bool) -> Destination:
    """Its inputs are the files that the command names, and those that it goes on to read."""
    command = click.get_current_context()
    inputs = command.with_resource(recording())
    for name, value in command.params.items():
        for each in value if isinstance(value, tuple) else [value]:
            if name == "gold" or (name != "output" and isinstance(each, Path)):
                note_read(Path(each))
    destination = Destination(path, force, inputs)
    destination.check()
    return destination


def _head_and_height(frames: Iterator[pl.DataFrame]) -> tuple[pl.DataFrame, int]:
    """The rows that a terminal gets, and how many there are in all."""
    kept, height = [], 0
    for frame in frames:
        if height < MOST_ROWS_ON_TERMINAL:
            kept.append(frame.head(MOST_ROWS_ON_TERMINAL - height))
        height += frame.height
    return pl.concat(kept), height
