"""The data behind the views: a results folder, and any judgements that are being made on it."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.evaluation.labels import Labels, Matcher
from colloc_tui.evaluation.ranker import rank
from colloc_tui.evaluation.ranking import Ints, Mask, Ranking
from colloc_tui.evaluation.scope import listed_rows
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.text import stem
from colloc_tui.measures.measure import Measure
from colloc_tui.store.layout import figures, summary_frame
from colloc_tui.store.manifest import Entry, Evaluation
from colloc_tui.store.reader import Store
from colloc_tui.views.axes import AXES
from colloc_tui.views.candidate_set import CandidateSet, narrowed
from colloc_tui.views.content import Absent
from colloc_tui.views.selection import FIRST_MEASURES, Selection
from colloc_tui.work import Outcome, checkpoint, memory, parallel_map

BYTES_A_CANDIDATE = 120  # in memory, with its scores


class OpenResults:
    """Never changes, so that threads can share it. `refreshed` catches up with the files."""

    def __init__(self, store: Store, judgements: Path | None = None) -> None:
        self.store, self.judgements = store, judgements
        self._judgements_stamp = _stamp(judgements)
        manifest, summary = store.manifest, store.summary
        self.entries = {(entry.corpus, entry.context): entry for entry in manifest.entries}
        labelled = summary["gold"].drop_nulls().unique(maintain_order=True)
        stored = [*(name for name, gold in manifest.golds.items() if gold.source), *labelled]
        self.live = self._read_judgements(stored)
        self.golds = list(dict.fromkeys([*stored, *self.live]))
        self.corpora = list(dict.fromkeys(corpus for corpus, _ in self.entries))
        self.contexts = list(dict.fromkeys(context for _, context in self.entries))
        self.thresholds = manifest.thresholds
        self.measures: list[str] = summary["measure"].unique(maintain_order=True).to_list()
        others = [name for name in self.measures if name not in FIRST_MEASURES]
        # A measure keeps its colour and sign in every view.
        self.styles = {name: index for index, name in enumerate([*FIRST_MEASURES, *others])}
        if not set(FIRST_MEASURES) & set(self.measures):
            self.styles = {name: index for index, name in enumerate(others)}
        self._cached_candidates = lru_cache(2)(self._load_candidates)
        self._live_rankings = lru_cache(None)(self._rank_live)

    def refreshed(self) -> "OpenResults":
        if not self.store.is_current():
            return OpenResults(Store.open(self.store.folder, self.store.claim), self.judgements)
        if _stamp(self.judgements) != self._judgements_stamp:
            return OpenResults(self.store, self.judgements)
        return self

    def with_judgements(self, path: Path) -> "OpenResults":
        return OpenResults(self.store, path)

    def is_current(self) -> bool:
        return self.store.is_current() and _stamp(self.judgements) == self._judgements_stamp

    def values(self, axis: str) -> list[Any]:
        if axis not in AXES:
            raise InputError.unknown("axis", axis, AXES)
        lists: list[list[Any]] = [self.golds, self.corpora, self.contexts]
        lists += [self.thresholds, self.measures]
        return list(dict(zip(AXES, lists, strict=True))[axis])

    def definitions(self) -> dict[str, Measure]:
        evaluations = (entry.evaluation for entry in self.entries.values() if entry.evaluation)
        distinct = dict.fromkeys(each for e in evaluations for each in e.measures)
        return {definition.name: definition.measure() for definition in distinct}

    def start_above(self, corpus: str | None, context: str | None, threshold: int) -> int | None:
        """The least f of a table that lacks rare pairs, if that is above the threshold."""
        entry = self.entries.get((corpus or "", context or ""))
        start = entry and (entry.table.origin or entry.table.rare)
        least = start.least_f if start else 0
        return least if least > max(threshold, 1) else None

    def settings(self, selection: Selection) -> pl.DataFrame:
        """The summary rows that the selection leaves."""
        live = [name for name in self.live if selection.allows("gold", name)]
        places = [
            (corpus, context)
            for (corpus, context), entry in self.entries.items()
            if entry.evaluation
            and selection.allows("corpus", corpus)
            and selection.allows("context", context)
        ]
        frame = self.store.summary
        if live:
            rows = [
                dict(zip(AXES, (gold, *place, threshold, measure), strict=True)) | figures(ranking)
                for place in places
                for (gold, threshold, measure), ranking in self._live_rankings(*place).items()
            ]
            frame = pl.concat([frame.drop_nulls("gold"), summary_frame(rows)])
        return _narrowed(frame, selection)

    def stored_settings(self, selection: Selection) -> pl.DataFrame:
        """The same without the judgements, whose rows would have to be computed."""
        return _narrowed(self.store.summary, selection)

    def rankings(self, settings: pl.DataFrame) -> list[Ranking]:
        """The ranking of each of a few summary rows."""
        return self.map_rankings(settings, lambda ranking: ranking)

    def map_rankings(
        self, settings: pl.DataFrame, figure: Callable[[Ranking], Outcome]
    ) -> list[Outcome]:
        """A figure for each summary row, with the rankings of only a few tables in memory."""
        batches: dict[tuple[str, str, str], list[dict[str, Any]]] = {}
        for row in settings.with_row_index().iter_rows(named=True):
            batches.setdefault((row["gold"], row["corpus"], row["context"]), []).append(row)

        def run(batch: tuple[str, str, str]) -> dict[int, Outcome]:
            rows = batches[batch]
            gold, corpus, context = batch
            if gold in self.live:
                ranked = self._live_rankings(corpus, context)
                rankings = [ranked[gold, row["threshold"], row["measure"]] for row in rows]
            else:
                rankings = self.store.rankings(self.table(corpus, context)[1], rows)
            return {row["index"]: figure(r) for row, r in zip(rows, rankings, strict=True)}

        outcomes: dict[int, Outcome] = {}
        for done in parallel_map(run, batches) if len(batches) > 1 else map(run, batches):
            outcomes |= done
            checkpoint(len(outcomes) / settings.height)
        return [outcomes[index] for index in range(settings.height)]

    def table(self, corpus: str | None, context: str | None) -> tuple[Entry, Evaluation]:
        entry = self.entries.get((corpus or "", context or ""))
        if not entry:
            raise Absent(f"The study has no {context} table for {corpus}.")
        if not entry.evaluation:
            raise Absent(f"{corpus} cannot give the context {context}. {entry.table.skipped}")
        return entry, entry.evaluation

    def why_absent(self, selection: Selection) -> Absent:
        """The reason for a setting that has no summary row."""
        entry, evaluation = self.table(selection.one("corpus"), selection.one("context"))
        place = f"{entry.corpus}, {entry.context}"
        if selection.gold and selection.gold not in (*evaluation.golds, *self.live):
            return Absent(f"The table for {place} has no label column {selection.gold}.")
        if selection.measures and not {m.name for m in evaluation.measures} & {*selection.measures}:
            return Absent(f"The table for {place} cannot give {', '.join(selection.measures)}.")
        return Absent(f"No candidate is left in {place} at f ≥ {selection.threshold:,}.")

    def candidates(self, selection: Selection, top: int | None = None) -> CandidateSet:
        """The candidates of a setting. If only its `top` rows matter, a stored head may do."""
        entry, evaluation = self.table(selection.one("corpus"), selection.one("context"))
        top = top and top * (2 if entry.table.is_symmetric else 1)
        head = top is not None and top <= evaluation.head_size and selection.gold not in self.live
        setting = (
            selection.gold,
            selection.one("corpus"),
            selection.one("context"),
            selection.threshold,
        )
        # Heads are stored for the rows that the gold standards speak for, which may not be all.
        has_head = selection.gold in evaluation.golds or not evaluation.golds
        candidates = self._cached_candidates(*setting, head and has_head)
        if not candidates.size:
            raise self.why_absent(selection.only("corpus", "context", "threshold"))
        return candidates

    def gold_pairs(self, name: str) -> Gold | None:
        """None for a label column that only one table has. Its pairs are rows of that."""
        if name in self.store.manifest.golds:
            return self.store.gold(name)
        return self.live.get(name)

    def _load_candidates(
        self, gold: str | None, corpus: str, context: str, threshold: int, head: bool
    ) -> CandidateSet:
        entry, evaluation = self.table(corpus, context)
        record = evaluation.golds.get(gold or "")
        labels = self.store.labels(evaluation, gold) if gold and record else None
        positions, size = None, None
        if head:
            whole, positions = self.store.head(entry.table, evaluation)
            labels = labels and labels.within(positions)
            rows = self.store.summary.filter(corpus=corpus, context=context, threshold=threshold)
            size = (rows.filter(gold=gold) if record else rows)["candidates"].first()
        else:
            # Only labels give the rows below the threshold a use.
            whole = self._whole_table(
                entry, evaluation, 0 if gold or evaluation.golds else threshold
            )
        if gold and record:
            chosen = self._scope(evaluation, gold, whole, positions) if record.own_nodes else None
        else:
            chosen = listed_rows(whole)
        table, labels = narrowed(whole, labels, chosen)
        if gold in self.live:
            labels = self._live_labels(table)[gold]
        return CandidateSet(
            whole,
            table,
            labels,
            threshold=threshold,
            keep_case=self.store.manifest.keep_case,
            undirected=bool(record and record.undirected),
            measures={each.name: each.measure() for each in evaluation.measures},
            table_size=record.rows if record else _all_pairs(entry, evaluation, table, head),
            size=size if isinstance(size, int) else None,
        )

    def _whole_table(self, entry: Entry, evaluation: Evaluation, least_f: int) -> Candidates:
        """A build needs only a stretch of a table at a time, but a view needs all its rows."""
        rows = entry.table.rows
        if least_f:
            place = {"corpus": entry.corpus, "context": entry.context, "threshold": least_f}
            rows = self.store.summary.filter(**place)["candidates"].to_numpy().max(initial=0)
        if entry.table.parts and rows * BYTES_A_CANDIDATE > memory():
            raise Absent(
                f"This needs {rows:,} candidates in memory, which is more than this machine holds. "
                f"Lists show their first rows without that. For more, choose a higher "
                "threshold or a narrower context, or build with fewer --nodes."
            )
        return self.store.candidates(entry.table, evaluation, least_f)

    def _scope(
        self, evaluation: Evaluation, gold: str, table: Candidates, positions: Ints | None
    ) -> Mask:
        """Which rows a gold standard speaks for. `table` may be the head, at `positions`."""
        stored = self.store.scope(evaluation, gold)
        if stored is None:
            nodes = self.store.gold(gold).pairs["node"]
            return Matcher(table, self.store.manifest.keep_case).has("node", nodes)
        return stored if positions is None else stored[positions]

    def _read_judgements(self, taken: list[str]) -> dict[str, Gold]:
        if not self.judgements:
            return {}
        # Imported here: the readers are of no use to most explorers, and slow their start.
        from colloc_tui.formats.golds.reader import read_gold

        manifest = self.store.manifest
        gold = read_gold(self.judgements, keep_case=manifest.keep_case, language=manifest.language)
        name = stem(self.judgements)
        return gold.named(f"{name} (live)" if name in taken else name)

    def _live_labels(self, table: Candidates) -> dict[str, Labels]:
        matcher = Matcher(table, self.store.manifest.keep_case)
        return {name: matcher.labels(gold, self.thresholds)[0] for name, gold in self.live.items()}

    def _rank_live(self, corpus: str, context: str) -> dict[tuple[str, int, str], Ranking]:
        entry, evaluation = self.table(corpus, context)
        whole = self._whole_table(entry, evaluation, 0)
        table, _ = narrowed(whole, None, listed_rows(whole))
        measures = [definition.measure() for definition in evaluation.measures]
        size = _all_pairs(entry, evaluation, table, head=False)
        return rank(table, measures, self.thresholds, self._live_labels(table), size).rankings


def _all_pairs(entry: Entry, evaluation: Evaluation, table: Candidates, head: bool) -> int:
    """For LRC, where no gold standard chooses rows. `table` may lack the rare ones."""
    if evaluation.golds and not head:
        return len(table)
    return entry.table.rows + (entry.table.rare.pairs if entry.table.rare else 0)


def _narrowed(frame: pl.DataFrame, selection: Selection) -> pl.DataFrame:
    if selection["all_measures"]:
        selection = selection.changed(measure=None)
    tests = [pl.col(axis).is_in(selection[axis]) for axis in AXES if selection[axis]]
    return frame.filter(*tests) if tests else frame


def _stamp(path: Path | None) -> tuple[int, int] | None:
    status = path.stat() if path and path.exists() else None
    return status and (status.st_size, status.st_mtime_ns)
