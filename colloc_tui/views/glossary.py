"""What the measures and figures mean, for the help and the docs."""

from collections.abc import Iterable

import polars as pl

from colloc_tui.measures.measure import Measure
from colloc_tui.views.shown import Column, Table

FIGURES = {
    "Candidate": "A node and a collocate that occur together f times; f1 and f2 are their "
    "marginal frequencies, and N is the sample size.",
    "P@n": "Precision: the percentage of true pairs among the n best. A cut through equal "
    "scores counts its share of their true pairs.",
    "Recall": "The percentage of the gold standard that is among the n best.",
    "Coverage": "The percentage of the gold standard that is among all candidates: the highest "
    "recall that any measure can reach.",
    "Baseline": "The precision of a random ranking.",
    "AP50": "Average precision up to 50% recall. * marks a coverage below 50%, where the recall "
    "that is never reached adds nothing.",
    "Local precision": "The precision among the candidates around rank n.",
    "Interval": "95%: Clopper–Pearson for precision, and a bootstrap over node words for AP50.",
    "†": "AP50 cannot be told from that of the best measure.",
    "↓": "An anti-collocation: the words occur together less often than chance would have it.",
    "(37)": "The number of judged candidates that a figure rests on, if some are unjudged.",
    "ρ": "Spearman's correlation between the ranks under two measures.",
}


def measure_table(measures: Iterable[Measure]) -> Table:
    rows = [(measure.name, measure.description, measure.reference) for measure in measures]
    frame = pl.DataFrame(rows, ["measure", "description", "reference"], orient="row")
    return Table(frame, tuple(Column(name, name.capitalize()) for name in frame.columns))
