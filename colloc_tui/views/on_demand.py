"""Rankings that no build has stored: by an added measure, or against live judgements."""

from collections.abc import Collection, Sequence
from typing import Self

from colloc_tui.evaluation.ranker import rank
from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.measures.definition import Definition
from colloc_tui.views.axes import Setting
from colloc_tui.views.tables import OpenTable


class RankingsOnDemand:
    """Computes each ranking once. Threads need no lock: at worst, two do the same work."""

    def __init__(self) -> None:
        # By gold standard, corpus, context and measure, and then by threshold.
        self._known: dict[tuple[str | None, str, str, str], dict[int, Ranking]] = {}

    def __getitem__(self, setting: Setting) -> Ranking:
        """One that `compute` has given."""
        gold, corpus, context, threshold, measure = setting
        return self._known[gold, corpus, context, measure][threshold]

    def compute(
        self, table: OpenTable, gold: str, measures: Sequence[Definition]
    ) -> dict[Setting, Ranking]:
        """At every threshold that leaves a candidate, as that takes no longer than at one."""
        place = gold, table.entry.corpus, table.entry.context
        if new := [each for each in measures if (*place, each.name) not in self._known]:
            rows = table.rows(gold, new)
            assert rows.labels
            thresholds = table.store.manifest.thresholds
            own_measures = [each.measure() for each in new]
            ranked = rank(
                rows.table, own_measures, thresholds, {gold: rows.labels}, rows.table_size
            )
            for name in (measure.name for measure in new):
                own = {t: ranked.rankings[gold, t, name] for t in ranked.candidates}
                self._known[*place, name] = own
        return {
            Setting(*place, threshold, measure.name): ranking
            for measure in measures
            for threshold, ranking in self._known[*place, measure.name].items()
        }

    def without(self, golds: Collection[str] = (), measures: Collection[str] = ()) -> Self:
        """What still holds when these gold standards or measures have changed."""
        rest = type(self)()
        rest._known = {
            key: each
            for key, each in self._known.copy().items()
            if key[0] not in golds and key[-1] not in measures
        }
        return rest
