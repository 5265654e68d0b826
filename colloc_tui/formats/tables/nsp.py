"""Bigram counts of Text::NSP: N on the first line, then lines like `line<>of<>2 3 2`."""

import re
from collections.abc import Iterable

import polars as pl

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


def read_nsp(source: str, blocks: Iterable[str]) -> Grid:
    lines = pl.concat(pl.Series([block.removesuffix("\n")]).str.split("\n")[0] for block in blocks)
    grid = Grid(source, {"line": lines}, separator=" ").without(lines.str.contains(_IGNORED))
    total = grid.columns["line"][0].strip()
    if has_total := "<>" not in total:
        if not total.isdigit():
            raise grid.fault(0, f"{show(total)} is not the number of bigrams. Put N here.")
        grid = grid.without(pl.int_range(len(grid), eager=True) == 0)
    lines = grid.columns["line"]
    cells = lines.str.extract_groups(_ROW).struct.unnest()
    longer = cells["f"].is_null() | (lines.str.count_matches("<>", literal=True) > 2)
    if (row := first(longer)) is not None:
        raise grid.fault(
            row,
            f"{show(lines[row])} is not a Text::NSP bigram such as `line<>of<>2 3 2`. Count "
            "with --ngram 2 and all marginal frequencies.",
        )
    if cells["score"].null_count() == len(cells):
        cells = cells.drop("score")
    if has_total:
        cells = cells.with_columns(N=pl.lit(total))
    return Grid(source, cells.to_dict(), grid.lines, separator=" ")
