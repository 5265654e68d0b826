"""Turning the names that a user typed into those of the results, and filling in the rest."""

from collections.abc import Collection, Sequence
from typing import Any

import polars as pl

from colloc_tui.counting.contexts import SYNTACTIC
from colloc_tui.errors import InputError
from colloc_tui.measures.definition import Definition
from colloc_tui.measures.registry import BUILT_IN, SETS, find_built_in, match_measure
from colloc_tui.views.axes import AXES, Setting
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import FIRST_MEASURES, Selection

USUAL_SPAN = "L5/R5"


def up_to_date(results: OpenResults, selection: Selection) -> tuple[OpenResults, Selection]:
    """The results as their files are now, with every measure that the resolved selection names."""
    results = results.refreshed()
    selection = resolve(results, selection)
    return with_named_measures(results, selection), selection


def resolve(results: OpenResults, selection: Selection) -> Selection:
    """Names are case-blind, and an unknown one lists the valid ones.

    Any built-in measure is valid, as `with_named_measures` can add it.
    """
    for threshold in selection["threshold"]:
        if threshold not in results.thresholds:
            raise InputError.unknown("threshold", threshold, results.thresholds)
    changes: dict[str, Any] = {
        axis: listed_names(axis, selection[axis], results.values(axis))
        for axis in ("gold", "corpus", "context")
    }
    for name in ("ranked_by", "compared_with"):
        changes[name] = selection[name] and _measure(results, selection[name])
    pins = (resolve(results, Selection.of(pin)) for pin in selection["pins"])
    changes["pins"] = tuple(Setting(*map(pin.one, AXES)) for pin in pins)
    return selection.changed(**changes, measure=_measures(results, selection.measures))


def listed_names(axis: str, texts: Sequence[str], values: Sequence[str]) -> tuple[str, ...]:
    """Commas part the names, but a name may have commas of its own: `web (news, 10%)`."""
    known, found = {value.casefold(): value for value in reversed(values)}, []
    pieces = [piece for text in texts for piece in text.split(",")]
    while pieces:
        runs = (",".join(pieces[:n]).strip() for n in range(len(pieces), 0, -1))
        name = next((run for run in runs if run.casefold() in known), pieces[0].strip())
        if name.casefold() not in known:
            raise InputError.unknown("gold standard" if axis == "gold" else axis, name, values)
        found.append(name if name in values else known[name.casefold()])
        pieces = pieces[name.count(",") + 1 :]
    return tuple(dict.fromkeys(found))


def context_for_words(results: OpenResults, selection: Selection) -> str:
    """Relations if the corpus has them, and else a wide span, or the context as it is."""
    entries = (results.entries.get((selection.one("corpus"), c)) for c in (SYNTACTIC, USUAL_SPAN))
    usual = (entry.context for entry in entries if entry and entry.evaluation)
    return next(usual, selection.one("context"))


def with_named_measures(results: OpenResults, resolved: Selection) -> OpenResults:
    """The results, with any measure that the selection names and that they lack."""
    pinned = (pin.measure for pin in resolved["pins"])
    names = (*resolved.measures, resolved.measure, resolved["compared_with"], *pinned)
    return results.with_measures(Definition(name) for name in names if name)


def complete(results: OpenResults, selection: Selection, axes: Collection[str]) -> Selection:
    """Fills in these axes: the first gold, the lowest threshold, and the best of the rest."""
    selection = _as_drawn(results, selection, axes)
    for axis in ("gold", "threshold"):
        if axis in axes:
            first_value: dict[str, Any] = {axis: tuple(selection[axis] or results.values(axis))[:1]}
            selection = selection.changed(**first_value)
    if unset := [a for a in ("corpus", "context") if a in axes and not selection.one(a)]:
        stored = selection.changed(gold=None) if selection.gold in results.live else selection
        settings = results.stored_settings(stored.changed(measure=None))
        is_whole = ~pl.col("corpus").is_in(results.samples)
        best = settings.sort(
            is_whole, "ap50", descending=True, nulls_last=True, maintain_order=True
        )
        values: dict[str, Any] = {
            axis: best[axis].first() or (selection[axis] or results.values(axis))[0]
            for axis in unset
        }
        selection = selection.changed(**values)
        if "context" in unset and VIEWS[selection.view].is_about_words:
            selection = selection.changed(context=context_for_words(results, selection))
    if "measure" in axes:
        usual = [name for name in FIRST_MEASURES if name in results.measures]
        others = [name for name in results.measures if name not in usual]
        measures = selection.measures or tuple([*usual, *others][: len(FIRST_MEASURES)])
        first = selection.measure or measures[0]
        rest = [name for name in (*measures, *usual, *others) if name != first]
        second = selection["compared_with"] or next(iter(rest), first)
        selection = selection.changed(measure=measures, ranked_by=first, compared_with=second)
    return selection


def _as_drawn(results: OpenResults, selection: Selection, axes: Collection[str]) -> Selection:
    """Judgements open in the setting that they were last made in, as far as the results have it."""
    name = next(iter(selection["gold"] or results.golds), "")
    if not (draw := results.last_draw(name)):
        return selection
    known = {axis: own for axis, own in draw.setting.items() if own in results.values(axis)}
    return selection.changed(**{a: known[a] for a in known if a in axes and not selection[a]})


def _measures(results: OpenResults, spellings: Sequence[str]) -> tuple[str, ...]:
    names: list[str] = []
    for spelling in spellings:
        if spelling.casefold() == "all":
            names += results.measures
        elif members := SETS.get(spelling.casefold()):
            names += [measure.name for measure in members if measure.name in results.measures]
        else:
            names.append(_measure(results, spelling))
    return tuple(dict.fromkeys(names))


def _measure(results: OpenResults, spelling: str) -> str:
    if name := match_measure(spelling, results.measures):
        return name
    if built_in := find_built_in(spelling):
        return built_in.name
    raise InputError.unknown("measure", spelling, dict.fromkeys([*results.measures, *BUILT_IN]))
