"""Telling from a workbook's XML whether it would fill the memory, before it is loaded.

An old `.xls` file is no archive, and its format keeps a sheet below the limit.
"""

import re
import zipfile
from collections import Counter
from io import BytesIO
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats import limits

_SHEET = re.compile(r".*worksheets/[^/]+\.xml")
_REMEDY = "Delete any stray cell there, or save it as CSV."
_REPEATED = re.compile(rb'-repeated="(\d{1,18})"')
# A sheet, a row or a cell of OpenDocument.
_ODS_PART = re.compile(
    rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>((?:<text:|[^<]|</text:)*+)"
)


def refuse_oversized_workbook(path: Path, content: bytes) -> None:
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(BytesIO(content)) as archive:
        gained = (each.file_size - limits.PACKING * each.compress_size for each in archive.filelist)
        if sum(max(each, 0) for each in gained) > limits.TABLE_ALLOWANCE:
            raise limits.overpacked(path, limits.TABLE_ALLOWANCE, "If it is right, save it as CSV.")
        names = archive.namelist()
        if "content.xml" in names:
            empty, text = _measure_ods(path, _unpacked(archive, "content.xml"))
        else:
            shared = [_unpacked(archive, name) for name in names if name.endswith("Strings.xml")]
            lengths = [len(each) for each in b"".join(shared).split(b"</si>")]
            sheets = (_unpacked(archive, name) for name in names if _SHEET.fullmatch(name))
            sizes = [(_empty_cells(path, xml), _shared_text(xml, lengths)) for xml in sheets]
            empty, text = sum(size[0] for size in sizes), sum(size[1] for size in sizes)
    if empty > limits.SHEET_CELLS:
        cause = f"its sheets span over {limits.SHEET_CELLS:,} empty or repeated cells, the limit."
        raise InputError.at(path, None, f"{cause} {_REMEDY}")
    if text > limits.WORKBOOK_TEXT:
        cause = (
            f"its cells repeat over {limits.WORKBOOK_TEXT // limits.MB:,} MB of text, the limit."
        )
        raise InputError.at(path, None, f"{cause} Remove the columns with long texts.")


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that the archive states, which may be wrong."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def _empty_cells(path: Path, xml: bytes) -> int:
    last = xml.rfind(b'c r="', 0, max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0))
    height = int((re.findall(rb"\d{1,9}", xml[last : last + 20]) or [0])[0])
    filled = xml.count(b"</c>")
    # Columns up to Z matter only in a long sheet or a sparse one, and finding them all takes time.
    letters = 1 if 26 * height > limits.SHEET_CELLS or height > filled else 2
    used = set(re.findall(rb'c r="([A-Z]{%d,3})\d+"[^>/]*>' % letters, xml))
    column = max(used, key=lambda each: (len(each), each), default=b"A").decode()
    width = sum(26**at * (ord(letter) - 64) for at, letter in enumerate(column[::-1]))
    _refuse_reach(path, column, width, height)
    return max(width * height - filled, 0)


def _shared_text(xml: bytes, lengths: list[int]) -> int:
    """A text is saved once, and loaded once for each cell that shows it."""
    if max(lengths) * len(xml) // len(b'<c t="s"><v>0</v></c>') < limits.WORKBOOK_TEXT:
        return 0
    uses = Counter(map(int, re.findall(rb't="s"[^<>]*>\s*<v>(\d{1,9})', xml)))
    return sum(lengths[number] * uses[number] for number in uses if number < len(lengths))


def _measure_ods(path: Path, xml: bytes) -> tuple[int, int]:
    """The cells that it spans without spelling them out, and the text that it repeats."""
    spans: list[int] = []
    filled = text = row = column = width = 0
    rows = 1
    for part in _ODS_PART.finditer(xml):
        kind, attributes = part[1], part[2]
        repeated = _REPEATED.search(attributes)
        times = int(repeated[1]) if repeated else 1
        if kind == b"table":
            spans.append(0)
            row = width = 0
        elif kind == b"table-row":
            row, rows, column = row + times, times, 0
        else:
            column += times
            if b"value" in attributes and spans:
                width = max(width, column)
                _refuse_reach(path, width, width, row)
                spans[-1] = width * row
                filled += 1
                text += (rows * times - 1) * len(part[3])
    return sum(spans) - filled, text


def _refuse_reach(path: Path, column: str | int, width: int, height: int) -> None:
    if width * height > limits.SHEET_CELLS:
        cause = f"a sheet reaches to column {column} and row {height}"
        limit = f"which is over {limits.SHEET_CELLS:,} cells"
        raise InputError.at(path, None, f"{cause}, {limit}. {_REMEDY}")
