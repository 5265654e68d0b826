"""A pair that stands in one cell."""

import polars as pl


def split_phrases(phrases: pl.Series, nodes: pl.Series | None) -> pl.DataFrame:
    """`node` and `collocate`, both null where a phrase is no pair.

    The first word is the node, unless there is a column of `nodes`. Then the collocate is the
    other word: beside *tea*, both `strong tea` and `strong` give *strong*.
    """
    words = pl.col("phrase").str.extract_all(r"\S+").list
    first, last, size = words.first(), words.last(), words.len()
    frame = pl.DataFrame({"phrase": phrases})
    if nodes is None:
        return frame.select(
            node=pl.when(size == 2).then(first), collocate=pl.when(size == 2).then(last)
        )
    node = pl.col("node").str.to_lowercase()
    collocate = (
        pl.when((size == 1) | ((size == 2) & (first.str.to_lowercase() == node)))
        .then(last)
        .when((size == 2) & (last.str.to_lowercase() == node))
        .then(first)
    )
    return frame.with_columns(node=nodes).select(
        node=pl.when(collocate.is_not_null()).then("node"), collocate=collocate
    )
