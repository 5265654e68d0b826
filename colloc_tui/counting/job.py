"""The task that threads and clusters run: a shard in, its tally out."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from colloc_tui.counting.contexts import SYNTACTIC, context_of
from colloc_tui.counting.filters import Filters
from colloc_tui.counting.ngrams import count_ngram_spans
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.pairs import totals
from colloc_tui.counting.sentences import count_sentences
from colloc_tui.counting.spans import count_spans
from colloc_tui.counting.syntax import arcs_in, both_ways, count_arcs
from colloc_tui.counting.tally import TOKENS, Nest, Tally, Total, tokens_of
from colloc_tui.counting.words import Annotation, Words
from colloc_tui.formats.corpora.coding import Coded
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.ngrams import ARC, TAGGED, read_ngrams
from colloc_tui.formats.corpora.shards import Shard
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.words import fold

READ = ("bytes", "")


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    nests: tuple[Nest, ...]
    filters: Filters
    options: CountingOptions
    annotation: Annotation
    keep_case: bool
    shard_bytes: int

    def words_of(self, tokens: Tokens) -> Words:
        return Words.of(tokens, self.options, self.annotation.tagset, self.keep_case)


def count_shard(job: Job, shard: Shard) -> Tally:
    count = _count_ngrams if job.corpus.format == "ngrams" else _count_text
    tallies = job.corpus.cutter(job.shard_bytes).read(shard, partial(count, job))
    tally, second = next(tallies, None), next(tallies, None)
    if tally is None or second is not None:
        total = Total()
        for part in filter(None, chain([tally, second], tallies)):
            total.add(part)
        tally = total.result()
    tally.facts[READ] = sum(piece.share for piece in shard)
    return tally


def _count_text(job: Job, data: bytes) -> Tally:
    tokens = job.corpus.tokens(data, forms=job.options.unit == "form")
    return count_tokens(job, tokens, job.words_of(tokens))


def count_tokens(job: Job, tokens: Tokens, words: Words) -> Tally:
    is_node, is_collocate = job.filters.by_spelling(words.words)
    # Nodes get the lowest codes, which keeps the keys of their pairs short.
    order = np.argsort(~is_node, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    is_node, is_collocate = is_node[order], is_collocate[order]
    words = replace(words, words=words.words.gather(order), codes=places.take(words.codes))
    tally = Tally(words.words)
    tally.marginals[TOKENS] = np.bincount(words.codes, minlength=len(order))
    tally.facts[TOKENS] = len(words.codes)
    if tokens.tags:
        job.filters.count_tags(tally, words.codes, tokens.tags, None, job.annotation.tagset)
    if tokens.arcs:
        relations = tokens.arcs.relations
        sizes = np.bincount(relations.codes, minlength=len(relations.words))
        for relation, size in zip(relations.words, sizes.tolist(), strict=True):
            tally.facts["relation", relation] += size
    for nest in job.nests:
        context = context_of(nest[0])
        sides = context.node_classes, context.collocate_classes
        nodes, collocates = map(words.codes_in, sides)
        for classes, codes in zip(sides, (nodes, collocates), strict=True):
            if classes:
                tally.marginals[tokens_of(classes)] = np.bincount(codes, minlength=len(order))
        if context.span:
            pairs = count_spans(tally, nest, nodes, collocates, tokens.bounds, is_node)
        elif context.is_sentence:
            pairs = count_sentences(tally, nest[0], nodes, collocates, tokens.bounds, is_node)
        elif tokens.arcs:
            first, second = arcs_in(context, tokens.arcs, job.annotation.own_relations)
            ends = nodes.take(first), collocates.take(second)
            pairs = count_arcs(tally, nest[0], *ends, np.ones_like(first), is_node)
        else:
            continue
        tally.keep(nest, pairs, is_collocate, job.filters.all_words and not context.is_sentence)
    return tally


def _count_ngrams(job: Job, data: bytes) -> Tally:
    grams = read_ngrams(data)
    orders, counts = grams.orders, grams.counts
    units = grams.ends.respelled(fold(grams.ends.words, job.keep_case, job.options.language))
    first, last = np.split(units.codes, 2)
    tally = Tally(units.words)
    tally.marginals[TOKENS] = totals(first, counts * (orders == 1), len(units.words))
    tally.facts[TOKENS] = int(tally.marginals[TOKENS].sum())
    tally.facts.update(("order", str(order)) for order in np.unique(orders))
    # Web1T5's stand-in for rare words is a token, but no word.
    known = (units.words.str.to_lowercase() != "<unk>").to_numpy()
    is_node, is_collocate = (known & side for side in job.filters.by_spelling(units.words))
    tagged = orders == TAGGED
    tags = Coded(grams.ends.words, grams.ends.codes[len(first) :][tagged])
    job.filters.count_tags(tally, first[tagged], tags, counts[tagged], job.annotation.tagset)
    for nest in job.nests:
        if context_of(nest[0]).span:
            pairs = count_ngram_spans(tally, nest, (first, last), orders, counts, is_node)
        else:
            arcs = orders == ARC
            ends = both_ways(first[arcs], last[arcs])
            pairs = count_arcs(tally, SYNTACTIC, *ends, np.tile(counts[arcs], 2), is_node)
        tally.keep(nest, pairs, is_collocate, job.filters.all_words)
    return tally
