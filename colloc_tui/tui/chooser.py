"""A list to choose from, which can be searched."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.tui.lines import shortened

_WIDEST = 100  # as in the style sheet


class Choice(NamedTuple):
    value: Any
    label: str
    meaning: str = ""


class _Search(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        is_ours = key != "question_mark" and (key != "space" or self.has_class("spaced"))
        return is_ours and super().check_consume_key(key, character)


class Chooser(ModalScreen[None]):
    """Enter calls `choose` with a value and closes. Space calls `toggle`, if there is one.

    `is_on` says which values have a tick. A list that is not `searchable` moves by letters too.
    """

    CSS_PATH = "dialogs.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss"),
        Binding("enter", "choose", priority=True),
        Binding("space", "toggle_choice", priority=True),
        Binding("question_mark", "app.help", priority=True),
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown", "move(10)"),
        Binding("pageup", "move(-10)"),
        Binding("g", "move(-9999)"),
        Binding("G", "move(9999)"),
    ]

    def __init__(
        self,
        terminal: TerminalStyle,
        title: str,
        choices: Sequence[Choice],
        choose: Callable[[Any], None],
        *,
        first: Any = None,
        toggle: Callable[[Any], None] | None = None,
        is_on: Callable[[Any], bool] | None = None,
        searchable: bool = True,
    ) -> None:
        super().__init__()
        self._terminal, self._heading, self._choices = terminal, title, choices
        self._choose, self._toggle, self._is_on = choose, toggle, is_on
        self._first, self._searchable = first, searchable
        self._listed = list(choices)
        self._list = OptionList(compact=True)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = Text(self._terminal.text(self._heading))
            toggling = "Space: show or hide   " if self._toggle else ""
            box.border_subtitle = f"{toggling}Enter: choose   Esc: back"
            if self._searchable:
                search = _Search(placeholder="Type to search", compact=True)
                search.set_class(not self._toggle, "spaced")
                search.cursor_blink = False  # an idle explorer sends nothing
                yield search
            yield self._list

    def on_mount(self) -> None:
        values = [choice.value for choice in self._choices]
        self._fill(values.index(self._first) if self._first in values else 0)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.search(event.value)

    def search(self, typed: str) -> None:
        self._listed = self.matches(typed.strip())
        self._fill(0)

    def matches(self, typed: str) -> list[Choice]:
        """A match in a name comes before one in a description."""
        wanted = typed.casefold()

        def distance(choice: Choice) -> int:
            names = [choice.label.casefold(), str(choice.value).casefold()]
            tests = wanted in names, wanted in " ".join(names), wanted in choice.meaning.casefold()
            return [*tests, True].index(True)

        return [each for each in sorted(self._choices, key=distance) if distance(each) < 3]

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "toggle_choice" or bool(self._toggle)

    def action_move(self, rows: int) -> None:
        if self._listed:
            self._list.highlighted = max((self._list.highlighted or 0) + rows, 0)

    def action_toggle_choice(self) -> None:
        if self._toggle and self._list.highlighted is not None:
            self._toggle(self._listed[self._list.highlighted].value)
            self._fill(self._list.highlighted)

    def action_choose(self) -> None:
        if self.is_active and self._list.highlighted is not None:
            self.dismiss()
            self._choose(self._listed[self._list.highlighted].value)

    def _fill(self, highlighted: int) -> None:
        text = self._terminal.text
        labels = (text(choice.label) for choice in self._choices or self._listed)
        width = max(map(cell_len, labels), default=0)
        room, prompts = min(self.app.size.width, _WIDEST) - 4, []
        for choice in self._listed:
            tick = "" if not self._is_on else "✓ " if self._is_on(choice.value) else "  "
            label = text(tick) + set_cell_size(text(choice.label), width + 2)
            meaning = text(shortened(text(choice.meaning), room - cell_len(label)))
            prompts.append(Text.assemble(label, (meaning, "dim")))
        self._list.set_options(prompts)
        self._list.highlighted = highlighted if prompts else None
