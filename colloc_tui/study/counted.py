"""A corpus's tables for a build: from earlier builds, cut from wider ones, or newly counted."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from colloc_tui.evaluation.labels import Matcher
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.keys import key_of
from colloc_tui.store.manifest import StoredTable
from colloc_tui.store.writer import Writer
from colloc_tui.study.progress import Progress, reporter
from colloc_tui.study.rules import nodes_to_count
from colloc_tui.study.study import Study
from colloc_tui.work import parallel_map

if TYPE_CHECKING:
    from colloc_tui.counting.reading import CorpusReader

# A larger table is not loaded to cut one with fewer nodes from it.
MOST_ROWS_TO_NARROW = 16_000_000
# A table that may have more rows is stored in parts.
MOST_ROWS_IN_ONE_FILE = 5_000_000
# Without nodes, a larger corpus has so many rare pairs that they are stored only on request.
MOST_TOKENS_WITH_RARE_PAIRS = 5_000_000


class CountedTables:
    """`golds` give the nodes to count if the study lists none.

    A table's `base_key` stands for all its inputs except those nodes and the lowest f.
    """

    def __init__(
        self, study: Study, golds: Mapping[str, Gold], writer: Writer, progress: Progress
    ) -> None:
        self.study, self.writer, self.progress = study, writer, progress
        self.nodes = nodes_to_count(golds) if study.nodes is None else []
        if self.nodes:
            self.nodes = sorted({*self.nodes, *study.new_nodes})
        # Whether a gold standard needs function words shows only once they are counted.
        self.mark_unlisted = not study.all_words and any(not g.logged for g in golds.values())
        self._latest: dict[str, StoredTable] = {}  # by base key

    def of(self, name: str, reader: "CorpusReader") -> dict[str, StoredTable]:
        """By context, the tables of the study's corpus `name` that are not ready-made."""
        study, corpus, source = self.study, reader.corpus, self.study.corpora[name]
        lists = study.nodes, study.collocates, study.stop_words, corpus.lexical_tags
        flags = self.mark_unlisted, study.keep_case, study.all_words
        base_keys = {
            context: key_of(reader.key, corpus.notes, lists, flags, source.counting, context)
            for context in study.contexts
            if context not in source.tables
        }
        tables = {c: table for c, key in base_keys.items() if (table := self._reused(key))}
        if missing := {c: key for c, key in base_keys.items() if c not in tables}:
            tables |= self._count(name, reader, missing)
        self._latest |= {base_keys[c]: table for c, table in tables.items() if table.nodes}
        return tables

    def record_latest(self) -> list[str]:
        """Lets a later build with fewer nodes find the tables. Returns the keys of those steps."""
        for base_key, table in self._latest.items():
            self.writer.record_latest(base_key, table, table.files)
        return list(self._latest)

    def _least_f(self, tokens: int | None) -> int:
        return self.study.least_f if (tokens or 0) > MOST_TOKENS_WITH_RARE_PAIRS else 1

    def _unwritten(self, base_key: str, tokens: int | None, skipped: str | None) -> StoredTable:
        key = key_of(base_key, self.nodes, self._least_f(tokens))
        return StoredTable(key, tokens=tokens, skipped=skipped, nodes=self.nodes)

    def _reused(self, base_key: str) -> StoredTable | None:
        # The key depends on the lowest f, and that on the number of tokens. Only a stored table
        # knows that number, so both possible keys are tried.
        def is_right(table: StoredTable) -> bool:
            return table.key == self._unwritten(base_key, table.tokens, None).key

        for least_f in {1, self.study.least_f}:
            key = key_of(base_key, self.nodes, least_f)
            if stored := self.writer.finished(key, StoredTable, is_right):
                return stored

        # Nodes only choose rows, so a table with more of them holds this one.
        def is_wider(table: StoredTable) -> bool:
            return set(self.nodes) <= set(table.nodes) and table.rows <= MOST_ROWS_TO_NARROW

        if self.nodes and (wider := self.writer.finished(base_key, StoredTable, is_wider)):
            unwritten = self._unwritten(base_key, wider.tokens, wider.skipped)
            return self._store(unwritten, partial(self._narrowed, wider))
        return None

    def _narrowed(self, wider: StoredTable) -> Candidates:
        table = self.writer.data.read_table(wider)
        rows = Matcher(table, True, is_folded=True).rows_with("node", pl.Series(self.nodes))
        narrowed = Candidates.from_words(table.take(rows).with_words())
        return wider.holding(narrowed.words, narrowed.rows)

    def _count(
        self, name: str, reader: "CorpusReader", base_keys: dict[str, str]
    ) -> dict[str, StoredTable]:
        # Imported here: a study of tables starts faster without them.
        from colloc_tui.counting.count import count_corpus
        from colloc_tui.study.large_tables import store_in_parts

        counts = count_corpus(
            reader,
            list(base_keys),
            options=self.study.corpora[name].counting,
            stop_words=self.study.stop_words,
            nodes=self.nodes or self.study.nodes,
            collocates=self.study.collocates,
            keep_case=self.study.keep_case,
            all_words=self.study.all_words,
            mark_unlisted=self.mark_unlisted,
            least_f=self._least_f,
            on_progress=reporter(self.progress, f"Counting {name}"),
        )
        unwritten = {
            context: self._unwritten(base_key, counts.tokens, counts.skipped.get(context))
            for context, base_key in base_keys.items()
        }
        large = {
            context: unwritten[context]
            for context in counts.contexts
            if not counts.is_counted or counts.most_rows(context) > MOST_ROWS_IN_ONE_FILE
        }
        small = [context for context in base_keys if context not in large]

        def store(context: str) -> StoredTable:
            return self._store(unwritten[context], partial(counts.table, context))

        tables = dict(zip(small, parallel_map(store, small), strict=True))
        on_progress = reporter(self.progress, f"Counting the pairs of {name}")
        return tables | (store_in_parts(counts, large, self.writer, on_progress) if large else {})

    def _store(self, unwritten: StoredTable, make: Callable[[], Candidates]) -> StoredTable:
        if unwritten.skipped:
            self.writer.data.record_step(unwritten.key, unwritten)
            return unwritten
        return self.writer.data.write_table(unwritten, make())
