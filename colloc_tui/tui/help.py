"""The help: keys from their bindings, and what the views, figures and measures are."""

from collections.abc import Iterable

from colloc_tui.render.look import BOLD
from colloc_tui.tui.controls import CONTROLS, TABS
from colloc_tui.tui.keys import ACTIONS
from colloc_tui.tui.panels import Section
from colloc_tui.tui.sheet import Page
from colloc_tui.views.glossary import FIGURES
from colloc_tui.views.names import DESCRIPTIONS
from colloc_tui.views.notes import notes_for
from colloc_tui.views.selection import Selection
from colloc_tui.views.source import Source

FILTERS = {
    "tea": "Words that hold these letters",
    "node:tea": 'A whole word; also collocate:a|b, node:"ad hoc", pos2:ADJ',
    "is:true": "Also is:false, is:unjudged, is:anti and is:attracted",
    "score>=10": "Also f>=5, and any other column of numbers",
    "p<.001": "Significant: by X² or Fisher in their own lists, and else by G²",
    "!node:be": "All but these. Several terms must all hold",
}


def key_rows() -> list[tuple[str, str]]:
    return [
        (f"1–{len(TABS)}", ", ".join(TABS)),
        *((f"{c.key} {c.key.upper()}" if c.values else c.key, c.help) for c in CONTROLS),
        *((binding.key_display or binding.key, binding.tooltip) for binding in ACTIONS),
    ]


def help_text(source: Source) -> Section:
    manifest = source.store.manifest
    measures = [
        (name, measure.description + (f" ({measure.reference})" if measure.reference else ""))
        for name, measure in source.definitions().items()
    ]
    made = [("Built", f"{manifest.built} by {manifest.made_by}")]
    made += [("Note", note) for note in notes_for(source, Selection())]

    def write(page: Page) -> None:
        _add(page, "Keys (the capital letter steps backwards)", key_rows())
        _add(page, "Views", ((v, DESCRIPTIONS[v]) for views in TABS.values() for v in views))
        _add(page, "Filters", FILTERS.items())
        _add(page, "Figures", FIGURES.items())
        _add(page, "Measures", measures)
        _add(page, "These results", made)

    return write


def _add(page: Page, heading: str, rows: Iterable[tuple[str, str]]) -> None:
    page.start_line(heading, BOLD + page.look.style(0))
    for term, meaning in rows:
        page.wrap(f"  {page.look.text(term):<16} {meaning}", indent=19)
    page.start_line()
