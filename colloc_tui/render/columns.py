"""Keeping only the columns that a user names."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from colloc_tui.arguments import names
from colloc_tui.errors import InputError
from colloc_tui.views.content import Column, SignNote, Table, ViewContent, plain_table, standard

Chosen = str | Iterable[str] | None


def with_columns(content: ViewContent, chosen: Chosen, for_programs: bool) -> ViewContent:
    """In the order given. People keep a figure's marks and interval; programs just these."""
    table = content.table
    if not (wanted := _named(table, chosen, for_programs)):
        return content
    columns = tuple(_column(table, name) for name in wanted)
    if for_programs:
        return replace(content, table=replace(table, frame=table.frame[wanted], columns=columns))
    gone = _signs(table.columns) - _signs(columns)
    notes = [
        n for n in content.notes if not (isinstance(n, SignNote) and n.startswith(tuple(gone)))
    ]
    return replace(content, table=replace(table, columns=columns), notes=notes)


def _named(table: Table, chosen: Chosen, for_programs: bool) -> list[str]:
    """A column goes by its name or by its title, in any case."""
    public = table.public().columns
    titled = {c.title: c.name for c in table.columns if c.name in public or not for_programs}
    exact = titled | {name: name for name in public}
    known = {spelling.casefold(): name for spelling, name in exact.items()} | exact
    found = []
    for text in [chosen] if isinstance(chosen, str) else map(str, chosen or ()):
        for spelling in [text] if text in known else names(text):
            if not (name := known.get(spelling) or known.get(spelling.casefold())):
                raise InputError.unknown("column", spelling, public)
            found.append(name)
    return list(dict.fromkeys(found))


def _column(table: Table, name: str) -> Column:
    """People may ask for one that the view folds into another, or gives in a note."""
    for column in table.columns:
        if column.name == name:
            return replace(column, needs_next=False)
    for column in table.columns:
        if name in (column.interval or ()):
            return Column(name, name, column.kind)
    with suppress(KeyError):
        return replace(standard(name)[0], marks=())
    return plain_table(table.frame[[name]]).columns[0]


def _signs(columns: Iterable[Column]) -> set[str]:
    """How the notes on their signs start."""
    signs = set()
    for column in columns:
        signs |= {sign for _, sign in column.marks} | ({"In brackets"} if column.judged else set())
    return signs
