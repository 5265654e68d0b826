"""Lists of nodes or collocates."""

import io
import re
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.delimited import parse_delimited
from colloc_tui.formats.tables.grid import Grid
from colloc_tui.formats.tables.header import COMMENT, SAMPLE, find_start
from colloc_tui.formats.tables.numbers import holds_numbers
from colloc_tui.formats.tables.sources import PARQUET, WORKBOOKS, read_grid
from colloc_tui.formats.tables.splitting import (
    COLON,
    CSV,
    SPACE,
    choose_separator,
    quotes_all_text,
    strip_quotes,
)
from colloc_tui.formats.text import extension, open_text

_HEADERS = ("node", "nodes", "collocate", "collocates", "lemma", "lemmas", "headword", "words")


def read_words(path: Path, encoding: str | None = None) -> list[str]:
    """The distinct words in file order, trimmed but otherwise as they are written."""
    if extension(path) in (*PARQUET, *WORKBOOKS):
        words = _from_grid(read_grid(path))
    else:
        with open_text(path, encoding) as text:
            words = _from_text(text.read(), path)
    listed = words.filter(words != "").unique(maintain_order=True).to_list()
    if not listed:
        raise InputError.at(path, None, "the list has no words. Write one on each line.")
    return listed


def _from_text(content: str, path: Path) -> pl.Series:
    lines = pl.Series(content.split("\n"))
    lines = lines.filter(~lines.str.contains(f"{COMMENT}|^##+$"))
    filled = lines.filter(lines.str.strip_chars() != "")
    if filled.is_empty():
        return filled
    if len(filled) == 1 and "\0" not in content:
        between = r"[,;\t]" if re.search(r"\w[,;\t]", filled[0]) else r"\s"
        return _unquoted(pl.Series(re.split(between, filled[0])).str.strip_chars())
    sample = filled.gather_every(len(filled) // SAMPLE + 1).to_list()
    if choose_separator(sample, ()) not in (SPACE, COLON) or "\0" in content:
        return _from_grid(parse_delimited(io.StringIO(content), path))

    lines = lines.str.strip_chars()
    lines = lines[find_start([[line] for line in lines.head(SAMPLE)]).row :]
    words = _without_counts(lines.filter(lines != ""))
    return _without_header(_unquoted(words), str(path))


def _unquoted(words: pl.Series) -> pl.Series:
    all_quoted = quotes_all_text(words.head(SAMPLE).to_list(), "\n")
    return strip_quotes(words.to_frame("word"), all_quoted).to_series().str.strip_chars()


def _without_counts(lines: pl.Series) -> pl.Series:
    """A frequency list has a number before or after each word, and perhaps a header."""
    for number in (r'^"?\d+"?\s+', r"\s+\d+$"):
        counted = lines.str.contains(number)
        is_header = any(names.heads_words(word) for word in lines[0].split()) or lines[0] == '"x"'
        if len(lines) > 1 and counted[1:].all() and (counted[0] or is_header):
            return lines.filter(counted).str.replace(number, "")
    return lines


def _from_grid(grid: Grid) -> pl.Series:
    if not len(grid):
        return pl.Series(dtype=pl.String)
    headers = list(grid.columns)
    text = [header for header in headers if not holds_numbers(grid.columns[header])] or headers
    if grid.headed:
        return grid.text(next(filter(names.heads_words, text), text[0]))
    rows = pl.DataFrame([grid.text(header).alias(header) for header in text])
    # Running on over its lines, a list has no column that is full.
    if len(grid) == 1 or (grid.separator in CSV and len(text) > 2 and (rows[:, -1] == "").any()):
        return rows.select(pl.concat_list(pl.all()).explode()).to_series()
    return _without_header(rows[:, 0], grid.source)


def _without_header(words: pl.Series, source: str) -> pl.Series:
    """A single column has nothing but its first word to tell a header by."""
    top, rest = words[0], words[1:]
    if top.lower() in _HEADERS:
        return rest
    if top.lower() != "word":
        return words
    if top != "word" or (len(rest) > 2 and rest.is_sorted() and rest[0] < top):
        return rest
    raise InputError.at(
        source,
        None,
        "the first line, 'word', may be a header or a word. Write `# word` for a header, or move "
        "the word further down.",
    )
