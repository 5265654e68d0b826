"""What became of each true pair: found among the n best, or missed, and why."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.labels import Matcher, find_sorted
from colloc_tui.evaluation.ranking import percent, place
from colloc_tui.formats.candidates import PAIR
from colloc_tui.measures.registry import label_of
from colloc_tui.views.content import (
    Chart,
    Column,
    Scale,
    Series,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.gold_rows import true_pairs
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import require_gold

REASONS = (
    "found",
    "tied at the cut",
    "ranked lower",
    "below the threshold",
    "filtered out",
    "not in the table",
    "never together",
    "collocate never seen",
    "node never seen",
)


def _fates(results: OpenResults, selection: Selection) -> pl.DataFrame:
    """Each true pair of the gold standard, with what became of it."""
    require_gold(results)
    candidates = results.candidates(selection)
    candidates.require_scores(selection.measure)
    pairs = true_pairs(results, selection, candidates)
    row = pairs["row"].fill_null(-1).to_numpy()
    frequencies = candidates.unfiltered.frequencies()
    index, listed = find_sorted(np.flatnonzero(frequencies >= selection.threshold), row)
    scored = candidates.scored(selection.measure)
    above, tied = place(scored.ordered, scored.keys[index.clip(max=len(scored.keys) - 1)])
    matcher = Matcher(candidates.unfiltered, candidates.keep_case)
    is_filtered = np.zeros(len(pairs), bool)
    is_filtered[
        matcher.of_rows(candidates.whole).find(pairs, candidates.undirected)["pair"].to_numpy()
    ] = True
    stored = results.store.manifest.golds.get(selection.gold or "")
    for side, words in stored.unlisted.items() if stored else ():
        is_filtered |= pairs[side].is_in(words).to_numpy()
    # A table that starts above f = 1 cannot tell a rare pair from one that never occurs.
    is_cut = results.start_above(selection.one("corpus"), selection.one("context"), 1) is not None
    node_seen, collocate_seen = (
        np.append(np.bincount(matcher.forms_of(side), minlength=len(matcher.forms)), 0)[
            matcher.codes(pairs[side])
        ]
        > 0
        for side in PAIR
    )
    tests = [
        listed & (above + tied <= selection["depth"]),
        listed & (above < selection["depth"]),
        listed,
        row >= 0,
        is_filtered,
        np.full(len(pairs), is_cut),
        node_seen & collocate_seen,
        node_seen,
    ]
    reason = np.select(tests, range(len(tests)), len(tests))
    has_counts = "f" in candidates.table.rows.columns
    return (
        pairs.select(
            *PAIR,
            reason=pl.Series(REASONS, dtype=pl.Enum(REASONS)).gather(reason),
            rank=pl.when(pl.Series(listed)).then(pl.Series(above + 1)),
            f=pl.when(pl.Series((row >= 0) & has_counts)).then(pl.Series(frequencies[row])),
        )
        .sort("reason", "rank", *PAIR)
        .cast({"reason": pl.String})
    )


def _list_name(selection: Selection) -> str:
    return f"the {selection['depth']:,} best by {label_of(selection.measure)}"


def _tallied(fates: pl.DataFrame) -> list[int]:
    return [int((fates["reason"] == reason).sum()) for reason in REASONS]


def _reason_chart(results: OpenResults, selection: Selection, fates: pl.DataFrame) -> Chart:
    style = results.styles[selection.measure]
    tallied = dict(zip(REASONS, _tallied(fates), strict=True))
    # These two can occur only in some tables.
    drawn = {r: n for r, n in tallied.items() if n or r not in ("filtered out", "not in the table")}
    shares = percent(list(drawn.values()), fates.height)
    counts = tuple(f" ({count:,})" for count in drawn.values())
    series = Series("", style, np.arange(len(drawn), dtype=np.float64), shares, captions=counts)
    x = Scale("", -0.5, len(drawn) - 0.5, categories=tuple(drawn))
    return Chart(
        f"The true pairs and {_list_name(selection)}",
        "bars",
        x,
        Scale("share (%)", 0, 100),
        (series,),
    )


def missed(results: OpenResults, selection: Selection) -> ViewContent:
    fates = _fates(results, selection)
    frame = fates.filter(pl.col("reason") != "found")
    found = fates.height - frame.height
    status = f"{found:,} of {fates.height:,} true pairs are in {_list_name(selection)}"
    columns = (*standard(*PAIR), Column("reason", "Reason"), *standard("rank", "f"))
    chart = _reason_chart(results, selection, fates)
    return ViewContent(Table(frame, columns), chart, f"{status} · {frame.height:,} are missed")


def reasons(results: OpenResults, selection: Selection) -> ViewContent:
    fates = _fates(results, selection)
    counts = _tallied(fates)
    frame = pl.DataFrame(
        {"reason": REASONS, "pairs": counts, "share": percent(counts, fates.height)}
    )
    columns = (
        Column("reason", "Reason"),
        Column("pairs", "Pairs", "count"),
        Column("share", "Share", "percent"),
    )
    chart = _reason_chart(results, selection, fates)
    status = f"{fates.height:,} true pairs and {_list_name(selection)}"
    return ViewContent(Table(frame.fill_nan(None), columns), chart, status)
