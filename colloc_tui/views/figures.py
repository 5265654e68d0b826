"""The figures that say how good a whole list is, for any summary rows."""

from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

import numpy as np
import polars as pl

from colloc_tui.evaluation.node_lists import NodeLists
from colloc_tui.measures.measure import sort_keys
from colloc_tui.printing import decimals_for
from colloc_tui.views.axes import CANDIDATE_AXES, Setting
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.content import AP50, Column
from colloc_tui.views.gold_rows import Nodes, nodes_of, true_pairs
from colloc_tui.views.options import FIGURE_TITLES
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import is_partial
from colloc_tui.work import share_of_work

_MOST_KEYS_AT_ONCE = 20_000_000


def written(value: float) -> str:
    return f"{value:.{decimals_for(value)}f}"


def figure_column(settings: pl.DataFrame, figure: str) -> Column:
    column = AP50 if figure == "ap50" else Column(figure, FIGURE_TITLES[figure], "percent")
    return replace(column, judged="judged" if is_partial(settings) else None)


def with_figure(results: OpenResults, settings: pl.DataFrame, figure: str) -> pl.DataFrame:
    """The summary has AP50. The others exist wherever it does, but a sample gives no MAP."""
    if figure in settings.columns:
        return settings
    values, has_figure = np.full(len(settings), np.nan), settings["ap50"].is_not_null()
    if figure == "map":
        has_figure &= settings["judged"] == settings["candidates"]
    rows = settings.filter(has_figure)
    if figure == "map":
        values[has_figure] = _mean_aps(results, rows)
    else:
        values[has_figure] = results.map_rankings(rows, attrgetter(figure))
    return settings.with_columns(pl.Series(figure, values, nan_to_null=True))


def node_lists(candidates: CandidateSet, nodes: Nodes) -> NodeLists:
    _, is_true = candidates.judged().masks(len(candidates.table))
    return NodeLists(nodes.of_row, is_true, nodes.gold_sizes)


@lru_cache(2)
def _known_mean_aps(_: OpenResults) -> dict[Setting, float]:
    return {}


def _mean_aps(results: OpenResults, settings: pl.DataFrame) -> list[float]:
    """Each needs its table, as the stored rankings do not tell the nodes apart."""
    known = _known_mean_aps(results)
    for part in share_of_work(settings.partition_by(CANDIDATE_AXES)):
        undone = [each for each in map(Setting.of, part.to_dicts()) if each not in known]
        if not undone:
            continue
        selection = Selection.of(undone[0])
        candidates = results.candidates(selection)
        nodes = nodes_of(candidates, true_pairs(results, selection, candidates))
        lists = node_lists(candidates, nodes)
        rows, at_once = (
            candidates.table.rows[lists.rows],
            _MOST_KEYS_AT_ONCE // len(candidates.table) + 1,
        )
        for some in (undone[start : start + at_once] for start in range(0, len(undone), at_once)):
            measures = [candidates.measure(each.measure) for each in some]
            keys = sort_keys(measures, rows, candidates.table_size)
            known |= zip(some, lists.mean_ap(keys).tolist(), strict=True)
    return [known[Setting.of(row)] for row in settings.to_dicts()]
