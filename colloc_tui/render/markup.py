"""Tables for a manuscript. Whatever a word holds, it stays text."""

import re
from collections.abc import Callable

from colloc_tui.printing import printable
from colloc_tui.render.cells import cell_texts, is_numeric
from colloc_tui.views.shown import Shown, Table

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*-"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "\ufffd": "?",
        "–": "--",
        "·": r"$\cdot$",
        "−": "$-$",
        "²": "$^2$",
        "³": "$^3$",
        "⁴": "$^4$",
        "₁": "$_1$",
        "₂": "$_2$",
        "Δ": r"$\Delta$",
        "ρ": r"$\rho$",
        "≥": r"$\geq$",
        "∞": r"$\infty$",
        "†": r"$^\dagger$",
        "↓": r"$\downarrow$",
        "✓": r"$\surd$",
    }
)


def _rows(table: Table, escape: Callable[[str], str]) -> list[tuple[str, ...]]:
    columns = [[column.title, *cell_texts(table.frame, column)] for column in table.columns]
    return list(zip(*([escape(text.strip()) for text in cells] for cells in columns), strict=True))


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", printable(text))


def _latex_text(text: str) -> str:
    return re.sub(
        r"\$_(\d)\$\\textbar\{\}\$_(\d)\$", r"$_{\1|\2}$", printable(text).translate(_LATEX)
    ).replace("$$", "")


def markdown(shown: Shown) -> str:
    header, *rows = _rows(shown.table, _markdown_text)
    rule = tuple("--:" if is_numeric(column) else ":--" for column in shown.table.columns)
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n\n".join(["\n".join(lines), *map(_markdown_text, shown.notes)]) + "\n"


def latex(shown: Shown) -> str:
    header, *rows = (" & ".join(row) + r" \\" for row in _rows(shown.table, _latex_text))
    alignment = "".join("r" if is_numeric(column) else "l" for column in shown.table.columns)
    lines = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
    lines += [header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    lines += [rf"\par{{\footnotesize {_latex_text(note)}\par}}" for note in shown.notes]
    return "\n".join(lines) + "\n"
