"""Numbers, with either decimal mark and any thousands separator."""

from functools import cached_property

import polars as pl

from colloc_tui.formats.tables.grid import Grid, first, show

# Empty cells, as R, pandas, databases, spreadsheets and people write them.
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "\\n", "?", "-", "–", "—", "."}
    | {"#n/a", "#nv", "#div/0!", "#num!", "#zahl!", "#value!", "#wert!", "#name?"}
)
# The largest count that float64 tells from its neighbours.
MAX_COUNT = 2**53 - 1

_EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_PLAIN = r"^[-+]?(\d+[M]?\d*|[M]\d+)([eE][-+]?\d+)?$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}([G]\d{2,3})*[G]\d{3}([M]\d*)?$"
_OTHER = {".": ",", ",": "."}


def _pattern(template: str, decimal: str) -> str:
    return template.replace("M", decimal).replace("G", _OTHER[decimal])


def _bare(cells: pl.Series) -> pl.Series:
    """Without the signs and separators that can mean only one thing."""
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
    text = _bare(cells.gather(odd))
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
    return bool(filled.str.contains("^(NaN|NA)$").any())


class NumberReader:
    """Reads the numeric columns of a grid, which between them show what `1.234` means."""

    def __init__(self, grid: Grid, counts: list[str], scores: list[str]) -> None:
        self._grid = grid
        self._counts = counts
        self._names = counts + scores
        self.notes: list[str] = []

    def scores(self, name: str) -> pl.Series:
        cells = self._grid.columns[name]
        values = floats(cells)
        if cells.dtype != pl.String:
            return values
        unread = (values.is_null() & cells.is_not_null()).arg_true()
        if (bad := first(~_is_missing(cells.gather(unread)))) is not None:
            raise self._grid.fault(
                unread[bad],
                f"{show(cells[unread[bad]])} in column {show(name)} is not a number. Correct it, "
                "and check that the row's cells are in their columns.",
            )
        proven = _proven_marks(cells.head(1000))
        if len(proven) == 1 and not cells.str.contains(_OTHER[proven.pop()], literal=True).any():
            return values
        text = _bare(cells)
        doubtful = text.str.contains(_EITHER_WAY).fill_null(False)
        if not doubtful.any():
            return values
        decimal = self._decimal_mark(name, text, doubtful)
        return _parse(text, decimal).zip_with(doubtful, values)

    def counts(self, name: str) -> pl.Series:
        cells = self._grid.columns[name]
        values = cells.cast(pl.Int64, strict=False) if cells.dtype == pl.String else cells
        if values.has_nulls() or not values.dtype.is_integer():
            values = self.scores(name).fill_nan(None)
            self._refuse(name, values.is_null(), "is missing")
            self._refuse(name, values != values.floor(), "is not a whole number")
            if cells.dtype == pl.String and cells.str.contains(r"[.,]\d+E\+\d").any():
                self.notes.append(
                    f"Column {show(name)} has counts in E notation, which a spreadsheet may "
                    "have rounded."
                )
        if len(values) and not 0 <= values.min() <= values.max() <= MAX_COUNT:  # type: ignore[operator]
            values = values.cast(pl.Float64)
            self._refuse(name, values < 0, "is negative")
            self._refuse(name, values > MAX_COUNT, f"is above the limit of {MAX_COUNT:,}")
        return values.cast(pl.Int64).rechunk()

    def _refuse(self, name: str, wrong: pl.Series, cause: str) -> None:
        if (row := first(wrong)) is not None:
            cell = self._grid.columns[name][row]
            value = "" if cell is None else f" ({show(cell)})"
            raise self._grid.fault(
                row, f"the count {show(name)}{value} {cause}. Correct it, or remove the row."
            )

    @cached_property
    def _marks_of_file(self) -> set[str]:
        columns = (self._grid.columns[name] for name in self._names)
        marks: set[str] = set()
        for cells in columns:
            if cells.dtype == pl.String:
                marks |= _proven_marks(_bare(cells))
            elif cells.dtype.is_float():
                marks.add(".")
        return marks

    def _decimal_mark(self, name: str, text: pl.Series, doubtful: pl.Series) -> str:
        if len(proven := _proven_marks(text)) == 1:
            return proven.pop()
        row = int(doubtful.arg_true()[0])
        mark = "," if "," in text[row] else "."
        usual = "," if self._grid.separator == ";" else "."
        if name in self._counts:
            # Counts are whole, so a mark groups thousands unless all are written like 3.000.
            padded = text.str.ends_with(f"{mark}000").all()
            if len(self._marks_of_file) == 1:
                return next(iter(self._marks_of_file))
            if not padded and (mark == "," or usual == ","):
                return _OTHER[mark]
        elif not proven:
            if self._grid.separator is None and mark == ".":
                return mark  # A workbook's own numbers come with a point.
            if len(self._marks_of_file) == 1:
                return next(iter(self._marks_of_file))
            # Thousands separators would leave some small number without a mark.
            if mark == usual or (doubtful | _is_missing(text)).all():
                return mark
        raise self._grid.fault(
            row,
            f"{show(text[row])} in column {show(name)} could have a decimal mark or a thousands "
            "separator. Save the numbers without thousands separators, and counts without "
            "decimals.",
        )
