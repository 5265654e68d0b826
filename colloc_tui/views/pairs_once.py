"""A list without nodes has *strong tea* and *tea strong*. It shows whichever ranks higher."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.formats.candidates import CLASSES, KEPT, PAIR, Candidates
from colloc_tui.measures.cells import Floats


def twins(table: Candidates) -> tuple[Ints, Ints]:
    """The rows that are each other's reverse: the earlier of each two, and the later."""
    first, second = (table.rows[side].to_numpy().astype(np.int64) for side in PAIR)
    if table.by_class:
        classes = pl.concat([table.rows[KEPT + name] for name in CLASSES]).fill_null("")
        codes = classes.rank("dense").to_numpy().reshape(2, -1)
        first, second = np.stack([first, second]) * (int(codes.max()) + 1) + codes
    keys = np.minimum(first, second) << 32 | np.maximum(first, second)
    order = pl.Series(keys).arg_sort().to_numpy().astype(np.int64)
    places = np.flatnonzero(np.diff(keys.take(order)) == 0)
    one, other = order.take(places), order.take(places + 1)
    return np.minimum(one, other), np.maximum(one, other)


def without_worse_twins(chosen: Mask, keys: Floats, earlier: Ints, later: Ints) -> Mask:
    """A low key ranks high. Of equals, the earlier row stays."""
    both = chosen.take(earlier) & chosen.take(later)
    earlier, later = earlier[both], later[both]
    later_wins = (keys.take(later) < keys.take(earlier)) | np.isnan(keys.take(earlier))
    left = chosen.copy()
    left[np.where(later_wins, earlier, later)] = False
    return left
