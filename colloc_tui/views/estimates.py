"""What one judge's answers say so far about the measures of a random queue."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.estimates import EstimatedRanking, ranking_of
from colloc_tui.evaluation.labels import Matcher
from colloc_tui.evaluation.ranking import place
from colloc_tui.evaluation.resampling import Resampled
from colloc_tui.formats.gold import Gold
from colloc_tui.views.certainty import how_sure
from colloc_tui.views.comparisons import Comparison, precision_ends
from colloc_tui.views.content import Column, Table, ViewContent, standard
from colloc_tui.views.queues import Population
from colloc_tui.views.selection import Selection

_DEPTHS = (100, 500)


def estimates(population: Population, gold: Gold, selection: Selection) -> ViewContent:
    """Without a filter, the figures are those that the view `curves` has."""
    table = population.table
    matcher = Matcher(table, population.candidates.keep_case, is_folded=table.origin is None)
    labels, rankings = matcher.labels(gold, ())[0], []
    for scored in population.scored.values():
        order = np.argsort(scored.keys[labels.rows])
        above, tied = place(scored.ordered, scored.keys[labels.rows[order]])
        rankings.append(ranking_of(labels, order, above, tied, len(table), labels.design))
    resampling = selection["replicates"], selection["seed"]
    # Once every candidate is judged, the figures are exact, and there is nothing to resample.
    own = [each for each in rankings if isinstance(each, EstimatedRanking)]
    exact: list[Resampled | None] = [None] * len(rankings)
    figures = {"ap50": np.array([each.ap50 for each in rankings])}
    ends = {
        "ap50": Comparison([e.resampled("ap50", *resampling) for e in own] or exact).intervals()
    }
    for n in _DEPTHS:
        at_n = Comparison([e.resampled_precision([n], *resampling)[0] for e in own] or exact)
        figures[f"p@{n}"] = np.array([each.precision_at(n) for each in rankings])
        counts = np.array([each.counts_between(0, [n]) for each in rankings])
        ends[f"p@{n}"] = precision_ends(counts, [at_n])[:, :, 0]
    frame, columns = pl.DataFrame({"measure": population.measures}), standard("measure")
    for name, values in figures.items():
        interval = f"{name}_low", f"{name}_high"
        series = zip((name, *interval), (values, *ends[name].T), strict=True)
        frame = frame.with_columns(pl.Series(*each, nan_to_null=True) for each in series)
        columns.append(Column(name, name.upper(), "percent", interval=interval))
    frame = frame.sort("ap50", descending=True, nulls_last=True, maintain_order=True)
    notes = how_sure(population.measures, rankings, selection)
    return ViewContent(Table(frame, tuple(columns)), notes=notes)
