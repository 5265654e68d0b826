"""Tables in LaTeX, which need no package but booktabs."""

import re
from collections.abc import Iterator

from colloc_tui.render.captions import table_caption, table_key
from colloc_tui.render.cells import Cell, cells_of, is_numeric
from colloc_tui.render.in_print import in_print, notes_and_grid
from colloc_tui.render.latex_layout import FONTS, Block, Font, layout, lines_of, title_width
from colloc_tui.render.latex_text import beyond_pdflatex, escaped, needs_t1
from colloc_tui.views.content import Column, Table, ViewContent
from colloc_tui.views.selection import Selection

# Only in place of the old default: another encoding was chosen for a reason.
_USE_T1 = (
    r"\begingroup\def\tempa{OT1}\edef\tempb{\encodingdefault}"
    r"\ifx\tempa\tempb\fontencoding{T1}\selectfont\fi"
)
# The layout is for a whole page. In a narrower column, graphicx can do the rest.
_SHRINK = (
    r"\ifdim\wd0>\linewidth\ifdefined\resizebox"
    r"\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0\par"
)
_LONGEST_WORD = 16


def latex(content: ViewContent, selection: Selection | None = None, title: bool = True) -> str:
    """With a caption, if there is a selection to name. Without a `title`, that is a comment."""
    content = in_print(content)
    caption = table_caption(content, selection) if selection else ""
    lines = [rf"{{\emergencystretch=3em {_breakable(text)}\par}}" + "\n" for text in content.text]
    if content.table.columns:
        lines += _table(content, caption if title else "", has_key=bool(selection))
    body = "\n".join(lines)
    needs = [r"% Needs \usepackage{booktabs}"] if content.table.columns else []
    if signs := beyond_pdflatex(body):
        needs.append(
            rf"% For {' '.join(signs[:8])}: XeLaTeX or LuaLaTeX, with \usepackage{{fontspec}} and "
            r"a \setmainfont that has them"
        )
    if caption and not title:
        needs.append(f"% {escaped(caption)}")
    return "\n".join([*needs, *([_USE_T1, body, r"\endgroup"] if needs_t1(body) else [body]), ""])


def _table(content: ViewContent, caption: str, has_key: bool) -> list[str]:
    table = content.table
    cells = [cells_of(table, column) for column in table.columns]
    font, blocks = layout(table.columns, cells)
    notes, grid = notes_and_grid(content.notes)
    notes = list(filter(None, [table_key(table) if has_key else "", *notes]))
    room = font.lines_on_page - (2 + lines_of(caption, FONTS[0].line) if caption else 0)
    pieces = [
        (_tabular(table, cells, font, block, rows), height)
        for block in blocks
        for rows, height in _pages(cells, block, room)
    ]
    below = _contingency(grid) if grid else []
    if notes:
        below += [r"\par\smallskip{\footnotesize\raggedright"]
        below += [*(rf"{_breakable(note)}\par" for note in notes), "}"]
    head = [rf"\caption{{{_breakable(caption)}}}\smallskip"] if caption else []
    needed = sum(height + 3 for _, height in pieces) - 3 + 1.5 * len(grid)
    if caption and needed + sum(lines_of(note, FONTS[-1].line) for note in notes) <= room:
        tabulars = [line for piece, _ in pieces for line in (r"\medskip", *piece)][1:]
        return [r"\begin{table}[htbp]", *head, *tabulars, *below, r"\end{table}"]
    # A float cannot go on over several pages.
    lines = pieces[0][0]
    if caption:
        start = r"\par\medskip\noindent\begin{minipage}{\linewidth}"
        as_table = r"\expandafter\def\csname @captype\endcsname{table}"
        lines = [start + as_table, *head, *lines, r"\end{minipage}"]
    for piece, _ in pieces[1:]:
        lines += [r"\par\medskip", *piece]
    return [*lines, *below, r"\par"]


def _pages(cells: list[list[Cell]], block: Block, room: int) -> Iterator[tuple[range, int]]:
    """The rows of each page, and how many lines they take. There is at least one."""
    start, used, height = 0, 0, len(cells[0])
    for row in range(height):
        lines = (lines_of(cells[at][row].value, width) for at, width in block.wrapped.items())
        needed = max(lines, default=1)
        if used and used + needed > room:
            yield range(start, row), used
            start, used = row, 0
        used += needed
    yield range(start, height), used


def _tabular(
    table: Table, cells: list[list[Cell]], font: Font, block: Block, rows: range
) -> list[str]:
    parts = [
        _column(table.columns[at], cells[at][rows.start : rows.stop], block.wrapped.get(at))
        for at in block.columns
    ]
    # In a ragged cell, \\ would only end the cell's line.
    end = r" \tabularnewline" if block.wrapped else r" \\"
    header, *body = (" & ".join(row) + end for row in zip(*(p[1] for p in parts), strict=True))
    kinds = "".join(kind for kind, _ in parts)
    return _centred(
        rf"{font.command}\tabcolsep={font.gap / 2}em", kinds, [header, r"\midrule", *body]
    )


def _centred(style: str, kinds: str, rows: list[str]) -> list[str]:
    start = rf"{{\centering\sbox0{{{style}\begin{{tabular}}{{@{{}}{kinds}@{{}}}}"
    return [start, r"\toprule", *rows, r"\bottomrule", r"\end{tabular}}%", _SHRINK + "}"]


def _column(column: Column, cells: list[Cell], width: float | None) -> tuple[str, list[str]]:
    """Its alignment, and its title and cells."""
    title = escaped(column.title)
    if width:
        texts = (column.title, *("".join(cell) for cell in cells))
        return f"p{{{width:.1f}em}}", [rf"\raggedright {_breakable(text)}" for text in texts]
    if not is_numeric(column):
        return "l", [title, *(escaped("".join(cell)) for cell in cells)]
    if limit := title_width(column):
        title = rf"\parbox[b]{{{limit}em}}{{\raggedleft {_breakable(column.title)}}}"
    values = [_number(cell.value) for cell in cells]
    if not any(cell.marks or cell.more for cell in cells):
        return "r", [title, *values]
    # What stands beside the figures gets a column of its own, so that their digits line up.
    rows = [
        f"{value} & {_marks(cell.marks)}{_number(cell.more)}"
        for value, cell in zip(values, cells, strict=True)
    ]
    return "r@{}l", [rf"\multicolumn{{2}}{{c}}{{{title}}}", *rows]


def _number(text: str) -> str:
    text = escaped(re.sub(r"(?<!\w)-(?=\d)", "−", text))
    return "~" + text[1:] if text.startswith(" ") else text


def _marks(marks: str) -> str:
    signs = {"§": r"\S{}", "†": r"\dag{}"}
    raised = "".join(signs[sign] for sign in marks if sign in signs)
    others = escaped("".join(sign for sign in marks if sign not in signs))
    return (rf"\textsuperscript{{{raised}}}" if raised else "") + others


def _breakable(text: str) -> str:
    """TeX finds no place to break a file name or a formula."""
    parts = re.split(rf"(\S{{{_LONGEST_WORD + 1},}})", text)
    for at in range(1, len(parts), 2):
        pieces = re.findall(r"(?:.[\u0300-\u036f]*){1,4}", parts[at])
        parts[at] = r"\allowbreak{}".join(map(escaped, pieces))
    return "".join(part if at % 2 else escaped(part) for at, part in enumerate(parts))


def _contingency(grid: list[list[str]]) -> list[str]:
    rows: list[str] = []
    for row in grid:
        line = " & ".join(map(escaped, row)) + r" \\"
        is_head = row[0][0].isupper()
        rows += [*[r"\midrule"] * bool(rows), line, r"\midrule"] if is_head else [line]
    return [r"\par\medskip", *_centred(r"\small", "lrr", rows)]
