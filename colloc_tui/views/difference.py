"""What each of two n-best lists holds that the other lacks."""

import polars as pl

from colloc_tui.evaluation.significance import only_in_first, tally
from colloc_tui.formats.candidates import PAIR
from colloc_tui.measures.registry import label_of
from colloc_tui.views.content import (
    Absent,
    Column,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.lists import pair_frame
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def difference(results: OpenResults, selection: Selection) -> ViewContent:
    candidates, names = (
        results.candidates(selection),
        (selection.measure, selection["compared_with"]),
    )
    if names[0] == names[1]:
        raise Absent("Choose two different measures.")
    lists = [candidates.scored(name).best(selection["depth"]) for name in names]
    frames, parts = [], []
    for name, own, other in zip(names, lists, reversed(lists), strict=True):
        rows, shares = only_in_first(own, other)
        ranks = {f"rank_{each}": candidates.scored(each).ranks(rows) for each in names}
        frame = pair_frame(candidates, rows).select(*PAIR, "f", "tp")
        frame = frame.with_columns(**ranks, share=shares, only_in=pl.lit(name))
        frames.append(frame.select("only_in", pl.exclude("only_in")).sort(f"rank_{name}", *PAIR))
        true = ""
        if candidates.labels:
            hits, misses = tally(rows, shares, candidates.labels)
            judged = f" of {hits + misses:,.0f} judged" * (candidates.labels.design != "complete")
            true = f" ({hits:,.0f} true{judged})"
        parts.append(f"{shares.sum():,.0f} only by {label_of(name)}{true}")
    frame = pl.concat(frames)
    tied = (frame["share"] < 1).any()
    columns = (
        Column("only_in", "Only in", "measure"),
        *standard(*["tp"] * bool(candidates.labels), *PAIR, "f"),
        *(Column(f"rank_{name}", f"Rank {label_of(name)}", "count") for name in names),
        *[Column("share", "Share", "rho")] * tied,
    )
    notes = ["Share: the part of a row that counts, where it ties at the cut."] * tied
    return ViewContent(
        Table(frame, columns), None, f"The {selection['depth']:,} best: {', '.join(parts)}", notes
    )
