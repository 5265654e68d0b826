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
from colloc_tui.views.content import Column, Scale, Series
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


def y_axis(name: str, study: pl.DataFrame, figure: str, drawn: Iterable[Floats]) -> Scale:
    """Up to the study's highest `figure`. Short lists reach 100% by chance, and do not count."""
    steady = study[figure].to_numpy()[study["judged"].to_numpy() >= LEAST_FOR_STEADY]
    highest = np.nanmax(np.concatenate([steady, *drawn]), initial=1)
    return Scale(name, 0, 5 * ceil(round(highest, 6) / 5), percent=True)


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
        captions.append(f"{judged} {label_of(measure)}" if measure else judged)
    x = np.array([places.index(value) for value in cases[axis]], np.float64)
    marks = tuple(cases[column.marks[0][0]]) if column.marks else ()
    return Series(label, style, x, cases[column.name].to_numpy(), captions=captions, low=marks)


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
