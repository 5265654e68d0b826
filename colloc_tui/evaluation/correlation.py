"""How alike the rankings of the measures are."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.measures.cells import Floats

# Measures that correlate at least this well rank all but identically. At 0.99 the paper still
# found measures with very different precision.
NEAR_IDENTICAL = 0.999


def sample_rows(pair_keys: Ints, size: int, seed: int) -> Ints:
    """Random rows in random order. Which pairs are drawn does not depend on the row order."""
    # Not `hashing.mixed`, which has one more step: begun queues of judgements rely on this order.
    mixed = pair_keys.view(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    rows = np.arange(len(mixed))
    if size < len(mixed):
        rows = np.flatnonzero(mixed <= np.partition(mixed, size - 1)[size - 1])
    return rows[np.argsort(mixed[rows], kind="stable")][:size]


def spearman(keys: Floats) -> Floats:
    """Rho between the rows of sort keys. NaN for a measure that ties every candidate."""
    ranks = pl.DataFrame(list(keys)).select(pl.all().rank("average")).to_numpy().T
    centred = ranks - ranks.mean(axis=1, keepdims=True)
    products = centred @ centred.T
    with np.errstate(all="ignore"):
        rho: Floats = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    return np.clip(rho, -1, 1)


def cluster(rho: Floats) -> tuple[list[int], list[list[int]]]:
    """An order that puts alike measures together, and the groups of near-identical ones."""
    from scipy.cluster.hierarchy import fcluster, leaves_list, linkage

    if len(rho) < 2:
        return list(range(len(rho))), []
    distances = 1 - np.nan_to_num(rho[np.triu_indices(len(rho), 1)])
    tree = linkage(distances, "complete", optimal_ordering=True)
    order = [int(leaf) for leaf in leaves_list(tree)]
    groups: dict[int, list[int]] = {}
    labels = fcluster(tree, 1 - NEAR_IDENTICAL, "distance")
    for leaf in order:
        groups.setdefault(labels[leaf], []).append(leaf)
    return order, [group for group in groups.values() if len(group) > 1]
