"""Whether measures really differ: in precision at n, and in AP50."""

from functools import lru_cache
from itertools import combinations

import numpy as np
import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.evaluation.bootstrap import LEAST_NODES, Bootstrap
from colloc_tui.evaluation.significance import ALPHA, holm, precision_p
from colloc_tui.measures.cells import Floats
from colloc_tui.views.axes import CANDIDATE_AXES
from colloc_tui.views.candidate_set import Scored
from colloc_tui.views.content import (
    LOW_COVERAGE,
    Absent,
    Column,
    SignNote,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.gold_rows import nodes_of, true_pairs
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import IS_LOW, figure_notes, is_partial, require_gold
from colloc_tui.work import share_of_work

AS_GOOD = "as_good_as_best"
AS_GOOD_NOTE = SignNote("† Cannot be told from the best (paired bootstrap over nodes, Holm, 5%).")


def significance(results: OpenResults, selection: Selection) -> ViewContent:
    require_gold(results)
    settings = results.settings(selection.changed(all_measures=False))
    if settings.is_empty():
        raise results.why_absent(selection)
    rankings = dict(zip(settings["measure"], results.rankings(settings), strict=True))
    measures = tuple(name for name in selection.measures if name in rankings)
    if len(measures) < 2:
        raise InputError("Choose at least two measures to compare, such as --measure G2,X2.")
    pairs = list(combinations(measures, 2))
    notes = figure_notes(settings)

    differences = np.full((len(pairs), 4), np.nan)
    differences[:, 0] = [rankings[a].ap50 - rankings[b].ap50 for a, b in pairs]
    try:
        bootstrap, resampled = _resample(results, _setting(selection), measures)
        for row, (a, b) in zip(differences, pairs, strict=True):
            row[1:] = bootstrap.estimate(row[0], resampled[a] - resampled[b])
    except Absent as reason:
        notes.append(str(reason))

    candidates, depths = results.candidates(selection), selection["n"] or (selection["depth"],)
    lists = {name: [candidates.scored(name).best(n) for n in depths] for name in measures}
    frames = []
    for index, n in enumerate(depths):
        p_values = [
            np.nan
            if np.isnan(rankings[a].precision_at(n) + rankings[b].precision_at(n))
            else precision_p(lists[a][index], lists[b][index], candidates.judged())
            for a, b in pairs
        ]
        values = {"a": [a for a, _ in pairs], "b": [b for _, b in pairs], "n": [n] * len(pairs)}
        estimates = dict(zip(("ap50_diff", "ap50_low", "ap50_high"), differences.T, strict=False))
        tests = {"p_precision": holm(p_values), **estimates, "p_ap50": holm(differences[:, 3])}
        frames.append(pl.DataFrame({**values, **tests}).fill_nan(None))
    partial = is_partial(settings)
    shared = settings.head(1).select(["judged", IS_LOW] if partial else IS_LOW)
    frame = pl.concat(frames).join(shared, how="cross", maintain_order="left")
    if len(pairs) > 1:
        notes.append(f"p is Holm-corrected for {len(pairs)} pairs; the 95% intervals are not.")
    columns = (
        Column("a", "A", "measure"),
        Column("b", "B", "measure"),
        *standard("n"),
        Column("p_precision", "p (precision)", "p"),
        Column(
            "ap50_diff",
            "AP50 A − B",
            "percent",
            marks=((LOW_COVERAGE, "*"),),
            interval=("ap50_low", "ap50_high"),
            judged="judged" if partial else None,
        ),
        Column("p_ap50", "p (AP50)", "p"),
    )
    return ViewContent(Table(frame, columns), status="Differences between measures", notes=notes)


def against_best(
    results: OpenResults, selection: Selection, settings: pl.DataFrame, own: pl.Series
) -> list[pl.Series]:
    """For the `own` summary rows, best first: AP50's interval, and whether it is as good."""
    measures, ap50 = tuple(settings["measure"].filter(own)), settings["ap50"].filter(own).to_numpy()
    bootstrap, resampled = _resample(results, _setting(selection), measures)
    values = np.full((settings.height, 3), np.nan)
    alone = [bootstrap.estimate(v, resampled[m]) for m, v in zip(measures, ap50, strict=True)]
    against_first = [
        bootstrap.estimate(ap50[0] - value, resampled[measures[0]] - resampled[measure]).p
        for measure, value in zip(measures[1:], ap50[1:], strict=True)
    ]
    p_values = [1, *holm(against_first)]
    values[own.to_numpy()] = np.column_stack([np.clip(alone, 0, 100)[:, :2], p_values])
    frame = pl.DataFrame(values, ["ap50_low", "ap50_high", "p_best"], orient="row").fill_nan(None)
    return [*frame, (frame["p_best"] >= ALPHA).alias(AS_GOOD)]


def difference_ticks(
    results: OpenResults, selection: Selection, depths: Floats
) -> tuple[tuple[float, int], ...]:
    """Each n at which the two measures differ in precision, with the better one's style."""
    settings = results.settings(selection.changed(all_measures=False))
    if settings.height < 2:
        return ()
    candidates, measures = results.candidates(selection), settings["measure"].to_list()
    depths = depths[depths <= candidates.size]
    if not len(depths):
        return ()
    precisions = np.array([ranking.precision_at(depths) for ranking in results.rankings(settings)])
    # Rows that neither list ever reaches would only slow each step down.
    reached = np.union1d(
        *(candidates.scored(measure).best(int(depths[-1]))[0] for measure in measures)
    )
    first, second = (Scored.of(candidates.scored(measure).keys[reached]) for measure in measures)
    labels = candidates.judged().within(reached)
    return tuple(
        (float(n), results.styles[measures[int(np.argmax(both))]])
        for n, both in zip(depths, precisions.T, strict=True)
        if not np.isnan(both).any()
        and precision_p(first.best(int(n)), second.best(int(n)), labels) < ALPHA
    )


def _setting(selection: Selection) -> Selection:
    """Only what the bootstrap depends on, so that moving the cursor does not run it again."""
    return Selection(values=selection.only(*CANDIDATE_AXES, "replicates", "seed").values)


@lru_cache(2)
def _resample(
    results: OpenResults, selection: Selection, measures: tuple[str, ...]
) -> tuple[Bootstrap, dict[str, Floats]]:
    candidates = results.candidates(selection)
    nodes = nodes_of(candidates, true_pairs(results, selection, candidates))
    bootstrap = Bootstrap(
        nodes.of_row,
        nodes.gold_sizes,
        candidates.judged(),
        selection["replicates"],
        selection["seed"],
    )
    if bootstrap.informative_nodes < LEAST_NODES:
        raise Absent(
            f"Too few nodes to resample: {bootstrap.informative_nodes} have a true candidate, "
            f"and the bootstrap needs {LEAST_NODES}."
        )
    steps = share_of_work(measures)
    return bootstrap, {measure: bootstrap.ap50(candidates.keys(measure)) for measure in steps}
