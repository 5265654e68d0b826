"""Screens that cover the explorer: a text to read, and a table to choose from."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from colloc_tui.errors import InputError
from colloc_tui.render.look import BOLD, Look
from colloc_tui.tui.loader import Loader
from colloc_tui.tui.sheet import Page, Sheet
from colloc_tui.tui.table_pane import MOVES, TablePane
from colloc_tui.views.shown import Table

Section = Callable[[Page], None]


def section_of(outcome: Section | InputError) -> Section:
    if isinstance(outcome, InputError):
        return lambda page: page.wrap(str(outcome))
    return outcome


class Panel(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*MOVES, Binding("escape,q", "dismiss")]

    def __init__(self, look: Look, heading: str) -> None:
        super().__init__()
        self.look, self.heading = look, heading
        self.sheet = Sheet(self._page)

    def compose(self) -> ComposeResult:
        yield self.sheet

    def body(self, width: int, height: int) -> Page:
        raise NotImplementedError

    def keys(self) -> list[tuple[str, str, str]]:
        return [("↓↑", "scroll", "move(3)"), ("Esc", "back", "dismiss")]

    def _page(self, width: int, height: int) -> Page:
        page = Page(width, self.look)
        page.start_line(self.heading, BOLD)
        page.start_line()
        page.extend(self.body(width, height - 3))
        page.pad(height - 1)
        page.hints(*self.keys())
        return page


class Pager(Panel):
    """Each job makes a section of the text in the background, one after the other."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,question_mark", "dismiss"),
        Binding("space", "page(1)"),
    ]

    def __init__(self, look: Look, heading: str, *jobs: Callable[[], Section]) -> None:
        super().__init__(look, heading)
        self._jobs = list(jobs)
        self._sections: list[Section] = []
        self._top, self._height = 0, 1
        self.loader: Loader[Section] = Loader(self, self._loaded)

    def on_mount(self) -> None:
        self.loader.request(self._jobs.pop(0))

    def on_unmount(self) -> None:
        self.loader.cancel()

    def _loaded(self, section: Section | InputError) -> None:
        self._sections.append(section_of(section))
        if self._jobs:
            self.loader.request(self._jobs.pop(0))
        self.sheet.repaint()

    def body(self, width: int, height: int) -> Page:
        page = Page(width, self.look)
        for section in self._sections:
            section(page)
            page.start_line()
        if self.loader.busy:
            page.start_line("working…")
        self._top, self._height = max(min(self._top, len(page.lines) - height), 0), height
        return Page(width, self.look, page.lines[self._top :])

    def action_move(self, rows: int) -> None:
        self._top += rows
        self.sheet.repaint()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._height)


class Picker(Panel):
    """Enter calls `choose` with the row's number and closes. Space calls `toggle`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "open"), Binding("space", "switch")]

    def __init__(
        self,
        look: Look,
        heading: str,
        table: Callable[[], Table],
        choose: Callable[[int], None],
        toggle: Callable[[int], None] | None = None,
        row: int = 0,
    ) -> None:
        super().__init__(look, heading)
        self._table, self._choose, self._toggle = table, choose, toggle
        self.pane = TablePane()
        self.pane.table, self.pane.row = table(), row

    def keys(self) -> list[tuple[str, str, str]]:
        toggle = [("Space", "show or hide", "switch")] * bool(self._toggle)
        return [*toggle, ("Enter", "choose", "open"), ("Esc", "back", "dismiss")]

    def body(self, width: int, height: int) -> Page:
        return self.pane.paint(self.pane.lay_out(self.look, None, height), width)

    def action_move(self, rows: int) -> None:
        self.pane.move(rows)
        self.sheet.repaint()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self.pane.visible)

    def action_point_at(self, row: int, column: int) -> None:
        self.action_move(row - self.pane.row)
        if column < 0:
            self.action_switch()

    def action_switch(self) -> None:
        if self._toggle:
            self._toggle(self.pane.row)
            self.pane.table = self._table()
            self.sheet.repaint()

    def action_open(self) -> None:
        if self.is_active:
            self.dismiss()
            self._choose(self.pane.row)
