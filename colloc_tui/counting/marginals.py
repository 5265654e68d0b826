"""f2 and N of each relation, for counting one word on the spot. They are kept with the index."""

import io
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from colloc_tui.atomic import writing
from colloc_tui.counting.contexts import Context
from colloc_tui.counting.index import CorpusIndex
from colloc_tui.counting.pairs import Numbers, Packing, Pairs
from colloc_tui.counting.sentences import distinct_words
from colloc_tui.counting.syntax import both_ways
from colloc_tui.formats.corpora.coding import Indices
from colloc_tui.keys import digest_of
from colloc_tui.work import checkpoint, parallel_map

_PACKING = Packing(32, 0)  # a relation and a word


@dataclass(frozen=True)
class Marginals:
    """`keys` are relations and words, in order. A context without a parse has one relation, 0."""

    keys: Numbers
    counts: Numbers

    def of(self, relations: Indices, words: Indices) -> Numbers:
        """For words that do occur in these relations."""
        return self.counts.take(np.searchsorted(self.keys, _PACKING.keys(relations, words)))

    def totals(self, relations: Indices) -> Numbers:
        sums = np.bincount(_PACKING.nodes(self.keys), self.counts)
        return sums.astype(np.int64).take(relations)


def marginals(index: CorpusIndex, context: Context, classes: tuple[str, ...]) -> Marginals:
    """How often each word of these classes could be a collocate: in tokens, sentences or arcs."""
    if context.span and not classes:
        return Marginals(np.arange(len(index.words)), index.frequencies)
    kind = "arcs" if context.is_syntactic else "sentences" if context.is_sentence else "tokens"
    return _kept(index, kind, classes)


@lru_cache(4)
def _kept(index: CorpusIndex, kind: str, classes: tuple[str, ...]) -> Marginals:
    path = index.folder / f"{digest_of(kind, classes)}.marginals"
    try:
        frame = pl.read_ipc(path.read_bytes())
    except (OSError, pl.exceptions.PolarsError):
        pairs, packed = _counted(index, kind, classes), io.BytesIO()
        frame = pl.DataFrame({"key": pairs.keys, "count": pairs.counts.astype(np.int64)})
        frame.write_ipc(packed)
        with writing(path) as file:
            file.write(packed.getbuffer())
    return Marginals(frame["key"].to_numpy(), frame["count"].to_numpy())


def _counted(index: CorpusIndex, kind: str, classes: tuple[str, ...]) -> Pairs:
    def count(sentences: Indices) -> tuple[Pairs, int]:
        excerpt = index.excerpt(sentences)
        tokens, words = excerpt.tokens, excerpt.words.codes_in(classes)
        if kind == "sentences":
            words = distinct_words(words, tokens.bounds, len(index.words).bit_length())[0]
        relations = np.zeros_like(words)
        if kind == "arcs" and (arcs := tokens.arcs):
            words = words.take(both_ways(arcs.heads, arcs.dependents)[1])
            relations = np.append(arcs.relations.codes, arcs.relations.codes + len(index.relations))
        return Pairs.counted(_PACKING, _PACKING.keys(relations, words)), int(sentences[-1])

    parts: list[Pairs] = []
    for pairs, last in parallel_map(count, index.batches()):
        parts.append(pairs)
        if sum(map(len, parts[1:])) > max(len(parts[0]), 1 << 22):
            parts.append(Pairs.joined(parts))
        checkpoint(last / len(index.bounds))
    return Pairs.joined(parts)
