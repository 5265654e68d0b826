"""Tables in LaTeX, which need no package but booktabs."""

from colloc_tui.render.cells import is_numeric, text_rows
from colloc_tui.render.latex_text import beyond_pdflatex, escaped, needs_t1
from colloc_tui.views.content import Table, ViewContent

# What a page of the class `article` holds. LaTeX would let the rest run off the paper.
ROWS_ON_PAGE = 40
LETTERS_ON_LINE = 72
LONGEST_UNWRAPPED = 30
# Only in place of the old default: another encoding was chosen for a reason.
_USE_T1 = (
    r"\begingroup\def\tempa{OT1}\edef\tempb{\encodingdefault}"
    r"\ifx\tempa\tempb\fontencoding{T1}\selectfont\fi"
)


def latex(content: ViewContent) -> str:
    cells = text_rows(content.table)
    columns, is_wrapped = _columns(content.table, cells)
    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in cells)
    # A wrapped row may take two lines.
    size = ROWS_ON_PAGE // 2 if is_wrapped else ROWS_ON_PAGE
    lines: list[str] = []
    for start in range(0, max(len(rows), 1), size):
        lines += [r"\par\medskip"] * bool(start)
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule"]
        lines += [*rows[start : start + size], r"\bottomrule", r"\end{tabular}"]
    lines += [rf"\par{{\footnotesize {escaped(note)}\par}}" for note in content.notes]
    body = "\n".join(lines)
    needs = [r"% Needs \usepackage{booktabs}"]
    if signs := beyond_pdflatex(body):
        needs.append(
            rf"% For {' '.join(signs[:8])}: XeLaTeX or LuaLaTeX, with \usepackage{{fontspec}} and "
            r"a \setmainfont that has them"
        )
    return "\n".join([*needs, *([_USE_T1, body, r"\endgroup"] if needs_t1(body) else [body]), ""])


def _columns(table: Table, cells: list[tuple[str, ...]]) -> tuple[str, bool]:
    """Their alignment, and whether any is wrapped: long prose shares the room that is left."""
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    kinds = ["r" if is_numeric(column) else "l" for column in table.columns]
    long = [i for i, kind in enumerate(kinds) if kind == "l" and widths[i] > LONGEST_UNWRAPPED]
    if sum(widths) <= LETTERS_ON_LINE or not long:
        return "".join(kinds), False
    wanted = sum(widths[index] for index in long)
    room = max(1 - (sum(widths) - wanted + 2 * len(long)) / LETTERS_ON_LINE, 0.25 * len(long))
    for index in long:
        kinds[index] = rf"p{{{max(room * widths[index] / wanted, 0.2):.2f}\linewidth}}"
    return "".join(kinds), True
