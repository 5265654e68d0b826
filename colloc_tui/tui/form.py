"""A box that asks for a few lines of text."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from colloc_tui.arguments import numbers
from colloc_tui.errors import InputError
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.tui.type_ahead import LONGEST_PASTE
from colloc_tui.views.options import DEPTH

Values = dict[str, str]


def typed_number(text: str) -> int:
    """One number, with or without separators between its thousands."""
    found = numbers(text.replace(",", "").replace(" ", ""), "This field")
    if not found or not DEPTH.limits[0] <= found[0] <= DEPTH.limits[1]:
        raise InputError("Type a whole number from 1 up.")
    return found[0]


class Question(Exception):
    """Raised by a form's `submit` to have a step confirmed with y."""

    def __init__(self, question: str, if_yes: Callable[[], None]) -> None:
        super().__init__(question)
        self.if_yes = if_yes


class Form(ModalScreen[None]):
    """Stays open, with the message, while `submit` raises an InputError.

    `hint` is the text under the fields, and `suggest` fills those that the user has not changed.
    The cursor starts in the field `first`, if one is named.
    """

    CSS_PATH = "dialogs.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(
        self,
        terminal: TerminalStyle,
        title: str,
        values: Values,
        submit: Callable[[Values], None],
        hint: Callable[[Values], str] = lambda _: "",
        suggest: Callable[[Values], Values] = lambda _: {},
        first: str = "",
    ) -> None:
        super().__init__()
        self._terminal, self._title, self._suggested = terminal, title, dict(values)
        self._submit, self._hint, self._suggest = submit, hint, suggest
        self._question: Question | None = None
        self._first = first
        self._inputs = {
            name: Input(terminal.words(text), compact=True, max_length=2 * LONGEST_PASTE)
            for name, text in values.items()
        }
        self._hint_line = Static(classes="hint", markup=False)
        self._fault_line = Static(id="fault", markup=False)

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title, box.border_subtitle = self._title, "Enter: go on   Esc: cancel"
            for name, field in self._inputs.items():
                field.cursor_blink = False  # an idle explorer sends nothing
                yield Horizontal(Static(name, classes="label"), field)
            yield self._hint_line
            yield self._fault_line

    def on_mount(self) -> None:
        if self._first:
            self._inputs[self._first].focus()
        self._show(self._hint_line, self._hint(self._values()))

    def on_input_changed(self) -> None:
        for name, text in self._suggest(self._values()).items():
            if self._inputs[name].value == self._suggested[name]:
                self._inputs[name].value = self._suggested[name] = text
        self._show(self._hint_line, self._hint(self._values()))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is list(self._inputs.values())[-1]:
            self._attempt(lambda: self._submit(self._values()))
        else:
            self.focus_next()

    def on_key(self, event: events.Key) -> None:
        if question := self._question:
            event.stop()
            self._question = None
            self._show(self._fault_line, "")
            list(self._inputs.values())[-1].focus()
            if event.key in ("y", "Y"):
                self._attempt(question.if_yes)

    def _attempt(self, step: Callable[[], None]) -> None:
        if not self.is_active:
            return
        try:
            step()
        except InputError as error:
            self._show(self._fault_line, str(error))
        except Question as question:
            self._question = question
            self._show(self._fault_line, f"{question} y/N")
            self.set_focus(None)
        else:
            self.dismiss()

    def _values(self) -> Values:
        return {name: field.value.strip() for name, field in self._inputs.items()}

    def _show(self, line: Static, text: str) -> None:
        line.update("\n".join(map(self._terminal.text, text.split("\n"))))
