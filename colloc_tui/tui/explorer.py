"""The main screen: keys change the state, and the loader fetches the view that it asks for."""

import gc
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from colloc_tui.errors import InputError
from colloc_tui.render.line_chart import from_unit, to_unit
from colloc_tui.tui.controls import CONTROLS
from colloc_tui.tui.keys import ACTIONS, GENERATED
from colloc_tui.tui.layout import Layout
from colloc_tui.tui.loader import Loader
from colloc_tui.tui.origin import Origin
from colloc_tui.tui.sheet import Page, Sheet
from colloc_tui.tui.state import State, without_tests
from colloc_tui.views.catalog import show
from colloc_tui.views.selection import Selection
from colloc_tui.views.shown import Shown
from colloc_tui.views.source import Source

if TYPE_CHECKING:
    from colloc_tui.tui.dialogs import Dialogs

# An answer that comes sooner is painted once, with no sign of waiting before it.
PATIENCE = 0.12
CURSOR_STEPS = 50
SAVING = "Saving…"
Answer = tuple[Source, Selection, Shown | InputError]


def answer(source: Source, request: Selection) -> Answer:
    source = source.refreshed()
    try:
        source, _, shown = show(source, request)
    except InputError as error:
        return source, request, error
    return source, request, shown


def _setting(selection: Selection) -> tuple[object, ...]:
    return selection.view, selection.gold, selection.corpus, selection.context, selection.thresholds


class ExplorerScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*GENERATED, *ACTIONS]

    def __init__(self, state: State, layout: Layout, origin: Origin) -> None:
        super().__init__()
        self.state, self.page_layout, self.origin = state, layout, origin
        self.sheet = Sheet(self._page)
        self.loader: Loader[Answer] = Loader(self, self._answered)
        self._requested = state.request
        self._asked_at = 0.0
        self.exports: list[Loader[str]] = []  # that are being written
        self._accept(answer(state.source, state.request))

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_mount(self) -> None:
        self._ticker = self.set_interval(PATIENCE, self.sheet.repaint, pause=True)

    def on_unmount(self) -> None:
        self.loader.cancel()
        for export in self.exports:
            export.cancel()

    def on_resize(self) -> None:
        self.call_after_refresh(self.update)

    def update(self, message: str = "") -> None:
        """Catches up with the state: at once, or when the new view is loaded."""
        self.page_layout.message = message
        self.state.follow_cursor()
        request, answered = self.state.request, self.state.answered
        if not answered or _setting(answered) != _setting(request):
            # The curves of another setting come at once, and their tests after them.
            request = without_tests(request)
        if request != self._requested:
            self._requested = request
            self.loader.request(partial(answer, self.state.source, request))
            if not self._asked_at:
                self._asked_at = time.monotonic()
                self._ticker.reset()
        if not self.loader.busy or self.state.is_up_to_date:
            self.sheet.repaint()

    def save(self, job: Callable[[], str]) -> None:
        """Runs an export beside the keys. The job returns what to tell the user."""

        def show_progress() -> None:
            if export.fraction and self.page_layout.message.startswith(SAVING):
                self.update(f"{SAVING} {export.fraction:.0%}")

        def finish(outcome: str | InputError) -> None:
            ticker.stop()
            self.exports.remove(export)
            self.update(str(outcome))

        export, ticker = Loader[str](self, finish), self.set_interval(PATIENCE, show_progress)
        self.exports.append(export)
        self.update(SAVING)
        export.request(job)

    def adopt(self, source: Source) -> None:
        self.state.adopt(source)
        self._requested = Selection()
        # The old source may hold whole tables, and refers to itself.
        self.call_later(gc.collect)

    def _page(self, width: int, height: int) -> Page:
        working = ""
        if self.loader.busy:
            spinner = "|/-\\"[int((time.monotonic() - self._asked_at) / PATIENCE) % 4]
            done = self.loader.fraction
            working = f"{spinner} working…" + (f" {done:.0%}" if done else "")
        return self.page_layout.page(self.state, width, height, working)

    def _answered(self, outcome: Answer | InputError) -> None:
        self._ticker.pause()
        self._asked_at = 0
        if isinstance(outcome, InputError):
            outcome = self.state.source, self._requested, outcome
        message = self.page_layout.message
        if outcome[0] is self.state.source:
            self._accept(outcome)
        else:
            rebuilt = outcome[0].store is not self.state.source.store
            message = "The results have been rebuilt." if rebuilt else message
            self.adopt(outcome[0])
        self.update(message)

    def _accept(self, outcome: Answer) -> None:
        self.state.accept(*outcome[1:])

    async def current_row(self) -> dict[str, Any] | None:
        if not self.state.is_up_to_date:
            await self.loader.settle(1)
        return self.state.pane.current() if self.state.is_up_to_date else None

    @property
    def dialogs(self) -> "Dialogs":
        # Imported here: the first frame needs no dialog.
        from colloc_tui.tui.dialogs import Dialogs

        return Dialogs(self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "step" and isinstance(index := parameters[0], int):
            return CONTROLS[index].applies(self.state.selection)
        return action != "pin" or self.state.selection.view == "curves"

    def action_step(self, index: int, step: int) -> None:
        self.state.select(CONTROLS[index].stepped(self.state.source, self.state.selection, step))
        self.update()

    def action_tab(self, tab: str) -> None:
        self.state.go_to_tab(tab)
        self.update()

    def action_inputs(self) -> None:
        self.state.go_to("inputs")
        self.update()

    def action_cycle_focus(self, step: int) -> None:
        stops = [None, *self.state.controls()]
        self.state.focus = stops[(stops.index(self.state.focus) + step) % len(stops)]
        self.update()

    async def action_move(self, rows: int) -> None:
        if self.state.focus and abs(rows) == 1:
            self.action_step(CONTROLS.index(self.state.focus), rows)
            return
        await self._table_ready()
        self.state.pane.move(rows)
        self.update()

    async def action_page(self, pages: int) -> None:
        await self._table_ready()
        self.state.pane.page(pages)
        self.update()

    async def action_sideways(self, step: int) -> None:
        state = self.state
        if state.focus:
            self.action_step(CONTROLS.index(state.focus), step)
            return
        await self._table_ready()
        if state.selection.view == "curves" and state.shown and (chart := state.shown.chart):
            at = state.selection.at
            place = round(float(to_unit(chart.x, at)) * CURSOR_STEPS) + step if at else 5
            self.action_cursor_at(min(max(place, 1), CURSOR_STEPS) / CURSOR_STEPS)
        else:
            self.action_scroll(step)

    def action_scroll(self, step: int) -> None:
        self.state.pane.move_sideways(step)
        self.update()

    def action_cursor_at(self, share: float) -> None:
        if self.state.shown and (chart := self.state.shown.chart):
            self.state.change(at=round(from_unit(chart.x, share), 2) or None)
            self.update()

    def action_point_at(self, row: int, column: int) -> None:
        pane, self.state.focus = self.state.pane, None
        pane.row, pane.column = row, max(column, 1)
        if column < 0 and (current := pane.current()):
            self.state.toggle_row(current)
        self.update()

    async def action_open(self) -> None:
        if self.state.focus:
            self.action_step(CONTROLS.index(self.state.focus), 1)
        elif row := await self.current_row():
            if "rank" in row and self.state.pane.table and self.state.pane.table.total:
                self.dialogs.detail(row)
            else:
                self.state.open_row(row)
                self.update()

    async def action_switch(self) -> None:
        if self.state.focus:
            self.action_step(CONTROLS.index(self.state.focus), 1)
        elif self.state.selection.view == "curves" and (row := await self.current_row()):
            self.state.toggle_row(row)
            self.update()

    async def action_pin(self) -> None:
        if row := await self.current_row():
            self.state.toggle_pin(row)
            self.update()

    def action_unpin(self) -> None:
        self.state.change(pins=())
        self.update()

    def action_sort_by(self, column: int) -> None:
        self.state.sort_by(column)
        self.update()

    async def action_sort(self) -> None:
        await self._table_ready()
        self.state.sort_by_next()
        self.update()

    def action_reverse(self) -> None:
        self.state.reverse_sort()
        self.update()

    def action_clear(self) -> None:
        self.state.focus = None
        self.state.change(filter="", at=None)
        self.update()

    async def action_dialog(self, name: str) -> None:
        await self._table_ready()
        getattr(self.dialogs, name)()

    async def _table_ready(self) -> None:
        if not self.state.shown:
            await self.loader.settle(0.3)
