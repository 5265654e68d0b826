"""The file that the explorer appends judgements to."""

import codecs
import io
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.delimited import parse_delimited
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.labels import read_labels
from colloc_tui.formats.text import explained
from colloc_tui.words import fold

COLUMNS = ("node", "collocate", "tp", "queue")
QUEUES = ("sample", "pool", "list")
_HEADER = "\t".join(COLUMNS).encode()
_UNFINISHED = tuple(queue[:-1] for queue in QUEUES)


def read_judgements(path: Path) -> pl.DataFrame:
    """Every judgement and undo, in file order, from a file that more can be appended to."""
    with explained(path):
        if not path.stat().st_size:
            return pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String) | {"tp": pl.Boolean})
    grid = open_log(path)
    if grid is None:
        raise InputError.at(
            path,
            None,
            "this is not a judgement file, which is tab-separated UTF-8 with the header "
            f"`{' '.join(COLUMNS)}`. Save it in that form, or choose a new file.",
        )
    return judgements_of(grid)


def open_log(path: Path) -> Grid | None:
    """Without a last line that was cut off, perhaps within a letter. None for other files."""
    if path.exists() and not path.is_file():
        return None  # A pipe can be read only once.
    with explained(path), path.open("rb") as raw:
        header = raw.readline(2 * len(_HEADER))
        if header.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n").replace(b'"', b"") != _HEADER:
            return None
        content = header + raw.read()
        whole, _, last = content.rpartition(b"\n")
        cells = last.split(b"\t")
        is_cut = any(queue.encode().startswith(cells[-1]) for queue in _UNFINISHED)
        if whole and (len(cells) < len(COLUMNS) or is_cut):
            content = whole
        return parse_delimited(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig"), path)


def holds_judgements(grid: Grid) -> bool:
    return all(names.find(list(grid.columns), name) for name in COLUMNS)


def judgements_of(grid: Grid) -> pl.DataFrame:
    node, collocate, tp, queue = (names.find(list(grid.columns), name) or "" for name in COLUMNS)
    grid.refuse_long_rows()
    queues = grid.text(queue).str.to_lowercase()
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
        return Gold(pairs, "sample", logged=True)
    sampled = pairs.filter(standing["sampled"])
    sample = Gold(sampled, "sample", logged=True) if len(sampled) else None
    return Gold(pairs, "selected", sample=sample, logged=True)
