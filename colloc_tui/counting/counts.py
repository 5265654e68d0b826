"""A corpus's counts, which are handed out a range of nodes at a time to bound their memory."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl

from colloc_tui.counting import first_pass
from colloc_tui.counting.blocks import Block
from colloc_tui.counting.contexts import context_of
from colloc_tui.counting.details import Details
from colloc_tui.counting.first_pass import OnProgress, with_nodes
from colloc_tui.counting.job import Job, map_shards
from colloc_tui.counting.pairs import Numbers
from colloc_tui.counting.range_counter import (
    BYTES_A_TOKEN,
    BYTES_AN_ARC,
    RangeCounter,
    store_pair_sources,
)
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.counting.tables import Part, TableMaker
from colloc_tui.counting.tally import TOKENS, TOO_MANY, WORK, ContextGroup, Tally
from colloc_tui.counting.token_files import Parsed
from colloc_tui.formats.candidates import Candidates
from colloc_tui.work import Outcome, cores, parallel_map

# Co-occurrences. Each range takes a look at every token, so a large corpus gets large ranges.
LEAST_WORK_IN_A_RANGE, MOST_WORK_AT_ONCE = 8_000_000, 64_000_000
_TOKENS_IN_A_SENTENCE = 30
_PREPARING = 0.05  # its share of the time, about


@dataclass(frozen=True)
class NodeRange:
    """Some nodes in the `contexts` of one group. With no `counter`, `tally` has their pairs."""

    nodes: range
    contexts: tuple[str, ...]
    maker: TableMaker
    tally: Tally
    counter: RangeCounter | None
    details: Details | None

    def parts(self) -> Iterator[tuple[str, Part]]:
        tally = self.counter.count(self.tally, self.nodes) if self.counter else self.tally
        for context in self.contexts:
            yield from ((context, part) for part in self.maker.parts(context, tally, self.details))


@dataclass(frozen=True, eq=False)
class Counts:
    """Each context is in `contexts`, or in `skipped` with the reason.

    `total` is the outcome of the first pass, and `details` hold the sentences that it kept.
    """

    reader: CorpusReader
    job: Job
    total: Tally
    maker: TableMaker
    details: Details | None
    skipped: dict[str, str]

    @property
    def tokens(self) -> int:
        return self.total.facts[TOKENS]

    @property
    def contexts(self) -> list[str]:
        return list(self.maker.groups)

    @property
    def is_counted(self) -> bool:
        """Whether the first pass could hold the pairs. If not, each range counts its own."""
        return not self.total.facts[TOO_MANY]

    def work(self, context: str) -> Numbers:
        """For each node, about how many co-occurrences it has in this context's group."""
        is_node = self.allowed(context)[0]
        return np.where(is_node, self.total.marginal((WORK, self.maker.groups[context][0])), 0)

    def most_rows(self, context: str) -> int:
        """A bound on the rows of a table, without making it."""
        if not self.is_counted:
            return int(self.work(context).sum())
        return sum(map(len, self.total.pairs.get(self.maker.groups[context], [])))

    def scratch_bytes(self) -> int:
        """About what `map` writes to its temporary folder."""
        if self.is_counted:
            return 0
        lines = self.reader.size // 10 if self.maker.from_ngrams else self.tokens
        contexts = [context_of(group[0]) for group in set(self.maker.groups.values())]
        return lines * sum(
            BYTES_AN_ARC if each.is_syntactic else BYTES_A_TOKEN for each in contexts
        )

    def table(self, context: str) -> Candidates:
        """A whole table in memory."""
        if self.is_counted:
            return self.maker.table(
                context, list(self.maker.parts(context, self.total, self.details, at_once=True))
            )
        ranges = self.map(lambda each: [part for _, part in each.parts()], [context])
        return self.maker.table(context, [part for parts in ranges for part in parts])

    def map(
        self,
        task: Callable[[NodeRange], Outcome],
        contexts: Sequence[str],
        report: OnProgress = lambda *_: None,
        returns_rows: bool = False,
    ) -> Iterator[Outcome]:
        """Runs `task` for each range, side by side. A context's ranges are in the order of nodes.

        Outcomes wait in memory for their turn, so if a task `returns_rows` its range is small.
        """
        size = LEAST_WORK_IN_A_RANGE if returns_rows else self._range_size()
        groups: dict[ContextGroup, tuple[str, ...]] = {}
        for context in contexts:
            group = self.maker.groups[context]
            groups[group] = (*groups.get(group, ()), context)
        works = {group: self.work(names[0]) for group, names in groups.items()}
        whole, done = max(sum(int(work.sum()) for work in works.values()), 1), 0
        cache = self.reader.cache
        # Windows cannot delete a file that an interrupted task still has open.
        with tempfile.TemporaryDirectory(
            dir=cache.scratch() if cache else None, ignore_cleanup_errors=True
        ) as scratch:
            counters = self._counters(
                list(groups), Path(scratch), lambda share, _: report(_PREPARING * share, 0)
            )
            # Details and counted pairs are too large to send to a cluster.
            is_portable = counters and cache and not self.job.options.details
            cluster = self.reader.cluster if is_portable else None
            for node_batch, details in self._node_batches():
                ranges = [
                    (group, nodes)
                    for group, work in works.items()
                    for nodes in _cut(work, node_batch, size)
                ]
                items = (
                    self._range(group, groups[group], nodes, counters, details)
                    for group, nodes in ranges
                )
                with closing(parallel_map(task, items, cluster)) as outcomes:
                    for outcome, (group, nodes) in zip(outcomes, ranges, strict=True):
                        done += int(works[group][nodes.start : nodes.stop].sum())
                        report(_PREPARING + (1 - _PREPARING) * done / whole, 0)
                        yield outcome

    def _range(
        self,
        group: ContextGroup,
        contexts: tuple[str, ...],
        nodes: range,
        counters: dict[ContextGroup, RangeCounter],
        details: Details | None,
    ) -> NodeRange:
        own = [pairs.of_nodes(nodes) for pairs in self.total.pairs.get(group, [])]
        tally = replace(self.total, pairs={group: own})
        return NodeRange(nodes, contexts, self.maker, tally, counters.get(group), details)

    def _range_size(self) -> int:
        # A cluster's workers each have memory of their own.
        threads = 2 if self.reader.cluster else cores()
        return max(LEAST_WORK_IN_A_RANGE, min(self.tokens // 5, MOST_WORK_AT_ONCE // threads))

    def allowed(self, context: str) -> Sequence[np.ndarray]:
        """The words that get rows as nodes, and as collocates."""
        if self.maker.listing.mark_unlisted:
            return self._by_spelling
        return self.maker.listing.allowed(context_of(context))

    @cached_property
    def _by_spelling(self) -> Sequence[np.ndarray]:
        return self.job.filters.by_spelling(self.total.words)

    def _counters(
        self, groups: list[ContextGroup], scratch: Path, report: OnProgress
    ) -> dict[ContextGroup, RangeCounter]:
        if self.is_counted or not groups:
            return {}
        job = replace(self.job, groups=tuple(groups))
        reader = self.reader if self.reader.cache else self.reader.without_cluster()
        store = partial(store_pair_sources, reader, job, self.total.words, scratch, report)
        counters = {}
        for group, sources in self.reader.with_mending(store).items():
            is_node, is_collocate = self.allowed(group[0])
            selves, size = job.keeps_selves(group), self._range_size()
            counters[group] = RangeCounter(group, sources, is_node, is_collocate, selves, size)
        return counters

    def _node_batches(self) -> Iterator[tuple[range, Details | None]]:
        """Ranges of nodes whose sentences fit in memory, with the details of those sentences."""
        words = self.total.words
        everything = range(len(words))
        if self.is_counted or not self.job.options.details:
            yield everything, self.details
            return
        is_node = self._by_spelling[0]
        held = self.total.marginal(TOKENS) * is_node * _TOKENS_IN_A_SENTENCE
        most = first_pass.MOST_TOKENS_HELD
        for node_batch in _cut(held, everything, most) if self.tokens > most else [everything]:
            choose = partial(
                _sentences_with, self.job, words[node_batch.start], words[node_batch.stop - 1]
            )
            shards = map_shards(self.reader, self.job.options, lambda: choose)  # noqa: B023
            yield node_batch, Details([b for blocks, _ in shards for b in blocks], self.job, words)


def _sentences_with(
    job: Job, first: str, last: str, blocks: Iterator[Parsed | Block]
) -> list[Block]:
    """Those that have a node from `first` to `last`."""
    chosen = []
    for block in blocks:
        assert isinstance(block, Block)
        words = job.words_of(block.tokens)
        within = words.words.is_between(pl.lit(first), pl.lit(last)).to_numpy()
        is_node = job.filters.by_spelling(words.words)[0] & within
        chosen.append(with_nodes(block, is_node.take(words.codes)))
    return chosen


def _cut(weights: Numbers, within: range, most: int) -> list[range]:
    """Ranges that weigh at most `most`, unless a single word weighs more."""
    sums = np.append(0, np.cumsum(weights))
    ranges, start = [], within.start
    while start < within.stop:
        stop = int(np.searchsorted(sums, sums[start] + most, "right")) - 1
        ranges.append(range(start, min(max(stop, start + 1), within.stop)))
        start = ranges[-1].stop
    return ranges
