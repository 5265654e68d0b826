"""What is done with each block of a corpus, on a thread or on a cluster."""

import operator
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from colloc_tui.counting.blocks import Block, Documents, read_blocks
from colloc_tui.counting.contexts import SYNTACTIC, context_of
from colloc_tui.counting.filters import Filters
from colloc_tui.counting.ngrams import ngram_spans
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.pair_list import PairList
from colloc_tui.counting.reading import CorpusReader, Extras, ShardReader
from colloc_tui.counting.sentences import SentenceText
from colloc_tui.counting.spans import SpanText
from colloc_tui.counting.syntax import arc_list, arcs_in, both_ways
from colloc_tui.counting.tally import TOKENS, ContextGroup, Tally, tokens_of
from colloc_tui.counting.token_files import Parsed
from colloc_tui.counting.words import Annotation, Words
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask
from colloc_tui.formats.corpora.ngrams import ARC, TAGGED, Ngrams
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.words import fold
from colloc_tui.work import Outcome, parallel_map

# A block's words, arranged so that the pairs of one context group can be counted from them.
PairSource = SpanText | SentenceText | PairList


@dataclass(frozen=True)
class Prepared:
    """A block that is ready to count. `tally` has its words and marginals, and no pairs yet."""

    tally: Tally
    codes: Indices  # each token's word
    is_node: Mask
    is_collocate: Mask
    # Made one at a time. Making one also adds its marginals to `tally`.
    sources: Iterator[tuple[ContextGroup, PairSource]]


@dataclass(frozen=True)
class Job:
    groups: tuple[ContextGroup, ...]
    filters: Filters
    options: CountingOptions
    annotation: Annotation
    keep_case: bool

    def words_of(self, tokens: Tokens) -> Words:
        return Words.of(tokens, self.options, self.annotation.tagset, self.keep_case)

    def keeps_selves(self, group: ContextGroup) -> bool:
        """Whether a word with itself is a candidate."""
        return self.filters.all_words and not context_of(group[0]).is_sentence

    def prepared(self, block: Parsed | Block) -> Prepared:
        if isinstance(block, Ngrams):
            return _prepared_ngrams(self, block)
        return _prepared_tokens(self, block.tokens if isinstance(block, Block) else block)


def map_shards(
    reader: CorpusReader,
    options: CountingOptions,
    task: Callable[[], Callable[[Iterator[Parsed | Block]], Outcome]],
) -> Iterator[tuple[Outcome, int]]:
    """Gives each shard's blocks to a function, and yields its outcome with the shard's share.

    `task` is asked for that function anew for each shard, as it is handed to a worker.
    """
    forms = options.needs_forms
    shards: Iterator[ShardReader | Block]
    if options.where or options.share < 1 or options.details:
        # Documents run on from shard to shard, so they are followed between reading and counting.
        shards = read_blocks(reader, options, Documents(options.where), forms)
    else:
        shards = reader.shards(Extras(forms, documents=False))
    calls = (partial(_on_shard, task(), shard) for shard in shards)
    return parallel_map(operator.call, calls, reader.cluster)


def _on_shard(
    function: Callable[[Iterator[Parsed | Block]], Outcome], shard: ShardReader | Block
) -> tuple[Outcome, int]:
    if isinstance(shard, Block):
        return function(iter([shard])), shard.share
    with closing(shard.blocks()) as blocks:
        return function(blocks), shard.share


def _prepared_tokens(job: Job, tokens: Tokens) -> Prepared:
    words = job.words_of(tokens)
    tally = Tally(words.words)
    tally.marginals[TOKENS] = np.bincount(words.codes, minlength=len(words.words))
    tally.facts[TOKENS] = len(words.codes)
    if tokens.tags:
        ones = np.ones_like(words.codes)
        job.filters.count_tags(tally, words.codes, tokens.tags, ones, job.annotation.tagset)
    if tokens.arcs:
        relations = tokens.arcs.relations
        sizes = np.bincount(relations.codes, minlength=len(relations.words))
        for relation, size in zip(relations.words, sizes.tolist(), strict=True):
            tally.facts["relation", relation] += size
    sources = _sources_of_tokens(job, tally, tokens, words)
    return Prepared(tally, words.codes, *job.filters.by_spelling(words.words), sources)


def _sources_of_tokens(
    job: Job, tally: Tally, tokens: Tokens, words: Words
) -> Iterator[tuple[ContextGroup, PairSource]]:
    for group in job.groups:
        context = context_of(group[0])
        sides = context.node_classes, context.collocate_classes
        nodes, collocates = map(words.codes_in, sides)
        for classes, codes in zip(sides, (nodes, collocates), strict=True):
            if classes:
                tally.marginals[tokens_of(classes)] = np.bincount(codes, minlength=len(tally.words))
        if context.span:
            yield group, SpanText(nodes, collocates, tokens.bounds)
        elif context.is_sentence:
            yield group, SentenceText.of(tally, group[0], nodes, collocates, tokens.bounds)
        elif tokens.arcs:
            first, second = arcs_in(context, tokens.arcs, job.annotation.own_relations)
            ends = nodes.take(first), collocates.take(second)
            yield group, arc_list(tally, group[0], *ends, np.ones_like(first))


def _prepared_ngrams(job: Job, grams: Ngrams) -> Prepared:
    orders, counts = grams.orders, grams.counts
    spellings = fold(grams.ends.words, job.keep_case, job.options.language)
    units = Coded.of(spellings)
    first, last = np.split(units.codes.take(grams.ends.codes), 2)
    tally = Tally(units.words)
    tally.add(TOKENS, first, counts * (orders == 1))
    tally.facts[TOKENS] = int(tally.marginals[TOKENS].sum())
    tally.facts.update(("order", str(order)) for order in np.unique(orders))
    tagged = orders == TAGGED
    tags = Coded(grams.ends.words, grams.ends.codes[len(first) :][tagged])
    job.filters.count_tags(tally, first[tagged], tags, counts[tagged], job.annotation.tagset)

    def sources() -> Iterator[tuple[ContextGroup, PairSource]]:
        for group in job.groups:
            if context_of(group[0]).span:
                yield group, ngram_spans(group, first, last, orders, counts)
            else:
                arcs = orders == ARC
                ends = both_ways(first[arcs], last[arcs])
                yield group, arc_list(tally, SYNTACTIC, *ends, np.tile(counts[arcs], 2))

    return Prepared(tally, first, *job.filters.by_spelling(units.words), sources())
