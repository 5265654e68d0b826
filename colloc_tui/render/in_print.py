"""A view as it is published: with no asterisks, and no advice on how to use the program."""

import re
from collections.abc import Iterable
from dataclasses import replace

from colloc_tui.views.content import SignNote, ViewContent

# In a paper, an asterisk says that something is significant.
LOW_SIGN = "§"
_ADVICE = re.compile(
    r"(?<![\w-])--[a-z]|^(?:With only two curves|Marks for differences|The view "
    r"|Judge a |Try a |Compare corpora )"
)
_ON_CHARTS = ("Not drawn: ", "The 95% band ", "On the n axis: ")
_CONTINGENCY = re.compile(r"(?:Observed|Expected|  node|  other) {2,}\S+ +\S+")


def in_print(content: ViewContent) -> ViewContent:
    columns = tuple(
        replace(column, marks=tuple((name, _signed(sign)) for name, sign in column.marks))
        for column in content.table.columns
    )
    notes = [
        SignNote(_signed(note)) if isinstance(note, SignNote) else without_advice(note)
        for note in content.notes
    ]
    table = replace(content.table, columns=columns)
    # Text without a table is the methods, which give no advice, but may quote a formula.
    text = list(filter(None, map(without_advice, content.text))) if columns else content.text
    return replace(content, table=table, text=text, notes=list(filter(None, notes)))


def _signed(text: str) -> str:
    return LOW_SIGN + text[1:] if text.startswith("*") else text


def without_advice(note: str) -> str:
    sentences = re.split(r"(?<=[.?]) (?=[A-Z-])", note)
    return " ".join(sentence for sentence in sentences if not _ADVICE.search(sentence))


def table_notes(notes: Iterable[str]) -> tuple[list[str], list[list[str]]]:
    """Those that bear on a table, and the rows of any contingency tables among them.

    The view `pair` lines those up with spaces, which print does not keep.
    """
    rest, grid = [], []
    for note in notes:
        if _CONTINGENCY.fullmatch(note):
            grid.append(note.split())
        elif not note.startswith(_ON_CHARTS):
            rest.append(note.strip())
    return rest, grid


def with_minus(text: str) -> str:
    """Print sets a minus sign where a negative number has a hyphen."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", text)
