"""Storing counted tables a range of nodes at a time. A build that is killed resumes at a range."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

import msgspec
import numpy as np
import polars as pl

from colloc_tui.counting.counts import Counts, NodeRange
from colloc_tui.counting.first_pass import OnProgress
from colloc_tui.counting.forecast import require_room
from colloc_tui.keys import key_of
from colloc_tui.store.data import DataFiles
from colloc_tui.store.manifest import Checksums, StoredPart, StoredTable
from colloc_tui.store.writer import Writer
from colloc_tui.study.survey import packed_union, union

# In a stored table. Rare pairs take less, as their frequencies repeat.
BYTES_A_ROW = 4


class Piece(msgspec.Struct):
    """What some nodes give of one table. `used` has a bit for each word of the corpus."""

    used: bytes
    parts: list[StoredPart] = []
    files: Checksums = {}
    columns: list[str] = []
    rare: int = 0
    changes: dict[str, int] = {}

    def extend(self, other: "Piece") -> None:
        self.used = packed_union([self.used, other.used])
        self.parts += other.parts
        self.files |= other.files
        self.columns = other.columns
        self.rare += other.rare
        self.changes = dict(Counter(self.changes) + Counter(other.changes))


def store_in_parts(
    counts: Counts, unwritten: Mapping[str, StoredTable], writer: Writer, report: OnProgress
) -> dict[str, StoredTable]:
    data, maker = writer.data, counts.maker
    keys = {context: table.key for context, table in unwritten.items()}
    require_room(counts, list(keys), writer.folder, BYTES_A_ROW, done=writer.unlisted_bytes())
    whole: dict[str, Piece] = {}
    for pieces in counts.map(partial(_store_range, data, keys, writer.fresh), list(keys), report):
        _add(whole, pieces)
    tables = {}
    for context, piece in whole.items():
        words, codes = maker.words_and_codes(union([piece.used], len(maker.words)))
        frames = {"words": pl.DataFrame({"word": words}), "codes": pl.DataFrame({"code": codes})}
        traits = maker.holding(context, words, pl.DataFrame(), piece.rare, Counter(piece.changes))
        table = tables[context] = msgspec.structs.replace(
            unwritten[context].describing(traits),
            rows=sum(part.rows for part in piece.parts),
            columns=piece.columns,
            parts=piece.parts,
            files=piece.files | data.write(keys[context], **frames),
        )
        data.record_step(table.key, table, table.files)
    return tables


def _store_range(
    data: DataFiles, keys: Mapping[str, str], fresh: bool, some: NodeRange
) -> dict[str, Piece]:
    ends = some.nodes.start, some.nodes.stop
    key = key_of([keys[context] for context in some.contexts], ends)
    record = None if fresh else data.read_step(key, dict[str, Piece])
    if record and data.are_whole(record.files):
        return record.outcome
    pieces: dict[str, Piece] = {}
    for context, part in some.parts():
        number = len(pieces[context].parts) if context in pieces else 0
        stored = StoredPart(key_of(keys[context], ends, number), part.rows.height)
        used = np.packbits(part.used_words(len(some.maker.words))).tobytes()
        files = data.write(stored.key, candidates=part.rows)
        piece = Piece(used, [stored], files, part.rows.columns, part.rare, dict(part.changes))
        _add(pieces, {context: piece})
    files = {name: checksum for piece in pieces.values() for name, checksum in piece.files.items()}
    data.record_step(key, pieces, files)
    return pieces


def _add(sums: dict[str, Piece], pieces: Mapping[str, Piece]) -> None:
    for context, piece in pieces.items():
        if context in sums:
            sums[context].extend(piece)
        else:
            sums[context] = piece
