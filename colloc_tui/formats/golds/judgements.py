"""The file that the explorer appends judgements to. Its lines have a fixed form, unquoted."""

import codecs
import csv
from dataclasses import replace
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.compression import DECOMPRESSORS, open_bytes
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.options import GoldOptions
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.labels import SPELLINGS, normalised
from colloc_tui.formats.tables.numbers import MISSING
from colloc_tui.formats.text import file_errors
from colloc_tui.stamps import changed
from colloc_tui.words import fold

COLUMNS = ("node", "collocate", "tp", "queue")
QUEUES = ("sample", "pool", "list")
LABELS = {True: "true", False: "false", None: "NA"}
HEADER = "\t".join(COLUMNS).encode()


def read_judgements(path: Path) -> pl.DataFrame:
    """Every judgement and undo, in file order, from a file that more can be appended to."""
    with file_errors(path):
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
    return _judgements_of(grid)


def open_log(path: Path) -> Grid | None:
    """Without a last line that was cut off, perhaps within a letter. None for other files."""
    if not path.is_file() or path.suffix.lower() in DECOMPRESSORS:
        return None  # A pipe can be read only once.
    body = _below_header(path)
    if body is None:
        return None
    # Another explorer may add to the file at any time, so only the lines read must be unchanged.
    if not (_below_header(path) or b"").startswith(body[: body.rfind(b"\n") + 1]):
        raise changed(path)
    *whole, last = body.split(b"\n")
    cells = last.split(b"\t")
    is_cut = any(queue[:-1].encode().startswith(cells[-1]) for queue in QUEUES)
    is_torn = len(cells) < len(COLUMNS) or is_cut
    try:
        lines = [line.decode().rstrip("\r") for line in (whole if is_torn else [*whole, last])]
    except UnicodeDecodeError:
        return None  # Saved in another encoding, it is read like any gold standard.
    rows = [line.split("\t") for line in lines]
    # A spreadsheet that saves the file spells the labels its own way, and quotes as it does in CSV.
    foreign = [n for n, row in enumerate(rows, 1) if len(row) > 3 and row[2] not in LABELS.values()]
    for at in range(max(foreign, default=0)):
        if '"' in lines[at] and not any(c.count('"') % 2 for c in rows[at]):
            rows[at] = next(csv.reader([lines[at]], delimiter="\t"))
    cells_of_rows = [(*[*row, "", ""][:3], "\t".join(row[3:])) for row in rows]
    frame = pl.DataFrame(cells_of_rows, dict.fromkeys(COLUMNS, pl.String), orient="row")
    numbers = pl.int_range(2, len(rows) + 2, eager=True)
    grid = Grid(str(path), frame, numbers, "line", "\t", headers={name: name for name in COLUMNS})
    is_blank = pl.Series([not line.strip() for line in lines], dtype=pl.Boolean)
    grid = grid.without(is_blank, "blank", quoted=False)
    is_remark = grid.cells["node"].str.starts_with("# ") & (grid.cells["queue"] == "")
    grid = grid.without(is_remark, "remarks")
    if is_torn and last:
        return grid.with_facts(Fact("set aside", "the last line: unfinished"))
    return grid


def _below_header(path: Path) -> bytes | None:
    with file_errors(path), open_bytes(path) as raw:
        header = raw.readline(2 * len(HEADER))
        if header.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n").replace(b'"', b"") != HEADER:
            return None
        body = raw.read(limits.JUDGEMENT_BYTES + 1)
    if len(body) > limits.JUDGEMENT_BYTES or body.count(b"\n") > limits.JUDGEMENT_LINES:
        raise too_many_judgements(path)
    return body


def too_many_judgements(path: Path) -> InputError:
    limit = f"{limits.JUDGEMENT_LINES:,} lines and {limits.JUDGEMENT_BYTES // limits.MB} MB"
    remedy = "Without its column `queue`, it is a gold standard of any size."
    return InputError.at(path, None, f"a judgement file has at most {limit}. {remedy}")


def gold_of_log(
    grid: Grid, options: GoldOptions, keep_case: bool, language: str | None = None
) -> Gold:
    if keys := options.given().keys() - {"encoding", "sheet", "header", "complete", "scope"}:
        raise grid.fault(None, f"`{min(keys)}` does not apply to a judgement file. Leave it out.")
    gold = gold_from_judgements(_judgements_of(grid), keep_case, language)
    nodes = gold.pairs["node"].unique(maintain_order=True)
    summary = f"{counted(len(grid), 'judgement')}: {gold.size:,} true of {len(gold.pairs):,} pairs"
    facts = (Fact("layout", "a judgement file"), *grid.facts, Fact("read", summary))
    gold = Gold(gold.pairs) if options.complete else gold
    parts = {n: replace(part, nodes=nodes, options=options) for n, part in gold.parts.items()}
    return replace(gold, nodes=nodes, options=options, facts=facts, parts=parts)


def _judgements_of(grid: Grid) -> pl.DataFrame:
    node, collocate, tp, queue = (grid.text(grid.column(name)) for name in COLUMNS)
    labels, queues = normalised(tp), queue.str.to_lowercase()
    faults = {
        "the collocate": (collocate, collocate == "", "Fill it in"),
        "the label": (tp, ~labels.is_in([*SPELLINGS, *MISSING]), "Write true, false or NA"),
        "the queue": (queue, ~queues.is_in(QUEUES), f"Write one of {', '.join(QUEUES)}"),
    }
    for what, (cells, wrong, remedy) in faults.items():
        if (row := first(wrong)) is not None:
            raise grid.fault(row, f"{what} is {show(cells[row])}. {remedy}, or remove the row.")
    meanings = labels.replace_strict(SPELLINGS, default=None, return_dtype=pl.Boolean)
    return pl.DataFrame({"node": node, "collocate": collocate, "tp": meanings, "queue": queues})


def gold_from_judgements(log: pl.DataFrame, keep_case: bool, language: str | None = None) -> Gold:
    """The last line for a pair stands, and an undo cancels all lines before it."""
    folded = log.with_columns(fold(log[side], keep_case, language) for side in PAIR)
    line, tp = pl.col("line"), pl.col("tp")
    last_undo = line.filter(tp.is_null()).max().cast(pl.Int64).fill_null(-1)
    standing = (
        folded.with_row_index("line")
        .filter(line > last_undo.over(PAIR))
        .group_by(PAIR)
        .agg(tp.sort_by(line).last(), sampled=(pl.col("queue") == "sample").any())
        .sort(PAIR)
    )
    pairs = standing.drop("sampled")
    if standing["sampled"].all():
        return Gold(pairs, "sample", logged=True)
    sampled = pairs.filter(standing["sampled"])
    parts = {"sample": Gold(sampled, "sample", logged=True)} if len(sampled) else {}
    return Gold(pairs, "selected", parts=parts, logged=True)
