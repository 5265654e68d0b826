"""Storing a table of candidates."""

import msgspec

from colloc_tui.formats.candidates import Candidates
from colloc_tui.store.data import DataFiles
from colloc_tui.store.layout import storable
from colloc_tui.store.manifest import StoredTable


def described(receipt: StoredTable, table: Candidates) -> StoredTable:
    origin = table.origin
    return msgspec.structs.replace(
        receipt,
        rows=len(table),
        columns=table.rows.columns,
        notes=list(table.notes),
        by_class=table.by_class,
        is_symmetric=table.is_symmetric,
        language=table.language,
        rare=table.rare,
        origin=origin and msgspec.structs.replace(origin, facts=storable(origin.facts)),
    )


def store_table(data: DataFiles, receipt: StoredTable, table: Candidates) -> StoredTable:
    files = data.write_table(receipt.key, table)
    stored = msgspec.structs.replace(described(receipt, table), files=files)
    data.write_receipt(stored.key, stored, files)
    return stored
