"""A whole corpus on disk, laid out so that the pairs of any range of nodes can be counted alone."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from colloc_tui.atomic import unwritable
from colloc_tui.counting.blocks import Block
from colloc_tui.counting.first_pass import OnProgress
from colloc_tui.counting.job import Job, PairSource, map_shards
from colloc_tui.counting.pairs import Pairs
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.counting.tally import ContextGroup, Tally
from colloc_tui.counting.token_files import Parsed
from colloc_tui.formats.corpora.coding import Mask

BYTES_A_TOKEN, BYTES_AN_ARC = 5, 20  # for each group, about
_WORD_FIELDS = ("nodes", "collocates")


@dataclass(frozen=True)
class StoredPairSource:
    """One block's `PairSource` on disk, with corpus-wide word codes. `fields` locate its arrays."""

    kind: type[PairSource]
    file: Path
    fields: dict[str, tuple[str, int, int]]  # the type, offset and length

    def load(self) -> PairSource:
        # Mapped, so that only what a range of nodes touches is read.
        content = np.memmap(self.file, mode="r")
        arrays = {
            name: np.frombuffer(content, kind, length, offset)
            for name, (kind, offset, length) in self.fields.items()
        }
        return self.kind(**arrays)


def store_pair_sources(
    reader: CorpusReader, job: Job, words: pl.Series, folder: Path, report: OnProgress
) -> dict[ContextGroup, list[StoredPairSource]]:
    """`words` are the corpus's, sorted."""
    stored: dict[ContextGroup, list[StoredPairSource]] = {group: [] for group in job.groups}
    store, done = partial(_store_shard, job, words, folder), 0
    for sources, share in map_shards(reader, job.options, lambda: store):
        for group, source in sources:
            stored[group].append(source)
        done += share
        report(reader.fraction(done), 0)
    return stored


def _store_shard(
    job: Job, words: pl.Series, folder: Path, blocks: Iterator[Parsed | Block]
) -> list[tuple[ContextGroup, StoredPairSource]]:
    stored = []
    for block in map(job.prepared, blocks):
        codes = words.search_sorted(block.tally.words).to_numpy()
        for group, source in block.sources:
            if len(source.nodes):
                file = folder / secrets.token_hex(8)
                stored.append((group, _store(source, codes, file)))
    return stored


def _store(source: PairSource, codes: np.ndarray, path: Path) -> StoredPairSource:
    fields: dict[str, tuple[str, int, int]] = {}
    try:
        with path.open("xb") as file:
            for name, values in vars(source).items():
                if name == "collocates" and values is source.nodes:
                    fields[name] = fields["nodes"]
                    continue
                if name in _WORD_FIELDS:
                    values = codes.take(values)
                elif name in ("counts", "layers"):
                    values = values.astype(np.min_scalar_type(values.max()))
                fields[name] = values.dtype.str, file.tell(), len(values)
                file.writelines([values.data, bytes(-values.nbytes % 8)])
    except OSError as error:
        raise unwritable(path, error) from error
    return StoredPairSource(type(source), path, fields)


@dataclass(frozen=True)
class RangeCounter:
    """Counts a group from its `sources`, holding at most about `most_pairs` before it adds up."""

    group: ContextGroup
    sources: Sequence[StoredPairSource]
    is_node: Mask
    is_collocate: Mask
    keeps_selves: bool
    most_pairs: int

    def count(self, total: Tally, nodes: range) -> Tally:
        """`total` with the pairs of these nodes, and the f1 of their spans."""
        tally = Tally(total.words, {self.group: []})
        parts, first = tally.pairs[self.group], np.uint32(nodes.start)
        for stored in self.sources:
            source = stored.load()
            # Codes are unsigned, so those below the range wrap round to above it.
            places = np.flatnonzero(source.nodes - first < len(nodes))
            places = places[self.is_node.take(source.nodes.take(places))]
            pairs = source.pairs(tally, self.group, places)
            tally.keep(self.group, pairs, self.is_collocate, self.keeps_selves)
            if sum(map(len, parts[1:])) > self.most_pairs:
                parts.append(Pairs.joined(parts))
        summed = {self.group: [Pairs.joined(parts)]} if parts else {}
        return replace(total, pairs=summed, marginals=total.marginals | tally.marginals)
