"""Writing a view, or a stream of rows, in the format that a file's name asks for."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.printing import printable
from colloc_tui.render.encoders import (
    FOR_PROGRAMS,
    TEXT_FORMATS,
    Frames,
    batches,
    encode_rows,
    write_parquet,
)
from colloc_tui.render.look import Look
from colloc_tui.render.markdown import markdown
from colloc_tui.render.replacing import Destination
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.render.text_table import TextTable
from colloc_tui.render.workbook import write_workbook
from colloc_tui.views.content import ViewContent
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

TABLE_EXTENSIONS = {
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".tsv": "tsv",
    ".json": "json",
    ".md": "markdown",
    ".tex": "latex",
    ".parquet": "parquet",
    ".txt": "table",
    ".html": "html",
}
FIGURE_EXTENSIONS = {".svg": "svg", ".pdf": "pdf", ".png": "png"}
TEXT_EXTENSIONS = {
    name: kind for name, kind in TABLE_EXTENSIONS.items() if kind not in FOR_PROGRAMS
}
_USUAL = Look()


def format_of(path: Path, extensions: dict[str, str]) -> str:
    if path.suffix.lower() not in extensions:
        raise InputError.at(path, None, f"name a file that ends in {', '.join(extensions)}.")
    return extensions[path.suffix.lower()]


def plain(content: ViewContent) -> str:
    parts = list(map(printable, content.text))
    if content.table.columns:
        lines = TextTable(content.table, TerminalStyle()).plain_lines()
        parts.append("\n".join([*lines, *map(printable, content.notes)]))
    return "\n\n".join(parts) + "\n"


def encode(
    content: ViewContent, format: str, selection: Selection | None = None, look: Look = _USUAL
) -> Iterator[bytes]:
    """The `selection`, as `show` has understood it, gives a caption its setting."""
    if format in TEXT_FORMATS:
        return encode_rows(batches(content.table.public()), format)
    # Imported here: the formats for print are slow to load, and matplotlib is optional.
    if format in FIGURE_EXTENSIONS.values():
        from colloc_tui.render.figure import figure_bytes

        return iter([figure_bytes(content, selection or Selection(), look, format)])
    if format == "latex":
        from colloc_tui.render.latex import latex

        return iter([latex(content, selection, look.title).encode()])
    if format == "html":
        from colloc_tui.render.html import view_page

        return iter([view_page(content, selection, look).encode()])
    if format in ("markdown", "table"):
        return iter([(markdown if format == "markdown" else plain)(content).encode()])
    raise InputError.unknown("format", format, TABLE_EXTENSIONS.values())


def encode_study(results: OpenResults, selection: Selection) -> bytes:
    """The page on a whole study."""
    from colloc_tui.render import html
    from colloc_tui.views.study_page import study_page

    return html.study_page(study_page(results, selection)).encode()


def save(
    content: ViewContent,
    destination: Destination,
    format: str | None = None,
    selection: Selection | None = None,
    look: Look = _USUAL,
) -> None:
    """Writes the view's table or chart, as the extension says."""
    format = format or format_of(destination.path, TABLE_EXTENSIONS | FIGURE_EXTENSIONS)
    if format in FOR_PROGRAMS:
        about = [content.setting, content.status, *content.text, *content.notes]
        notes = [printable(note) for note in about if note]
        save_rows(batches(content.table.public()), destination, format, notes)
        return
    parts = encode(content, format, selection, look)
    with destination.open() as file:
        file.writelines(parts)


def refuse_useless(format: str, size: object, title: bool, show: object) -> None:
    is_figure = format in FIGURE_EXTENSIONS.values()
    if size is not None and not is_figure:
        raise InputError("--size can do nothing: it is for an .svg, .pdf or .png file.")
    if not title and not (is_figure or format in ("latex", "html")):
        raise InputError("--no-title can do nothing: it is for figures, LaTeX and HTML.")
    if show and is_figure:
        raise InputError("--show can do nothing: it chooses the columns of a table.")


def refuse_for_study(title: bool, show: object) -> None:
    if show or not title:
        flag = "--show" if show else "--no-title"
        raise InputError(f"{flag} can do nothing on the page of a whole study. Add --view.")


def save_rows(
    frames: Frames, destination: Destination, format: str, notes: Sequence[str] = ()
) -> None:
    """In a format for programs. Only a workbook has `notes`, and all its frames in memory."""
    with destination.open() as file:
        if format == "parquet":
            write_parquet(frames, file)
        elif format == "xlsx":
            write_workbook(frames, file, notes)
        else:
            # Without the mark, Excel does not take a CSV file for UTF-8.
            file.write(codecs.BOM_UTF8 if format == "csv" else b"")
            file.writelines(encode_rows(frames, format))
