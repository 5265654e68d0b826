"""The lines above and below a view: tabs, selectors, and keys."""

from rich.cells import cell_len, set_cell_size

from colloc_tui.render.look import BOLD, DIM, PLAIN, REVERSE
from colloc_tui.tui.controls import CONTROLS, TABS, Control, tab_of
from colloc_tui.tui.sheet import Page
from colloc_tui.tui.state import State
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.notes import threshold_label

WIDEST_VALUE = 28


def add_tabs(page: Page, state: State, title: str) -> None:
    tabs = [f" {number} {tab} " for number, tab in enumerate(TABS, 1)]
    room = page.width - sum(map(len, tabs))
    page.lines.append([])
    if room > len(" colloc-tui"):
        page.add(" colloc-tui", BOLD + page.look.style(0))
        page.add(f"  {_shortened(title, room - 16)}  " if room > 24 else "", DIM)
    for tab, text in zip(TABS, tabs, strict=True):
        current = tab == tab_of(state.selection.view)
        text = text if current or room >= 0 else text[:3]
        page.add(text, BOLD + REVERSE if current else PLAIN, f"tab({tab!r})")


def add_selectors(page: Page, state: State) -> None:
    """The axes, and under them the view's own options as far as there is room."""
    controls = state.controls()
    axes = [control for control in controls if control.is_axis]
    if axes:
        _add_controls(page, state, axes)
    if options := [control for control in controls if not control.is_axis]:
        _add_controls(page, state, options)
    if _uses_depth(state):
        if page.used + 14 > page.width:
            page.start_line()
        page.add("n", BOLD, "dialog('sizes')")
        page.add(f" best ‹{state.selection.depth:,}›", PLAIN, "dialog('sizes')")


def _uses_depth(state: State) -> bool:
    options = VIEWS[state.selection.view].options
    return "depth" in options and ("figure" not in options or state.selection.figure == "precision")


def _add_controls(page: Page, state: State, controls: list[Control]) -> None:
    values = [_value(page, state, control, padded=True) for control in controls]
    if (
        sum(len(c.title) + cell_len(v) + 7 for c, v in zip(controls, values, strict=True))
        > page.width
    ):
        values = [_value(page, state, control, padded=False) for control in controls]
    page.start_line()
    for control, value in zip(controls, values, strict=True):
        step = f"step({CONTROLS.index(control)}, {{}})".format
        focused, on = control is state.focus, control.value(state.selection)
        width = (
            len(control.title) + 2 * (not control.is_axis) + (cell_len(value) + 3 if value else 0)
        )
        if page.used + width > page.width:
            if not (control.values or on or focused):
                continue
            page.start_line()
        if not control.is_axis:
            page.add(f"{control.key} ", BOLD, step(1))
        if control.values:
            page.add(f"{control.title} ", DIM, step(1))
            page.add("‹", DIM, step(-1))
            page.add(value, BOLD + REVERSE if focused else BOLD, step(1))
            page.add("›", DIM, step(1))
        else:
            style = BOLD if on else DIM
            page.add(control.title + " ✓" * on, style + REVERSE if focused else style, step(1))
        page.add("  ")


def _value(page: Page, state: State, control: Control, padded: bool) -> str:
    """Padded to the longest value, a selector holds still while the user steps through it."""
    if not control.values:
        return ""

    def text(value: object) -> str:
        return _shortened(page.look.text(control.label(value)), WIDEST_VALUE)

    current = text(control.value(state.selection))
    if control.field == "threshold":
        current = page.look.text(threshold_label(state.source, state.request))
    if not padded:
        return current
    labels = [current, *map(text, control.values(state.source, state.selection))]
    return f" {set_cell_size(current, max(map(cell_len, labels)))} " if control.is_axis else current


def _shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def add_keys(page: Page, state: State) -> None:
    view = state.selection.view
    axes = [control for control in state.controls() if control.is_axis]
    hints = [(c.key, c.title.lower(), f"step({CONTROLS.index(c)}, 1)") for c in axes]
    hints += [("m", "measures", "dialog('measures')")] * ("measures" in VIEWS[view].options)
    if view == "curves":
        hints += [("Space", "show", "switch"), ("←→", "cursor", "sideways(1)"), ("p", "pin", "pin")]
        hints += [("d", "differences", "dialog('differences')"), ("n", "sizes", "dialog('sizes')")]
    if VIEWS[view].paged:
        hints += [
            ("/", "filter", "dialog('filter')"),
            ("J", "judge", "dialog('judge')"),
            (":", "jump", "dialog('jump')"),
        ]
    hints += [("Enter", "open", "open")]
    hints += [("s", "sort", "sort"), ("/", "filter", "dialog('filter')")] * (not VIEWS[view].paged)
    page.hints(
        *hints,
        ("e", "export", "dialog('export')"),
        ("?", "help", "dialog('help')"),
        ("q", "quit", "app.quit"),
    )
