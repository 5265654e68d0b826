"""The features that tables give: counts, columns of scores, and details."""

from collections.abc import Sequence

import polars as pl

from colloc_tui.counting.words import without_class
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import ADDED, DOCS, KEPT, PAIR, SCORE, Candidates, named
from colloc_tui.formats.tables.names import is_tag, key
from colloc_tui.learning import features as groups
from colloc_tui.learning.features import Feature, Features
from colloc_tui.learning.pairs import Pairs
from colloc_tui.measures.measure import sort_keys
from colloc_tui.measures.registry import BUILT_IN, label_of

_MEASURES = {"MI": "bits", "MI3": "bits", "G2": "test"}
_MOST_TAGS = 12  # of one column
_PHRASE, _AT = KEPT + "phrase", "pair"


def add_counts(features: Features, context: str, table: Candidates, at: Ints) -> None:
    """`at` has the pair of each row."""
    rows = table.rows
    if "f" in rows.columns:
        features.add(Feature(groups.FREQUENCY, f"f in {context}", "count"), rows["f"], at)
    if "N" in rows.columns:
        measures = [BUILT_IN[name] for name in _MEASURES]
        for measure, keys in zip(measures, sort_keys(measures, rows, len(table)), strict=True):
            name = f"{label_of(measure.name)} in {context}"
            feature = Feature(groups.ASSOCIATION, name, _MEASURES[measure.name])
            features.add(feature, measure.scores(keys), at)
        for side, total in zip(PAIR, ("f1", "f2"), strict=True):
            feature = Feature(groups.ASSOCIATION, f"its share of the {side} in {context}", "rate")
            features.add(feature, rows["f"] / rows[total], at)
    for prefix in (SCORE, ADDED):
        for name in named(rows.columns, prefix):
            scores = rows[prefix + name].fill_nan(None)
            feature = Feature(groups.OWN_SCORES, f"{name} in {context}", "percentile")
            features.add(feature, ((scores.rank() - 0.5) / scores.count()).to_numpy(), at)


def add_lengths(features: Features, pairs: Pairs) -> None:
    lengths = without_class(pairs.words).str.len_chars().to_numpy()
    for side, words in zip(PAIR, (pairs.nodes, pairs.collocates), strict=True):
        feature = Feature(groups.WORDS, f"letters in the {side}", "letters")
        features.add_for_words(feature, lengths, words)


def details_of(table: Candidates, at: Ints) -> pl.DataFrame:
    """Other columns of text are left out: they may be remarks that give the labels away."""
    tags = [KEPT + name for name in named(table.rows.columns, KEPT) if is_tag(name)]
    columns = pl.selectors.by_name(*tags, _PHRASE, DOCS, require_all=False)
    return table.rows.select(columns, pl.Series(_AT, at))


def add_details(features: Features, pairs: Pairs, details: Sequence[pl.DataFrame]) -> None:
    """A pair takes them from the smallest table that has any, as its context is the narrowest."""
    frames = sorted((frame for frame in details if frame.width > 1), key=len)
    if not frames:
        return
    rows = pl.concat(frames, how="diagonal_relaxed").unique(_AT, keep="first")
    at = rows[_AT].to_numpy()

    def add_where(group: str, name: str, holds: pl.Series) -> None:
        features.add(Feature(group, name, "yes"), 1, at[holds.fill_null(False).to_numpy()])

    for name in filter(is_tag, named(rows.columns, KEPT)):
        tags = rows[KEPT + name].cast(pl.String).alias("tag")
        common = tags.drop_nulls().value_counts().sort("count", "tag", descending=True)
        group = groups.RELATIONS if "rel" in key(name) else groups.CLASSES
        for tag in common["tag"].head(_MOST_TAGS):
            add_where(group, f"{name} is {tag}", tags == tag)
    if DOCS in rows.columns and rows[DOCS].dtype.is_numeric():
        features.add(Feature(groups.SPREAD, "documents", "count"), rows[DOCS].to_numpy(), at)
    if _PHRASE in rows.columns:
        phrases, words = rows[_PHRASE], without_class(pairs.words).str.to_lowercase()
        lower = pl.lit(phrases.str.to_lowercase())
        for side, codes in zip(PAIR, (pairs.nodes, pairs.collocates), strict=True):
            own = pl.lit(words.gather(codes.take(at)))
            opens, is_bare = pl.select(
                opens=lower.str.starts_with(own.str.head(3)),
                is_bare=lower.str.starts_with(own + " ") | lower.str.ends_with(" " + own),
            )
            add_where(groups.ORDER, f"the {side} usually comes first", opens)
            add_where(groups.WORDING, f"the {side} is usually inflected", ~is_bare)
        is_far = phrases.str.contains("…", literal=True)
        between = (phrases.str.count_matches(" ", literal=True) - 1).set(is_far.fill_null(False), 3)
        feature = Feature(groups.ORDER, "words in between", "letters")
        features.add(feature, between.to_numpy(), at)
        add_where(groups.WORDING, "it usually has capitals", phrases.str.contains(r" \p{Lu}"))
        add_where(groups.WORDING, "it usually has a hyphen", phrases.str.contains("-"))
