"""Scoring a table in memory, beside association-measures and SciPy. The scores must agree."""

import time
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import colloc_tui
from benchmarks.building import largest_table, table_of
from benchmarks.timing import Figures, best_of

COUNTS = ("f", "f1", "f2", "N")
# Our name, theirs, and the factor between the two: their logarithms of MI have base 10.
SHARED = {
    "G2": ("log_likelihood", 1),
    "t": ("t_score", 1),
    "z_raw": ("z_score", 1),
    "MI": ("mutual_information", np.log2(10)),
    "Dice": ("dice", 1),
    "MS": ("min_sensitivity", 1),
}
LRC = {"LRC": ("conservative_log_ratio", 1)}


def against_association_measures(folder: Path) -> Figures:
    """Their `score` gets only the counts. Ours also checks them, and handles the words."""
    import pandas as pd
    from association_measures.measures import score

    table = pl.read_parquet(table_of(largest_table(folder)))
    counts = pd.DataFrame({name: table[name].to_numpy() for name in COUNTS})
    figures = {}
    for label, measures in (("six measures", SHARED), ("LRC", LRC)):
        start = time.perf_counter()
        names = [name for name, _ in measures.values()]
        expected = score(counts, names, freq=False, digits=None, alpha=0.05)
        theirs = time.perf_counter() - start
        ours = partial(colloc_tui.score, table, list(measures))
        scores = ours()
        for measure, (name, factor) in measures.items():
            np.testing.assert_allclose(scores[measure], expected[name] * factor, 1e-4, 1e-4)
        seconds = best_of(3, ours)
        figures |= {
            f"association-measures, {label}, s": theirs,
            f"colloc_tui.score, {label}, s": seconds,
            f"faster for {label} by": theirs / seconds,
        }
    return figures


def against_scipy(folder: Path, sampled: int = 5000) -> Figures:
    """SciPy would take an hour, so it gets the first rows of the shuffled table."""
    from scipy.stats import hypergeom

    table = pl.read_parquet(table_of(largest_table(folder)))
    f, f1, f2, N = (table[name].head(sampled).to_numpy() for name in COUNTS)
    start = time.perf_counter()
    expected = -hypergeom.logsf(f - 1, N, f1, f2) / np.log(10)
    theirs = (time.perf_counter() - start) / sampled
    score = partial(colloc_tui.score, table, "Fisher")
    np.testing.assert_allclose(score()["Fisher"].head(sampled), expected, 1e-3, 1e-3)
    ours = best_of(2, score) / table.height
    return {
        "hypergeom.logsf, µs a row": theirs * 1e6,
        "Fisher, µs a row": ours * 1e6,
        "faster than SciPy by": theirs / ours,
    }
