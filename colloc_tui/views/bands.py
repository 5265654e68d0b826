"""Rare and frequent pairs among the n best."""

from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import LEAST_JUDGED_SHARE, percent
from colloc_tui.evaluation.significance import tally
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
from colloc_tui.views.links import BAND_FILTER
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import JUDGED_NOTE, SELECTED_NOTE, require_gold

BAND_STARTS = (0, 1, 2, 5, 10, 50, 100, 1000, 10_000)


def bands(results: OpenResults, selection: Selection) -> ViewContent:
    """How much of each n-best list comes from each frequency band, and how much of that is true."""
    require_gold(results)
    candidates = results.candidates(selection)
    labels = candidates.judged()
    band = np.searchsorted(BAND_STARTS, candidates.table.frequencies(), "right") - 1
    present = np.flatnonzero(np.bincount(band))
    ends = [*(f"–{start - 1}" for start in BAND_STARTS[1:]), "+"]
    ranges = [f"{BAND_STARTS[b]}{ends[b]}" if b > 1 else str(b) for b in present]
    measures = [name for name in selection.measures if name in candidates.measures]
    measures = [name for name in measures if not candidates.has_gaps(name)] or measures
    for name in measures:
        candidates.require_scores(name)
    if not measures:
        raise results.why_absent(selection)
    rows = []
    for measure in measures:
        listed, shares = candidates.scored(measure).best(selection["depth"])
        for index, label in zip(present, ranges, strict=True):
            own = band[listed] == index
            true, false = tally(listed[own], shares[own], labels)
            size = float(shares[own].sum())
            unsupported = labels.design == "selected" and true + false < LEAST_JUDGED_SHARE * size
            precision = np.nan if unsupported else float(percent(true, true + false))
            rows.append((measure, label, size, 100 * size / shares.sum(), true + false, precision))
    names = ["measure", "band", "pairs", "share", "judged", "precision"]
    limits = [*(f" f<{start}" for start in BAND_STARTS[1:]), ""]
    filters = pl.Series(
        BAND_FILTER, [f"f>={BAND_STARTS[b]}{limits[b]}" for b in present] * len(measures)
    )
    frame = pl.DataFrame(rows, names, orient="row").fill_nan(None).with_columns(filters)
    figure = "precision" if not selection["shares"] else "share"
    places = np.arange(len(present), dtype=np.float64)
    series = tuple(
        Series(label_of(name), results.styles[name], places, part[figure].to_numpy())
        for (name,), part in frame.group_by("measure", maintain_order=True)
    )
    depth = min(selection["depth"], candidates.size)
    title = f"{figure.capitalize()} of the {depth:,} best by frequency"
    x = Scale("f", -0.5, len(ranges) - 0.5, categories=tuple(ranges))
    partial = labels.design != "complete"
    columns = (
        *standard("measure"),
        Column("band", "f"),
        Column("pairs", "Pairs", "count"),
        Column("share", "Share", "percent"),
        replace(standard("precision")[0], judged="judged" if partial else None),
    )
    notes = [JUDGED_NOTE] * partial + [SELECTED_NOTE] * (labels.design == "selected")
    chart = Chart(title, "lines", x, Scale(f"{figure} (%)", 0, 100), series)
    return ViewContent(
        Table(frame if partial else frame.drop("judged"), columns),
        chart,
        f"{candidates.size:,} candidates",
        notes,
    )
