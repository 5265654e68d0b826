"""Gold standards: which pairs a file calls true, and what it says of the others."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from colloc_tui.formats.candidates import CLASSES, PAIR
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Design, Gold, majority_of
from colloc_tui.formats.golds import judgements
from colloc_tui.formats.golds.columns import GoldColumns, assign_columns, lists_in_rows
from colloc_tui.formats.golds.entries import read_entries, with_gaps_closed
from colloc_tui.formats.options import GoldOptions
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, show
from colloc_tui.formats.tables.labels import parts_of, read_labels, rows_where
from colloc_tui.formats.tables.layouts import OUR_LIST, layout_of
from colloc_tui.formats.tables.numbers import holds_numbers
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.formats.tagsets import class_in_dictionary
from colloc_tui.questions import Choice
from colloc_tui.words import fold

_NO_OPTIONS = GoldOptions()


def read_gold(
    source: Path | pl.DataFrame,
    options: GoldOptions = _NO_OPTIONS,
    *,
    keep_case: bool = False,
    language: str | None = None,
) -> Gold:
    log = judgements.open_log(source) if isinstance(source, Path) else None
    grid = read_grid(source, options, needs_header=False) if log is None else log
    if all(names.matching(grid.headers, [name]) for name in judgements.NEEDED):
        return judgements.gold_of_log(grid, options, keep_case, language)
    if not len(grid):
        raise grid.fault(None, "the gold standard has no pairs. Check that it was saved whole.")
    grid = with_gaps_closed(grid)
    columns = assign_columns(grid, options)
    if "collocates" not in columns.by_role and not options.columns:
        grid.refuse_long_rows()
    entries = read_entries(grid, columns, options)

    # `where` applies only now, as `fill` may take a node from a row that `where` leaves out.
    wanted = rows_where(grid, options)
    entries = _only(entries, wanted)
    grid = grid.without(~wanted, "not chosen by `where`")
    is_pair = pl.repeat(False, len(grid), eager=True).scatter(entries.drop_nulls()["row"], True)
    if not is_pair.any():
        raise grid.fault(0, "no entry is a pair. Write a node and a collocate in each row.")
    entries = _only(entries.drop_nulls(), is_pair)
    grid = grid.without(~is_pair, "no pair of words, so it can match no candidate")

    labels = _labels(grid, columns, options)
    entries = entries.with_columns(tp=labels.gather(entries["row"]))
    entries = _one_label_for_repeats(grid, entries, columns, options)
    entries = entries.with_columns(fold(entries[side], keep_case, language) for side in PAIR)
    entries = entries.with_columns(_classes(grid, columns, options)[entries["row"]])
    design = _design(grid, columns, labels, options)
    is_unordered = bool(options.undirected) and "node" not in columns.by_role

    def gold_of(chosen: pl.Series) -> Gold:
        """The pairs of the chosen rows. Labelled pairs of other rows stay judged, as false."""
        is_own = chosen.gather(entries["row"])
        own = entries.filter(is_own)
        judged = entries.with_columns(pl.col("tp") & is_own).filter(entries["tp"].is_not_null())
        judged = judged if columns.by_role["label"] else own
        # In a phrase whose order says nothing, either word may be the node.
        nodes = pl.concat([own["node"], own["collocate"]]) if is_unordered else own["node"]
        classes = None
        if entries.select(pl.any_horizontal(pl.col(CLASSES).is_not_null()).any()).item():
            decisive = judged.filter(pl.col("tp") == pl.col("tp").any().over(PAIR))
            classes = decisive.select(*PAIR, *CLASSES).unique().sort(pl.all())
        pairs = _distinct(judged, options)
        return Gold(pairs, design, nodes.unique().sort(), options, classes=classes)

    gold = gold_of(pl.repeat(True, len(grid), eager=True))
    parts = {value: gold_of(rows) for value, rows in parts_of(grid, options).items()}
    aside = int((~is_pair).sum())
    note = f"{counted(aside, 'entry', 'entries')} that cannot match, such as a longer phrase, "
    notes = (f"{note}{'is' if aside == 1 else 'are'} set aside.",) if aside else ()
    roles = {name: role for role, each in columns.by_role.items() for name in each}
    roles |= {grid.column(name): "chooses rows" for name in options.where}
    if options.split:
        roles[grid.column(options.split)] = "splits it"
    facts = (*grid.facts, *grid.column_facts(roles), *_entry_facts(grid, entries, gold))
    parts = {value: part for value, part in parts.items() if part.size}
    return replace(gold, notes=notes, facts=facts, parts=parts)


def _only(entries: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """The entries of the chosen rows, which are numbered anew."""
    numbers = rows.cast(pl.Int64).cum_sum() - 1
    kept = entries.filter(rows.gather(entries["row"]))
    return kept.with_columns(row=numbers.gather(kept["row"]))


def _classes(grid: Grid, columns: GoldColumns, options: GoldOptions) -> pl.DataFrame:
    """`pos1` and `pos2` of each row, as UPOS names."""
    classes = []
    for column in map(columns.one, reversed(CLASSES) if options.reversed else CLASSES):
        written = grid.text(column) if column else pl.repeat("", len(grid), eager=True)
        known = {each: class_in_dictionary(each) for each in written.unique()}
        classes.append(written.replace_strict(known, return_dtype=pl.String))
    return pl.DataFrame(dict(zip(CLASSES, classes, strict=True)))


def _labels(grid: Grid, columns: GoldColumns, options: GoldOptions) -> pl.Series:
    if not (judges := columns.by_role["label"]):
        if keys := options.given().keys() & {"true", "sample"}:
            remedy = "Name it, as in --gold-column label=Grade."
            raise grid.fault(None, f"`{min(keys)}` needs a column of labels. {remedy}")
        return pl.repeat(True, len(grid), eager=True)
    is_third = columns.is_by_position and "label" not in options.columns
    others = [columns.all_true(grid), lists_in_rows(grid)] if is_third and not grid.headers else []
    labels = read_labels(grid, judges, options, others)
    if not labels.any():
        where = ", ".join(map(grid.title, judges))
        raise grid.fault(None, f"no pair is true in {where}. Name the true labels with `true`.")
    return labels


def _design(grid: Grid, columns: GoldColumns, labels: pl.Series, options: GoldOptions) -> Design:
    """Partial labels are a random sample only if the user says so."""
    if options.sample:
        return "sample"
    # The top of an exported list is a selection, even if all of it is true.
    is_our_list = columns.by_role["label"] and layout_of(grid.columns) is OUR_LIST
    is_plain_list = labels.fill_null(False).all() and not is_our_list
    return "complete" if options.complete or is_plain_list else "selected"


def _one_label_for_repeats(
    grid: Grid, entries: pl.DataFrame, columns: GoldColumns, options: GoldOptions
) -> pl.DataFrame:
    """Settles pairs that are both true and false. Rows that differ in case or a tag may be so."""
    if entries["tp"].all() or options.repeats == "any":
        return entries
    is_our_list = layout_of(grid.columns) is OUR_LIST
    tags = [
        grid.text(name).gather(entries["row"]).alias(f"tag {number}")
        for name, number in grid.numbers.items()
        if name not in columns.by_role["label"]
        if grid.is_tag(name)
        or name in (columns.one("pos1"), columns.one("pos2"))
        or (is_our_list and not holds_numbers(grid.cells[name]))
    ]
    same, row, tp = [*PAIR, *(tag.name for tag in tags)], pl.col("row"), pl.col("tp")
    entries = entries.with_columns(tags)
    if options.repeats == "majority":
        return entries.with_columns(tp=majority_of(tp).over(same))
    clashes = entries.group_by(same).agg(true=row.filter(tp).min(), false=row.filter(~tp).min())
    if len(clashes := clashes.drop_nulls()):
        clash = clashes.sort("true").row(0, named=True)
        raise grid.question(
            f"the pair {show(clash['node'] + ' ' + clash['collocate'])} is both true and false.",
            [
                Choice("A pair is true if any of its rows is", {"repeats": "any"}),
                Choice("The majority of a pair's rows decides", {"repeats": "majority"}),
            ],
            sorted([clash["true"], clash["false"]]),
        )
    return entries


def _distinct(entries: pl.DataFrame, options: GoldOptions) -> pl.DataFrame:
    """Each pair once. If undirected, a pair and its reverse are one, in the order first listed."""
    sides = [pl.min_horizontal(PAIR), pl.max_horizontal(PAIR)]
    a, b = sides if options.undirected else map(pl.col, PAIR)
    grouped = entries.group_by(a=a, b=b).agg(pl.col(PAIR).first(), pl.col("tp").any())
    return grouped.select(*PAIR, "tp").sort(PAIR)


def _entry_facts(grid: Grid, entries: pl.DataFrame, gold: Gold) -> list[Fact]:
    says = {True: "true", False: "false", None: "unjudged"}
    facts = [
        Fact(grid.place(row), f"{node} + {collocate}: {says[label]}")
        for row, node, collocate, label in entries.select("row", *PAIR, "tp").head(3).rows()
    ]
    parts = [f"{gold.size:,} true", f"{len(gold.pairs) - gold.size:,} false"]
    if unjudged := entries["tp"].null_count():
        parts.append(f"{unjudged:,} unjudged")
    if repeated := len(entries) - unjudged - len(gold.pairs):
        parts.append(f"{repeated:,} repeated")
    total = f"{counted(len(entries), 'pair')} for {counted(len(gold.nodes), 'node')}"
    return [*facts, Fact("read", f"{total}: {', '.join(parts)}")]
