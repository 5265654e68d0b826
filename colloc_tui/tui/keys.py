"""The explorer's keys. The help is made from these."""

from textual.binding import Binding

from colloc_tui.tui.controls import CONTROLS, TABS
from colloc_tui.tui.table_pane import MOVES

GENERATED = [
    *(Binding(str(number), f"tab({tab!r})", tab) for number, tab in enumerate(TABS, 1)),
    *(Binding(control.key, f"step({index}, 1)") for index, control in enumerate(CONTROLS)),
    *(
        Binding(control.key.upper(), f"step({index}, -1)")
        for index, control in enumerate(CONTROLS)
        if control.values
    ),
]


def _key(keys: str, action: str, display: str, help: str) -> Binding:
    return Binding(keys, action, help, key_display=display, tooltip=help)


# fmt: off
ACTIONS = [
    _key("tab", "cycle_focus(1)", "Tab", "Next selector, or the table; the arrows then step it"),
    _key("shift+tab", "cycle_focus(-1)", "Shift+Tab", "Previous selector"),
    *MOVES,
    _key("right,l", "sideways(1)", "→ l", "Next column; in Curves, move the cursor on them"),
    _key("left,h", "sideways(-1)", "← h", "Previous column, or move the cursor back"),
    _key("greater_than_sign", "scroll(1)", ">", "Scroll a wide table to the right"),
    _key("less_than_sign", "scroll(-1)", "<", "Scroll it to the left"),
    _key("enter", "open", "Enter", "Open the list at the cursor, a row's detail, or a setting"),
    _key("escape", "clear", "Esc", "Clear the filter and the cursor"),
    _key("m", "dialog('measures')", "m", "Choose measures"),
    _key("space", "switch", "Space", "Curves: show or hide the measure under the cursor"),
    _key("p", "pin", "p", "Curves: pin that curve while the setting changes, or unpin it"),
    _key("P", "unpin", "P", "Curves: unpin all"),
    _key("d", "dialog('differences')", "d", "Curves: mark the n at which two measures differ"),
    _key("n", "dialog('sizes')", "n", "Choose n: the table's columns, or the n best of a view"),
    _key("s", "sort", "s", "Sort by the next column"),
    _key("S", "reverse", "S", "Reverse the order"),
    _key("slash", "dialog('filter')", "/", "Search and filter"),
    _key("colon", "dialog('jump')", ":", "Jump to a rank"),
    _key("I", "inputs", "I", "How each file was read, and all notes"),
    _key("J", "dialog('judge')", "J", "Judge candidates as true or false"),
    _key("e", "dialog('export')", "e", "Export what is shown"),
    _key("question_mark,f1", "dialog('help')", "?", "This help"),
    _key("q", "app.quit", "q", "Quit"),
]
# fmt: on
