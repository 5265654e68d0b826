"""Gold standards: which pairs a file calls true, and what it says of the others."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.gold import Design, Gold
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.gold_pairs import read_pairs
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.judgements import (
    gold_from_judgements,
    holds_judgements,
    judgements_of,
    open_log,
)
from colloc_tui.formats.tables.labels import holds_labels, may_hold_labels, read_labels
from colloc_tui.formats.tables.numbers import holds_numbers
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.words import fold


def read_gold(
    source: Path | pl.DataFrame,
    *,
    keep_case: bool = False,
    encoding: str | None = None,
    complete: bool = False,
) -> Gold:
    """With `complete`, whatever the file does not call true is false."""
    log = open_log(source) if isinstance(source, Path) and not encoding else None
    grid = read_grid(source, encoding) if log is None else log
    if holds_judgements(grid):
        gold = gold_from_judgements(judgements_of(grid), keep_case)
        return Gold(gold.pairs, notes=grid.notes) if complete else replace(gold, notes=grid.notes)
    if not len(grid):
        raise grid.fault(None, "the gold standard has no pairs. Check that it was saved whole.")

    label = _label_column(grid)
    listed, notes = read_pairs(grid, label)
    labels = read_labels(grid, label) if label else pl.repeat(True, len(grid), eager=True)
    listed = listed.with_columns(tp=labels.gather(listed["row"]))
    is_ranked = names.find(list(grid.columns), "rank") is not None
    if not labels.any():
        raise grid.fault(
            None,
            f"no pair is true in {grid.title(label or '')}. Mark the true ones with TRUE or 1.",
        )
    if not labels.all():
        _refuse_contradictions(grid, listed, label, is_ranked)

    design: Design = "complete"
    if complete:
        listed = listed.with_columns(pl.col("tp").fill_null(False))
    elif label and labels.all() and labels.has_nulls():
        raise grid.fault(
            first(labels.is_null()),
            f"{grid.title(label)} has true and empty cells but no false one, so every measure "
            "would be perfect. Write FALSE where a pair is false, keep only the true rows, or set "
            "`complete = true` in a study.",
        )
    elif label and (is_ranked or not labels.fill_null(False).all()):
        design = "selected" if is_ranked else "sample"
        notes.append(
            f"Pairs without a label in {grid.title(label)}, or not listed at all, count as "
            "unjudged. If every true pair is marked, `complete = true` in a study "
            "counts them as false."
        )
    judged = listed.drop_nulls("tp")
    folded = judged.with_columns(fold(judged[side], keep_case) for side in PAIR)
    pairs = folded.group_by(PAIR).agg(pl.col("tp").any()).sort(PAIR)
    return Gold(pairs, design, (*grid.notes, *notes))


def _label_column(grid: Grid) -> str | None:
    words = names.word_headers(list(grid.columns)).values()
    headers = [header for header in grid.columns if header not in words]
    titled = [header for header in headers if names.is_label(header)]
    if ours := names.find(titled, "tp"):
        return ours
    # The first column holds words or numbers the rows, even if it says `yes` or `1`.
    opening = next(iter(grid.columns)) if not words else None
    found = titled or [
        header
        for header in headers
        if header != opening
        and not (names.is_numbering(header) or names.is_tag(header))
        and names.key(header) not in names.COUNT_KEYS
        and may_hold_labels(grid, header)
    ]
    # Of two columns, the second holds labels only if the first holds whole phrases.
    is_narrow = opening is not None and len(grid.columns) == 2 and not titled
    if is_narrow and not grid.text(opening or "").str.contains(" ").all():
        return None
    if len(found) > 1:
        raise grid.fault(
            None,
            f"several columns hold labels: {', '.join(map(show, found))}. Call the one that "
            "counts `tp`.",
        )
    return found[0] if found else None


def _refuse_contradictions(
    grid: Grid, listed: pl.DataFrame, label: str | None, is_ranked: bool
) -> None:
    """Rows that differ in case or in a tag are variants, which may well differ in their label."""
    tags = [
        grid.text(header).gather(listed["row"]).alias(f"tag {position}")
        for position, (header, cells) in enumerate(grid.columns.items())
        if header != label
        # Our own lists carry whatever text columns told the table's rows apart.
        and (names.is_tag(header) or (is_ranked and not holds_numbers(cells)))
        and not holds_labels(cells)
    ]
    row, tp = pl.col("row"), pl.col("tp")
    clashes = (
        listed.with_columns(tags)
        .group_by(*PAIR, *(tag.name for tag in tags))
        .agg(true=row.filter(tp).min(), false=row.filter(~tp).min())
        .drop_nulls(["true", "false"])
        .sort("true")
    )
    if len(clashes):
        clash = clashes.row(0, named=True)
        pair = f"{clash['node']} {clash['collocate']}"
        raise grid.fault(
            clash["true"],
            f"the pair {show(pair)} is true here and false in {grid.place(clash['false'])}. "
            "Keep one of the two.",
        )
