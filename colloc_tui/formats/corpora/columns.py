"""Files with a token per line and tabs between its attributes: CoNLL and vertical."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.formats.corpora import compounds
from colloc_tui.formats.corpora.coding import NEWLINE, TAB, Coded, Indices, Mask, Text
from colloc_tui.formats.corpora.tokens import Arcs, BadLine, Tokens

Names = tuple[str, ...]

# The names by which a column can take each role, in order of preference.
ROLES = {
    "form": ("word", "form", "token"),
    "lemma": ("lemma", "hw", "lem", "baseform", "lempos", "plemma"),
    "tag": ("upos", "pos", "tag", "xpos", "c5", "ppos"),
    "id": ("id", "ref"),
    "head": ("head", "dephead", "phead"),
    "relation": ("deprel", "dep", "rel", "pdeprel"),
}
_NO_LEMMA = r"^\s*(_|-|<unknown>|<UNKNOWN>|@card@|@ord@)?\s*$"
_NO_TAG = r"^\s*_?\s*$"
_NO_HEAD = r"^(_|\||__UNDEF__)?$"
_NO_ARC = "^(-?root-?|-?punct-?|punct:.*|punc|pnct|punt|ponct|p|aux[gkx])$"
# Some treebanks give these labels to punctuation, and others to words.
_MAYBE_NO_ARC = "^(f|pu|wp|--|i[cgkpqrstu]|j[cgrt])$"


@dataclass(frozen=True)
class Lines:
    """Lines of `text`. Field `k` of line `i` lies between `marks[firsts[i] + k]` and the next."""

    text: Text
    marks: NDArray[np.int32]
    firsts: Indices
    widths: Indices

    @classmethod
    def of(cls, data: bytes) -> "Lines":
        text = Text(data)
        marks = np.flatnonzero(text.bytes <= NEWLINE)
        signs = text.bytes.take(marks)
        if signs.min(initial=TAB) < TAB:  # Control characters are rare, and part of their word.
            marks, signs = marks[signs >= TAB], signs[signs >= TAB]
        ends = np.flatnonzero(signs == NEWLINE) + 1
        widths = np.diff(ends, prepend=0)
        # 32-bit offsets are looked up twice as fast, and no block comes near 2 GB.
        narrow = np.concatenate([[-1], marks], dtype=np.int32, casting="unsafe")
        return cls(text, narrow, ends - widths, widths)

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, chosen: Indices | Mask) -> "Lines":
        return Lines(self.text, self.marks, self.firsts[chosen], self.widths[chosen])

    def starts(self, column: int = 0) -> Indices:
        return np.add(self.marks[column:].take(self.firsts), 1, dtype=np.intp)

    def field(self, column: int) -> Coded:
        starts = self.starts(column)
        return self.text.code(starts, self.marks[column + 1 :].take(self.firsts) - starts)

    def whole(self) -> pl.Series:
        starts = self.starts()
        return self.text.strings(starts, self.marks[self.firsts + self.widths] - starts)

    def refuse(self, bad: Mask, message: Callable[[int], str]) -> None:
        """Raises for the first line that is `bad`, with the message for its position."""
        if bad.any():
            row = int(bad.argmax())
            raise BadLine(int(self.marks[self.firsts[row]]) + 1, message(row))


def columns_of(role: str, names: Sequence[str]) -> list[int]:
    return [names.index(name) for name in ROLES[role] if name in names]


def same_roles(names: Sequence[str], others: Sequence[str]) -> bool:
    """Whether a file with either set of columns can be read by the other."""
    return all(columns_of(role, names) == columns_of(role, others) for role in ROLES)


def refuse_other_columns(
    lines: Lines, declaration: Callable[[str], Names | None], expected: Sequence[str]
) -> None:
    """Files that were joined into one may declare other columns further down."""
    declared = [declaration(line) for line in lines.whole()]
    others = {names for names in set(declared) if names and not same_roles(names, expected)}
    lines.refuse(
        np.array([names in others for names in declared], bool),
        lambda row: (
            f"the columns from here on are {' '.join(declared[row] or ())}, not "
            f"{' '.join(expected)}. Make this part a corpus of its own."
        ),
    )


def read_columns(
    lines: Lines,
    names: Sequence[str],
    bounds: Indices,
    *,
    forms: bool,
    ids: Indices | None = None,
    decode: Callable[[pl.Series, bool], pl.Series] = lambda words, _: words,
) -> Tokens:
    """The tokens of `lines`, each of which is a word and has all the named columns.

    `decode` takes the values of a column, and whether they are word forms.
    """
    form, tag = columns_of("form", names)[:1], columns_of("tag", names)

    def decoded(chosen: Lines, column: int) -> Coded:
        field = chosen.field(column)
        # Joining files can leave a byte order mark at the start of a line.
        written = field.words if column else field.words.str.strip_prefix("\ufeff")
        words = decode(written, column in form)
        bare = words.str.replace(r"(.)-[a-z]\s*$", "$1") if names[column] == "lempos" else words
        return Coded(bare, field.codes)

    def first_given(chosen: Lines, columns: list[int], missing: str) -> Coded:
        values = decoded(chosen, columns[0])
        if len(columns) > 1 and values.words.str.contains(missing).any():
            places = np.flatnonzero(values.matches(missing))
            return values.patched(places, first_given(chosen[places], columns[1:], missing))
        return values

    lemma = columns_of("lemma", names)
    units = first_given(lines, lemma + form, _NO_LEMMA)
    if lemma and form and (marked := units.words.str.contains(compounds.MARKED)).any():
        places = np.flatnonzero(marked.to_numpy().take(units.codes))
        joined = compounds.unmarked(units[places], decoded(lines[places], form[0]))
        units = units.patched(places, joined)
    return Tokens(
        units,
        bounds,
        tags=first_given(lines, tag, _NO_TAG) if tag else None,
        arcs=_arcs(lines, names, bounds, ids, units) if columns_of("head", names) else None,
        forms=decoded(lines, form[0]) if forms and form else None,
    )


def numbers(field: Coded) -> Indices:
    """Whole numbers, with 0 for an empty cell and -1 for anything else."""
    parsed = field.words.str.strip_chars().str.replace(_NO_HEAD, "0").cast(pl.UInt32, strict=False)
    return np.asarray(parsed.cast(pl.Int64).fill_null(-1).to_numpy().take(field.codes))


def _arcs(
    lines: Lines, names: Sequence[str], bounds: Indices, ids: Indices | None, units: Coded
) -> Arcs:
    sizes = np.diff(bounds)
    before, size = np.repeat(bounds[:-1] - 1, sizes), np.repeat(sizes, sizes)
    places = np.arange(len(lines)) - before
    if numbered := columns_of("id", names):
        given = numbers(lines.field(numbered[0])) if ids is None else ids
        lines.refuse(
            given != places,
            lambda row: (
                f"this is word {places[row]} of its sentence, but its ID says otherwise. "
                "Number the words of each sentence from 1, without gaps."
            ),
        )
    written, labels = _heads_and_labels(lines, names)
    heads = numbers(written)
    lines.refuse(
        (heads < 0) | (heads > size),
        lambda row: (
            f"the head '{written.words[int(written.codes[row])][:20]}' is no word of this "
            f"sentence. Give a number from 1 to {size[row]}, 0 for the root, or _."
        ),
    )
    relations = Coded(labels.words.str.strip_chars().str.to_lowercase(), labels.codes)
    is_arc = (heads > 0) & (heads != places) & ~relations.matches(_NO_ARC)
    if relations.words.str.contains(_MAYBE_NO_ARC).any():
        is_arc &= ~relations.matches(_MAYBE_NO_ARC) | units.matches(r"[\p{L}\p{N}]")
    kept = np.flatnonzero(is_arc)
    return Arcs(before[kept] + heads[kept], kept, relations[kept])


def _heads_and_labels(lines: Lines, names: Sequence[str]) -> tuple[Coded, Coded]:
    """The gold ones or, where a word has none, the predicted ones."""
    heads = lines.field(columns_of("head", names)[0])
    if columns := columns_of("relation", names):
        labels = lines.field(columns[0])
    else:
        labels = Coded(pl.Series(["_"]), np.zeros(len(lines), np.intp))
    if "phead" in names and len(places := np.flatnonzero(heads.matches(_NO_TAG))):
        heads = heads.patched(places, lines[places].field(names.index("phead")))
        if "pdeprel" in names:
            labels = labels.patched(places, lines[places].field(names.index("pdeprel")))
    return heads, labels
