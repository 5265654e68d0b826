"""Web pages that need nothing but themselves. The templates escape every word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup, escape

from colloc_tui.errors import InputError
from colloc_tui.printing import printable
from colloc_tui.render.captions import figure_caption, table_caption, under_table
from colloc_tui.render.cells import Cells, cells_of, is_numeric, rewritten, side_by_side
from colloc_tui.render.in_print import in_print, with_minus, without_advice
from colloc_tui.render.look import Look
from colloc_tui.version import VERSION
from colloc_tui.views.content import ViewContent
from colloc_tui.views.selection import Selection

if TYPE_CHECKING:
    from colloc_tui.views.study_page import StudyPage

NO_FIGURES = "This page has no figures, as matplotlib was not installed."
_MANY_COLUMNS = 11


@dataclass(frozen=True)
class _Figure:
    svg: Markup
    caption: str


@dataclass(frozen=True)
class _Column:
    title: str
    is_numeric: bool
    has_more: bool  # beside its figures
    starts_list: bool  # of several that stand side by side


@dataclass(frozen=True)
class _Table:
    caption: str
    columns: list[_Column]
    rows: Markup
    height: int
    is_wide: bool
    notes: Sequence[str]
    grid: list[list[str]]


def view_page(content: ViewContent, selection: Selection | None, look: Look) -> str:
    caption = table_caption(content, selection) if selection else ""
    figure = _figure(content, selection, look, 1) if selection and content.chart else None
    table = _table(content, caption if look.title else "", bool(selection))
    return _render(
        "view.html",
        title=caption.partition(" (")[0] or "colloc-tui",
        text=in_print(content).text,
        figure=figure,
        table=table if table.columns else None,
    )


def study_page(page: "StudyPage") -> str:
    numbers, look = count(1), Look(title=False)
    return _render(
        "study.html",
        title=page.title,
        page=page,
        notes=[*filter(None, map(without_advice, page.notes))]
        + ([] if find_spec("matplotlib") else [NO_FIGURES]),
        figure_of=lambda part: _figure(part.content, part.selection, look, next(numbers)),
        table_of=lambda part: _table(part.content, table_caption(part.content, part.selection)),
        without_advice=without_advice,
    )


def _table(content: ViewContent, caption: str, has_key: bool = True) -> _Table:
    content = in_print(content)
    table = content.table

    columns, cells = [], []
    for column, before in zip(table.columns, (*table.columns[:1], *table.columns), strict=False):
        own = cells_of(table, column)
        starts_list = column.needs_next and not before.needs_next
        has_more = is_numeric(column) and own.has_more
        columns.append(_Column(column.title, is_numeric(column), has_more, starts_list))
        cells += _cells(own, is_numeric(column))
    height = table.frame.height
    rows = "".join(side_by_side(["<tr>"] * height, *cells, ["</tr>\n"] * height))
    notes, grid = under_table(content, has_key)
    return _Table(caption, columns, Markup(rows), height, len(columns) > _MANY_COLUMNS, notes, grid)


def _cells(cells: Cells, are_numbers: bool) -> list[list[str]]:
    """Their tags and escaped texts, in turn. A template would take seconds for a long table."""

    def safe(text: str) -> str:
        return str(escape(_finished(with_minus(text) if are_numbers else text)))

    values, marks, more = (rewritten(texts, safe) for texts in cells)
    parts: list[str | list[str]] = ["<td><bdi>", values, "</bdi>", marks, more, "</td>"]
    if are_numbers and cells.has_more:
        parts = ['<td class="n before">', values, '</td><td class="more"><sup>', marks]
        parts += ["</sup>", more, "</td>"]
    elif are_numbers:
        parts = ['<td class="n">', values, "</td>"]
    return [[part] * len(values) if isinstance(part, str) else part for part in parts]


def _figure(content: ViewContent, selection: Selection, look: Look, number: int) -> _Figure | None:
    """None without matplotlib, or where the legend leaves no room for the chart."""
    try:
        from colloc_tui.render.figure import figure_bytes

        svg = figure_bytes(content, selection, Look(look.width, look.height, False), "svg").decode()
    except InputError:
        return None
    # matplotlib escapes the words, so these patterns meet only its own tags.
    svg = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    svg = re.sub(r"<[^>]+>", lambda tag: _inline(tag[0], number), svg)
    return _Figure(Markup(svg), figure_caption(content, selection, look))


def _inline(tag: str, number: int) -> str:
    """All figures of a page share its ids."""
    tag = re.sub(r' xmlns(?::\w+)?="[^"]*"|(?<=<g) id="[^"]*"', "", tag)
    tag = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>f{number}", tag)
    return " ".join(tag.split())


def _render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(version=VERSION, **values)


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("colloc_tui.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_finished,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _finished(value: object) -> object:
    """Text loses its control characters, and a threshold stays on one line."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return re.sub(r"\bf ≥ (?=\d)", "f\xa0≥\xa0", printable(value))
