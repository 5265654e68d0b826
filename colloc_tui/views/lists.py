"""Ranked lists: of one measure, with the ranks under others, and of several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import COUNTS, KEPT, PAIR, named
from colloc_tui.measures.cells import Cells
from colloc_tui.measures.measure import numeric_columns
from colloc_tui.measures.registry import label_of
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.content import ANTI, Column, SignNote, Table, ViewContent, standard
from colloc_tui.views.links import DISPLAY
from colloc_tui.views.list_filter import matching_rows
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.work import share_of_work

ANTI_NOTE = SignNote("↓ An anti-collocation: rarer than chance.")
PAIR_COLUMNS = ("rank", *PAIR, "score", *COUNTS, "tp")


@dataclass(frozen=True)
class Page:
    """The `rows` that are asked for, of a list of `total` rows. Those are `listed`; None is all."""

    rows: Ints
    listed: Ints | None
    total: int


def page_of(candidates: CandidateSet, selection: Selection, measure: str) -> Page:
    if VIEWS[selection.view].fixed_filter:
        candidates.judged()
    listed = matching_rows(candidates, measure, selection.whole_filter)
    total = candidates.size if listed is None else len(listed)
    if candidates.shows_pairs_once:
        listed = candidates.once(measure, listed)
        # A stored head does not tell how many rows have no reverse. At f ≥ 1, none.
        total = (total + 1) // 2 if candidates.is_head else len(listed)
    stop = total if selection["rows"] is None else selection["start"] + selection["rows"]
    return Page(candidates.ranked_rows(measure, selection["start"], stop, listed), listed, total)


def candidates_for_page(
    results: OpenResults, selection: Selection, measures: Sequence[str]
) -> CandidateSet:
    """Enough candidates for the rows that are asked for, of the lists by these measures."""
    if selection["rows"] is None or selection.whole_filter:
        return results.candidates(selection)
    return results.candidates(selection, selection["start"] + selection["rows"], measures)


def pair_frame(candidates: CandidateSet, rows: Ints) -> pl.DataFrame:
    """The words, counts, label and kept columns of some rows."""
    frame = candidates.table.take(rows).with_words()
    unknown = pl.repeat(None, len(rows), dtype=pl.Boolean, eager=True)
    anti = Cells(numeric_columns(frame), 0).det < 0 if "N" in frame.columns else unknown
    return frame.select(
        *PAIR,
        *(frame.get_column(n, default=unknown.cast(pl.Int64)).alias(n) for n in COUNTS),
        (candidates.labels.of(rows) if candidates.labels else unknown).alias("tp"),
        *(frame[column].alias(name) for name, column in _kept_columns(candidates).items()),
        pl.Series(ANTI, anti),
    )


def _kept_columns(candidates: CandidateSet) -> dict[str, str]:
    """The name in a list of each kept column, and its name in the table."""
    return {
        f"{name} (file)" if name in PAIR_COLUMNS else name: KEPT + name
        for name in named(candidates.table.rows.columns, KEPT)
    }


def _list_frame(candidates: CandidateSet, measure: str, rows: Ints) -> pl.DataFrame:
    scores = candidates.measure(measure).scores(candidates.scored(measure).keys[rows])
    frame = pair_frame(candidates, rows).with_columns(
        rank=candidates.ranks(measure, rows), score=scores
    )
    ordered = [*PAIR_COLUMNS, *(name for name in frame.columns if name not in PAIR_COLUMNS)]
    return frame[ordered].with_columns(pl.col("score").fill_nan(None))


def pair_columns(candidates: CandidateSet) -> list[Column]:
    """The label, if there are labels, and the words."""
    has_nodes = candidates.table.words[0] != "" or candidates.table.rows["node"].max() != 0
    words = standard(*PAIR) if has_nodes else standard("collocate")
    return [*standard("tp"), *words] if candidates.labels else words


def _constants(candidates: CandidateSet, page: Page, frame: pl.DataFrame) -> dict[str, Any]:
    """The columns of a page that have one value in the whole list, and that value."""
    if page.total < 2 or frame.is_empty():
        return {}
    if candidates.is_head:
        # The rest of the list is not loaded. But we give all rows the same N when we count.
        return {} if candidates.table.origin else {"N": frame["N"][0]}
    sources = {name: name for name in ("node", *COUNTS)} | _kept_columns(candidates)
    constants = {}
    for name, source in sources.items():
        # The page rules most columns out, without a pass over the whole table.
        if name in frame and source in candidates.table.rows and _is_constant(frame[name]):
            values = candidates.table.rows[source]
            if _is_constant(values if page.listed is None else values.gather(page.listed)):
                constants[name] = frame[name][0]
    return constants


def _is_constant(values: pl.Series) -> bool:
    return values.eq_missing(values.head(1)).all()


def _status(candidates: CandidateSet, selection: Selection, total: int) -> str:
    if VIEWS[selection.view].fixed_filter:
        return f"{total:,} {selection.view.replace('-', ' ')}"
    size = f"{candidates.size:,} candidates"
    if candidates.shows_pairs_once:
        size += "; a pair is listed once, either way round"
        return f"{total:,} pairs match, of {size}" if selection.whole_filter else size
    return f"{total:,} of {size} match" if selection.whole_filter else size


def nbest(results: OpenResults, selection: Selection) -> ViewContent:
    measure = selection.measure
    candidates = candidates_for_page(results, selection, [measure])
    page = page_of(candidates, selection, measure)
    frame = _list_frame(candidates, measure, page.rows)
    columns, kept = [*standard("rank"), *pair_columns(candidates)], _kept_columns(candidates)
    if "phrase" in kept:
        columns.append(Column("phrase", "phrase"))
    title = "Score" if measure in COUNTS else label_of(measure)
    columns.append(Column("score", title, "score", marks=((ANTI, "↓"),)))
    columns += standard(*(name for name in COUNTS if name in candidates.table.rows))
    columns += [
        Column(name, name, "count" if frame[name].dtype.is_integer() else "text", is_extra=True)
        for name in kept
        if name != "phrase"
    ]
    table = Table(frame, tuple(columns), selection["start"], page.total)
    notes = [ANTI_NOTE] if frame[ANTI].any() else []
    content = ViewContent(table, status=_status(candidates, selection, page.total), notes=notes)
    return content.without_constants(_constants(candidates, page, frame))


def ranks(results: OpenResults, selection: Selection) -> ViewContent:
    """One measure's list, with each row's rank under the other chosen measures."""
    candidates, first = results.candidates(selection), selection.measure
    page = page_of(candidates, selection, first)
    frame = _list_frame(candidates, first, page.rows).select("rank", *PAIR, "f", "tp")
    columns = [Column("rank", label_of(first), "count"), *pair_columns(candidates), *standard("f")]
    others = [name for name in selection.measures if name != first and name in candidates.measures]
    for measure in share_of_work(others):
        name = f"rank_{measure}"
        frame = frame.with_columns(pl.Series(name, candidates.ranks(measure, page.rows)))
        columns.append(Column(name, label_of(measure), "count"))
    table = Table(frame, tuple(columns), selection["start"], page.total)
    status = f"{_status(candidates, selection, page.total)}, with their ranks"
    return ViewContent(table, status=status).without_constants(_constants(candidates, page, frame))


def side_by_side(results: OpenResults, selection: Selection) -> ViewContent:
    """The lists of the chosen measures next to each other."""
    candidates = candidates_for_page(results, selection, selection.measures)
    series: list[pl.Series] = []
    columns: list[Column] = []
    totals: list[int] = []
    for measure in [name for name in selection.measures if name in candidates.measures]:
        page = page_of(candidates, selection, measure)
        frame = _list_frame(candidates, measure, page.rows)
        series += [frame[name].alias(f"{name}_{measure}") for name in ("rank", *PAIR, "f", "tp")]
        phrase = (frame["node"] + " " + frame["collocate"]).str.strip_chars()
        phrase = frame["phrase"].fill_null(phrase) if "phrase" in frame.columns else phrase
        series.append(phrase.alias(DISPLAY + measure))
        columns += _block(candidates, measure, is_extra=bool(totals))
        totals.append(page.total)
    if not totals:
        raise results.why_absent(selection)
    # A score cut-off leaves lists of different lengths.
    height = max(map(len, series))
    frame = pl.DataFrame([each.extend_constant(None, height - len(each)) for each in series])
    table = Table(frame, tuple(columns), selection["start"], max(totals))
    return ViewContent(table, status=_status(candidates, selection, max(totals)))


def _block(candidates: CandidateSet, measure: str, is_extra: bool) -> list[Column]:
    """The columns of one list among several. They come into sight together."""
    columns = [Column(f"rank_{measure}", "Rank", "count")]
    if candidates.labels:
        columns.append(Column(f"tp_{measure}", "", "label"))
    columns.append(Column(DISPLAY + measure, label_of(measure), is_extra=is_extra))
    if "f" in candidates.table.rows:
        columns.append(Column(f"f_{measure}", "f", "count"))
    return [*(replace(column, needs_next=True) for column in columns[:-1]), columns[-1]]
