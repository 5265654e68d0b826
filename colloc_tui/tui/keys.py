"""The explorer's keys, besides the selectors'. Bindings, footer, help and palette follow."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from colloc_tui.tui.concordance import LINES_KEY, lines_request
from colloc_tui.tui.controls import all_keys
from colloc_tui.tui.state import State
from colloc_tui.views import options
from colloc_tui.views.catalog import TABS
from colloc_tui.views.options import Option

_FAR = 2**62


@dataclass(frozen=True)
class Key:
    """`do` changes the state, or returns the name of a dialog. A `title` puts it in the footer."""

    keys: str
    display: str
    help: str
    do: Callable[[State], str | None]
    is_offered: Callable[[State], object] = lambda _: True
    title: str = ""
    needs_rows: bool = True  # It waits a moment for a view that is on its way.


def _dialog(name: str) -> Callable[[State], str]:
    return lambda _: name


def _has(*wanted: Option) -> Callable[[State], bool]:
    return lambda state: any(state.view.has(o) and state.selection.meets(o) for o in wanted)


def _tab(number: int, tab: str) -> Key:
    return Key(str(number), str(number), tab, partial(open_tab, tab), needs_rows=False)


def open_tab(tab: str, state: State) -> str | None:
    """The Word tab asks for a word if it has none, or if it is open already."""
    was_open = state.view.tab == tab
    state.go_to_tab(tab)
    asks = state.view.has(options.WORD) and (was_open or not state.selection["word"])
    return "word" if asks else None


def _word_under_cursor(state: State) -> str:
    """In an entry it is the collocate, and elsewhere the node."""
    row = state.cursor.current() or {}
    return row.get("node") or row.get("collocate") or ""


def _has_pair(state: State) -> bool:
    return bool(lines_request(state.results, state.selection, state.cursor.current()))


def _open(state: State) -> str | None:
    link = state.link()
    if link and link.view in ("pair", "concordance", "judge"):
        return link.view
    if link:
        state.follow(link)
    return None


def _can_open(state: State) -> bool:
    return bool(state.link() if state.is_up_to_date else state.view.enter)


def _switch_differences(state: State) -> str | None:
    if state.selection["differences"]:
        state.unmark_differences()
    elif len(state.drawn_measures()) == 2:
        state.mark_differences(*state.drawn_measures())
    else:
        return "differences"
    return None


def _can_move_sideways(state: State) -> bool:
    return state.view.has(options.AT) or state.cursor.is_on_cell or state.cursor.is_cropped


_IN_CURVES = _has(options.PINS)
ENTER = Key("enter", "Enter", "Open what is under the cursor", _open, _can_open, "open")
TAB_KEYS = [_tab(number, tab) for number, tab in enumerate(TABS, 1)]
# fmt: off
MOVES = [
    Key("down,j", "↓ j", "Next row", lambda s: s.cursor.move(1)),
    Key("up,k", "↑ k", "Previous row", lambda s: s.cursor.move(-1)),
    Key("pagedown", "PgDn", "Next page", lambda s: s.cursor.page(1)),
    Key("pageup", "PgUp", "Previous page", lambda s: s.cursor.page(-1)),
    Key("g,home", "g", "First row", lambda s: s.cursor.move(-_FAR)),
    Key("G,end", "G", "Last row", lambda s: s.cursor.move(_FAR)),
    Key("right,l", "→ l", "Next column; in Curves, move a cursor along them",
        lambda s: s.move_sideways(1), _can_move_sideways),
    Key("left,h", "← h", "Previous column, or move that cursor back",
        lambda s: s.move_sideways(-1), _can_move_sideways),
    Key("greater_than_sign", ">", "Scroll a wide table to the right",
        lambda s: s.cursor.move_sideways(1), lambda s: s.cursor.is_cropped),
    Key("less_than_sign", "<", "Scroll it to the left",
        lambda s: s.cursor.move_sideways(-1), lambda s: s.cursor.is_cropped),
]
# In the order of their importance, as a narrow footer leaves out the later ones.
ACTIONS = [
    ENTER,
    Key("w", "w", "Type a word", _dialog("word"), _has(options.WORD), "word", needs_rows=False),
    Key("W", "W", "Go to the entry of the word under the cursor",
        lambda s: s.look_up(_word_under_cursor(s)),
        lambda s: _word_under_cursor(s) and not s.control_for("W"), "its entry"),
    Key("backspace", "Backspace", "Back to the word before", State.look_back,
        lambda s: s.view.has(options.WORD) and s.earlier_words),
    Key("m", "m", "Choose measures", _dialog("measures"),
        _has(options.MEASURES, options.RANKED_BY), "measures"),
    Key("e", "e", "Export what is shown", _dialog("export"), title="export"),
    Key("slash", "/", "Search and filter", _dialog("filter"), title="filter"),
    Key("J", "J", "Judge candidates as true or false", _dialog("judge"), title="judge"),
    Key(LINES_KEY, LINES_KEY, "All corpus lines of the pair", _dialog("concordance"), _has_pair),
    Key("space", "Space", "Show or hide the curve under the cursor", State.toggle_curve,
        _IN_CURVES, "show"),
    Key("p", "p", "Pin that curve, so that it stays while the setting changes", State.toggle_pin,
        _IN_CURVES, "pin"),
    Key("P", "P", "Unpin all curves", lambda s: s.change(pins=()),
        lambda s: _IN_CURVES(s) and s.selection["pins"], "unpin"),
    Key("d", "d", "Mark the n at which two measures differ, or take the marks away",
        _switch_differences, _has(options.DIFFERENCES), "differences"),
    Key("equals_sign", "=", "Type a formula, and see it as a measure", _dialog("formula"),
        title="formula"),
    Key("n", "n", "Choose n", _dialog("sizes"), _has(options.SIZES, options.DEPTH), "sizes"),
    Key("s", "s", "Sort by the next column", State.sort_by_next,
        lambda s: not s.view.is_list, "sort"),
    Key("S", "S", "Reverse the order", State.reverse_sort, lambda s: s.selection["sort"]),
    Key("colon", ":", "Jump to a row", _dialog("jump"), title="jump"),
    Key("escape", "Esc", "Clear the filter and the cursor", lambda s: s.change(filter="", at=None),
        lambda s: s.request["filter"] or s.request["at"], needs_rows=False),
    Key("I", "I", "How each file was read, and all notes", lambda s: s.go_to("inputs"),
        needs_rows=False),
]
# fmt: on
KEYS = [*TAB_KEYS, *MOVES, *ACTIONS]
# These never do more than step a selector. Others may: `n` opens a dialog where one is offered.
STEP_KEYS = set(all_keys()).difference(*(key.keys.split(",") for key in KEYS))
