"""Writing a view, or a stream of rows, in the format that a file's name asks for."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.render.encoders import (
    FOR_PROGRAMS,
    TEXT_FORMATS,
    Frames,
    batches,
    encode_rows,
    write_parquet,
)
from colloc_tui.render.latex import latex
from colloc_tui.render.markdown import markdown
from colloc_tui.render.replacing import Destination
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.render.text_table import TextTable
from colloc_tui.views.content import ViewContent

TABLE_EXTENSIONS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".md": "markdown",
    ".tex": "latex",
    ".parquet": "parquet",
    ".txt": "table",
}
FIGURE_EXTENSIONS = {".svg": "svg", ".pdf": "pdf", ".png": "png"}


def format_of(path: Path, extensions: dict[str, str]) -> str:
    if path.suffix.lower() not in extensions:
        raise InputError.at(path, None, f"name a file that ends in {', '.join(extensions)}.")
    return extensions[path.suffix.lower()]


def _plain(content: ViewContent) -> str:
    lines = (
        "".join(s.text for s in line).rstrip()
        for line in TextTable(content.table, TerminalStyle()).lines
    )
    return "\n".join([*lines, *map(TerminalStyle().text, content.notes)]) + "\n"


_FOR_PEOPLE = {"markdown": markdown, "latex": latex, "table": _plain}


def encode(content: ViewContent, format: str) -> Iterator[bytes]:
    if format in _FOR_PEOPLE:
        return iter([_FOR_PEOPLE[format](content).encode()])
    if format in TEXT_FORMATS:
        return encode_rows(batches(content.table.public()), format)
    raise InputError.unknown("format", format, TABLE_EXTENSIONS.values())


def save(content: ViewContent, destination: Destination, format: str | None = None) -> None:
    """Writes the view's table or chart, as the extension says."""
    format = format or format_of(destination.path, TABLE_EXTENSIONS | FIGURE_EXTENSIONS)
    if format in FOR_PROGRAMS:
        save_rows(batches(content.table.public()), destination, format)
        return
    if format in FIGURE_EXTENSIONS.values():
        # Imported here: matplotlib is optional, and slow to load.
        from colloc_tui.render.figure import figure_bytes

        parts = iter([figure_bytes(content, format)])
    else:
        parts = encode(content, format)
    with destination.open() as file:
        file.writelines(parts)


def save_rows(frames: Frames, destination: Destination, format: str) -> None:
    """In a format for programs, with only a few frames in memory."""
    with destination.open() as file:
        if format == "parquet":
            write_parquet(frames, file, destination.path.resolve().parent)
        else:
            # Without the mark, Excel does not take a CSV file for UTF-8.
            file.write(codecs.BOM_UTF8 if format == "csv" else b"")
            file.writelines(encode_rows(frames, format))
