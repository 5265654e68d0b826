"""The candidates of one setting, scored on demand."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from colloc_tui.evaluation.gaps import score_gaps
from colloc_tui.evaluation.labels import Labels, narrowed
from colloc_tui.evaluation.order import shares_in_best, window
from colloc_tui.evaluation.ranking import Ints, place
from colloc_tui.formats.candidates import Candidates
from colloc_tui.measures.cells import Floats
from colloc_tui.measures.measure import Measure, sort_keys
from colloc_tui.measures.registry import label_of
from colloc_tui.views.content import Absent
from colloc_tui.views.pairs_once import twins, without_worse_twins

KEPT_SCORINGS = 6


@dataclass(frozen=True)
class Scored:
    """Each row's sort key under one measure, and the same keys in order."""

    keys: Floats
    ordered: Floats

    @classmethod
    def of(cls, keys: Floats) -> "Scored":
        return cls(keys, np.sort(keys))

    def ranks(self, rows: Ints) -> Ints:
        """Tied rows share the lowest rank."""
        return place(self.ordered, self.keys[rows])[0] + 1

    def best(self, n: int) -> tuple[Ints, Floats]:
        return shares_in_best(self.keys, self.ordered, n)


@dataclass(frozen=True)
class RowsInScope:
    """`table` has the rows of `whole` that a gold standard is evaluated over, at any threshold."""

    whole: Candidates
    table: Candidates
    labels: Labels | None
    table_size: int  # the number of pairs that LRC allows for
    undirected: bool


class CandidateSet:
    """`table` has the rows that reach the threshold, and `unfiltered` those below it too.

    `whole` also has the rows that the gold standard does not speak for. Made from a stored head,
    they all have only the top of each list, and `size` counts all of it.
    """

    def __init__(
        self,
        rows: RowsInScope,
        threshold: int,
        measures: Mapping[str, Measure],
        keep_case: bool,
        size: int | None,
    ) -> None:
        table = rows.table
        labels = rows.labels and replace(rows.labels, design=rows.labels.design_at(threshold))
        self.whole, self.unfiltered, self.unfiltered_labels = rows.whole, table, labels
        self.table, self.labels = narrowed(table, labels, table.frequencies() >= threshold)
        self.undirected, self.table_size = rows.undirected, rows.table_size
        self.size = len(self.table) if size is None else size
        self.is_head = len(self.table) < self.size
        self.keep_case, self._measures = keep_case, measures
        # Without nodes or labels, nothing tells a pair from its reverse.
        self.shows_pairs_once = table.is_symmetric and not labels
        self._scored: dict[str, Scored] = {}

    @property
    def measures(self) -> list[str]:
        return list(self._measures)

    def measure(self, name: str) -> Measure:
        if name not in self._measures:
            raise Absent(f"This table cannot give the measure {label_of(name)}.")
        return self._measures[name]

    @cached_property
    def _twins(self) -> tuple[Ints, Ints]:
        return twins(self.table)

    def once(self, measure: str, among: Ints | None) -> Ints:
        """All rows, or those `among`, less each that ranks below its reverse."""
        chosen = np.zeros(len(self.table), bool)
        chosen[slice(None) if among is None else among] = True
        return np.flatnonzero(without_worse_twins(chosen, self.scored(measure).keys, *self._twins))

    def ranks(self, measure: str, rows: Ints) -> Ints:
        """In the list as it is shown."""
        scored = self.scored(measure)
        if self.shows_pairs_once:
            scored = Scored(scored.keys, np.sort(scored.keys[self.once(measure, None)]))
        return scored.ranks(rows)

    def has_gaps(self, measure: str) -> bool:
        """Whether too many candidates lack this score for it to give figures."""
        return bool(score_gaps(self.table, [self.measure(measure)], [0]))

    def require_scores(self, measure: str) -> None:
        if self.has_gaps(measure):
            raise Absent(
                f"Too many candidates have no {label_of(measure)} for it to give figures here. "
                "Choose a higher threshold, or build with --missing last to rank them last."
            )

    def judged(self) -> Labels:
        if not self.labels:
            raise Absent("This table has no labels from the chosen gold standard.")
        return self.labels

    def keys(self, measure: str) -> Floats:
        keys: Floats = sort_keys([self.measure(measure)], self.table.rows, self.table_size)[0]
        return keys

    def ranked_rows(self, measure: str, start: int, stop: int, among: Ints | None = None) -> Ints:
        """The rows from `start` to `stop` of a list, or of those of its rows that are `among`."""
        scored = self.scored(measure)
        if among is None:
            return window(scored.keys, scored.ordered, self.table.pair_keys, start, stop)
        keys = scored.keys[among]
        pair_keys = self.table.pair_keys
        return among[window(keys, np.sort(keys), lambda at: pair_keys(among[at]), start, stop)]

    def scored(self, measure: str) -> Scored:
        """The last few are kept: paging through a list should not score it again."""
        scored = self._scored.get(measure) or Scored.of(self.keys(measure))
        self._scored = dict(list((self._scored | {measure: scored}).items())[-KEPT_SCORINGS:])
        return scored
