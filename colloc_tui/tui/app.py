"""The Textual app."""

from typing import ClassVar

from rich.console import Console
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from colloc_tui.render.look import Look
from colloc_tui.tui.explorer import ExplorerScreen
from colloc_tui.tui.layout import Layout
from colloc_tui.tui.origin import JUDGEMENTS, Origin
from colloc_tui.tui.state import State
from colloc_tui.tui.type_ahead import TypeAhead
from colloc_tui.views.selection import Selection
from colloc_tui.views.source import Source


class Explorer(App[None]):
    CSS_PATH = "explorer.tcss"
    TITLE = "colloc-tui"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process"),
    ]

    def __init__(self, source: Source, selection: Selection, origin: Origin, ascii: bool) -> None:
        # The terminal's own foreground and background suit light and dark schemes alike.
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.look = Look.of(Console(force_terminal=True), ascii)
        self.state = State(source, selection)
        self._layout, self.origin = Layout(origin.title, self.look), origin
        self._type_ahead = TypeAhead(self, super().on_event)
        if not source.golds and JUDGEMENTS.is_file():
            self._layout.message = (
                f"{JUDGEMENTS} is here. J goes on with it, and --judgements opens it."
            )

    def on_mount(self) -> None:
        # The terminal forgets the screen while we are suspended.
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and event.key != "ctrl+c":
            self._type_ahead.add(event)
        else:
            await super().on_event(event)

    def get_default_screen(self) -> Screen[None]:
        return ExplorerScreen(self.state, self._layout, self.origin)
