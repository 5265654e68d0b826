"""A place in a table of any length, and the lines around it. Only those are formatted."""

from bisect import bisect_right
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any

import polars as pl
from rich.segment import Segment

from colloc_tui.render.terminal_style import BOLD, REVERSE, TerminalStyle
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.views.content import PINNED, STYLE, Column, Table


@lru_cache(100)
def _text_of(table: Table, rows: range, terminal: TerminalStyle, sort: str | None) -> TextTable:
    first = max(rows.start - table.start, 0)
    frame = table.frame[first : max(rows.stop - table.start, 0)]
    return TextTable(replace(table, frame=frame, start=table.start + first), terminal, sort)


@lru_cache(100)
def _fitted(text: TextTable, widths: tuple[int, ...], width: int) -> TextTable:
    text = copy(text)
    text.widths = list(widths)
    text.fit(width)
    return text


class TableCursor:
    """The first column always stays in sight. `left` is the next one that is."""

    def __init__(self) -> None:
        self.table: Table | None = None
        self.row = self.top = 0
        self.column = self.left = 1
        self.visible = 1  # rows
        self.is_cropped = False
        self._as_given: Table | None = None
        self._widths: dict[Column, int] = {}
        self._starts = [0, 0]

    def show(self, table: Table | None, measure: str = "") -> None:
        """In a legend the cursor stays on its measure, or else goes to this one."""
        wanted = self.current() or {"measure": measure, PINNED: None}
        self.table = self._as_given = table
        if not (table and STYLE in table.frame.columns):
            return
        frame = table.frame
        if frame.height > self.visible:
            # It cannot show every measure, so those with a curve come first.
            frame = frame.sort(pl.col(STYLE).is_null(), maintain_order=True)
            self.table = replace(table, frame=frame)
        rows = enumerate(zip(frame["measure"], frame[PINNED], strict=True))
        is_pinned = wanted.get(PINNED) is not None
        same = [n for n, (name, pin) in rows if (name, bool(pin)) == (wanted["measure"], is_pinned)]
        if same and self.row not in same:
            self.row = same[0]

    def resize(self, rows: int) -> None:
        if self.visible != max(rows, 1):
            self.visible = max(rows, 1)
            self.top = max(min(self.top, self.row - rows // 2), 0)
            self.show(self._as_given)

    def current(self) -> dict[str, Any] | None:
        """The row under the cursor, if it is loaded."""
        if self.table and 0 <= self.row - self.table.start < self.table.frame.height:
            return self.table.frame.row(self.row - self.table.start, named=True)
        return None

    @property
    def is_on_cell(self) -> bool:
        return bool(self.table and self.table.columns[-1].heat)

    def column_name(self) -> str:
        self.move_sideways(0)
        return self.table.columns[self.column].name if self.table and self.is_on_cell else ""

    def move(self, rows: int) -> None:
        self.row = max(0, min(self.row + rows, (self.table.height if self.table else 0) - 1))

    def page(self, pages: int) -> None:
        self.top += pages * self.visible
        self.move(pages * self.visible)

    def move_sideways(self, columns: int) -> None:
        last = len(self.table.columns) - 1 if self.table else 1
        if self.is_on_cell:
            self.column += columns
        else:
            self.left += columns
        # The table may have fewer columns than when either was last moved.
        self.column, self.left = (max(1, min(place, last)) for place in (self.column, self.left))

    def rows_in_sight(self) -> range:
        self.move(0)
        height = self.table.height if self.table else 0
        lowest = max(self.row - self.visible + 1, 0)
        self.top = max(lowest, min(self.top, self.row, height - self.visible))
        return range(self.top, min(self.top + self.visible, height))

    def column_at(self, x: int) -> int:
        """−1 for the sign of a legend."""
        starts = self._starts
        if x >= starts[1]:
            x += starts[min(self.left, len(starts) - 1)] - starts[1]
        return min(bisect_right(starts, x) - 1, len(starts) - 2)

    def lay_out(self, terminal: TerminalStyle, sort: str | None, width: int = 10**6) -> TextTable:
        assert self.table
        text = _text_of(self.table, self.rows_in_sight(), terminal, sort)
        # Columns do not shrink while the user scrolls or steps, so that nothing jumps about.
        keys = self.table.columns
        pairs = zip(keys, text.widths, strict=True)
        self._widths = {key: max(width, self._widths.get(key, 0)) for key, width in pairs}
        return _fitted(text, tuple(self._widths[key] for key in keys), width)

    def lines(
        self, terminal: TerminalStyle, sort: str | None, width: int, height: int, has_focus: bool
    ) -> list[Line]:
        self.resize(height - 1)
        text = self.lay_out(terminal, sort, width)
        cuts, more = self._crop(text, width)

        def cropped(line: Line) -> Line:
            if not more:
                return line
            parts: list[Line] = [*Segment.divide(line, cuts), [], []]
            return parts[0] + parts[2]

        header, *rows = text.lines
        lines = [cropped(header)]
        if more:
            lines[0] = Segment.adjust_line_length(lines[0], width - len(more))
            lines[0].append(Segment(terminal.text(more), BOLD + REVERSE))
        for row in self.rows_in_sight():
            index, is_current = row - text.table.start, row == self.row
            if not 0 <= index < len(rows):
                lines.append([Segment(terminal.text(" …"))])
            elif not is_current:
                lines.append(cropped(rows[index]))
            elif self.is_on_cell:
                lines.append(cropped(text.row(index, self.column)))
            else:
                line = cropped(rows[index])
                sign, cells = (line[:1], line[1:]) if text.styles else ([], line)
                whole = "".join(cell.text for cell in cells)
                lines.append([*sign, Segment(whole, REVERSE if has_focus else BOLD)])
        return lines

    def _room(self, width: int, left: int) -> int:
        """The signs for columns out of sight must not cover the end of a title."""
        if left > 1:
            return width - len("‹›")
        return width if self._starts[-1] <= width else width - len("›")

    def _crop(self, text: TextTable, width: int) -> tuple[list[int], str]:
        """Where the first column ends, where the others begin and end, and signs for the rest."""
        starts = self._starts = text.starts
        self.move_sideways(0)

        def span(first: int, stop: int) -> int:
            return starts[1] + starts[stop] - starts[first]

        while self.left > 1 and span(self.left - 1, -1) <= self._room(width, self.left - 1):
            self.left -= 1
        if self.is_on_cell:
            self.left = min(self.left, self.column)
            while self.left < self.column and span(self.left, self.column + 1) > width - len("‹›"):
                self.left += 1
        begin = starts[min(self.left, len(starts) - 1)]
        # A column is shown whole or not at all: half a number would be a wrong one.
        columns = enumerate(text.table.columns[self.left :], self.left + 1)
        room = self._room(width, self.left)
        ends = [starts[n] for n, c in columns if span(self.left, n) <= room and not c.needs_next]
        end = max(ends, default=max(width - starts[1], 0) + begin)
        more = ("‹" if begin > starts[1] else "") + ("›" if end < starts[-1] else "")
        self.is_cropped = bool(more)
        return [starts[1], begin, end], more
