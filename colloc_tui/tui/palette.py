"""What the command palette finds: every view, key, option, value and measure."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, cast

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from colloc_tui.tui.controls import Control, controls_of
from colloc_tui.tui.dialogs import measure_choices
from colloc_tui.tui.explorer import ExplorerScreen
from colloc_tui.tui.help import key_help
from colloc_tui.tui.keys import ACTIONS, KEYS
from colloc_tui.views.catalog import TABS, VIEWS
from colloc_tui.views.options import MEASURES, RANKED_BY


class Entry(NamedTuple):
    name: str
    help: str
    run: Callable[[], object]


class Palette(CommandPalette):
    CSS_PATH = "dialogs.tcss"

    def __init__(self) -> None:
        super().__init__([Commands], placeholder="Find a view, an option or a measure")


class Commands(Provider):
    async def discover(self) -> Hits:
        for entry in self._entries():
            yield DiscoveryHit(Content(entry.name), entry.run, entry.name, entry.help)

    async def search(self, query: str) -> Hits:
        wanted = query.casefold().replace(":", "").strip()
        for entry in self._entries():
            # A whole word comes first, then the start of one, and last a match in the help.
            name = f" {entry.name.casefold().replace(':', '')} "
            score = sum(form in name for form in (f" {wanted} ", f" {wanted}", wanted))
            if score or wanted in entry.help.casefold():
                yield Hit(score, Content(entry.name), entry.run, entry.name, entry.help)

    def _entries(self) -> Iterator[Entry]:
        screen = cast(ExplorerScreen, self.screen)
        state = screen.state

        def entry(name: str, help: str, run: Callable[[], object]) -> Entry:
            # The palette reads a help as markup, so a bracket of the user's must not reach it.
            return Entry(
                state.terminal.text(name), state.terminal.text(help).replace("[", "("), run
            )

        def choose(view: str, control: Control, value: Any) -> None:
            state.go_to(view)
            state.choose(control.name, value)
            screen.update()

        def use(measure: str) -> None:
            if not (state.view.has(MEASURES) or state.view.has(RANKED_BY)):
                state.go_to_tab(next(iter(TABS)))
            state.rank_by(measure)
            screen.update()

        views = [name for names in TABS.values() for name in names]
        for name in views:
            yield entry(f"View: {name}", VIEWS[name].help, partial(screen.action_view, name))
        for key in ACTIONS:
            if key.is_offered(state):
                run = partial(screen.action_key, KEYS.index(key))
                yield entry(key_help(state, key), f"Key: {key.display}", run)
        for measure in measure_choices(state.results):
            names = " ".join(dict.fromkeys([measure.label, measure.value]))
            yield entry(f"Measure: {names}", measure.meaning, partial(use, measure.value))
        # An option that this view lacks leads to the first view that has it.
        offered = {"view", "ranked_by"}
        for name in (state.view.name, *views):
            for control in controls_of(state.results, state.selection.changed(name)):
                if control.name in offered:
                    continue
                offered.add(control.name)
                title, values = control.name.replace("_", " "), control.values
                if control.is_switch:
                    title, values = control.title, (not control.value,)
                for value in values:
                    take = partial(choose, name, control, value)
                    yield entry(f"{title.capitalize()}: {control.label(value)}", control.help, take)
