"""Summary rows, one for each setting: their order, their columns of figures, and their notes."""

from collections.abc import Sequence

import polars as pl

from colloc_tui.evaluation.ranking import HALF_RECALL, LEAST_JUDGED, LEAST_JUDGED_SHARE, LEAST_TRUE
from colloc_tui.views.axes import AXES
from colloc_tui.views.content import LOW_COVERAGE, LOW_COVERAGE_NOTE, Absent, SignNote
from colloc_tui.views.options import FIGURE_TITLES
from colloc_tui.views.results import OpenResults

IS_LOW = (pl.col("coverage") < HALF_RECALL).alias(LOW_COVERAGE)
JUDGED_NOTE = SignNote("In brackets: the number of judged candidates that a figure rests on.")
SELECTED_NOTE = (
    "Labels on a selection of the candidates give no AP50, recall or coverage, and precision only "
    f"where {LEAST_JUDGED_SHARE:.0%} of the n best are judged."
)
FEW_JUDGED_NOTE = (
    f"A sample gives AP50 and recall once {LEAST_TRUE} of its pairs are true, and precision where "
    f"{LEAST_JUDGED} of the n best are judged. It gives no coverage."
)


def require_gold(results: OpenResults) -> None:
    if not results.golds:
        raise Absent(
            "There is no gold standard, so there are lists and no curves. Build with --gold FILE, "
            "open earlier judgements with --judgements FILE, or press J in the explorer to judge."
        )


def is_partial(settings: pl.DataFrame) -> bool:
    """Whether some candidates are unjudged."""
    return bool((settings["judged"].to_numpy() < settings["candidates"].to_numpy()).any())


def figure_notes(settings: pl.DataFrame, figure: str = "ap50") -> list[str]:
    """What the signs and the gaps in the figures of these summary rows mean."""
    judged = settings.filter(pl.col("judged") > 0, pl.col("judged") < pl.col("candidates"))
    applies = {
        LOW_COVERAGE_NOTE: figure == "ap50" and settings.select(IS_LOW).to_series().any(),
        JUDGED_NOTE: is_partial(settings),
        SELECTED_NOTE: judged["baseline"].has_nulls(),
        FEW_JUDGED_NOTE: judged.filter(pl.col("coverage").is_null())["baseline"].count(),
    }
    return [note for note in applies if applies[note]]


def with_figures(settings: pl.DataFrame, series: Sequence[pl.Series] = ()) -> pl.DataFrame:
    """The columns that every table of settings has, with the view's own among them."""
    overall = [name for name in FIGURE_TITLES if name in settings.columns]
    figures = settings[[*AXES, "candidates", "coverage", *overall]].hstack(list(series))
    judged = [settings["judged"]] if is_partial(settings) else []
    return figures.hstack(judged).with_columns(IS_LOW)


def in_study_order(results: OpenResults, settings: pl.DataFrame, *axes: str) -> pl.DataFrame:
    places = [
        pl.col(axis).replace_strict(values, range(len(values)), default=None)
        for axis in axes
        if (values := results.values(axis))
    ]
    return settings.sort(places, maintain_order=True)


def best_first(settings: pl.DataFrame, figure: str = "ap50") -> pl.DataFrame:
    return settings.sort(figure, descending=True, nulls_last=True, maintain_order=True)


def best_of_each(
    results: OpenResults, settings: pl.DataFrame, axes: Sequence[str], figure: str, *among: str
) -> pl.DataFrame:
    """The best setting for each value of `axes`. Without a figure, the axes `among` stay empty."""
    best = best_first(settings, figure).unique(axes, keep="first", maintain_order=True)
    named = (pl.when(pl.col(figure).is_not_null()).then(axis) for axis in among if axis not in axes)
    return in_study_order(results, best, *axes).with_columns(named)
