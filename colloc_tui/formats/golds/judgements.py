"""Judgement files, whose lines have a fixed form and no quoting, and sheets that were filled in."""

import codecs
import csv
from dataclasses import replace
from pathlib import Path
from typing import Literal

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats import draws, limits
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.compression import DECOMPRESSORS, open_bytes
from colloc_tui.formats.draws import QUEUES
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.golds import judges
from colloc_tui.formats.options import GoldOptions
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.labels import SPELLINGS, normalised
from colloc_tui.formats.tables.numbers import MISSING
from colloc_tui.formats.text import file_errors
from colloc_tui.stamps import changed

UNSURE: Literal["unsure"] = "unsure"
Answer = bool | Literal["unsure"] | None  # None takes an answer back
# Any judgement file or sheet has these columns. Files of release 0.2.0 and earlier have no others.
NEEDED = ("node", "collocate", "tp", "queue")
COLUMNS = (*NEEDED, "judge", "time", "note", "draw")
LABELS: dict[Answer, str] = {True: "true", False: "false", UNSURE: UNSURE, None: "NA"}
HEADERS = {"\t".join(columns).encode(): columns for columns in (NEEDED, COLUMNS)}
_DOUBTS = (UNSURE, "?", "maybe")


def read_judgements(path: Path) -> pl.DataFrame:
    """Every judgement and undo, in file order, from a file that more can be appended to."""
    with file_errors(path):
        grid = open_log(path) if path.stat().st_size else _grid(str(path), NEEDED, [])
    if grid is None:
        raise InputError.at(
            path,
            None,
            "this is not a judgement file, which is tab-separated UTF-8 with the header "
            f"`{' '.join(COLUMNS)}`. Save it in that form, or choose a new file.",
        )
    return _judgements_of(grid)


def is_whole(cells: list[bytes], columns: tuple[str, ...]) -> bool:
    """Whether a last line without a line break has all that was meant to be written."""
    if len(cells) < len(columns):
        return False
    if columns == NEEDED:
        return not any(queue[:-1].encode().startswith(cells[-1]) for queue in QUEUES)
    record = cells[-1].decode(errors="replace").strip('" \r')
    return not draws.parts_of(pl.Series([record]))["draw"].has_nulls()


def _grid(source: str, columns: tuple[str, ...], rows: list[list[str]]) -> Grid:
    last = len(columns) - 1
    cells = [(*[*row, *[""] * last][:last], "\t".join(row[last:])) for row in rows]
    frame = pl.DataFrame(cells, dict.fromkeys(columns, pl.String), orient="row")
    numbers = pl.int_range(2, len(rows) + 2, eager=True)
    return Grid(source, frame, numbers, "line", "\t", headers={name: name for name in columns})


def open_log(path: Path) -> Grid | None:
    """Without a last line that was cut off, perhaps within a letter. None for other files."""
    if not path.is_file() or path.suffix.lower() in DECOMPRESSORS:
        return None  # A pipe can be read only once.
    columns, body = _header_and_body(path)
    if not columns:
        return None
    # Another explorer may add to the file at any time, so only the lines read must be unchanged.
    if not _header_and_body(path)[1].startswith(body[: body.rfind(b"\n") + 1]):
        raise changed(path)
    *whole, last = body.split(b"\n")
    is_torn = not is_whole(last.split(b"\t"), columns)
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
    grid = _grid(str(path), columns, rows)
    is_blank = pl.Series([not line.strip() for line in lines], dtype=pl.Boolean)
    grid = grid.without(is_blank, "blank", quoted=False)
    is_remark = grid.cells["node"].str.starts_with("# ") & (grid.cells["queue"] == "")
    grid = grid.without(is_remark, "remarks")
    if is_torn and last:
        return grid.with_facts(Fact("set aside", "the last line: unfinished"))
    return grid


def _header_and_body(path: Path) -> tuple[tuple[str, ...], bytes]:
    with file_errors(path), open_bytes(path) as raw:
        header = raw.readline(200).removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n").replace(b'"', b"")
        if header not in HEADERS:
            return (), b""
        body = raw.read(limits.JUDGEMENT_BYTES + 1)
    if len(body) > limits.JUDGEMENT_BYTES or body.count(b"\n") > limits.JUDGEMENT_LINES:
        raise too_many_judgements(path)
    return HEADERS[header], body


def too_many_judgements(path: Path) -> InputError:
    limit = f"{limits.JUDGEMENT_LINES:,} lines and {limits.JUDGEMENT_BYTES // limits.MB} MB"
    remedy = "Without its column `queue`, it is a gold standard of any size."
    return InputError.at(path, None, f"a judgement file has at most {limit}. {remedy}")


def gold_of_log(
    grid: Grid, options: GoldOptions, keep_case: bool, language: str | None = None
) -> Gold:
    if keys := options.given().keys() - {"encoding", "sheet", "header", "complete", "scope"}:
        raise grid.fault(None, f"`{min(keys)}` does not apply to a judgement file. Leave it out.")
    lines = _judgements_of(grid)
    if options.complete is None:
        _refuse_ticks(grid, lines)
    gold = judges.gold_of_judges(judges.folded(lines, keep_case, language))
    nodes = gold.pairs["node"].unique(maintain_order=True)
    judged = counted(lines["tp"].count(), "judgement")
    summary = f"{judged}: {gold.size:,} true of {len(gold.pairs):,} pairs"
    facts = (Fact("layout", "a judgement file"), *grid.facts, Fact("read", summary))
    gold = Gold(gold.pairs) if options.complete else gold
    parts = {n: replace(part, nodes=nodes, options=options) for n, part in gold.parts.items()}
    return replace(gold, nodes=nodes, options=options, facts=facts, parts=parts)


def _refuse_ticks(grid: Grid, lines: pl.DataFrame) -> None:
    """In a sheet with nothing but ticks, an empty cell may mean no, or that nobody has looked."""
    ticked, is_empty = lines["tp"].arg_true(), grid.text(grid.column("tp")) == ""
    if len(ticked) and lines["tp"].all() and (row := first(is_empty[: ticked[-1]])) is not None:
        cause = "the column tp has true and empty cells, but no false one."
        raise grid.fault(row, f"{cause} Write n for each pair that is no collocation.")


def _judgements_of(grid: Grid) -> pl.DataFrame:
    """`tp` is null for an undo and where the judge is `unsure`. `draw` is without its turn."""

    def text(name: str) -> pl.Series:
        is_there = names.matching(grid.headers, [name])
        return grid.text(grid.column(name)) if is_there else pl.repeat("", len(grid), eager=True)

    node, collocate, tp, queue, judge, _, note, draw = map(text, COLUMNS)
    labels, queues = normalised(tp), queue.str.to_lowercase()
    drawn = draws.parts_of(draw)
    is_unknown = ~labels.is_in([*SPELLINGS, *MISSING, *_DOUBTS])
    faults = {
        "the collocate": (collocate, collocate == "", "Fill it in"),
        "the label": (tp, is_unknown, "Write true, false, unsure or NA"),
        "the queue": (queue, ~queues.is_in(QUEUES), f"Write one of {', '.join(QUEUES)}"),
        "the draw": (draw, drawn["draw"].is_null(), "Put back what was there"),
    }
    for what, (cells, wrong, remedy) in faults.items():
        if (row := first(wrong)) is not None:
            raise grid.fault(row, f"{what} is {show(cells[row])}. {remedy}, or remove the row.")
    columns = {
        "node": node,
        "collocate": collocate,
        "tp": labels.replace_strict(SPELLINGS, default=None, return_dtype=pl.Boolean),
        "unsure": labels.is_in(_DOUBTS),
        "queue": queues,
        "judge": judge,
        "note": note,
    }
    return pl.DataFrame(columns).hstack(drawn)


def lines_of_gold(gold: Gold) -> pl.DataFrame:
    """Any other gold standard counts as one judge, who has answered for the pairs that it lists."""
    if gold.lines is not None:
        return gold.lines
    rows = [[*pair, LABELS[label], "list"] for *pair, label in gold.pairs[*PAIR, "tp"].rows()]
    return judges.folded(_judgements_of(_grid("", NEEDED, rows)), keep_case=True, language=None)
