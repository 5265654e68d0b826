"""A queue as a table to fill in. It shows no score, rank or frequency."""

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.draws import LONGEST_QUEUE
from colloc_tui.formats.facts import counted
from colloc_tui.views.concordance import lines_of
from colloc_tui.views.content import Column, Table, ViewContent
from colloc_tui.views.queues import queue
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.work import share_of_work

_HOW = (
    "In the column tp, write y for a collocation, n for none, and ? if you are unsure. Work from "
    "the top, and stop wherever you like. Leave the columns queue and draw as they are."
)
_EXAMPLE_AMONG = 20  # first lines


def sheet(results: OpenResults, selection: Selection) -> ViewContent:
    start, rows = selection["start"], selection["rows"] or LONGEST_QUEUE
    if start + rows > LONGEST_QUEUE:
        raise InputError(f"A queue has at most {LONGEST_QUEUE:,} pairs.")
    drawn = queue(results, selection.changed(depth=selection["top"]), selection["queue"])
    pairs, empty = drawn.pairs.slice(start, rows), pl.lit(None, pl.String)
    frame = pairs.select(
        pl.exclude("draw"),
        *_examples(results, selection, pairs),
        tp=empty,
        note=empty,
        queue=pl.lit(drawn.kind),
        draw="draw",
    )
    columns = tuple(Column(name, name) for name in frame.columns)
    status = f"{counted(len(frame), 'pair')} to judge"
    return ViewContent(Table(frame, columns, start, len(drawn.pairs)), None, status, [_HOW])


def _examples(results: OpenResults, selection: Selection, pairs: pl.DataFrame) -> list[pl.Series]:
    try:
        corpus = results.corpus_at_hand(selection)
        corpus.index()
    except InputError:
        return []
    texts = []
    for node, collocate in share_of_work(pairs.select(PAIR).rows()):
        lines = lines_of(corpus, selection.changed(word=node, collocate=collocate), _EXAMPLE_AMONG)
        texts += [" ".join(line.tokens) for line in lines.examples(1).read()] or [""]
    return [pl.Series("example", texts, pl.String)]
