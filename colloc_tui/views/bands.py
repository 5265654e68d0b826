"""Rare and frequent pairs among the n best."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import if_supported, percent
from colloc_tui.evaluation.significance import tally
from colloc_tui.measures.registry import label_of
from colloc_tui.views.charting import measure_styles, without_few
from colloc_tui.views.content import Chart, Column, Scale, Series, Table, ViewContent, standard
from colloc_tui.views.links import BAND_FILTER
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import JUDGED_NOTE, SELECTED_NOTE

BAND_STARTS = (0, 1, 2, 5, 10, 50, 100, 1000, 10_000)


def _name_and_filter(band: int) -> tuple[str, str]:
    start = BAND_STARTS[band]
    if start == BAND_STARTS[-1]:
        return f"{start}+", f"f>={start}"
    end = BAND_STARTS[band + 1]
    return f"{start}–{end - 1}" if end > start + 1 else str(start), f"f>={start} f<{end}"


def bands(results: OpenResults, selection: Selection) -> ViewContent:
    """How much of each n-best list comes from each frequency band, and how much of that is true."""
    candidates = results.candidates(selection)
    labels = candidates.labels
    band_of = np.searchsorted(BAND_STARTS, candidates.table.frequencies(), "right") - 1
    present = {
        band: _name_and_filter(band) for band in np.flatnonzero(np.bincount(band_of)).tolist()
    }
    measures = [name for name in selection.measures if name in candidates.measures]
    measures = [name for name in measures if not candidates.has_gaps(name)] or measures
    if not measures:
        raise results.why_absent(selection)
    rows = []
    for measure in measures:
        candidates.require_scores(measure)
        listed, shares = candidates.scored(measure).best(selection["depth"])
        for band, (name, terms) in present.items():
            own = band_of[listed] == band
            size = float(shares[own].sum())
            share = 100 * size / shares.sum()
            row = {"measure": measure, "band": name, "pairs": size, "share": share}
            if labels:
                true, false = tally(listed[own], shares[own], labels)
                precision = percent(true, if_supported(true + false, size, labels.design))
                row.update(judged=true + false, precision=float(precision))
            rows.append(row | {BAND_FILTER: terms})
    frame = pl.DataFrame(rows).fill_nan(None)
    figure = "precision" if labels and not selection["shares"] else "share"
    drawn, notes = frame, list[str]()
    if figure == "precision":
        drawn, notes = without_few(frame, figure, "judged", selection)
    places = np.arange(len(present), dtype=np.float64)
    series = tuple(
        Series(label_of(name), style, places, drawn.filter(measure=name)[figure].to_numpy())
        for name, style in zip(measures, measure_styles(results, measures), strict=True)
    )
    depth = min(selection["depth"], candidates.size)
    title = f"{figure.capitalize()} of the {depth:,} best by frequency"
    x = Scale.of_categories("f", [name for name, _ in present.values()])
    chart = Chart(title, "lines", x, Scale(figure, 0, 100, percent=True), series)
    columns = [*standard("measure"), Column("band", "f"), *standard("pairs", "share")]
    if labels and labels.design == "complete":
        frame, columns = frame.drop("judged"), columns + standard("precision")
    elif labels:
        columns.append(Column("precision", "Precision", "percent", judged="judged"))
        notes += [JUDGED_NOTE, SELECTED_NOTE] if labels.design != "sample" else [JUDGED_NOTE]
    status = f"{candidates.size:,} candidates"
    return ViewContent(Table(frame, tuple(columns)), chart, status, notes)
