"""Finding the header among the first rows of a file: by known names, or by what the user says."""

import re
from dataclasses import dataclass

from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables import layouts, names
from colloc_tui.questions import Choice, Question

Row = list[str]
# How many rows, not counting blank ones and comments, are searched.
SAMPLE = 200
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
# What pandas and R write above columns that have no names.
_UNNAMED = (["0", "1"], ["", "0", "1"], ["", "0"], ["", "x"])


@dataclass(frozen=True)
class DataStart:
    """The data start at row `first`, counted from 0. `header` is empty if there is none."""

    header: Row
    first: int
    is_implied: bool = False  # the header is not in the file


def find_start(source: str, rows: list[Row], options: FileOptions, needs_header: bool) -> DataStart:
    """With `needs_header`, a first row without numbers is the header, whatever its names."""
    if options.header:
        header = rows[options.header - 1] if 0 < options.header <= len(rows) else []
        return DataStart(_uncommented(header), options.header)
    plain = _plain_rows(rows)
    opening = plain[0] if plain else len(rows) - 1
    if implied := layouts.implied_header("".join(rows[0])):
        return DataStart(implied, opening, is_implied=True)
    at, is_sure = best_header(rows, options)
    top = rows[opening]
    if options.header == 0:
        return DataStart([], opening)
    if at is None and top in _UNNAMED:
        return DataStart([""] * len(top), opening + 1)
    if at is None:
        is_header = needs_header and len(filled(top)) > 1 and not any(map(is_number, top))
        return DataStart(top, opening + 1) if is_header else DataStart([], opening)

    # Rows above it are titles, unless they have enough cells to be data.
    least = len(filled(rows[at])) if is_sure else min(len(filled(rows[at])), 2)
    data = [n for n in plain if n < at and len(filled(rows[n])) >= least]
    data = [n for n in data if least > 1 or len(" ".join(rows[n]).split()) < 3]
    if not data or (is_sure and len(data) == 1 and not any(rows[at - 1])):
        return DataStart(_uncommented(rows[at]), at + 1)
    if not is_sure and len(data) > 3:
        return DataStart([], opening)
    raise Question(
        f"{source}: line {at + 1} looks like a header, but what is above it looks like data.",
        [f"line {n + 1}: {' | '.join(rows[n])[:100]}" for n in (*data[:3], at)],
        [
            Choice(f"Line {at + 1} is the header; skip all above it", {"header": at + 1}),
            Choice("There is no header; read every line", {"header": 0}),
        ],
    )


def best_header(rows: list[Row], options: FileOptions) -> tuple[int | None, bool]:
    """The position of the row that most looks like a header, and whether it surely is one."""
    named = (name for columns in options.columns.values() for name in columns)
    given = {names.key(name) for name in named if not name.isdecimal()}
    plain = _plain_rows(rows)
    # NumPy writes its header as the last comment above the data.
    comment = [plain[0] - 1] if plain and plain[0] > 0 else []
    for at in [*plain, *comment]:
        cells = filled(rows[at])
        if names.is_sure_header(cells, given) or layouts.layout_of(cells).name:
            return at, True
    likely = (at for at in plain if names.is_likely_header(filled(rows[at])))
    return next((at for at in likely if not any(map(is_number, rows[at]))), None), False


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def filled(row: Row) -> Row:
    return [cell for cell in row if cell]


def _plain_rows(rows: list[Row]) -> list[int]:
    """Those that are neither blank nor comments. `#metoo` may be a word, and `#` a header."""
    has_columns = any(len(filled(row)) > 1 for row in rows)

    def is_comment(first: str, *others: str) -> bool:
        is_lone = has_columns and not others and first.startswith("#")
        return is_lone or bool(re.match(r"##|# \D|sep=.?$", first))

    return [at for at, row in enumerate(rows) if any(row) and not is_comment(*filled(row))]


def _uncommented(header: Row) -> Row:
    return [*(cell.removeprefix("# ") for cell in header[:1]), *header[1:]]
