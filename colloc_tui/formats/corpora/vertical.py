"""Vertical files, as the Corpus Workbench and Sketch Engine take them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from colloc_tui.formats.corpora import columns, conllu, markup
from colloc_tui.formats.corpora.coding import Indices, contains
from colloc_tui.formats.corpora.columns import Lines, Names, columns_of
from colloc_tui.formats.corpora.tokens import DocumentStart, Tokens, sentence_bounds

_SENTENCES = "s|sent|sentence"
_REGIONS = f"{_SENTENCES}|p|paragraph|u|div|chapter|article|text|doc|document|file"
_REGION_TAG = f"(?i:</?(?:{_REGIONS})(?: [^\\r\\n]*)?/?>)"
_ANY_TAG = r"</?[A-Za-z_][\w:.-]*(?: .*)?/?>|<\?.*\?>|<![-A-Z].*>"
_DOCUMENT_TAG = r"^(?i:<(?:text|doc|file)(?: .*)?/?>)$"
_MAY_BE_NO_TOKEN = np.isin(np.arange(256), list(b"<\n\t \xef"))
_ROW = re.compile(r"\S{1,30}(?:\t\S*)*")
_LINES_TO_JUDGE = 20
_DECLARATION = re.compile(r"<!--\s*(?:#vrt positional-|Positional )attributes:(.*?)-->")
_BLANK_LINE = re.compile(r"[^>\s][ \t]*\n[ \t]*\n\s*+[^<]")
# What the taggers of several tagsets give to the end of a sentence, and to the quote after it.
_FINAL_TAGS = (("SENT",), ("$.",), (".",), ("FS",), ("MAD",), ("Fp", "Fit", "Fat"))
_CLOSING_TAGS = ("''", ")", "-RRB-")

JOINT = b"\n</text>\n"


@dataclass(frozen=True)
class Layout:
    """`declared` are the columns that the files name, which `names` may override."""

    names: Names | None
    declared: Names | None
    blank_ends: bool
    final_tags: Names

    @property
    def cut(self) -> bytes:
        cuts = [rf"\n[ \t]*{_REGION_TAG}[ \t]*\r?\n".encode()]
        if self.blank_ends:
            cuts.append(conllu.CUT)
        if self.final_tags:
            before = rf"(?:[^\t\n]*\t){{{self.tag_column}}}"
            final, closing = (
                rf"{before}{_any_of(tags)}(?:\t[^\n]*|\r)?\n"
                for tags in (self.final_tags, self.final_tags + _CLOSING_TAGS)
            )
            cuts.append(rf"\n{final}(?:{closing})*+(?=[^\n]*\n)".encode())
        return b"|".join(cuts)

    @property
    def tag_column(self) -> int:
        return columns_of("tag", self.names or ())[0]


def declaration(text: str) -> Names | None:
    """The columns that a comment names, as in the files of Korp. A slash marks a set."""
    found = _DECLARATION.search(text)
    return tuple(name.rstrip("/") for name in found[1].lower().split()) if found else None


def sentence_ends(starts: Iterable[str], names: Names | None) -> tuple[str | None, Names]:
    """How the starts of files mark sentences, if at all, and the tags that end one."""
    text = "\n</text>\n".join(starts)
    if re.search(rf"(?im)^[ \t]*</?(?:{_SENTENCES})[ />]", text):
        return "tags", ()
    blanks = len(_BLANK_LINE.findall(text))
    tags, finals = _final_tags(text, names or ())
    if not blanks:
        return ("final tags" if tags else None), tags
    # Blank lines that are far rarer than full stops divide paragraphs, unless the file is parsed.
    divide_paragraphs = finals >= 2 * (blanks + 1) and not columns_of("head", names or ())
    return "blank lines", tags if divide_paragraphs else ()


def _final_tags(text: str, names: Names) -> tuple[Names, int]:
    """The tags that end sentences here, and how often they occur."""
    if not (tag := columns_of("tag", names)):
        return (), 0
    word = (columns_of("form", names) or columns_of("lemma", names))[0]
    rows = [row for line in text.split("\n") if len(row := line.split("\t")) > max(word, tag[0])]
    for tags in _FINAL_TAGS:
        words = [row[word].strip() for row in rows if row[tag[0]].strip() in tags]
        # One tagset has `.` for all punctuation, and `FS` may be a class of words.
        if words and "," not in words and 2 * sum(map(str.isalpha, words)) < len(words):
            return tags, len(words)
    return (), 0


def has_several_lemmas(starts: Iterable[str], names: Names) -> bool:
    return any(
        re.search(rf"\n(?:[^\t\n]*\t){{{column}}}\|[^|\t\n]+\|[^|\t\n]+\|", start)
        for column in columns_of("lemma", names)[:1]
        for start in starts
    )


def looks_vertical(start: str) -> bool:
    """Whether nearly every line is a lone token, or a row without spaces."""
    lines = [line for line in map(str.strip, start.split("\n")) if line and line[0] not in "#<"]
    narrow = sum(map(bool, map(_ROW.fullmatch, lines)))
    return len(lines) >= _LINES_TO_JUDGE and narrow > 0.9 * len(lines)


def read_vertical(data: bytes, layout: Layout, forms: bool, documents: bool) -> Tokens:
    lines = Lines.of(data)
    doubtful = np.flatnonzero(_MAY_BE_NO_TOKEN[lines.text.bytes[lines.starts()]])
    written = lines[doubtful].whole().str.strip_chars(" \t\ufeff")
    end = f"{_REGION_TAG}|" if layout.blank_ends else _REGION_TAG
    ends = contains(written, f"^(?:{end})$")
    is_word = np.ones(len(lines), bool)
    is_word[doubtful] = ~(ends | contains(written, f"^(?:{_ANY_TAG})?$"))
    places = np.flatnonzero(is_word)
    words = lines[places]
    names = layout.names or ("word",)
    comments = lines[doubtful[written.str.starts_with("<!--").to_numpy()]]
    columns.refuse_other_columns(comments, declaration, layout.declared or names)
    if layout.names is None:
        _refuse_unnamed(words)
    words.refuse(
        words.widths < len(names),
        lambda row: (
            f"expected {len(names)} columns ({', '.join(names)}) with tabs between them, but "
            f"found {words.widths[row]}. Complete the line, or correct `columns`."
        ),
    )
    breaks = np.searchsorted(places, doubtful[ends])
    if layout.final_tags:
        breaks = np.sort(np.concatenate([breaks, _after_final_tags(words, places, layout)]))
    bounds = sentence_bounds(breaks, len(places))
    tokens = columns.read_columns(words, names, bounds, forms=forms, decode=_decoded)
    if documents:
        return replace(tokens, documents=_documents(written, np.searchsorted(places, doubtful)))
    return tokens


def _after_final_tags(words: Lines, places: Indices, layout: Layout) -> Indices:
    """Where sentences end: after a final tag and any closing marks (`?!"`), as in `Layout.cut`."""
    tags = words.field(layout.tag_column)
    finals = np.flatnonzero(tags.matches(f"^{_any_of(layout.final_tags)}$"))
    closes = tags.matches(f"^{_any_of(layout.final_tags + _CLOSING_TAGS)}$")
    goes_on = closes[1:] & (np.diff(places) == 1)
    possible = np.append(np.flatnonzero(~goes_on) + 1, len(words))
    return possible[np.searchsorted(possible, finals, "right")]


def _any_of(tags: Names) -> str:
    return f" *(?:{'|'.join(map(re.escape, tags))}) *"


def _documents(written: pl.Series, positions: Indices) -> tuple[DocumentStart, ...]:
    opening = written.str.contains(_DOCUMENT_TAG)
    marks = zip(positions[opening.to_numpy()].tolist(), written.filter(opening), strict=True)
    return tuple(DocumentStart(position, *markup.element_of(tag)) for position, tag in marks)


def _refuse_unnamed(words: Lines) -> None:
    """The user is asked when a corpus is opened. This is for columns that only start later."""
    wide = words[words.widths > 1]
    wide.refuse(
        contains(wide.whole(), r"\t\s*\S"),
        lambda _: (
            "this line has several columns. Name them in order, as in --columns word,pos,lemma "
            'or `columns = ["word", "pos", "lemma"]`.'
        ),
    )


def _decoded(values: pl.Series, are_forms: bool) -> pl.Series:
    """Of a set such as `|a|b|`, the first member. An empty or undefined value becomes `_`."""
    if not are_forms and values.str.contains(r"^(?:\||__UNDEF__)").any():
        values = values.str.replace(r"^(?:\|+|__UNDEF__)\s*$", "_")
        values = values.str.replace(r"^\|([^|]+)\|(?:.*\|)?\s*$", "$1")
    return markup.all_decoded(values)
