"""The one way to get a view, for the explorer, the commands and the API alike."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from colloc_tui.errors import InputError
from colloc_tui.store.data import DamagedResults
from colloc_tui.views.axes import AXES
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.content import Table, ViewContent
from colloc_tui.views.defaults import complete, up_to_date
from colloc_tui.views.filters import filter_frame
from colloc_tui.views.notes import notes_for, threshold_label, with_table_starts
from colloc_tui.views.options import MEASURES, RANKED_BY
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def show(results: OpenResults, selection: Selection) -> tuple[OpenResults, Selection, ViewContent]:
    """The view of the files as they are now, and the selection as it was understood.

    The results come back as they were used: refreshed, and with any measure that had to be added.
    """
    results, selection = up_to_date(results, selection)
    try:
        return results, *_show(results, selection)
    except DamagedResults:
        # A build may have replaced the files while they were being read.
        if results.store.is_current():
            raise
        return show(results, selection)


def _show(results: OpenResults, selection: Selection) -> tuple[Selection, ViewContent]:
    view, axes = VIEWS[selection.view], selection.fixed_axes()
    for axis in axes:
        if len(selection[axis]) > 1:
            raise InputError(f"The view {view.name} shows one {axis} at a time.")
    has_measures = view.has(MEASURES) or view.has(RANKED_BY)
    selection = complete(results, selection, [*axes, "measure"] if has_measures else axes)
    make = resolve_name(f"colloc_tui.views.{view.function}")
    content: ViewContent = make(results, selection)
    table = with_table_starts(results, content.table)
    content = replace(content, table=table, setting=_setting(results, selection))
    if view.lists_settings:
        content = content.without_constants(_single_values(results, selection))
    has_rows = content.table.height > 0
    if not view.is_list:
        content = arranged(content, selection)
    # The view's own notes are on its rows.
    is_empty = content.table.frame.is_empty()
    notes = [] if is_empty else content.notes
    if view.is_about_settings:
        notes = notes_for(results, selection, notes)
    if is_empty:
        notes = [_why_empty(selection, content.table, has_rows), *notes]
    return selection, replace(content, notes=notes)


def _single_values(results: OpenResults, selection: Selection) -> dict[str, Any]:
    """The axes that have one value. Or None, as `gold` has where there is no gold standard."""
    values = {axis: selection[axis] or results.values(axis) or [None] for axis in AXES}
    return {axis: own[0] for axis, own in values.items() if len(own) == 1}


def _why_empty(selection: Selection, table: Table, had_rows: bool) -> str:
    """`had_rows` is from before the filter. Only a list is filtered as it is made."""
    if table.height:
        return f"The list ends at row {table.height:,}."
    if (text := selection["filter"].strip()) and (had_rows or VIEWS[selection.view].is_list):
        return f"No row matches the filter {text}. Esc, or leaving out --filter, clears it."
    return VIEWS[selection.view].why_empty.format(depth=selection["depth"])


def _setting(results: OpenResults, selection: Selection) -> str:
    labels = (
        threshold_label(results, selection) if axis == "threshold" else selection.one(axis)
        for axis in selection.fixed_axes()
    )
    return " · ".join(filter(None, labels))


def arranged(content: ViewContent, selection: Selection) -> ViewContent:
    frame, status = content.table.frame, content.status
    if selection["filter"].strip():
        frame = filter_frame(frame, selection["filter"])
        status = f"{frame.height:,} of {content.table.height:,} rows match · {status}"
    if selection["sort"]:
        name = selection["sort"].removeprefix("-")
        if name not in frame.columns:
            raise InputError.unknown("column", name, content.table.public().columns)
        falling = selection["sort"].startswith("-")
        frame = frame.sort(frame[name], descending=falling, nulls_last=True, maintain_order=True)
    return replace(content, table=Table(frame, content.table.columns), status=status)
