"""A table of any length, with a cursor. Only the rows in sight are formatted."""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

from rich.segment import Segment
from textual.binding import Binding
from textual.geometry import Region

from colloc_tui.render.look import BOLD, PLAIN, REVERSE, Look
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.tui.sheet import Page
from colloc_tui.views.shown import Table

FAR = 2**62
MOVES = [
    Binding("down,j", "move(1)", "down", key_display="↓ j", tooltip="Next row"),
    Binding("up,k", "move(-1)", "up", key_display="↑ k", tooltip="Previous row"),
    Binding("pagedown", "page(1)", "page down", key_display="PgDn", tooltip="Next page"),
    Binding("pageup", "page(-1)", "page up", key_display="PgUp", tooltip="Previous page"),
    Binding("g,home", f"move(-{FAR})", "top", key_display="g", tooltip="First row"),
    Binding("G,end", f"move({FAR})", "bottom", key_display="G", tooltip="Last row"),
]


class TablePane:
    def __init__(self) -> None:
        self.table: Table | None = None
        self.row = self.top = 0
        self.column = 1  # of the cursor, in a table with a cursor on one cell
        self.left = 1  # the first column in sight, after the one that stays
        self.visible = 1
        self._widths: dict[str, int] = {}

    def current(self) -> dict[str, Any] | None:
        """The row under the cursor, if it is loaded."""
        if self.table and 0 <= self.row - self.table.start < self.table.frame.height:
            return self.table.frame.row(self.row - self.table.start, named=True)
        return None

    def move(self, rows: int) -> None:
        self.row = max(0, min(self.row + rows, (self.table.height if self.table else 0) - 1))

    def page(self, pages: int) -> None:
        self.top += pages * self.visible
        self.move(pages * self.visible)

    def move_sideways(self, columns: int) -> None:
        last = len(self.table.columns) - 1 if self.table else 1
        if self.has_cell_cursor:
            self.column += columns
        else:
            self.left += columns
        # The table may have fewer columns than when either was last moved.
        self.column, self.left = (max(1, min(place, last)) for place in (self.column, self.left))

    @property
    def has_cell_cursor(self) -> bool:
        return bool(self.table and self.table.columns[-1].heat)

    def scroll_to_cursor(self) -> range:
        """The rows that are in sight."""
        self.move(0)
        height = self.table.height if self.table else 0
        self.top = max(
            self.row - self.visible + 1, min(self.top, self.row, height - self.visible), 0
        )
        return range(self.top, min(self.top + self.visible, height))

    def lay_out(self, look: Look, sort: str | None, height: int) -> TextTable:
        assert self.table
        self.visible = max(height - 1, 1)
        rows = self.scroll_to_cursor()
        first = max(rows.start - self.table.start, 0)
        frame = self.table.frame[first : max(rows.stop - self.table.start, 0)]
        text = TextTable(
            replace(self.table, frame=frame, start=self.table.start + first), look, sort
        )
        # Columns do not shrink while the user scrolls or steps, so that nothing jumps about.
        keys = [repr(column) for column in self.table.columns]
        text.widths = [
            max(w, self._widths.get(k, 0)) for k, w in zip(keys, text.widths, strict=True)
        ]
        self._widths = dict(zip(keys, text.widths, strict=True))
        return text

    def paint(self, text: TextTable, width: int, focused: bool = True) -> Page:
        text.fit(width)
        starts = text.starts
        self.move_sideways(0)
        while self.left > 1 and starts[-1] - (starts[self.left - 1] - starts[1]) <= width:
            self.left -= 1
        if self.has_cell_cursor:
            self.left = min(self.left, self.column)
            while (
                self.left < self.column
                and starts[self.column + 1] - starts[self.left] + starts[1] >= width
            ):
                self.left += 1
        hidden = starts[min(self.left, len(starts) - 1)] - starts[1]
        # A column is shown whole or not at all: half a number would be a wrong one.
        closing = zip(text.table.columns[self.left :], starts[self.left + 1 :], strict=True)
        ends = [end for column, end in closing if end - hidden <= width and not column.needs_next]
        end = max(ends, default=max(width, starts[1]) + hidden)

        def cropped(line: Line) -> Line:
            first, _, rest = [*Segment.divide(line, [starts[1], starts[1] + hidden, end]), [], []][
                :3
            ]
            return line if not hidden and end >= starts[-1] else first + rest

        page = Page(width, text.look, [cropped(text.header())])
        if more := "‹" * bool(hidden) + "›" * (end < starts[-1]):
            page.lines[0] = Segment.adjust_line_length(page.lines[0], width - len(more))
            page.add(more, BOLD + REVERSE, "scroll(1)" if "›" in more else "scroll(-99)")
        for row in self.scroll_to_cursor():
            index = row - text.table.start
            if not 0 <= index < text.table.frame.height:
                page.start_line("…")
                continue
            here = row == self.row
            line = cropped(text.row(index, self.column if here and self.has_cell_cursor else None))
            if here and not self.has_cell_cursor:
                sign = line[:1] if text.styles else []
                rest = "".join(s.text for s in line)[sum(len(s.text) for s in sign) :]
                line = [*sign, Segment(rest, REVERSE if focused else PLAIN + BOLD)]
            page.lines.append(line)

        def column_at(x: int) -> int:
            return min(bisect_right(starts, x + hidden * (x >= starts[1])) - 1, len(starts) - 2)

        top = self.top
        page.spots.append((Region(0, 0, width, 1), lambda x, _: f"sort_by({max(column_at(x), 0)})"))
        rows = Region(0, 1, width, len(page.lines) - 1)
        page.spots.append((rows, lambda x, y: f"point_at({top + y}, {column_at(x)})"))
        return page
