"""Every view by name, and the one way to get a view: `show`."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

from colloc_tui.errors import InputError
from colloc_tui.store.data import DamagedResults
from colloc_tui.views import (
    compare,
    correlation,
    curves,
    diagnose,
    inputs,
    lists,
    settings,
    significance,
)
from colloc_tui.views.defaults import complete, resolve
from colloc_tui.views.filters import filter_frame
from colloc_tui.views.notes import notes_for, threshold_label, with_table_starts
from colloc_tui.views.selection import AXES, LISTED, Selection
from colloc_tui.views.shown import Shown, Table
from colloc_tui.views.source import Source

_SETTING = ("gold", "corpus", "context", "threshold")
_GRAPH = ("graph", "x_max", "y_max", "log_n", "all_n", "window", "at", "pins", "differences")
_AT_N = ("n", "recall", "intervals")
_CASES = ("measures", "all_measures", "figure", "depth", "along", "split")


@dataclass(frozen=True)
class View:
    """`axes` need one value each, and `options` are the other fields that it reads."""

    make: Callable[[Source, Selection], Shown]
    axes: tuple[str, ...]
    options: tuple[str, ...]
    paged: bool = False


VIEWS = {
    "settings": View(settings.report, (), _AT_N),
    "curves": View(
        curves.curves, _SETTING, ("measures", "all_measures", "bootstrap", *_AT_N, *_GRAPH)
    ),
    "points": View(curves.points, _SETTING, ("measures", *_GRAPH)),
    "list": View(lists.nbest, _SETTING, ("lead",), paged=True),
    "ranks": View(lists.ranks, _SETTING, ("lead", "measures"), paged=True),
    "side-by-side": View(lists.side_by_side, _SETTING, ("measures",), paged=True),
    "pair": View(lists.pair, _SETTING, ("lead",), paged=True),
    "compare": View(compare.compare, _SETTING, (*_CASES, "chart")),
    "grid": View(compare.grid, _SETTING, _CASES),
    "overview": View(settings.overview, ("threshold",), ()),
    "ranking": View(settings.ranking, ("gold",), ()),
    "correlation": View(
        correlation.correlation, _SETTING, ("measures", "all_measures", "averaged")
    ),
    "significance": View(significance.significance, _SETTING, ("measures", "depth")),
    "missed": View(diagnose.missed, _SETTING, ("lead", "depth")),
    "reasons": View(diagnose.reasons, _SETTING, ("lead", "depth")),
    "false-positives": View(lists.false_positives, _SETTING, ("lead",), paged=True),
    "nodes": View(diagnose.by_node, _SETTING, ("lead",)),
    "difference": View(diagnose.difference, _SETTING, ("lead", "rival", "depth")),
    "bands": View(diagnose.bands, _SETTING, ("measures", "depth", "shares")),
    "inputs": View(inputs.inputs, (), ()),
}


def fixed_axes(selection: Selection) -> list[str]:
    """The axes of which the view shows one value."""
    view = VIEWS[selection.view]
    varied: tuple[str, ...] = ()
    if "along" in view.options:
        varied = tuple(compare.varied_axes(selection))
    elif "averaged" in view.options and selection.averaged:
        varied = AXES
    return [axis for axis in view.axes if axis not in varied]


def relevant(selection: Selection) -> Selection:
    """The selection less all that its view does not show. The explorer remembers more."""
    view = VIEWS[selection.view]
    axes = ["thresholds" if axis == "threshold" else axis for axis in fixed_axes(selection)]
    window = ("start", "rows") if view.paged else ("sort",)
    kept = {"view", "filter", "replicates", "seed", *axes, *view.options, *window}
    return Selection(
        **{f.name: getattr(selection, f.name) for f in fields(selection) if f.name in kept}
    )


def show(source: Source, selection: Selection) -> tuple[Source, Selection, Shown]:
    """The view of the files as they are now, with their source and the selection as understood."""
    source = source.refreshed()
    try:
        return source, *_show(source, selection)
    except DamagedResults:
        # A build may have replaced the files while they were being read.
        if source.store.is_current():
            raise
        return show(source, selection)


def _show(source: Source, selection: Selection) -> tuple[Selection, Shown]:
    view = VIEWS[selection.view]
    needs_measures = {"lead", "measures"} & set(view.options)
    axes = [*fixed_axes(selection), *["measure"] * bool(needs_measures)]
    selection = resolve(source, selection)
    for axis in LISTED.keys() & axes:
        if len(selection.named(axis)) > 1:
            raise InputError(f"The view {selection.view} shows one {axis} at a time.")
    selection = complete(source, selection, axes)
    shown = view.make(source, selection)
    shown = replace(
        shown,
        table=with_table_starts(source, shown.table),
        setting=_setting(source, selection),
        notes=shown.notes
        if selection.view == "inputs"
        else notes_for(source, selection, shown.notes),
    )
    if view.paged:
        if selection.sort:
            raise InputError("A list is in the order of its measure, and cannot be sorted.")
        return selection, shown
    return selection, _arranged(shown, selection)


def _setting(source: Source, selection: Selection) -> str:
    values = {axis: getattr(selection, axis) for axis in fixed_axes(selection)}
    labels = (
        threshold_label(source, selection) if axis == "threshold" else value
        for axis, value in values.items()
        if value is not None
    )
    return " · ".join(labels)


def _arranged(shown: Shown, selection: Selection) -> Shown:
    frame, status = shown.table.frame, shown.status
    if selection.filter.strip():
        frame = filter_frame(frame, selection.filter)
        status = f"{frame.height:,} of {shown.table.height:,} rows match · {status}"
    if selection.sort:
        name = selection.sort.removeprefix("-")
        if name not in frame.columns:
            raise InputError.unknown("column", name, shown.table.public().columns)
        falling = selection.sort.startswith("-")
        frame = frame.sort(frame[name], descending=falling, nulls_last=True, maintain_order=True)
    return replace(shown, table=Table(frame, shown.table.columns), status=status)
