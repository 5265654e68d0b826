"""What all charts agree on: where axes end, which points are drawn, and in which style."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import LEAST_FOR_STEADY
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.registry import label_of
from colloc_tui.views.content import AS_GOOD, LOW_COVERAGE, Column, Scale, Series
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import FIRST_MEASURES, Selection

FEWEST_PAIRS = 20
FEW_PAIRS_NOTE = (
    f"Not drawn: points that rest on fewer than {FEWEST_PAIRS} pairs. --all-n shows them."
)
# Style s has colour s % COLOURS and sign s % SIGNS, so there is one for each combination.
COLOURS, SIGNS = 8, 11
_USUAL = len(FIRST_MEASURES)


def whole_study(results: OpenResults, selection: Selection) -> pl.DataFrame:
    """The gold standard's settings. An axis that fits them holds still from one to the next."""
    summary = results.store.summary
    return summary.filter(gold=selection.gold) if selection.gold else summary


def y_axis(name: str, study: pl.DataFrame, figure: str, values: list[Floats]) -> Scale:
    """Up to the study's highest `figure`, if its summary has that one.

    Short lists reach 100% by chance, and do not count.
    """
    if figure in study.columns:
        values = [*values, study[figure].to_numpy()[study["judged"].to_numpy() >= LEAST_FOR_STEADY]]
    highest = round(np.nanmax(np.concatenate([[0.01], *values])), 6)
    step = 5 if highest > 5 else 0.5 if highest > 0.5 else 0.05
    return Scale(name, 0, step * ceil(highest / step), percent=True)


def tops(series: Sequence[Series]) -> list[Floats]:
    """Of cases, with their error bars."""
    return [np.fmax(each.y, each.band[2]) if each.band else each.y for each in series]


def without_few(
    rows: pl.DataFrame, figure: str, pairs: str, selection: Selection
) -> tuple[pl.DataFrame, list[str]]:
    """The rows to draw, with no figure where it rests on few `pairs`. And a note if so."""
    is_few = (rows[pairs] < FEWEST_PAIRS) & rows[figure].is_not_null()
    if selection["all_n"] or not is_few.any():
        return rows, []
    return rows.with_columns(pl.when(~is_few).then(figure)), [FEW_PAIRS_NOTE]


def case_series(
    label: str, style: int, cases: pl.DataFrame, places: Sequence[Any], axis: str, column: Column
) -> Series:
    """A point for each summary row, at its place along an axis of the study."""
    captions = []
    for case in cases.iter_rows(named=True):
        is_partial = case.get("judged", case["candidates"]) < case["candidates"]
        judged = f" ({case['judged']:,})" if is_partial else ""
        measure = case[column.measure] if column.measure else None
        signs = f"{'†' if case.get(AS_GOOD) else ''}{judged}"
        captions.append(f"{signs} {label_of(measure)}" if measure else signs)
    x = np.array([places.index(value) for value in cases[axis]], np.float64)
    low = tuple(cases[LOW_COVERAGE]) if LOW_COVERAGE in dict(column.marks) else ()
    y, band = cases[column.name].to_numpy(), None
    if column.interval:
        ends = (np.where(np.isnan(y), np.nan, cases[name].to_numpy()) for name in column.interval)
        band = x, next(ends), next(ends)
    return Series(label, style, x, y, band=band, captions=captions, low=low)


def measure_styles(results: OpenResults, measures: Iterable[str]) -> Sequence[int]:
    """A style for each curve of one chart. A measure comes twice if it is also pinned."""
    return _distinct(tuple(results.styles[measure] for measure in measures))


@lru_cache
def _distinct(numbers: tuple[int, ...]) -> Sequence[int]:
    """The usual measures keep their styles. The others choose in turn among the least used.

    Each starts its search at a place of its own, and so tends to get the same style in any chart.
    """
    styles = {numbers.index(number): number for number in numbers if number < _USUAL}
    for curve, number in enumerate(numbers):
        if curve not in styles:
            twins = [style for other, style in styles.items() if numbers[other] == number]
            taken = list(styles.values())
            free = set(range(COLOURS * SIGNS)) - set(taken) or {number}
            costs = {
                style: (_cost(style, number, taken, SIGNS), _cost(style, number, taken, COLOURS))
                for style in free
            }
            unlike = [s for s in free if all((s - twin) % COLOURS for twin in twins)]
            styles[curve] = min(unlike or free, key=costs.__getitem__)
    return tuple(styles[curve] for curve in range(len(numbers)))


def _cost(style: int, number: int, taken: list[int], kinds: int) -> tuple[int, bool, int]:
    """Of a colour or sign: its uses, whether a usual measure owns it, and its distance."""
    own = style % kinds
    uses = sum(other % kinds == own for other in taken)
    return uses, own < _USUAL, (own - number) % (kinds - _USUAL)
