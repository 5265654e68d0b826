"""A table as lines of Rich segments, for the explorer and for a terminal.

Rich's own `Table` measures every cell several times, which is too slow for a key press.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise, repeat

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from colloc_tui.render.cells import cell_texts, is_at_right, rewritten, side_by_side
from colloc_tui.render.terminal_style import BOLD, PLAIN, REVERSE, TerminalStyle
from colloc_tui.views.content import STYLE, Column, Table

Line = list[Segment]
NARROWEST_WORDS = 14
MANY_CELLS = 8  # More coloured columns than these stand close together.
SIGN_WIDTH = 2  # before each row of a legend


def _widest(texts: list[str]) -> int:
    return max(map(len, texts) if "".join(texts).isascii() else map(cell_len, set(texts)))


class TextTable:
    def __init__(self, table: Table, terminal: TerminalStyle, sort: str | None = None) -> None:
        self.table, self.terminal = table, terminal
        frame, columns = table.frame, table.columns
        self.cells = [self._texts(column) for column in columns]
        arrows = {sort.removeprefix("-"): "↓" if sort[0] == "-" else "↑"} if sort else {}
        self.titles = [terminal.text(c.title + arrows.get(c.name, "")) for c in columns]
        self.widths = [
            _widest([title, *cells]) for title, cells in zip(self.titles, self.cells, strict=True)
        ]
        self.styles = frame[STYLE].to_list() if STYLE in frame.columns else None
        self.gap = 1 if sum(bool(column.heat) for column in columns) > MANY_CELLS else 2
        # Lists that stand side by side are parted by a rule, or their numbers would run together.
        self._margins = [""] + [
            terminal.text("│") if column.needs_next and not before.needs_next else ""
            for before, column in pairwise(columns)
        ]

    @property
    def starts(self) -> list[int]:
        """Where each column starts, and where the line ends."""
        first = SIGN_WIDTH if self.styles else 0
        return list(accumulate((width + self.gap for width in self.widths), initial=first))

    def fit(self, width: int) -> None:
        """Narrows the gaps, and leaves the columns after the words to be scrolled into sight.

        Words are cut only if they do not fit even then, the longest first. Numbers never are.
        """
        if self.starts[-1] > width:
            self.gap = 1
        columns = self.table.columns
        words = [index for index, column in enumerate(columns) if column.kind == "text"]
        main = [index for index in words if not columns[index].is_extra]
        self._cut(main, range(self._end_of_group(max([1, *main]))), width)
        for index in (index for index in words if columns[index].is_extra):
            # The first column stays in sight while the others scroll.
            self._cut([index], [0, *range(index, self._end_of_group(index))], width)

    def _end_of_group(self, index: int) -> int:
        """The first column after this one that it can be shown without."""
        columns = self.table.columns
        ends = (at + 1 for at in range(index, len(columns)) if not columns[at].needs_next)
        return next(ends, len(columns))

    def _cut(self, words: list[int], in_sight: Sequence[int], width: int) -> None:
        """Narrows the columns of `words` until those `in_sight` fit."""
        needed = self.starts[0] + sum(self.widths[index] + self.gap for index in in_sight)
        for _ in range(needed - width if words else 0):
            widest = max(words, key=self.widths.__getitem__)
            if self.widths[widest] <= NARROWEST_WORDS:
                break
            self.widths[widest] -= 1

    def header(self) -> Line:
        titles = (self._padded(index, title) for index, title in enumerate(self.titles))
        return [Segment(" " * self.starts[0] + "".join(titles), BOLD)]

    def row(self, row: int, cursor: int | None = None) -> Line:
        """A row of the frame. `cursor` is the column of the one cell to point out."""
        line = [self._sign(row)] if self.styles else []
        for index, (column, cells) in enumerate(zip(self.table.columns, self.cells, strict=True)):
            text, style = self._padded(index, cells[row]), self._style(column, row)
            if index == cursor:
                text, style = f">{text[1:]}", BOLD + REVERSE
            line.append(Segment(text, style))
        return line

    @cached_property
    def lines(self) -> list[Line]:
        """The header and all rows, once the widths are settled."""
        return [self.header(), *map(self.row, range(self.table.frame.height))]

    def plain_lines(self) -> list[str]:
        """The same without styles, a column at a time, which is quicker for a long table."""
        columns = [[self._sign(row).text for row in range(len(self.styles))]] if self.styles else []
        for index, cells in enumerate(self.cells):
            pad = str.rjust if is_at_right(self.table.columns[index]) else str.ljust
            # Python pads by letters, and some take two places on the screen, or none.
            sizes: Iterable[int] = repeat(self.widths[index])
            if not "".join(cells).isascii():
                sizes = (self.widths[index] + len(text) - cell_len(text) for text in cells)
            gap = self._margins[index].rjust(self.gap)
            columns += [[gap] * len(cells), list(map(pad, cells, sizes))]
        return list(map(str.rstrip, [self.header()[0].text, *side_by_side(*columns)]))

    def _sign(self, row: int) -> Segment:
        assert self.styles
        if (style := self.styles[row]) is None:
            return Segment(f" {self.terminal.text('○')}", PLAIN)
        return Segment(f" {self.terminal.sign(style)}", self.terminal.style(style))

    def _texts(self, column: Column) -> list[str]:
        write = self.terminal.words if column.kind in ("text", "before") else self.terminal.text
        return rewritten(cell_texts(self.table, column), write)

    def _style(self, column: Column, row: int) -> Style:
        value = self.table.frame[column.name][row] if column.heat else None
        if column.heat and value is not None:
            low, high = column.heat
            return self.terminal.heat((value - low) / (high - low))
        return self.terminal.style(2) + BOLD if column.kind == "label" else PLAIN

    def _padded(self, index: int, text: str) -> str:
        width, gap = self.widths[index], self._margins[index].rjust(self.gap)
        spare = width - cell_len(text)
        if spare < 0:
            return gap + set_cell_size(text, width - 1) + self.terminal.text("…")
        if is_at_right(self.table.columns[index]):
            return gap + " " * spare + text
        return gap + text + " " * spare
