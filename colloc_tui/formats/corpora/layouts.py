"""Which column is which: by the files' declaration, by a known layout, or by asking."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import conllu, vertical
from colloc_tui.formats.corpora.columns import Names, columns_of, same_roles
from colloc_tui.formats.text import open_text
from colloc_tui.questions import Choice, Question

Row = Sequence[str]

_FIRST_CHARACTERS = 1 << 11
_LONGEST_PREAMBLE = 1 << 16
_ROWS_TO_JUDGE = 300
_SHOWN_ROWS = 3
_USUAL = (("word", "pos", "lemma"), ("word", "lemma", "pos"))


def find_columns(
    files: Sequence[Path], format: str, given: Names | None, encoding: str | None
) -> tuple[Names | None, Names | None]:
    """The columns to read, and those that the files declare. Every file is looked at."""
    declaration = conllu.declaration if format == "conllu" else vertical.declaration
    declared: dict[Names, Path] = {}
    undeclared: dict[Names | None, Path] = {}
    for path in files:
        start = _start(path, encoding)
        if names := declaration(start):
            declared.setdefault(names, path)
        elif not given and (rows := _rows(start, 5)):
            undeclared.setdefault(_by_shape(rows) if format == "conllu" else None, path)
    layouts = declared | {names: path for names, path in undeclared.items() if names}
    shortest = min(layouts, key=len, default=None)
    for names, path in layouts.items():
        if shortest and not same_roles(names, shortest):
            raise InputError(
                f"A corpus has one layout, but {layouts[shortest]} has the columns "
                f"{' '.join(shortest)}, and {path} has {' '.join(names)}. Make them separate "
                "corpora, or put their columns in one order."
            )
    if shortest and None in undeclared:
        raise _question(
            f"{undeclared[None]}: this file does not name its columns, as "
            f"{layouts[shortest].name} does.",
            _rows(_start(undeclared[None], encoding)),
            [Choice(f"Every file has {', '.join(shortest)}", {"columns": list(shortest)})],
        )
    return given or shortest, min(declared, key=len, default=None)


def ask_if_unnamed(starts: Mapping[Path, str]) -> None:
    """For vertical files whose columns nothing names."""
    for path, start in starts.items():
        rows = _rows(start)
        if any(len(row) > 1 for row in rows):
            problem = f"{path}: this file has several columns, and does not name them."
            raise _question(problem, [row for row in rows if len(row) > 1], _choices(rows))


def ask_if_unknown(starts: Mapping[Path, str]) -> None:
    """For files that would be read as plain CoNLL-U, though their shape is another."""
    for path, start in starts.items():
        rows = _rows(start)
        widest = max(map(len, rows), default=0)
        is_narrow = 1 < widest < len(conllu.COLUMNS)
        has_heads = any(cell.isdecimal() for cell in _column(rows, conllu.COLUMNS.index("head")))
        if is_narrow or (widest > len(conllu.COLUMNS) + 1 and not has_heads):
            raise _question(
                f"{path}: these columns are not those of CoNLL-U, CoNLL-X or CoNLL-2009.",
                rows,
                _choices(rows, "conllu"),
            )


def ask_if_vertical(starts: Mapping[Path, str]) -> None:
    """For files that only their name makes plain text."""
    for path, start in starts.items():
        if vertical.looks_vertical(start):
            rows = _rows(start)
            choices = _choices(rows, "text")
            if rows[0][0] == "1" and len(rows[0]) >= len(conllu.COLUMNS):
                choices = [Choice("CoNLL-U, CoNLL-X or CoNLL-2009", {"format": "conllu"})]
            choices.append(Choice("Plain text all the same", {"format": "text"}))
            problem = f"{path}: this seems to have a token per line, not a sentence."
            raise _question(problem, rows, choices)


def _start(path: Path, encoding: str | None) -> str:
    """Enough to hold a declaration and a token."""
    with open_text(path, encoding) as text:
        start = text.read(_FIRST_CHARACTERS)
        if len(start) < _FIRST_CHARACTERS:
            return f"{start}\n"
        return start if _rows(start, 1) else start + text.read(_LONGEST_PREAMBLE)


def _rows(start: str, most: int = _ROWS_TO_JUDGE) -> list[Row]:
    """The cells of the first tokens. A last line without its end may have been cut short."""
    rows: list[Row] = []
    for line in map(str.strip, start.split("\n")[:-1] or [start]):
        if line and line[0] not in "#<":
            rows.append(line.split("\t"))
            if len(rows) == most:
                break
    return rows


def _column(rows: Sequence[Row], number: int) -> list[str]:
    return [row[number].strip() if number < len(row) else "_" for row in rows]


def _by_shape(rows: Sequence[Row]) -> Names:
    def is_head(number: int) -> bool:
        return all(map(str.isdecimal, _column(rows, number)))

    def is_empty(number: int) -> bool:
        return set(_column(rows, number)) == {"_"}

    if is_head(6):
        return conllu.COLUMNS
    if min(map(len, rows)) >= len(conllu.CONLL_2009):
        gold, predicted = is_head(8), is_head(9)
        if (gold and (predicted or is_empty(9))) or (predicted and is_empty(8)):
            return conllu.CONLL_2009
    is_projective = len(rows[0]) == len(conllu.CONLL_X) and is_empty(6) and is_head(8)
    return conllu.CONLL_X if is_projective else conllu.COLUMNS


def _choices(rows: Sequence[Row], format: str = "vertical") -> list[Choice]:
    """What the values suggest, then the usual orders, then the words alone."""
    likely = _likely(rows)
    readings = [likely]
    if likely[0] == "word":
        readings += [names[: max(map(len, rows))] for names in _USUAL]
    readings.append(tuple(name if name in (likely[0], "word") else "_" for name in likely))
    choices = []
    for names in dict.fromkeys(map(_trimmed, readings)):
        keys: dict[str, object] = {"columns": list(names)}
        if format == "conllu" and "id" not in names:
            keys = {"format": "vertical", **keys}
        elif format == "text" and "id" in names:
            keys = {"format": "conllu", **keys}
        has_more = columns_of("lemma", names) or columns_of("tag", names) or "head" in names
        meaning = f"The columns are {', '.join(names)}" if has_more else "Only the words are read"
        choices.append(Choice(meaning, keys))
    return choices


def _likely(rows: Sequence[Row]) -> Names:
    columns = [_column(rows, number) for number in range(max(map(len, rows)))]
    names: list[str] = []
    for cells in columns:
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
        is_numeric = numbers and len(numbers) + cells.count("_") == len(cells)
        if is_numeric and len(columns) > 1 and (names or cells[0] == "1"):
            counts_up = all(b in (1, a + 1) for a, b in pairwise(numbers))
            name = "id" if counts_up else "head"
        elif "word" not in names:
            name = "word"
        elif len(set(cells)) == 1 and not cells[0].isalpha():
            name = "_"
        elif _resembles(cells, columns[names.index("word")]):
            name = "lemma"
        else:
            name = "deprel" if "head" in names and "pos" in names else "pos"
        names.append("_" if name in names else name)
    return tuple(names) if "word" in names else ("word",)


def _resembles(cells: Sequence[str], words: Sequence[str]) -> bool:
    pairs = zip(cells, words, strict=True)
    return 2 * sum(a.lstrip("|")[:2].lower() == b[:2].lower() for a, b in pairs) > len(words)


def _trimmed(names: Names) -> Names:
    return _trimmed(names[:-1]) if names[-1] == "_" else names


def _question(problem: str, rows: Sequence[Row], choices: Sequence[Choice]) -> Question:
    return Question(problem, ["  |  ".join(row)[:100] for row in rows[:_SHOWN_ROWS]], choices)
