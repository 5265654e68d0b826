"""The start of the verdict, from the summary alone, so that it is there with the first frame."""

from functools import lru_cache

import polars as pl

from colloc_tui.measures.registry import label_of
from colloc_tui.views.axes import AXES
from colloc_tui.views.figures import written
from colloc_tui.views.results import OpenResults


@lru_cache(2)
def headline(results: OpenResults, gold: str | None) -> str:
    """Nothing if the build has no AP50 for this gold standard."""
    settings = results.store.summary.filter(
        pl.col("gold").eq_missing(gold), ~pl.col("corpus").is_in(results.samples)
    )
    if (at := settings["ap50"].arg_max()) is None:
        return ""
    best = settings.row(at, named=True)
    axes = [axis for axis in ("context", "corpus", "threshold") if len(results.values(axis)) > 1]
    parts = [label_of(best["measure"]), *(AXES[axis].pattern.format(best[axis]) for axis in axes)]
    return f"Best: {' · '.join(parts)} (AP50 {written(best['ap50'])})"
