"""Each node's own list, evaluated alone."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.views.content import (
    AP50,
    LOW_COVERAGE,
    LOW_COVERAGE_NOTE,
    Absent,
    Column,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.figures import written
from colloc_tui.views.gold_rows import nodes_of, true_pairs
from colloc_tui.views.options import FIGURE_TITLES
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import IS_LOW, require_gold

NODE_DEPTH = 10


def precision_of_node(ranking: Ranking, depth: int) -> float:
    """A list that is shorter than n has that many fewer chances, and not a higher precision."""
    length = min(depth, ranking.candidates)
    return float(ranking.precision_at(length)) * length / depth if length else 0.0


def by_node(results: OpenResults, selection: Selection) -> ViewContent:
    """Each node's own list, evaluated alone. The first row, with no node, is their average."""
    require_gold(results)
    candidates = results.candidates(selection)
    candidates.require_scores(selection.measure)
    nodes = nodes_of(candidates, true_pairs(results, selection, candidates))
    if candidates.judged().design != "complete":
        raise Absent("A sample has too few pairs of each node for its figures, or their average.")
    labels, keys = candidates.judged(), candidates.keys(selection.measure)
    depth = selection["n"][0] if selection["n"] else NODE_DEPTH
    # The macro average of `ap` is `map`.
    figure = "ap" if selection["figure"] == "map" else selection["figure"]
    # A narrow type makes the stable sort a radix sort.
    narrow = nodes.of_row.astype(np.min_scalar_type(len(nodes.words)))
    sizes, marked_nodes = np.bincount(narrow, minlength=len(nodes.words)), narrow[labels.rows]
    own_keys = np.split(keys[np.argsort(narrow, kind="stable")], np.cumsum(sizes))
    marked_sizes = np.bincount(marked_nodes, minlength=len(nodes.words))
    own_marks = np.split(np.argsort(marked_nodes), np.cumsum(marked_sizes))
    rows = []
    for node in np.flatnonzero(nodes.gold_sizes):
        own, size = own_marks[node], int(nodes.gold_sizes[node])
        ordered, marked = np.sort(own_keys[node]), keys[labels.rows[own]]
        r = Ranking.of_keys(ordered, marked, labels.true[own], size, labels.design)
        figures = r.coverage, getattr(r, figure), precision_of_node(r, depth)
        rows.append((nodes.words[int(node)], r.candidates, size, r.found, *figures))
    if not rows:
        raise Absent("The gold standard has no true pair.")
    averaged = ["coverage", figure, f"p@{depth}"]
    names = ["node", "candidates", "true_pairs", "found", *averaged]
    frame = pl.DataFrame(rows, names, orient="row").fill_nan(None)
    frame = frame.sort(figure, descending=True, maintain_order=True)
    average = frame.select(pl.col(averaged).mean())
    frame = pl.concat([frame.clear(), average, frame], how="diagonal").with_columns(IS_LOW)
    columns = (
        Column("node", "Node", missing="(macro average)"),
        *standard("candidates"),
        Column("true_pairs", "True pairs", "count"),
        Column("found", "Found", "count"),
        *standard("coverage"),
        AP50 if figure == "ap50" else Column(figure, FIGURE_TITLES[figure], "percent"),
        Column(averaged[-1], f"P@{depth}", "percent"),
    )
    status = (
        f"{len(rows):,} nodes · macro average of {columns[-2].title} {written(average[figure][0])}"
    )
    notes: list[str] = [LOW_COVERAGE_NOTE] if figure == "ap50" and frame[LOW_COVERAGE].any() else []
    return ViewContent(Table(frame, columns), None, status, notes)
