"""Tables in Markdown. Whatever a word holds, it stays text."""

import re

from colloc_tui.printing import printable
from colloc_tui.render.cells import is_at_right, rewritten, side_by_side, text_columns
from colloc_tui.views.content import ViewContent


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", printable(text))


def markdown(content: ViewContent) -> str:
    paragraphs = list(map(_escaped, content.text))
    if not content.table.columns:
        return "\n\n".join(paragraphs) + "\n"
    columns = (rewritten(texts, _escaped) for texts in text_columns(content.table))
    rows = side_by_side(*columns, between=" | ")
    rows.insert(1, " | ".join("--:" if is_at_right(c) else ":--" for c in content.table.columns))
    table = "| " + " |\n| ".join(rows) + " |"
    return "\n\n".join([*paragraphs, table, *map(_escaped, content.notes)]) + "\n"
