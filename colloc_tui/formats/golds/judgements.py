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
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.labels import SPELLINGS, spelled
from colloc_tui.formats.tables.numbers import MISSING
from colloc_tui.formats.text import changed, explained
from colloc_tui.words import fold

COLUMNS = ("node", "collocate", "tp", "queue")
QUEUES = ("sample", "pool", "list")
LABELS = {True: "true", False: "false", None: "NA"}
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
    return _judgements_of(grid)


def open_log(path: Path) -> Grid | None:
    """Without a last line that was cut off, perhaps within a letter. None for other files."""
    if not path.is_file() or path.suffix.lower() in DECOMPRESSORS:
        return None  # A pipe can be read only once.
    body = _below_header(path)
    if body is None:
        return None
    # Another explorer may add to the file at any time, so only what was read must stay.
    if not (_below_header(path) or b"").startswith(body[: body.rfind(b"\n") + 1]):
        raise changed(path)
    *whole, last = body.split(b"\n")
    cells = last.split(b"\t")
    is_cut = any(queue.encode().startswith(cells[-1]) for queue in _UNFINISHED)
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
    grid = grid.without(pl.Series([not line.strip() for line in lines], dtype=pl.Boolean), "blank")
    is_remark = grid.cells["node"].str.starts_with("# ") & (grid.cells["queue"] == "")
    grid = grid.without(is_remark, "remarks")
    return (
        grid.with_facts(Fact("set aside", "the last line: unfinished"))
        if is_torn and last
        else grid
    )


def _below_header(path: Path) -> bytes | None:
    with explained(path), open_bytes(path) as raw:
        header = raw.readline(2 * len(_HEADER))
        if header.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n").replace(b'"', b"") != _HEADER:
            return None
        body = raw.read(limits.JUDGEMENT_BYTES + 1)
    if len(body) > limits.JUDGEMENT_BYTES or body.count(b"\n") > limits.JUDGEMENT_LINES:
        raise too_many_judgements(path)
    return body


def too_many_judgements(path: Path) -> InputError:
    limit = f"{limits.JUDGEMENT_LINES:,} lines and {limits.JUDGEMENT_BYTES // limits.MB} MB"
    remedy = "Without its column `queue`, it is a gold standard of any size."
    return InputError.at(path, None, f"a judgement file has at most {limit}. {remedy}")


def holds_judgements(grid: Grid) -> bool:
    return all(names.matching(grid.headers, [name]) for name in COLUMNS)


def gold_of_log(
    grid: Grid, options: GoldOptions, keep_case: bool, language: str | None = None
) -> Gold:
    for key in sorted(
        options.given().keys() - {"encoding", "sheet", "header", "complete", "scope"}
    ):
        raise grid.fault(None, f"`{key}` does not apply to a judgement file. Leave it out.")
    gold = gold_from_judgements(_judgements_of(grid), keep_case, language)
    nodes = gold.pairs["node"].unique(maintain_order=True)
    summary = f"{counted(len(grid), 'judgement')}: {gold.size:,} true of {len(gold.pairs):,} pairs"
    facts = (Fact("layout", "a judgement file"), *grid.facts, Fact("read", summary))
    gold = Gold(gold.pairs) if options.complete else gold
    parts = {n: replace(part, nodes=nodes, options=options) for n, part in gold.parts.items()}
    return replace(gold, nodes=nodes, options=options, facts=facts, parts=parts)


def _judgements_of(grid: Grid) -> pl.DataFrame:
    node, collocate, tp, queue = (grid.text(grid.column(name)) for name in COLUMNS)
    labels, queues = spelled(tp), queue.str.to_lowercase()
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
    folded = log.with_columns(fold(log[side], keep_case, language) for side in PAIR).with_row_index(
        "line"
    )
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
    parts = {"sample": Gold(sampled, "sample", logged=True)} if len(sampled) else {}
    return Gold(pairs, "selected", parts=parts, logged=True)
