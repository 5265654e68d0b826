"""What the explorer shows, and how it changes. Nothing here draws, waits or needs Textual."""

from collections import defaultdict
from typing import Any

from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.tui.controls import Control, controls_of
from colloc_tui.tui.table_cursor import TableCursor
from colloc_tui.views.axes import AXES, CANDIDATE_AXES, Setting
from colloc_tui.views.catalog import TABS, VIEWS, View
from colloc_tui.views.content import PINNED, STYLE, ViewContent
from colloc_tui.views.defaults import complete, context_for_words, resolve, with_named_measures
from colloc_tui.views.links import Link
from colloc_tui.views.options import AT, FIGURE, SPLIT
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import DEFAULT_N, Selection

Outcome = ViewContent | InputError

PAGE_ROWS = 200  # as many as the store keeps of the top of each list
MOST_PINS = 8
CURSOR_STEPS = 50


class State:
    """Keys replace the `selection` at once. `outcome` is the view for the request `answered`."""

    def __init__(self, results: OpenResults, selection: Selection, terminal: TerminalStyle) -> None:
        selection = resolve(results, selection)
        self.results, self.terminal = with_named_measures(results, selection), terminal
        selection = complete(self.results, selection, AXES)
        several = [axis for axis in ("context", "corpus") if len(results.values(axis)) > 1]
        self.selection = selection.changed(
            n=selection["n"] or DEFAULT_N,
            rows=PAGE_ROWS,
            all_measures=True,
            along=several[0] if several else "threshold",
            split="gold" if len(results.golds) > 1 else None,
        )
        self.outcome: Outcome | None = None
        self.answered: Selection | None = None
        self.message = ""  # stands in the place of the notes until the next key
        self.working = ""  # says how far a slow view has come
        self._cursors: dict[str, TableCursor] = defaultdict(TableCursor)
        self._last_view = {tab: views[0] for tab, views in TABS.items()}
        self._arrangements: dict[str, dict[str, Any]] = {}
        self._before_differences: dict[str, Any] = {}
        # Words are looked up in a context of their own. This is that of the views not in sight.
        self._other_context: str | None = None
        self.earlier_words: list[str] = []
        if not results.golds:
            self.go_to("list")

    @property
    def view(self) -> View:
        return VIEWS[self.selection.view]

    @property
    def cursor(self) -> TableCursor:
        return self._cursors[self.selection.view]

    @property
    def controls(self) -> list[Control]:
        return controls_of(self.results, self.selection)

    @property
    def has_asked_for_columns(self) -> bool:
        """Whether the table has figures that the user has turned on."""
        names = ("at", "pins", "intervals", "bootstrap", "recall")
        return self.selection["n"] != DEFAULT_N or any(self.selection[name] for name in names)

    # Asking for views

    @property
    def request(self) -> Selection:
        return self.selection.for_its_view()

    @property
    def content(self) -> ViewContent | None:
        """The last answer, while it is of this view."""
        is_same_view = self.answered and self.answered.view == self.selection.view
        return self.outcome if is_same_view and isinstance(self.outcome, ViewContent) else None

    @property
    def is_up_to_date(self) -> bool:
        """Whether the last answer is to this request, but perhaps for its slow tests."""
        return bool(self.answered and _without_tests(self.answered) == _without_tests(self.request))

    def next_request(self) -> Selection:
        """The rows of a list that are in sight. Curves of a new setting come before their tests."""
        table = self.cursor.table
        if table and table.total is not None and self.answered == self.request:
            rows = self.cursor.rows_in_sight()
            if rows and (rows.start < table.start or rows.stop > table.start + table.frame.height):
                size = max(PAGE_ROWS, 2 * len(rows))
                start = max(rows.start - (size - len(rows)) // 2, 0)
                self.selection = self.selection.changed(start=start, rows=size)
        request = self.request
        if self.answered and self.answered.only(*CANDIDATE_AXES) == request.only(*CANDIDATE_AXES):
            return request
        return _without_tests(request)

    def likely_requests(self) -> list[Selection]:
        """Those that the keys of the axes would make next."""
        axes = [control for control in self.controls if control.name in AXES]
        request = _without_tests(self.request)
        return [request.changed(**{axis.name: axis.stepped(1)}) for axis in axes]

    def accept(self, request: Selection, outcome: Outcome) -> None:
        self.answered, self.outcome = request, outcome
        table = outcome.table if isinstance(outcome, ViewContent) else None
        self._cursors[request.view].show(table, self.selection.measure)

    def adopt(self, results: OpenResults) -> None:
        """After a rebuild or new judgements, keeps whatever of the selection still exists."""
        old = self.selection
        if results.store is self.results.store:
            results = with_named_measures(results, old)
        self.results = results

        def exists(axis: str, value: Any) -> bool:
            return value in results.values(axis)

        kept: dict[str, Any] = {a: tuple(v for v in old[a] if exists(a, v)) for a in AXES}
        for name in ("ranked_by", "compared_with"):
            kept[name] = old[name] if exists("measure", old[name]) else None
        kept["pins"] = tuple(pin for pin in old["pins"] if all(map(exists, AXES, pin)))
        self.selection = complete(results, old.changed(**kept), AXES)

    # Changing the selection

    def change(self, **changes: Any) -> None:
        old, new = self.selection, self.selection.changed(**changes)
        if _columns(old) != _columns(new):
            new = new.changed(sort=None)
        if self.view.is_list and new.for_its_view() != old.for_its_view():
            self.cursor.row = 0
            new = new.changed(start=0)
        self.selection = new

    def choose(self, name: str, value: Any) -> None:
        """Sets what a selector stands for, and whatever must change with it."""
        if name == "view":
            self.go_to(value)
            return
        old, changes = self.selection, {name: value}
        if name == "graph" and (old["graph"] == "pr") != (value == "pr"):
            changes |= {"x_max": None, "at": None}
        for first, second in (("along", "split"), ("ranked_by", "compared_with")):
            if name == first and value == old[second]:
                changes[second] = old[first]
        split = changes.get("split", old["split"])
        if (old["split"] == "measure") != (split == "measure"):
            # Twenty lines would be a tangle, but the best in each case should be the best of all.
            changes["all_measures"] = split != "measure"
        self.change(**changes)

    def control_for(self, key: str) -> Control | None:
        return next((control for control in self.controls if key in control.keys), None)

    def step(self, key: str) -> None:
        if control := self.control_for(key):
            self.choose(control.name, control.stepped(1 if key == control.key else -1))

    def go_to_tab(self, tab: str) -> None:
        self.go_to(self._last_view[tab])

    def go_to(self, view: str, row: int | None = None, **changes: Any) -> None:
        """Each view remembers its filter, its order and its cursor."""
        old = self.selection
        self._arrangements[old.view] = {"filter": old["filter"], "sort": old["sort"]}
        self._last_view[VIEWS[view].tab] = view
        own = self._arrangements.get(view, {"filter": "", "sort": None})
        is_split_by_measure = VIEWS[view].has(SPLIT) and old["split"] == "measure"
        new = old.changed(view, **{"all_measures": not is_split_by_measure, **own, **changes})
        if VIEWS[view].is_about_words != VIEWS[old.view].is_about_words:
            context = self._other_context or context_for_words(self.results, old)
            self._other_context = old.one("context")
            if "context" not in changes and context in self.results.contexts:
                new = new.changed(context=context)
        if FIGURE in VIEWS[view].options and new["figure"] not in FIGURE.choices:
            new = new.changed(figure=FIGURE.default)
        if len(axes := new.varied_axes()) > 1:
            new = new.changed(split=axes[1])
        cursor = self._cursors[view]
        if row is not None:
            cursor.row = cursor.top = row
        self.selection = new.changed(start=max(cursor.row - PAGE_ROWS // 2, 0))

    def look_up(self, word: str) -> None:
        if self.selection["word"] not in ("", word):
            self.earlier_words.append(self.selection["word"])
        view = self.view.name if self.view.is_about_words else "word"
        self.go_to(view, 0, word=word, filter="")

    def look_back(self) -> None:
        self.go_to(self.view.name, 0, word=self.earlier_words.pop(), filter="")

    def link(self) -> Link | None:
        """What Enter would open."""
        row = self.cursor.current() if self.is_up_to_date else None
        return (
            self.view.enter[1](row, self.cursor.column_name()) if row and self.view.enter else None
        )

    def follow(self, link: Link) -> None:
        changes = dict(link.options)
        if link.setting:
            changes |= link.setting._asdict()
            changes["ranked_by"], changes["measure"] = link.setting.measure, self.selection.measures
        if VIEWS[link.view].has(AT):
            changes["measure"] = tuple(dict.fromkeys([*changes["measure"], changes["ranked_by"]]))
            self._cursors[link.view].show(None)  # so that it starts on that measure
        self.go_to(link.view, link.row, **changes)

    # Measures and curves

    def drawn_measures(self) -> tuple[str, ...]:
        """The chosen ones, and in Curves those that are drawn for being the best."""
        frame = self.content.table.frame if self.content else None
        if frame is None or STYLE not in frame.columns or not self.selection["with_best"]:
            return self.selection.measures
        drawn = frame.filter(frame[STYLE].is_not_null() & frame[PINNED].is_null())["measure"]
        return tuple(dict.fromkeys([*self.selection.measures, *drawn]))

    def toggle_measure(self, measure: str) -> None:
        drawn = self.drawn_measures()
        if measure not in drawn:
            self.change(measure=(*self.selection.measures, measure))
        elif others := tuple(name for name in drawn if name != measure):
            # The user now says what is drawn.
            first = others[0] if self.selection.measure == measure else self.selection.measure
            self.change(measure=others, ranked_by=first, with_best=False)

    def rank_by(self, measure: str) -> None:
        """Any measure, also one that the results have yet to compute."""
        self.choose("ranked_by", measure)
        if measure not in self.selection.measures:
            self.change(measure=(*self.selection.measures, measure))

    def toggle_curve(self) -> None:
        if (row := self.cursor.current()) and row[PINNED]:
            self.toggle_pin()
        elif row:
            self.toggle_measure(row["measure"])

    def toggle_pin(self) -> None:
        if row := self.cursor.current():
            pin, pins = Setting.of(row), self.selection["pins"]
            others = tuple(each for each in pins if each != pin)
            self.change(pins=others if pin in pins else (*pins, pin)[-MOST_PINS:])

    def mark_differences(self, *measures: str) -> None:
        changes: dict[str, Any] = {"measure": measures, "with_best": False}
        if self.selection["graph"] not in ("precision", "local"):
            changes |= {"graph": "precision", "x_max": None, "at": None}
        self._before_differences = {name: self.selection[name] for name in changes}
        self.change(differences=True, **changes)

    def unmark_differences(self) -> None:
        self.change(differences=False, **self._before_differences)

    def point_at(self, share: float) -> None:
        """Puts the chart's cursor at this share of the x axis."""
        if self.view.has(AT) and self.content and (chart := self.content.chart):
            self.change(at=round(chart.x.from_unit(share), 2) or None)

    def move_sideways(self, step: int) -> None:
        if self.view.has(AT) and self.content and (chart := self.content.chart):
            at = self.selection["at"]
            place = round(float(chart.x.to_unit(at)) * CURSOR_STEPS) + step if at else 5
            self.point_at(min(max(place, 1), CURSOR_STEPS) / CURSOR_STEPS)
        else:
            self.cursor.move_sideways(step)

    # Sorting

    def sort_by(self, index: int) -> None:
        """Numbers fall and words rise at first. The same column again turns the order round."""
        if self.content and not self.view.is_list:
            column = self.content.table.columns[index]
            first = column.name if column.kind in ("text", "measure") else f"-{column.name}"
            self.change(sort=_reversed(first) if self.selection["sort"] == first else first)

    def sort_by_next(self) -> None:
        names = [column.name for column in self.content.table.columns] if self.content else []
        current = (self.selection["sort"] or "").removeprefix("-")
        index = names.index(current) + 1 if current in names else 0
        if index < len(names):
            self.sort_by(index)
        else:
            self.change(sort=None)

    def reverse_sort(self) -> None:
        self.change(sort=_reversed(self.selection["sort"]))


def _columns(selection: Selection) -> list[object]:
    """What decides the columns of a table. If it changes, the one to sort by may be gone."""
    names = ("n", "recall", "figure", "along", "split", "tested")
    return [*(selection[name] for name in names), not selection["at"], not selection["pins"]]


def _without_tests(selection: Selection) -> Selection:
    return selection.changed(bootstrap=False, differences=False, intervals=False)


def _reversed(sort: str) -> str:
    return sort[1:] if sort.startswith("-") else f"-{sort}"
