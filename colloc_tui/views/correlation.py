"""Spearman's rho between the measures: in one setting, or averaged over the study."""

from functools import lru_cache

import numpy as np
import polars as pl

from colloc_tui.evaluation.correlation import NEAR_IDENTICAL, cluster, sample_rows, spearman
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.measure import sort_keys
from colloc_tui.measures.registry import label_of
from colloc_tui.views.axes import CANDIDATE_AXES
from colloc_tui.views.content import Absent, Chart, Column, Scale, Table, ViewContent, standard
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.work import share_of_work

SAMPLE = 50_000
# An average over many settings needs fewer rows of each to be as exact.
SAMPLE_WHEN_AVERAGED = 10_000


def correlation(results: OpenResults, selection: Selection) -> ViewContent:
    chosen = () if selection["all_measures"] else selection.measures
    measures = chosen or tuple(results.measures)
    rho, status = _rho(results, selection.only(*CANDIDATE_AXES, "averaged", "seed"), measures)
    defined = np.flatnonzero(~np.isnan(rho.diagonal()))
    if not len(defined):
        raise Absent(
            "Every measure ties all the candidates here, so there are no ranks to compare."
        )
    order, groups = cluster(rho[np.ix_(defined, defined)])
    names = [measures[index] for index in defined]
    ordered = [names[index] for index in order]
    rho = rho[np.ix_(defined[order], defined[order])]
    group_of = {names[i]: " = ".join(names[j] for j in group) for group in groups for i in group}
    # No measure's name starts with a space, so only a clash with these two needs one.
    headers = [f" {name}" if name in ("measure", "group") else name for name in ordered]
    frame = pl.DataFrame(
        [
            pl.Series("measure", ordered),
            *(pl.Series(h, row, nan_to_null=True) for h, row in zip(headers, rho, strict=True)),
            pl.Series("group", [group_of.get(name) for name in ordered], pl.String),
        ]
    )
    heat = (min(float(np.nanmin(rho)), 0), 1)
    columns = [Column(h, label_of(h.strip()), "rho", heat=heat) for h in headers]
    alike = "; ".join(", ".join(label_of(names[index]) for index in group) for group in groups)
    notes = [f"Near-identical (ρ ≥ {NEAR_IDENTICAL}): {alike}."] if groups else []
    axis = Scale("", 0, len(ordered))
    chart = Chart("Spearman's ρ between measures", "heat", axis, axis)
    return ViewContent(Table(frame, (*standard("measure"), *columns)), chart, status, notes)


@lru_cache(2)
def _rho(
    results: OpenResults, selection: Selection, measures: tuple[str, ...]
) -> tuple[Floats, str]:
    if not selection["averaged"]:
        rho, size = _of_setting(results, selection, measures, SAMPLE)
        sampled = f"a seeded sample of {SAMPLE:,} of " if size > SAMPLE else ""
        return rho, f"Spearman's ρ over {sampled}{size:,} candidates"
    settings = results.stored_settings(selection.changed(gold=None))
    places = settings.select("corpus", "context", "threshold").unique(maintain_order=True).rows()
    total, counted = np.zeros((2, len(measures), len(measures)))
    largest = 0
    for corpus, context, threshold in share_of_work(places):
        setting = selection.changed(gold=None, corpus=corpus, context=context, threshold=threshold)
        rho, size = _of_setting(results, setting, measures, SAMPLE_WHEN_AVERAGED)
        total += np.nan_to_num(rho)
        counted += ~np.isnan(rho)
        largest = max(largest, size)
    status = f"Spearman's ρ averaged over {len(places):,} settings"
    if largest > SAMPLE_WHEN_AVERAGED:
        status += f", on seeded samples of {SAMPLE_WHEN_AVERAGED:,}"
    with np.errstate(all="ignore"):
        return total / counted, status


def _of_setting(
    results: OpenResults, selection: Selection, measures: tuple[str, ...], sample: int
) -> tuple[Floats, int]:
    """NaN for the measures that the table cannot give. And the number of candidates."""
    candidates = results.candidates(selection)
    rows = candidates.table.rows[
        sample_rows(candidates.table.pair_keys(), sample, selection["seed"])
    ]
    given = [index for index, name in enumerate(measures) if name in candidates.measures]
    rho = np.full((len(measures), len(measures)), np.nan)
    if given:
        keys = sort_keys(
            [candidates.measure(measures[i]) for i in given], rows, candidates.table_size
        )
        rho[np.ix_(given, given)] = spearman(keys)
    return rho, candidates.size
