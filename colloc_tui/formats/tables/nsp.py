"""Bigram counts of Text::NSP: N on the first line, then lines like `line<>of<>2 3 2`."""

import re
from dataclasses import replace

import polars as pl

from colloc_tui.formats.facts import Fact
from colloc_tui.formats.tables.grid import Grid, first, show

# statistic.pl puts a rank and a score before the counts of count.pl.
_ROW = (
    r"^(?P<node>.+?)<>(?P<collocate>.+?)<>\s*(?:\d+\s+(?P<score>\S+)\s+)?"
    r"(?P<f>\S+)\s+(?P<f1>\S+)\s+(?P<f2>\S+)\s*$"
)
# With --extended, settings come first.
_IGNORED = r"^\s*$|^@\w+\.\w+="


def recognises(lines: list[str]) -> bool:
    filled = [line for line in lines if not re.search(_IGNORED, line)][:2]
    return any(re.fullmatch(r"[^\t]+<>[^\t]+<>\s*\d[-+.\de ]*", line) for line in filled)


def read_nsp(source: str, text: str) -> Grid:
    lines = pl.Series("line", [text.removesuffix("\n")]).str.split("\n").explode()
    grid = Grid(source, lines.to_frame(), pl.int_range(1, len(lines) + 1, eager=True), "line", " ")
    grid = grid.without(lines.str.contains(_IGNORED), "blank, or the tool's settings")
    total = grid.cells["line"][0].strip()
    if total.isdecimal():
        grid = grid.without(grid.lines == grid.lines[0], "read as N")
    lines = grid.cells["line"]
    cells = lines.str.extract_groups(_ROW).struct.unnest()
    if (row := first(cells["f"].is_null() | (lines.str.count_matches("<>") > 2))) is not None:
        raise grid.fault(
            row,
            f"{show(lines[row])} is not a Text::NSP bigram such as `line<>of<>2 3 2`. Count "
            "with --ngram 2 and all marginal frequencies.",
        )
    cells = cells.drop("score") if cells["score"].is_null().all() else cells
    cells = cells.with_columns(N=pl.lit(total)) if total.isdecimal() else cells
    return replace(
        grid.with_facts(Fact("layout", "Text::NSP")),
        cells=cells,
        numbers={name: number for number, name in enumerate(cells.columns, 1)},
        headers={name: name for name in cells.columns},
    )
