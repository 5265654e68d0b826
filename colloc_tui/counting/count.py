"""Counting every context of a corpus in one reading."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from colloc_tui.counting import limits
from colloc_tui.counting.blocks import Documents, read_blocks
from colloc_tui.counting.contexts import canonical_context, context_of, group_contexts
from colloc_tui.counting.counts import Counts
from colloc_tui.counting.details import Details
from colloc_tui.counting.filters import Filters, folded_list
from colloc_tui.counting.first_pass import OnProgress, first_pass
from colloc_tui.counting.job import Job
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.counting.tables import Listing, TableMaker
from colloc_tui.counting.tally import TOKENS, TOO_MANY, Tally
from colloc_tui.counting.words import Annotation, tag_counts
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.tagsets import TAGSETS

_NO_OPTIONS = CountingOptions()


def count_corpus(
    reader: CorpusReader,
    contexts: Sequence[str],
    *,
    options: CountingOptions = _NO_OPTIONS,
    nodes: Sequence[str] | None = None,
    collocates: Sequence[str] | None = None,
    stop_words: Sequence[str] | None = None,
    keep_case: bool = False,
    all_words: bool = False,
    mark_unlisted: bool = False,
    least_f: Callable[[int], int] = lambda _: 1,
    on_progress: OnProgress = lambda *_: None,
) -> Counts:
    """With `mark_unlisted`, the tables have all words, and mark the rows that need `all_words`.

    `least_f` is called with the number of tokens, and returns the lowest f that gets a row.
    """
    corpus = reader.corpus
    limits.check_options(corpus, options)
    names = list(dict.fromkeys(map(canonical_context, contexts)))
    impossible = {name: reason for name in names if (reason := limits.never_gives(corpus, name))}
    from_ngrams = corpus.format == "ngrams"
    folded = partial(folded_list, keep_case=keep_case, language=options.language)
    lists = folded(nodes), folded(collocates), folded(stop_words)
    filters = Filters(*lists, all_words, corpus.lexical_tags, from_ngrams)
    job = Job(
        tuple(group_contexts(name for name in names if name not in impossible)),
        replace(filters, all_words=True) if mark_unlisted else filters,
        options,
        likely_annotation(corpus, options),
        keep_case,
    )
    total, blocks = reader.with_mending(partial(first_pass, reader, job, on_progress))
    annotation = annotation_of(total, options)
    if annotation != job.annotation and (total.seen("tag") or annotation.own_relations):
        # The tagset or relations were guessed wrongly from the starts of the files: count again.
        job = replace(job, annotation=annotation)
        total, blocks = first_pass(reader, job, on_progress)

    reasons = {n: impossible.get(n) or limits.lacks(corpus, total, annotation, n) for n in names}
    *by_tags, notes = filters.by_tags(total, annotation.tagset)
    group_of = {name: group for group in job.groups for name in group}
    given = {name: group_of[name] for name in names if not reasons[name]}
    is_open = nodes is None and collocates is None
    maker = TableMaker(
        total.words,
        given,
        Listing(filters.by_spelling(total.words), (by_tags[0], by_tags[1]), mark_unlisted),
        {name: (*corpus.notes, *notes, *limits.subtype_notes(total, name)) for name in given},
        [name for name in given if is_open and context_of(name).is_symmetric],
        least_f(total.facts[TOKENS]),
        from_ngrams=from_ngrams,
        by_class=options.unit == "lemma+pos",
        language=options.language,
    )
    has_details = options.details and given and not total.facts[TOO_MANY]
    details = Details(blocks, job, total.words) if has_details else None
    skipped = {name: reason for name, reason in reasons.items() if reason}
    return Counts(reader, job, total, maker, details, skipped)


def attribute_values(
    reader: CorpusReader, options: CountingOptions, on_progress: Callable[[float], None]
) -> list[str]:
    """Those that `split` takes in the documents that `where` chooses."""
    limits.check_options(reader.corpus, options)

    def followed() -> Documents:
        documents, done = Documents(options.where), 0
        # With the forms if counting will need them, so that the corpus is read only once.
        for block in read_blocks(reader, options, documents, options.needs_forms):
            done += block.share
            on_progress(reader.fraction(done))
        return documents

    documents = reader.with_mending(followed)
    documents.refuse_unseen(options.split or "")
    return sorted(filter(None, documents.chosen.get((options.split or "").lower(), {}).values()))


def annotation_of(total: Tally, options: CountingOptions) -> Annotation:
    """That of a corpus that has been read whole."""
    tags = Counter({tag: total.facts["tag", tag] for tag in total.seen("tag")})
    return Annotation.of(tags, total.seen("relation"), options)


def likely_annotation(corpus: Corpus, options: CountingOptions) -> Annotation:
    """Guesses the tagset and the relations from the starts of a few files."""
    if corpus.format == "ngrams":
        return Annotation(TAGSETS[0])
    tags: Counter[str] = Counter()
    relations: set[str] = set()
    for tokens in corpus.samples():
        tags += tag_counts(tokens.tags) if tokens.tags else Counter()
        relations |= set(tokens.arcs.relations.words) if tokens.arcs else set()
    return Annotation.of(tags, relations, options)
