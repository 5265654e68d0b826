"""Whether settings really differ. Each view that says so asks here, about the same cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from colloc_tui.evaluation.estimates import EstimatedRanking
from colloc_tui.evaluation.ranking import Ranking, percent
from colloc_tui.evaluation.resampling import Resampled
from colloc_tui.evaluation.significance import ALPHA, binomial_interval, holm
from colloc_tui.measures.cells import Floats
from colloc_tui.views.axes import CANDIDATE_AXES, Setting
from colloc_tui.views.content import AS_GOOD, Column, SignNote
from colloc_tui.views.resampled import Drawn, TooFewWords, of_table, resample
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.work import share_of_work

AS_GOOD_NOTE = SignNote("† Cannot be told from the best (paired bootstrap, Holm, 5%).")


@dataclass(frozen=True)
class Comparison:
    """One figure of several cases. A case is None if it has no resamples, and `notes` say why."""

    cases: Sequence[Resampled | None]
    notes: Sequence[str] = ()

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.cases)), 2))

    def intervals(self) -> Floats:
        ends = [case.estimate()[:2] if case else (np.nan, np.nan) for case in self.cases]
        return np.array(ends, np.float64).reshape(-1, 2).clip(0, 100)

    def differences(self) -> Floats:
        """For each of the `pairs`: the ends of its interval, and its p, corrected for all pairs."""
        found = np.full((len(self.pairs), 3), np.nan)
        for row, (a, b) in zip(found, combinations(self.cases, 2), strict=True):
            if a and b:
                row[:] = (a - b).estimate()
        found[:, 2] = holm(found[:, 2])
        return found

    def against(self, best: int) -> Floats:
        """Each case's p against this one."""
        p = np.full(len(self.cases), np.nan)
        p[best] = 1 if self.cases[best] else np.nan
        for pair, value in zip(self.pairs, self.differences()[:, 2], strict=True):
            if best in pair:
                p[sum(pair) - best] = value
        return p


def of_figure(
    results: OpenResults, selection: Selection, settings: pl.DataFrame, figure: str
) -> Comparison:
    """`settings` have the figure as a column. `p@500` is precision."""
    if figure.startswith("p@"):
        return of_precision(results, selection, settings, [int(figure[2:])])[0]
    drawn = resample(results, selection, settings, figure)
    notes = [str(each) for each in drawn if isinstance(each, TooFewWords)]
    return Comparison(
        [each.figure if isinstance(each, Drawn) else None for each in drawn], notes[:1]
    )


def of_precision(
    results: OpenResults, selection: Selection, settings: pl.DataFrame, n: Sequence[float]
) -> list[Comparison]:
    """One for each n."""
    cases: list[list[Resampled | None]] = [[None] * len(settings) for _ in n]
    notes = []
    for part in share_of_work(
        settings.with_row_index().drop_nulls("gold").partition_by(CANDIDATE_AXES)
    ):
        rankings = results.rankings(part.drop("index"))
        values = [each.precision_at(n) for each in rankings]
        if np.isnan(values).all():
            continue
        if isinstance(rankings[0], EstimatedRanking):
            drawn = [_estimated_precision(each, n, selection) for each in rankings]
        else:
            table = of_table(results, Setting.of(part.row(0, named=True)))
            try:
                table.require_words()
            except TooFewWords as reason:
                notes.append(str(reason))
                continue
            table.prepare(measures := part["measure"].to_list())
            own = zip(measures, values, strict=True)
            drawn = [table.precision(measure, each, n, selection) for measure, each in own]
        for row, of_row in zip(part["index"], drawn, strict=True):
            for at_n, case in zip(cases, of_row, strict=True):
                at_n[row] = None if np.isnan(case.value) else case
    return [Comparison(each, notes[:1]) for each in cases]


def _estimated_precision(
    ranking: Ranking, n: Sequence[float], selection: Selection
) -> list[Resampled]:
    assert isinstance(ranking, EstimatedRanking)
    return ranking.resampled_precision(n, selection["replicates"], selection["seed"])


def precision_intervals(
    results: OpenResults, selection: Selection, settings: pl.DataFrame, n: Sequence[float]
) -> Floats:
    """By setting, end and n."""
    return _precision_ends(results, settings, n, of_precision(results, selection, settings, n))


def _precision_ends(
    results: OpenResults, settings: pl.DataFrame, n: Sequence[float], at_n: Sequence[Comparison]
) -> Floats:
    def counts(ranking: Ranking) -> Floats:
        return np.where(np.isnan(ranking.precision_at(n)), np.nan, ranking.counts_between(0, n))

    return precision_ends(np.array(results.map_rankings(settings, counts)), at_n)


def precision_ends(counts: Floats, at_n: Sequence[Comparison]) -> Floats:
    """By case, end and n. `counts` has for each case its true and its judged pairs at each n."""
    true, judged = counts.swapaxes(0, 1)
    resampled = [each.intervals().T for each in at_n]
    return np.stack(_wider(true, judged, np.stack(resampled, axis=2)), axis=1)


def precision_band(
    results: OpenResults,
    selection: Selection,
    setting: Setting,
    true: Floats,
    judged: Floats,
    first: Floats,
    last: Floats,
) -> tuple[Floats, Floats]:
    """Of the `true` and `judged` rows of a list between each `first` and `last` rank."""
    if setting.gold in results.live and results.live[setting.gold].design == "weighted":
        return binomial_interval(true, judged)
    try:
        cases = of_table(results, setting).precision(
            setting.measure, percent(true, judged), last, selection, first
        )
    except TooFewWords:
        return binomial_interval(true, judged)
    return _wider(true, judged, Comparison(cases).intervals().T)


def _wider(true: ArrayLike, judged: ArrayLike, resampled: Floats) -> tuple[Floats, Floats]:
    """Clopper–Pearson's interval still holds where all resamples agree, as at 100%."""
    low, high = binomial_interval(true, judged)
    is_missing = np.isnan(low + high)
    ends = np.fmin(low, resampled[0]), np.fmax(high, resampled[1])
    return np.where(is_missing, np.nan, ends[0]), np.where(is_missing, np.nan, ends[1])


def with_marks(column: Column) -> Column:
    """For a frame with the columns of `against_best`."""
    interval = f"{column.name}_low", f"{column.name}_high"
    return replace(column, marks=(*column.marks, (AS_GOOD, "†")), interval=interval)


def with_tests(
    results: OpenResults,
    selection: Selection,
    cases: pl.DataFrame,
    column: Column,
    apart: Sequence[str],
) -> tuple[pl.DataFrame, Column, list[str]]:
    """If the selection asks for it, tests the cases that are alike on the axes `apart`."""
    if not (selection["bootstrap"] or selection["intervals"]):
        return cases, column, []
    numbered, frames, notes = cases.with_row_index("case"), [], []
    for part in numbered.partition_by(apart) if apart else [numbered]:
        tests, own_notes = against_best(results, selection, part.drop("case"), column.name)
        frames.append(part.hstack(tests))
        notes += own_notes
    return (
        pl.concat(frames).sort("case").drop("case"),
        with_marks(column),
        list(dict.fromkeys(notes)),
    )


def against_best(
    results: OpenResults, selection: Selection, settings: pl.DataFrame, figure: str
) -> tuple[pl.DataFrame, list[str]]:
    """For each of these cases: the figure's interval, and whether it does as well as the best."""
    comparison = of_figure(results, selection, settings, figure)
    if figure.startswith("p@"):
        ends = _precision_ends(results, settings, [int(figure[2:])], [comparison])[:, :, 0]
    else:
        ends = comparison.intervals()
    p = comparison.against(settings[figure].arg_max() or 0)
    frame = pl.DataFrame({f"{figure}_low": ends[:, 0], f"{figure}_high": ends[:, 1], "p_best": p})
    frame = frame.fill_nan(None).with_columns((pl.col("p_best") >= ALPHA).alias(AS_GOOD))
    return frame, [AS_GOOD_NOTE, *comparison.notes] if frame[AS_GOOD].any() else [*comparison.notes]
