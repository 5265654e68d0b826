"""Going through a queue of candidates, and recording a judgement for each."""

import polars as pl

from colloc_tui.evaluation.significance import binomial_interval
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.golds.judgements import gold_from_judgements, read_judgements
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.views.queues import queue
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.words import fold


class Judging:
    """`labels` has an entry for each pair of the queue. A key costs the same on any table."""

    def __init__(
        self, log: JudgementLog, results: OpenResults, selection: Selection, kind: str
    ) -> None:
        self.log, self.kind = log, kind
        self.pairs = queue(results, selection, kind)
        keep_case, language = results.store.manifest.keep_case, results.store.manifest.language
        gold = gold_from_judgements(read_judgements(log.path), keep_case, language)
        folded = pl.DataFrame([fold(self.pairs[side], keep_case, language) for side in PAIR])

        def labels_in(pairs: pl.DataFrame) -> list[bool | None]:
            return folded.join(pairs, PAIR, "left", maintain_order="left")["tp"].to_list()

        self._known = labels_in(gold.pairs)
        self.labels = list(self._known)
        if kind == "sample" and gold.design != "sample":
            # Pairs that were judged in other queues join the sample only when their turn comes.
            sample = gold.parts.get("sample")
            self.labels = labels_in(sample.pairs if sample else gold.pairs.clear())
        self.position = 0
        self._history: list[tuple[int, bool | None]] = []
        self._move_on(0)
        self.summary()  # loads SciPy now, and not at the first key

    @property
    def finished(self) -> bool:
        return self.position >= self.pairs.height

    def pair(self) -> tuple[str, str]:
        return self._pair(self.position)

    def judge(self, label: bool) -> None:
        if not self.finished:
            before = self.labels[self.position]
            self._record(self.position, label)
            self._history.append((self.position, before))
            self._move_on(self.position + 1)

    def skip(self) -> None:
        if not self.finished:
            self._history.append((self.position, self.labels[self.position]))
            self._move_on(self.position + 1)

    def undo(self) -> None:
        if self._history:
            position, before = self._history[-1]
            if self.labels[position] != before:
                self._record(position, before)
            self.position = self._history.pop()[0]

    def summary(self) -> str:
        true = self.labels.count(True)
        judged = true + self.labels.count(False)
        low, high = binomial_interval(true, judged)
        precision = (
            f" · precision {100 * true / judged:.1f}% [{low:.1f}, {high:.1f}]" if judged else ""
        )
        return f"{judged:,} judged · {true:,} true{precision}"

    def _pair(self, position: int) -> tuple[str, str]:
        return self.pairs["node"][position], self.pairs["collocate"][position]

    def _record(self, position: int, label: bool | None) -> None:
        self.log.append(*self._pair(position), label, self.kind)
        self.labels[position] = self._known[position] = label

    def _move_on(self, position: int) -> None:
        while position < self.pairs.height and self._known[position] is not None:
            if self.labels[position] is None:
                self._record(position, self._known[position])
            position += 1
        self.position = position
