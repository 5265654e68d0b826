"""A view printed once, for the commands and the API."""

from collections.abc import Callable
from dataclasses import replace

from rich.console import Console
from rich.segment import Segment, Segments
from rich.text import Text

from colloc_tui.render.look import DIM, Look
from colloc_tui.render.text_table import Line, TextTable
from colloc_tui.views.shown import STYLE, Shown

LONGEST_LEGEND = 60
_LINES_AT_ONCE = 500


def print_table(
    console: Console, shown: Shown, look: Look, before_printing: Callable[[], None] = lambda: None
) -> None:
    lines = TextTable(shown.table, look).lines()
    before_printing()
    _print_lines(console, lines)
    for note in shown.notes:
        console.print(Text(look.text(note), DIM))


def print_chart(console: Console, shown: Shown, look: Look, width: int, height: int) -> None:
    """The chart, and under it the table, which is its legend."""
    # Imported here: tables alone do not need plotext.
    from colloc_tui.render.text_chart import text_chart

    chart = shown.require_chart()
    if chart.kind == "bars":
        height = max(height, 4 + len(chart.x.categories))
    if chart.kind != "heat":
        _print_lines(console, [*text_chart(chart, look, width, height), []])
    frame = shown.table.frame
    if STYLE in frame.columns:
        shown = replace(shown, table=replace(shown.table, frame=frame.drop_nulls(STYLE)))
    if shown.table.height <= LONGEST_LEGEND or chart.kind == "heat":
        print_table(console, shown, look)


def _print_lines(console: Console, lines: list[Line]) -> None:
    # In parts, so that a long table starts to appear at once.
    for start in range(0, len(lines), _LINES_AT_ONCE):
        part = lines[start : start + _LINES_AT_ONCE]
        segments = (segment for line in part for segment in (*line, Segment.line()))
        console.print(Segments(segments), crop=False)
