"""A table's rows and labels under each gold standard of a study."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.marks import Marks, Matcher, label_marks, label_pairs
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.evaluation.scope import Scope, rows_in_scope
from colloc_tui.formats.candidates import UNLISTED_COLLOCATE, UNLISTED_NODE, WITHIN, Candidates
from colloc_tui.formats.gold import Design, Gold
from colloc_tui.formats.options import GoldOptions, LabelColumns
from colloc_tui.study.rules import Standard


@dataclass(frozen=True)
class Standards:
    """`shared_sizes` has G for each label column that several tables have."""

    files: Mapping[str, Standard]
    labels: LabelColumns
    shared_sizes: Mapping[str, int]
    keep_case: bool

    def column_name(self, label: str) -> str:
        return f"{label} (column)" if label in self.files else label


@dataclass
class Part:
    """The rows that some gold standards speak for, with their marks. They are ranked together.

    `chosen` says which rows of the whole table these are, or is None for all.
    """

    table: Candidates
    chosen: Mask | None
    marks: dict[str, Marks] = field(default_factory=dict)
    undirected: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def in_whole_table(self, rows: Ints) -> Ints:
        return rows if self.chosen is None else np.flatnonzero(self.chosen)[rows]


def label_table(
    table: Candidates, standards: Standards, thresholds: Sequence[int]
) -> Iterator[Part]:
    """One part at a time, as each may be a copy of most of the table."""
    keep_case, is_counted = standards.keep_case, table.origin is None
    matcher = Matcher(table, keep_case, is_folded=is_counted)
    scopes = {}
    for name, each in standards.files.items():
        own = each.own_nodes_if_counted if is_counted else each.own_nodes_if_ready_made
        undirected = bool(each.gold.options.undirected)
        scopes[name] = Scope(
            each.gold.nodes, own, each.all_words, undirected, classes=each.gold.classes
        )
    columns = {}
    for label, parent in table.origin.parents.items() if table.origin else ():
        name, options = standards.column_name(label), standards.labels.options(parent)
        columns[name] = label, options
        scopes[name] = _scope_of_column(table, label, options, keep_case)
    if not scopes:
        yield Part(table, None)

    groups: list[tuple[Mask, list[str]]] = []
    for name, scope in scopes.items():
        chosen = rows_in_scope(matcher, scope)
        if same := [names for rows, names in groups if np.array_equal(rows, chosen)]:
            same[0].append(name)
        else:
            groups.append((chosen, [name]))
    for chosen, names in groups:
        part = Part(table, None) if chosen.all() else Part(_copied(table, chosen), chosen)
        part.undirected = {name for name in names if scopes[name].undirected}
        within = matcher.of_rows(part.table)
        for name in names:
            if name in columns:
                marks = _marks_of_column(table, within, *columns[name], keep_case)
                size = standards.shared_sizes.get(columns[name][0], marks.gold_size)
                part.marks[name] = replace(marks, gold_size=size)
            else:
                part.marks[name], remarks = within.marks(standards.files[name].gold, thresholds)
                part.notes += [f"Gold standard {name}: {remark}" for remark in remarks]
        yield part


def _copied(table: Candidates, chosen: Mask) -> Candidates:
    """The chosen rows. A counted table has one N, which needs no copy."""
    if table.origin:
        return table.take(np.flatnonzero(chosen))
    rows = table.rows.drop("N", UNLISTED_NODE, UNLISTED_COLLOCATE, strict=False).filter(chosen)
    return replace(table, rows=rows.with_columns(table.rows["N"].head(len(rows))))


def _scope_of_column(table: Candidates, label: str, options: GoldOptions, keep_case: bool) -> Scope:
    """A label column speaks for its whole table, unless it is told otherwise."""
    nodes = pl.Series(dtype=pl.String)
    if options.scope == "nodes" or options.undirected:
        nodes = label_pairs(table, label, keep_case, undirected=False).filter("tp")["node"]
    within = WITHIN + label if options.where else None
    return Scope(
        nodes, options.scope == "nodes", undirected=bool(options.undirected), within=within
    )


def _marks_of_column(
    whole: Candidates, part: Matcher, label: str, options: GoldOptions, keep_case: bool
) -> Marks:
    design: Design = "sample" if options.sample else "selected"
    if not options.undirected:
        return label_marks(part.table, label, design)
    # The row that stands for both orders is true if either of them is.
    gold = Gold(label_pairs(whole, label, keep_case, undirected=True), design, options=options)
    return part.marks(gold, ())[0]
