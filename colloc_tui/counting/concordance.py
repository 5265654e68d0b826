"""The corpus lines behind a pair: one for each co-occurrence that `f` counts."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from colloc_tui.counting.contexts import Context
from colloc_tui.counting.index import CorpusIndex
from colloc_tui.counting.occurrences import Occurrences
from colloc_tui.counting.relations import found_in, relation_names
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Indices, ranges
from colloc_tui.work import checkpoint, parallel_map

# Text that is not split into sentences is cut this many tokens before and after the pair.
REACH = 150
_CUT = "…"
_SORTED_BY = 5  # tokens
_GOOD_LENGTH = 15  # of an example, in tokens


@dataclass(frozen=True)
class Line:
    """A sentence, and the positions of the two words in it."""

    source: str
    tokens: list[str]
    node: int
    collocate: int


@dataclass(frozen=True)
class Lines:
    """The positions of the two words in the corpus. The text is read only for those in sight.

    If they are not `complete`, the search stopped early, and there may be more.
    """

    index: CorpusIndex
    nodes: Indices
    collocates: Indices
    complete: bool = True

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, some: slice | Indices) -> "Lines":
        return replace(self, nodes=self.nodes[some], collocates=self.collocates[some])

    def _sentences(self) -> tuple[Indices, Indices, Indices]:
        """The sentence of each line, where it starts, and where it ends."""
        bounds = self.index.bounds
        sentences = np.searchsorted(bounds, self.nodes, "right") - 1
        return sentences, bounds.take(sentences), bounds.take(sentences + 1)

    def read(self) -> list[Line]:
        (sentences, starts, ends), forms = self._sentences(), self.index.forms
        firsts = np.maximum(np.minimum(self.nodes, self.collocates) - REACH, starts)
        stops = np.minimum(np.maximum(self.nodes, self.collocates) + REACH + 1, ends)
        tokens = forms.words.gather(forms.codes.take(ranges(firsts, stops - firsts))).to_list()
        cuts = np.append(0, np.cumsum(stops - firsts))
        for place in np.append(cuts[:-1][firsts > starts], cuts[1:][stops < ends] - 1):
            tokens[place] = _CUT
        texts = (tokens[first:stop] for first, stop in pairwise(cuts.tolist()))
        places = (self.nodes - firsts).tolist(), (self.collocates - firsts).tolist()
        return list(map(Line, self.index.sources(sentences), texts, *places))

    def sorted_by(self, side: str) -> "Lines":
        """By the words to the `left` or `right` of the node, from the nearest outwards."""
        (_, starts, ends), forms = self._sentences(), self.index.forms
        keys = {}
        for distance in range(1, _SORTED_BY + 1):
            places = self.nodes + (-distance if side == "left" else distance)
            words = forms.words.gather(forms.codes.take(places, mode="clip")).str.to_lowercase()
            keys[str(distance)] = words.set(pl.Series((places < starts) | (places >= ends)), "")
        order = pl.DataFrame(keys).with_row_index().sort(list(keys), maintain_order=True)
        return self[order["index"].to_numpy().astype(np.intp)]

    def examples(self, most: int) -> "Lines":
        """Sentences that are long enough to show the use, and short enough to print."""
        sentences, starts, ends = self._sentences()
        distinct = np.unique(sentences, return_index=True)[1]
        costs = abs(ends - starts - _GOOD_LENGTH) + 2 * abs(self.nodes - self.collocates)
        return self[distinct[np.argsort(costs[distinct], kind="stable")[:most]]]


def find_lines(
    index: CorpusIndex,
    node: range,
    collocate: range,
    context: Context,
    relation: str = "",
    enough: int | None = None,
) -> Lines:
    """In the order of the corpus: of one `relation` or side, or else of the whole context.

    The search stops once it has `enough` lines.
    """
    is_node, is_collocate = index.mask(node), index.mask(collocate)
    names = relation_names(index, context)
    if relation and relation not in names:
        raise InputError.unknown("relation", relation, [n for n in names if n not in ("", "_of")])
    fewer, more = sorted(map(index.sentences_of, (node, collocate)), key=len)

    def search(batch: Indices) -> tuple[Indices, int]:
        shared = batch[more.take(np.searchsorted(more, batch), mode="clip") == batch]
        excerpt = index.excerpt(shared)
        if relation:
            found = found_in(index, excerpt, context, is_node, is_collocate)
            places = np.array(found[:2])[:, found.relations == names.index(relation)]
        else:
            own = Occurrences(excerpt.tokens, excerpt.words, context, index.annotation, is_node)
            places = np.array(own.of(node, is_collocate))
        return excerpt.places.take(places[:, np.lexsort(places[::-1])]), len(batch)

    parts, searched, size = [np.zeros((2, 0), np.intp)], 0, 0
    # A search that may stop early gains nothing from working ahead.
    for places, sentences in (map if enough else parallel_map)(search, index.batches(fewer)):
        parts.append(places)
        searched, size = searched + sentences, size + places.shape[1]
        checkpoint(searched / len(fewer))
        if enough and size >= enough:
            break
    nodes, collocates = np.concatenate(parts, axis=1)
    return Lines(index, nodes, collocates, searched == len(fewer))
