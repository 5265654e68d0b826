"""Which views tell the story of a study, and in which order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from colloc_tui.formats.facts import counted
from colloc_tui.measures.definition import LEARNED
from colloc_tui.views.axes import AXES, CANDIDATE_AXES
from colloc_tui.views.content import (
    IN_EVERY_ROW,
    LOW_COVERAGE,
    LOW_COVERAGE_NOTE,
    Absent,
    Table,
    ViewContent,
)
from colloc_tui.views.defaults import complete, up_to_date
from colloc_tui.views.lists import PAIR_COLUMNS
from colloc_tui.views.methods import Methods, methods
from colloc_tui.views.notes import notes_for
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import FIRST_MEASURES, Selection
from colloc_tui.views.show import show
from colloc_tui.work import share_of_work

LISTED_PAIRS = 20
LISTED_SETTINGS = 10
SIDE_BY_SIDE = 3
# Views that read every candidate are left out of a page on more, which they would hold up.
MOST_CANDIDATES = 2_000_000
NO_GOLD = "There is no gold standard, so the measures' lists are shown but not evaluated."
_LISTED = (*PAIR_COLUMNS, "phrase")
_PLURALS = {"corpus": "corpora"}


@dataclass(frozen=True)
class Part:
    """A part whose figure cannot be drawn shows its table."""

    heading: str
    selection: Selection
    content: ViewContent
    with_figure: bool
    with_table: bool


@dataclass(frozen=True)
class Chapter:
    title: str
    text: Sequence[str]
    parts: Sequence[Part]


@dataclass(frozen=True)
class StudyPage:
    title: str
    summary: str
    chapters: Sequence[Chapter]
    methods: Methods
    notes: Sequence[str]


def study_page(results: OpenResults, selection: Selection) -> StudyPage:
    """`selection` is one for the verdict, and narrows the whole page."""
    results, selection = up_to_date(results, selection)
    described = methods(results, selection, [selection["figure"]])
    settings = results.settings(selection)
    notes = notes_for(results, selection)
    writer = _Writer(results, selection, settings, notes)
    golds = settings["gold"].drop_nulls().unique(maintain_order=True).to_list()
    chapters = [writer.on_gold(gold) for gold in share_of_work(golds)] or [writer.on_lists()]
    chapters.append(writer.on_likeness(golds[0] if golds else None))
    sizes = {axis: settings[axis].drop_nulls().n_unique() for axis in AXES}
    summary = " · ".join(
        counted(size, "gold standard" if axis == "gold" else axis, _PLURALS.get(axis, ""))
        for axis, size in sizes.items()
        if size
    )
    title = "Evaluation of association measures" if golds else "Collocation candidates"
    return StudyPage(title, summary, [each for each in chapters if each.parts], described, notes)


@dataclass(frozen=True)
class _Writer:
    results: OpenResults
    selection: Selection
    settings: pl.DataFrame
    notes: Sequence[str]  # which the page has once, and not under each figure

    def on_gold(self, gold: str) -> Chapter:
        own = self.selection.changed(gold=gold)
        best: dict[str, Any] = {}
        try:
            verdict = show(self.results, own.changed("verdict"))[2]
            text = verdict.text
            best = next(verdict.table.frame.iter_rows(named=True), {})
        except Absent as reason:
            text = [str(reason)]
        chosen = {axis: best[axis] for axis in CANDIDATE_AXES if best.get(axis) is not None}
        setting = self._setting(own.changed(**chosen))
        parts = self._evaluation(own, setting, best.get("measure"))
        return Chapter(f"Gold standard {gold}", text, list(parts))

    def _evaluation(self, own: Selection, setting: Selection, best: str | None) -> Iterator[Part]:
        rows = self.settings.filter(gold=own.gold)
        has_figures, is_small = bool(rows["ap50"].count()), self._is_small(setting)
        resample = has_figures and is_small
        curves = setting.changed("curves", bootstrap=resample, with_best=not own.measures)
        yield from self._part("Measures", curves, figure=True)
        # The model scores a pair alike in every context, so it would hide what these choices do.
        plain = tuple(name for name in dict.fromkeys(rows["measure"]) if name != LEARNED)
        has_model = any(map(self.results.is_model, rows["measure"]))
        compared, remark = setting, ""
        if has_model and plain:
            compared = setting.changed(measure=plain, all_measures=False)
            remark = ", without the model"
        for axis in ("context", "corpus", "threshold"):
            if has_figures and rows[axis].n_unique() > 1:
                along = compared.changed("compare", along=axis, bootstrap=resample)
                along = along.changed(**{axis: own[axis]})
                heading = _PLURALS.get(axis, f"{axis}s").capitalize() + remark
                yield from self._part(heading, along, figure=True, table=False)
        if has_figures and rows.select("corpus", "context", "threshold").n_unique() > 1:
            ranking = own.changed("ranking")
            yield from self._part("The best settings", ranking, rows=LISTED_SETTINGS)
        ranked = setting.changed(ranked_by=best)
        yield from self._part("The best candidates", ranked.changed("list", rows=LISTED_PAIRS))
        if has_figures and is_small:
            reasons = ranked.changed("reasons")
            yield from self._part("What is missed", reasons, figure=True, table=False)
        if has_model:
            yield from self._part("The model", setting.changed("model"), figure=True)

    def on_lists(self) -> Chapter:
        parts: list[Part] = []
        have = self.settings["measure"].unique(maintain_order=True).to_list()
        usual = [name for name in ("G2", "MI", *FIRST_MEASURES) if name in have]
        measures = tuple(dict.fromkeys(self.selection.measures or [*usual, *have]))[:SIDE_BY_SIDE]
        places = self.settings.select("corpus", "context").unique(maintain_order=True).rows()
        for corpus, context in share_of_work(places):
            setting = self._setting(self.selection.changed(corpus=corpus, context=context))
            lists = setting.changed("side-by-side", measure=measures, rows=LISTED_PAIRS)
            parts += self._part(f"{corpus}, {context}", lists)
        return Chapter("The best candidates", [NO_GOLD], parts)

    def on_likeness(self, gold: str | None) -> Chapter:
        setting, parts = self._setting(self.selection.changed(gold=gold)), list[Part]()
        if self.settings["measure"].n_unique() > 1 and self._is_small(setting):
            parts += self._part("", setting.changed("correlation"), figure=True, table=False)
        return Chapter("How alike the measures rank", [], parts)

    def _setting(self, selection: Selection) -> Selection:
        return complete(self.results, selection, CANDIDATE_AXES)

    def _is_small(self, setting: Selection) -> bool:
        entry = self.results.entries.get((setting.one("corpus"), setting.one("context")))
        return bool(entry and entry.table.rows <= MOST_CANDIDATES)

    def _part(
        self,
        heading: str,
        selection: Selection,
        figure: bool = False,
        table: bool = True,
        rows: int | None = None,
    ) -> list[Part]:
        """Empty if these results cannot give the view."""
        try:
            _, selection, content = show(self.results, selection)
        except Absent:
            return []
        notes = [note for note in content.notes if note not in self.notes]
        frame, columns = content.table.frame, content.table.columns
        if rows:
            frame = frame.head(rows)
            if not frame[LOW_COVERAGE].any():
                notes = [note for note in notes if note != LOW_COVERAGE_NOTE]
        if selection.view == "list":
            # A table's other columns may hold remarks that are not meant to be passed on.
            columns = tuple(column for column in columns if column.name in _LISTED)
            notes = [note for note in notes if not note.startswith(IN_EVERY_ROW)]
        content = replace(content, table=Table(frame, columns), notes=notes)
        return [Part(heading, selection, content, figure, table)]
