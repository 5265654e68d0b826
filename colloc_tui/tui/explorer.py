"""The main screen. Keys and messages change the state, and the widgets are bound to that."""

import gc
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from textual.screen import Screen

from colloc_tui.errors import InputError
from colloc_tui.tui.bars import ROOMY_HEIGHT, KeyFooter, Notes, StatusLine, TabBar
from colloc_tui.tui.body import Body, ChartView, TableView, chart_lines
from colloc_tui.tui.controls import all_keys
from colloc_tui.tui.keys import ENTER, KEYS, STEP_KEYS, open_tab
from colloc_tui.tui.loader import Loader
from colloc_tui.tui.origin import Origin
from colloc_tui.tui.seen import SeenViews
from colloc_tui.tui.selectors import Selector, SelectorBar
from colloc_tui.tui.state import Outcome, State
from colloc_tui.views.content import ViewContent
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show

if TYPE_CHECKING:
    from colloc_tui.tui.dialogs import Dialogs

# An answer that comes sooner is painted once, with no sign of waiting before it.
PATIENCE = 0.12
PAUSE = 0.06  # longer than the time between the repeats of a key that is held
QUICK = 0.05  # Slower views are not worked out before they are asked for.
SAVING = "Saving…"
Answer = tuple[OpenResults, Selection, Outcome]

_BINDINGS = [
    Binding(key.keys, f"key({number})", key.title, bool(key.title), key_display=key.display)
    for number, key in enumerate(KEYS)
]
_ALWAYS = [
    Binding("ctrl+p", "app.command_palette", "find", key_display="^P"),
    Binding("question_mark", "app.help", "help", key_display="?"),
    Binding("q", "app.quit", "quit"),
]


def answer(results: OpenResults, request: Selection) -> Answer:
    results = results.refreshed()
    try:
        results, _, content = show(results, request)
    except InputError as error:
        return results, request, error
    return results, request, content


class ExplorerScreen(Screen[None]):
    AUTO_FOCUS = "#table"
    BLANK = True
    VERTICAL_BREAKPOINTS = [(0, "low"), (ROOMY_HEIGHT, "roomy")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *_BINDINGS,
        # With priority, a key need not first bubble up from the widget that has the focus.
        *(Binding(key, f"step({key!r})", priority=key in STEP_KEYS) for key in all_keys()),
        *_ALWAYS,
    ]

    state: var[State] = var[State](None, init=False)  # type: ignore[arg-type]

    def __init__(self, state: State, origin: Origin) -> None:
        super().__init__()
        self.set_reactive(ExplorerScreen.state, state)
        self.origin = origin
        self.loader: Loader[Answer] = Loader(self, self._answered)
        self._preparer: Loader[Answer] = Loader(self, self._prepared)
        self.exports: list[Loader[str]] = []  # that are being written
        self._requested: tuple[OpenResults, Selection] | None = None
        self._footer = KeyFooter(state.terminal, self._offered, _ALWAYS)
        self._seen = SeenViews()
        self._accept(*answer(state.results, state.request)[1:])

    def compose(self) -> ComposeResult:
        yield TabBar(self.state, self.origin.title).data_bind(ExplorerScreen.state)
        yield SelectorBar(self.state).data_bind(ExplorerScreen.state)
        yield StatusLine(self.state).data_bind(ExplorerScreen.state)
        yield Body(self.state).data_bind(ExplorerScreen.state)
        yield Notes(self.state).data_bind(ExplorerScreen.state)
        yield self._footer

    def on_mount(self) -> None:
        self._ticker = self.set_interval(PATIENCE, self._show_state, pause=True)
        self._pause = self.set_interval(PAUSE, self._prepare)

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: self.update(self.state.message))

    # From the state to the screen

    def update(self, message: str = "") -> None:
        """Catches up with the state: at once, or when the new view is loaded."""
        state = self.state
        state.message = message
        self._preparer.cancel()
        self._pause.reset()
        request = state.next_request()
        if (state.results, request) != self._requested:
            self._requested = state.results, request
            if outcome := self._seen.get(state.results, request):
                self.loader.cancel()
                self._answered((state.results, request, outcome))
                return
            if not self.loader.busy:
                self._ticker.reset()
            self.loader.request(partial(answer, state.results, request))
        if not self.loader.busy or state.is_up_to_date:
            self._show_state()

    def _accept(self, request: Selection, outcome: Outcome) -> None:
        self.state.accept(request, outcome)
        self._seen.add(self.state.results, request, outcome)

    def _answered(self, outcome: Answer | InputError) -> None:
        self._ticker.pause()
        state, message = self.state, self.state.message
        if isinstance(outcome, InputError):
            self._accept(state.next_request(), outcome)
        elif outcome[0] is state.results:
            self._accept(*outcome[1:])
        else:
            if outcome[0].store is not state.results.store:
                message = "The results have been rebuilt."
            state.adopt(outcome[0])
            self._seen = SeenViews()
            self.call_later(gc.collect)  # The old results may hold whole tables.
        self.update(message)

    def _show_state(self) -> None:
        self.state.working = ""
        if self.loader.busy:
            spinner = "|/-\\"[int(time.monotonic() / PATIENCE) % 4]
            done = f" {self.loader.fraction:.0%}" if self.loader.fraction else ""
            self.state.working = f"{spinner} working…{done}"
        self.mutate_reactive(ExplorerScreen.state)
        self._footer.redraw()

    def _prepare(self) -> None:
        """In a pause between keys, draws a chart that the next key may ask for."""
        self._pause.pause()
        state, size = self.state, self.query_one(ChartView).outer_size
        is_quick = not self.loader.busy and self.loader.seconds < QUICK
        results = state.results
        requests = [each for each in state.likely_requests() if not self._seen.get(results, each)]
        if not (is_quick and size and self.is_current and requests):
            return

        def job() -> Answer:
            found = answer(results, requests[0])
            if isinstance(found[2], ViewContent) and found[2].chart:
                chart_lines(found[2].chart, state.terminal, *size)
            return found

        self._preparer.request(job)

    def _prepared(self, outcome: Answer | InputError) -> None:
        if isinstance(outcome, tuple) and outcome[0] is self.state.results:
            self._seen.add(*outcome)
            if self._seen.get(*outcome[:2]):
                self._prepare()

    def _offered(self) -> list[Binding]:
        state, pairs = self.state, zip(_BINDINGS, KEYS, strict=True)
        return [binding for binding, key in pairs if key.title and key.is_offered(state)]

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "key" and isinstance(number := parameters[0], int):
            return bool(KEYS[number].is_offered(self.state))
        return action != "step" or bool(self.state.control_for(str(parameters[0])))

    async def action_key(self, number: int) -> None:
        key = KEYS[number]
        if key.needs_rows and not self.state.is_up_to_date:
            await self.loader.settle(0.3 if self.state.content and not key.title else 1)
        dialog = key.do(self.state)
        self.update()
        if dialog:
            self.action_dialog(dialog)

    def action_step(self, key: str) -> None:
        self.state.step(key)
        self.update()

    def action_tab(self, tab: str) -> None:
        dialog = open_tab(tab, self.state)
        self.update()
        if dialog:
            self.action_dialog(dialog)

    def action_view(self, view: str) -> None:
        self.state.go_to(view)
        self.update()

    def action_dialog(self, name: str) -> None:
        self._dialogs().open(name)

    # Messages from the widgets

    def on_selector_changed(self, message: Selector.Changed) -> None:
        self.state.choose(message.name, message.value)
        self.update()

    def on_selector_opened(self, message: Selector.Opened) -> None:
        self._dialogs().values(message.chosen)

    def on_chart_view_pointed(self, message: ChartView.Pointed) -> None:
        self.state.point_at(message.share)
        self.update()

    def on_table_view_scrolled(self, message: TableView.Scrolled) -> None:
        self.state.cursor.move(message.rows)
        self.state.cursor.move_sideways(message.columns)
        self.update()

    async def on_table_view_pointed(self, message: TableView.Pointed) -> None:
        state = self.state
        if message.row < 0:
            state.sort_by(max(message.column, 0))
        else:
            state.cursor.row, state.cursor.column = message.row, max(message.column, 1)
            if message.column < 0:
                state.toggle_curve()
            elif message.is_double:
                await self.action_key(KEYS.index(ENTER))
        self.update()

    # Dialogs

    def _dialogs(self) -> "Dialogs":
        # Imported here: the first frame needs no dialog.
        from colloc_tui.tui.dialogs import Dialogs

        return Dialogs(self.app, self.state, self.origin, self.update, self._save)

    def _save(self, job: Callable[[], str]) -> None:
        """Runs an export beside the keys. The job returns what to tell the user."""

        def show_progress() -> None:
            if export.fraction and self.state.message.startswith(SAVING):
                self.update(f"{SAVING} {export.fraction:.0%}")

        def finish(outcome: str | InputError) -> None:
            ticker.stop()
            self.exports.remove(export)
            self.update(str(outcome))

        export, ticker = Loader[str](self, finish), self.set_interval(PATIENCE, show_progress)
        self.exports.append(export)
        self.update(SAVING)
        export.request(job)
