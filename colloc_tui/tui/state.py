"""What the explorer shows, and how each key changes it. Nothing here draws or waits."""

from dataclasses import replace
from typing import Any

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.tui.controls import CONTROLS, TABS, Control, tab_of
from colloc_tui.tui.table_pane import TablePane
from colloc_tui.views.catalog import VIEWS, relevant
from colloc_tui.views.compare import varied_axes
from colloc_tui.views.curves import PINNED
from colloc_tui.views.defaults import complete, resolve
from colloc_tui.views.diagnose import BAND_FILTER
from colloc_tui.views.filters import word_filter
from colloc_tui.views.selection import AXES, DEFAULT_N, Pin, Selection
from colloc_tui.views.shown import PRIVATE, STYLE, Shown, Table
from colloc_tui.views.source import Source

# As many rows as the store keeps of the top of each list.
PAGE_ROWS = 200
MOST_PINS = 8


class State:
    def __init__(self, source: Source, selection: Selection) -> None:
        self.source = source
        selection = replace(
            selection, thresholds=selection.thresholds[:1], n=selection.n or DEFAULT_N
        )
        selection = complete(source, resolve(source, selection), AXES)
        split = "gold" if len(source.golds) > 1 else None
        along = next(
            (axis for axis in ("context", "corpus") if len(source.values(axis)) > 1), "threshold"
        )
        self.selection = replace(
            selection, rows=PAGE_ROWS, all_measures=True, along=along, split=split
        )
        self.outcome: Shown | InputError | None = None
        self.answered: Selection | None = None  # the selection that `outcome` is for
        self.focus: Control | None = None  # None: the table
        self._panes = {view: TablePane() for view in VIEWS}
        self._last_view = {tab: views[0] for tab, views in TABS.items()}
        self._arrangements: dict[str, tuple[str, str | None]] = {}
        if not source.golds:
            self.go_to("list")

    @property
    def pane(self) -> TablePane:
        return self._panes[self.selection.view]

    @property
    def request(self) -> Selection:
        return relevant(self.selection)

    @property
    def shown(self) -> Shown | None:
        """The last answer, while it is of this view."""
        same_view = self.answered and self.answered.view == self.selection.view
        return self.outcome if same_view and isinstance(self.outcome, Shown) else None

    @property
    def is_up_to_date(self) -> bool:
        """Whether the last answer is to this request, but perhaps for its slow tests."""
        return self.answered is not None and without_tests(self.answered) == without_tests(
            self.request
        )

    def controls(self) -> list[Control]:
        return [control for control in CONTROLS if control.applies(self.selection)]

    def change(self, **changes: Any) -> None:
        self.select(replace(self.selection, **changes))

    def select(self, new: Selection) -> None:
        old = self.selection
        if new.view != old.view:
            self.go_to(new.view)
            return
        # These bring other columns, so the one that the table is sorted by may be gone.
        columns = [
            (s.n, s.at is None, s.recall, s.figure, s.along, s.split, bool(s.pins))
            for s in (old, new)
        ]
        if columns[0] != columns[1]:
            new = replace(new, sort=None)
        self.selection = new
        if VIEWS[new.view].paged and replace(relevant(new), start=0) != replace(
            relevant(old), start=0
        ):
            self.pane.row = 0
            self.selection = replace(new, start=0)
        if self.focus not in self.controls():
            self.focus = None

    def go_to_tab(self, tab: str) -> None:
        self.go_to(self._last_view[tab])

    def go_to(self, view: str, row: int | None = None, **changes: Any) -> None:
        """Each view remembers its filter, its order and its cursor."""
        old = self.selection
        self._arrangements[old.view] = old.filter, old.sort
        self._last_view[tab_of(view)] = view
        text, sort = self._arrangements.get(view, ("", None))
        own: dict[str, Any] = {
            "filter": text,
            "sort": sort,
            "all_measures": "split" not in VIEWS[view].options or old.split != "measure",
        }
        self.selection = replace(old, view=view, **(own | changes))
        if view == "grid" and not old.split:
            self.selection = replace(self.selection, split=varied_axes(self.selection)[1])
        if row is not None:
            self.pane.row = self.pane.top = row
        self.selection = replace(self.selection, start=max(self.pane.row - PAGE_ROWS // 2, 0))
        if self.focus not in self.controls():
            self.focus = None

    def accept(self, request: Selection, outcome: Shown | InputError) -> None:
        before = None
        if self.selection.view == "curves":
            before = self.pane.current() or {"measure": self.selection.lead, PINNED: None}
        self.answered, self.outcome = request, outcome
        self.pane.table = outcome.table if isinstance(outcome, Shown) else None
        self._follow(before)

    def follow_cursor(self) -> None:
        """Asks for another stretch of a long list when the rows in sight are not loaded."""
        table = self.pane.table
        if table and table.total is not None and self.answered == self.request:
            rows = self.pane.scroll_to_cursor()
            if rows and (rows.start < table.start or rows.stop > table.start + table.frame.height):
                size = max(PAGE_ROWS, 2 * len(rows))
                start = max(rows.start - (size - len(rows)) // 2, 0)
                self.selection = replace(self.selection, start=start, rows=size)

    def adopt(self, source: Source) -> None:
        """After a rebuild or new judgements, keeps whatever of the selection still exists."""
        self.source, old = source, self.selection

        def kept(axis: str, *values: Any) -> tuple[Any, ...]:
            return tuple(value for value in values if value in source.values(axis))

        single: dict[str, Any] = {
            axis: next(iter(kept(axis, getattr(old, axis))), None) for axis in AXES[:3]
        }
        single |= {
            name: next(iter(kept("measure", getattr(old, name))), None)
            for name in ("lead", "rival")
        }
        selection = replace(
            old,
            thresholds=kept("threshold", *old.thresholds),
            measures=kept("measure", *old.measures),
            pins=tuple(pin for pin in old.pins if all(map(kept, AXES, pin))),
            **single,
        )
        self.selection = complete(source, selection, AXES)

    def keep_legend_in_sight(self, rows: int) -> None:
        """Where the legend cannot show every measure, those with a curve come first."""
        shown = self.shown
        if shown and STYLE in shown.table.frame.columns:
            before, frame = self.pane.current(), shown.table.frame
            if frame.height > rows:
                frame = frame.sort(pl.col(STYLE).is_null(), maintain_order=True)
            self.pane.table = Table(frame, shown.table.columns)
            self._follow(before)

    def toggle_measure(self, measure: str) -> None:
        chosen = self.selection.measures
        measures = (
            tuple(m for m in chosen if m != measure) if measure in chosen else (*chosen, measure)
        )
        if measures:
            lead = self.selection.lead
            self.change(measures=measures, lead=lead if lead in measures else measures[0])

    def toggle_row(self, row: dict[str, Any]) -> None:
        if row[PINNED]:
            self.toggle_pin(row)
        else:
            self.toggle_measure(row["measure"])

    def toggle_pin(self, row: dict[str, Any]) -> None:
        pin, pins = Pin(*(row[axis] for axis in AXES)), self.selection.pins
        self.change(
            pins=tuple(p for p in pins if p != pin) if pin in pins else (*pins, pin)[-MOST_PINS:]
        )

    def sort_by(self, index: int) -> None:
        """Numbers fall and words rise at first. The same column again turns the order round."""
        if self.shown and not VIEWS[self.selection.view].paged:
            column = self.shown.table.columns[index]
            first = column.name if column.kind in ("text", "measure") else f"-{column.name}"
            self.change(sort=_reversed(first) if self.selection.sort == first else first)

    def sort_by_next(self) -> None:
        if self.shown and not VIEWS[self.selection.view].paged:
            names = [column.name for column in self.shown.table.columns]
            current = (self.selection.sort or "").removeprefix("-")
            index = names.index(current) + 1 if current in names else 0
            if index < len(names):
                self.sort_by(index)
            else:
                self.change(sort=None)

    def reverse_sort(self) -> None:
        if self.selection.sort:
            self.change(sort=_reversed(self.selection.sort))

    def open_row(self, row: dict[str, Any]) -> None:
        """Goes to what a row or cell stands for: a setting's curves, or a place in a list."""
        view = self.selection.view
        if view == "grid" and self.pane.table:
            row = row[PRIVATE + self.pane.table.columns[self.pane.column].name] or {}
        if all(row.get(axis) is not None for axis in AXES):
            setting = {axis: row[axis] for axis in AXES[:3]}
            setting |= {"thresholds": (row["threshold"],), "lead": row["measure"], "filter": ""}
            if view == "curves":
                self.go_to("list", int(row.get("n") or 1) - 1, **setting)
            else:
                measures = tuple(dict.fromkeys([*self.selection.measures, row["measure"]]))
                self._panes["curves"].table = None  # so that its cursor starts on that measure
                self.go_to("curves", measures=measures, **setting)
        elif view == "correlation" and self.pane.table:
            other = self.pane.table.columns[self.pane.column].name.strip()
            if other != row["measure"]:
                self.go_to("difference", 0, lead=row["measure"], rival=other)
        elif view == "significance":
            self.go_to("difference", 0, lead=row["a"], rival=row["b"])
        elif view == "bands":
            self.go_to("list", 0, lead=row["measure"], filter=row[BAND_FILTER])
        elif view == "nodes" and row["node"]:
            self.go_to("list", 0, filter=word_filter("node", row["node"]))
        elif view in ("missed", "difference"):
            terms = [word_filter(side, row[side]) for side in ("node", "collocate") if row[side]]
            self.go_to("list", 0, filter=" ".join(terms))

    def _follow(self, row: dict[str, Any] | None) -> None:
        """Keeps the legend's cursor on its measure when the rows change places."""
        if row and self.pane.table:
            frame = self.pane.table.frame
            same = (frame["measure"] == row["measure"]) & (
                frame[PINNED].is_null() == (row[PINNED] is None)
            )
            if self.pane.row >= frame.height or not same[self.pane.row]:
                self.pane.row = next(iter(same.arg_true()), self.pane.row)


def without_tests(selection: Selection) -> Selection:
    return replace(selection, bootstrap=False, differences=False)


def _reversed(sort: str) -> str:
    return sort[1:] if sort.startswith("-") else f"-{sort}"
