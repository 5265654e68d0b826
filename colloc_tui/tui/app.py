"""The Textual app."""

import asyncio
import sys
from functools import partial
from typing import ClassVar

from rich.console import Console
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen

from colloc_tui.printing import printable
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.tui.explorer import ExplorerScreen
from colloc_tui.tui.keys import STEP_KEYS
from colloc_tui.tui.origin import JUDGEMENTS, Origin
from colloc_tui.tui.state import State
from colloc_tui.tui.type_ahead import LONGEST_PASTE, TypeAhead
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


class Explorer(App[None]):
    CSS_PATH = "explorer.tcss"
    TITLE = "colloc-tui"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("f1", "help", priority=True),
        Binding("ctrl+z", "suspend_process"),
    ]

    def __init__(
        self, results: OpenResults, selection: Selection, origin: Origin, ascii: bool
    ) -> None:
        # The terminal's own foreground and background suit light and dark schemes alike.
        super().__init__(ansi_color=True)
        self._events: asyncio.AbstractEventLoop | None = None  # while it holds the terminal
        self.theme = "ansi-dark"
        self.animation_level = "none"
        terminal = TerminalStyle.of(Console(force_terminal=True), ascii)
        self.set_class(terminal.ascii, "ascii", update=False)
        self.state = State(results, selection, terminal)
        self.origin = origin
        self.main_screen: ExplorerScreen | None = None
        self._type_ahead = TypeAhead(self, super().on_event)
        if not results.golds and JUDGEMENTS.is_file():
            self.state.message = (
                f"{JUDGEMENTS} is here. J goes on with it, and --judgements opens it."
            )

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, self._resumed)
        self.app_suspend_signal.subscribe(self, self._suspended, immediate=True)

    def on_load(self) -> None:
        self._events = asyncio.get_running_loop()

    def _suspended(self, _: object) -> None:
        self._events = None

    def _resumed(self, _: object) -> None:
        self.on_load()
        # The terminal forgets the screen while we are suspended.
        self.refresh(layout=True)

    def stop(self, status: int) -> bool:
        """Quits, from a signal handler. False if it has no terminal to give back."""
        if not self._events or self._events.is_closed():
            return False
        self._events.call_soon_threadsafe(partial(self.exit, return_code=status))
        return True

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        if sys.platform != "win32" and usual.__name__ == "LinuxDriver":
            from colloc_tui.tui.driver import HardyDriver

            return HardyDriver
        return usual

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and self._must_queue(event):
            self._type_ahead.add(event)
        else:
            if isinstance(event, events.Paste):
                line = event.text.strip()[:LONGEST_PASTE].replace("\t", " ").splitlines()[:1]
                event.text = printable("".join(line))
            await super().on_event(event)

    def _must_queue(self, key: events.Key) -> bool:
        """A selector's key opens no dialog and is handled on the spot, so none waits for it."""
        is_next = not self._type_ahead.keys and self.screen_stack == [self.main_screen]
        return key.key != "ctrl+c" and not (is_next and key.key in STEP_KEYS)

    def action_help(self) -> None:
        # Imported here, as is the palette: the first frame needs neither.
        from colloc_tui.tui.help import help_text
        from colloc_tui.tui.pager import Pager

        if self.screen.id == "help":
            self.pop_screen()
            return
        keys = [each for each in self.screen.BINDINGS if isinstance(each, Binding)]
        text = partial(help_text, self.state, [] if self.screen is self.main_screen else keys)
        self.push_screen(Pager(self.state.terminal, text, id="help"))

    def action_command_palette(self) -> None:
        from colloc_tui.tui.palette import Palette

        if self.screen is self.main_screen:
            self.push_screen(Palette())

    def get_default_screen(self) -> Screen[None]:
        self.main_screen = ExplorerScreen(self.state, self.origin)
        return self.main_screen
