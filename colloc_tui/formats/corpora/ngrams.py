"""N-gram databases: Google Books (versions 2 and 3) and Web1T5."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.formats.corpora.coding import NEWLINE, SPACE, Coded, Indices, Text
from colloc_tui.formats.corpora.tokens import BadLine

FILE_NAME = re.compile(
    r"googlebooks-.*-\dgram-\d{8}-\w+|\d-\d{5}-of-\d{5}|\dgm-\d{4}|vocab(_cs)?", re.IGNORECASE
)
ARC, TAGGED = 0, -1  # the orders of `head=>dependent` and of `word_TAG`

_TAG = r"(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\.)"
# Google lists each n-gram again with tags, and with tags in place of words.
_ANNOTATED = rf"(?:_{_TAG}_?|_(?:START|END|ROOT)_)(?: |=>|$)"
_SENTENCE_MARK = r"(?:^| )</?S>(?: |$)"
_WEB1T = r"^\d{1,15}$"
_VERSION_2 = r"^\d{1,4}\t\d{1,15}\t\d+$"
_VERSION_3 = r"^\d{1,4},\d{1,12},\d+(?:\t\d{1,4},\d{1,12},\d+)*$"


@dataclass(frozen=True)
class Ngrams:
    """`ends` holds every first word, then every last one; for `TAGGED`, that is the tag."""

    ends: Coded
    orders: Indices
    counts: NDArray[np.int64]


def read_ngrams(data: bytes) -> Ngrams:
    lines = pl.Series("line", [data]).cast(pl.String).str.split("\n").explode()
    gram, figures = pl.col("gram"), pl.col("figures")
    fields = pl.col("line").str.strip_chars(" \t\ufeff").str.splitn("\t", 2)
    rows = (
        lines.to_frame()
        .select(fields.struct.rename_fields(["gram", "figures"]).struct.unnest())
        .with_row_index("row")
        .filter(gram != "")
        .select("row", gram.str.strip_chars(" "), "figures", google=~figures.str.contains(_WEB1T))
        .with_columns(count=_count(figures))
    )
    if rows["count"].has_nulls():
        row = rows.filter(pl.col("count").is_null())["row"][0]
        raise BadLine(
            np.flatnonzero(np.frombuffer(data, np.uint8) == NEWLINE)[row],
            "expected an n-gram, a tab and its counts, as Google Books or Web1T5 give them. "
            "Correct the line, or name the file's `format`.",
        )
    # Version 2 has a line for each year.
    grams = rows.group_by("gram", "google").agg(pl.col("count").sum())
    # Most n-grams have none of the signs that the patterns look for.
    is_marked = grams["gram"].str.contains_any(["_", "=>", "<"])
    parts = grams.filter(~is_marked), _sorted_out(grams.filter(is_marked))
    kept = pl.concat(parts, how="diagonal")
    ends, lengths = _ends(kept["gram"])
    orders = kept["order"].fill_null(pl.Series(lengths))
    return Ngrams(ends, orders.to_numpy().astype(np.intp), kept["count"].to_numpy())


def _sorted_out(grams: pl.DataFrame) -> pl.DataFrame:
    """Without the repeats. Arcs and tagged words get their order, and become two words."""
    gram, google, order = map(pl.col, ("gram", "google", "order"))
    single = ~gram.str.contains(" ", literal=True)
    arc = google & single & gram.str.contains(".=>.")
    tagged = google & single & ~arc & gram.str.contains(f"._{_TAG}$")
    repeated = pl.when(google).then(gram.str.contains(_ANNOTATED))
    spaced = (
        pl.when(order == ARC)
        .then(gram.str.replace("(.)=>", "$1 "))
        .when(order == TAGGED)
        .then(gram.str.replace(f"_({_TAG})$", " $1"))
        .otherwise(gram)
    )
    return (
        grams.filter(tagged | ~repeated.otherwise(gram.str.contains(_SENTENCE_MARK)))
        .with_columns(order=pl.when(arc).then(ARC).when(tagged).then(TAGGED))
        .with_columns(gram=spaced)
        .filter(order.ne_missing(ARC) | ~gram.str.contains(r" \p{P}+$"))
    )


def _ends(grams: pl.Series) -> tuple[Coded, Indices]:
    """Every first word and then every last one, and the number of words in each n-gram."""
    text = Text((grams + "\n").str.join().cast(pl.Binary).item())
    stops = np.flatnonzero((text.bytes == SPACE) | (text.bytes == NEWLINE))
    starts = np.append(0, stops + 1)
    lasts = np.flatnonzero(text.bytes.take(stops) == NEWLINE)
    lengths = np.diff(lasts, prepend=-1)
    both = np.concatenate([lasts - lengths + 1, lasts])
    return text.code(starts.take(both), stops.take(both) - starts.take(both)), lengths


def _count(figures: pl.Expr) -> pl.Expr:
    def where(layout: str) -> pl.Expr:
        return pl.when(figures.str.contains(layout)).then(figures)

    yearly = where(_VERSION_3).str.split(",").list.gather_every(2, offset=1)
    return pl.coalesce(
        where(_WEB1T).cast(pl.Int64, strict=False),
        where(_VERSION_2).str.split_exact("\t", 1).struct[1].cast(pl.Int64, strict=False),
        yearly.cast(pl.List(pl.Int64), strict=False).list.sum(),
    )
