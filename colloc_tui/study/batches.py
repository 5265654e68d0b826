"""A table as the tasks of a build see it: a batch of rows at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from colloc_tui.formats.candidates import Candidates
from colloc_tui.store.data import DataFiles, batches_of
from colloc_tui.store.manifest import StoredTable
from colloc_tui.work import checkpoint


@dataclass(frozen=True)
class TableBatches:
    """Yields each batch with the position of its first row. They all have the same `words`.

    A table that is one batch stays in memory as `whole`. Any other is read at each pass.
    """

    data: DataFiles
    stored: StoredTable
    without: Collection[str]
    whole: Candidates | None

    @classmethod
    def of(
        cls,
        data: DataFiles,
        stored: StoredTable,
        loaded: Candidates | None,
        without: Collection[str],
        at_once: bool = False,
    ) -> "TableBatches":
        if loaded is not None:
            loaded = replace(loaded, rows=loaded.rows.drop(without, strict=False))
        elif at_once or len(batches_of(stored)) == 1:
            loaded = data.read_table(stored, without)
        return cls(data, stored, without, loaded)

    def __iter__(self) -> Iterator[tuple[int, Candidates]]:
        if self.whole is not None:
            yield 0, self.whole
            return
        start = 0
        for parts in batches_of(self.stored):
            checkpoint()
            yield start, self.data.read_table(self.stored, self.without, parts)
            start += sum(part.rows for part in parts)
