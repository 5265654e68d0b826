"""Where a command's table goes, and in which format."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rich.console import Console

from colloc_tui.cli.messages import tell
from colloc_tui.errors import InputError
from colloc_tui.render.export import TABLE_EXTENSIONS, encode, format_of, save
from colloc_tui.render.look import Look
from colloc_tui.render.replacing import check_replaceable
from colloc_tui.render.terminal import print_table
from colloc_tui.views.shown import Shown, SignNote

# Nobody reads more on a terminal, and laying them out would take minutes.
MOST_ROWS_ON_TERMINAL = 20_000


def tell_notes(shown: Shown) -> None:
    """For the formats that have no place for them."""
    for note in shown.notes:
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
        return cls(path, format or ("table" if sys.stdout.isatty() else "tsv"), force, ascii)

    def write(self, shown: Shown) -> None:
        if self.path:
            save(shown, self.path, self.format, self.force)
        elif self.format == "table":
            self._print(shown)
        else:
            sys.stdout.buffer.writelines(encode(shown, self.format))
            sys.stdout.flush()
        if self.format in ("csv", "tsv", "json", "parquet"):
            tell_notes(shown)

    def _print(self, shown: Shown) -> None:
        console, frame = Console(), shown.table.frame
        if console.is_terminal and frame.height > MOST_ROWS_ON_TERMINAL:
            note = f"The first {MOST_ROWS_ON_TERMINAL:,} of {frame.height:,} rows. -o FILE has all."
            table = replace(shown.table, frame=frame.head(MOST_ROWS_ON_TERMINAL))
            shown = replace(shown, table=table, notes=[*shown.notes, note])
        print_table(console, shown, Look.of(console, self.ascii))
