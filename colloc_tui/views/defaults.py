"""Turning the names that a user typed into those of the results, and filling in the rest."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.measures.choice import match_measure
from colloc_tui.measures.registry import SETS, find_built_in
from colloc_tui.views.selection import FIRST_MEASURES, LISTED, Pin, Selection
from colloc_tui.views.source import Source


def resolve(source: Source, selection: Selection) -> Selection:
    """Names are case-blind, and an unknown one lists the valid ones."""

    def named(axis: str, name: str) -> str:
        values: list[str] = source.values(axis)
        alike = [value for value in values if value.casefold() == name.casefold()]
        if not alike:
            raise InputError.unknown("gold standard" if axis == "gold" else axis, name, values)
        return name if name in alike else alike[0]

    def listed(axis: str, text: str) -> list[str]:
        """Commas part the names, but a name may have commas of its own: `web (news, 10%)`."""
        known, pieces, found = {v.casefold() for v in source.values(axis)}, text.split(","), []
        while pieces:
            runs = (",".join(pieces[:n]).strip() for n in range(len(pieces), 0, -1))
            name = next((run for run in runs if run.casefold() in known), pieces[0].strip())
            found.append(named(axis, name))
            pieces = pieces[name.count(",") + 1 :]
        return list(dict.fromkeys(found))

    def threshold(value: int) -> int:
        if value not in source.thresholds:
            raise InputError.unknown("threshold", value, source.thresholds)
        return value

    def pin(old: Pin) -> Pin:
        gold, corpus, context = map(named, Pin._fields, old[:3])
        return Pin(gold, corpus, context, threshold(old.threshold), _measure(source, old.measure))

    chosen: dict[str, Any] = {}
    for axis, several in LISTED.items():
        if text := getattr(selection, axis):
            first, *others = listed(axis, text)
            chosen |= {axis: None, several: (first, *others)} if others else {axis: first}
    return replace(
        selection,
        **chosen,
        thresholds=tuple(map(threshold, selection.thresholds)),
        measures=_measures(source, selection.measures),
        lead=selection.lead and _measure(source, selection.lead),
        rival=selection.rival and _measure(source, selection.rival),
        pins=tuple(map(pin, selection.pins)),
    )


def complete(source: Source, selection: Selection, axes: Collection[str]) -> Selection:
    """Fills in these axes: the first gold, the lowest threshold, and the best of the rest."""
    if "gold" in axes and not selection.gold and source.golds:
        selection = replace(selection, gold=(selection.golds or source.golds)[0])
    if "threshold" in axes:
        if len(selection.thresholds) > 1:
            raise InputError(f"The view {selection.view} shows one threshold at a time.")
        selection = replace(selection, thresholds=selection.thresholds or (source.thresholds[0],))
    if unset := [a for a in ("corpus", "context") if a in axes and not getattr(selection, a)]:
        stored = replace(selection, gold=None) if selection.gold in source.live else selection
        settings = source.stored_settings(replace(stored, measures=()))
        # A sample of a corpus comes after the whole, even if it happens to do better.
        parts = source.store.manifest.subcorpora
        is_whole = ~pl.col("corpus").is_in([name for name in parts if parts[name].share < 1])
        best = settings.sort(
            is_whole, "ap50", descending=True, nulls_last=True, maintain_order=True
        )
        values: dict[str, Any] = {
            axis: best[axis].first() or (selection.named(axis) or source.values(axis))[0]
            for axis in unset
        }
        selection = replace(selection, **values)
    if "measure" in axes:
        usual = [name for name in FIRST_MEASURES if name in source.measures]
        others = [name for name in source.measures if name not in usual]
        measures = selection.measures or tuple([*usual, *others][: len(FIRST_MEASURES)])
        lead = selection.lead or measures[0]
        rivals = [name for name in (*measures, *usual, *others) if name != lead]
        rival = selection.rival or next(iter(rivals), lead)
        selection = replace(selection, measures=measures, lead=lead, rival=rival)
    return selection


def _measures(source: Source, spellings: Sequence[str]) -> tuple[str, ...]:
    names: list[str] = []
    for spelling in spellings:
        if spelling.casefold() == "all":
            names += source.measures
        elif members := SETS.get(spelling.casefold()):
            names += [measure.name for measure in members if measure.name in source.measures]
        else:
            names.append(_measure(source, spelling))
    return tuple(dict.fromkeys(names))


def _measure(source: Source, spelling: str) -> str:
    if name := match_measure(spelling, source.measures):
        return name
    error = InputError.unknown("measure", spelling, source.measures)
    if find_built_in(spelling):
        raise InputError(f"{error} To add {spelling}, build with --measure all.")
    raise error
