"""One word's entry: its collocates by relation, with the gold standard's marks."""

from dataclasses import dataclass, replace

import polars as pl

from colloc_tui.counting.contexts import REVERSED
from colloc_tui.errors import InputError
from colloc_tui.evaluation.labels import Matcher
from colloc_tui.formats.candidates import CLASSES, PAIR
from colloc_tui.formats.facts import counted
from colloc_tui.measures.registry import BUILT_IN, label_of
from colloc_tui.views.content import Absent, Column, SignNote, Table, ViewContent, standard
from colloc_tui.views.filters import filter_frame
from colloc_tui.views.links import MISSED, WORD
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.word_measures import measures_in_short
from colloc_tui.views.word_rows import (
    WordRows,
    counted_rows,
    is_from_counts,
    table_rows,
    with_table_scores,
)
from colloc_tui.words import fold

# The relations of Universal Dependencies, and of spaCy's English models, that join content words.
_MEANINGS = {
    "acl": "clause on a noun",
    "advcl": "adverbial clause",
    "advmod": "adverb",
    "amod": "adjective",
    "appos": "apposition",
    "ccomp": "complement clause",
    "compound": "part of a compound",
    "conj": "and/or",
    "dobj": "object",
    "iobj": "indirect object",
    "nmod": "noun on a noun",
    "nsubj": "subject",
    "nsubj:pass": "passive subject",
    "obj": "object",
    "obl": "oblique",
    "xcomp": "open complement",
}
_MOST_EXPLAINED = 6


@dataclass(frozen=True)
class WordLabels:
    """What a gold standard says of one word's collocates. `others` is the label of all the rest."""

    labels: dict[str, bool]
    others: bool | None = None


def word(results: OpenResults, selection: Selection) -> ViewContent:
    if not selection["word"].strip():
        raise Absent("Name a word: press w in the explorer, or give --word.")
    rows = _rows(results, selection)
    content = entry_of(rows, selection, _marks(results, selection, rows.word))
    return replace(content, notes=[*measures_in_short(results, selection), *content.notes])


def _rows(results: OpenResults, selection: Selection) -> WordRows:
    table = results.table(selection.one("corpus"), selection.one("context"))
    if not (definition := table.definitions(selection.gold).get(selection.measure)):
        raise Absent(f"This table cannot give the measure {label_of(selection.measure)}.")
    try:
        corpus = results.corpus_at_hand(selection)
        corpus.index()
    except InputError as why_not:
        rows = table_rows(results, selection)
        is_mendable = not table.entry.table.origin or selection["examples"]
        return replace(rows, notes=(*rows.notes, str(why_not))) if is_mendable else rows
    if is_from_counts(definition):
        return counted_rows(corpus, selection, definition.measure())
    return with_table_scores(counted_rows(corpus, selection, BUILT_IN["f"]), results, selection)


def _marks(results: OpenResults, selection: Selection, word: str) -> WordLabels | None:
    if not selection.gold:
        return None
    table = results.table(selection.one("corpus"), selection.one("context"))
    record, gold = table.evaluation.golds.get(selection.gold), results.gold_pairs(selection.gold)
    pairs = gold.pairs if gold else _labelled_pairs(results, selection, word)
    own, turned = (pairs.filter(pl.col(side) == word) for side in PAIR)
    labels = dict(own["collocate", "tp"].rows())
    # The entry of *tea* may list *strong*, which marks *tea* under *strong* if that has no entry.
    if own.is_empty() or (record and record.undirected):
        labels = dict(turned["node", "tp"].rows()) | labels
    is_complete = record and record.design == "complete" and (len(own) or not record.own_nodes)
    return WordLabels(labels, False if is_complete else None)


def _labelled_pairs(results: OpenResults, selection: Selection, word: str) -> pl.DataFrame:
    """Those of a table's own label column that have this node or collocate."""
    candidates = results.candidates(selection)
    table, labels = candidates.unfiltered, candidates.unfiltered_labels or candidates.judged()
    matcher = Matcher(table.take(labels.rows), candidates.keep_case)
    folded = {side: matcher.forms.gather(matcher.forms_of(side)) for side in PAIR}
    pairs = pl.DataFrame({**folded, "tp": labels.true})
    return pairs.filter(pl.any_horizontal(pl.col(PAIR) == word)).sort("tp")


def entry_of(rows: WordRows, selection: Selection, marks: WordLabels | None = None) -> ViewContent:
    """The commonest relations come first. After them come the true pairs that none of them has."""
    frame, groups = rows.frame, ["relation", *(n for n in CLASSES[:1] if n in rows.frame.columns)]
    known = marks or WordLabels({})
    # The words of a ready-made table are as they were written.
    is_known = frame["collocate"].is_in(list(known.labels))
    folded = frame["collocate"].zip_with(is_known, fold(frame["collocate"], keep_case=False))
    labels = folded.replace_strict(known.labels, default=known.others, return_dtype=pl.Boolean)
    is_frequent = pl.col("f").fill_null(1) >= selection.threshold
    frame = frame.with_columns(tp=labels, folded=folded, is_frequent=is_frequent)
    ranked = frame.filter("is_listed", "is_frequent").with_columns(
        rank=pl.col("key").rank("min").over(groups).cast(pl.Int64),
        size=pl.when(pl.col("relation") != "right").then(pl.col("f").sum().over(groups)),
    )
    order = ["size", *groups, "key", "collocate"]
    ranked = ranked.sort(order, descending=[name == "size" for name in order], nulls_last=True)
    ranked = ranked.with_columns(pl.col("rank").fill_null(pl.col("key").count().over(groups) + 1))
    is_top = pl.int_range(pl.len()).over(groups) < selection["each"]
    missed = _missed(frame, ranked.filter(is_top), known)
    names = ["relation", "rank", "collocate", "phrase", "score", "f", "tp"]
    names += [name for name in CLASSES if name in frame.columns]
    if terms := selection["filter"].strip():
        ranked = filter_frame(ranked.select("row", *names), terms)
    shown = pl.concat([ranked.filter(is_top), missed], how="diagonal_relaxed")
    examples = _examples(rows, shown["row"], selection["examples"] or 0)
    table = shown.select(*names, *examples, pl.lit(rows.word).alias(WORD))
    notes = [*_explained(table["relation"].unique(maintain_order=True), rows.word), *rows.notes]
    status = _status(rows, frame, known, len(missed))
    return ViewContent(Table(table, _columns(table, selection, marks)), None, status, notes)


def _missed(frame: pl.DataFrame, shown: pl.DataFrame, marks: WordLabels) -> pl.DataFrame:
    """Each has its commonest relation's row, if it has any."""
    true = {collocate for collocate, label in marks.labels.items() if label}
    lacking = pl.DataFrame({"folded": sorted(true - set(shown["folded"]))}, {"folded": pl.String})
    best = frame.sort("f", descending=True, maintain_order=True).unique("folded", keep="first")
    reasons = {
        "ranked lower": pl.col("is_listed") & pl.col("is_frequent"),
        "too rare": pl.col("is_listed"),
        "filtered out": pl.col("row").is_not_null(),
        "not found": pl.lit(True),
    }
    number = pl.coalesce(pl.when(test).then(n) for n, test in enumerate(reasons.values()))
    names = {n: f"{MISSED}: {reason}" for n, reason in enumerate(reasons)}
    return (
        lacking.join(best, "folded", "left")
        .sort(number, "key", "folded", nulls_last=True)
        .with_columns(relation=number.replace_strict(names, return_dtype=pl.String))
        .with_columns(collocate="folded", tp=True)
    )


def _examples(rows: WordRows, numbers: pl.Series, most: int) -> list[pl.Series]:
    """`example` and `source`, then `example_2` and so on."""
    if not (rows.examples and most):
        return []
    found = [[] if row is None else rows.examples(row, most) for row in numbers]
    columns = []
    for nth in range(most):
        lines = [each[nth] if nth < len(each) else None for each in found]
        texts = {
            "example": [line and " ".join(line.tokens) for line in lines],
            "source": [line and line.source for line in lines],
        }
        ending = f"_{nth + 1}" if nth else ""
        columns += [pl.Series(name + ending, own, pl.String) for name, own in texts.items()]
    return columns


def _columns(
    frame: pl.DataFrame, selection: Selection, marks: WordLabels | None
) -> tuple[Column, ...]:
    columns = [Column("relation", "Relation"), *standard("rank", *(["tp"] if marks else []))]
    columns += standard("collocate")
    if frame["phrase"].count():
        columns.append(Column("phrase", "Phrase"))
    title = "Score" if selection.measure == "f" else label_of(selection.measure)
    columns += [Column("score", title, "score"), *standard("f")]
    more = frame.columns[frame.columns.index("tp") + 1 : -1]
    return *columns, *(Column(n, n.capitalize().replace("_", " "), is_extra=True) for n in more)


def _explained(relations: pl.Series, word: str) -> list[str]:
    bare = dict.fromkeys(name.removesuffix(REVERSED) for name in relations)
    meanings = [f"{name}: {_MEANINGS[name]}" for name in bare if name in _MEANINGS]
    if not meanings:
        return []
    turned = f"With _of, '{word}' has that role, and otherwise the collocate has."
    return [SignNote(f"{' · '.join(meanings[:_MOST_EXPLAINED])}. {turned}")]


def _status(rows: WordRows, frame: pl.DataFrame, marks: WordLabels, missed: int) -> str:
    parts = [rows.word, *filter(None, [rows.about])]
    listed = frame.filter("is_listed", "is_frequent")["collocate"].n_unique()
    parts.append(counted(listed, "collocate"))
    if true := sum(marks.labels.values()):
        parts.append(f"{true - missed:,} of {counted(true, 'true pair')} shown")
    return " · ".join(parts)
