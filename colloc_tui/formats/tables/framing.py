"""What lies around a table's data in a text file or a workbook: headers, titles and gaps."""

import re
from dataclasses import replace

import polars as pl

from colloc_tui.formats.tables.grid import Grid, show
from colloc_tui.formats.tables.header import COMMENT, Row


def frame_grid(grid: Grid, cells: pl.DataFrame, header: Row, above: list[Row]) -> Grid:
    """Fills `grid` with the rows of `cells` that hold data. `header` may be empty."""
    titles = grid.tidy(pl.Series(header, dtype=pl.String)).to_list()
    if titles and re.match(COMMENT, titles[0]):
        titles[0] = titles[0].lstrip("# ")
    columns: dict[str, pl.Series] = {}
    unnamed = set()
    for position, column in enumerate(cells):
        name = titles[position] if position < len(titles) else ""
        if name in columns and not _is_blank(column).all():
            raise grid.fault(None, f"two columns are called {show(name)}. Rename one of them.")
        if not name or name in columns:
            name = f"column {position + 1}"
            unnamed.add(name)
        columns[name] = column
    grid = replace(
        grid,
        columns=columns,
        headed=bool(header),
        unnamed=frozenset(unnamed),
        width=len(header) or None,
        notes=grid.notes + _title_notes(above, header, grid.unit),
    )
    if not any(column.dtype.is_integer() and not column.has_nulls() for column in cells):
        grid = grid.without(_holds_no_data(cells, header, grid.separator))
    return _without_empty_columns(grid)


def _title_notes(above: list[Row], header: Row, unit: str) -> tuple[str, ...]:
    """On the titles that could be rows: there is no header, or they have as many cells."""
    size = sum(map(bool, header))
    texts = (" ".join(row).strip() if sum(map(bool, row)) >= size else "" for row in above)
    return tuple(
        f"Skipped {unit} {number}, {show(text)}, as a title."
        for number, text in enumerate(texts, 1)
        if text and not text.startswith(("#", "sep="))
    )


def _is_blank(cells: pl.Series) -> pl.Series:
    if cells.dtype != pl.String:
        return cells.is_null()
    return (cells.str.strip_chars() == "").fill_null(True)


def _holds_no_data(cells: pl.DataFrame, header: Row, separator: str | None) -> pl.Series:
    """Blank rows, remarks, and the header again where files were joined."""
    opening = cells[:, 0].cast(pl.String).str.strip_chars().fill_null("")
    dropped = opening == ""
    for column in cells[:, 1:]:
        if dropped.any():
            dropped &= _is_blank(column)
    if opening.str.starts_with("#").any():
        remark = opening.str.contains(COMMENT)
        # A remark with a comma fills two columns of a CSV file.
        is_narrow = cells.width == 1 or (len(header) <= 2 and separator == ",")
        dropped |= remark if is_narrow else remark & _is_blank(cells[:, -1])
    if len(header) > 1:
        repeated = opening.str.strip_prefix("\ufeff") == header[0]
        for name, column in zip(header[1:], cells[:, 1:], strict=False):
            if repeated.any():
                repeated &= column.cast(pl.String).str.strip_chars().fill_null("") == name
        dropped |= repeated
    return dropped


def _without_empty_columns(grid: Grid) -> Grid:
    """Margins, as a spreadsheet saves them."""
    names = list(grid.columns)
    empty = [
        position
        for position, name in enumerate(names)
        if name in grid.unnamed and _is_blank(grid.columns[name]).all()
    ]
    if not empty:
        return grid
    widths = grid.widths
    if widths is not None:
        for position in reversed(empty):
            widths = widths - (widths > position).cast(widths.dtype)
    return replace(
        grid,
        columns={name: grid.columns[name] for at, name in enumerate(names) if at not in empty},
        width=grid.width and grid.width - sum(position < grid.width for position in empty),
        widths=widths,
    )
