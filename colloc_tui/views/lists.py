"""Ranked lists: of one measure, of several side by side, and one row in detail."""

from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.marks import Marks
from colloc_tui.evaluation.ranker import rank
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import COUNTS, KEPT, PAIR, named
from colloc_tui.measures.cells import Cells
from colloc_tui.measures.measure import numeric_columns, sort_keys
from colloc_tui.measures.registry import label_of
from colloc_tui.views.list_filter import matching_rows
from colloc_tui.views.pool import Pool
from colloc_tui.views.selection import Selection
from colloc_tui.views.shown import ANTI, PRIVATE, Absent, Column, Shown, SignNote, Table, standard
from colloc_tui.views.source import Source
from colloc_tui.work import share_of_work

ANTI_NOTE = SignNote("↓ An anti-collocation: rarer than chance.")
PAIR_COLUMNS = ("rank", *PAIR, "score", *COUNTS, "tp")


def pair_frame(pool: Pool, rows: Ints) -> pl.DataFrame:
    """The words, counts, label and kept columns of some rows."""
    frame = pool.table.take(rows).with_words()
    unknown = pl.repeat(None, len(rows), dtype=pl.Boolean, eager=True)
    anti = Cells(numeric_columns(frame), 0).det < 0 if "N" in frame.columns else unknown
    return frame.select(
        *PAIR,
        *(frame.get_column(n, default=unknown.cast(pl.Int64)).alias(n) for n in COUNTS),
        (pool.marks.labels(rows) if pool.marks else unknown).alias("tp"),
        *(
            frame[KEPT + name].alias(f"{name} (file)" if name in PAIR_COLUMNS else name)
            for name in named(frame.columns, KEPT)
        ),
        pl.Series(ANTI, anti),
    )


def _list_frame(pool: Pool, measure: str, rows: Ints) -> pl.DataFrame:
    scored = pool.scored(measure)
    scores = pool.measure(measure).scores(scored.keys[rows])
    frame = pair_frame(pool, rows).with_columns(rank=pool.ranks(measure, rows), score=scores)
    ordered = [*PAIR_COLUMNS, *(name for name in frame.columns if name not in PAIR_COLUMNS)]
    return frame[ordered].with_columns(pl.col("score").fill_nan(None))


def _stretch(pool: Pool, selection: Selection, measure: str) -> tuple[Ints, int]:
    """The rows that are asked for, and how many the filtered list has."""
    among = matching_rows(pool, measure, selection.filter)
    if pool.shows_pairs_once:
        among = pool.once(measure, among)
    # A stored head does not tell how many rows have no reverse. At f ≥ 1, none.
    is_head = len(pool.table) < pool.size
    total = pool.size if among is None else -(-pool.size // 2) if is_head else len(among)
    stop = total if selection.rows is None else selection.start + selection.rows
    return pool.stretch(pool.scored(measure), selection.start, stop, among), total


def _pool_for_top(source: Source, selection: Selection) -> Pool:
    unfiltered = selection.rows is not None and not selection.filter.strip()
    return source.pool(selection, selection.start + (selection.rows or 0) if unfiltered else None)


def _status(pool: Pool, selection: Selection, total: int) -> str:
    if pool.shows_pairs_once:
        matches = f"{total:,} pairs match, of " * bool(selection.filter.strip())
        return f"{matches}{pool.size:,} candidates; a pair is listed once, either way round"
    if selection.filter.strip():
        return f"{total:,} of {pool.size:,} candidates match"
    return f"{total:,} candidates"


def _pair_columns(pool: Pool) -> list[Column]:
    has_nodes = pool.table.words[0] != "" or pool.table.rows["node"].max() != 0
    return standard("rank", *["tp"] * bool(pool.marks), *["node"] * has_nodes, "collocate")


def nbest(source: Source, selection: Selection) -> Shown:
    pool, measure = _pool_for_top(source, selection), selection.lead or ""
    rows, total = _stretch(pool, selection, measure)
    frame = _list_frame(pool, measure, rows)
    kept = [
        Column(name, name, "count" if frame[name].dtype.is_integer() else "text")
        for name in frame.columns[len(PAIR_COLUMNS) : -1]
    ]
    columns = (
        *_pair_columns(pool),
        *(column for column in kept if column.name == "phrase"),
        Column(
            "score",
            "Score" if measure in COUNTS else label_of(measure),
            "score",
            marks=((ANTI, "↓"),),
        ),
        *standard(*(name for name in COUNTS if name in pool.table.rows.columns)),
        *(column for column in kept if column.name != "phrase"),
    )
    notes = [ANTI_NOTE] if frame[ANTI].any() else []
    table = Table(frame, columns, selection.start, total)
    return Shown(table, status=_status(pool, selection, total), notes=notes)


def false_positives(source: Source, selection: Selection) -> Shown:
    source.pool(selection).judged()
    shown = nbest(source, replace(selection, filter=f"is:false {selection.filter}"))
    return replace(shown, status=f"{shown.table.height:,} false positives")


def ranks(source: Source, selection: Selection) -> Shown:
    """One measure's list, with each row's rank under the other chosen measures."""
    pool, lead = source.pool(selection), selection.lead or ""
    rows, total = _stretch(pool, selection, lead)
    frame = _list_frame(pool, lead, rows).select("rank", *PAIR, "f", "tp")
    first, *pair = _pair_columns(pool)
    columns = [replace(first, title=label_of(lead)), *pair, *standard("f")]
    others = [name for name in selection.measures if name != lead and name in pool.measures]
    for measure in share_of_work(others):
        frame = frame.with_columns(pl.Series(f"rank_{measure}", pool.ranks(measure, rows)))
        columns.append(Column(f"rank_{measure}", label_of(measure), "count"))
    table = Table(frame, tuple(columns), selection.start, total)
    return Shown(table, status=f"{_status(pool, selection, total)}, with their ranks")


def side_by_side(source: Source, selection: Selection) -> Shown:
    """The lists of the chosen measures next to each other."""
    pool = _pool_for_top(source, selection)
    series: list[pl.Series] = []
    columns, totals = [], []
    for measure in [name for name in selection.measures if name in pool.measures]:
        rows, total = _stretch(pool, selection, measure)
        frame = _list_frame(pool, measure, rows)
        exported = ("rank", *PAIR, "tp")
        series += [frame[name].alias(f"{name}_{measure}") for name in exported]
        phrase = (frame["node"] + " " + frame["collocate"]).str.strip_chars()
        phrase = frame["phrase"].fill_null(phrase) if "phrase" in frame.columns else phrase
        series.append(phrase.alias(PRIVATE + measure))
        columns.append(Column(f"rank_{measure}", "Rank", "count", needs_next=True))
        columns += [Column(f"tp_{measure}", "", "label", needs_next=True)] * bool(pool.marks)
        columns.append(Column(PRIVATE + measure, label_of(measure)))
        totals.append(total)
    if not totals:
        raise source.why_absent(selection)
    # A score cut-off leaves lists of different lengths.
    height = max(map(len, series))
    frame = pl.DataFrame([each.extend_constant(None, height - len(each)) for each in series])
    table = Table(frame, tuple(columns), selection.start, max(totals))
    return Shown(table, status=_status(pool, selection, max(totals)))


def pair(source: Source, selection: Selection) -> Shown:
    """The first row of the list's stretch: its tables, and its score and rank by every measure."""
    pool = source.pool(selection)
    rows, _ = _stretch(pool, replace(selection, rows=1), selection.lead or "")
    if not len(rows):
        raise Absent("The list has no such row.")
    measures = [pool.measure(name) for name in pool.measures]
    marked = {"": Marks(rows, np.array([True]), 1, "complete")}
    rankings = rank(pool.table, measures, [0], marked, table_size=pool.table_size).rankings
    keys = sort_keys(measures, pool.table.rows[rows], pool.table_size)
    frame = pl.DataFrame(
        {
            "measure": pool.measures,
            "score": [measure.scores(key)[0] for measure, key in zip(measures, keys, strict=True)],
            "rank": [ranking.above[0] + 1 for ranking in rankings.values()],
            "tied_with": [ranking.tied[0] - 1 for ranking in rankings.values()],
        }
    ).fill_nan(None)
    columns = (
        *standard("measure"),
        Column("score", "Score", "score"),
        *standard("rank"),
        Column("tied_with", "Tied with", "count"),
    )
    row = pair_frame(pool, rows).row(0, named=True)
    label = {True: " · true", False: " · false", None: ""}[row["tp"]]
    status = f"{row['node']} {row['collocate']}{label} · among {pool.size:,} candidates"
    status += ", which have each pair both ways round" * pool.shows_pairs_once
    return Shown(Table(frame, columns), status=status.strip(), notes=_contingency(pool, rows))


def _contingency(pool: Pool, rows: Ints) -> list[str]:
    if "N" not in pool.table.rows.columns:
        return []
    cells = Cells(numeric_columns(pool.table.rows[rows]), pool.table_size)

    def line(title: str, *texts: str) -> str:
        return f"{title:<11}" + "".join(f"{text:>21}" for text in texts)

    lines = []
    with np.errstate(all="ignore"):
        for title, letter, digits in (("Observed", "O", 0), ("Expected", "E", 3)):
            lines.append(line(title, "collocate", "other"))
            for name, row in (("  node", 1), ("  other", 2)):
                values = (getattr(cells, f"{letter}{row}{column}")[0] for column in (1, 2))
                lines.append(line(name, *(f"{value:,.{digits}f}" for value in values)))
    return lines
