"""Labels, in a gold standard's file or in a table's column: which rows are true and false."""

import operator
import re
from collections import Counter

import polars as pl

from colloc_tui.formats.options import GoldOptions
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.numbers import MISSING, floats
from colloc_tui.questions import Blank, Choice, Keys

_TRUE_AND_FALSE = (
    "true/false 1/0 yes/no tp/fp wahr/falsch vrai/faux "
    "verdadero/falso verdadeiro/falso vero/falso waar/onwaar sant/falskt sand/falsk sann/usann "
    "tosi/epätosi prawda/fałsz pravda/nepravda igaz/hamis doğru/yanliş doğru/yanlış истина/ложь "
    "ja/nein ja/nee ja/nej oui/non sí/no sì/no si/no sim/não tak/nie да/нет ✓/✗ ✔/✘ ☑/☐ ✅/❌"
)
# These could as well be tags or words, such as N for a noun.
_DOUBTFUL = "t/f y/n j/n x/- +/- good/bad correct/incorrect accept/reject accepted/rejected"
SPELLINGS = {
    spelling: meaning
    for pair in f"{_TRUE_AND_FALSE} {_DOUBTFUL}".split()
    for spelling, meaning in zip(pair.split("/"), (True, False), strict=True)
}
_PLAIN = set(re.split("[ /]", _TRUE_AND_FALSE))
_UNJUDGED = MISSING - {"-", "none"}
_CUTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
MOST_PARTS = 50


def normalised(text: pl.Series) -> pl.Series:
    """In lower case, and with `1.00` as `1`."""
    lowered = text.cast(pl.String).fill_null("").str.strip_chars().str.to_lowercase()
    return lowered.str.replace(r"^'?(-?\d+)([.,]0+)?(e\+0+)?$", "${1}")


def holds_labels(cells: pl.Series) -> bool:
    """Whether a column is one of true and false, even if a few cells are mistyped."""
    if cells.head(1000).n_unique() > 30:
        return False
    tally = cells.alias("cell").value_counts()
    counts: Counter[str] = Counter()
    for word, count in zip(normalised(tally["cell"]), tally["count"], strict=True):
        counts[word] += count
    words = counts.keys() - MISSING
    known = words & _PLAIN
    if words in ({"t", "f"}, {"y", "n"}, {"t"}, {"y"}, {"x"}, {"+"}):
        return True
    if floats(pl.Series(list(words - known), dtype=pl.String)).is_not_null().any():
        return False
    return 2 * sum(counts[word] for word in known) > sum(counts[word] for word in words)


def read_labels(
    grid: Grid, columns: list[str], options: GoldOptions, others: list[Choice]
) -> pl.Series:
    """True, false, or null for unjudged. Several columns are judges, who decide by majority.

    `others` are the readings to offer, in a question, under which these are no labels at all.
    """
    votes = [_votes(grid, column, options, others) for column in columns]
    if options.true and not _cut(options):
        present = {word for name in columns for word in normalised(grid.cells[name].unique())}
        if absent := set(normalised(pl.Series(options.true))) - present:
            known = ", ".join(map(show, sorted(present - {""})[:20]))
            raise grid.fault(None, f"no row has the label {show(min(absent))}. They have: {known}.")
    if options.complete:
        # A judge who only ticks the true pairs has rejected the others.
        votes = [each.fill_null(False) if each.all() else each for each in votes]
    elif options.complete is None and all(each.all() for each in votes):
        _ask_about_blanks(grid, columns, votes)
    labels = votes[0]
    if len(votes) > 1:
        margin = pl.select(pl.sum_horizontal(2 * each.cast(pl.Int16) - 1 for each in votes))[:, 0]
        labels = margin.replace(0, None) > 0
    return labels.fill_null(False) if options.complete else labels


def _ask_about_blanks(grid: Grid, columns: list[str], votes: list[pl.Series]) -> None:
    for column, each in zip(columns, votes, strict=True):
        if each.any() and (blank := first(each.is_null())) is not None:
            raise grid.question(
                f"{grid.title(column)} has true and empty cells, but no false one.",
                [
                    Choice("Whatever is not marked is false", {"complete": True}),
                    Choice("Empty cells have not been judged yet", {"complete": False}),
                ],
                sorted([blank, first(each) or 0]),
            )


def _cut(options: GoldOptions) -> tuple[str, float] | None:
    cut = re.fullmatch(r"([<>]=?)\s*(-?\d+(?:[.,]\d+)?)", ",".join(options.true))
    return (cut[1], float(cut[2].replace(",", "."))) if cut else None


def _votes(grid: Grid, column: str, options: GoldOptions, others: list[Choice]) -> pl.Series:
    cells = grid.cells[column].cast(pl.String)
    distinct = cells.drop_nulls().unique(maintain_order=True)
    words = normalised(grid.tidy(distinct))
    if cut := _cut(options):
        meanings = _CUTS[cut[0]](floats(words), cut[1])
    elif options.true:
        meanings = words.is_in(normalised(pl.Series(options.true)).implode())
    else:
        meanings = pl.Series([SPELLINGS.get(word) for word in words], dtype=pl.Boolean)
    unjudged = words.is_in(_UNJUDGED)
    unknown = distinct.filter(meanings.is_null() & ~unjudged)
    if (row := first(cells.is_in(unknown.implode()))) is not None:
        cause = f"{show(cells[row])} in {grid.title(column)} is"
        if cut:
            raise grid.fault(row, f"{cause} no number, so a cut cannot judge it. Correct it.")
        choices = [*label_choices(words.filter(~unjudged), {}), *others]
        raise grid.question(f"{cause} neither true nor false to us.", choices, [row])
    meanings = meanings.set(unjudged, None)
    return cells.replace_strict(distinct, meanings, default=None, return_dtype=pl.Boolean)


def label_choices(cells: pl.Series, keys: Keys) -> list[Choice]:
    """The ways to say which of these labels are true, each with `keys`."""
    words = [word for word in normalised(cells).unique().sort() if word not in _UNJUDGED]
    numbers = floats(pl.Series(words, dtype=pl.String))
    hint, typed_keys = "a list, or a cut such as >=3", {**keys, "true": Blank("LABELS")}
    if len(words) > 10:
        return [Choice(f"Some are true: {hint}", typed_keys)]
    typed = Choice(f"Others are true: {hint}", typed_keys)
    if len(words) > 2 and not numbers.has_nulls():
        cuts = [f">={number:g}" for number in numbers.sort()[1:]]
        return [*(Choice(f"Grades {cut} are true", {**keys, "true": cut}) for cut in cuts), typed]
    single = [Choice(f"{show(word)} is true", {**keys, "true": [word]}) for word in words]
    return [*single, typed] if len(words) > 2 else single


def rows_where(grid: Grid, options: GoldOptions) -> pl.Series:
    """The rows that have one of the wanted values in each column of `where`."""
    chosen = pl.repeat(True, len(grid), eager=True)
    for column, written in options.where.items():
        values = normalised(grid.text(grid.column(column)))
        wanted = normalised(pl.Series(written, dtype=pl.String))
        if absent := set(wanted) - set(values.unique()):
            present = ", ".join(map(show, values.unique(maintain_order=True).head(20)))
            cause = f"no row has {column}={min(absent)}."
            raise grid.fault(None, f"{cause} The values are: {present}.")
        chosen &= values.is_in(wanted.implode())
    return chosen


def parts_of(grid: Grid, options: GoldOptions) -> dict[str, pl.Series]:
    """The rows that have each value of the column `split`."""
    if not options.split:
        return {}
    written = grid.text(grid.column(options.split))
    values = normalised(written)
    names = written.filter(values.is_first_distinct() & (values != ""))
    if len(names) > MOST_PARTS:
        cause = f"{show(options.split)} has {len(names):,} values, and `split` takes {MOST_PARTS}."
        raise grid.fault(None, f"{cause} Split by a column of categories.")
    return {name: values == value for name, value in zip(names, normalised(names), strict=True)}
