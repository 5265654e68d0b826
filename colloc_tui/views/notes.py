"""Whatever the inputs and the rules have to say about the figures that a selection shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from colloc_tui.measures.definition import LEARNED
from colloc_tui.measures.registry import label_of
from colloc_tui.store.manifest import Entry
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.content import Column, Table
from colloc_tui.views.options import COMPARED_WITH, MEASURES, RANKED_BY
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import SELECTED_NOTE

TABLE_START = "table_starts_at"
CROSS_VALIDATED = (
    "learned is cross-validated: a node's own labels never reach its scores. Part of its gain is "
    "knowing which kinds of pair this gold standard lists."
)


def notes_for(results: OpenResults, selection: Selection, own: Sequence[str] = ()) -> list[str]:
    """Why figures are withheld, then the view's `own` notes, then the rest. Room may be short."""
    golds = [name for name in results.golds if selection.gold in (None, name)]
    entries = [
        entry
        for entry in results.entries.values()
        if selection.one("corpus") in (None, entry.corpus)
        and selection.one("context") in (None, entry.context)
    ]
    withheld = _with_places(entries, lambda entry: _withheld(results, entry, golds, selection))
    if any(_selected_golds(results, entry, golds) for entry in entries):
        # Our note on such labels says more than the view's.
        own = [note for note in own if note != SELECTED_NOTE]
    stored = results.store.manifest.golds
    remarks = {name: list(gold.notes) for name, gold in results.live.items()}
    remarks |= {name: gold.notes for name, gold in stored.items()}
    on_golds = [f"Gold standard {n}: {note}" for n in golds for note in remarks.get(n, ())]
    on_golds += [note for name in golds if (note := _on_draw(results, name, selection, entries))]
    on_tables = _with_places(entries, lambda entry: _on_table(results, entry, golds, selection))
    return [*withheld, *own, *_on_learning(results, selection, golds), *on_golds, *on_tables]


def _on_draw(results: OpenResults, gold: str, selection: Selection, entries: list[Entry]) -> str:
    """Says where a sample is one, if other settings are in sight."""
    if not (draw := results.live[gold].draw if gold in results.live else None):
        return ""
    is_lower = min(selection["threshold"] or results.thresholds) < draw.threshold
    is_elsewhere = any((e.corpus, e.context) != (draw.corpus, draw.context) for e in entries)
    if draw.filter:
        return f"Gold standard {gold} is a random sample only of the rows with {draw.filter}."
    place = f"{draw.corpus} in {draw.context}, from f ≥ {draw.threshold} up"
    return (
        f"Gold standard {gold} is a random sample only of {place}."
        if is_lower or is_elsewhere
        else ""
    )


def _on_learning(results: OpenResults, selection: Selection, golds: list[str]) -> list[str]:
    models = [
        (corpus, gold, model)
        for corpus, learning in results.store.manifest.learning.items()
        for gold, model in learning.models.items()
        if gold in golds and selection.allows("corpus", corpus)
    ]
    notes = [no_model(gold, corpus, m.skipped) for corpus, gold, m in models if m.skipped]
    view, chosen = VIEWS[selection.view], {*selection.measures, selection.measure} - {""}
    if view.has(RANKED_BY) and not view.has(MEASURES):
        is_shown = LEARNED in (
            selection.measure,
            view.has(COMPARED_WITH) and selection["compared_with"],
        )
    else:
        has_all = selection["all_measures"] and not view.is_list
        is_shown = LEARNED in chosen or has_all or not chosen
    trained = list(dict.fromkeys(corpus for corpus, _, model in models if not model.skipped))
    # A pair's list has this note, and the verdict says it in its own words.
    if not (is_shown and trained) or view.name in ("pair", "verdict"):
        return notes
    if "corpus" not in selection.fixed_axes() and len(trained) < len(
        selection["corpus"] or results.corpora
    ):
        notes.append(
            f"There is a model only for {', '.join(trained)}. Compare corpora by other measures."
        )
    return [CROSS_VALIDATED, *notes]


def no_model(gold: str, corpus: str, reason: str) -> str:
    return f"Nothing is learned from {gold} in {corpus}: {reason}"


def _with_places(entries: list[Entry], notes_of: Callable[[Entry], list[str]]) -> list[str]:
    """Each note once, with the tables that it is true of unless that is all that are shown."""
    places: dict[str, list[str]] = {}
    for entry in entries:
        for note in dict.fromkeys(notes_of(entry)):
            places.setdefault(note, []).append(f"{entry.corpus} {entry.context}")
    evaluated = [f"{entry.corpus} {entry.context}" for entry in entries if entry.evaluation]
    notes = []
    for note, where in places.items():
        more = f" and {len(where) - 3} more" if len(where) > 3 else ""
        is_general = where == evaluated or len(entries) == 1
        notes.append(note if is_general else f"{', '.join(where[:3])}{more}: {note}")
    return notes


def _selected_golds(results: OpenResults, entry: Entry, golds: list[str]) -> list[str]:
    """Those that label a selection of the table's candidates, and not a random one."""
    records = entry.evaluation.golds if entry.evaluation else {}
    stored = (name for name in golds if name in records and name not in results.live)
    return [name for name in stored if records[name].design == "selected"]


def _withheld(
    results: OpenResults, entry: Entry, golds: list[str], selection: Selection
) -> list[str]:
    if not entry.evaluation:
        return []
    notes = [
        f"Gold standard {name} labels only some candidates, so it gives only precision, where the "
        f"n best are judged. {more_figures(results, name)}"
        for name in _selected_golds(results, entry, golds)
    ]
    chosen = [name for name in (*selection.measures, selection.measure) if name]
    measures = results.measures if selection["all_measures"] or not chosen else chosen
    table, records = results.table(entry.corpus, entry.context), entry.evaluation.golds
    if added := [name for name in results.added if name in measures]:
        given = {name for gold in (None, *golds) for name in table.definitions(gold)}
        notes += [
            f"{label_of(n)} needs counts that the table lacks." for n in added if n not in given
        ]
    for name in (name for name in golds if name in records):
        for measure, shares in records[name].gaps.items():
            affected = [t for t in selection["threshold"] or results.thresholds if t in shares]
            if affected and measure in measures:
                notes.append(
                    f"{label_of(measure)} has no figures at f ≥ {', '.join(map(str, affected))}: "
                    f"{shares[affected[0]]:.0%} of the candidates lack it, and ranking them last "
                    "is a hidden threshold. --missing last does so all the same."
                )
    return notes


def _on_table(
    results: OpenResults, entry: Entry, golds: list[str], selection: Selection
) -> list[str]:
    if not entry.evaluation:
        return [f"Skipped. {entry.table.skipped}"]
    notes, lowest = list(entry.table.notes), min(selection["threshold"] or results.thresholds)
    if rare := entry.table.rare:
        notes.append(
            f"Pairs with f below {rare.least_f} are left out, as the corpus is large. Open or "
            "build it with --threshold 1 to have them."
        )
    elif start := results.start_above(entry.corpus, entry.context, lowest):
        notes.append(f"The table starts at f = {start:,}, so a lower threshold adds no pair.")
    others = tuple(f"Gold standard {name}: " for name in results.golds if name not in golds)
    return notes + [note for note in entry.evaluation.notes if not note.startswith(others)]


def more_figures(results: OpenResults, gold: str) -> str:
    """How to get AP50 from labels on a selection of the candidates."""
    stored = results.store.manifest.golds.get(gold)
    if gold in results.live or (stored and stored.logged):
        return "Judge a random sample of this corpus, context and threshold, with no filter."
    return (
        "For AP50, add --gold-complete (`complete`) if all else is false, or --gold-sample "
        "(`sample`) if they were drawn at random."
    )


def threshold_label(results: OpenResults, selection: Selection) -> str:
    start = results.start_above(
        selection.one("corpus"), selection.one("context"), selection.threshold
    )
    return f"f ≥ {selection.threshold}" + (f" (starts at {start})" if start else "")


def with_table_starts(results: OpenResults, table: Table) -> Table:
    """A table of settings says in which of them the threshold is below the start of the table."""
    axes = ["corpus", "context", "threshold"]
    has_start = any(results.start_above(*place, 0) for place in results.entries)
    if not (has_start and set(axes) <= set(table.frame.columns)):
        return table
    starts = [results.start_above(*setting) for setting in table.frame.select(axes).iter_rows()]
    if not any(starts):
        return table
    columns = list(table.columns)
    for at in [at for at, column in enumerate(columns) if column.name == "threshold"]:
        columns.insert(at + 1, Column(TABLE_START, "Starts at", "count", missing=" "))
    frame = table.frame.with_columns(pl.Series(TABLE_START, starts, pl.Int64))
    return replace(table, frame=frame, columns=tuple(columns))
