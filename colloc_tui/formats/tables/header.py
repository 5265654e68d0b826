"""Where a table starts, below any titles and comments, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.labels import SPELLINGS
from colloc_tui.formats.tables.numbers import MISSING

Row = list[str]
# How many rows, from the top, decide on the layout.
SAMPLE = 200
COMMENT = r"^#+\s+\S"
_NUMBER = re.compile(r"[-+−]?(inf|[.,]?\d[\d.,'’\s]*(e[-+]?\d+)?%?)", re.IGNORECASE)


@dataclass(frozen=True)
class Start:
    """The first row of the table is its header, if it is `headed`."""

    row: int
    headed: bool


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_value(cell: str) -> bool:
    return is_number(cell) or cell.lower() in SPELLINGS


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, up to the last filled one. Later rows settle a draw."""
    widths = Counter(_extent(row) for row in reversed(rows) if any(row))
    return widths.most_common(1)[0][0] if widths else 0


def is_sure_header(row: Row, expected: Collection[str] = ()) -> bool:
    """`expected` are the keys of further headers, which the user has named."""
    keys = {names.key(cell) for cell in row if cell}
    pairs = (*names.PAIRS, ("node", "collocates"))
    return (
        any(keys.issuperset(pair) for pair in pairs)
        or len(keys & names.COUNT_KEYS) >= 3
        or bool(expected and keys.issuperset(expected) and len(keys) > 1)
    )


def find_start(rows: list[Row], expected: Collection[str] = ()) -> Start:
    """`rows` are the first ones of a file, with trimmed cells."""
    filled = [index for index, row in enumerate(rows) if any(row)]
    plain = [index for index in filled if not _first_cell(rows[index]).startswith("#")]
    width = usual_width([rows[index] for index in plain])
    body = [index for index in filled if not _is_comment(rows[index], width)]
    for position, index in enumerate(body):
        if is_sure_header(rows[index], expected):
            # Below many rows of its own shape, it was sorted or pasted into the data.
            if sum(_size(rows[above]) == _size(rows[index]) for above in body[:position]) <= 3:
                return Start(index, headed=True)
            break
    wide = [index for index in body if _size(rows[index]) >= min(2, width)]
    if not wide:
        return Start(body[0] if body else len(rows), headed=False)

    # Over columns of numbers or labels, the header is the last row that has text instead.
    typed = _typed_columns([rows[index] for index in wide])
    data = next((index for index in wide if _has_values(rows[index], typed)), wide[0])
    if above := [index for index in wide if index < data]:
        return Start(above[-1], headed=True)
    if data and is_sure_header(rows[data - 1], expected) and _extent(rows[data - 1]) == width:
        return Start(data - 1, headed=True)  # NumPy writes its header as a comment.
    for index in wide[:4]:
        if _is_likely_header(rows[index]) and (index == data or not any(rows[index - 1])):
            return Start(index, headed=True)
    return Start(data, headed=False)


def _is_likely_header(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    if cells == ["0", "1"] and not row[0]:
        return True  # pandas numbers the columns that have no names.
    known = sum(
        names.heads_words(cell) or names.is_label(cell) or names.key(cell) in names.COUNT_KEYS
        for cell in cells
    )
    return known >= 2 and not any(is_number(cell) for cell in cells)


def _typed_columns(rows: list[Row]) -> list[int]:
    values: Counter[int] = Counter()
    filled: Counter[int] = Counter()
    for row in rows[:60]:
        for column, cell in enumerate(row):
            filled[column] += cell.lower() not in MISSING
            values[column] += is_value(cell)
    # Of just two columns, both may hold words such as `007` and `true`.
    needed = 1 if len(filled) > 2 else 2
    return [c for c in filled if values[c] >= needed and 2 * values[c] >= filled[c]]


def _has_values(row: Row, typed: list[int]) -> bool:
    cells = [row[column] for column in typed if column < len(row)]
    if _is_likely_header(row):
        return False
    if all(cell.lower() in MISSING for cell in cells):
        return bool(row[0]) or not typed
    # `f` and `N` are also spellings of false.
    return any(is_value(cell) and cell not in ("f", "N", "n", "t") for cell in cells) or all(
        is_value(cell) and cell != "f" for cell in cells
    )


def _is_comment(row: Row, width: int) -> bool:
    """`#metoo` may be a word, and `#` a header, in a row that is as wide as the table."""
    start = _first_cell(row)
    if not start.startswith("#"):
        return False
    return start.startswith("##") or bool(re.match(COMMENT, start)) or _extent(row) < width


def _first_cell(row: Row) -> str:
    return next(cell for cell in row if cell)


def _size(row: Row) -> int:
    return sum(map(bool, row))


def _extent(row: Row) -> int:
    return max((position for position, cell in enumerate(row, 1) if cell), default=0)
