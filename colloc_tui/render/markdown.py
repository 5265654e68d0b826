"""Tables in Markdown. Whatever a word holds, it stays text."""

import re

from colloc_tui.printing import printable
from colloc_tui.render.cells import is_at_right, text_rows
from colloc_tui.views.content import ViewContent


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", printable(text))


def markdown(content: ViewContent) -> str:
    paragraphs = list(map(_escaped, content.text))
    if not content.table.columns:
        return "\n\n".join(paragraphs) + "\n"
    header, *rows = (map(_escaped, row) for row in text_rows(content.table))
    rule = ("--:" if is_at_right(column) else ":--" for column in content.table.columns)
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n\n".join([*paragraphs, "\n".join(lines), *map(_escaped, content.notes)]) + "\n"
