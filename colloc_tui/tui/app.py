"""The Textual app."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.console import Console
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from colloc_tui.render.look import Look
from colloc_tui.tui.explorer import ExplorerScreen
from colloc_tui.tui.layout import Layout
from colloc_tui.tui.state import State
from colloc_tui.tui.type_ahead import TypeAhead
from colloc_tui.views.selection import Selection
from colloc_tui.views.source import Source

if TYPE_CHECKING:
    from colloc_tui.formats.corpora.corpus import Corpus


class Explorer(App[None]):
    CSS_PATH = "explorer.tcss"
    TITLE = "colloc-tui"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process"),
    ]

    def __init__(
        self,
        source: Source,
        selection: Selection,
        title: str,
        corpora: Mapping[str, "Corpus"],
        ascii: bool,
    ) -> None:
        # The terminal's own foreground and background suit light and dark schemes alike.
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.look = Look.of(Console(force_terminal=True), ascii)
        self.state = State(source, selection)
        self._layout, self._corpora = Layout(title, self.look), corpora
        self._type_ahead = TypeAhead(self, super().on_event)
        if notes := source.notes():
            self._layout.message = notes[0] + f" ({len(notes) - 1} more under ?)" * (len(notes) > 1)

    @property
    def folder(self) -> Path:
        return self.state.source.store.folder

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and event.key != "ctrl+c":
            self._type_ahead.add(event)
        else:
            await super().on_event(event)

    def get_default_screen(self) -> Screen[None]:
        return ExplorerScreen(self.state, self._layout, self._corpora)
