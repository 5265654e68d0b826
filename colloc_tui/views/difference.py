"""What each of two n-best lists holds that the other lacks."""

import polars as pl

from colloc_tui.evaluation.significance import only_in_first, tally
from colloc_tui.formats.candidates import PAIR
from colloc_tui.measures.registry import label_of
from colloc_tui.views.content import Absent, Column, Table, ViewContent, standard
from colloc_tui.views.lists import pair_columns, pair_frame
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def difference(results: OpenResults, selection: Selection) -> ViewContent:
    candidates = results.candidates(selection)
    names = selection.measure, selection["compared_with"]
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
            true = f" ({hits:,.0f} true of {hits + misses:,.0f} judged)"
            if candidates.labels.design == "complete":
                true = f" ({hits:,.0f} true)"
        parts.append(f"{shares.sum():,.0f} only by {label_of(name)}{true}")
    frame = pl.concat(frames)
    columns = [Column("only_in", "Only in", "measure"), *pair_columns(candidates), *standard("f")]
    columns += [Column(f"rank_{name}", f"Rank {label_of(name)}", "count") for name in names]
    notes = []
    if (frame["share"] < 1).any():
        columns.append(Column("share", "Share", "rho"))
        notes.append("Share: the part of a row that counts, where it ties at the cut.")
    status = f"The {selection['depth']:,} best: {', '.join(parts)}"
    return ViewContent(Table(frame, tuple(columns)), None, status, notes)
