"""What each column of a candidate table is."""

from dataclasses import dataclass, field

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, PAIR
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, show
from colloc_tui.formats.tables.labels import SPELLINGS, holds_labels
from colloc_tui.formats.tables.numbers import holds_numbers
from colloc_tui.formats.tables.options import TableOptions

KEYNESS = ("f1", "N1", "f2", "N2")
CELLS = ("O11", "O12", "O21", "O22")
NOTATIONS = (COUNTS, CELLS, KEYNESS, ("O11", "R1", "C1", "N"), ("O11", "R1", "O21", "R2"))


@dataclass
class Roles:
    """Headers by role. A table with one column of words has no `node` among its `words`."""

    words: dict[str, str]
    # One of NOTATIONS, only `f`, or nothing. A number stands for a whole column.
    counts: dict[str, str | int]
    labels: list[str] = field(default_factory=list)
    scores: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def assign_roles(grid: Grid, options: TableOptions) -> Roles:
    chosen = _chosen_columns(grid, options)
    free = [header for header in grid.columns if header not in chosen.values()]
    words = names.word_headers(free) | {side: chosen[side] for side in PAIR if side in chosen}
    free = [header for header in free if header not in words.values()]
    roles = Roles(words, _counts(grid, free, chosen, options))
    for position, header in enumerate(grid.columns):
        if header not in free or header in roles.counts.values():
            continue
        cells = grid.columns[header]
        is_index = names.is_numbering(header) or (position == 0 and header in grid.unnamed)
        if cells.null_count() == len(cells) or (is_index and holds_numbers(cells)):
            continue
        if cells.dtype == pl.String and names.heads_words(header) and len(words) < len(PAIR):
            roles.kept.append(header)  # Words, even if they are `007` and `true`.
        elif _is_label_column(header, cells):
            roles.labels.append(header)
        elif holds_numbers(cells):
            roles.scores.append(header)
        elif names.is_label(header) and grid.text(header).str.to_lowercase().is_in(SPELLINGS).any():
            roles.labels.append(header)
        else:
            roles.kept.append(header)
    _complete_words(grid, roles, options)
    return roles


def _is_label_column(header: str, cells: pl.Series) -> bool:
    if names.is_tag(header) or names.key(header) == "score" or not holds_labels(cells):
        return False
    # A 1 in every row would be no gold standard: those are tied scores.
    all_ones = cells.dtype != pl.Boolean and (
        cells.cast(pl.Float64, strict=False) == 1
    ).sum() == len(cells)
    return names.is_label(header) or not all_ones


def word_columns(grid: Grid, text: list[str], named: dict[str, str], wanted: int) -> list[str]:
    """The first columns of `text`, passing over tags and row names where there are others."""
    proper = [header for header in text if not names.is_tag(header)]
    if grid.headed:
        titled = [h for h in proper if h not in grid.unnamed and not names.is_numbering(h)]
        proper = titled if titled or named else proper
    if "collocate" in named:
        # Text after the collocate is about it, unless its header says otherwise.
        before = list(grid.columns)[: list(grid.columns).index(named["collocate"])]
        proper = [header for header in proper if header in before or names.heads_words(header)]
    return proper[: wanted - len(named)]


def _complete_words(grid: Grid, roles: Roles, options: TableOptions) -> None:
    words = roles.words
    if options.node is not None and "node" in words:
        raise grid.fault(
            None, f"column {show(words['node'])} gives the node. Leave out --node or `node =`."
        )
    found = word_columns(grid, roles.kept, words, 2) if len(words) < 2 else []
    if options.node is not None:
        found = [] if words else found[:1]
    sides = [side for side in PAIR if side not in words]
    words.update(zip(sides[len(sides) - len(found) :], found, strict=False))
    if "collocate" not in words:
        raise grid.fault(
            None,
            f"no column holds the collocates; the columns are {grid.listing()}. Call them `node` "
            'and `collocate`, or name one with --column collocate="HEADER".',
        )
    if found:
        taken = " and ".join(f"{show(words[side])} as the {side}" for side in PAIR if side in words)
        roles.notes.append(f"Read column {taken}.")
    # Row names differ in every row, and would hide a repeated pair.
    first_column = next(iter(grid.columns))
    roles.kept = [
        header
        for header in roles.kept
        if header not in found and not (header == first_column and header in grid.unnamed)
    ]


def _chosen_columns(grid: Grid, options: TableOptions) -> dict[str, str]:
    ours = [*PAIR, *names.COUNT_HEADERS]
    chosen: dict[str, str] = {}
    for name, wanted in options.columns.items():
        role = names.find(ours, names.key(name))
        if role is None:
            raise grid.fault(None, str(InputError.unknown("column role", name, ours)))
        header = wanted if wanted in grid.columns else None
        header = header or names.find(list(grid.columns), names.key(wanted))
        if header is None:
            raise grid.fault(None, str(InputError.unknown("column", wanted, grid.columns)))
        if header in chosen.values():
            raise grid.fault(None, f"column {show(header)} is named for two roles. Keep one.")
        chosen[role] = header
    return chosen


def _counts(
    grid: Grid, free: list[str], chosen: dict[str, str], options: TableOptions
) -> dict[str, str | int]:
    found: dict[str, str | int] = {}
    # An exported list has columns for all counts, and leaves those empty that its table lacks.
    free = [header for header in free if grid.columns[header].null_count() < len(grid)]
    for name, spellings in names.COUNT_HEADERS.items():
        if header := chosen.get(name) or (name if name in free else names.find(free, *spellings)):
            found[name] = header
    # dplyr's count() calls the frequency n.
    if "n" in free and not found.keys() & {"f", "O11", "N1"}:
        if found.get("N") == "n" and (len(found) == 1 or options.N is not None):
            found["f"] = found.pop("N")
        elif found.get("N") != "n":
            found["f"] = "n"
    for name, value in (("f1", options.f1), ("N", options.N)):
        if value is not None:
            if name in found:
                raise grid.fault(
                    None, f"column {show(found[name])} gives {name}. Leave out --{name}."
                )
            found[name] = value

    complete = [notation for notation in NOTATIONS if found.keys() >= set(notation)]
    if complete:
        notation = max(complete, key=lambda each: len(chosen.keys() & set(each)))
        return {name: found[name] for name in notation}
    if "f" not in found and "O11" in found and not found.keys() & {"O12", "O21", "O22"}:
        found["f"] = found["O11"]
    nearest = max(NOTATIONS, key=lambda notation: len(found.keys() & set(notation)))
    present = {name: found[name] for name in nearest if name in found}
    if present.keys() <= {"f"} or len(present) == len(nearest):
        return present
    if len(found) == 1 and not chosen.keys() & found.keys() and options.f1 is options.N is None:
        return {}  # By itself, a column called R2 or F1 is a score.
    raise grid.fault(None, _missing_counts(nearest, present, grid))


def _missing_counts(notation: tuple[str, ...], present: dict[str, str | int], grid: Grid) -> str:
    missing = [name for name in notation if name not in present]
    constant = [name for name in missing if name in ("f1", "N") and notation == COUNTS]
    message = (
        f"{' and '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing from the counts "
        f"{' '.join(notation)}. "
    )
    if constant:
        flags = " ".join(f"--{name} NUMBER" for name in constant)
        keys = ", ".join(f"{name} = NUMBER" for name in constant)
        message += f"Give what holds for all rows with {flags} (in a study: {keys}). "
    name = next((name for name in missing if name not in constant), missing[0])
    return (
        f'{message}Name a column with --column {name}="HEADER" (in a study: columns = '
        f'{{ {name} = "HEADER" }}). The columns are {grid.listing()}.'
    )
