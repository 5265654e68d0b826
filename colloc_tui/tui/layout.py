"""The explorer's page: bars, and between them the chart beside or above the table."""

from dataclasses import dataclass
from itertools import zip_longest

from rich.segment import Segment
from textual.geometry import Region

from colloc_tui.errors import InputError
from colloc_tui.render.line_chart import MARGIN
from colloc_tui.render.look import BOLD, DIM, PLAIN, Look
from colloc_tui.render.text_chart import text_chart
from colloc_tui.render.text_table import Line
from colloc_tui.tui.bars import add_keys, add_selectors, add_tabs
from colloc_tui.tui.sheet import Page, wrapped
from colloc_tui.tui.state import State
from colloc_tui.views.shown import FULL_TEXT, Chart, Shown

NARROWEST_CHART = 56
LOWEST_CHART = 7
LEGEND_ROWS = 6
ROOMY_HEIGHT = 36


@dataclass
class Layout:
    title: str
    look: Look
    message: str = ""  # stands in the place of the notes until the next key
    _drawn: tuple[Chart, int, int, list[Line]] | None = None

    def page(self, state: State, width: int, height: int, working: str) -> Page:
        page, foot = Page(width, self.look), Page(width, self.look)
        add_tabs(page, state, self.title)
        roomy = height >= ROOMY_HEIGHT
        if roomy:
            page.start_line()
        add_selectors(page, state)
        if roomy:
            page.start_line("─" * (width - 2), DIM)
        shown = state.shown
        if working:
            page.start_line(working, BOLD)
        else:
            page.start_line(shown.status if shown else "")
            if text := state.selection.filter:
                page.add(f"  / {text}", BOLD, "dialog('filter')")
        if roomy:
            page.start_line()
            foot.start_line("─" * (width - 2), DIM)
        notes = list(shown.notes) if shown else []
        if shown and (row := state.pane.current()) and FULL_TEXT in row:
            # Always as many lines, so that the table holds still.
            notes = [*wrapped(row[FULL_TEXT], width - 2), "", ""][:3]
        for note in [self.message] if self.message else notes:
            foot.wrap(note, PLAIN if self.message else DIM)
        if len(foot.lines) > (most := max(height // 4, 1)):
            del foot.lines[most - 1 :]
            foot.start_line()
            foot.add("… I shows all notes.", BOLD, "inputs")
        add_keys(foot, state)

        room = height - len(page.lines) - len(foot.lines)
        body = Page(width, self.look)
        if shown and state.pane.table:
            body = self._body(state, shown, width, room)
            if working and not state.is_up_to_date:
                body.lines = [[Segment("".join(s.text for s in line), DIM)] for line in body.lines]
        elif isinstance(state.outcome, InputError) and state.answered == state.request:
            body.pad(room // 3)
            body.wrap(str(state.outcome), BOLD)
        body.pad(room)
        page.extend(body)
        page.extend(foot)
        return page

    def _body(self, state: State, shown: Shown, width: int, height: int) -> Page:
        pane, sort, focused = state.pane, state.selection.sort, state.focus is None
        chart = shown.chart if shown.chart and shown.chart.kind != "heat" else None
        state.keep_legend_in_sight(height - 1)
        top, text = pane.top, pane.lay_out(self.look, sort, height)
        if not chart or (height < LOWEST_CHART + 3):
            return pane.paint(text, width, focused)
        if (chart_width := width - text.starts[-1] - 2) >= NARROWEST_CHART:
            page, table = (
                self._chart(chart, chart_width, height),
                pane.paint(text, width - chart_width - 1, focused),
            )
            pairs = zip_longest(page.lines, table.lines, fillvalue=Line())
            page.lines = [Segment.adjust_line_length(a, chart_width + 1) + b for a, b in pairs]
            page.spots += [(spot.translate((chart_width + 1, 0)), act) for spot, act in table.spots]
            return page
        legend = len(chart.series) if chart.kind == "curves" else 0
        rows = min(
            shown.table.height, max(LEGEND_ROWS, legend, height // 3), height - LOWEST_CHART - 1
        )
        page = self._chart(chart, width, height - rows - 1)
        if chart.kind == "bars":
            rows = max(rows, height - len(page.lines) - 2)
        page.pad(height - rows - 1)
        state.keep_legend_in_sight(rows)
        pane.top = top
        page.extend(pane.paint(pane.lay_out(self.look, sort, rows + 1), width, focused))
        return page

    def _chart(self, chart: Chart, width: int, height: int) -> Page:
        """Moving in the table does not draw the chart again."""
        drawn = self._drawn
        if not drawn or drawn[0] is not chart or drawn[1:3] != (width, height):
            drawn = self._drawn = chart, width, height, text_chart(chart, self.look, width, height)
        page = Page(width, self.look, drawn[3][:height])
        if chart.kind == "curves":
            canvas = Region(MARGIN, 1, width - MARGIN - 1, height - 2)
            page.spots.append((canvas, lambda x, _: f"cursor_at({(x + 0.5) / canvas.width})"))
        return page
