"""Rows with the same numbers get the same scores, so one of them can stand for all.

In a counted table, most rows are rare pairs that share their signature with a neighbour.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from colloc_tui.counting.pairs import is_first
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.corpora.coding import GOLDEN_RATIO, ranges
from colloc_tui.measures.cells import Columns, Floats

_NEIGHBOURHOOD_BITS = 17
# With more groups for each row, finding them costs more than it saves.
_MOST_GROUPS_PER_ROW = 0.8


@dataclass(frozen=True)
class Groups:
    """Group `i` is `sizes[i]` of `rows`, from `starts[i]` on. With no sizes, each is one row."""

    columns: Columns
    rows: Ints
    starts: Ints | None = None
    sizes: Ints | None = None

    def members(self, groups: Ints) -> Ints:
        if self.starts is None or self.sizes is None:
            return self.rows[groups]
        return self.rows[ranges(self.starts[groups], self.sizes[groups])]

    def for_each_member(self, values: Floats, groups: Ints) -> Floats:
        """The values of these groups, each as often as it has rows."""
        chosen = values.take(groups)
        return chosen if self.sizes is None else np.repeat(chosen, self.sizes.take(groups))


def blocks_of_groups(columns: Columns, rows: Ints, block: int) -> Iterator[Groups]:
    """Every row is in one group, and a block has about `block` groups."""
    done, step = 0, block
    while done < len(rows):
        near = rows[done : done + min(step, 2**_NEIGHBOURHOOD_BITS)]
        groups, count = _grouped(columns, near)
        yield groups
        done += len(near)
        if count > _MOST_GROUPS_PER_ROW * len(near):
            break
        step = block * len(near) // count
    for start in range(done, len(rows), block):
        near = rows[start : start + block]
        yield Groups({name: values.take(near) for name, values in columns.items()}, near)


def _grouped(columns: Columns, rows: Ints) -> tuple[Groups, int]:
    """Sorting by a hash brings equal rows together. A collision merely splits a group."""
    near = {name: values.take(rows) for name, values in columns.items()}
    varying = [v.view(np.uint64) for v in near.values() if not (v == v[0]).all()]
    hashes = np.zeros(len(rows), np.uint64)
    for bits in varying:
        hashes += bits
        hashes *= GOLDEN_RATIO
    hashes &= ~np.uint64(2**_NEIGHBOURHOOD_BITS - 1)
    hashes |= np.arange(len(rows), dtype=np.uint64)
    hashes.sort()
    order = hashes.view(np.int64) & (2**_NEIGHBOURHOOD_BITS - 1)
    first = np.zeros(len(rows), bool)
    first[0] = True
    for bits in varying:
        first |= is_first(bits.take(order))
    starts = np.flatnonzero(first)
    examples = order.take(starts)
    distinct = {name: values.take(examples) for name, values in near.items()}
    sizes = np.diff(starts, append=len(rows))
    return Groups(distinct, rows.take(order), starts, sizes), len(starts)
