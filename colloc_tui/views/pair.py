"""One row of a list: its contingency tables, and its score and rank by every measure."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranker import rank
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import ADDED, Candidates
from colloc_tui.measures.cells import Cells
from colloc_tui.measures.definition import LEARNED
from colloc_tui.measures.measure import numeric_columns, sort_keys
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.content import Absent, Column, Table, ViewContent, standard
from colloc_tui.views.lists import candidates_for_page, page_of, pair_frame
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

# With more candidates, ranking them by every measure is not quick.
MOST_RANKED_QUICKLY = 500_000
MOST_REASONS = 5


def pair(results: OpenResults, selection: Selection) -> ViewContent:
    selection = selection.changed(rows=1)
    candidates = candidates_for_page(results, selection, [selection.measure])
    has_ranks = not selection["quick"] or candidates.size <= MOST_RANKED_QUICKLY
    if has_ranks:
        candidates = results.candidates(selection)
    rows = page_of(candidates, selection, selection.measure).rows
    if not len(rows):
        raise Absent("The list has no such row.")
    measures = [candidates.measure(name) for name in candidates.measures]
    keys = sort_keys(measures, candidates.table.rows[rows], candidates.table_size)
    scores = [measure.scores(key)[0] for measure, key in zip(measures, keys, strict=True)]
    frame = pl.DataFrame({"measure": candidates.measures, "score": scores}).fill_nan(None)
    columns = [*standard("measure"), Column("score", "Score", "score")]
    if has_ranks:
        labels = {"": Labels(rows, np.array([True]), 1, "complete")}
        rankings = rank(candidates.table, measures, [0], labels, candidates.table_size).rankings
        frame = frame.with_columns(
            rank=pl.Series([ranking.above[0] + 1 for ranking in rankings.values()]),
            tied_with=pl.Series([ranking.tied[0] - 1 for ranking in rankings.values()]),
        )
        columns += [*standard("rank"), Column("tied_with", "Tied with", "count")]
    row = pair_frame(candidates, rows).row(0, named=True)
    parts = [f"{row['node']} {row['collocate']}".strip()]
    if row["tp"] is not None:
        parts.append("true" if row["tp"] else "false")
    parts.append(f"among {candidates.size:,} candidates")
    if candidates.shows_pairs_once:
        parts[-1] += ", which have each pair both ways round"
    table = Table(frame, tuple(columns))
    notes = _contingency(candidates, rows)
    if results.is_model(selection.measure) and ADDED + LEARNED in candidates.table.rows.columns:
        notes = [*_why(results, selection, candidates.table.take(rows)), *notes]
    return ViewContent(table, status=" · ".join(parts), notes=notes)


def _why(results: OpenResults, selection: Selection, row: Candidates) -> list[str]:
    from colloc_tui.views.model import reasons  # Most results have no model.

    strongest = reasons(results, selection, row).head(MOST_REASONS).rows()
    lines = [f"  {odds:<7} {because}" for _, _, because, odds in strongest]
    return ["What moves its odds of being true", *lines, ""]


def _contingency(candidates: CandidateSet, rows: Ints) -> list[str]:
    if "N" not in candidates.table.rows.columns:
        return []
    cells = Cells(numeric_columns(candidates.table.rows[rows]), candidates.table_size)

    def line(title: str, *texts: str) -> str:
        return f"{title:<9}" + "".join(f"{text:>19}" for text in texts)

    lines = []
    with np.errstate(all="ignore"):
        for title, letter, digits in (("Observed", "O", 0), ("Expected", "E", 3)):
            lines.append(line(title, "collocate", "other"))
            for name, row in (("  node", 1), ("  other", 2)):
                values = (getattr(cells, f"{letter}{row}{column}")[0] for column in (1, 2))
                lines.append(line(name, *(f"{value:,.{digits}f}" for value in values)))
    return lines
