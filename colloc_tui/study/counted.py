"""A corpus's tables for a build: from earlier builds, cut from wider ones, or newly counted."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from colloc_tui.counting.options import CountingOptions
from colloc_tui.evaluation.labels import Matcher
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.keys import key_of
from colloc_tui.store.manifest import StoredTable
from colloc_tui.store.writer import Writer
from colloc_tui.study.rules import nodes_to_count
from colloc_tui.study.study import Study
from colloc_tui.work import parallel_map

if TYPE_CHECKING:
    from colloc_tui.counting.reading import CorpusReader

# Counted tables stay in memory if they surely have fewer rows. Others are read back in turn.
MOST_ROWS_HELD = 16_000_000
# A table that may have more rows is stored in parts.
MOST_ROWS_IN_ONE_FILE = 5_000_000
# Without nodes, a larger corpus has so many rare pairs that they are stored only on request.
MOST_TOKENS_WITH_RARE_PAIRS = 5_000_000

Report = Callable[[str, float, int], None]


class CountedTables:
    """`held` are the tables that can be evaluated while `background` still stores them.

    `golds` give the nodes to count if the study lists none.
    """

    def __init__(
        self,
        study: Study,
        golds: Mapping[str, Gold],
        writer: Writer,
        background: ThreadPoolExecutor,
        may_hold: bool,
    ) -> None:
        self.study, self.writer = study, writer
        self.nodes = nodes_to_count(golds) if study.nodes is None else []
        # Whether a gold standard needs function words shows only once they are counted.
        self.mark_unlisted = not study.all_words and any(not g.logged for g in golds.values())
        self.held: dict[str, Candidates] = {}
        self._background = background
        self._room = MOST_ROWS_HELD if may_hold else 0
        self._storing: dict[str, Future[StoredTable]] = {}
        self._base_keys: dict[str, str] = {}  # for a table's key, the key of all but its nodes

    def of(
        self,
        name: str,
        reader: "CorpusReader",
        options: CountingOptions,
        contexts: Sequence[str],
        report: Report,
    ) -> dict[str, StoredTable]:
        study, corpus = self.study, reader.corpus
        lists = study.nodes, study.collocates, study.stop_words, corpus.lexical_tags
        flags = self.mark_unlisted, study.keep_case, study.all_words
        base_keys = {
            c: key_of(reader.key, corpus.notes, lists, flags, options, c) for c in contexts
        }
        tables = {
            context: self._without_counting(base_key) for context, base_key in base_keys.items()
        }
        if missing := {c: base_key for c, base_key in base_keys.items() if not tables[c]}:
            tables |= self._count(name, reader, options, missing, report)
        found = {context: table for context, table in tables.items() if table}
        self._base_keys |= {table.key: base_keys[context] for context, table in found.items()}
        return found

    def finished(self, table: StoredTable) -> StoredTable:
        """The table as it is stored, once its files are written."""
        return self._storing[table.key].result() if table.key in self._storing else table

    def offer(self, table: StoredTable) -> list[str]:
        """Lets a build with fewer nodes find the table. Returns the key of that record."""
        if not (table.nodes and table.key in self._base_keys):
            return []
        self.writer.record_latest(self._base_keys[table.key], table, table.files)
        return [self._base_keys[table.key]]

    def _least_f(self, tokens: int | None) -> int:
        return self.study.least_f if (tokens or 0) > MOST_TOKENS_WITH_RARE_PAIRS else 1

    def _unwritten(self, base_key: str, tokens: int | None, skipped: str | None) -> StoredTable:
        key = key_of(base_key, self.nodes, self._least_f(tokens))
        return StoredTable(key, tokens=tokens, skipped=skipped, nodes=self.nodes)

    def _without_counting(self, base_key: str) -> StoredTable | None:
        # Which of the two keys is right depends on the number of tokens, which the table knows.
        def is_right(table: StoredTable) -> bool:
            return table.key == self._unwritten(base_key, table.tokens, None).key

        for least_f in {1, self.study.least_f}:
            key = key_of(base_key, self.nodes, least_f)
            if stored := self.writer.finished(key, StoredTable, is_right):
                return stored

        # Nodes only choose rows, so a table with more of them holds this one.
        def is_wider(table: StoredTable) -> bool:
            return set(self.nodes) <= set(table.nodes) and table.rows <= MOST_ROWS_HELD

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
        self,
        name: str,
        reader: "CorpusReader",
        options: CountingOptions,
        base_keys: dict[str, str],
        report: Report,
    ) -> dict[str, StoredTable]:
        # Imported here: a study of tables starts faster without them.
        from colloc_tui.counting.count import count_corpus
        from colloc_tui.study.large_tables import store_in_parts

        counts = count_corpus(
            reader,
            list(base_keys),
            options=options,
            stop_words=self.study.stop_words,
            nodes=self.nodes or self.study.nodes,
            collocates=self.study.collocates,
            keep_case=self.study.keep_case,
            all_words=self.study.all_words,
            mark_unlisted=self.mark_unlisted,
            least_f=self._least_f,
            on_progress=partial(report, f"Counting {name}"),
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
        self._room -= sum(counts.most_rows(context) for context in counts.contexts)

        def store(context: str) -> StoredTable:
            return self._store(unwritten[context], partial(counts.table, context), self._room > 0)

        tables = dict(zip(small, parallel_map(store, small), strict=True))
        on_progress = partial(report, f"Counting the pairs of {name}")
        return tables | (store_in_parts(counts, large, self.writer, on_progress) if large else {})

    def _store(
        self, unwritten: StoredTable, make: Callable[[], Candidates], hold: bool = False
    ) -> StoredTable:
        data = self.writer.data
        if unwritten.skipped:
            data.record_step(unwritten.key, unwritten)
            return unwritten
        if not hold:
            return data.write_table(unwritten, make())
        table = self.held[unwritten.key] = make()
        self._storing[unwritten.key] = self._background.submit(data.write_table, unwritten, table)
        return unwritten.describing(table)
