"""A screen with a text to read."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen

from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.tui.bars import KeyFooter
from colloc_tui.tui.concordance import LINES_KEY
from colloc_tui.tui.lines import LoadedView, Section

_KEYS = [
    Binding("escape,q,enter", "dismiss", "back", key_display="Esc"),
    Binding("question_mark", "app.help", "help", key_display="?"),
]


class _Scroll(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down"),
        Binding("k", "scroll_up"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
        Binding("space", "page_down"),
    ]


class Pager(Screen[None]):
    """Each job makes a section of the text in the background."""

    CSS_PATH = "dialogs.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*_KEYS]

    def __init__(self, terminal: TerminalStyle, *jobs: Callable[[], Section], id: str) -> None:
        super().__init__(id=id)
        self._terminal, self._jobs = terminal, jobs

    def compose(self) -> ComposeResult:
        yield _Scroll(*(LoadedView(self._terminal, job, "working…") for job in self._jobs))
        scroll = Binding("down", "page_down", "scroll", key_display="↓↑")
        yield KeyFooter(self._terminal, lambda: [scroll, *_KEYS])

    def action_page_down(self) -> None:
        self.query_one(_Scroll).action_page_down()


class DetailScreen(Pager):
    """All about a pair. One more key opens all its corpus lines."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding(LINES_KEY, "lines")]

    def __init__(
        self,
        terminal: TerminalStyle,
        jobs: Sequence[Callable[[], Section]],
        open_lines: Callable[[], None],
    ) -> None:
        super().__init__(terminal, *jobs, id="detail")
        self._open_lines = open_lines

    def action_lines(self) -> None:
        self._open_lines()
