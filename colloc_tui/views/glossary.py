"""What the measures and figures mean, for the help and the docs."""

import re
from collections.abc import Iterable

import polars as pl

from colloc_tui.measures.measure import Measure
from colloc_tui.views.content import Column, Table, ViewContent
from colloc_tui.views.links import DISPLAY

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
    "AP": "Average precision over the whole gold standard. Pairs that are never found count 0.",
    "MAP": "The mean of AP over the nodes, each on its own list, as for a dictionary entry.",
    "Best F1": "The highest harmonic mean of precision and recall, at any n.",
    "Interval": "95%, from a bootstrap over nodes or one over collocates, whichever is wider.",
    "†": "The figure cannot be told from the best one beside it.",
    "Held out": "What a setting that was chosen on some nodes reaches on the others.",
    "↓": "An anti-collocation: the words occur together less often than chance would have it.",
    "(37)": "The number of judged candidates that a figure rests on, if some are unjudged.",
    "ρ": "Spearman's correlation between the ranks under two measures.",
}


def measure_table(measures: Iterable[Measure]) -> Table:
    rows = [(measure.name, measure.description, measure.reference) for measure in measures]
    frame = pl.DataFrame(rows, ["measure", "description", "reference"], orient="row")
    columns = (
        Column("measure", "Measure", "measure"),
        Column("measure", "Type as"),
        Column(DISPLAY + "text", "Description"),
    )
    # In one column, they wrap well on a printed page.
    text = pl.format("{} ({})", "description", "reference").alias(DISPLAY + "text")
    return Table(frame.with_columns(text), columns)


def label_and_name(measure: Measure) -> str:
    """`G² (G2)`: as it is shown, and as it is typed."""
    return f"{measure.label} ({measure.name})" if measure.label else measure.name


def describe_context(name: str) -> str:
    """Nothing for the name of a ready-made table."""
    if span := re.match(r"L(\d+)/R(\d+)", name):
        left, right = span.groups()
        if left != right:
            return f"{left} words left, {right} right"
        return "adjacent words" if left == "1" else f"within {left} words"
    kinds = {"sentence": "in one sentence", "syntactic": "joined by a dependency"}
    return kinds.get(name.partition(":")[0], "")


def glosses(content: ViewContent, context: str | None) -> list[str]:
    """A few words on each term in sight that a newcomer cannot know."""
    found, chart = [], content.chart
    if not content.text and any(column.name == "ap50" for column in content.table.columns):
        line = " (┊)" if chart and chart.x_mark else ""
        found.append(f"AP50: mean precision to 50% recall{line}")
    if chart and chart.baseline is not None:
        found.append("┄ chance")
    if context and (meaning := describe_context(context)):
        found.append(f"{context}: {meaning}")
    return found
