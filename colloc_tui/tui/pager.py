"""A screen with a text to read."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen

from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.tui.bars import KeyFooter
from colloc_tui.tui.lines import LineView, Section, lines_of, paragraph
from colloc_tui.tui.loader import Loader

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
    """Each job makes a section of the text in the background, one after the other."""

    CSS_PATH = "dialogs.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*_KEYS]

    def __init__(self, terminal: TerminalStyle, *jobs: Callable[[], Section], id: str) -> None:
        super().__init__(id=id)
        self._terminal, self._jobs = terminal, list(jobs)
        self._sections: list[Section | InputError] = []
        self._text = LineView(self._lines)
        self._loader: Loader[Section] = Loader(self, self._loaded)

    def compose(self) -> ComposeResult:
        yield _Scroll(self._text)
        scroll = Binding("down", "page_down", "scroll", key_display="↓↑")
        yield KeyFooter(self._terminal, lambda: [scroll, *_KEYS])

    def on_mount(self) -> None:
        self._loader.request(self._jobs[0])

    def on_unmount(self) -> None:
        self._loader.cancel()

    def action_page_down(self) -> None:
        self.query_one(_Scroll).action_page_down()

    def _loaded(self, section: Section | InputError) -> None:
        self._sections.append(section)
        if len(self._sections) < len(self._jobs):
            self._loader.request(self._jobs[len(self._sections)])
        self._text.redraw()

    def _lines(self, width: int) -> list[Line]:
        lines: list[Line] = []
        for each in self._sections:
            lines += [*lines_of(each, self._terminal, width), []]
        if len(self._sections) < len(self._jobs):
            lines += paragraph(self._terminal, "working…", width)
        return lines
