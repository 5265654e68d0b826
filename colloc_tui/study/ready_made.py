"""Reading a ready-made table for a study: its rows, where it starts, and which way scores run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from msgspec import structs

from colloc_tui.evaluation.correlation import sample_rows, spearman
from colloc_tui.evaluation.labels import Matcher
from colloc_tui.formats.candidates import PAIR, SCORE, Candidates, Origin, named
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.options import LabelColumns
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import show
from colloc_tui.formats.tables.table import read_table
from colloc_tui.measures.definition import Definition
from colloc_tui.measures.measure import sort_keys
from colloc_tui.measures.registry import find_built_in
from colloc_tui.questions import Choice, Question, Subject, about
from colloc_tui.stamps import Stamp
from colloc_tui.study.study import ScoreSource, TableSource, describe
from colloc_tui.words import fold

# A score runs against another if their ranks correlate below this, and too clearly for chance.
_AGAINST = -0.3
_SAMPLE = 2000
_USUAL_MEASURES = ("G2", "t", "MI", "Dice")


@dataclass(frozen=True)
class Unread:
    """A table file that is not in the store yet, with all that decides which rows it gives."""

    key: str
    subject: Subject
    source: TableSource
    stamp: Stamp | None  # of its file, from before `key` was made
    labels: LabelColumns
    nodes: Sequence[str] | None
    collocates: Sequence[str] | None
    stop_words: Sequence[str] | None
    keep_case: bool
    language: str | None

    def read(self) -> Candidates:
        with about(self.subject):
            try:
                table = read_table(self.source.source, self.source.options, self.labels)
            finally:
                # Also after a fault: a file that is cut short can look malformed.
                if self.stamp and isinstance(self.source.source, Path):
                    self.stamp.check(self.source.source)
            ask_about_order(table, self.source)
        table = replace(table, language=self.language)
        origin, f = table.origin or Origin(), table.frequencies()
        facts = [*origin.facts, *_first_rows(table), Fact("read", counted(len(table), "candidate"))]
        lists = (self.nodes, ["node"]), (self.collocates, ["collocate"]), (self.stop_words, PAIR)
        for words, sides in lists:
            if words is not None:
                listed = fold(pl.Series(words, dtype=pl.String), self.keep_case, self.language)
                matcher = Matcher(table, self.keep_case)
                has = np.logical_or.reduce([matcher.has(side, listed) for side in sides])
                kept = table.take(np.flatnonzero(~has if sides is PAIR else has))
                why = "with a stop word" if sides is PAIR else f"not in the list of {sides[0]}s"
                facts.append(Fact("set aside", f"{counted(len(table) - len(kept), 'row')}: {why}"))
                table = kept
        return replace(table, origin=structs.replace(origin, facts=facts, least_f=int(f.min())))


def _first_rows(table: Candidates) -> list[Fact]:
    facts = []
    for number, row in enumerate(table.take(np.arange(len(table))[:3]).with_words().to_dicts(), 1):
        pair = " + ".join(filter(None, (row.pop(side) for side in PAIR)))
        values = (f"{name.rpartition(':')[2]} {value}" for name, value in list(row.items())[:6])
        facts.append(Fact(f"candidate {number}", f"{pair}: {', '.join(values)}"))
    return facts


def ask_about_order(table: Candidates, source: TableSource | ScoreSource) -> None:
    """A column of ranks or p values under a name that we do not know would rank worst first."""
    options, columns = source.options, named(table.rows.columns, SCORE)
    declared = {names.key(name) for name in (*options.ascending, *options.descending)}
    doubtful = [c for c in columns if names.key(c) not in declared and not find_built_in(c)]
    ascending = table.origin.ascending if table.origin else []
    usual = _USUAL_MEASURES if "N" in table.rows.columns else ()
    if not doubtful or len(columns) + len(usual) < 2:
        return
    definitions = [Definition(c, column=SCORE + c, ascending=c in ascending) for c in columns]
    measures = [each.measure() for each in (*definitions, *map(Definition, usual))]
    rows = table.rows[sample_rows(table.pair_keys(), _SAMPLE, seed=0)]
    keys = sort_keys(measures, rows, len(table))
    for column in reversed(doubtful):
        at = columns.index(column)
        scored = keys[:, ~np.isnan(keys[at])]
        rho = np.delete(spearman(scored)[at], at) if scored.shape[1] > 2 else np.array([np.nan])
        rho = rho[~np.isnan(rho)]
        if len(rho) and rho.max() < min(_AGAINST, -2.5 / np.sqrt(scored.shape[1])):
            choices = [
                Choice("Its lowest values are best", {"ascending": [*options.ascending, column]}),
                Choice(
                    "Its highest values are best", {"descending": [*options.descending, column]}
                ),
            ]
            others = ", ".join(measure.name for measure in measures if measure.name != column)
            raise Question(
                f"{describe(source.source)}: column {show(column)} ranks the candidates against "
                "every other score.",
                [f"rank correlation with {others[:100]}: {rho.min():.2f} to {rho.max():.2f}"],
                choices,
            )
