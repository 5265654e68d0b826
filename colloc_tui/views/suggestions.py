"""The best collocates of words that a gold standard lacks, by a model trained on all of it."""

from collections.abc import Sequence

import polars as pl

from colloc_tui.evaluation.labels import Matcher
from colloc_tui.formats.candidates import ADDED, PAIR
from colloc_tui.formats.facts import counted
from colloc_tui.measures.definition import LEARNED
from colloc_tui.views.content import Absent, Column, Table, ViewContent, standard
from colloc_tui.views.model import stored_model
from colloc_tui.views.nodes import by_node
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def suggestions(
    results: OpenResults, selection: Selection, nodes: Sequence[str], n: int
) -> ViewContent:
    """`nodes` are the study's `new_nodes`, in the order in which they are to be listed."""
    model, keep_case = stored_model(results, selection), results.store.manifest.keep_case
    stored = results.table(selection.one("corpus"), selection.one("context"))
    table = stored.rows(selection.gold, [stored.definitions(selection.gold)[LEARNED]]).whole
    matcher = Matcher(table, keep_case)
    rows = matcher.rows_with("node", pl.Series(nodes))
    places = matcher.forms.gather(matcher.forms_of("node")[rows]).cast(pl.Enum(nodes))
    words = table.take(rows).with_words()
    f = words.get_column("f", default=pl.Series([None], dtype=pl.Int64))
    frame = words.select(*PAIR, score=pl.col(ADDED + LEARNED).cast(pl.Float64), f=f, place=places)
    frame = (
        frame.filter(pl.col("score").is_not_nan())
        .sort("place", -pl.col("score"), "collocate")
        .with_columns(
            rank=pl.col("score").rank("min", descending=True).over("place").cast(pl.Int64)
        )
        .filter(pl.int_range(pl.len()).over("place") < n)
    )
    found = set(frame["place"])
    unseen = [node for node in nodes if node not in found]
    if not found:
        raise Absent(f"No pair has any of these words as its node: {some_of(unseen)}.")
    notes = (
        [f"No candidate for {counted(len(unseen), 'word')}: {some_of(unseen)}."] if unseen else []
    )
    notes += _what_to_expect(results, selection, n)
    columns = (*standard("node", "rank", "collocate"), Column("score", "Chance", "score"))
    frame = frame.select("node", "rank", "collocate", "score", "f")
    place = " · ".join(selection.one(axis) for axis in ("gold", "corpus", "context"))
    status = f"trained on {model.true:,} true pairs of {model.nodes:,} nodes"
    return ViewContent(Table(frame, (*columns, *standard("f"))), None, status, notes, place)


def some_of(words: Sequence[str]) -> str:
    return ", ".join(words[:10]) + (", …" if len(words) > 10 else "")


def _what_to_expect(results: OpenResults, selection: Selection, n: int) -> list[str]:
    try:
        nodes = by_node(results, selection.changed(ranked_by=LEARNED, n=(n,))).table.frame
    except Absent:
        return []  # Its labels say nothing of whole lists.
    if (precision := nodes[f"p@{n}"][0]) is None:
        return []
    return [
        f"For its own nodes, each held out in turn, {selection.gold} lists {precision:.0f}% of the "
        f"{n:,} best. Others may be good too."
    ]
