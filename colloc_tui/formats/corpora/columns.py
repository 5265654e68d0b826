"""Files with a token per line and tabs between its attributes: CoNLL-U and vertical."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import NEWLINE, TAB, Coded, Indices, Mask, Text
from colloc_tui.formats.corpora.tokens import Arcs, BadLine, Tokens

# The names by which a column can take each role, in order of preference.
ROLES = {
    "form": ("word", "form", "token"),
    "lemma": ("lemma", "hw", "lem", "lempos"),
    "tag": ("upos", "pos", "tag", "xpos", "c5"),
    "id": ("id",),
    "head": ("head",),
    "relation": ("deprel", "dep", "rel"),
}
_NO_LEMMA = r"^\s*(_|<unknown>|@card@|@ord@)?\s*$"
_NO_TAG = r"^\s*_?\s*$"


@dataclass(frozen=True)
class Lines:
    """Lines of `text`. Field `k` of line `i` lies between `marks[firsts[i] + k]` and the next."""

    text: Text
    marks: Indices
    firsts: Indices
    widths: Indices

    @classmethod
    def of(cls, data: bytes) -> "Lines":
        text = Text(data)
        marks = np.flatnonzero(text.bytes - np.uint8(TAB) <= NEWLINE - TAB)
        ends = np.flatnonzero(text.bytes.take(marks) == NEWLINE) + 1
        widths = np.diff(ends, prepend=0)
        return cls(text, np.concatenate([[-1], marks]), ends - widths, widths)

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, chosen: Indices | Mask) -> "Lines":
        return Lines(self.text, self.marks, self.firsts[chosen], self.widths[chosen])

    def starts(self, column: int = 0) -> Indices:
        return self.marks[column:].take(self.firsts) + 1

    def field(self, column: int) -> Coded:
        starts = self.starts(column)
        return self.text.code(starts, self.marks[column + 1 :].take(self.firsts) - starts)

    def whole(self) -> pl.Series:
        starts = self.starts()
        return self.text.strings(starts, self.marks[self.firsts + self.widths] - starts)

    def refuse(self, bad: Mask, message: Callable[[int], str]) -> None:
        if bad.any():
            row = int(bad.argmax())
            raise BadLine(self.marks[self.firsts[row]] + 1, message(row))


def columns_of(role: str, names: Sequence[str]) -> list[int]:
    return [names.index(name) for name in ROLES[role] if name in names]


def read_columns(
    lines: Lines,
    names: Sequence[str],
    bounds: Indices,
    *,
    forms: bool,
    ids: Indices | None = None,
    decode: Callable[[pl.Series], pl.Series] = lambda words: words,
) -> Tokens:
    """The tokens of `lines`, each of which is a word and has all the named columns."""

    def spelled(chosen: Lines, column: int) -> Coded:
        field = chosen.field(column)
        words = decode(field.words)
        bare = words.str.replace(r"(.)-[a-z]\s*$", "$1") if names[column] == "lempos" else words
        return Coded(bare, field.codes)

    def first_given(columns: list[int], missing: str) -> Coded:
        values = spelled(lines, columns[0])
        if len(columns) > 1 and values.words.str.contains(missing).any():
            places = np.flatnonzero(values.matches(missing))
            return values.patched(places, spelled(lines[places], columns[1]))
        return values

    form, tag = columns_of("form", names)[:1], columns_of("tag", names)
    units = first_given(columns_of("lemma", names)[:1] + form, _NO_LEMMA)
    return Tokens(
        units,
        bounds,
        tags=first_given(tag, _NO_TAG) if tag else None,
        arcs=_arcs(lines, names, bounds, ids) if "head" in names else None,
        forms=spelled(lines, form[0]) if forms and form else None,
    )


def numbers(field: Coded) -> Indices:
    """Whole numbers, with 0 for `_` and -1 for anything else."""
    parsed = field.words.str.strip_chars().replace("_", "0").cast(pl.UInt32, strict=False)
    return np.asarray(parsed.cast(pl.Int64).fill_null(-1).to_numpy().take(field.codes))


def _arcs(lines: Lines, names: Sequence[str], bounds: Indices, ids: Indices | None) -> Arcs:
    sizes = np.diff(bounds)
    before, size = np.repeat(bounds[:-1] - 1, sizes), np.repeat(sizes, sizes)
    places = np.arange(len(lines)) - before
    if "id" in names:
        given = numbers(lines.field(names.index("id"))) if ids is None else ids
        lines.refuse(
            given != places,
            lambda row: (
                f"this is word {places[row]} of its sentence, but its ID says otherwise. "
                "Number the words of each sentence from 1, without gaps."
            ),
        )
    written = lines.field(names.index("head"))
    heads = numbers(written)
    lines.refuse(
        (heads < 0) | (heads > size),
        lambda row: (
            f"the head '{written.words[int(written.codes[row])][:20]}' is no word of this "
            f"sentence. Give a number from 1 to {size[row]}, 0 for the root, or _."
        ),
    )
    if columns := columns_of("relation", names):
        field = lines.field(columns[0])
        relations = Coded(field.words.str.strip_chars().str.to_lowercase(), field.codes)
    else:
        relations = Coded(pl.Series(["_"]), np.zeros(len(lines), np.intp))
    kept = np.flatnonzero((heads > 0) & (heads != places) & ~relations.matches("^(root|punct)$"))
    return Arcs(before[kept] + heads[kept], kept, Coded(relations.words, relations.codes[kept]))
