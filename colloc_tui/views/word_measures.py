"""How well each measure finds one word's true collocates, on that word's own list."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.labels import Matcher
from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.formats.facts import counted
from colloc_tui.measures.measure import sort_keys
from colloc_tui.measures.registry import label_of
from colloc_tui.views.charting import y_axis
from colloc_tui.views.content import (
    Absent,
    Chart,
    Column,
    Scale,
    Series,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.figures import written
from colloc_tui.views.gold_rows import true_pairs
from colloc_tui.views.nodes import NODE_DEPTH, precision_of_node
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import require_gold
from colloc_tui.words import fold

_MOST_NAMED = 3


def word_measures(results: OpenResults, selection: Selection) -> ViewContent:
    """The figures are those that the view `nodes` has for this word."""
    require_gold(results)
    manifest = results.store.manifest
    word = fold(pl.Series([selection["word"]]), manifest.keep_case, manifest.language)
    if not word[0]:
        raise Absent("Name a word: press w in the explorer, or give --word.")
    lacking = Absent(f"{selection.gold} has no true pair for '{word[0]}'.")
    gold = results.gold_pairs(selection.gold or "")
    if gold and gold.design != "complete" and selection.gold in results.live:
        raise Absent("Judgements on a part of the candidates give no figures for one word.")
    if gold and not any(word[0] in gold.pairs[side] for side in ("node", "collocate")):
        raise lacking  # without loading the table
    candidates = results.candidates(selection)
    table, size = (
        candidates.table,
        len(true_pairs(results, selection, candidates).filter(node=word[0])),
    )
    if not size:
        raise lacking
    if candidates.judged().design != "complete":
        raise Absent("Labels on a part of the candidates give no figures for one word.")
    matcher = Matcher(table, candidates.keep_case, is_folded=table.origin is None)
    rows = matcher.rows_with("node", word)
    labels = candidates.judged().within(rows)
    names = [name for name in candidates.measures if not candidates.has_gaps(name)]
    keys = sort_keys(list(map(candidates.measure, names)), table.rows[rows], candidates.table_size)
    rankings = [
        Ranking.of_keys(np.sort(own), own[labels.rows], labels.true, size, "complete")
        for own in keys
    ]
    precision = f"p@{NODE_DEPTH}"
    figures = {
        "ap": [each.ap for each in rankings],
        "ap50": [each.ap50 for each in rankings],
        precision: [precision_of_node(each, NODE_DEPTH) for each in rankings],
    }
    frame = pl.DataFrame({"measure": names, **figures})
    frame = frame.sort("ap", descending=True, maintain_order=True)
    titles = "AP", "AP50", f"P@{NODE_DEPTH}"
    columns = (Column(n, title, "percent") for n, title in zip(figures, titles, strict=True))
    series = Series("", 0, np.arange(len(frame), dtype=np.float64), frame["ap"].to_numpy())
    x = Scale.of_categories("measure", [label_of(name) for name in frame["measure"]])
    y = y_axis("AP", pl.DataFrame(), "ap", [series.y])
    chart = Chart(f"AP for {word[0]}", "bars", x, y, (series,))
    status = f"{word[0]} · {counted(len(rows), 'candidate')} · "
    status += f"{len(labels.rows):,} of {counted(size, 'true pair')}"
    note = "One word has few true pairs, so another word may order the measures differently."
    return ViewContent(Table(frame, (*standard("measure"), *columns)), chart, status, [note])


def measures_in_short(results: OpenResults, selection: Selection) -> list[str]:
    """A note with the best measures for the word, and the chosen one. None without figures."""
    try:
        rows = word_measures(results, selection).table.frame["measure", "ap"].rows()
    except Absent:
        return []
    named = [row for n, row in enumerate(rows) if n < _MOST_NAMED or row[0] == selection.measure]
    figures = " · ".join(f"{label_of(name)} {written(value)}" for name, value in named)
    return [f"AP for this word, best first: {figures}. The view measures has all {len(rows)}."]
