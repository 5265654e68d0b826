"""Counting one word's collocates on the spot, relation by relation."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.counting.concordance import Lines
from colloc_tui.counting.contexts import Context
from colloc_tui.counting.details import usual_phrases
from colloc_tui.counting.index import CorpusIndex
from colloc_tui.counting.marginals import marginals
from colloc_tui.counting.pairs import in_order, is_first
from colloc_tui.counting.relations import found_in, relation_names
from colloc_tui.formats.candidates import NODE_F
from colloc_tui.formats.corpora.coding import Indices
from colloc_tui.work import checkpoint, parallel_map

# A word with more sentences has its wordings and examples from each pair's first in each batch.
_MOST_KEPT_WHOLE = 200_000


@dataclass(frozen=True)
class WordCounts:
    """`rows` has `relation node collocate f f1 f2 N phrase`, with the index's codes for words.

    `uses` are co-occurrences, and `row_of_use` says of which row. They are in the order of those.
    """

    rows: pl.DataFrame
    uses: Lines
    row_of_use: Indices

    def uses_of(self, row: int) -> Lines:
        return self.uses[slice(*np.searchsorted(self.row_of_use, [row, row + 1]))]


def count_word(index: CorpusIndex, word: range, context: Context) -> WordCounts:
    """With every collocate, also those that no list has. `word` has some codes of the index."""
    is_node, every = index.mask(word), np.ones(len(index.words), bool)
    sentences = index.sentences_of(word)

    def count(batch: Indices) -> tuple[pl.DataFrame, int]:
        """A row for each co-occurrence that is kept, whose `f` stands for those that are not."""
        excerpt = index.excerpt(batch)
        nodes, collocates, relations = found_in(index, excerpt, context, is_node, every)
        groups = relations * len(word) + excerpt.words.codes.take(nodes) - word.start
        keys = groups << 32 | excerpt.words.codes_in(context.collocate_classes).take(collocates)
        keys, nodes, collocates = in_order(keys, nodes, collocates)
        firsts = np.flatnonzero(is_first(keys))
        f = np.zeros(len(keys), np.int64)
        f[firsts] = np.diff(firsts, append=len(keys))
        kept = firsts if len(sentences) > _MOST_KEPT_WHOLE else np.arange(len(keys))
        ends = excerpt.places.take([nodes[kept], collocates[kept]])
        columns = {"key": keys[kept], "f": f[kept], "node": ends[0], "collocate": ends[1]}
        return pl.DataFrame(columns), len(batch)

    parts, done = [], 0
    for part, size in parallel_map(count, index.batches(sentences)):
        parts.append(part)
        done += size
        checkpoint(done / len(sentences))
    uses = pl.concat(parts).sort("key", maintain_order=True)
    keys, f, nodes, collocates = (column.to_numpy() for column in uses)
    is_new = is_first(keys)
    firsts, row_of_use = np.flatnonzero(is_new), np.cumsum(is_new) - 1
    f = np.add.reduceat(f, firsts) if len(firsts) else f
    rows = _signatures(index, word, context, keys.take(firsts), f)
    ends = np.minimum(nodes, collocates), np.maximum(nodes, collocates)
    rows = rows.with_columns(phrase=usual_phrases(index.forms, row_of_use, *ends))
    return WordCounts(rows, Lines(index, nodes, collocates), row_of_use)


def _signatures(
    index: CorpusIndex, word: range, context: Context, keys: Indices, f: Indices
) -> pl.DataFrame:
    groups, collocates = keys >> 32, keys & 0xFFFFFFFF
    relations, nodes = groups // len(word), groups % len(word) + word.start
    nowhere = np.zeros_like(relations)
    of_collocates = marginals(index, context, context.collocate_classes)
    columns = {
        "relation": pl.Series(relation_names(index, context)).gather(relations),
        "node": nodes,
        "collocate": collocates,
        "f": f,
        # As every collocate is counted, a node's f add up to its f1.
        "f1": np.bincount(groups, f).astype(np.int64).take(groups),
        "f2": of_collocates.of(relations if context.is_syntactic else nowhere, collocates),
    }
    if context.is_syntactic:
        return pl.DataFrame({**columns, "N": of_collocates.totals(relations)})
    of_nodes = marginals(index, context, context.node_classes).of(nowhere, nodes)
    if context.is_sentence:
        return pl.DataFrame({**columns, "f1": of_nodes, "N": nowhere + len(index.bounds) - 1})
    return pl.DataFrame({**columns, "N": nowhere + index.bounds[-1], NODE_F: of_nodes})
