"""A view printed once, for the commands and the API."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.console import Console
from rich.segment import Segment, Segments
from rich.text import Text

from colloc_tui.render.terminal_style import DIM, TerminalStyle
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.views.content import STYLE, ViewContent

LONGEST_LEGEND = 60
LONGEST_LINE = 100
_LINES_AT_ONCE = 500


def print_table(
    console: Console,
    content: ViewContent,
    terminal: TerminalStyle,
    before_printing: Callable[[], None] = lambda: None,
) -> None:
    lines = TextTable(content.table, terminal).lines
    before_printing()
    if content.text:
        print_text(console, content.text, terminal)
        console.print()
    _print_lines(console, lines)
    for note in content.notes:
        console.print(Text(terminal.text(note), DIM))


def print_text(console: Console, paragraphs: Sequence[str], terminal: TerminalStyle) -> None:
    """In a pipe, each paragraph is one line, so that it can be pasted."""
    text = Text("\n\n".join(map(terminal.text, paragraphs)))
    console.print(text, width=min(console.width, LONGEST_LINE), soft_wrap=not console.is_terminal)


def print_chart(
    console: Console, content: ViewContent, terminal: TerminalStyle, width: int, height: int
) -> None:
    """The chart, and under it the table, which is its legend."""
    # Imported here: tables alone do not need plotext.
    from colloc_tui.render.text_chart import text_chart

    chart = content.require_chart()
    if chart.kind == "bars":
        height = max(height, 4 + len(chart.x.categories))
    if chart.kind != "heat":
        _print_lines(console, [*text_chart(chart, terminal, width, height), []])
    frame = content.table.frame
    if STYLE in frame.columns:
        content = replace(content, table=replace(content.table, frame=frame.drop_nulls(STYLE)))
    if content.table.height <= LONGEST_LEGEND or chart.kind == "heat":
        print_table(console, content, terminal)


def _print_lines(console: Console, lines: list[Line]) -> None:
    # In parts, so that a long table starts to appear at once.
    for start in range(0, len(lines), _LINES_AT_ONCE):
        part = lines[start : start + _LINES_AT_ONCE]
        segments = (segment for line in part for segment in (*line, Segment.line()))
        console.print(Segments(segments), crop=False)
