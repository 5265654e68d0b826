"""Which columns of a gold standard's file hold its words and its labels."""

import re
from dataclasses import dataclass, replace
from itertools import permutations

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.options import GoldOptions
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, under_header
from colloc_tui.formats.tables.header import DataStart
from colloc_tui.formats.tables.labels import SPELLINGS, holds_labels, label_choices, normalised
from colloc_tui.formats.tables.layouts import OUR_LIST, layout_of
from colloc_tui.formats.tables.numbers import MISSING, holds_numbers
from colloc_tui.questions import Blank, Choice

_WORD_ROLES = ("node", "collocate", "collocates", "phrase")
_ROLES = (*_WORD_ROLES, "label", "pos1", "pos2")
# A column with two to this many values may hold labels.
_MOST_LABELS = 10
_VALUES = {*SPELLINGS, *MISSING}
_WORD = r"[\p{L}\p{M}'’-]+"
_CLASS_HEADER = r"(?:u?pos|(?:word)?class|partofspeech|wortart)([12])?"
# A word class after a word, as dictionaries print it: `strong (adj)`.
_WORD_CLASS = r"(?i)\s+\((n|v|vpp|adj|adv|prep|noun|verb|adjective|adverb)\.?\)"


@dataclass(frozen=True)
class GoldColumns:
    """The columns for each role. The role `collocates` has lists, and may have several columns."""

    by_role: dict[str, list[str]]
    is_by_position: bool

    def one(self, role: str) -> str | None:
        return next(iter(self.by_role.get(role, [])), None)

    def all_true(self, grid: Grid) -> Choice:
        """The answer that names only the columns of words, so that no column holds labels."""
        words = {r: grid.reference(c[0]) for r, c in self.by_role.items() if r in _WORD_ROLES}
        return Choice("Every listed pair is true", {"columns": words})


def words_in(grid: Grid, column: str) -> pl.Series:
    return grid.text(column).str.replace_all(_WORD_CLASS, "")


def assign_columns(grid: Grid, options: GoldOptions) -> GoldColumns:
    roles = _named_by_user(grid, options)
    is_named = bool(roles.keys() & _WORD_ROLES)
    used = {name for columns in roles.values() for name in columns}
    used |= {grid.column(name) for name in (*options.where, *filter(None, [options.split]))}
    if not _has_words(roles):
        free = [name for name in grid.headers if name not in used]
        roles = _named_by_header(grid, free, roles)
    is_by_position = not _has_words(roles)
    if is_by_position:
        roles = _by_position(grid, [name for name in grid.columns if name not in used], roles)
    used |= {name for columns in roles.values() for name in columns}
    columns = GoldColumns(roles, is_by_position)
    words = [name for role in _WORD_ROLES for name in roles.get(role, [])]
    if not grid.headers and options.header is None and _may_be_header(grid, words):
        problem = f"{grid.place(0)} may be a header or a title, or else the first pair."
        raise grid.question(problem, _first_rows(grid, words))
    tags = _class_columns(grid, roles)
    if "label" not in roles:
        free = [name for name in grid.columns if name not in used]
        roles["label"] = _label_column(grid, free, columns, options, may_ask=not is_named)
    roles |= tags
    return columns


def _class_columns(grid: Grid, roles: dict[str, list[str]]) -> dict[str, list[str]]:
    """Those that are headed `pos1` and `pos2`, or `POS` and the like beside a column of words."""
    beside = {
        grid.numbers[roles[word][0]] + 1: role
        for word, role in (("node", "pos1"), ("collocate", "pos2"))
        if word in roles
    }
    found: dict[str, list[str]] = {}
    for name, header in grid.headers.items():
        if match := re.fullmatch(_CLASS_HEADER, names.key(header)):
            role = f"pos{match[1]}" if match[1] else beside.get(grid.numbers[name])
            if role and role not in roles:
                found[role] = [name]
    # One `POS` after both words may be that of either, or of the phrase.
    is_lone = found.keys() == {"pos2"} and not found["pos2"][0].endswith("2")
    return {} if is_lone else found


def _named_by_user(grid: Grid, options: GoldOptions) -> dict[str, list[str]]:
    roles = {}
    for role, wanted in options.columns.items():
        if role.lower() not in _ROLES:
            raise grid.fault(None, str(InputError.unknown("column role", role, _ROLES)))
        if len(wanted) > 1 and role.lower() not in ("label", "collocates"):
            raise grid.fault(None, f"several columns are named for `{role}`. Keep one.")
        roles[role.lower()] = [grid.column(name) for name in wanted]
    named = [name for columns in roles.values() for name in columns]
    if len(set(named)) < len(named):
        raise grid.fault(None, "a column is named for two roles. Keep one.")
    return roles


def _has_words(roles: dict[str, list[str]]) -> bool:
    return "phrase" in roles or (
        "node" in roles and bool(roles.keys() & {"collocate", "collocates"})
    )


def _named_by_header(
    grid: Grid, free: list[str], roles: dict[str, list[str]]
) -> dict[str, list[str]]:
    given_roles = [role for role in _WORD_ROLES if role in roles]
    known = {r: [n] for r, n in names.word_columns([*given_roles, *free]).items() if n in free}
    numbered = [name for name in free if names.key(name).rstrip("0123456789") == "collocate"]
    if "collocate" not in known and numbered and "node" in known | roles:
        known["collocates"] = numbered
    elif "collocate" in known and names.key(known["collocate"][0]) in names.LISTS:
        # A list may run on through the cells to the right of the header.
        at = grid.numbers[known["collocate"][0]]
        beyond = [n for n in grid.columns if n not in grid.headers and grid.numbers[n] > at]
        known["collocates"] = [*known.pop("collocate"), *beyond]
    return known | roles


def _by_position(grid: Grid, free: list[str], roles: dict[str, list[str]]) -> dict[str, list[str]]:
    """One column has phrases and two have pairs. With no header, a third has labels."""
    free = [name for name in free if not any(name in columns for columns in roles.values())]
    # pandas, R and people number the rows.
    if len(free) > 2 and grid.text(free[0]).str.contains(r"^\d*$").all():
        free = free[1:]
    free = [name for name in free if not names.is_numbering(name)]
    free = [name for name in free if name not in names.matching(grid.headers, names.LABEL)]
    lacking = [side for side in PAIR if side not in roles]
    if len(free) == 1 and len(lacking) == 2:
        return roles | {"phrase": free}
    # `strong tea, yes` is no pair of a node and a collocate.
    phrases = words_in(grid, free[0]).str.contains(r"\S\s+\S").sum() if free else 0
    if not (2 * phrases > len(grid) and len(lacking) == 2):
        sides = {side: [name] for side, name in zip(lacking, free, strict=False)}
        if len(free) == len(lacking):
            return roles | sides
        if len(free) == 3 and len(lacking) == 2 and not grid.headers and "label" not in roles:
            return roles | sides | {"label": free[2:]}
    raise grid.question("no header says which columns hold the words.", _word_choices(grid))


def _word_choices(grid: Grid) -> list[Choice]:
    """The likeliest readings: words are in the columns of text with the most different values."""
    if not grid.headers and _may_be_header(grid, []):
        # Naming a column by its cell in the first row makes that row the header.
        top = [grid.text(name)[0] for name in grid.columns]
        body = replace(grid, cells=grid.cells[1:], lines=grid.lines[1:], widths=None)
        grid = under_header(body, DataStart(top, 0, is_implied=True), [])

    def mostly(pattern: str) -> list[str]:
        texts = {name: words_in(grid, name).replace("", None) for name in grid.columns}
        fitting = [
            n for n, text in texts.items() if 2 * text.str.contains(pattern).sum() > text.count()
        ]
        return [name for name in fitting if not _is_all_labels(grid, name)]

    single = [n for n in mostly(rf"^{_WORD}$") if not grid.is_tag(n)]
    varied = sorted(single, key=lambda name: -grid.text(name).n_unique())[:2]
    readings = [{"phrase": name} for name in mostly(rf"^{_WORD}\s+{_WORD}$")[:2]]
    readings += [
        dict(zip(PAIR, both, strict=True))
        for both in permutations(sorted(varied, key=grid.columns.index), 2)
    ]
    judges = [name for name in grid.columns if _is_all_labels(grid, name)]
    choices = []
    for reading in readings:
        meaning = " and ".join(f"the {role} in {grid.title(n)}" for role, n in reading.items())
        words = {role: grid.reference(name) for role, name in reading.items()}
        if judges:
            labels = {"label": list(map(grid.reference, judges))}
            with_labels = f"With {meaning}, and labels in {', '.join(judges)}"
            choices.append(Choice(with_labels, {"columns": words | labels}))
            meaning += "; no labels"
        choices.append(Choice(f"With {meaning}", {"columns": words}))
    if not grid.headers and len(single) > 1 and grid.text(grid.columns[0]).is_unique().all():
        choices.append(lists_in_rows(grid))
    typed = {side: Blank(f"{side.upper()}_COLUMN") for side in PAIR}
    return [*choices, Choice("With other columns, by header or by number", {"columns": typed})]


def lists_in_rows(grid: Grid) -> Choice:
    node, *rest = map(grid.reference, grid.columns)
    keys = {"columns": {"node": node, "collocates": rest}}
    return Choice("Each row is a node and then its collocates", keys)


def _is_all_labels(grid: Grid, name: str) -> bool:
    words = set(normalised(grid.cells[name].unique()))
    is_known = words - {""} <= SPELLINGS.keys() and any(map(SPELLINGS.get, words))
    return is_known and len(words) > 1 and not grid.is_tag(name)


def _first_rows(grid: Grid, words: list[str]) -> list[Choice]:
    """The ways to read the top. Below a title, the first row with both words may be the header."""
    choices = [
        Choice("It is no pair", {"header": grid.lines[0]}),
        Choice("It is a pair", {"header": 0}),
    ]
    filled = pl.DataFrame([grid.text(name) != "" for name in words])
    full = filled.select(pl.all_horizontal(pl.all()).arg_max()).item()
    if full:
        below = f"It is a title, and {grid.place(full)} is"
        choices[:1] = [
            Choice(f"{below} the header", {"header": grid.lines[full]}),
            Choice(f"{below} the first pair", {"header": grid.lines[0]}),
        ]
    return choices


def _may_be_header(grid: Grid, words: list[str]) -> bool:
    """Whether the first row stands out: by its names, its capitals, or text above numbers."""
    top = {name: grid.text(name)[0] for name in grid.columns}
    filled = [name for name in words if top[name]]
    known = [name for name in grid.columns if top[name] and names.is_known(top[name])]
    if len(known) > 1 or (known and len(grid.columns) > 3):
        return True
    for name in grid.columns:
        is_value = holds_numbers(grid.cells[name][:1]) or top[name].lower() in _VALUES
        below = grid.cells[name][1:]
        if not is_value and (holds_numbers(below) or holds_labels(below)) and len(top) > 2:
            return True
    if not filled or len(grid) < 3:
        return False
    # `Christmas tree` is a pair. `Word Partner`, and `My list` above a gap, may not be.
    capitals = [grid.text(name).str.contains(r"^\p{Lu}") for name in filled]
    stands_out = any(each[0] and 4 * each[1:].sum() < len(grid) for each in capitals)
    is_set_off = grid.lines[1] > grid.lines[0] + 1 or len(filled) < len(words)
    may_be_pair = len(filled) > 1 or len(top[filled[0]].split()) == 2
    return stands_out and may_be_pair and (is_set_off or sum(each[0] for each in capitals) > 1)


def _label_column(
    grid: Grid, free: list[str], columns: GoldColumns, options: GoldOptions, may_ask: bool
) -> list[str]:
    """The column with a label's name. Others that could hold labels raise a question."""
    known = names.matching(free, ["tp"]) or names.matching(free, names.LABEL)
    others = [name for name in free if name not in known and _may_hold_labels(grid, name)]
    if known:
        is_ours = layout_of(grid.columns) is OUR_LIST
        others = [name for name in others if holds_labels(grid.cells[name]) and not is_ours]
    if options.true and not known and len(others) == 1:
        return others
    if len(known) < 2 and not (others and (may_ask or (options.true and not known))):
        return known
    doubtful, choices = [*known, *others][:6], [] if known else [columns.all_true(grid)]
    for name in doubtful:
        keys = {"columns": {"label": grid.reference(name)}}
        if _is_all_labels(grid, name) or options.true or len(doubtful) > 1:
            choices.append(Choice(f"The labels are in {grid.title(name)}", keys))
        else:
            choices += label_choices(grid.cells[name], keys)
    values = {name: set(normalised(grid.cells[name].unique())) - {""} for name in doubtful}
    judges = [a for a in doubtful if any(values[a] & values[b] for b in doubtful if b != a)]
    if judges:
        meaning = f"{', '.join(judges)} are judges, who decide by majority"
        choices.append(Choice(meaning, {"columns": {"label": list(map(grid.reference, judges))}}))
    listed = ", ".join(map(grid.title, doubtful))
    raise grid.question(f"{listed} may say which pairs are true.", choices)


def _may_hold_labels(grid: Grid, name: str) -> bool:
    header = grid.headers.get(name, "")
    is_count = names.key(header) in (*names.FREQUENCY, *map(str.lower, names.COUNTS))
    if is_count or names.is_tag(header) or names.is_numbering(header):
        return False
    if grid.is_row_names(name) and holds_numbers(grid.cells[name]):
        return False
    return 2 <= normalised(grid.cells[name].unique()).n_unique() <= _MOST_LABELS
