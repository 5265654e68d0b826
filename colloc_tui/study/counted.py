"""A corpus's tables for a build: from the folder, cut from wider ones there, or newly counted."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import polars as pl

from colloc_tui.counting.options import CountingOptions
from colloc_tui.evaluation.marks import Matcher
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.gold import Gold
from colloc_tui.store.manifest import StoredTable, key_of
from colloc_tui.store.writer import Writer
from colloc_tui.study.fingerprints import fingerprint
from colloc_tui.study.rules import nodes_to_count
from colloc_tui.study.study import Study
from colloc_tui.study.table_task import described, store_table
from colloc_tui.version import VERSION
from colloc_tui.work import Cluster, parallel_map

# Counted tables stay in memory if they surely have fewer rows. Others are read back in turn.
MOST_ROWS_HELD = 16_000_000


class CountedTables:
    """`held` are the tables that can be evaluated while `background` still stores them.

    `golds` give the nodes to count if the study lists none.
    """

    def __init__(
        self,
        study: Study,
        golds: Mapping[str, Gold],
        writer: Writer,
        cluster: Cluster | None,
        background: ThreadPoolExecutor,
    ) -> None:
        self.study, self.writer, self.cluster = study, writer, cluster
        self.nodes = nodes_to_count(golds) if study.nodes is None else []
        # Whether a gold standard needs function words shows only once they are counted.
        self.mark_unlisted = not study.all_words and any(not g.logged for g in golds.values())
        self.held: dict[str, Candidates] = {}
        self._background = background
        self._room = 0 if cluster else MOST_ROWS_HELD
        self._storing: dict[str, Future[StoredTable]] = {}

    def of(
        self,
        text: Corpus,
        options: CountingOptions,
        contexts: Sequence[str],
        on_progress: Callable[[float, int], None],
    ) -> dict[str, StoredTable]:
        study = self.study
        inputs = VERSION, fingerprint(text), study.nodes, study.collocates, self.mark_unlisted
        recipes = {
            c: key_of(*inputs, study.stop_words, options, study.keep_case, study.all_words, c)
            for c in contexts
        }
        tables = {context: self._without_counting(recipe) for context, recipe in recipes.items()}
        if missing := {c: recipe for c, recipe in recipes.items() if not tables[c]}:
            tables |= zip(missing, self._count(text, options, missing, on_progress), strict=True)
        return {context: table for context, table in tables.items() if table}

    def finished(self, table: StoredTable) -> StoredTable:
        """The table's receipt, once its files are written."""
        return self._storing[table.key].result() if table.key in self._storing else table

    def _receipt(self, recipe: str, tokens: int | None, skipped: str | None) -> StoredTable:
        key, own = key_of(recipe, self.nodes), recipe if self.nodes else None
        return StoredTable(key, tokens=tokens, skipped=skipped, recipe=own, nodes=self.nodes)

    def _without_counting(self, recipe: str) -> StoredTable | None:
        """Nodes only choose rows, so a table with more of them holds this one."""
        if stored := self.writer.stored_table(key_of(recipe, self.nodes)):
            return stored
        previous = self.writer.previous
        for wider in (entry.table for entry in previous.entries) if previous and self.nodes else ():
            covers = wider.recipe == recipe and set(self.nodes) <= set(wider.nodes)
            if covers and self.writer.stored_table(wider.key):
                receipt = self._receipt(recipe, wider.tokens, wider.skipped)
                return self._store(receipt, partial(self._narrowed, wider))
        return None

    def _narrowed(self, wider: StoredTable) -> Candidates:
        table = self.writer.data.read_table(wider)
        rows = Matcher(table, True, is_folded=True).rows_with("node", pl.Series(self.nodes))
        narrowed = Candidates.from_words(table.take(rows).with_words())
        return wider.holding(narrowed.words, narrowed.rows)

    def _count(
        self,
        text: Corpus,
        options: CountingOptions,
        recipes: dict[str, str],
        on_progress: Callable[[float, int], None],
    ) -> list[StoredTable]:
        # Imported here: a study of tables starts faster without it.
        from colloc_tui.counting.count import count_corpus

        counts = count_corpus(
            text,
            list(recipes),
            options=options,
            stop_words=self.study.stop_words,
            nodes=self.nodes or self.study.nodes,
            collocates=self.study.collocates,
            keep_case=self.study.keep_case,
            all_words=self.study.all_words,
            mark_unlisted=self.mark_unlisted,
            cluster=self.cluster,
            on_progress=on_progress,
        )
        self._room -= counts.tables.most_rows()

        def store(context: str) -> StoredTable:
            receipt = self._receipt(recipes[context], counts.tokens, counts.skipped.get(context))
            return self._store(receipt, lambda: counts.tables[context], hold=self._room > 0)

        return list(parallel_map(store, recipes))

    def _store(
        self, receipt: StoredTable, make: Callable[[], Candidates], hold: bool = False
    ) -> StoredTable:
        data = self.writer.data
        if receipt.skipped:
            data.write_receipt(receipt.key, receipt)
            return receipt
        if not hold:
            return store_table(data, receipt, make())
        table = self.held[receipt.key] = make()
        self._storing[receipt.key] = self._background.submit(store_table, data, receipt, table)
        return described(receipt, table)
