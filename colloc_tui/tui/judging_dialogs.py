"""Before and after the judging screen: choosing a queue and a file, and showing the outcome."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from colloc_tui.api.judging import Judging
from colloc_tui.errors import InputError
from colloc_tui.formats.draws import SETTLED
from colloc_tui.formats.golds.judgements import read_judgements
from colloc_tui.store.judgement_log import JudgementLog, login_name
from colloc_tui.tui.chooser import Choice, Chooser
from colloc_tui.tui.exporting import typed_path
from colloc_tui.tui.form import Form, Values, typed_number
from colloc_tui.tui.judging import JudgingScreen
from colloc_tui.tui.origin import JUDGEMENTS, Origin
from colloc_tui.tui.state import State
from colloc_tui.views.options import TOP
from colloc_tui.views.queues import QUEUES

SETTLEMENTS = Path("settled.tsv")
_HINT = (
    "Each answer is added to this file at once. A sample that the file has begun goes on, in its "
    "own setting. ↑ changes the judge."
)


@dataclass(frozen=True)
class JudgingDialogs:
    app: App[Any]
    state: State
    origin: Origin
    update: Callable[[str], None]

    def start(self) -> None:
        if self.state.view.name in ("agreement", "disagreements"):
            if self.state.content:
                self._ask_for_file(SETTLED)
            return
        kinds = [kind for kind in QUEUES if kind != "list" or self.state.view.is_list]
        choices = [Choice(kind, kind, QUEUES[kind]) for kind in kinds]
        last = next(reversed(_judges_and_queues(self._usual_file(""))), ("", ""))[1]
        title = "Which candidates do you want to judge?"
        chooser = Chooser(
            self.state.terminal, title, choices, self._ask_for_file, first=last, searchable=False
        )
        self.app.push_screen(chooser)

    def _usual_file(self, kind: str) -> Path:
        """The last one that is open and holds such answers, or is still empty."""
        for path in reversed(self.state.results.judgements):
            queues = [queue == SETTLED for _, queue in _judges_and_queues(path)] or [False]
            if path.suffix.lower() == ".tsv" and (kind == SETTLED) in queues:
                return path
        return SETTLEMENTS if kind == SETTLED else JUDGEMENTS

    def _usual_judge(self, values: Values) -> Values:
        """Somebody who has typed a name need not type it again the next day."""
        try:
            named = [judge for judge, _ in _judges_and_queues(typed_path(values["File"])) if judge]
        except InputError:
            named = []
        known = login_name() if login_name() in named or not named else named[-1]
        return {"Judge": self.origin.judge or known}

    def _ask_for_file(self, kind: str) -> None:
        def submit(typed: Values) -> None:
            depth = typed_number(typed.get("n", "1"))
            log = JudgementLog(typed_path(typed["File"]), typed["Judge"])
            self.app.call_later(self._open, log, kind, depth)  # once the form has closed

        values = {"n": str(TOP.default)} if kind == "pool" else {}
        values["File"] = str(self._usual_file(kind))
        title, fields = "Settle" if kind == SETTLED else "Judge", self._usual_judge(values) | values
        terminal, first = self.state.terminal, next(iter(values))
        form = Form(terminal, title, fields, submit, lambda _: _HINT, self._usual_judge, first)
        self.app.push_screen(form)

    def _open(self, log: JudgementLog, kind: str, depth: int) -> None:
        state = self.state
        selection = state.selection.changed(depth=depth, start=state.cursor.row)
        if not state.view.is_list and state.view.name != "disagreements":
            selection = selection.changed(filter="")  # It is one on settings, and not on pairs.
        start = partial(Judging, log, state.results, selection, kind)
        screen = JudgingScreen(state, self.origin, start)
        self.app.push_screen(screen, lambda _: self._show_outcome(screen, log.path))

    def _show_outcome(self, screen: JudgingScreen, path: Path) -> None:
        state = self.state
        try:
            state.adopt(state.results.with_judgements([*state.results.judgements, path]))
        except InputError as error:
            self.update(str(error))
            return
        queue = screen.judging.queue if screen.judging else None
        live, gold = state.results.judged.golds, state.results.judged.best
        if queue and (draw := queue.draw):
            samples = [name for name in live if live[name].draw == draw]
            gold = gold if gold in samples else next(iter(samples), state.results.judged.whole)
            state.selection = state.selection.changed(**draw.setting)
        state.selection = state.selection.changed(gold=gold)
        if screen.next_tab:
            state.go_to_tab(screen.next_tab)
        self.update("")


def _judges_and_queues(path: Path) -> list[tuple[str, str]]:
    """Those of a file, the latest last. None if there is no such judgement file."""
    try:
        lines = read_judgements(path)["judge", "queue"]
    except InputError:
        return []
    return lines.unique(keep="last", maintain_order=True).rows()
