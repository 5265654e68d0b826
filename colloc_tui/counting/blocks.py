"""A corpus's tokens in order, with their documents, less the sentences that a subcorpus lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.shards import Shard
from colloc_tui.formats.corpora.tokens import Arcs, DocumentStart, Tokens
from colloc_tui.work import Cluster, parallel_map

_FILE = ""  # the element of a document that is a file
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
            return Coded(column.words, column.codes.take(places))

        arcs = tokens.arcs
        if arcs:
            some, new = np.flatnonzero(kept.take(arcs.heads)), np.cumsum(kept) - 1
            relations = Coded(arcs.relations.words, arcs.relations.codes.take(some))
            arcs = Arcs(
                new.take(arcs.heads.take(some)), new.take(arcs.dependents.take(some)), relations
            )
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
    corpus: Corpus,
    options: CountingOptions,
    documents: Documents,
    shard_bytes: int,
    forms: bool,
    cluster: Cluster | None = None,
) -> Iterator[Block]:
    # Tasks travel without the list of files, which may be long.
    read = partial(_read_shard, replace(corpus, files=()), shard_bytes, forms)
    shards = corpus.cutter(shard_bytes).shards(corpus.files)
    sentences = 0
    for tokens, share in parallel_map(read, shards, cluster):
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


def _read_shard(corpus: Corpus, size: int, forms: bool, shard: Shard) -> tuple[Tokens, int]:
    parts = []
    parse = partial(corpus.tokens, forms=forms, documents=True)
    for piece, tokens in corpus.cutter(size).read_apart(shard, parse):
        opening = (DocumentStart(0, _FILE, {"file": piece.path.name}),) if piece.opens_file else ()
        parts.append(replace(tokens, documents=(*opening, *tokens.documents)))
    return joined(parts), sum(piece.share for piece in shard)


def joined(parts: Sequence[Tokens]) -> Tokens:
    """One after the other. A word may then have several codes."""
    if len(parts) == 1:
        return parts[0]
    starts = np.cumsum([0, *(len(part.units.codes) for part in parts)]).tolist()
    placed = list(zip(parts, starts, strict=False))
    nothing = np.zeros(0, np.intp)

    def shifted(arrays: Sequence[tuple[Indices, int]]) -> Indices:
        return np.concatenate([nothing, *(values + start for values, start in arrays)])

    def column(columns: Sequence[Coded]) -> Coded:
        firsts = np.cumsum([0, *(len(each.words) for each in columns)]).tolist()
        words = pl.concat(
            [pl.Series(dtype=pl.String), *(each.words for each in columns)], rechunk=True
        )
        return Coded(
            words, shifted([(c.codes, at) for c, at in zip(columns, firsts, strict=False)])
        )

    arcs, parsed = None, [(part.arcs, start) for part, start in placed if part.arcs]
    if parsed:
        heads = shifted([(each.heads, start) for each, start in parsed])
        dependents = shifted([(each.dependents, start) for each, start in parsed])
        arcs = Arcs(heads, dependents, column([each.relations for each, _ in parsed]))
    untagged = (Coded(pl.Series([""]), np.zeros_like(part.units.codes)) for part in parts)
    tags = [part.tags or blank for part, blank in zip(parts, untagged, strict=True)]
    return Tokens(
        column([part.units for part in parts]),
        np.append(0, shifted([(part.bounds[1:], start) for part, start in placed])),
        column(tags) if any(part.tags for part in parts) else None,
        arcs,
        column([p.forms or p.units for p in parts]) if any(p.forms for p in parts) else None,
        tuple(replace(d, position=d.position + at) for part, at in placed for d in part.documents),
    )
