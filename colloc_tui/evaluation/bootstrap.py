"""A paired bootstrap of AP50. Node words are resampled, as their candidates are not independent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranking import Ints, Ranking
from colloc_tui.evaluation.significance import ALPHA
from colloc_tui.measures.cells import Floats
from colloc_tui.work import checkpoint

LEAST_NODES = 10
_BATCH = 100


class Estimate(NamedTuple):
    low: float
    high: float
    p: float


class Bootstrap:
    """Every measure meets the same resamples, which is what pairs them.

    `node` numbers each row's node, and `gold_sizes` counts each node's true pairs, found or not.
    """

    def __init__(
        self, node: Ints, gold_sizes: Ints, labels: Labels, replicates: int, seed: int
    ) -> None:
        self.rows = slice(None) if labels.design == "complete" else labels.rows
        self.node, self.gold_sizes = node, gold_sizes
        self.true_rows = labels.rows[labels.true]
        self.replicates, self.seed = replicates, seed
        self.informative_nodes = len(np.unique(node[self.true_rows]))

    def ap50(self, keys: Floats) -> Floats:
        """The AP50 of each resample. Candidates are counted per node and place, not resorted."""
        from scipy.sparse import csr_array

        groups, group = np.unique(keys[self.true_rows], return_inverse=True)
        nodes = len(self.gold_sizes)

        def by_node(places: Ints, node: Ints, height: int) -> csr_array:
            return csr_array((np.ones(len(node)), (places, node)), shape=(height, nodes))

        true = by_node(group, self.node[self.true_rows], len(groups))
        needed = max(self._groups_needed(true @ w, self.gold_sizes @ w) for w in self._resamples())
        groups, true = groups[:needed], true[:needed]

        keys, node = keys[self.rows], self.node[self.rows]
        if not np.isnan(groups[-1]):
            relevant = np.flatnonzero(keys <= groups[-1])
            keys, node = keys[relevant], node[relevant]
        # Even places lie just above a group of true candidates, and odd ones tie with it.
        index = np.searchsorted(groups, keys)
        places = by_node(2 * index + (np.isnan(keys) | (groups[index] == keys)), node, 2 * needed)
        counts = places.toarray() if places.nnz > 2 * needed * nodes / 10 else places

        figures = []
        for weights in self._resamples():
            checkpoint()
            drawn = np.ascontiguousarray((counts @ weights).T, np.int64)
            trues = np.ascontiguousarray((true @ weights).T, np.int64)
            for row, true_counts, size in zip(drawn, trues, self.gold_sizes @ weights, strict=True):
                above, tied = np.cumsum(row)[::2], row[1::2]
                figures.append(Ranking(above, tied, true_counts, tied, 0, int(size)).ap50)
        return np.array(figures)

    def estimate(self, value: float, resampled: Floats) -> Estimate:
        """An interval and a test against 0, from the bootstrap's standard error and Student's t.

        Unlike counted tails, that p has no floor at 1/replicates for Holm's correction to lift.
        """
        from scipy.special import stdtr, stdtrit

        freedom = self.informative_nodes - 1
        error = float(np.nanstd(resampled, ddof=1) * np.sqrt(1 + 1 / freedom))
        margin = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
        p = float(2 * stdtr(freedom, -abs(value) / error)) if error else float(value == 0)
        return Estimate(value - margin, value + margin, p)

    def _resamples(self) -> Iterator[Floats]:
        """Batches of how often each node (a row) is drawn in each resample (a column)."""
        random = np.random.default_rng(self.seed)
        nodes = len(self.gold_sizes)
        for start in range(0, self.replicates, _BATCH):
            draws = random.integers(nodes, size=(min(_BATCH, self.replicates - start), nodes))
            counts = [np.bincount(row, minlength=nodes) for row in draws]
            yield np.column_stack(counts).astype(float)

    @staticmethod
    def _groups_needed(true: Floats, gold_sizes: Floats) -> int:
        """Candidates below the last resample's 50% recall cannot change any AP50."""
        short = np.cumsum(true, axis=0) < gold_sizes / 2
        return int(min(short.sum(axis=0).max() + 1, len(true)))
