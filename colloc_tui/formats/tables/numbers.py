"""Numbers, with either decimal mark and any thousands separator."""

import polars as pl

from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.questions import Choice

# Empty cells, as R, pandas, databases, spreadsheets and people write them.
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "\\n", "?", "-", "–", "—", "."}
    | {"#n/a", "#nv", "#div/0!", "#num!", "#zahl!", "#value!", "#wert!", "#name?"}
)
# The largest count that float64 tells from its neighbours.
MAX_COUNT = 2**53 - 1

_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
# In these two, M stands for the decimal mark and G for the one that groups thousands.
_PLAIN = r"^[-+]?(\d+[M]?\d*|[M]\d+)([eE][-+]?\d+)?$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}([G]\d{2,3})*[G]\d{3}([M]\d*)?$"
_OTHER = {".": ",", ",": "."}


def _pattern(template: str, decimal: str) -> str:
    return template.replace("M", decimal).replace("G", _OTHER[decimal])


def _simplified(cells: pl.Series) -> pl.Series:
    """With plain minus signs, and without spaces or apostrophes between thousands."""
    text = cells.str.strip_chars().str.replace_many(["−", "∞", "'-"], ["-", "inf", "-"])
    spaced = text.str.contains(r"^[-+]?\d{1,3}([\s'’]\d{3})+([.,]\d*)?$")
    return text.str.replace_all(r"[\s'’]", "").zip_with(spaced, text) if spaced.any() else text


def _parse(text: pl.Series, decimal: str) -> pl.Series:
    grouped = text.str.contains(_pattern(_GROUPED, decimal))
    digits = text.str.replace_all(_OTHER[decimal], "", literal=True).zip_with(grouped, text)
    return digits.str.replace(decimal, ".", literal=True).cast(pl.Float64, strict=False)


def _proven_marks(text: pl.Series) -> set[str]:
    """The decimal marks that some cell leaves no doubt about, as `0,5` and `1.234.567` do."""
    sure = text.filter(text.str.contains("[.,]") & ~text.str.contains(_EITHER_WAY))
    return {
        mark
        for mark in _OTHER
        if sure.str.contains(f"{_pattern(_PLAIN, mark)}|{_pattern(_GROUPED, mark)}").any()
    }


def floats(cells: pl.Series) -> pl.Series:
    """Null where a cell is no number. A mark that could be either is taken as decimal."""
    if cells.dtype != pl.String:
        return cells.cast(pl.Float64)
    has_commas = cells.head(100).str.contains(",", literal=True).any()
    pointed = cells.str.replace(",", ".", literal=True) if has_commas else cells
    values = pointed.cast(pl.Float64, strict=False)
    odd = (values.is_null() & cells.is_not_null()).arg_true()
    if odd.is_empty():
        return values
    text = _simplified(cells.gather(odd))
    percent = text.str.ends_with("%")
    text = text.str.replace(r"\s?%$", "")
    parsed = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    for decimal in _OTHER:
        if parsed.has_nulls():
            parsed = parsed.fill_null(_parse(text, decimal))
    return values.scatter(odd, (parsed / 100).zip_with(percent, parsed))


def _is_missing(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.to_lowercase().is_in(MISSING).fill_null(True)


def holds_numbers(cells: pl.Series) -> bool:
    """Whether most of a column's filled cells are numbers, going by a spread of them."""
    if cells.dtype != pl.String:
        return cells.dtype.is_numeric()
    filled = cells.drop_nulls()
    for sample in (filled.gather_every(len(filled) // 1000 + 1), filled):
        if len(present := sample.filter(~_is_missing(sample))):
            return 2 * floats(present).null_count() < len(present)
    return False


def read_numbers(grid: Grid, name: str, decimal: str | None, is_count: bool) -> pl.Series:
    """Floats, and null for a missing value. `decimal` is the mark that the user has declared."""
    cells = grid.cells[name]
    values = floats(cells)
    if cells.dtype != pl.String:
        return values
    unread = (values.is_null() & cells.is_not_null()).arg_true()
    if (bad := first(~_is_missing(cells.gather(unread)))) is not None:
        raise grid.fault(
            unread[bad],
            f"{show(cells[unread[bad]])} in {grid.title(name)} is not a number. Correct it, and "
            "check that the row's cells are in their columns.",
        )
    proven = _proven_marks(cells.head(1000))
    if len(proven) == 1 and not cells.str.contains(_OTHER[proven.pop()], literal=True).any():
        return values
    text = _simplified(cells)
    doubtful = text.str.contains(_EITHER_WAY).fill_null(False)
    if not doubtful.any():
        return values
    decimal = decimal or _decimal_mark(grid, name, text, doubtful, is_count)
    return _parse(text, decimal).zip_with(doubtful, values)


def _decimal_mark(
    grid: Grid, name: str, text: pl.Series, doubtful: pl.Series, is_count: bool
) -> str:
    """For a column with numbers such as 1.234: what its other numbers prove, or the file's."""
    row = int(doubtful.arg_true()[0])
    mark = "," if "," in text[row] else "."
    proven = _proven_marks(text)
    if not proven and grid.separator is None and mark == "." and not is_count:
        return mark  # A workbook's own numbers come with a point.
    if not proven:
        others = (each for each in grid.cells if each.dtype == pl.String and holds_numbers(each))
        proven = {
            mark for cells in others for mark in _proven_marks(_simplified(cells.head(10_000)))
        }
    if len(proven) == 1:
        return proven.pop()
    usual = "," if grid.separator == ";" else "."
    # Counts are whole, so a mark groups thousands, unless all are written like 3.000.
    if not proven and is_count and "," in (mark, usual) and not text.str.ends_with("000").all():
        return _OTHER[mark]
    # Thousands separators would leave some small number without a mark.
    if not proven and not is_count and (mark == usual or (doubtful | _is_missing(text)).all()):
        return mark
    raise grid.question(
        f"{show(text[row])} in {grid.title(name)} may have a decimal mark or a thousands "
        "separator.",
        [
            Choice(f"It is about {text[row].partition(mark)[0]}", {"decimal": mark}),
            Choice(f"It is {text[row].replace(mark, '')}", {"decimal": _OTHER[mark]}),
        ],
        [row],
    )
