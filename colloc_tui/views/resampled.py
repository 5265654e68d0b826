"""The resampled figures of any settings. Every view takes its intervals, marks and p from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from colloc_tui.evaluation.estimates import EstimatedRanking
from colloc_tui.evaluation.labels import Matcher
from colloc_tui.evaluation.outline import Outline, Rows, outlines
from colloc_tui.evaluation.ranking import Ints, percent
from colloc_tui.evaluation.resampler import Resampler, Side
from colloc_tui.evaluation.resampling import (
    LEAST_WORDS,
    Resampled,
    Weights,
    freedom_of,
    groups_of,
    weights_of,
)
from colloc_tui.formats.candidates import PAIR
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.measure import sort_keys
from colloc_tui.views.axes import CANDIDATE_AXES, Setting
from colloc_tui.views.content import Absent
from colloc_tui.views.figures import node_lists
from colloc_tui.views.gold_rows import found_pairs, nodes_of, true_pairs
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.work import parallel_map, share_of_work


class TooFewWords(Absent):
    pass


class WordGroups:
    """The words of one table as one gold standard has them resampled, at any threshold."""

    def __init__(self, results: OpenResults, selection: Selection) -> None:
        candidates = results.candidates(selection)
        table = candidates.table
        self.matcher = Matcher(table, candidates.keep_case, is_folded=table.origin is None)
        # Labels on a selection give precision alone, which needs no G.
        is_selected = candidates.judged().design in ("selected", "weighted")
        self.true_pairs = (
            found_pairs(candidates) if is_selected else true_pairs(results, selection, candidates)
        )
        gold = results.gold_pairs(selection.gold or "")
        self._all_true = gold.pairs.filter("tp") if gold else self.true_pairs
        self._of_forms = {side: self.of(side, self.matcher.forms) for side in PAIR}
        self._of_true = {side: self.of(side, self.true_pairs[side]) for side in PAIR}

    def of(self, side: str, words: pl.Series) -> Ints:
        return groups_of(words, self._all_true[side])

    def side(self, side: str, rows: Matcher) -> Side:
        return Side(self._of_forms[side].take(rows.forms_of(side)), self._of_true[side])


_word_groups = lru_cache(1)(WordGroups)


class SettingsOfTable:
    """Resamples the settings that differ only in their measure."""

    def __init__(self, results: OpenResults, selection: Selection) -> None:
        self._groups = _word_groups(results, selection.changed(threshold=0))
        self.candidates = candidates = results.candidates(selection)
        self._outlines: dict[str, Outline] = {}
        self._matcher, labels = self._groups.matcher.of_rows(candidates.table), candidates.judged()
        counts = [
            np.bincount(self._matcher.forms_of(side)[labels.rows[labels.true]]) for side in PAIR
        ]
        self.words = [int(np.count_nonzero(each)) for each in counts]
        self.freedom = np.array(list(map(freedom_of, counts)))

    def require_words(self) -> None:
        for side, words in zip(PAIR, self.words, strict=True):
            if words < LEAST_WORDS:
                raise TooFewWords(
                    f"Too few {side}s to resample: {words} have a true candidate, and the "
                    f"bootstrap needs {LEAST_WORDS}."
                )

    @cached_property
    def _resampler(self) -> Resampler:
        self.require_words()
        node, collocate = (self._groups.side(side, self._matcher) for side in PAIR)
        return Resampler((node, collocate), self.candidates.judged())

    def prepare(self, measures: Sequence[str]) -> None:
        """Outlines the lists of several measures in one pass."""
        candidates = self.candidates
        if new := [name for name in measures if name not in self._outlines]:
            own = list(map(candidates.measure, new))
            found = outlines(candidates.table, own, candidates.judged(), candidates.table_size)
            self._outlines |= zip(new, found, strict=True)

    def figures(
        self, figure: str, measures: Sequence[str], weights: tuple[Weights, ...]
    ) -> list[list[Floats]]:
        """By measure and side."""
        resampler, candidates = self._resampler, self.candidates
        if figure == "coverage":
            return [resampler.coverage(weights)] * len(measures)
        if figure != "map":
            self.prepare(measures)
            return list(
                parallel_map(
                    lambda m: resampler.pooled(figure, self._outlines[m], weights), measures
                )
            )
        nodes = nodes_of(candidates, self._groups.true_pairs)
        lists, groups = node_lists(candidates, nodes), self._groups.of("node", nodes.words)
        gold_node = nodes.words.search_sorted(self._groups.true_pairs["node"]).to_numpy()
        rows = candidates.table.rows[lists.rows]

        def by_node(measure: str) -> list[Floats]:
            (keys,) = sort_keys([candidates.measure(measure)], rows, candidates.table_size)
            return resampler.by_node(lists, keys, groups, gold_node, weights)

        return list(parallel_map(by_node, measures))

    def top(self, measure: str, n: float) -> Rows:
        """Some rows that hold the n best, and all that tie with them."""
        self.prepare([measure])
        top = self._outlines[measure].top
        if n <= len(top.rows):
            return top
        return Rows(np.arange(len(self.candidates.table)), self.candidates.keys(measure))

    def precision(
        self,
        measure: str,
        values: Floats,
        last: ArrayLike,
        selection: Selection,
        first: ArrayLike = 0,
    ) -> list[Resampled]:
        """Of the rows after the `first` best, up to the `last`. `values` are its figures."""
        ends = np.minimum(np.broadcast_arrays(first, last), len(self.candidates.table))
        n, at = np.unique(ends, return_inverse=True)
        weights = weights_of(selection["replicates"], selection["seed"])
        sums = np.array(self._resampler.among_best(self.top(measure, n[-1]), n, (weights, weights)))
        true, judged = np.moveaxis(
            sums[:, :, at.reshape(2, -1)[1]] - sums[:, :, at.reshape(2, -1)[0]], 1, 0
        )
        figures = percent(true, judged)
        return [Resampled.of(value, figures[:, i], self.freedom) for i, value in enumerate(values)]


def of_table(results: OpenResults, setting: Setting) -> SettingsOfTable:
    return _of_table(results, Selection.of(setting).only(*CANDIDATE_AXES))


_of_table = lru_cache(2)(SettingsOfTable)


@dataclass(frozen=True)
class Drawn:
    """`left_out` has the figure on the nodes that each resample lacks."""

    figure: Resampled
    left_out: Floats


@lru_cache(2)
def _known(*_: object) -> dict[Setting, Drawn | TooFewWords]:
    return {}


def _estimated(results: OpenResults, settings: pl.DataFrame) -> dict[Setting, EstimatedRanking]:
    """Weighted judgements are resampled themselves, and not by their words."""
    if settings["gold"][0] not in results.live:
        return {}
    rankings = zip(map(Setting.of, settings.to_dicts()), results.rankings(settings), strict=True)
    return {setting: each for setting, each in rankings if isinstance(each, EstimatedRanking)}


def resample(
    results: OpenResults, selection: Selection, settings: pl.DataFrame, figure: str
) -> list[Drawn | TooFewWords | None]:
    """For each summary row, which has the `figure` as a column. None where that is missing."""
    replicates, seed = selection["replicates"], selection["seed"]
    known, weights = _known(results, figure, replicates, seed), weights_of(replicates, seed)
    # The verdict asks how a setting does on the nodes that a resample lacks.
    both = np.hstack([weights, weights[:, 1:] == 0]), weights
    # A table's thresholds follow each other, so that it is read once.
    rows = settings.drop_nulls(figure).sort("corpus", "context", "gold", maintain_order=True)
    for part in share_of_work(rows.partition_by(CANDIDATE_AXES)):
        undone = {Setting.of(row): row[figure] for row in part.to_dicts()}
        if not (undone := {each: value for each, value in undone.items() if each not in known}):
            continue
        if estimated := _estimated(results, part):
            for setting, ranking in estimated.items():
                drawn = ranking.resampled(figure, replicates, seed)
                known[setting] = Drawn(drawn, np.full(replicates, np.nan))
            continue
        table = of_table(results, next(iter(undone)))
        try:
            figures = table.figures(figure, [each.measure for each in undone], both)
        except TooFewWords as reason:
            known |= dict.fromkeys(undone, TooFewWords(str(reason)))
            continue
        for (setting, value), (by_nodes, by_collocates) in zip(
            undone.items(), figures, strict=True
        ):
            sides = np.stack([by_nodes[: replicates + 1], by_collocates])
            known[setting] = Drawn(
                Resampled.of(value, sides, table.freedom), by_nodes[replicates + 1 :]
            )
    return [None if row[figure] is None else known[Setting.of(row)] for row in settings.to_dicts()]
