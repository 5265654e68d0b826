"""The candidates that a gold standard speaks for. All other rows of a table are left out for it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.evaluation.classes import broad
from colloc_tui.evaluation.labels import Matcher
from colloc_tui.evaluation.ranking import Mask
from colloc_tui.formats.candidates import KEPT, PAIR, UNLISTED_COLLOCATE, UNLISTED_NODE, Candidates


@dataclass(frozen=True)
class Scope:
    """`nodes` are the gold standard's own, and `within` is a Boolean column that chooses rows."""

    nodes: pl.Series
    only_own_nodes: bool
    all_words: bool = False
    undirected: bool = False
    within: str | None = None
    classes: pl.DataFrame | None = None  # as a `Gold` has them


def listed_rows(table: Candidates) -> Mask | None:
    """Those that a table counted with all words would have without them. None: all of its rows."""
    if UNLISTED_NODE not in table.rows.columns:
        return None
    return (~(table.rows[UNLISTED_NODE] | table.rows[UNLISTED_COLLOCATE])).to_numpy()


def own_rows(matcher: Matcher, nodes: pl.Series, undirected: bool) -> Mask:
    rows = matcher.has("node", nodes)
    return rows | matcher.has("collocate", nodes) if undirected else rows


def rows_in_scope(matcher: Matcher, scope: Scope) -> Mask:
    """An undirected scope then loses the rows that `has_better_reverse` finds among these."""
    rows = matcher.table.rows
    chosen = np.ones(len(rows), bool)
    if scope.only_own_nodes:
        chosen &= own_rows(matcher, scope.nodes, scope.undirected)
        if scope.classes is not None and matcher.table.by_class and not scope.undirected:
            chosen &= _has_class_of_node(matcher, scope.classes)
    if scope.within:
        chosen &= rows[scope.within].to_numpy()
    if not scope.all_words and UNLISTED_NODE in rows.columns:
        # A gold standard's own node is listed even if it is a function word.
        for side, column in zip(PAIR, (UNLISTED_NODE, UNLISTED_COLLOCATE), strict=True):
            unlisted = rows[column].to_numpy()
            if unlisted.any() and (side == "node" or scope.undirected):
                is_pair = matcher.forms_of("node") != matcher.forms_of("collocate")
                unlisted = unlisted & ~(matcher.has(side, scope.nodes) & is_pair)
            chosen &= ~unlisted
    return chosen


def _has_class_of_node(matcher: Matcher, listed: pl.DataFrame) -> Mask:
    """An entry for the noun *light* says nothing about the verb."""
    classes, own = broad(matcher.table.rows[KEPT + "pos1"]), broad(listed["pos1"])
    chosen = ~matcher.has("node", listed["node"])
    for name in own.unique():
        rows = matcher.has("node", listed["node"].filter(own.eq_missing(name)))
        chosen |= rows & classes.eq_missing(name).to_numpy() if name else rows
    return chosen


def has_better_reverse(matcher: Matcher, nodes: pl.Series) -> Mask:
    """Of `a b` and `b a`, the more frequent stands for both.

    If they are equally frequent, it is the one that starts with a node of the gold standard, and
    failing that the first in the alphabet.
    """
    node, collocate = (matcher.forms_of(side) for side in PAIR)
    merit = 4 * matcher.table.frequencies() + (node < collocate)
    merit += 2 * matcher.has("node", nodes)
    rows = pl.DataFrame({"a": node, "b": collocate, "merit": merit})
    best = rows.group_by("a", "b").agg(pl.col("merit").max())
    reverse = best.select(a="b", b="a", reverse="merit")
    both = rows.drop("merit").join(best, ["a", "b"], "left", maintain_order="left")
    both = both.join(reverse, ["a", "b"], "left", maintain_order="left")
    return (both["reverse"] > both["merit"]).fill_null(False).to_numpy()
