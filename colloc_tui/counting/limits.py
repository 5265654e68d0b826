"""What a corpus cannot give, and why."""

from colloc_tui.counting.contexts import REVERSED, context_of
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.sentences import MOST_PAIRS_IN_A_SENTENCE, OVERLONG
from colloc_tui.counting.syntax import matching
from colloc_tui.counting.tally import TOKENS, Tally
from colloc_tui.counting.words import Annotation
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus

# If subtypes such as obl:arg have more than this share of a relation's arcs, a note says so.
_MOST_IN_SUBTYPES = 0.25


def check_options(corpus: Corpus, options: CountingOptions) -> None:
    keys = options.given().keys() - {"language"} - ({"unit"} if options.unit == "form" else set())
    if corpus.format == "ngrams" and keys:
        raise InputError(f"An n-gram database has no documents or tokens for `{min(keys)}`.")


def never_gives(corpus: Corpus, name: str) -> str | None:
    """Why a corpus of this kind cannot give the context."""
    context = context_of(name)
    if corpus.format == "ngrams" and context.is_sentence:
        return "An n-gram database has no sentences."
    if corpus.format == "ngrams" and context.relations:
        return "An n-gram database does not name its relations."
    if corpus.format == "ngrams" and context.has_classes:
        return "An n-gram database is counted without word classes."
    if corpus.format in ("vertical", "xml") and context.is_sentence and not corpus.sentence_marks:
        return "The corpus marks no sentences, with <s> tags or with blank lines."
    return None


def lacks(corpus: Corpus, total: Tally, annotation: Annotation, name: str) -> str | None:
    """Why the corpus, now that it has been read, does not give the context."""
    context = context_of(name)
    if not (total.facts[TOKENS] or total.seen("order")):
        return "This part of the corpus has no sentence."
    if context.has_classes and not (tags := total.seen("tag")):
        return "The corpus has no tags to tell word classes by."
    if context.has_classes and not annotation.tagset:
        return (
            f"The tags ({', '.join(tags[:8])}) are of no tagset that we know. Give their word "
            "classes, as in --classes NOUN=NC,NP --classes 'VERB=V*'."
        )
    if context.span:
        missing = [n for n in range(1, max(context.span) + 2) if not total.facts["order", str(n)]]
        if corpus.format == "ngrams" and missing:
            return f"{name} needs the {missing[0]}-grams, which the corpus does not have."
    elif context.is_sentence:
        if total.facts[OVERLONG, name]:
            return (
                f"A single sentence has over {MOST_PAIRS_IN_A_SENTENCE:,} pairs of words, so the "
                "corpus does not seem to be split into sentences."
            )
    elif not total.facts["N", name]:
        if context.relations and (relations := total.seen("relation")):
            missing_one = f"The corpus has no such relation. It has: {', '.join(relations[:60])}."
            return " ".join([*subtype_notes(total, name), missing_one])
        return "The corpus has no dependency parse."
    return None


def subtype_notes(total: Tally, name: str) -> list[str]:
    """`obl` is matched whole, which in many treebanks misses nearly all that the user meant."""
    relations, patterns = total.seen("relation"), context_of(name).relations
    bare = [pattern.removesuffix(REVERSED) for pattern in patterns]
    chosen = {each for pattern in (*patterns, *bare) for each in matching(pattern, relations)}
    notes = []
    for pattern, relation in zip(patterns, bare, strict=True):
        subtypes = [each for each in matching(f"{relation}:*", relations) if each not in chosen]
        own = sum(total.facts["relation", each] for each in matching(relation, relations))
        others = sum(total.facts["relation", each] for each in subtypes)
        if others > _MOST_IN_SUBTYPES * (own + others):
            wide = pattern.replace(relation, f"{relation}*", 1)
            notes.append(
                f"{relation} has {own:,} arcs, and its subtypes ({', '.join(subtypes[:3])}) "
                f"{others:,} more. syntactic:{wide} counts them all."
            )
        elif not own and len(patterns) > 1 and pattern not in relations:
            notes.append(f"The corpus has no relation {relation}.")
    return notes
