"""The pass over a corpus that finds its words and marginals, and its pairs if they fit in memory.

With a few hundred nodes they do, and no other pass is needed.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from colloc_tui.counting.blocks import Block
from colloc_tui.counting.job import Job, Prepared, map_shards
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.counting.sentences import OVERLONG, SentenceText
from colloc_tui.counting.tally import TOKENS, TOO_MANY, WORK, Tally, Total
from colloc_tui.counting.token_files import Parsed
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Mask

MOST_WORK_IN_A_BLOCK = 12_000_000  # co-occurrences
MOST_TOKENS_HELD = 12_000_000  # for details

# Called with the fraction of the input that is done, and the number of tokens so far.
OnProgress = Callable[[float, int], None]


def first_pass(reader: CorpusReader, job: Job, report: OnProgress) -> tuple[Tally, list[Block]]:
    """The sum of all shards, and the sentences that details need."""
    total, done, held = Total(), 0, 0
    sentences: list[Block] = []

    def task() -> Callable[[Iterator[Parsed | Block]], tuple[Tally, list[Block]]]:
        return partial(_count_shard, job, not total.facts[TOO_MANY])

    for (tally, blocks), share in map_shards(reader, job.options, task):
        held += sum(len(block.tokens.units.codes) for block in blocks)
        tally.facts[TOO_MANY] += held > MOST_TOKENS_HELD
        total.add(tally)
        sentences = [] if total.facts[TOO_MANY] else [*sentences, *blocks]
        done += share
        report(reader.fraction(done), total.facts[TOKENS])
    result, files = total.result(), reader.corpus.files
    is_part = bool(job.options.where) or job.options.share < 1
    if not (result.facts[TOKENS] or result.seen("order") or is_part):
        others = ", nor do the other files" if len(files) > 1 else ""
        raise InputError.at(
            files[0], None, f"holds no words{others}. Check that it is the right file."
        )
    return result, sentences


def with_nodes(block: Block, is_node: Mask) -> Block:
    """The sentences that have one of these tokens."""
    nodes = np.flatnonzero(is_node)
    return block.with_sentences(np.diff(np.searchsorted(nodes, block.tokens.bounds)) > 0)


def _count_shard(
    job: Job, with_pairs: bool, blocks: Iterator[Parsed | Block]
) -> tuple[Tally, list[Block]]:
    sentences = []

    def count(block: Parsed | Block) -> Tally:
        prepared = job.prepared(block)
        _count_block(job, prepared, with_pairs)
        if isinstance(block, Block) and job.options.details and not prepared.tally.facts[TOO_MANY]:
            sentences.append(with_nodes(block, prepared.is_node.take(prepared.codes)))
        return prepared.tally

    tallies = map(count, blocks)
    first, second = next(tallies, None), next(tallies, None)
    if first is not None and second is None:
        return first, sentences
    total = Total()
    for tally in filter(None, chain([first, second], tallies)):
        total.add(tally)
    return total.result(), sentences


def _count_block(job: Job, block: Prepared, with_pairs: bool) -> None:
    tally, work = block.tally, 0
    for group, source in block.sources:
        places = np.flatnonzero(block.is_node.take(source.nodes))
        if isinstance(source, SentenceText) and source.is_overlong(places):
            tally.facts[OVERLONG, group[0]] = 1
            continue
        tally.add((WORK, group[0]), source.nodes.take(places), source.work(group, places))
        work += int(tally.marginals[WORK, group[0]].sum())
        if with_pairs and work <= MOST_WORK_IN_A_BLOCK:
            pairs = source.pairs(tally, group, places)
            tally.keep(group, pairs, block.is_collocate, job.keeps_selves(group))
        else:
            tally.facts[TOO_MANY] = 1
            tally.pairs.clear()
