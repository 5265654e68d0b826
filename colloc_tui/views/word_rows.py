"""One word's collocates with their scores: counted from the corpus, or else found in a table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import polars as pl

from colloc_tui.counting.concordance import Line
from colloc_tui.counting.contexts import REVERSED, context_of
from colloc_tui.counting.one_word import count_word
from colloc_tui.counting.words import only_class, without_class
from colloc_tui.errors import InputError
from colloc_tui.evaluation.labels import Matcher
from colloc_tui.formats.candidates import CLASSES, KEPT, PAIR
from colloc_tui.formats.facts import counted
from colloc_tui.measures.definition import Definition
from colloc_tui.measures.measure import Measure, sort_keys
from colloc_tui.measures.registry import label_of
from colloc_tui.study.at_hand import CorpusAtHand
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.concordance import codes_of, counted_as
from colloc_tui.views.content import Absent
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.words import fold

_RARE = 20  # tokens
# Another measure or threshold needs no new count.
_counts = lru_cache(2)(count_word)


@dataclass(frozen=True)
class WordRows:
    """`frame` has `row relation collocate phrase f key score`, and whether a row `is_listed`.

    It has `pos1` and `pos2` if those are part of the words. `examples` takes a `row` and a number.
    """

    word: str
    frame: pl.DataFrame
    notes: tuple[str, ...] = ()
    about: str = ""
    examples: Callable[[int, int], list[Line]] | None = None


def is_from_counts(definition: Definition) -> bool:
    """Whether a pair's own frequencies are all that its score needs."""
    is_read = any(part.column for part in definition.parts())
    needs_details = any(name.startswith(KEPT) for name in definition.measure().needs)
    return not (is_read or needs_details or definition.needs_whole_table)


def counted_rows(corpus: CorpusAtHand, selection: Selection, measure: Measure) -> WordRows:
    index, context = corpus.index(), context_of(selection.one("context"))
    if context.is_syntactic and not index.is_parsed:
        raise Absent(f"{corpus.name} has no dependency parse. Choose a span, such as L5/R5.")
    if context.has_classes and not index.annotation.tagset:
        raise Absent(f"{corpus.name} has no tags that tell word classes.")
    codes = codes_of(index, selection["word"])
    counts = _counts(index, codes, context)
    rows, filters = counts.rows.with_row_index("row"), corpus.filters
    filters = replace(filters, all_words=filters.all_words or selection["function_words"])
    # A word with itself, and the stand-in for tokens of other classes, are in no list.
    rows = rows.filter(pl.col("collocate") != 0, pl.col("collocate") != pl.col("node"))
    words = [index.words.gather(rows[side]) for side in PAIR]
    is_listed = filters.by_spelling(words[1])[1]
    if not (filters.all_words or filters.collocates is not None or context.collocate_classes):
        is_listed = is_listed & index.is_lexical.take(rows["collocate"].to_numpy())
    (keys,) = sort_keys([measure], rows, max(int(is_listed.sum()), 1))
    frame = rows.select("row", "relation", "phrase", "f").with_columns(
        collocate=without_class(words[1]), is_listed=is_listed, **_scores(measure, keys)
    )
    if index.by_class:
        classes = map(only_class, words)
        frame = frame.with_columns(map(pl.Series.alias, classes, CLASSES))
    word = without_class(index.words[codes.start : codes.stop])[0]
    tokens = int(index.frequencies[codes.start : codes.stop].sum())
    about = counted(tokens, "token")
    # A lemmatiser leaves a few tokens of *storms* as they are.
    if tokens < _RARE and (lemma := counted_as(index, selection["word"])) not in ("", word):
        about += f"; most are counted as '{lemma}'"
    return WordRows(
        word,
        frame,
        about=about,
        examples=lambda row, most: counts.uses_of(row).examples(most).read(),
    )


def with_table_scores(rows: WordRows, results: OpenResults, selection: Selection) -> WordRows:
    """For a measure that scores whole pairs, such as `learned`."""
    listed = table_rows(results, selection.changed(word=rows.word), both_ways=False).frame
    scores = listed.sort("key").unique("collocate", keep="first")["collocate", "key", "score"]
    frame = rows.frame.drop("key", "score").join(scores, "collocate", "left")
    note = f"{label_of(selection.measure)} gives a pair the same score in every relation."
    return replace(rows, frame=frame, notes=(note,))


def table_rows(results: OpenResults, selection: Selection, both_ways: bool = True) -> WordRows:
    """A pair has one row there, so it stands under its commonest relation."""
    manifest, context = results.store.manifest, selection.one("context")
    word = fold(pl.Series([selection["word"]]), manifest.keep_case, manifest.language)
    candidates, own, turned = _rows_with(results, selection, word)
    if selection.gold and not len(own):
        # It may be a node of another gold standard.
        others = _rows_with(results, selection.changed(gold=None), word)
        if selection.measure in others[0].measures:
            candidates, own, turned = others
    if not both_ways or (len(own) and _is_symmetric(context)):
        turned = turned[:0]
    if not len(own) + len(turned):
        raise Absent(f"The table has no pair with '{word[0]}' by {label_of(selection.measure)}.")
    measure, table = candidates.measure(selection.measure), candidates.unfiltered
    rows = table.take(np.append(own, turned)).with_words().with_row_index("row")
    (keys,) = sort_keys([measure], rows, candidates.table_size)
    is_turned = pl.col("row") >= len(own)

    def column(name: str) -> pl.Expr:
        return pl.col(name) if name in rows.columns else pl.lit(None, pl.String)

    def other(first: pl.Expr, second: pl.Expr) -> pl.Expr:
        return pl.when(is_turned).then(first).otherwise(second)

    relation = column(KEPT + "relation").cast(pl.String)
    if has_relations := rows.select(relation.is_not_null().any()).item():
        back = pl.when(relation.str.ends_with(REVERSED)).then(relation.str.strip_suffix(REVERSED))
        relation = other(back.otherwise(relation + REVERSED), relation).fill_null("other")
    else:
        relation = other(pl.lit("as collocate"), pl.lit(context))
    first, second = (column(KEPT + name) for name in CLASSES)
    frame = rows.select(
        "row",
        relation=relation,
        phrase=column(KEPT + "phrase").cast(pl.String),
        f=column("f").cast(pl.Int64),
        collocate=other(pl.col("node"), pl.col("collocate")),
        is_listed=True,
        **({"pos1": other(second, first), "pos2": other(first, second)} if table.by_class else {}),
    ).with_columns(**_scores(measure, keys))
    notes = []
    if has_relations:
        notes.append("Each pair stands under its commonest relation, with the f of them all.")
    if not len(own):
        notes.append(f"'{word[0]}' is no node here, so it has only its pairs with the nodes.")
    return WordRows(word[0], frame, tuple(notes))


def _rows_with(
    results: OpenResults, selection: Selection, word: pl.Series
) -> tuple[CandidateSet, np.ndarray, np.ndarray]:
    """The candidates, and the unfiltered rows that have the word as node and as collocate."""
    candidates = results.candidates(selection)
    table = candidates.unfiltered
    matcher = Matcher(table, candidates.keep_case, is_folded=table.origin is None)
    return candidates, matcher.rows_with("node", word), matcher.rows_with("collocate", word)


def _is_symmetric(context: str) -> bool:
    try:
        return context_of(context).is_symmetric
    except InputError:
        return False  # the name of a ready-made table


def _scores(measure: Measure, keys: np.ndarray) -> dict[str, pl.Series]:
    values = {"key": keys, "score": measure.scores(keys)}
    return {name: pl.Series(each, nan_to_null=True) for name, each in values.items()}
