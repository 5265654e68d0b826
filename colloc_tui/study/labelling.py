"""A table's rows and labels under each gold standard of a study."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.labels import Labels, Matcher, label_pairs, labels_of_column
from colloc_tui.evaluation.randomness import spectrum_of
from colloc_tui.evaluation.ranker import ROW
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.evaluation.scope import Scope, has_better_reverse, rows_in_scope
from colloc_tui.formats.candidates import PAIR, WITHIN, Candidates
from colloc_tui.formats.gold import Design, Gold
from colloc_tui.formats.options import GoldOptions, LabelColumns
from colloc_tui.keys import key_of
from colloc_tui.study.batches import TableBatches
from colloc_tui.study.inputs import gold_identity
from colloc_tui.study.rules import Standard

MOST_ROWS_COMPARED = 6_000_000


@dataclass(frozen=True)
class Standards:
    """`shared_sizes` has G for each label column that several tables have."""

    files: Mapping[str, Standard]
    labels: LabelColumns
    shared_sizes: Mapping[str, int]
    keep_case: bool

    @property
    def key(self) -> str:
        files = []
        for name, each in self.files.items():
            scope = each.own_nodes_if_counted, each.own_nodes_if_ready_made, each.all_words
            files.append((name, *gold_identity(each.gold), *scope))
        return key_of(files, self.shared_sizes, self.keep_case)

    def column_name(self, label: str) -> str:
        return f"{label} (column)" if label in self.files else label


@dataclass
class Group:
    """Gold standards that speak for the same rows of a table, and so are ranked together.

    `chosen` says which rows those are, or is None for all. `labelled` has the rows in `labels`.
    """

    chosen: pl.Series | None
    size: int
    labelled: pl.DataFrame
    labels: dict[str, Labels] = field(default_factory=dict)
    undirected: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def label_table(
    table: TableBatches, standards: Standards, thresholds: Sequence[int]
) -> list[Group]:
    stored = table.stored
    scopes = _scopes_of_files(standards, is_counted=stored.origin is None)
    columns = {}
    for label, parent in stored.origin.parents.items() if stored.origin else ():
        assert table.whole is not None  # A ready-made table is one batch.
        name, options = standards.column_name(label), standards.labels.options(parent)
        columns[name] = label, options
        scopes[name] = _scope_of_column(table.whole, label, options, standards.keep_case)

    matcher, matched, masks = _scan(table, standards, scopes)
    groups: list[Group] = []
    for name, scope in scopes.items():
        chosen = masks[name]
        if scope.undirected:
            chosen = _without_worse_orders(table, matcher, chosen, scope.nodes)
        if name in columns:
            labels, labelled = _labels_of_column(
                matcher, chosen, *columns[name], standards.keep_case
            )
            size = standards.shared_sizes.get(columns[name][0], labels.gold_size)
            labels, remarks = replace(labels, gold_size=size), list[str]()
        else:
            gold = standards.files[name].gold
            labelled = matched.filter(chosen.gather(matched[ROW]))
            spectrum = _spectrum(table, chosen) if gold.logged and gold.design == "sample" else None
            within = matcher.of_rows(replace(matcher.table, rows=labelled))
            labels, remarks = within.labels(gold, thresholds, int(chosen.sum()), spectrum)
        labelled = labelled[labels.rows]
        group = _group_for(groups, None if chosen.all() else chosen, int(chosen.sum()), labelled)
        group.labels[name] = replace(labels, rows=labelled[ROW].to_numpy())
        group.undirected |= {name} if scope.undirected else set()
        group.notes += [f"Gold standard {name}: {remark}" for remark in remarks]
    return groups or [Group(None, stored.rows, matched)]


def _scopes_of_files(standards: Standards, is_counted: bool) -> dict[str, Scope]:
    scopes = {}
    for name, each in standards.files.items():
        own = each.own_nodes_if_counted if is_counted else each.own_nodes_if_ready_made
        undirected = bool(each.gold.options.undirected)
        scopes[name] = Scope(
            each.gold.nodes, own, each.all_words, undirected, classes=each.gold.classes
        )
    return scopes


def _scan(
    table: TableBatches, standards: Standards, scopes: Mapping[str, Scope]
) -> tuple[Matcher, pl.DataFrame, dict[str, pl.Series]]:
    """A matcher for the table's words, the rows that a gold standard may list, and each scope.

    Polars holds a Boolean in a bit, so the scopes of a huge table are small.
    """
    matcher, matched = None, []
    masks: dict[str, list[pl.Series]] = {name: [] for name in scopes}
    for start, batch in table:
        is_counted = batch.origin is None
        matcher = matcher or Matcher(batch, standards.keep_case, is_folded=is_counted)
        matcher = matcher.of_rows(batch)
        rows = matcher.rows_near(each.gold for each in standards.files.values())
        matched.append(_numbered(batch, rows, start))
        for name, scope in scopes.items():
            masks[name].append(pl.Series(rows_in_scope(matcher, scope)))
        if not scopes:
            break
    assert matcher
    whole = {name: pl.concat(parts, rechunk=True) for name, parts in masks.items()}
    return matcher, pl.concat(matched), whole


def _numbered(batch: Candidates, rows: Ints, start: int = 0) -> pl.DataFrame:
    return batch.rows[rows].with_columns(pl.Series(ROW, rows + start))


def _without_worse_orders(
    table: TableBatches, matcher: Matcher, chosen: pl.Series, nodes: pl.Series
) -> pl.Series:
    """A pair and its reverse may be far apart. Each pass gathers both orders of some pairs."""
    passes = 1 if table.whole is not None else int(chosen.sum()) // MOST_ROWS_COMPARED + 1
    kept = chosen.clone()
    for number in range(passes):
        frames = []
        for start, batch in table:
            node, collocate = map(matcher.of_rows(batch).forms_of, PAIR)
            is_due = (node ^ collocate) % passes == number
            rows = np.flatnonzero(is_due & chosen.slice(start, len(batch)).to_numpy())
            needed = batch.rows.select(pl.selectors.by_name(*PAIR, "f", require_all=False))
            frames.append(_numbered(replace(batch, rows=needed), rows, start))
        gathered = replace(matcher.table, rows=pl.concat(frames, rechunk=True))
        is_worse = has_better_reverse(matcher.of_rows(gathered), nodes)
        if is_worse.any():
            kept.scatter(gathered.rows[ROW].filter(is_worse), False)
    return kept


def _spectrum(table: TableBatches, chosen: pl.Series) -> Counter[int]:
    spectra = (
        spectrum_of(batch.frequencies()[chosen.slice(start, len(batch)).to_numpy()])
        for start, batch in table
    )
    return sum(spectra, Counter[int]())


def _group_for(
    groups: list[Group], chosen: pl.Series | None, size: int, labelled: pl.DataFrame
) -> Group:
    """The group for these rows, which now has the `labelled` rows too."""
    for group in groups:
        if group.size == size and (
            chosen is None or group.chosen is None or chosen.equals(group.chosen)
        ):
            group.labelled = pl.concat([group.labelled, labelled]).unique(ROW).sort(ROW)
            return group
    groups.append(Group(chosen, size, labelled))
    return groups[-1]


def _scope_of_column(table: Candidates, label: str, options: GoldOptions, keep_case: bool) -> Scope:
    """A label column speaks for its whole table, unless it is told otherwise."""
    nodes = pl.Series(dtype=pl.String)
    if options.scope == "nodes" or options.undirected:
        nodes = label_pairs(table, label, keep_case, undirected=False).filter("tp")["node"]
    within = WITHIN + label if options.where else None
    return Scope(
        nodes, options.scope == "nodes", undirected=bool(options.undirected), within=within
    )


def _labels_of_column(
    whole: Matcher, chosen: pl.Series, label: str, options: GoldOptions, keep_case: bool
) -> tuple[Labels, pl.DataFrame]:
    """The labels, as positions among the chosen rows, and those rows."""
    rows = whole.table.rows.with_columns(pl.int_range(pl.len()).alias(ROW)).filter(chosen)
    part = replace(whole.table, rows=rows)
    design: Design = "sample" if options.sample else "selected"
    if not options.undirected:
        return labels_of_column(part, label, design), rows
    # The row that stands for both orders is true if either of them is.
    pairs = label_pairs(whole.table, label, keep_case, undirected=True)
    return whole.of_rows(part).labels(Gold(pairs, design, options=options), ())[0], rows
