"""Lists of nodes or collocates."""

from pathlib import Path

import polars as pl

from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, show
from colloc_tui.formats.tables.numbers import holds_numbers
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.formats.tables.splitting import CSV, SPACE

_HEADERS = ("node", "nodes", "collocate", "collocates", "lemma", "lemmas", "headword", "words")


def read_words(path: Path, encoding: str | None = None) -> list[str]:
    """The distinct words in file order, trimmed but otherwise as they are written."""
    grid = read_grid(path, encoding)
    words = _words(grid) if len(grid) else pl.Series(dtype=pl.String)
    listed = words.filter(words != "").unique(maintain_order=True).to_list()
    if not listed:
        raise grid.fault(None, "the list has no words. Write one on each line.")
    return listed


def _words(grid: Grid) -> pl.Series:
    headers = list(grid.columns)
    text = [header for header in headers if not holds_numbers(grid.columns[header])] or headers
    if grid.headed:
        return grid.text(next(filter(names.heads_words, text), text[0]))
    rows = pl.DataFrame([grid.text(header).replace("", None).alias(header) for header in text])
    is_ragged = rows[:, -1].has_nulls()
    if len(grid) == 1 or (grid.separator in CSV and is_ragged):
        return rows.select(pl.concat_list(pl.all()).explode()).to_series().drop_nulls()
    if grid.separator == SPACE and is_ragged:
        phrases = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)
        return _without_header(grid, rows.select(phrases).to_series())
    return _without_header(grid, grid.text(text[0]))


def _without_header(grid: Grid, words: pl.Series) -> pl.Series:
    """A single column has nothing but its first word to tell a header by."""
    top, rest = words[0], words[1:]
    if top.lower() in _HEADERS:
        return rest
    if top.lower() != "word":
        return words
    if top != "word" or (len(rest) > 2 and rest.is_sorted() and rest[0] < top):
        return rest
    raise grid.fault(
        0,
        f"{show(top)} may be a header or a word. Write `# word` for a header, or move the word "
        "further down.",
    )
