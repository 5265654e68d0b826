"""What each column of a candidate table is: by the user's options, a known layout, or its name."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, NODE_F, PAIR
from colloc_tui.formats.options import TableOptions
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, is_blank, show
from colloc_tui.formats.tables.labels import holds_labels
from colloc_tui.formats.tables.layouts import Layout
from colloc_tui.formats.tables.numbers import floats, holds_numbers
from colloc_tui.questions import Blank, Choice

KEYNESS = ("f1", "N1", "f2", "N2")
CELLS = ("O11", "O12", "O21", "O22")
NOTATIONS = (COUNTS, CELLS, KEYNESS, ("O11", "R1", "C1", "N"), ("O11", "R1", "O21", "R2"))
_WORD_ROLES = (*PAIR, "phrase")
_SHARED_ROLES = ("score", "text", "ignore")  # Several columns may have each of these.
_ROLES = (*_WORD_ROLES, *names.COUNTS, *_SHARED_ROLES)


@dataclass
class Roles:
    """Columns by role. `words` has both of PAIR, only `collocate`, or `phrase`."""

    words: dict[str, str] = field(default_factory=dict)
    # One of NOTATIONS, only `f`, or nothing. A number stands for a whole column.
    counts: dict[str, str | int] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    scores: list[str] = field(default_factory=list)
    ascending: list[str] = field(default_factory=list)  # the scores that rank lowest first
    details: list[str] = field(default_factory=list)  # the numbers that `count --details` writes
    kept: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def meanings(self, declared: Iterable[str]) -> dict[str | int, str]:
        """What each column is, for `check`. Those that are `declared` hold labels too."""
        return (
            {name: role for role, name in (self.words | self.counts).items()}
            | dict.fromkeys((*self.labels, *declared), "labels")
            | dict.fromkeys(self.scores, "score, highest first")
            | dict.fromkeys(self.ascending, "score, lowest first")
            | dict.fromkeys(self.kept, "kept text")
            | dict.fromkeys(self.details, "a detail")
        )


def assign_roles(grid: Grid, layout: Layout, options: TableOptions, taken: set[str]) -> Roles:
    """The columns that are `taken` hold labels that the study declares."""
    given = _declared(grid, layout, options)
    free = [name for name in grid.columns if name not in given and name not in taken]
    roles = Roles({role: name for name, role in given.items() if role in _WORD_ROLES})
    if "phrase" not in roles.words:
        known = names.word_columns([*free, *(side for side in PAIR if side in roles.words)])
        roles.words = {role: name for role, name in known.items() if name in free} | roles.words
    # An exported list has columns for all counts, and leaves those empty that its table lacks.
    free = [n for n in free if n not in roles.words.values() and not _is_empty(grid.cells[n])]
    found = _counts_by_name(grid, free, given, options)
    _choose_notation(grid, roles, found)
    roles.scores = [name for name, role in given.items() if role == "score"]
    rising, falling = ({*map(names.key, each)} for each in (options.ascending, options.descending))
    text = []
    for name in free:
        cells = grid.cells[name]
        is_index = names.is_numbering(name) or grid.is_row_names(name)
        if name in found.values() and (len(found) > 1 or name in roles.counts.values()):
            continue
        if names.key(name) in {*rising, *falling, "score"}:
            roles.scores.append(name)
        elif is_index and (holds_numbers(cells) or len(roles.words) == 2):
            continue
        elif names.key(name) in names.WORD and not roles.words:
            text.append(name)  # Words, even if they are `007` and `true`.
        elif names.key(name) in names.LABEL or _is_true_or_false(name, cells):
            roles.labels.append(name)
        else:
            (roles.scores if holds_numbers(cells) else text).append(name)
    _complete_words(grid, roles, options, [name for name in text if not grid.is_tag(name)])
    kept = {*text, *(name for name, role in given.items() if role == "text")}
    roles.kept = [name for name in grid.columns if name in kept - set(roles.words.values())]
    if NODE_F in roles.scores and len(roles.counts) == len(COUNTS):
        roles.details = [name for name in roles.scores if name in ("docs", NODE_F)]
        roles.scores = [name for name in roles.scores if name not in roles.details]
    rising |= {names.key(name) for name in roles.scores if names.is_lower_better(name)} - falling
    roles.ascending = names.matching(roles.scores, rising)
    return roles


def _declared(grid: Grid, layout: Layout, options: TableOptions) -> dict[str, str]:
    """The role of each column that the user or the layout speaks of."""
    given: dict[str, str] = {}
    for written, columns in options.columns.items():
        role = next((each for each in _ROLES if each.lower() == written.lower()), None)
        if not role:
            raise grid.fault(None, str(InputError.unknown("column role", written, _ROLES)))
        for name in map(grid.column, columns):
            if name in given or (role in given.values() and role not in _SHARED_ROLES):
                raise grid.fault(None, f"{grid.title(name)} or {role} is named twice. Keep one.")
            given[name] = role
    roles = {name: layout.roles.get(names.key(name)) for name in grid.columns}
    for left, name in zip(["", *map(names.key, grid.columns)], grid.columns, strict=False):
        is_open = not (roles[name] or names.is_numbering(name) or names.key(name) in names.NODE)
        if is_open and left in layout.after and not names.matching(grid.columns, names.COLLOCATE):
            roles[name] = layout.after[left]
    taken = set(given.values()) - set(_SHARED_ROLES)
    known = {name: role for name, role in roles.items() if role and role not in taken}
    return known | given


def _is_empty(cells: pl.Series) -> bool:
    return is_blank(cells.head(100)).all() and is_blank(cells).all()


def _is_true_or_false(name: str, cells: pl.Series) -> bool:
    if names.is_tag(name) or names.is_lower_better(name) or not holds_labels(cells):
        return False
    # A 1 in every row would be no gold standard: those are tied scores.
    return cells.dtype == pl.Boolean or not (floats(cells) == 1).fill_null(False).all()


def _complete_words(grid: Grid, roles: Roles, options: TableOptions, text: list[str]) -> None:
    """Where names do not tell, the words are in the only columns of text that there are."""
    words = roles.words
    if options.node is not None and words.keys() & {"node", "phrase"}:
        source = grid.title(words.get("node") or words["phrase"])
        raise grid.fault(None, f"{source} gives the node. Leave out --node or `node =`.")
    if words.keys() == {"node", "phrase"} or (options.node is not None and words):
        return
    if "collocate" in words:
        # Text to the right of the collocate describes it, and is no node.
        text = [name for name in text if grid.numbers[name] < grid.numbers[words["collocate"]]]
    needed = PAIR if options.node is None else ("collocate",)
    lacking = [side for side in needed if side not in words]
    if "phrase" in words or not lacking or (lacking == ["node"] and not text):
        return
    if len(text) == 1 and len(lacking) == 2:
        lacking = ["collocate"]
        is_spaced = grid.cells[text[0]].head(1000).cast(pl.String).str.contains(r"\S \S")
        if 2 * is_spaced.sum() > len(is_spaced):
            column = grid.reference(text[0])
            raise grid.question(
                f"{grid.title(text[0])} may hold pairs, or the collocates of one node.",
                [
                    Choice("Each cell is a pair", {"columns": {"phrase": column}}),
                    Choice("Each cell is one collocate", {"columns": {"collocate": column}}),
                ],
            )
    if len(text) != len(lacking):
        typed = {side: Blank(f"{side.upper()}_COLUMN") for side in lacking}
        choices = [Choice("Name the columns, by header or by number", {"columns": typed})]
        if len(text) > len(lacking):
            opening = dict(zip(lacking, map(grid.reference, text), strict=False))
            meaning = " and ".join(f"{show(name)} is the {side}" for side, name in opening.items())
            choices.insert(0, Choice(meaning, {"columns": opening}))
        raise grid.question("the header does not say which columns hold the words.", choices)
    words.update(zip(lacking, text, strict=True))


def _counts_by_name(
    grid: Grid, free: list[str], given: dict[str, str], options: TableOptions
) -> dict[str, str | int]:
    found: dict[str, str | int] = {r: name for name, r in given.items() if r in names.COUNTS}
    for count in names.COUNTS:
        alike = [name for name in free if names.key(grid.headers.get(name, "")) == count.lower()]
        if count == "f" and not alike and "O11" not in map(str.upper, free):
            alike = [n for n in free if names.key(grid.headers.get(n, "")) in names.FREQUENCY]
        alike = [name for name in alike if grid.headers[name] == count] or alike
        if count in found or not alike:
            continue
        if len(alike) > 1:
            choices = [
                Choice(f"{count} is {grid.title(n)}", {"columns": {count: grid.reference(n)}})
                for n in alike
            ]
            raise grid.question(f"several columns may hold the count {count}.", choices)
        found[count] = alike[0]
    # dplyr's count() calls the frequency n.
    if "n" in free and not found.keys() & {"f", "O11", "N1"}:
        if found.get("N") != "n":
            found["f"] = "n"
        elif len(found) == 1 or options.N is not None:
            found["f"] = found.pop("N")
    for count, value in (("f1", options.f1), ("N", options.N)):
        if value is None:
            continue
        if count in found:
            cause = f"column {show(found[count])} gives {count}."
            raise grid.fault(None, f"{cause} Leave out --{count}.")
        found[count] = value
    return found


def _choose_notation(grid: Grid, roles: Roles, found: dict[str, str | int]) -> None:
    for notation in NOTATIONS:
        if found.keys() >= set(notation):
            roles.counts = {name: found[name] for name in notation}
            return
    if frequency := found.get("f", found.get("O11")):
        roles.counts = {"f": frequency}
    nearest = max(NOTATIONS, key=lambda notation: len(found.keys() & set(notation)))
    lacking = [name for name in nearest if name not in found]
    is_given = any(isinstance(origin, int) for origin in found.values())
    if len(found) > 1 or is_given:
        remedies = (
            f"--{name} NUMBER" if name in ("f1", "N") else f"--column {name}=HEADER"
            for name in lacking
        )
        cause = f"the counts {' '.join(nearest)} lack {' and '.join(lacking)}"
        remedy = f"For the built-in measures, add {' '.join(remedies)}."
        if is_given:
            raise grid.fault(None, f"{cause}. {remedy}")
        roles.notes.append(f"Only the table's own scores rank it, as {cause}. {remedy}")
