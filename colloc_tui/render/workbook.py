"""A table as an Excel workbook. A word is text there, whatever it looks like."""

import io
from collections.abc import Sequence
from typing import IO

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.render.encoders import Frames
from colloc_tui.work import checkpoint

MOST_ROWS, LONGEST_CELL = 1_048_575, 32_767
_WIDEST = 60  # characters
_ROWS_AT_ONCE = 5000


def write_workbook(frames: Frames, file: IO[bytes], notes: Sequence[str] = ()) -> None:
    """`notes` get a second sheet, so that the first has nothing but the table."""
    # Imported here: few exports need it.
    from xlsxwriter import Workbook

    frame, packed = _whole(frames), io.BytesIO()
    with Workbook(packed, {"constant_memory": True}) as book:
        sheet, text = book.add_worksheet("Table"), book.add_format({"num_format": "@"})
        for number, column in enumerate(frame):
            longest = column.head(200).cast(pl.String).str.len_chars().fill_null(0).to_numpy()
            width = 12 if column.dtype.is_float() else min(longest.max(initial=0), _WIDEST)
            # What is typed into a column of words later stays text as well.
            style = text if column.dtype == pl.String else None
            sheet.set_column(number, number, int(max(width, len(column.name) + 2)) + 2, style)
            sheet.write_string(0, number, column.name, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, frame.height, max(frame.width - 1, 0))
        writers = {str: sheet.write_string, bool: sheet.write_boolean}
        for row, values in enumerate(frame.iter_rows(), 1):
            if not row % _ROWS_AT_ONCE:
                checkpoint(row / frame.height)
            for number, value in enumerate(values):
                if isinstance(value, float) and value - value != 0:
                    sheet.write_string(row, number, str(value))  # Excel has no infinity.
                elif value is not None:
                    writers.get(type(value), sheet.write_number)(row, number, value)
        if notes:
            about = book.add_worksheet("Notes")
            about.set_column(0, 0, 100, book.add_format({"text_wrap": True}))
            for row, note in enumerate(notes):
                about.write_string(row, 0, note)
    file.write(packed.getbuffer())


def _whole(frames: Frames) -> pl.DataFrame:
    """Refuses what a workbook would cut off, as soon as that shows."""
    parts, remedy = [], "Export fewer rows, or name a .csv file."
    for part in frames:
        parts.append(part.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String)))
        if sum(map(len, parts)) > MOST_ROWS:
            raise InputError(f"A workbook holds {MOST_ROWS:,} rows, and this has more. {remedy}")
        too_long = part.select(pl.col(pl.String).str.len_chars() > LONGEST_CELL)
        if any(column.any() for column in too_long):
            raise InputError(f"A workbook's cell holds {LONGEST_CELL:,} characters. {remedy}")
    return pl.concat(parts)
