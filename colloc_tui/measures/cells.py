"""The contingency tables of many candidates, in the notation of Evert (2008)."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_tui.formats.candidates import NODE_F, Candidates

Floats = NDArray[np.float64]
Columns = Mapping[str, NDArray[Any]]


class Cells:
    """What a measure is computed from: float64 arrays with a number for each candidate.

    `O11` counts the node with the collocate, `O12` the node with other words, `O21` the collocate
    with other nodes, and `O22` the rest. `R1` and `R2` are the row sums (`R1` is f1), `C1` and `C2`
    the column sums (`C1` is f2), and `N` is the total. `E11` to `E22` are what chance would give.

    `columns` has the arrays `f`, `f1`, `f2` and `N`. They may be a part of a table, and
    `table_size` is the number of rows of all of it.

    A Python function gets a whole `table`. It can read its words as `node` and `collocate`.
    """

    O11: Floats
    O12: Floats
    O21: Floats
    O22: Floats
    R1: Floats
    R2: Floats
    C1: Floats
    C2: Floats
    N: Floats
    E11: Floats
    E12: Floats
    E21: Floats
    E22: Floats
    # N·(O11 − E11) as a difference of whole numbers, which loses no digits.
    det: Floats
    # O11 − E11, which is also O22 − E22, E12 − O12 and E21 − O21.
    excess: Floats

    def __init__(self, columns: Columns, table_size: int, table: Candidates | None = None) -> None:
        self._columns, self._table = columns, table
        self.table_size = table_size
        self.size = len(next(iter(columns.values()), ()))

    @property
    def node(self) -> NDArray[np.object_]:
        return self._words("node")

    @property
    def collocate(self) -> NDArray[np.object_]:
        return self._words("collocate")

    def _words(self, side: str) -> NDArray[np.object_]:
        assert self._table is not None
        return self._table.words.to_numpy().take(self._table.rows[side].to_numpy())

    def column(self, name: str) -> Floats:
        """A column by its `name`: a count such as `"f"`, or a table's own `"score:NAME"`."""
        return np.asarray(self._columns[name], dtype=np.float64)

    def node_frequency(self) -> Floats:
        """How often the node occurs. In a span, R1 counts the tokens around it instead."""
        return self.column(NODE_F) if NODE_F in self._columns else self.R1

    # Not `cached_property`: before Python 3.12, that holds one lock across all threads.
    def __getattr__(self, name: str) -> Floats:
        if name not in _DERIVED:
            raise AttributeError(name)
        value = self.__dict__[name] = _DERIVED[name](self)
        return value


_DERIVED: dict[str, Callable[[Cells], Floats]] = {
    "O11": lambda c: c.column("f"),
    "R1": lambda c: c.column("f1"),
    "C1": lambda c: c.column("f2"),
    "N": lambda c: c.column("N"),
    "R2": lambda c: c.N - c.R1,
    "C2": lambda c: c.N - c.C1,
    "O12": lambda c: c.R1 - c.O11,
    "O21": lambda c: c.C1 - c.O11,
    "O22": lambda c: c.R2 - c.O21,
    "E11": lambda c: c.R1 * c.C1 / c.N,
    "E12": lambda c: c.R1 * c.C2 / c.N,
    "E21": lambda c: c.R2 * c.C1 / c.N,
    "E22": lambda c: c.R2 * c.C2 / c.N,
    "det": lambda c: c.O11 * c.O22 - c.O12 * c.O21,
    "excess": lambda c: c.det / c.N,
}
