"""Tables in LaTeX, which need no package but booktabs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from colloc_tui.render.captions import table_caption, under_table
from colloc_tui.render.cells import Cells, cells_of, is_numeric, rewritten, side_by_side
from colloc_tui.render.in_print import in_print, with_minus
from colloc_tui.render.latex_layout import (
    FONTS,
    Block,
    font_for_one_page,
    layout,
    lines_of,
    title_width,
)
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
_CONTINUED = r"{\centering\tablename~\thetable{} (continued)\par}\smallskip"
_LONGEST_WORD = 16
_AROUND_ROWS = 3  # lines for the titles and rules
_MOST_FLOATS = 10  # LaTeX can keep only so many waiting.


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
    notes, grid = under_table(content, has_key)
    cells = [cells_of(table, column) for column in table.columns]
    font, blocks = layout(table.columns, cells)
    if len(blocks) > 1 and _is_matrix(table):
        table, cells = _triangle(table, cells)
        font, blocks = layout(table.columns, cells)
    heights = lines_of(notes, FONTS[-1].line)
    for_caption = 3 + lines_of([caption], FONTS[0].line)[0] if caption else 0
    if len(blocks) == 1:
        font = font_for_one_page(font, for_caption + table.frame.height + sum(heights))
    room = font.lines_on_page - for_caption
    # So that the notes do not end up on a page without any row.
    for_rows = max(room - min(sum(heights), room // 3), _AROUND_ROWS)
    pieces = []
    for block in blocks:
        kinds, (header, *body) = _rows(table, cells, block)
        style = rf"{font.command}\tabcolsep={font.gap / 2}em"
        for rows, height in _pages(cells, block, for_rows):
            # Rows that go on take up their page, or the rest would stand right below them.
            taken = room if rows.stop < table.frame.height else height
            lines = _centred(style, kinds, [header, r"\midrule", *body[rows.start : rows.stop]])
            pieces.append((lines, taken + _AROUND_ROWS))
    if grid:
        pieces.append((_contingency(grid), len(grid) + 2 * _AROUND_ROWS))
    for note, height in zip(notes, heights, strict=True):
        pieces.append(([rf"{{\footnotesize\raggedright {_breakable(note)}\par}}"], height))
    if not caption:
        return [line for piece, _ in pieces for line in piece]
    return _floats(pieces, caption, room + _AROUND_ROWS)


def _floats(pieces: list[tuple[list[str], int]], caption: str, room: int) -> list[str]:
    """A float cannot go on over several pages, so a long table is several, under one number."""
    lines = [r"\begin{table}[htbp]", rf"\caption{{{_breakable(caption)}}}\smallskip"]
    used = floats = 0
    for piece, height in pieces:
        if used and used + height > room:
            used, floats = 0, floats + 1
            lines += [r"\end{table}", *[r"\clearpage"] * (floats % _MOST_FLOATS == 0)]
            lines += [r"\begin{table}[htbp]", _CONTINUED]
        lines += piece
        used += height
    return [*lines, r"\end{table}", *[r"\clearpage"] * (floats > 1)]


def _is_matrix(table: Table) -> bool:
    """Correlations, with the rows in the order of the columns."""
    first, *others = table.columns
    names = [column.name.strip() for column in others if column.kind == "rho"]
    return len(names) == len(others) and table.frame[first.name].to_list() == names


def _triangle(table: Table, cells: list[Cells]) -> tuple[Table, list[Cells]]:
    """As journals print one: the half below the diagonal, under numbers, with no leading zeros."""
    first, *others = table.columns[:-1]
    names = [f"{row} {name}" for row, name in enumerate(cells[0].values, 1)]

    def short(value: str) -> str:
        return value[:-1] if value.endswith("1.00") else value.replace("0.", ".")

    half = [
        [short(value) if row > at else "" for row, value in enumerate(column.values)]
        for at, column in enumerate(cells[1:-1])
    ]
    numbered = (replace(column, title=str(at)) for at, column in enumerate(others, 1))
    nothing = [""] * len(names)
    plain = [Cells(values, nothing, nothing) for values in (names, *half)]
    return replace(table, columns=(first, *numbered)), plain


def _pages(cells: list[Cells], block: Block, room: int) -> Iterator[tuple[range, int]]:
    """The rows of each page, and how many lines they take. There is at least one."""
    start, used, heights = 0, 0, [1] * len(cells[0].values)
    for at, width in block.wrapped.items():
        heights = list(map(max, heights, lines_of(cells[at].values, width)))
    for row, needed in enumerate(heights):
        if used and used + needed > room:
            yield range(start, row), used
            start, used = row, 0
        used += needed
    yield range(start, len(heights)), used


def _rows(table: Table, cells: list[Cells], block: Block) -> tuple[str, list[str]]:
    """The alignment of a block's columns, and its rows, with the titles first."""
    parts = [_column(table.columns[at], cells[at], block.wrapped.get(at)) for at in block.columns]
    # In a ragged cell, \\ would only end the cell's line.
    end = r" \tabularnewline" if block.wrapped else r" \\"
    rows = side_by_side(*(texts for _, texts in parts), between=" & ")
    return "".join(kind for kind, _ in parts), [row + end for row in rows]


def _centred(style: str, kinds: str, rows: list[str]) -> list[str]:
    start = rf"{{\centering\sbox0{{{style}\begin{{tabular}}{{@{{}}{kinds}@{{}}}}"
    return [start, r"\toprule", *rows, r"\bottomrule", r"\end{tabular}}%", _SHRINK + r"}\smallskip"]


def _column(column: Column, cells: Cells, width: float | None) -> tuple[str, list[str]]:
    """Its alignment, and its title and cells."""
    title = escaped(column.title)
    if width:
        texts = [column.title, *cells.whole()]
        known = {text: rf"\raggedright {_breakable(text)}" for text in set(texts)}
        return f"p{{{width:.1f}em}}", [known[text] for text in texts]
    if not is_numeric(column):
        return "l", [title, *rewritten(cells.whole(), escaped)]
    if limit := title_width(column):
        title = rf"\parbox[b]{{{limit}em}}{{\raggedleft {_breakable(column.title)}}}"
    values = rewritten(cells.values, _number)
    if not cells.has_more:
        return "r", [title, *values]
    # What stands beside the figures gets a column of its own, so that their digits line up.
    beside = side_by_side(rewritten(cells.marks, _marks), list(map(_number, cells.more)))
    rows = side_by_side(values, beside, between=" & ")
    return "r@{}l", [rf"\multicolumn{{2}}{{c}}{{{title}}}", *rows]


def _number(text: str) -> str:
    text = text and escaped(with_minus(text))
    return "~" + text[1:] if text.startswith(" ") else text


def _marks(marks: str) -> str:
    signs = {"§": r"\S{}", "†": r"\dag{}"}
    raised = "".join(signs[sign] for sign in marks if sign in signs)
    others = escaped("".join(sign for sign in marks if sign not in signs))
    return (rf"\textsuperscript{{{raised}}}" if raised else "") + others


def _breakable(text: str) -> str:
    """TeX finds no place to break a file name or a formula."""
    if len(text) <= _LONGEST_WORD and "≥" not in text:
        return escaped(text)
    parts = re.split(rf"(\S{{{_LONGEST_WORD + 1},}})", text)
    for at in range(1, len(parts), 2):
        pieces = re.findall(r"(?:.[\u0300-\u036f]*){1,4}", parts[at])
        parts[at] = r"\allowbreak{}".join(map(escaped, pieces))
    joined = "".join(part if at % 2 else escaped(part) for at, part in enumerate(parts))
    return joined.replace(r"f \ensuremath{\geq} ", r"f~\ensuremath{\geq}~")


def _contingency(grid: list[list[str]]) -> list[str]:
    rows: list[str] = []
    for row in grid:
        line = " & ".join(map(escaped, row)) + r" \\"
        is_head = row[0][0].isupper()
        rows += [*[r"\midrule"] * bool(rows), line, r"\midrule"] if is_head else [line]
    return _centred(r"\small", "lrr", rows)
