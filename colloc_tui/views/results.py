"""The data behind the views: a results folder, with any live judgements and added measures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.formats.draws import Draw
from colloc_tui.formats.gold import Gold
from colloc_tui.measures.choice import Offer, check_formulas, check_names
from colloc_tui.measures.definition import LEARNED, Definition
from colloc_tui.measures.measure import Measure
from colloc_tui.measures.registry import BUILT_IN, find_built_in, label_of
from colloc_tui.store.layout import figures, summary_frame
from colloc_tui.store.reader import Store
from colloc_tui.views.axes import AXES, CANDIDATE_AXES, Setting
from colloc_tui.views.candidate_set import CandidateSet, RowsInScope
from colloc_tui.views.content import Absent
from colloc_tui.views.judged_files import read_files
from colloc_tui.views.on_demand import RankingsOnDemand
from colloc_tui.views.selection import FIRST_MEASURES, Selection
from colloc_tui.views.tables import OpenTable
from colloc_tui.work import Outcome, checkpoint, parallel_map, part_of_work

if TYPE_CHECKING:
    from colloc_tui.study.at_hand import CorpusAtHand


class OpenResults:
    """Never changes, so that threads can share it. `refreshed` catches up with the files.

    `added` are measures that the folder was built without. Views cannot tell them from the others.
    `texts` are corpora that the user has named for results from elsewhere. `encoding` is that of
    any sheets among the `judgements`.
    """

    def __init__(
        self,
        store: Store,
        judgements: Sequence[Path] = (),
        added: Iterable[Definition] = (),
        texts: Mapping[str, "CorpusAtHand"] | None = None,
        encoding: str | None = None,
    ) -> None:
        self.store, self._texts, self._encoding = store, texts or {}, encoding
        self.judgements = tuple({path.resolve(): path for path in judgements}.values())
        self._judgements_stamp = list(map(_stamp, self.judgements))
        self._recalled = lru_cache(self._recall)
        manifest, summary = store.manifest, store.summary
        self.entries = {(entry.corpus, entry.context): entry for entry in manifest.entries}
        labelled = summary["gold"].drop_nulls().unique(maintain_order=True)
        stored = [*(name for name, gold in manifest.golds.items() if gold.source), *labelled]
        self.judged = read_files(self.judgements, encoding, stored, manifest)
        # The gold standards whose figures are worked out here, and not read.
        weighted = {name: store.gold(name) for name, gold in manifest.golds.items() if gold.draw}
        self.live = weighted | self.judged.golds
        self.golds = list(dict.fromkeys([*stored, *self.live]))
        self.corpora = list(dict.fromkeys(corpus for corpus, _ in self.entries))
        self.contexts = list(dict.fromkeys(context for _, context in self.entries))
        self.thresholds = manifest.thresholds
        # The smaller `sizes` of corpora. They are no choice, even if one happens to do better.
        self.samples = [name for name, part in manifest.subcorpora.items() if part.share < 1]
        self._on_demand = RankingsOnDemand()
        self._set_measures(added)

    def _set_measures(self, added: Iterable[Definition]) -> None:
        stored = self.store.summary["measure"].unique(maintain_order=True).to_list()
        new = {each.name: each for each in added if each.name not in stored}
        # A measure has one place, colour and sign: in every view, and whatever else was added.
        usual = FIRST_MEASURES if set(FIRST_MEASURES) & set(stored) else ()
        in_order = dict.fromkeys([*usual, *stored, *BUILT_IN, *new])
        self.styles = {name: index for index, name in enumerate(in_order)}
        self.added = {name: new[name] for name in [*BUILT_IN, *new] if name in new}
        self.measures: list[str] = [*stored, *self.added]
        self._cached_candidates = lru_cache(2)(self._load_candidates)
        self._cached_rows = lru_cache(1)(self._load_rows)

    def with_measures(self, definitions: Iterable[Definition]) -> "OpenResults":
        """These very results, if they have them all."""
        new = [each for each in definitions if each.name not in self.measures]
        if not new:
            return self
        results = copy(self)
        results._set_measures([*self.added.values(), *new])
        return results

    def is_model(self, measure: str) -> bool:
        """In results without a model, a measure of the user's may have its name."""
        return measure == LEARNED and bool(self.store.manifest.learning)

    @property
    def formulas(self) -> dict[str, str]:
        """Those among the added measures."""
        return {name: each.formula for name, each in self.added.items() if each.formula}

    def with_formulas(self, formulas: Mapping[str, str]) -> "OpenResults":
        """One replaces an added formula of the same name. Refuses those that no table can give."""
        built = self._built_measures()
        new = {
            n: text for n, text in formulas.items() if n not in built or built[n].formula != text
        }
        if not new:
            return self
        every = self.formulas | new
        check_names(every, (name for name in built if not find_built_in(name)))
        results = copy(self)
        others = (each for each in self.added.values() if not each.formula)
        results._set_measures([*others, *(Definition(*each) for each in every.items())])
        is_redefined = bool(new.keys() & self.formulas.keys())
        results._on_demand = self._on_demand.without(measures=every if is_redefined else new)
        columns = {name for entry in self.entries.values() for name in entry.table.columns}
        unranked = Offer(sorted(columns)).definitions()
        check_formulas(new, unranked | built | results._of_all_tables())
        return results

    def _built_measures(self) -> dict[str, Definition]:
        evaluations = (entry.evaluation for entry in self.entries.values() if entry.evaluation)
        return {each.name: each for evaluation in evaluations for each in evaluation.measures}

    def _of_all_tables(self) -> dict[str, Definition]:
        """The measures that some table has, for some gold standard."""
        found: dict[str, Definition] = {}
        alike: set[object] = set()
        for place, entry in self.entries.items():
            if not entry.evaluation:
                continue
            for gold in dict.fromkeys(each.gold for each in entry.evaluation.measures):
                own = (each.name for each in entry.evaluation.measures if each.gold in (None, gold))
                if (kind := (*entry.table.columns, *own)) not in alike:
                    alike.add(kind)
                    found |= self.table(*place).definitions(gold)
        return found

    def with_judgements(self, paths: Sequence[Path]) -> "OpenResults":
        results = OpenResults(self.store, paths, self.added.values(), self._texts, self._encoding)
        results._on_demand = self._on_demand.without(self.live)
        return results

    def refreshed(self) -> "OpenResults":
        if not self.store.is_current():
            store = Store.open(self.store.folder, self.store.claim)
            added = self.added.values()
            return OpenResults(store, self.judgements, added, self._texts, self._encoding)
        return self if self.is_current() else self.with_judgements(self.judgements)

    def is_current(self) -> bool:
        stamps = list(map(_stamp, self.judgements))
        return self.store.is_current() and stamps == self._judgements_stamp

    def corpus_at_hand(self, selection: Selection) -> "CorpusAtHand":
        """The text that the selection's table was counted from."""
        entry = self.table(selection.one("corpus"), selection.one("context")).entry
        if entry.table.origin:
            raise Absent("A ready-made table has no corpus lines. Open the corpus itself for them.")
        if not (corpus := self._recalled(entry.corpus)):
            raise Absent(
                "The corpus is not at hand, so there are no lines, and no words beyond the table. "
                "If it is running text, name it or its study file with --concordance."
            )
        return corpus

    def _recall(self, name: str) -> "CorpusAtHand | None":
        # Imported here: it needs the readers, which would slow every start.
        from colloc_tui.study.at_hand import recall

        return self._texts.get(name) or recall(name, self.store.manifest.entries)

    def values(self, axis: str) -> list[Any]:
        if axis not in AXES:
            raise InputError.unknown("axis", axis, AXES)
        lists: list[list[Any]] = [self.golds, self.corpora, self.contexts]
        lists += [self.thresholds, self.measures]
        return list(dict(zip(AXES, lists, strict=True))[axis])

    def definitions(self) -> dict[str, Measure]:
        known = self._of_all_tables()
        return {name: known[name].measure() for name in self.measures if name in known}

    def start_above(self, corpus: str | None, context: str | None, threshold: int) -> int | None:
        """The least f of a table that lacks rare pairs, if that is above the threshold."""
        entry = self.entries.get((corpus or "", context or ""))
        start = entry and (entry.table.origin or entry.table.rare)
        least = start.least_f if start else 0
        return least if least > max(threshold, 1) else None

    def settings(self, selection: Selection) -> pl.DataFrame:
        """The summary rows that the selection leaves. Those that are not stored are computed."""
        if selection["all_measures"]:
            selection = selection.changed(measure=None)
        stored = self.stored_settings(selection)
        if self.live:
            stored = stored.filter(~pl.col("gold").is_in(list(self.live)))
        if not (rows := self._computed_settings(selection)):
            return stored
        frame = pl.concat([stored, _narrowed(summary_frame(rows), selection)])
        # As a build has them: the measures of the same candidates stand together.
        return frame.sort(pl.int_range(pl.len()).min().over(CANDIDATE_AXES), maintain_order=True)

    def stored_settings(self, selection: Selection) -> pl.DataFrame:
        """Only the summary rows that the build has written, which take no time."""
        return _narrowed(self.store.summary, selection)

    def _computed_settings(self, selection: Selection) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        jobs = []
        for (corpus, context), entry in self.entries.items():
            is_wanted = selection.allows("corpus", corpus) and selection.allows("context", context)
            if not (is_wanted and entry.evaluation and (self.added or self.live)):
                continue
            table = self.table(corpus, context)
            golds: list[str | None] = [*{**table.evaluation.golds, **self.live}]
            for gold in golds or [None]:
                measures = [
                    each
                    for name, each in table.definitions(gold).items()
                    if selection.allows("measure", name)
                    and (name in self.added or gold in self.live)
                ]
                if gold is None:
                    rows += table.settings_without_gold(measures)
                elif selection.allows("gold", gold):
                    jobs.append((table, gold, measures))
        for done, job in enumerate(jobs):
            with part_of_work(done / len(jobs), 1 / len(jobs)):
                rankings = self._on_demand.compute(*job)
            rows += [setting._asdict() | figures(each) for setting, each in rankings.items()]
        return rows

    def rankings(self, settings: pl.DataFrame) -> list[Ranking]:
        """The ranking of each of a few summary rows."""
        return self.map_rankings(settings, lambda ranking: ranking)

    def map_rankings(
        self, settings: pl.DataFrame, figure: Callable[[Ranking], Outcome]
    ) -> list[Outcome]:
        """A figure for each summary row, with the rankings of only a few tables in memory."""
        outcomes: dict[int, Outcome] = {}
        batches: dict[tuple[str, str, str], list[dict[str, Any]]] = {}
        for row in settings.with_row_index().iter_rows(named=True):
            if row["gold"] in self.live or row["measure"] in self.added:
                outcomes[row["index"]] = figure(self._on_demand[Setting.of(row)])
            else:
                batches.setdefault((row["gold"], row["corpus"], row["context"]), []).append(row)

        def read(batch: tuple[str, str, str]) -> dict[int, Outcome]:
            rows = batches[batch]
            rankings = self.store.rankings(self.table(*batch[1:]).evaluation, rows)
            return {row["index"]: figure(r) for row, r in zip(rows, rankings, strict=True)}

        for done in parallel_map(read, batches) if len(batches) > 1 else map(read, batches):
            outcomes |= done
            checkpoint(len(outcomes) / settings.height)
        return [outcomes[index] for index in range(settings.height)]

    def table(self, corpus: str | None, context: str | None) -> OpenTable:
        entry = self.entries.get((corpus or "", context or ""))
        if not entry:
            raise Absent(f"The study has no {context} table for {corpus}.")
        if not entry.evaluation:
            raise Absent(f"{corpus} cannot give the context {context}. {entry.table.skipped}")
        return OpenTable(self.store, entry, entry.evaluation, self.live, self.added)

    def why_absent(self, selection: Selection) -> Absent:
        """The reason for a setting that has no summary row."""
        table = self.table(selection.one("corpus"), selection.one("context"))
        place = f"{table.entry.corpus}, {table.entry.context}"
        if selection.gold and selection.gold not in (*table.evaluation.golds, *self.live):
            return Absent(f"The table for {place} has no label column {selection.gold}.")
        if selection.measures and table.definitions(selection.gold).keys().isdisjoint(
            selection.measures
        ):
            labels = ", ".join(map(label_of, selection.measures))
            return Absent(f"The table for {place} cannot give {labels}.")
        return Absent(f"No candidate is left in {place} at f ≥ {selection.threshold:,}.")

    def candidates(
        self, selection: Selection, top: int | None = None, by: Sequence[str] = ()
    ) -> CandidateSet:
        """The candidates of a setting.

        If only the `top` rows of the lists `by` some measures matter, a stored head may do.
        """
        place = selection.one("corpus"), selection.one("context")
        only_head = top is not None and self.table(*place).head_has(selection.gold, top, by)
        candidates = self._cached_candidates(selection.gold, *place, selection.threshold, only_head)
        if not candidates.size:
            raise self.why_absent(selection.only("corpus", "context", "threshold"))
        return candidates

    def last_draw(self, gold: str) -> Draw | None:
        """That of a sample, or else of the latest judgement in any open file."""
        if gold not in self.live:
            return None
        return self.live[gold].draw or self.judged.last_draw

    def gold_pairs(self, name: str) -> Gold | None:
        """None for a label column that only one table has. Its pairs are rows of that."""
        if name in self.store.manifest.golds:
            return self.store.gold(name)
        return self.live.get(name)

    def _load_candidates(
        self, gold: str | None, corpus: str, context: str, threshold: int, only_head: bool
    ) -> CandidateSet:
        # With a gold standard, all rows are loaded at any threshold.
        rows = self._cached_rows(gold, corpus, context, 0 if gold else threshold, only_head)
        return self.table(corpus, context).candidates(rows, gold, threshold, only_head)

    def _load_rows(
        self, gold: str | None, corpus: str, context: str, threshold: int, only_head: bool
    ) -> RowsInScope:
        return self.table(corpus, context).rows_to_list(gold, threshold, only_head)


def _narrowed(frame: pl.DataFrame, selection: Selection) -> pl.DataFrame:
    tests = [pl.col(axis).is_in(selection[axis]) for axis in AXES if selection[axis]]
    return frame.filter(*tests) if tests else frame


def _stamp(path: Path) -> tuple[int, int] | None:
    status = path.stat() if path.exists() else None
    return status and (status.st_size, status.st_mtime_ns)
