"""A file of `node collocate score`, which is joined to a study's tables."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.options import ScoreOptions
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.numbers import holds_numbers, read_numbers
from colloc_tui.formats.tables.sources import read_grid
from colloc_tui.questions import Blank, Choice
from colloc_tui.words import fold

_ROLES = (*PAIR, "score")


@dataclass(frozen=True)
class PairScores:
    """`pairs` has the folded `node` and `collocate`, each pair once, and its `score`."""

    pairs: pl.DataFrame
    ascending: bool
    facts: list[Fact]


def read_scores(
    name: str,
    source: Path | pl.DataFrame,
    options: ScoreOptions,
    keep_case: bool,
    language: str | None,
) -> PairScores:
    grid = read_grid(source, options, needs_header=False)
    if not len(grid):
        raise grid.fault(None, "the file has no scores. Check that it was saved whole.")
    grid.refuse_long_rows()
    roles = _roles(grid, name, options)
    words = {side: fold(grid.text(roles[side]), keep_case, language) for side in PAIR}
    for side in PAIR:
        if (row := first(words[side] == "")) is not None:
            raise grid.fault(row, f"the {side} is empty. Correct it, or remove the row.")
    scores = read_numbers(grid, roles["score"], options.decimal, is_count=False)
    pairs = pl.DataFrame({**words, "score": scores}).with_row_index()
    pairs = pairs.fill_nan(None).drop_nulls().unique(_ROLES, keep="first", maintain_order=True)
    if (again := first(~pairs.select(PAIR).to_struct().is_first_distinct())) is not None:
        row, node, collocate, _ = pairs.row(again)
        earlier = pairs.filter(node=node, collocate=collocate)["index"][0]
        raise grid.fault(
            row,
            f"the pair {show(f'{node} {collocate}')} has another score in {grid.place(earlier)}. "
            "Keep one of them." + ("" if keep_case else " If case matters, add --keep-case."),
        )

    own = {names.key(name), names.key(roles["score"])}
    rising, falling = (own & {*map(names.key, o)} for o in (options.ascending, options.descending))
    ascending = bool(rising) or (not falling and any(map(names.is_lower_better, own)))
    meanings = {roles[side]: side for side in PAIR}
    meanings[roles["score"]] = f"score, {'lowest' if ascending else 'highest'} first"
    read = Fact("read", f"the scores of {counted(len(pairs), 'pair')}")
    return PairScores(
        pairs.drop("index"), ascending, [*grid.facts, *grid.column_facts(meanings), read]
    )


def _roles(grid: Grid, name: str, options: ScoreOptions) -> dict[str, str]:
    """The column of each role: by the user's word, by its header, or as the only one left."""
    if unknown := options.columns.keys() - set(_ROLES):
        raise grid.fault(None, str(InputError.unknown("column role", min(unknown), _ROLES)))
    roles = {role: grid.column(columns[-1]) for role, columns in options.columns.items()}
    if not grid.headers and not roles and len(grid.columns) == len(_ROLES):
        return dict(zip(_ROLES, grid.columns, strict=True))
    roles = names.word_columns(grid.headers) | roles
    if not roles.keys() >= set(PAIR):
        typed = {role: Blank(f"{role.upper()}_COLUMN") for role in _ROLES}
        raise grid.question(
            "the header does not say which columns hold the words, as `node collocate score` does.",
            [Choice("Name the columns, by header or by number", {"columns": typed})],
        )
    if "score" in roles:
        return roles
    numeric = [
        column
        for column in grid.columns
        if column not in roles.values()
        and not (names.is_numbering(column) or grid.is_row_names(column))
        and holds_numbers(grid.cells[column])
    ]
    fitting = names.matching(numeric, [names.key(name)]) or names.matching(numeric, ["score"])
    if not numeric:
        raise grid.fault(None, "no column holds scores. Add one under the header `score`.")
    if len(fitting or numeric) > 1:
        choices = [
            Choice(f"It is {grid.title(each)}", {"columns": {"score": grid.reference(each)}})
            for each in numeric[:9]
        ]
        raise grid.question(f"several columns may hold the score {name}.", choices)
    return roles | {"score": (fitting or numeric)[0]}
