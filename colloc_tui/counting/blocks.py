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
    """For each sentence, its document and its number in that. `share` is in bytes on disk."""

    tokens: Tokens
    documents: Indices
    numbers: Indices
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
        left = Tokens(cut(tokens.units), bounds, tags, arcs, forms)
        return Block(left, self.documents[chosen], self.numbers[chosen], self.share)


class Documents:
    """Follows the documents from block to block.

    `values` are those seen of each attribute, and `chosen` those of the documents that are wanted.
    With `keeps_names`, `names` has each document's file, and its id or title.
    """

    def __init__(self, where: Mapping[str, Sequence[str]], keeps_names: bool = False) -> None:
        self.names, self._keeps_names = [""], keeps_names
        self.values: dict[str, dict[str, str]] = {}
        self.chosen: dict[str, dict[str, str]] = {}
        self._where = {key.lower(): {v.casefold() for v in each} for key, each in where.items()}
        self._open: dict[str, dict[str, str]] = {}  # the attributes of each open element
        self._number, self._is_wanted = 0, False
        self._sentences = 0  # of the last document, so far

    def follow(self, tokens: Tokens, share: int) -> tuple[Block, Mask]:
        """The block, and for each sentence whether `where` chooses its document."""
        wanted = [self._is_wanted, *map(self._enter, tokens.documents)]
        starts = [start.position for start in tokens.documents]
        entered = np.searchsorted(starts, tokens.bounds[:-1], "right")
        firsts = np.append(-self._sentences, np.searchsorted(tokens.bounds[:-1], starts))
        numbers = np.arange(1, len(entered) + 1) - firsts.take(entered)
        block = Block(tokens, self._number + entered, numbers, share)
        self._number, self._is_wanted = self._number + len(starts), wanted[-1]
        self._sentences = len(entered) - int(firsts[-1])
        return block, np.array(wanted).take(entered)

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
        if self._keeps_names:
            named = (own[key] for key in ("id", "xml:id", "title") if own.get(key))
            self.names.append(f"{attributes.get('file', '')} {next(named, '')}".strip())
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
        block, chosen = documents.follow(tokens, share)
        if options.share < 1:
            chosen &= _draws(sentences, len(chosen)) < options.share
        sentences += len(chosen)
        yield block.with_sentences(chosen)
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
