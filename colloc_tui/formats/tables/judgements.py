"""The file that the explorer appends judgements to."""

from pathlib import Path

import polars as pl

from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.labels import read_labels
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.formats.text import open_text
from colloc_tui.words import fold

COLUMNS = ("node", "collocate", "tp", "queue")
QUEUES = ("sample", "pool", "list")
_SCHEMA = {"node": pl.String, "collocate": pl.String, "tp": pl.Boolean, "queue": pl.String}


def read_judgements(path: Path) -> pl.DataFrame:
    """Every judgement and undo, in file order. An empty file has none."""
    with open_text(path) as text:
        if not text.buffer.peek(1):  # type: ignore[attr-defined]
            return pl.DataFrame(schema=_SCHEMA)
    grid = read_grid(path)
    if not holds_judgements(grid):
        raise grid.fault(
            None,
            f"this is not a judgement file, whose header is `{' '.join(COLUMNS)}`. Choose another "
            "file, or a new name.",
        )
    return judgements_of(grid)


def holds_judgements(grid: Grid) -> bool:
    return all(names.find(list(grid.columns), name) for name in COLUMNS)


def judgements_of(grid: Grid) -> pl.DataFrame:
    node, collocate, tp, queue = (names.find(list(grid.columns), name) or "" for name in COLUMNS)
    grid.refuse_long_rows()
    queues = grid.text(queue).str.to_lowercase()
    # A write that was cut off leaves a line that ends before its queue does.
    starts = [name[:length] for name in QUEUES for length in range(len(name))]
    is_last = pl.int_range(len(grid), eager=True) == len(grid) - 1
    torn = is_last & queues.is_in(starts) & (grid.separator == "\t")
    grid, queues = grid.without(torn), queues.filter(~torn)
    if (row := first(~queues.is_in(QUEUES))) is not None:
        raise grid.fault(
            row,
            f"the queue is {show(queues[row])}. Write one of {', '.join(QUEUES)}, or remove the "
            "row.",
        )
    words = {"node": grid.text(node), "collocate": grid.text(collocate)}
    # A node is empty where the judged table has one column of words.
    grid.refuse_broken_words("collocate", words["collocate"])
    return pl.DataFrame({**words, "tp": read_labels(grid, tp), "queue": queues})


def gold_from_judgements(log: pl.DataFrame, keep_case: bool) -> Gold:
    """The last line for a pair stands, and an undo cancels all lines before it."""
    folded = log.with_columns(fold(log[side], keep_case) for side in PAIR).with_row_index("line")
    line, tp = pl.col("line"), pl.col("tp")
    last_undo = line.filter(tp.is_null()).max().cast(pl.Int64).fill_null(-1)
    standing = (
        folded.filter(line > last_undo.over(PAIR))
        .group_by(PAIR)
        .agg(tp.sort_by(line).last(), sampled=(pl.col("queue") == "sample").any())
        .sort(PAIR)
    )
    pairs = standing.drop("sampled")
    if standing["sampled"].all():
        return Gold(pairs, "sample")
    sampled = pairs.filter(standing["sampled"])
    return Gold(pairs, "selected", sample=Gold(sampled, "sample") if len(sampled) else None)
