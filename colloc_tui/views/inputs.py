"""How each input was read."""

from collections.abc import Mapping, Sequence

import polars as pl

from colloc_tui.formats.facts import Fact, counted
from colloc_tui.views.content import FULL_TEXT, Column, Table, ViewContent
from colloc_tui.views.notes import notes_for
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def inputs(results: OpenResults, _: Selection) -> ViewContent:
    manifest = results.store.manifest
    facts = {
        f"gold {name}": [*([Fact("file", gold.source)] if gold.source else []), *gold.facts]
        for name, gold in manifest.golds.items()
    }
    facts |= {f"gold {name}": list(gold.facts) for name, gold in results.live.items()}
    for entry in manifest.entries:
        own = entry.table.origin.facts if entry.table.origin else []
        if own or f"corpus {entry.corpus}" not in manifest.inputs:
            facts[f"table {entry.corpus}, {entry.context}"] = [Fact("file", entry.source), *own]
    facts |= manifest.inputs
    notes = [Fact("note", note) for note in notes_for(results, Selection())]
    status = f"{counted(len(facts), 'input')} · {counted(len(notes), 'note')}"
    return ViewContent(table_of_facts({"notes": notes} | facts), status=status)


def table_of_facts(facts: Mapping[str, Sequence[Fact]]) -> Table:
    rows = [
        (name, fact.item, fact.detail + (f". First: {fact.quote}" if fact.quote else ""))
        for name, own in facts.items()
        for fact in own
    ]
    frame = pl.DataFrame(rows, dict.fromkeys(["input", "item", "detail"], pl.String), orient="row")
    columns = tuple(Column(name, name.capitalize()) for name in frame.columns)
    return Table(frame.with_columns(pl.col("detail").alias(FULL_TEXT)), columns)
