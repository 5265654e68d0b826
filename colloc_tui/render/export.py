"""Writing a view in each format. Formats for programs are unrounded, under the ASCII names."""

import codecs
import io
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.render.look import Look
from colloc_tui.render.markup import latex, markdown
from colloc_tui.render.replacing import check_replaceable, exporting
from colloc_tui.render.text_table import TextTable
from colloc_tui.views.shown import Shown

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
_BATCH = 2**18
# What a spreadsheet would run as a formula, also behind apostrophes, so that it can be undone.
_FORMULA = r"^('*[=+\-@\t\r])"


def format_of(path: Path, extensions: dict[str, str]) -> str:
    if path.suffix.lower() not in extensions:
        raise InputError.at(path, None, f"name a file that ends in {', '.join(extensions)}.")
    return extensions[path.suffix.lower()]


def _delimited(frame: pl.DataFrame, pattern: str, safe: str, **options: Any) -> Iterator[bytes]:
    header = pl.DataFrame([pl.Series(name, [name]) for name in frame.columns])
    for part in (header, *frame.iter_slices(_BATCH)):
        text = io.BytesIO()
        words = pl.col(pl.String).str.replace_all(pattern, safe).replace("", None)
        part.with_columns(words).write_csv(text, include_header=False, **options)
        yield text.getvalue()


def _json(frame: pl.DataFrame) -> Iterator[bytes]:
    def member(index: int, name: str) -> pl.Expr:
        value = pl.nth(index)
        text = pl.struct(value).struct.json_encode().str.head(-1).str.slice(1)
        if not frame.dtypes[index].is_float():
            return text
        # JSON has no infinity, but parsers read 1e999 as one.
        sign = pl.when(value < 0).then(pl.lit("-")).otherwise(pl.lit(""))
        infinite = pl.lit(f"{json.dumps(name)}:") + sign + "1e999"
        return pl.when(value.is_infinite()).then(infinite).otherwise(text)

    members = pl.concat_str([member(*each) for each in enumerate(frame.columns)], separator=",")
    yield b"["
    for index, part in enumerate(frame.iter_slices(_BATCH)):
        rows = part.select(members.str.join("},\n{")).item()
        yield f"{',' * bool(index)}\n{{{rows}}}".encode()
    yield b"\n]\n"


def _parquet(frame: pl.DataFrame) -> Iterator[bytes]:
    packed = io.BytesIO()
    frame.write_parquet(packed)
    yield packed.getvalue()


def _plain(shown: Shown) -> str:
    lines = (
        "".join(s.text for s in line).rstrip() for line in TextTable(shown.table, Look()).lines()
    )
    return "\n".join([*lines, *map(Look().text, shown.notes)]) + "\n"


_FOR_PROGRAMS: dict[str, Callable[[pl.DataFrame], Iterator[bytes]]] = {
    "csv": lambda frame: _delimited(frame, _FORMULA, "'$1"),
    "tsv": lambda frame: _delimited(frame, r"[\t\r\n]", " ", separator="\t", quote_style="never"),
    "json": _json,
    "parquet": _parquet,
}
_FOR_PEOPLE = {"markdown": markdown, "latex": latex, "table": _plain}


def encode(shown: Shown, format: str) -> Iterator[bytes]:
    if format in _FOR_PEOPLE:
        return iter([_FOR_PEOPLE[format](shown).encode()])
    if format in _FOR_PROGRAMS:
        return _FOR_PROGRAMS[format](shown.table.public())
    raise InputError.unknown("format", format, TABLE_EXTENSIONS.values())


def save(shown: Shown, path: Path, format: str | None = None, force: bool = False) -> None:
    """Writes the view's table or chart, as the extension says."""
    check_replaceable(path, force)
    format = format or format_of(path, TABLE_EXTENSIONS | FIGURE_EXTENSIONS)
    if format in FIGURE_EXTENSIONS.values():
        # Imported here: matplotlib is optional, and slow to load.
        from colloc_tui.render.figure import figure_bytes

        parts = iter([figure_bytes(shown, format)])
    else:
        parts = encode(shown, format)
    with exporting(path) as file:
        # Without the mark, Excel does not take a CSV file for UTF-8.
        file.write(codecs.BOM_UTF8 if format == "csv" else b"")
        file.writelines(parts)
