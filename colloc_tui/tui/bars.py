"""The lines above and below a view: tabs, status, notes and keys."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from rich.segment import Segment
from textual.binding import Binding

from colloc_tui.render.terminal_style import BOLD, DIM, PLAIN, REVERSE, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.tui.controls import VIEW_KEY
from colloc_tui.tui.lines import LineView, StateView, clickable, paragraph, shortened
from colloc_tui.tui.state import State
from colloc_tui.views.catalog import TABS, VIEWS
from colloc_tui.views.content import FULL_TEXT
from colloc_tui.views.glossary import glosses
from colloc_tui.views.headline import headline

ROOMY_HEIGHT = 36
_FULL_TEXT_LINES = 3


class TabBar(StateView):
    """The tabs, and under them the views of the current one, or the start of the verdict."""

    def __init__(self, state: State, title: str) -> None:
        super().__init__(state)
        self._title = title

    def draw(self, width: int) -> list[Line]:
        view, tabs = self.state.view, []
        names = {tab: f" {number} {tab} " for number, tab in enumerate(TABS, 1)}
        room = width - sum(map(len, names.values()))
        if room > len(" colloc-tui"):
            tabs.append(self.text(" colloc-tui", BOLD + self.state.terminal.style(0)))
        if room > 24:
            tabs.append(self.text(f"  {shortened(self._title, room - 16)}  ", DIM))
        for tab, name in names.items():
            style = BOLD + REVERSE if tab == view.tab else PLAIN
            text = name if tab == view.tab or room >= 0 else name[:3]
            tabs.append(self.text(text, style, f"screen.tab({tab!r})"))
        has_room = self.app.size.height >= ROOMY_HEIGHT or not self.state.has_asked_for_columns
        if view.name == "curves" and has_room:
            return [tabs, *self._headline(width)]
        if len(TABS[view.tab]) == 1:
            return [tabs]
        views = [self.text(f" {VIEW_KEY} ", BOLD)]
        for name in TABS[view.tab]:
            style = BOLD + REVERSE if name == view.name else PLAIN
            views.append(self.text(f" {name.replace('-', ' ')} ", style, f"screen.view({name!r})"))
        return [tabs, views]

    def _headline(self, width: int) -> list[Line]:
        if not (best := headline(self.state.results, self.state.selection.gold)):
            return []
        key = list(TABS).index(VIEWS["verdict"].tab) + 1
        link = self.text(f"  {key} verdict", BOLD, "screen.view('verdict')")
        return [[self.text(f" {shortened(best, width - 13)}"), link]]


class StatusLine(StateView):
    def draw(self, width: int) -> list[Line]:
        state = self.state
        if state.working:
            return [[self.text(f" {state.working}", BOLD)]]
        line = [self.text(f" {state.content.status if state.content else ''}")]
        if text := state.selection["filter"]:
            line.append(self.text(f"  / {text}", BOLD, "screen.dialog('filter')"))
        return [line]


class Notes(StateView):
    """What bears on the figures, and then what the terms in sight mean."""

    _height = "", 0, 0  # the view, the width, and the most lines so far

    def draw(self, width: int) -> list[Line]:
        """Within a view it never shrinks, so that the chart holds still."""
        lines, (view, known_width, most) = self._notes(width), self._height
        if self.state.message:
            return lines
        if (view, known_width) != (self.state.view.name, width):
            most = 2 if self.app.size.height >= ROOMY_HEIGHT else 0
        self._height = self.state.view.name, width, max(most, len(lines))
        return [[] for _ in range(most - len(lines))] + lines

    def _notes(self, width: int) -> list[Line]:
        state, content, row = self.state, self.state.content, self.state.cursor.current()
        if state.message or not content:
            return paragraph(state.terminal, state.message, width)
        if row and FULL_TEXT in row:
            return paragraph(state.terminal, row[FULL_TEXT], width, DIM)[:_FULL_TEXT_LINES]
        # The first note of an empty table says why, and stands in its place.
        notes = content.notes if content.table.height else content.notes[1:]
        lines = [line for n in notes for line in paragraph(state.terminal, n, width, DIM)]
        most = max(self.app.size.height // 4, 1)
        if len(lines) > most:
            more = self.text(" … I shows all notes.", BOLD, "screen.view('inputs')")
            return [*lines[: most - 1], [more]]
        terms = " · ".join(glosses(content, state.request.one("context")))
        explained = paragraph(state.terminal, terms, width, DIM) if terms else []
        return lines + explained if len(lines + explained) <= most else lines


class KeyFooter(LineView):
    """The `bindings` that fit, and always those of the app. Textual's footer would scroll."""

    def __init__(
        self,
        terminal: TerminalStyle,
        bindings: Callable[[], Sequence[Binding]],
        always: Sequence[Binding] = (),
    ) -> None:
        super().__init__()
        self._terminal, self._offered, self._always = terminal, bindings, always

    def draw(self, width: int) -> list[Line]:
        shown = tuple(binding for binding in self._offered() if binding.show)
        return [_hints(shown, tuple(self._always), self._terminal, width)]


@lru_cache(100)
def _hints(
    bindings: tuple[Binding, ...], always: tuple[Binding, ...], terminal: TerminalStyle, width: int
) -> Line:
    def hint(binding: Binding) -> Line:
        action = binding.action if "." in binding.action else f"screen.{binding.action}"
        key = terminal.text(binding.key_display or binding.key)
        meaning = f" {binding.description}  "
        return [Segment(key, clickable(BOLD, action)), Segment(meaning, clickable(DIM, action))]

    line, last = [Segment(" ")], [part for binding in always for part in hint(binding)]
    for more in map(hint, bindings):
        if Segment.get_line_length(line + more + last) <= width + 2:
            line += more
    return line + last
