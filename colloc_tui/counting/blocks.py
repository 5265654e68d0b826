"""A corpus's tokens in order, with their documents, less the sentences that a subcorpus lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.reading import CorpusReader, Extras, ShardReader
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask
from colloc_tui.formats.corpora.tokens import Arcs, DocumentStart, Tokens
from colloc_tui.work import parallel_map

_MOST_VALUES = 1000  # that are remembered of each attribute


@dataclass(frozen=True)
class Block:
    """`documents` numbers each sentence's document. `share` is in bytes on disk."""

    tokens: Tokens
    documents: Indices
    share: int = 0

    def with_sentences(self, chosen: Mask) -> "Block":
        if chosen.all():
            return self
        tokens, sizes = self.tokens, np.diff(self.tokens.bounds)
        kept = np.repeat(chosen, sizes)
        places = np.flatnonzero(kept)

        def cut(column: Coded) -> Coded:
            codes = column.codes.take(places)
            used = np.bincount(codes, minlength=len(column.words)) > 0
            return Coded(column.words.filter(used), (np.cumsum(used) - 1).take(codes))

        arcs = tokens.arcs
        if arcs:
            some, new = np.flatnonzero(kept.take(arcs.heads)), np.cumsum(kept) - 1
            heads, dependents = new[arcs.heads[some]], new[arcs.dependents[some]]
            arcs = Arcs(heads, dependents, arcs.relations[some])
        bounds = np.append(0, np.cumsum(sizes[chosen]))
        tags, forms = (column and cut(column) for column in (tokens.tags, tokens.forms))
        return Block(
            Tokens(cut(tokens.units), bounds, tags, arcs, forms), self.documents[chosen], self.share
        )


class Documents:
    """Follows the documents from block to block.

    `values` are those seen of each attribute, and `chosen` those of the documents that are wanted.
    """

    def __init__(self, where: Mapping[str, Sequence[str]]) -> None:
        self.values: dict[str, dict[str, str]] = {}
        self.chosen: dict[str, dict[str, str]] = {}
        self._where = {key.lower(): {v.casefold() for v in each} for key, each in where.items()}
        self._open: dict[str, dict[str, str]] = {}  # the attributes of each open element
        self._number, self._is_wanted = 0, False

    def follow(self, tokens: Tokens) -> tuple[Indices, Mask]:
        """For each sentence: the number of its document, and whether `where` chooses that."""
        wanted = [self._is_wanted, *map(self._enter, tokens.documents)]
        starts = [start.position for start in tokens.documents]
        entered = np.searchsorted(starts, tokens.bounds[:-1], "right")
        numbers = self._number + entered
        self._number, self._is_wanted = self._number + len(starts), wanted[-1]
        return numbers, np.array(wanted).take(entered)

    def refuse_unseen(self, attribute: str, values: Sequence[str] = ()) -> None:
        if attribute.lower() not in self.values:
            raise InputError.unknown("attribute of documents", attribute, self.values)
        seen = self.values[attribute.lower()]
        for value in values:
            if value.casefold() not in seen:
                raise InputError.unknown(attribute, value, list(seen.values())[:30])

    def _enter(self, start: DocumentStart) -> bool:
        # A new element ends those that were opened within the last of its kind.
        elements = list(self._open)
        outer = elements[: elements.index(start.element)] if start.element in elements else elements
        own = {key.lower(): value.strip() for key, value in start.attributes.items()}
        self._open = {element: self._open[element] for element in outer} | {start.element: own}
        for key, value in own.items():
            seen = self.values.setdefault(key, {})
            if len(seen) < _MOST_VALUES or value.casefold() in self._where.get(key, ()):
                seen.setdefault(value.casefold(), value)
        attributes = {key: value for each in self._open.values() for key, value in each.items()}
        if any(attributes.get(key, "").casefold() not in each for key, each in self._where.items()):
            return False
        for key, value in attributes.items():
            if len(seen := self.chosen.setdefault(key, {})) < _MOST_VALUES:
                seen.setdefault(value.casefold(), value)
        return True


def read_blocks(
    reader: CorpusReader, options: CountingOptions, documents: Documents, forms: bool
) -> Iterator[Block]:
    shards = reader.shards(Extras(forms, documents=True))
    sentences = 0
    for tokens, share in parallel_map(_read_shard, shards, reader.cluster):
        numbers, chosen = documents.follow(tokens)
        if options.share < 1:
            chosen &= _draws(sentences, len(chosen)) < options.share
        sentences += len(chosen)
        yield Block(tokens, numbers, share).with_sentences(chosen)
    for attribute, values in options.where.items():
        documents.refuse_unseen(attribute, values)


def _draws(first: int, size: int) -> np.ndarray:
    """A number from 0 to 1 for each sentence, by its place in the corpus alone.

    So a smaller sample lies within every larger one, however the files are cut into shards.
    """
    stream = np.random.PCG64(0)
    stream.advance(first)
    return stream.random_raw(size) / 2**64


def _read_shard(shard: ShardReader) -> tuple[Tokens, int]:
    (tokens,) = shard.blocks()
    assert isinstance(tokens, Tokens)
    return tokens, shard.share
