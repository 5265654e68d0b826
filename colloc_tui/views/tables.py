"""Loading the candidates of a stored table: those that one gold standard is evaluated over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from colloc_tui.evaluation.labels import Matcher
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.evaluation.scope import listed_rows
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.measures.choice import Definition
from colloc_tui.measures.measure import Measure
from colloc_tui.store.manifest import Entry, Evaluation
from colloc_tui.store.reader import Store
from colloc_tui.views.candidate_set import CandidateSet, RowsInScope, narrowed
from colloc_tui.views.content import Absent
from colloc_tui.work import memory

BYTES_A_CANDIDATE = 120  # in memory, with its scores


@dataclass(frozen=True)
class OpenTable:
    """The table of one corpus and context. `live` are the gold standards of a judgement file."""

    store: Store
    entry: Entry
    evaluation: Evaluation
    live: Mapping[str, Gold]
    added: Mapping[str, Definition]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Those that it was built with, and the added ones that it has the counts for."""
        measures = {each.name: each.measure() for each in self.evaluation.measures}
        for measure in (definition.measure() for definition in self.added.values()):
            if set(measure.needs) <= set(self.entry.table.columns):
                measures[measure.name] = measure
        return measures

    def head_has(self, gold: str | None, top: int, measures: Sequence[str]) -> bool:
        """Whether the stored head holds the top of these lists. It has only those of the build."""
        if gold in self.live or self.added.keys() & measures:
            return False
        rows = 2 * top if self.entry.table.is_symmetric else top
        golds = self.evaluation.golds
        return (gold in golds or not golds) and rows <= self.evaluation.head_size

    def candidates(self, gold: str | None, threshold: int, only_head: bool) -> CandidateSet:
        rows, measures, size = self.rows(gold, threshold, only_head), self.measures, None
        if only_head:
            # A head may lack a column that an added measure reads, such as node_f for logDice.
            measures = {name: each for name, each in measures.items() if name not in self.added}
            size = self.size(gold, threshold)
        return CandidateSet(rows, threshold, measures, self.store.manifest.keep_case, size)

    def settings_without_gold(self, measures: Sequence[Measure]) -> list[dict[str, Any]]:
        """Their summary rows, which have no figure but the number of candidates."""
        place = {"corpus": self.entry.corpus, "context": self.entry.context}
        return [
            {**place, "threshold": threshold, "measure": measure.name, "candidates": size}
            for threshold in self.store.manifest.thresholds
            for measure in measures
            if (size := self.size(None, threshold))
        ]

    def size(self, gold: str | None, threshold: int) -> int:
        """The number of candidates, from the summary."""
        rows = self.store.summary.filter(
            corpus=self.entry.corpus, context=self.entry.context, threshold=threshold
        )
        if gold in self.evaluation.golds:
            rows = rows.filter(gold=gold)
        return int(rows["candidates"].to_numpy().max(initial=0))

    def rows(self, gold: str | None, threshold: int = 0, only_head: bool = False) -> RowsInScope:
        """Rows below the threshold may be missing, if no labels give them a use."""
        store, stored, evaluation = self.store, self.entry.table, self.evaluation
        positions = None
        if only_head:
            whole, positions = store.head(stored, evaluation)
        else:
            whole = self._whole(0 if gold or evaluation.golds else threshold)
        if gold and (record := evaluation.golds.get(gold)):
            own = store.labels(evaluation, gold)
            own = own if positions is None else own.within(positions)
            chosen = self._scope(gold, whole, positions) if record.own_nodes else None
            table, labels = narrowed(whole, own, chosen)
            pairs, undirected = record.rows, record.undirected
        else:
            table, labels = narrowed(whole, None, listed_rows(whole))
            pairs, undirected = len(table) if evaluation.golds else stored.rows, False
        if gold and gold in self.live:
            matcher = Matcher(table, store.manifest.keep_case)
            labels = matcher.labels(self.live[gold], store.manifest.thresholds)[0]
        pairs += stored.unstored_pairs
        return RowsInScope(whole, table, labels, pairs, undirected)

    def _whole(self, least_f: int) -> Candidates:
        """A build reads a large table in parts, but a view needs all its rows at once."""
        rows = self.size(None, least_f) if least_f else self.entry.table.rows
        if self.entry.table.parts and rows * BYTES_A_CANDIDATE > memory():
            raise Absent(
                f"This needs {rows:,} candidates in memory, which is more than this machine holds. "
                "Without that, lists show their first rows by the measures of the build. For more, "
                "choose a higher threshold or a narrower context, or build with fewer --nodes."
            )
        return self.store.candidates(self.entry.table, self.evaluation, least_f)

    def _scope(self, gold: str, table: Candidates, positions: Ints | None) -> Mask:
        """Which rows a gold standard speaks for. `table` may be the head, at `positions`."""
        stored = self.store.scope(self.evaluation, gold)
        if stored is None:
            nodes = self.store.gold(gold).pairs["node"]
            return Matcher(table, self.store.manifest.keep_case).has("node", nodes)
        return stored if positions is None else stored[positions]
