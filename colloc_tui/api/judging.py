"""Going through a queue of candidates, and recording a judgement for each."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.evaluation.significance import binomial_interval
from colloc_tui.formats import draws
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.draws import RANDOM_QUEUES, SETTLED, WEIGHTED
from colloc_tui.formats.golds import judges
from colloc_tui.formats.golds.judgements import UNSURE, Answer, read_judgements
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.views.agreement import BOTH, disagreements
from colloc_tui.views.content import ViewContent
from colloc_tui.views.defaults import resolve, with_named_measures
from colloc_tui.views.estimates import estimates
from colloc_tui.views.queues import Queue, queue, selection_for
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import arranged
from colloc_tui.words import fold


class Judging:
    """`answers` and `notes` have an entry for each pair. A key costs the same on any table.

    A random queue that the file has begun is taken up again, whatever the selection says.
    """

    def __init__(
        self, log: JudgementLog, results: OpenResults, selection: Selection, kind: str
    ) -> None:
        manifest = results.store.manifest
        self.log, self._folding = log, (manifest.keep_case, manifest.language)
        lines = self._lines()
        self.queue = _queue(results, selection, kind, lines, log.path)
        self.pairs, self._selection = self.queue.pairs, selection
        own = self._own(lines)
        words = pl.DataFrame([fold(self.pairs[side], *self._folding) for side in PAIR])

        def aligned(found: pl.DataFrame) -> pl.DataFrame:
            return words.join(found.unique(PAIR, keep="last"), PAIR, "left", maintain_order="left")

        given = aligned(judges.answers(own)).select("tp", "unsure").rows()
        self.answers: list[Answer] = [UNSURE if unsure else tp for tp, unsure in given]
        self.notes: list[str] = aligned(own)["note"].fill_null("").to_list()
        # A pair that was judged in another queue joins a sample only when its turn comes.
        in_queue = judges.standing(own)
        if kind in RANDOM_QUEUES:
            in_queue = in_queue.filter(queue=kind, draw=self._record_of_draw)
        self._is_recorded: list[bool] = aligned(in_queue)["queue"].is_not_null().to_list()
        self._history: list[tuple[int, Answer]] = []
        done = [n for n, is_in in enumerate(self._is_recorded) if is_in and kind in RANDOM_QUEUES]
        self.position = self.furthest = 0
        self._move_on(max(done, default=0))
        self.summary()  # loads SciPy now, and not at the first key

    def _lines(self) -> pl.DataFrame:
        return judges.folded(read_judgements(self.log.path), *self._folding)

    def _own(self, lines: pl.DataFrame) -> pl.DataFrame:
        is_own = pl.col("judge").is_in([self.log.judge, ""])
        return lines.filter(is_own, is_settled=self.queue.kind == SETTLED)

    @property
    def _record_of_draw(self) -> str:
        return draws.written(self.queue.draw) if self.queue.draw else ""

    @property
    def finished(self) -> bool:
        return self.position >= self.pairs.height

    def pair(self) -> tuple[str, str]:
        return self.pairs["node"][self.position], self.pairs["collocate"][self.position]

    def judge(self, answer: Answer) -> None:
        """After an earlier pair's answer was changed, it goes on where the queue was left."""
        if not self.finished:
            before = self.answers[self.position]
            self._record(self.position, answer)
            self._history.append((self.position, before))
            self._move_on(max(self.position + 1, self.furthest))

    def skip(self) -> None:
        if not self.finished:
            self._history.append((self.position, self.answers[self.position]))
            self._move_on(self.position + 1)

    def undo(self) -> None:
        if self._history:
            position, before = self._history[-1]
            if self.answers[position] != before:
                self._record(position, before)
            self.position = self._history.pop()[0]
            later = (n for n in range(position, self.furthest) if self._is_recorded[n])
            self.furthest = max(later, default=position - 1) + 1

    def add_note(self, text: str) -> None:
        if not self.finished:
            self._record(self.position, self.answers[self.position], " ".join(text.split()))

    def go_to(self, position: int) -> None:
        """Any pair that has come up. The later ones must come in their turn."""
        self.position = max(0, min(position, self.furthest))

    def find(self, text: str) -> None:
        """Goes to the nearest earlier pair with these letters in its words or its note."""
        wanted, pairs = text.casefold(), self.pairs.select(PAIR).rows()
        last = min(self.furthest, len(pairs) - 1)
        for position in (*range(self.position - 1, -1, -1), *range(last, self.position, -1)):
            if wanted in " ".join([*pairs[position], self.notes[position]]).casefold():
                self.position = position
                return
        raise InputError(f"No other pair so far has '{text}'.")

    def summary(self) -> str:
        given = [a for a, is_in in zip(self.answers, self._is_recorded, strict=True) if is_in]
        true, unsure = given.count(True), given.count(UNSURE)
        judged = true + given.count(False)
        parts = [
            f"{judged:,} judged",
            f"{true:,} true",
            *([f"{unsure:,} unsure"] if unsure else []),
        ]
        low, high = binomial_interval(true, judged)
        # The share of true pairs in a weighted queue is that of no list.
        if judged and self.queue.kind not in (WEIGHTED, SETTLED):
            parts.append(f"precision {100 * true / judged:.1f}% [{low:.1f}, {high:.1f}]")
        if self.queue.kind not in RANDOM_QUEUES:
            parts.append(f"{self.answers.count(None):,} to go")
        return " · ".join(parts)

    def estimates(self) -> ViewContent | None:
        """From this judge's answers in the file. Only a random queue has them."""
        if not (self.queue.kind in RANDOM_QUEUES and self.queue.population):
            return None
        gold = judges.majority(self._own(self._lines()))
        samples = (each for each in (gold, *gold.parts.values()) if each.design == "weighted")
        if not (sample := next((each for each in samples if each.draw == self.queue.draw), None)):
            return None
        content = estimates(self.queue.population, sample, self._selection)
        remarks = (f"{note[0].upper()}{note[1:]}" for note in sample.notes)
        return replace(content, notes=[*remarks, *content.notes])

    def _record(self, position: int, answer: Answer, note: str | None = None) -> None:
        note = self.notes[position] if note is None else note
        node, collocate, draw = (self.pairs[name][position] for name in (*PAIR, "draw"))
        self.log.append(node, collocate, answer, self.queue.kind, note, draw)
        self.answers[position], self.notes[position] = answer, note
        self._is_recorded[position] = answer is not None

    def _move_on(self, position: int) -> None:
        while position < self.pairs.height and self.answers[position] is not None:
            if not self._is_recorded[position]:
                self._record(position, self.answers[position])
            position += 1
        self.position, self.furthest = position, max(position, self.furthest)


def _queue(
    results: OpenResults, selection: Selection, kind: str, lines: pl.DataFrame, path: Path
) -> Queue:
    if kind == SETTLED:
        return _to_settle(results, selection)
    begun = lines.filter(pl.col("turn") > 0, queue=kind)
    if kind not in RANDOM_QUEUES or begun.is_empty():
        return queue(results, selection, kind)
    draw = draws.draw_of(begun["draw"][-1])
    assert draw
    place = f"{draw.corpus} · {draw.context} · f ≥ {draw.threshold}"
    cause = f"its sample was drawn from {place}, which these results"
    remedy = "To draw a new one, name another file."
    try:
        earlier = resolve(results, selection_for(draw))
        again = queue(with_named_measures(results, earlier), earlier, kind)
    except InputError as error:
        raise InputError.at(path, None, f"{cause} cannot give. {error} {remedy}") from error
    if again.draw != draw or not _has_same_turns(again, begun.filter(draw=begun["draw"][-1])):
        raise InputError.at(path, None, f"{cause} have with other candidates or scores. {remedy}")
    return again


def _has_same_turns(again: Queue, lines: pl.DataFrame) -> bool:
    """The last digits of a chance may differ from one machine to another."""
    texts = again.pairs["draw"].gather(lines["turn"].clip(1, len(again.pairs)) - 1)
    now, then = (each["priority", "next_key"] for each in (draws.parts_of(texts), lines))
    return np.allclose(now, then, 1e-4, 0)


def _to_settle(results: OpenResults, selection: Selection) -> Queue:
    """Those that are in sight: a filter may leave only some."""
    frame = arranged(disagreements(results, selection), selection).table.frame
    records = draws.records(None, frame[BOTH])
    return Queue(SETTLED, frame.drop(BOTH, "settled").with_columns(records))
