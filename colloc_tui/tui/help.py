"""The help. It starts with the current view, and then has all keys, views, figures and measures."""

from collections.abc import Collection, Sequence

from textual.binding import Binding

from colloc_tui.render.terminal_style import BOLD
from colloc_tui.render.text_table import Line
from colloc_tui.tui.keys import ACTIONS, ENTER, MOVES, Key
from colloc_tui.tui.lines import Section, paragraph
from colloc_tui.tui.state import State
from colloc_tui.views.catalog import TABS, VIEWS
from colloc_tui.views.glossary import FIGURES, label_and_name
from colloc_tui.views.notes import notes_for
from colloc_tui.views.selection import Selection

Rows = Collection[tuple[str, str]]
_EVERYWHERE = {
    f"1–{len(TABS)}": ", ".join(TABS),
    "Tab": "To the next selector. Arrows then step it, and Enter lists its values.",
    "Ctrl+P": "Find any view, option or measure by name",
    "? F1": "This help. In a field for text, only F1.",
    "q": "Quit, or go back",
}
FILTERS = {
    "tea": "Words that hold these letters",
    "node:tea": 'A whole word; also collocate:a|b, node:"ad hoc", pos2:ADJ',
    "is:true": "Also is:false, is:unjudged, is:anti and is:attracted",
    "score>=10": "Also f>=5, and any other column of numbers",
    "p<.001": "Significant: by X² or Fisher in their own lists, and else by G²",
    "!node:be": "All but these. Several terms must all hold",
}


def key_help(state: State, key: Key) -> str:
    if key is ENTER and state.view.enter:
        return f"Open {state.view.enter[0]}"
    return key.help


def help_text(state: State, dialog_keys: Sequence[Binding] = ()) -> Section:
    results, view, terminal = state.results, state.view, state.terminal
    keys = [(" ".join(control.keys), control.help) for control in state.controls]
    keys += [(key.display, key_help(state, key)) for key in ACTIONS if key.is_offered(state)]
    measures = []
    for measure in results.definitions().values():
        source = f" ({measure.reference})" if measure.reference else ""
        measures.append((label_and_name(measure), measure.description + source))
    made = [("Built", f"{results.store.manifest.built} by {results.store.manifest.made_by}")]
    made += [("Note", note) for note in notes_for(results, Selection())]
    later: dict[str, Rows] = {
        "Its keys (a capital letter steps backwards)": keys,
        "Keys in every view": [*_EVERYWHERE.items(), *((key.display, key.help) for key in MOVES)],
        "Views": [(name, VIEWS[name].help) for views in TABS.values() for name in views],
        "Filters": FILTERS.items(),
        "Figures": FIGURES.items(),
        "Measures": measures,
        "These results": made,
    }

    def heading(text: str, width: int) -> list[Line]:
        return paragraph(terminal, text, width, BOLD + terminal.style(0))

    def table(title: str, rows: Rows, width: int) -> list[Line]:
        terms = [terminal.text(term) for term, _ in rows]
        room, body = max(map(len, terms), default=0) + 1, []
        for term, (_, meaning) in zip(terms, rows, strict=True):
            body += paragraph(terminal, f"  {term:<{room}} {meaning}", width, indent=room + 3)
        return [*heading(title, width), *body, []]

    def lines(width: int) -> list[Line]:
        width = min(width, 110)  # Longer lines are hard to read.
        own = [(each.key_display or each.key, each.tooltip) for each in dialog_keys if each.tooltip]
        found = table("Keys here", own, width) if own else []
        found += heading(f"{view.name.replace('-', ' ').capitalize()}: {view.help}", width)
        found += [*paragraph(terminal, view.reading, width), []]
        return found + [line for title, rows in later.items() for line in table(title, rows, width)]

    return lines
