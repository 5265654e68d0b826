"""Whatever the inputs and the rules have to say about the figures that a selection shows."""

from dataclasses import replace

import polars as pl

from colloc_tui.store.manifest import Entry
from colloc_tui.views.selection import Selection
from colloc_tui.views.shown import Column, Table
from colloc_tui.views.source import Source

TABLE_START = "table_starts_at"


def notes_for(source: Source, selection: Selection) -> list[str]:
    """Each note once, with the tables that it is true of unless that is all that are shown."""
    golds = [name for name in source.golds if selection.gold in (None, name)]
    stored = source.store.manifest.golds
    notes = [f"Gold standard {n}: {note}" for n in golds if n in stored for note in stored[n].notes]
    entries = [
        entry
        for entry in source.entries.values()
        if selection.corpus in (None, entry.corpus) and selection.context in (None, entry.context)
    ]
    places: dict[str, list[str]] = {}
    for entry in entries:
        for note in _notes_of(source, entry, golds, selection):
            places.setdefault(note, []).append(f"{entry.corpus} {entry.context}")
    for note, where in places.items():
        more = f" and {len(where) - 3} more" if len(where) > 3 else ""
        notes.append(
            note if len(where) == len(entries) else f"{', '.join(where[:3])}{more}: {note}"
        )
    return notes


def _notes_of(source: Source, entry: Entry, golds: list[str], selection: Selection) -> list[str]:
    if not entry.evaluation:
        return [f"Skipped. {entry.table.skipped}"]
    thresholds = selection.thresholds or source.thresholds
    notes = list(entry.table.notes)
    if start := source.start_above(entry.corpus, entry.context, min(thresholds)):
        notes.append(f"The table starts at f = {start:,}, so a lower threshold adds no pair.")
    others = tuple(f"Gold standard {name}: " for name in source.golds if name not in golds)
    notes += [note for note in entry.evaluation.notes if not note.startswith(others)]
    measures = () if selection.all_measures else (*selection.measures, selection.lead)
    for name, gold in entry.evaluation.golds.items():
        if name not in golds:
            continue
        if gold.design == "selected":
            notes.append(f"Gold standard {name} labels a selection. {more_figures(source, name)}")
        for measure, shares in gold.gaps.items():
            shown = [threshold for threshold in thresholds if threshold in shares]
            if shown and (not any(measures) or measure in measures):
                notes.append(
                    f"{measure} has no figures at f ≥ {', '.join(map(str, shown))}: "
                    f"{shares[shown[0]]:.0%} of the candidates lack it, and ranking them last "
                    "is a hidden threshold. --missing last does so all the same."
                )
    return list(dict.fromkeys(notes))


def more_figures(source: Source, gold: str) -> str:
    """How to get AP50 from labels on a selection of the candidates."""
    stored = source.store.manifest.golds.get(gold)
    if gold in source.live or (stored and stored.logged):
        return "Judge a random sample of this corpus, context and threshold."
    return (
        "For AP50, say --gold-complete if every true pair is marked, or --gold-sample if the "
        "labelled pairs were drawn at random (in a study: complete = true, or sample = true)."
    )


def threshold_label(source: Source, selection: Selection) -> str:
    start = source.start_above(selection.corpus, selection.context, selection.threshold)
    return f"f ≥ {selection.threshold}" + (f" (starts at {start})" if start else "")


def with_table_starts(source: Source, table: Table) -> Table:
    """A table of settings says in which of them the threshold is below the start of the table."""
    axes = ["corpus", "context", "threshold"]
    has_start = any(source.start_above(*place, 0) for place in source.entries)
    if not (has_start and set(axes) <= set(table.frame.columns)):
        return table
    starts = [source.start_above(*setting) for setting in table.frame.select(axes).iter_rows()]
    if not any(starts):
        return table
    columns = list(table.columns)
    for at in [at for at, column in enumerate(columns) if column.name == "threshold"]:
        columns.insert(at + 1, Column(TABLE_START, "Starts at", "count", missing=" "))
    frame = table.frame.with_columns(pl.Series(TABLE_START, starts, pl.Int64))
    return replace(table, frame=frame, columns=tuple(columns))
