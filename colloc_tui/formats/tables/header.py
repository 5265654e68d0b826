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
# Spellings of true and false that also name counts and measures.
_ALSO_HEADERS = ("f", "N", "n", "t", "x", "tp", "TP", "No", "no")
# What pandas and R write above columns that have no names.
_UNNAMED = (["0", "1"], ["", "0", "1"], ["", "0"], ["", "x"])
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
    counts = keys & names.COUNT_KEYS - {"frequency", "count", "candidates"}
    pairs = (*names.PAIRS, ("node", "collocates"))
    return (
        any(keys.issuperset(pair) for pair in pairs)
        or (len(counts) >= 2 and len(row) > 2 and not any(map(is_number, row)))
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
    body = body[_title_length(rows, body, width) :]
    wide = [index for index in body if _size(rows[index]) >= min(2, width)]
    if body and rows[body[0]] in _UNNAMED:
        return Start(body[0], headed=True)
    if not wide or width == 1:
        return Start(body[0] if body else len(rows), headed=False)

    # Over columns of numbers or labels, the header is the last row that has text instead.
    typed = _typed_columns([rows[index] for index in wide])
    data = next((index for index in wide if _has_values(rows[index], typed)), wide[0])
    if above := [index for index in wide if index < data]:
        return Start(above[-1], headed=True)
    if data and is_sure_header(rows[data - 1], expected) and _extent(rows[data - 1]) == width:
        return Start(data - 1, headed=True)  # NumPy writes its header as a comment.
    # `head word` is no header where `head` goes on as a node.
    goes_on = any(rows[index][0] == rows[data][0] != "" for index in wide[1:])
    if _is_likely_header(rows[data]) and not goes_on:
        return Start(data, headed=True)
    while data - 1 in body and _is_unfinished_row(rows[data - 1]):
        data -= 1
    return Start(data, headed=False)


def _title_length(rows: list[Row], body: list[int], width: int) -> int:
    """How many rows are set off by a blank one, and do not look like those below it."""
    length = next((at for at in range(1, min(4, len(body))) if not any(rows[body[at] - 1])), 0)
    if not length:
        return 0
    top, below = rows[body[0]], [rows[index] for index in body[length:]]
    if _is_likely_header(rows[body[length - 1]]):
        return 0
    is_capitalised = _first_cell(top)[0].isupper()
    capitals = sum(_first_cell(row)[0].isupper() for row in below)
    stands_out = _extent(top) != width or (len(below) > 2 and 4 * capitals <= len(below))
    is_sentence = " " in _first_cell(top) or _extent(top) > width
    # Where blank lines part groups of rows, the first group is no title.
    is_alone = all(any(rows[index - 1]) for index in body[length + 1 :])
    is_title = is_capitalised and stands_out and is_sentence and (is_alone or _extent(top) != width)
    return length if is_title or _is_likely_header(below[0]) else 0


def _is_unfinished_row(row: Row) -> bool:
    """One or two words in lower case are no title."""
    text = _first_cell(row)
    is_plain = text[0].islower() and not text.startswith("sep=")
    return is_plain and len(text.split()) <= 2 and not names.heads_phrases(text)


def _is_likely_header(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    words = sum(map(names.heads_words, cells))
    others = sum(names.is_label(cell) or names.key(cell) in names.COUNT_KEYS for cell in cells)
    # Two words alone, such as `word count`, may be a collocation.
    known = words + others if len(cells) > 2 else words
    is_technical = len(cells) > 1 and any(map(names.is_term_of_art, cells))
    is_known = is_technical or (known >= 2 and 2 * known >= len(cells))
    return is_known and not any(is_value(cell) and cell not in _ALSO_HEADERS for cell in cells)


def _typed_columns(rows: list[Row]) -> list[int]:
    values: Counter[int] = Counter()
    filled: Counter[int] = Counter()
    for row in rows[:60]:
        for column, cell in enumerate(row):
            filled[column] += cell.lower() not in MISSING
            values[column] += is_value(cell) and cell.lower() not in MISSING
    # Of just two columns, both may hold words such as `007` and `true`.
    is_titled = any(names.heads_words(cell) or names.heads_phrases(cell) for cell in rows[0])
    if usual_width(rows) > 2 or is_titled:
        # A column that few rows reach may be the end of a list, with one word such as `no`.
        needed = 1 if len(rows) <= 3 else 2
        return [c for c in filled if values[c] >= needed and 2 * values[c] >= filled[c]]
    return [c for c in filled if values[c] >= max(3, filled[c] - 2)]


def _has_values(row: Row, typed: list[int]) -> bool:
    cells = [row[column] for column in typed if column < len(row)]
    cells = [cell for cell in cells if cell.lower() not in MISSING]
    if not cells:
        return bool(row[0]) or not typed
    is_named = any(map(names.heads_words, row)) or len(cells) > 1
    return not _is_likely_header(row) and any(
        is_value(cell) and not (is_named and cell in _ALSO_HEADERS) for cell in cells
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
