"""Whether the values of one axis really differ: in precision at n, and over the whole list."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.evaluation.order import shares_in_best
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.evaluation.significance import ALPHA, fisher_p, holm
from colloc_tui.measures.cells import Floats
from colloc_tui.views import settings as summary
from colloc_tui.views.axes import Setting
from colloc_tui.views.comparisons import of_figure, of_precision
from colloc_tui.views.content import LOW_COVERAGE, Column, Table, ViewContent, standard
from colloc_tui.views.figures import figure_column, with_figure
from colloc_tui.views.links import SETTINGS
from colloc_tui.views.resampled import of_table
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def cases_along(results: OpenResults, selection: Selection, axis: str) -> pl.DataFrame:
    """A summary row for each value of the axis, with its figure. Each has its best measure."""
    figure = selection["figure"]
    settings = with_figure(results, results.settings(selection).drop_nulls("gold"), figure)
    cases = summary.best_first(settings, figure).unique(axis, keep="first")
    order = list(dict.fromkeys([*selection[axis], *results.values(axis)]))
    return cases.sort(pl.col(axis).replace_strict(order, range(len(order))))


def significance(results: OpenResults, selection: Selection) -> ViewContent:
    summary.require_gold(results)
    axis, figure = selection["tested"], selection["figure"]
    cases = cases_along(results, selection, axis)
    if cases.is_empty() and axis == "measure":
        raise results.why_absent(selection)
    if len(cases) < 2:
        example = "G2,X2" if axis == "measure" else ",".join(map(str, results.values(axis)[:2]))
        raise InputError(
            f"Choose at least two with candidates to compare, as in --{axis} {example}."
        )

    overall = of_figure(results, selection, cases, figure)
    a, b = (cases[list(side)] for side in zip(*overall.pairs, strict=True))
    low, high, p = overall.differences().T
    shared = {f"{figure}_diff": a[figure] - b[figure], f"{figure}_low": low, f"{figure}_high": high}
    shared[f"p_{figure}"] = p
    depths = selection["n"] or (selection["depth"],)
    frames = []
    for n, at_n in zip(depths, of_precision(results, selection, cases, depths), strict=True):
        tests = {"p_precision": at_n.differences()[:, 2], **shared}
        frame = pl.DataFrame({"a": a[axis], "b": b[axis], "n": [n] * len(a), **tests})
        if summary.is_partial(cases):
            frame = frame.with_columns(judged=np.minimum(a["judged"], b["judged"]))
        frame = frame.with_columns(
            a.select(summary.IS_LOW).to_series() | b.select(summary.IS_LOW).to_series()
        )
        if axis == "measure":
            frame = frame.with_columns(p_fisher=holm(_fisher(results, cases, overall.pairs, n)))
        else:
            frame = frame.with_columns(measure_a=a["measure"], measure_b=b["measure"])
        frames.append(
            frame.with_columns(a.select(*Setting._fields).to_struct(SETTINGS)).fill_nan(None)
        )

    kind = standard(axis)[0].kind
    named = [None, None] if axis == "measure" else ["measure_a", "measure_b"]
    own = figure_column(cases, figure)
    columns = (
        *(Column(s, s.upper(), kind, measure=m) for s, m in zip("ab", named, strict=True)),
        Column(
            f"{figure}_diff",
            f"{own.title} A − B",
            "percent",
            marks=((LOW_COVERAGE, "*"),) if own.marks else (),
            interval=(f"{figure}_low", f"{figure}_high"),
            judged=own.judged,
        ),
        Column(f"p_{figure}", f"p ({own.title})", "p"),
        *standard("n"),
        Column("p_precision", "p (precision)", "p"),
        *([Column("p_fisher", "p (Fisher)", "p", is_extra=True)] if axis == "measure" else []),
    )
    notes = [*summary.figure_notes(cases, figure), *overall.notes]
    if len(a) > 1:
        notes.append(f"p is Holm-corrected for {len(a)} pairs; the 95% intervals are not.")
    if axis == "measure":
        notes.append("Fisher's test takes pairs for independent, so it finds too many differences.")
    status = f"Differences between {'corpora' if axis == 'corpus' else f'{axis}s'}"
    return ViewContent(Table(pl.concat(frames), columns), status=status, notes=notes)


def _fisher(
    results: OpenResults, cases: pl.DataFrame, pairs: Sequence[tuple[int, int]], n: int
) -> list[float]:
    """The test of Baroni and Evert (2007), for measures of the same candidates."""
    table = of_table(results, Setting.of(cases.row(0, named=True)))
    lists: dict[int, tuple[Ints, Floats]] = {}
    for number, ranking in enumerate(results.rankings(cases)):
        if not np.isnan(ranking.precision_at(n)):
            top = table.top(cases["measure"][number], n)
            rows, shares = shares_in_best(top.keys, np.sort(top.keys), n)
            lists[number] = top.rows[rows], shares
    labels = table.candidates.judged()
    if labels.design == "weighted":
        lists.clear()  # The test knows nothing of weights.
    return [
        fisher_p(lists[a], lists[b], labels) if {a, b} <= lists.keys() else np.nan for a, b in pairs
    ]


def difference_ticks(
    results: OpenResults, selection: Selection, depths: Floats
) -> tuple[tuple[float, int], ...]:
    """Each n at which the two chosen measures differ in precision, with the better one's style."""
    cases = results.settings(selection)
    measures = cases["measure"].to_list()
    if not set(selection.measures) <= set(measures):
        return ()
    first, second = map(measures.index, selection.measures)
    ticks = []
    for n, at_n in zip(
        depths, of_precision(results, selection, cases, depths.tolist()), strict=True
    ):
        a, b = at_n.cases[first], at_n.cases[second]
        # A correction only raises p, so most n need none.
        if a and b and (a - b).estimate().p < ALPHA and at_n.against(first)[second] < ALPHA:
            ticks.append(
                (float(n), results.styles[measures[first if a.value > b.value else second]])
            )
    return tuple(ticks)
