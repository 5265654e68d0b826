"""Columns of true and false, however people and their spreadsheets spell them."""

import polars as pl

from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.numbers import MISSING

_TRUE_AND_FALSE = (
    "true/false 1/0 yes/no tp/fp wahr/falsch vrai/faux "
    "verdadero/falso verdadeiro/falso vero/falso waar/onwaar sant/falskt sand/falsk sann/usann "
    "tosi/epätosi prawda/fałsz pravda/nepravda igaz/hamis doğru/yanliş doğru/yanlış истина/ложь "
    "ja/nein ja/nee ja/nej oui/non sí/no sì/no si/no sim/não tak/nie да/нет ✓/✗ ✔/✘ ☑/☐ ✅/❌"
)
# These could as well be tags or words, such as N for a noun.
_DOUBTFUL = "t/f y/n j/n x/- +/- good/bad correct/incorrect accept/reject accepted/rejected"


def _meanings(pairs: str) -> dict[str, bool]:
    return {
        spelling: meaning
        for pair in pairs.split()
        for spelling, meaning in zip(pair.split("/"), (True, False), strict=True)
    }


_PLAIN = _meanings(_TRUE_AND_FALSE)
SPELLINGS = _PLAIN | _meanings(_DOUBTFUL)
_UNJUDGED = MISSING - SPELLINGS.keys()


def _spelled(text: pl.Series) -> pl.Series:
    """In lower case, and with `1.00` as `1`."""
    return text.str.to_lowercase().str.replace(r"^([01])([.,]0+)?(e\+0+)?$", "${1}")


def holds_labels(cells: pl.Series) -> bool:
    """Whether a column is meant as true and false, be there a slip in it or not."""
    if cells.dtype == pl.Boolean:
        return cells.null_count() < len(cells)
    if cells.dtype.is_numeric():
        if (cells.head(1000).cast(pl.Float64).drop_nans() > 1).any():
            return False
        numbers = cells.cast(pl.Float64).drop_nans().drop_nulls()
        return len(numbers) > 0 and bool(((numbers == 0) | (numbers == 1)).all())
    if cells.head(1000).n_unique() > 30:
        return False
    tally = cells.alias("cell").drop_nulls().value_counts()
    spelled = _spelled(tally["cell"].str.strip_chars())
    judged = ~spelled.is_in(MISSING)
    spelled, counts = spelled.filter(judged), tally["count"].filter(judged)
    plain = spelled.is_in(_PLAIN.keys())
    if spelled.filter(~plain).str.contains(r"^[-+]?[\d.,]+([eE][-+]?\d+)?$").any():
        return False
    letters = set(spelled.filter(~plain))
    if letters in ({"t", "f"}, {"y", "n"}, {"t"}, {"y"}, {"+"}):
        return True
    return 2 * int(counts.filter(plain).sum()) > int(counts.sum())


def may_hold_labels(grid: Grid, name: str) -> bool:
    """A wider test, for a gold standard: there, labels that go unseen would make all pairs true."""
    spelled = _spelled(grid.text(name))
    meanings = [SPELLINGS.get(cell) for cell in spelled.filter(~spelled.is_in(_UNJUDGED))]
    is_mixed = True in meanings and (False in meanings or None not in meanings)
    is_mostly_known = 2 * meanings.count(None) < len(meanings)
    return (is_mixed and is_mostly_known) or holds_labels(grid.columns[name])


def read_labels(grid: Grid, name: str) -> pl.Series:
    """True, false, or null for unjudged."""
    cells = grid.columns[name]
    if cells.dtype == pl.Boolean:
        return cells
    cells = cells.cast(pl.String)
    distinct = cells.drop_nulls().unique()
    spelled = _spelled(grid.tidy(distinct))
    unknown = distinct.filter(~spelled.is_in(SPELLINGS.keys() | _UNJUDGED))
    if len(unknown) and (row := first(cells.is_in(unknown.implode()))) is not None:
        raise grid.fault(
            row,
            f"{show(cells[row])} in {grid.title(name)} is neither true nor false. Write TRUE or "
            "FALSE (or 1 or 0), or leave the cell empty if the pair is unjudged.",
        )
    meanings = pl.Series([SPELLINGS.get(each) for each in spelled], dtype=pl.Boolean)
    return cells.replace_strict(distinct, meanings, default=None, return_dtype=pl.Boolean)
