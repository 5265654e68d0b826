"""Counting every context of a corpus in one reading."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from colloc_tui.counting import limits
from colloc_tui.counting.blocks import Block, Documents, read_blocks
from colloc_tui.counting.contexts import canonical_context, context_of, nests
from colloc_tui.counting.details import Details
from colloc_tui.counting.filters import Filters
from colloc_tui.counting.job import READ, Job, count_shard, count_tokens
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.tables import Listing, Tables
from colloc_tui.counting.tally import TOKENS, Tally, Total
from colloc_tui.counting.words import Annotation, tag_counts
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.shards import likely_size, stored_size
from colloc_tui.formats.tagsets import TAGSETS
from colloc_tui.words import fold
from colloc_tui.work import Cluster, cores, parallel_map

_SMALLEST_SHARD, _LARGEST_SHARD = 2 << 20, 16 << 20  # bytes
_NO_OPTIONS = CountingOptions()
# Hears the fraction of the input that is done, and the tokens so far.
OnProgress = Callable[[float, int], None]


@dataclass(frozen=True)
class Counts:
    """Each context is in `tables`, or in `skipped` with the reason.

    A table is made anew at each look-up, so keep it for as long as it is needed.
    """

    tokens: int
    tables: Tables
    skipped: dict[str, str]


def count_corpus(
    corpus: Corpus,
    contexts: Sequence[str],
    *,
    options: CountingOptions = _NO_OPTIONS,
    nodes: Sequence[str] | None = None,
    collocates: Sequence[str] | None = None,
    stop_words: Sequence[str] | None = None,
    keep_case: bool = False,
    all_words: bool = False,
    mark_unlisted: bool = False,
    cluster: Cluster | None = None,
    on_progress: OnProgress | None = None,
    shard_bytes: int | None = None,
) -> Counts:
    """With `mark_unlisted`, the tables have all words, and mark the rows that need `all_words`."""

    def folded(words: Sequence[str] | None) -> tuple[str, ...] | None:
        series = pl.Series(words, dtype=pl.String)
        return None if words is None else tuple(fold(series, keep_case, options.language))

    limits.check_options(corpus, options)
    names = list(dict.fromkeys(map(canonical_context, contexts)))
    impossible = {name: reason for name in names if (reason := limits.never_gives(corpus, name))}
    lists = map(folded, (nodes, collocates, stop_words))
    filters = Filters(next(lists), next(lists), next(lists), all_words, corpus.lexical_tags)
    job = Job(
        # Tasks travel without the list of files, which may be long.
        replace(corpus, files=()),
        tuple(nests(name for name in names if name not in impossible)),
        replace(filters, all_words=True) if mark_unlisted else filters,
        options,
        likely_annotation(corpus, options),
        keep_case,
        shard_bytes or even_shard_bytes(corpus, cluster.slots if cluster else cores()),
    )
    total, blocks = _read(corpus, job, cluster, on_progress)
    tags = Counter({tag: total.facts["tag", tag] for tag in total.seen("tag")})
    annotation = Annotation.of(tags, total.seen("relation"), options)
    if annotation != job.annotation and (tags or annotation.own_relations):
        # The starts of the files were not like the rest.
        job = replace(job, annotation=annotation)
        total, blocks = _read(corpus, job, cluster, on_progress)

    reasons = {n: impossible.get(n) or limits.lacks(corpus, total, annotation, n) for n in names}
    *by_tags, notes = filters.by_tags(total, annotation.tagset)
    nest_of = {name: nest for nest in job.nests for name in nest}
    given = {name: nest_of[name] for name in names if not reasons[name]}
    is_open = nodes is None and collocates is None
    tables = Tables(
        total,
        given,
        Listing(filters.by_spelling(total.words), (by_tags[0], by_tags[1]), mark_unlisted),
        {name: (*corpus.notes, *notes, *limits.subtype_notes(total, name)) for name in given},
        [name for name in given if is_open and context_of(name).is_symmetric],
        Details(blocks, job, total.words) if options.details and given else None,
        from_ngrams=corpus.format == "ngrams",
        by_class=options.unit == "lemma+pos",
        language=options.language,
    )
    skipped = {name: reason for name, reason in reasons.items() if reason}
    return Counts(total.facts[TOKENS], tables, skipped)


def attribute_values(
    corpus: Corpus, options: CountingOptions, on_progress: Callable[[float], None]
) -> list[str]:
    """Those that `split` takes in the documents that `where` chooses."""
    limits.check_options(corpus, options)
    documents, done, stored = Documents(options.where), 0, sum(map(stored_size, corpus.files))
    for block in read_blocks(corpus, options, documents, even_shard_bytes(corpus, cores()), False):
        done += block.share
        on_progress(min(done / max(stored, 1), 1.0))
    documents.refuse_unseen(options.split or "")
    return sorted(filter(None, documents.chosen.get((options.split or "").lower(), {}).values()))


def likely_annotation(corpus: Corpus, options: CountingOptions) -> Annotation:
    """From the starts of some files."""
    if corpus.format == "ngrams":
        return Annotation(TAGSETS[0])
    tags: Counter[str] = Counter()
    relations: set[str] = set()
    for tokens in corpus.samples():
        tags += tag_counts(tokens.tags) if tokens.tags else Counter()
        relations |= set(tokens.arcs.relations.words) if tokens.arcs else set()
    return Annotation.of(tags, relations, options)


def even_shard_bytes(corpus: Corpus, slots: int) -> int:
    """A size that gives every core as many shards. Large shards repeat fewer words."""
    size = sum(map(likely_size, corpus.files))
    rounds = -(-size // (slots * _LARGEST_SHARD)) or 1
    return max(-(-size // (slots * rounds)), _SMALLEST_SHARD)


def _read(
    corpus: Corpus, job: Job, cluster: Cluster | None, on_progress: OnProgress | None
) -> tuple[Tally, list[Block]]:
    """The sum of all shards, and the sentences that details need."""
    stored = sum(map(stored_size, corpus.files))
    total, blocks = Total(), []
    for tally, block in _tallies(corpus, job, cluster):
        total.add(tally)
        blocks += [block] if block else []
        if on_progress:
            on_progress(min(total.facts[READ] / max(stored, 1), 1.0), total.facts[TOKENS])
    result = total.result()
    is_part = bool(job.options.where) or job.options.share < 1
    if not (result.facts[TOKENS] or result.seen("order") or is_part):
        others = ", nor do the other files" if len(corpus.files) > 1 else ""
        raise InputError.at(
            corpus.files[0], None, f"holds no words{others}. Check that it is the right file."
        )
    return result, blocks


def _tallies(
    corpus: Corpus, job: Job, cluster: Cluster | None
) -> Iterator[tuple[Tally, Block | None]]:
    options = job.options
    if options.where or options.share < 1 or options.details:
        # Documents run on from shard to shard, so they are followed between reading and counting.
        forms, documents = options.details or options.unit == "form", Documents(options.where)
        blocks = read_blocks(corpus, options, documents, job.shard_bytes, forms, cluster)
        return parallel_map(partial(_count_block, job), blocks, cluster)
    stream_here = cluster is None or len(corpus.files) < cluster.slots
    shards = corpus.cutter(job.shard_bytes).shards(corpus.files, stream_here=stream_here)
    return ((tally, None) for tally in parallel_map(partial(count_shard, job), shards, cluster))


def _count_block(job: Job, block: Block) -> tuple[Tally, Block | None]:
    words = job.words_of(block.tokens)
    tally = count_tokens(job, block.tokens, words)
    tally.facts[READ] = block.share
    if not job.options.details:
        return tally, None
    nodes = np.flatnonzero(job.filters.by_spelling(words.words)[0].take(words.codes))
    return tally, block.with_sentences(np.diff(np.searchsorted(nodes, block.tokens.bounds)) > 0)
