"""What became of each true pair: found among the n best, or missed, and why."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.labels import Matcher, find_sorted
from colloc_tui.evaluation.ranking import percent, place
from colloc_tui.formats.candidates import PAIR
from colloc_tui.measures.registry import label_of
from colloc_tui.views.charting import measure_styles
from colloc_tui.views.content import Chart, Scale, Series, Table, ViewContent, standard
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


def _tallied(fates: pl.DataFrame) -> pl.DataFrame:
    counts = [int((fates["reason"] == reason).sum()) for reason in REASONS]
    shares = percent(counts, fates.height)
    return pl.DataFrame({"reason": REASONS, "pairs": counts, "share": shares}).fill_nan(None)


def _reason_chart(results: OpenResults, selection: Selection, fates: pl.DataFrame) -> Chart:
    (style,) = measure_styles(results, [selection.measure])
    # These two can occur only in some tables.
    is_rare = pl.col("reason").is_in(["filtered out", "not in the table"])
    drawn = _tallied(fates).filter((pl.col("pairs") > 0) | ~is_rare)
    counts = [f" ({count:,})" for count in drawn["pairs"]]
    places = np.arange(drawn.height, dtype=np.float64)
    series = Series("", style, places, drawn["share"].to_numpy(), captions=counts)
    x, y = Scale.of_categories("", list(drawn["reason"])), Scale("share", 0, 100, percent=True)
    return Chart(f"The true pairs and {_list_name(selection)}", "bars", x, y, (series,))


def missed(results: OpenResults, selection: Selection) -> ViewContent:
    fates = _fates(results, selection)
    frame = fates.filter(pl.col("reason") != "found")
    found = fates.height - frame.height
    status = f"{found:,} of {fates.height:,} true pairs are in {_list_name(selection)}"
    table = Table(frame, tuple(standard(*frame.columns)))
    chart = _reason_chart(results, selection, fates)
    return ViewContent(table, chart, f"{status} · {frame.height:,} are missed")


def reasons(results: OpenResults, selection: Selection) -> ViewContent:
    fates = _fates(results, selection)
    table = Table(_tallied(fates), tuple(standard("reason", "pairs", "share")))
    status = f"{fates.height:,} true pairs and {_list_name(selection)}"
    return ViewContent(table, _reason_chart(results, selection, fates), status)
