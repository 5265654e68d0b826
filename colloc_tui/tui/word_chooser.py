"""Typing a word, with those of the corpus to complete it."""

from collections.abc import Callable
from functools import partial

from textual.widgets import Input

from colloc_tui.errors import InputError
from colloc_tui.formats.facts import counted
from colloc_tui.tui.chooser import Choice, Chooser
from colloc_tui.tui.loader import Loader
from colloc_tui.tui.state import State
from colloc_tui.views.completion import KnownWords, known_words

_MOST = 12


class WordChooser(Chooser):
    """Until the corpus has been read, it offers only what was typed."""

    def __init__(self, state: State, choose: Callable[[str], None]) -> None:
        super().__init__(state.terminal, "Which word?", [], choose)
        self._load = partial(known_words, state.results, state.request)
        self._known: KnownWords | None = None

    def on_mount(self) -> None:
        Loader[KnownWords](self, self._loaded).request(self._load)

    def _loaded(self, known: KnownWords | InputError) -> None:
        if isinstance(known, KnownWords):
            self._known = known
            self.search(self.query_one(Input).value)

    def matches(self, typed: str) -> list[Choice]:
        known = self._known
        found = known.starting_with(typed, _MOST) if known else []
        if known and found:
            return [Choice(word, word, counted(size, known.unit)) for word, size in found]
        return [Choice(typed, typed)] if typed else []
