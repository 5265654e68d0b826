"""The command `cache`."""

from contextlib import closing
from datetime import datetime
from typing import Any

import polars as pl

from colloc_tui.cache import Cache, Item, total_size
from colloc_tui.cli.output import Output
from colloc_tui.disk import parse_size, written_size
from colloc_tui.views.content import Column, Table, ViewContent

_COLUMNS = (
    Column("kind", "Holds"),
    Column("name", "Of"),
    Column("megabytes", "MB", "count"),
    Column("last_used", "Last used"),
)


def cache(clear: bool, limit: str | None, **options: Any) -> None:
    output = Output.taken_from(options)
    with closing(Cache()) as cache:
        before = total_size(cache.items())
        if limit is not None:
            cache.set_limit(parse_size(limit))
        if clear or limit is not None:
            cache.trim(0 if clear else None)
        items = [item for item in reversed(cache.items()) if item.sizes]
        size = total_size(items)
        notes = [f"Deleted {written_size(before - size)}."] if before > size else []
        if clear and items:
            notes.append("What is left is in use by a running job or an open explorer.")
        notes.append(
            f"{cache.root} holds {written_size(size)}. Above {written_size(cache.limit)}, what "
            "has not been used for longest is deleted."
        )
        if size < sum(total_size([item]) for item in items):
            notes.append("That is less than the sum, as results share their tables.")
    output.write(ViewContent(Table(_frame(items), _COLUMNS), notes=notes))


def _frame(items: list[Item]) -> pl.DataFrame:
    rows = [
        (
            item.note.kind,
            item.note.name,
            -(-total_size([item]) // 10**6),
            f"{datetime.fromtimestamp(item.used):%Y-%m-%d %H:%M}",
        )
        for item in items
    ]
    schema = {column.name: pl.String for column in _COLUMNS} | {"megabytes": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")
