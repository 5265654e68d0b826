"""Lists of nodes or collocates."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, show
from colloc_tui.formats.tables.numbers import holds_numbers
from colloc_tui.formats.tables.parsing import CSV
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.questions import Choice

_NO_OPTIONS = FileOptions()


@dataclass(frozen=True)
class WordList:
    """The distinct words in file order, trimmed but otherwise as they are written."""

    words: list[str]
    source: str = ""
    facts: tuple[Fact, ...] = ()


def read_words(path: Path, options: FileOptions = _NO_OPTIONS) -> WordList:
    grid = read_grid(path, options, needs_header=False)
    if not len(grid):
        raise grid.fault(None, "the list has no words. Write one on each line.")
    columns = _word_columns(grid, options)
    if not grid.headers and options.header is None and len(columns) == 1:
        grid = _without_header(grid, columns[0])
    words = pl.select(pl.concat_list(map(grid.text, columns)).explode()).to_series()
    if grid.separator == "" and len(grid) == 1:
        words = words.str.extract_all(r"\S+").explode()
    elif grid.separator == "":
        words = _without_counts(words)
    listed = words.filter(words != "").unique(maintain_order=True).to_list()
    facts = (*grid.facts, *grid.column_facts(dict.fromkeys(columns, "words")))
    summary = Fact("read", f"{counted(len(listed), 'word')}: {', '.join(listed[:5])}")
    return WordList(listed, path.name, (*facts, summary))


def _word_columns(grid: Grid, options: FileOptions) -> list[str]:
    if options.columns.keys() - {"word"}:
        raise grid.fault(None, "the column of a word list has the role `word`, as in word=2.")
    if options.columns:
        return [grid.column(name) for name in options.columns["word"]]
    text = [name for name in grid.columns if not holds_numbers(grid.cells[name])] or grid.columns
    named = names.matching(grid.headers, [*names.COLLOCATE, *names.NODE, *names.WORD])
    if len(named) == 1 or len(text) == 1:
        return named if len(named) == 1 else text
    # Words that run on between commas are all different, as a column of tags is not.
    cells = pl.concat(map(grid.text, text)).replace("", None).drop_nulls()
    if not grid.headers and (len(grid) == 1 or (grid.separator in CSV and cells.is_unique().all())):
        return grid.columns
    choices = [
        Choice(f"Only {grid.title(name)}", {"columns": {"word": grid.reference(name)}})
        for name in text[:5]
    ]
    choices.append(Choice("All", {"columns": {"word": [grid.numbers[name] for name in text]}}))
    raise grid.question("several columns may hold the words.", choices)


def _without_header(grid: Grid, column: str) -> Grid:
    """In a single column, only the first word can show that there is a header."""
    top = grid.text(column)[0]
    if top == "word":
        raise grid.question(
            f"the first line, {show(top)}, may be a header or a word.",
            [Choice("A header", {"header": grid.lines[0]}), Choice("A word", {"header": 0})],
        )
    is_header = top.lower() == "word" and len(grid) > 1
    return grid.without(grid.lines == grid.lines[0], "a header") if is_header else grid


def _without_counts(lines: pl.Series) -> pl.Series:
    """A frequency list has a number before or after every word."""
    for number in (r'^"?\d+"?\s+', r"\s+\d+$"):
        if lines.str.contains(number).all():
            return lines.str.replace(number, "").str.strip_chars('"')
    return lines
