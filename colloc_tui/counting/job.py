"""The task that threads and clusters run: a shard in, its tally out."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from colloc_tui.counting.contexts import SENTENCE, SYNTACTIC, span_of
from colloc_tui.counting.filters import Filters
from colloc_tui.counting.ngrams import count_ngram_spans
from colloc_tui.counting.pairs import totals
from colloc_tui.counting.sentences import count_sentences
from colloc_tui.counting.spans import count_spans
from colloc_tui.counting.syntax import arcs_in, count_arcs
from colloc_tui.counting.tally import TOKENS, Nest, Tally, Total
from colloc_tui.formats.corpora.coding import Coded
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.ngrams import ARC, TAGGED, read_ngrams
from colloc_tui.formats.corpora.shards import Shard
from colloc_tui.words import fold

READ = ("bytes", "")


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    nests: tuple[Nest, ...]
    filters: Filters
    keep_case: bool
    shard_bytes: int


def count_shard(job: Job, shard: Shard) -> Tally:
    count = _count_ngrams if job.corpus.format == "ngrams" else _count_tokens
    tallies = job.corpus.cutter(job.shard_bytes).read(shard, lambda data: count(job, data))
    tally, second = next(tallies, None), next(tallies, None)
    if tally is None or second is not None:
        total = Total()
        for part in filter(None, chain([tally, second], tallies)):
            total.add(part)
        tally = total.result()
    tally.facts[READ] = sum(piece.share for piece in shard)
    return tally


def _count_tokens(job: Job, data: bytes) -> Tally:
    tokens = job.corpus.tokens(data)
    folded = Coded.of(fold(tokens.units.words, job.keep_case))
    is_node, is_collocate = job.filters.by_spelling(folded.words)
    # Nodes get the lowest codes, which keeps the keys of their pairs short.
    order = np.argsort(~is_node, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    is_node, is_collocate = is_node[order], is_collocate[order]
    codes = places.take(folded.codes).take(tokens.units.codes)
    tally = Tally(folded.words.gather(order))
    tally.marginals[TOKENS] = np.bincount(codes, minlength=len(order))
    tally.facts[TOKENS] = len(codes)
    if tokens.tags:
        job.filters.count_tags(tally, codes, tokens.tags, np.ones_like(codes))
    if tokens.arcs:
        relations = tokens.arcs.relations
        sizes = np.bincount(relations.codes, minlength=len(relations.words))
        for relation, size in zip(relations.words, sizes.tolist(), strict=True):
            tally.facts["relation", relation] += size
    for nest in job.nests:
        if span_of(nest[0]):
            pairs = count_spans(tally, nest, codes, tokens.bounds, is_node)
        elif nest[0] == SENTENCE:
            pairs = count_sentences(tally, codes, tokens.bounds, is_node)
        elif tokens.arcs:
            heads, dependents = map(codes.take, arcs_in(nest[0], tokens.arcs))
            pairs = count_arcs(tally, nest[0], heads, dependents, np.ones_like(heads), is_node)
        else:
            continue
        tally.keep(nest, pairs, is_collocate, job.filters.all_words and nest[0] != SENTENCE)
    return tally


def _count_ngrams(job: Job, data: bytes) -> Tally:
    grams = read_ngrams(data)
    orders, counts = grams.orders, grams.counts
    units = grams.ends.respelled(fold(grams.ends.words, job.keep_case))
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
    job.filters.count_tags(tally, first[tagged], tags, counts[tagged])
    for nest in job.nests:
        if span_of(nest[0]):
            pairs = count_ngram_spans(tally, nest, (first, last), orders, counts, is_node)
        elif nest[0] == SYNTACTIC:
            arcs = orders == ARC
            pairs = count_arcs(tally, SYNTACTIC, first[arcs], last[arcs], counts[arcs], is_node)
        else:
            continue
        tally.keep(nest, pairs, is_collocate, job.filters.all_words)
    return tally
