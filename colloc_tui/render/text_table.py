"""A table as lines of Rich segments, for the explorer and for a terminal.

Rich's own `Table` measures every cell several times, which is too slow for a key press.
"""

from itertools import accumulate

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from colloc_tui.render.cells import cell_texts, is_numeric
from colloc_tui.render.terminal_style import BOLD, PLAIN, REVERSE, TerminalStyle
from colloc_tui.views.content import STYLE, Column, Table

Line = list[Segment]
NARROWEST_WORDS = 14


class TextTable:
    def __init__(self, table: Table, terminal: TerminalStyle, sort: str | None = None) -> None:
        self.table, self.terminal = table, terminal
        frame, columns = table.frame, table.columns
        self.cells = [self._texts(column) for column in columns]
        arrows = {sort.removeprefix("-"): "↓" if sort[0] == "-" else "↑"} if sort else {}
        self.titles = [terminal.text(c.title + arrows.get(c.name, "")) for c in columns]
        self.widths = [
            max(map(cell_len, (title, *cells)))
            for title, cells in zip(self.titles, self.cells, strict=True)
        ]
        self.styles = frame[STYLE].to_list() if STYLE in frame.columns else None
        self.gap = 1 if any(column.heat for column in columns) else 2

    @property
    def starts(self) -> list[int]:
        """Where each column starts, and where the line ends."""
        return list(accumulate((w + self.gap for w in self.widths), initial=2 * bool(self.styles)))

    def fit(self, width: int) -> None:
        """Narrows the gaps and then the longest words. Numbers are never cut."""
        if self.starts[-1] > width:
            self.gap = 1
        words = [i for i, column in enumerate(self.table.columns) if column.kind == "text"]
        for index in words:
            self.widths[index] = min(self.widths[index], max(width, NARROWEST_WORDS))
        while words and self.starts[-1] > width:
            widest = max(words, key=self.widths.__getitem__)
            if self.widths[widest] <= NARROWEST_WORDS:
                break
            self.widths[widest] -= 1

    def header(self) -> Line:
        titles = (self._padded(index, title) for index, title in enumerate(self.titles))
        return [Segment("  " * bool(self.styles) + "".join(titles), BOLD)]

    def row(self, row: int, cursor: int | None = None) -> Line:
        """A row of the frame. `cursor` is the column of the one cell to point out."""
        line = []
        if self.styles:
            style = self.styles[row]
            sign = self.terminal.text("○") if style is None else self.terminal.sign(style)
            line.append(Segment(f" {sign}", PLAIN if style is None else self.terminal.style(style)))
        for index, (column, cells) in enumerate(zip(self.table.columns, self.cells, strict=True)):
            text, style = self._padded(index, cells[row]), self._style(column, row)
            if index == cursor:
                text, style = f">{text[1:]}", BOLD + REVERSE
            line.append(Segment(text, style))
        return line

    def lines(self) -> list[Line]:
        return [self.header(), *map(self.row, range(self.table.frame.height))]

    def _texts(self, column: Column) -> list[str]:
        write = self.terminal.words if column.kind == "text" else self.terminal.text
        texts = cell_texts(self.table.frame, column)
        return [text if text.isascii() and text.isprintable() else write(text) for text in texts]

    def _style(self, column: Column, row: int) -> Style:
        value = self.table.frame[column.name][row] if column.heat else None
        if column.heat and value is not None:
            low, high = column.heat
            return self.terminal.heat((value - low) / (high - low))
        return self.terminal.style(2) + BOLD if column.kind == "label" else PLAIN

    def _padded(self, index: int, text: str) -> str:
        width = self.widths[index]
        spare = width - cell_len(text)
        if spare < 0:
            return " " * self.gap + set_cell_size(text, width - 1) + self.terminal.text("…")
        if is_numeric(self.table.columns[index]):
            return " " * (self.gap + spare) + text
        return " " * self.gap + text + " " * spare
