"""Loading the candidates of a stored table: those that one gold standard is evaluated over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from colloc_tui.evaluation.labels import Matcher, narrowed
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.evaluation.scope import listed_rows
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.measures.choice import Offer
from colloc_tui.measures.definition import Definition, with_stored
from colloc_tui.measures.measure import with_ranks
from colloc_tui.store.manifest import Entry, Evaluation
from colloc_tui.store.reader import Store
from colloc_tui.views.candidate_set import CandidateSet, RowsInScope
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

    def definitions(self, gold: str | None) -> dict[str, Definition]:
        """Those that it was built with, and the added ones that it has the columns for."""
        built = {each.name: each for each in self.evaluation.measures if each.gold in (None, gold)}
        if not self.added:
            return built
        stored = self.entry.table
        formulas = {name: each.formula for name, each in self.added.items() if each.formula}
        ascending = stored.origin.ascending if stored.origin else []
        offered = Offer(stored.columns, formulas, list(built.values()), ascending).definitions()
        return built | {name: offered[name] for name in self.added if name in offered}

    def head_has(self, gold: str | None, top: int, measures: Sequence[str]) -> bool:
        """Whether the stored head holds the top of these lists."""
        golds = self.evaluation.golds
        rows = 2 * top if self.entry.table.is_symmetric else top
        if gold in self.live or (golds and gold not in golds) or rows > self.evaluation.head_size:
            return False
        lacking = self.definitions(gold).keys() - self._in_head(gold).keys()
        return lacking.isdisjoint(measures)

    def _in_head(self, gold: str | None) -> dict[str, Definition]:
        return {
            name: each
            for name, each in self.definitions(gold).items()
            if name not in self.added and not each.needs_whole_table
        }

    def rows_to_list(self, gold: str | None, threshold: int, only_head: bool) -> RowsInScope:
        """For every measure that the table, or its head, can give."""
        definitions = self._in_head(gold) if only_head else self.definitions(gold)
        return self.rows(gold, list(definitions.values()), threshold, only_head)

    def candidates(
        self, rows: RowsInScope, gold: str | None, threshold: int, only_head: bool
    ) -> CandidateSet:
        definitions = self._in_head(gold) if only_head else self.definitions(gold)
        measures = {name: each.measure() for name, each in definitions.items()}
        size = self.size(gold, threshold) if only_head else None
        return CandidateSet(rows, threshold, measures, self.store.manifest.keep_case, size)

    def settings_without_gold(self, measures: Sequence[Definition]) -> list[dict[str, Any]]:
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

    def rows(
        self,
        gold: str | None,
        definitions: Sequence[Definition] = (),
        threshold: int = 0,
        only_head: bool = False,
    ) -> RowsInScope:
        """With the columns that these measures read.

        Rows below the threshold may be missing, if no labels or ranks give them a use.
        """
        store, stored, evaluation = self.store, self.entry.table, self.evaluation
        positions = None
        if only_head:
            whole, positions = store.head(stored, evaluation)
        else:
            needs_all = gold or evaluation.golds or any(d.needs_whole_table for d in definitions)
            whole = with_stored(
                self._whole(0 if needs_all else threshold), definitions, store.scores
            )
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
        table = with_ranks(table, [each.measure() for each in definitions], pairs)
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
