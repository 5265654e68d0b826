"""Counting every context of a corpus in one reading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from colloc_tui.counting.contexts import (
    SENTENCE,
    SYNTACTIC,
    canonical_context,
    nests,
    relation_of,
    span_of,
)
from colloc_tui.counting.filters import Filters
from colloc_tui.counting.job import READ, Job, count_shard
from colloc_tui.counting.sentences import MOST_PAIRS_IN_A_SENTENCE, OVERLONG
from colloc_tui.counting.tables import Tables
from colloc_tui.counting.tally import TOKENS, Tally, Total
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.shards import likely_size, stored_size
from colloc_tui.words import fold
from colloc_tui.work import Cluster, cores, parallel_map

_SMALLEST_SHARD, _LARGEST_SHARD = 2 << 20, 16 << 20  # bytes
_PROSE_SHARE = 0.03  # of tokens with punctuation stuck to them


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
    nodes: Sequence[str] | None = None,
    collocates: Sequence[str] | None = None,
    keep_case: bool = False,
    all_words: bool = False,
    mark_unlisted: bool = False,
    cluster: Cluster | None = None,
    on_progress: Callable[[float, int], None] | None = None,
    shard_bytes: int | None = None,
) -> Counts:
    """`on_progress` hears the fraction of the input that is done, and the tokens so far.

    With `mark_unlisted`, the tables have all words, and mark the rows that need `all_words`.
    """
    names = list(dict.fromkeys(map(canonical_context, contexts)))
    impossible = {name: reason for name in names if (reason := _never_gives(corpus, name))}
    filters = Filters(
        _folded(nodes, keep_case), _folded(collocates, keep_case), all_words, corpus.lexical_tags
    )
    wanted = tuple(nests(name for name in names if name not in impossible))
    shard_bytes = shard_bytes or even_shard_bytes(corpus, cluster.slots if cluster else cores())
    # Tasks travel without the list of files, which may be long.
    counted = replace(filters, all_words=True) if mark_unlisted else filters
    job = Job(replace(corpus, files=()), wanted, counted, keep_case, shard_bytes)
    total = _read(corpus, job, cluster, on_progress)

    reasons = {name: impossible.get(name) or _lacks(corpus, total, name) for name in names}
    is_node, is_collocate, notes = filters.by_tags(total)
    if mark_unlisted:
        spelled_as_node, spelled_as_collocate = filters.by_spelling(total.words)
        is_node, is_collocate = is_node & spelled_as_node, is_collocate & spelled_as_collocate
    notes += _prose_notes(corpus, total)
    nest_of = {name: nest for nest in wanted for name in nest}
    given = {name: nest_of[name] for name in names if not reasons[name]}
    return Counts(
        total.facts[TOKENS],
        Tables(
            total, given, is_node, is_collocate, notes, corpus.format == "ngrams", mark_unlisted
        ),
        {name: reason for name, reason in reasons.items() if reason},
    )


def even_shard_bytes(corpus: Corpus, slots: int) -> int:
    """A size that gives every core as many shards. Large shards repeat fewer words."""
    size = sum(map(likely_size, corpus.files))
    rounds = -(-size // (slots * _LARGEST_SHARD)) or 1
    return max(-(-size // (slots * rounds)), _SMALLEST_SHARD)


def _read(
    corpus: Corpus,
    job: Job,
    cluster: Cluster | None,
    on_progress: Callable[[float, int], None] | None,
) -> Tally:
    stored = sum(map(stored_size, corpus.files))
    stream_here = cluster is None or len(corpus.files) < cluster.slots
    shards = corpus.cutter(job.shard_bytes).shards(corpus.files, stream_here=stream_here)
    total = Total()
    for tally in parallel_map(partial(count_shard, job), shards, cluster):
        total.add(tally)
        if on_progress:
            on_progress(min(total.facts[READ] / max(stored, 1), 1.0), total.facts[TOKENS])
    result = total.result()
    if not result.facts[TOKENS] and not result.seen("order"):
        others = ", nor do the other files" if len(corpus.files) > 1 else ""
        raise InputError.at(
            corpus.files[0], None, f"holds no words{others}. Check that it is the right file."
        )
    return result


def _folded(words: Sequence[str] | None, keep_case: bool) -> tuple[str, ...] | None:
    return None if words is None else tuple(fold(pl.Series(words, dtype=pl.String), keep_case))


def _never_gives(corpus: Corpus, context: str) -> str | None:
    """Why a corpus of this kind cannot give the context."""
    if corpus.format == "ngrams" and context == SENTENCE:
        return "An n-gram database has no sentences."
    if corpus.format == "ngrams" and relation_of(context):
        return "An n-gram database does not name its relations."
    if corpus.format == "vertical" and context == SENTENCE and not corpus.sentence_marks:
        return "The corpus marks no sentences, with <s> tags or with blank lines."
    return None


def _lacks(corpus: Corpus, total: Tally, context: str) -> str | None:
    """Why the corpus, now that it has been read, does not give the context."""
    if span := span_of(context):
        missing = [n for n in range(1, max(span) + 2) if not total.facts["order", str(n)]]
        if corpus.format == "ngrams" and missing:
            return f"{context} needs the {missing[0]}-grams, which the corpus does not have."
    elif context == SENTENCE:
        if total.facts[OVERLONG]:
            return (
                f"A single sentence has over {MOST_PAIRS_IN_A_SENTENCE:,} pairs of words, so the "
                "corpus does not seem to be split into sentences."
            )
    elif not total.facts["N", context]:
        if context != SYNTACTIC and (relations := total.seen("relation")):
            return f"The corpus has no such relation. It has: {', '.join(relations[:60])}."
        return "The corpus has no dependency parse."
    return None


def _prose_notes(corpus: Corpus, total: Tally) -> tuple[str, ...]:
    if corpus.format != "text" or corpus.text_layout.is_prose:
        return ()
    stuck = total.words.str.contains(r"\p{L}[.,;:!?]$").to_numpy()
    share = total.marginal(TOKENS)[stuck].sum() / total.facts[TOKENS]
    if share < _PROSE_SHARE:
        return ()
    return (
        f"{share:.0%} of the tokens end in punctuation, as in 'tea,'. If this is running prose, "
        "use --tokenize or `tokenize = true`.",
    )
