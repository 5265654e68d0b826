"""Ranked lists: of one measure, of several side by side, and one row in detail."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import COUNTS, KEPT, PAIR, named
from colloc_tui.measures.cells import Cells
from colloc_tui.measures.measure import numeric_columns
from colloc_tui.measures.registry import label_of
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.content import (
    ANTI,
    Column,
    SignNote,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.links import DISPLAY
from colloc_tui.views.list_filter import matching_rows
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.work import share_of_work

ANTI_NOTE = SignNote("↓ An anti-collocation: rarer than chance.")
PAIR_COLUMNS = ("rank", *PAIR, "score", *COUNTS, "tp")


def pair_frame(candidates: CandidateSet, rows: Ints) -> pl.DataFrame:
    """The words, counts, label and kept columns of some rows."""
    frame = candidates.table.take(rows).with_words()
    unknown = pl.repeat(None, len(rows), dtype=pl.Boolean, eager=True)
    anti = Cells(numeric_columns(frame), 0).det < 0 if "N" in frame.columns else unknown
    return frame.select(
        *PAIR,
        *(frame.get_column(n, default=unknown.cast(pl.Int64)).alias(n) for n in COUNTS),
        (candidates.labels.of(rows) if candidates.labels else unknown).alias("tp"),
        *(
            frame[KEPT + name].alias(f"{name} (file)" if name in PAIR_COLUMNS else name)
            for name in named(frame.columns, KEPT)
        ),
        pl.Series(ANTI, anti),
    )


def _list_frame(candidates: CandidateSet, measure: str, rows: Ints) -> pl.DataFrame:
    scored = candidates.scored(measure)
    scores = candidates.measure(measure).scores(scored.keys[rows])
    frame = pair_frame(candidates, rows).with_columns(
        rank=candidates.ranks(measure, rows), score=scores
    )
    ordered = [*PAIR_COLUMNS, *(name for name in frame.columns if name not in PAIR_COLUMNS)]
    return frame[ordered].with_columns(pl.col("score").fill_nan(None))


def page_of(candidates: CandidateSet, selection: Selection, measure: str) -> tuple[Ints, int]:
    """The rows that are asked for, and how many the filtered list has."""
    fixed = VIEWS[selection.view].fixed_filter
    if fixed:
        candidates.judged()
    among = matching_rows(candidates, measure, f"{fixed} {selection['filter']}")
    if candidates.shows_pairs_once:
        among = candidates.once(measure, among)
    # A stored head does not tell how many rows have no reverse. At f ≥ 1, none.
    is_head = len(candidates.table) < candidates.size
    total = (
        candidates.size if among is None else -(-candidates.size // 2) if is_head else len(among)
    )
    stop = total if selection["rows"] is None else selection["start"] + selection["rows"]
    return candidates.stretch(candidates.scored(measure), selection["start"], stop, among), total


def candidates_for_page(
    results: OpenResults, selection: Selection, measures: Sequence[str]
) -> CandidateSet:
    """Enough candidates for the rows that are asked for, of the lists by these measures."""
    if (
        selection["rows"] is None
        or selection["filter"].strip()
        or VIEWS[selection.view].fixed_filter
    ):
        return results.candidates(selection)
    return results.candidates(selection, selection["start"] + selection["rows"], measures)


def _status(candidates: CandidateSet, selection: Selection, total: int) -> str:
    if VIEWS[selection.view].fixed_filter:
        return f"{total:,} {selection.view.replace('-', ' ')}"
    if candidates.shows_pairs_once:
        matches = f"{total:,} pairs match, of " * bool(selection["filter"].strip())
        return f"{matches}{candidates.size:,} candidates; a pair is listed once, either way round"
    if selection["filter"].strip():
        return f"{total:,} of {candidates.size:,} candidates match"
    return f"{total:,} candidates"


def _pair_columns(candidates: CandidateSet) -> list[Column]:
    has_nodes = candidates.table.words[0] != "" or candidates.table.rows["node"].max() != 0
    return standard("rank", *["tp"] * bool(candidates.labels), *["node"] * has_nodes, "collocate")


def nbest(results: OpenResults, selection: Selection) -> ViewContent:
    measure = selection.measure
    candidates = candidates_for_page(results, selection, [measure])
    rows, total = page_of(candidates, selection, measure)
    frame = _list_frame(candidates, measure, rows)
    kept = [
        Column(name, name, "count" if frame[name].dtype.is_integer() else "text")
        for name in frame.columns[len(PAIR_COLUMNS) : -1]
    ]
    columns = (
        *_pair_columns(candidates),
        *(column for column in kept if column.name == "phrase"),
        Column(
            "score",
            "Score" if measure in COUNTS else label_of(measure),
            "score",
            marks=((ANTI, "↓"),),
        ),
        *standard(*(name for name in COUNTS if name in candidates.table.rows.columns)),
        *(column for column in kept if column.name != "phrase"),
    )
    notes = [ANTI_NOTE] if frame[ANTI].any() else []
    table = Table(frame, columns, selection["start"], total)
    return ViewContent(table, status=_status(candidates, selection, total), notes=notes)


def ranks(results: OpenResults, selection: Selection) -> ViewContent:
    """One measure's list, with each row's rank under the other chosen measures."""
    candidates, lead = results.candidates(selection), selection.measure
    rows, total = page_of(candidates, selection, lead)
    frame = _list_frame(candidates, lead, rows).select("rank", *PAIR, "f", "tp")
    first, *pair = _pair_columns(candidates)
    columns = [replace(first, title=label_of(lead)), *pair, *standard("f")]
    others = [name for name in selection.measures if name != lead and name in candidates.measures]
    for measure in share_of_work(others):
        frame = frame.with_columns(pl.Series(f"rank_{measure}", candidates.ranks(measure, rows)))
        columns.append(Column(f"rank_{measure}", label_of(measure), "count"))
    table = Table(frame, tuple(columns), selection["start"], total)
    return ViewContent(table, status=f"{_status(candidates, selection, total)}, with their ranks")


def side_by_side(results: OpenResults, selection: Selection) -> ViewContent:
    """The lists of the chosen measures next to each other."""
    candidates = candidates_for_page(results, selection, selection.measures)
    series: list[pl.Series] = []
    columns, totals = [], []
    for measure in [name for name in selection.measures if name in candidates.measures]:
        rows, total = page_of(candidates, selection, measure)
        frame = _list_frame(candidates, measure, rows)
        exported = ("rank", *PAIR, "tp")
        series += [frame[name].alias(f"{name}_{measure}") for name in exported]
        phrase = (frame["node"] + " " + frame["collocate"]).str.strip_chars()
        phrase = frame["phrase"].fill_null(phrase) if "phrase" in frame.columns else phrase
        series.append(phrase.alias(DISPLAY + measure))
        columns.append(Column(f"rank_{measure}", "Rank", "count", needs_next=True))
        columns += [Column(f"tp_{measure}", "", "label", needs_next=True)] * bool(candidates.labels)
        columns.append(Column(DISPLAY + measure, label_of(measure)))
        totals.append(total)
    if not totals:
        raise results.why_absent(selection)
    # A score cut-off leaves lists of different lengths.
    height = max(map(len, series))
    frame = pl.DataFrame([each.extend_constant(None, height - len(each)) for each in series])
    table = Table(frame, tuple(columns), selection["start"], max(totals))
    return ViewContent(table, status=_status(candidates, selection, max(totals)))
