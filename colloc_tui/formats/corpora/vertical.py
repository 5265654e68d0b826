"""Vertical files, as the Corpus Workbench and Sketch Engine take them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.formats.corpora import markup
from colloc_tui.formats.corpora.coding import Indices
from colloc_tui.formats.corpora.columns import Lines, read_columns
from colloc_tui.formats.corpora.tokens import BadLine, DocumentStart, Tokens, sentence_bounds

_SENTENCES = "s|sent|sentence"
_REGIONS = f"{_SENTENCES}|p|paragraph|u|div|chapter|article|text|doc|document|file"
_REGION_TAG = f"(?i:</?(?:{_REGIONS})(?: [^\\r\\n]*)?/?>)"
_ANY_TAG = r"</?[A-Za-z_][\w:.-]*(?: .*)?/?>|<\?.*\?>|<![-A-Z].*>"
_DOCUMENT_TAG = r"^(?i:<(?:text|doc|file)(?: .*)?/?>)$"
_MAY_BE_NO_TOKEN = np.isin(np.arange(256), list(b"<\n\t \xef"))
_ROW = re.compile(r"\S{1,30}(?:\t\S*)*")
_LINES_TO_JUDGE = 20

CUT = rf"\n[ \t]*{_REGION_TAG}[ \t]*\r?\n".encode()


def sentence_marks(head: str) -> str | None:
    """How the start of a file marks its sentences: by `tags`, by `blank lines`, or not at all."""
    if re.search(rf"(?im)^[ \t]*</?(?:{_SENTENCES})[ />]", head):
        return "tags"
    return "blank lines" if re.search(r"[^>\s][ \t]*\n[ \t]*\n\s*+[^<]", head) else None


def looks_vertical(head: str) -> bool:
    """Whether nearly every line is a lone token, or a row without spaces."""
    lines = [line for line in map(str.strip, head.split("\n")) if line and line[0] not in "#<"]
    narrow = sum(map(bool, map(_ROW.fullmatch, lines)))
    return len(lines) >= _LINES_TO_JUDGE and narrow > 0.9 * len(lines)


def read_vertical(
    data: bytes, names: Sequence[str] | None, blank_ends: bool, forms: bool, documents: bool
) -> Tokens:
    lines = Lines.of(data)
    doubtful = np.flatnonzero(_MAY_BE_NO_TOKEN[lines.text.bytes[lines.starts()]])
    written = lines[doubtful].whole().str.strip_chars(" \t\ufeff")
    ends = written.str.contains(f"^(?:{_REGION_TAG}{'|' * blank_ends})$").to_numpy()
    is_word = np.ones(len(lines), bool)
    is_word[doubtful] = ~(ends | written.str.contains(f"^(?:{_ANY_TAG})?$").to_numpy())
    places = np.flatnonzero(is_word)
    words = lines[places]
    if names is None:
        _refuse_unnamed(words)
        names = ("word",)
    words.refuse(
        words.widths < len(names),
        lambda row: (
            f"expected {len(names)} columns ({', '.join(names)}) with tabs between them, but "
            f"found {words.widths[row]}. Complete the line, or correct `columns`."
        ),
    )
    bounds = sentence_bounds(np.searchsorted(places, doubtful[ends]), len(places))
    tokens = read_columns(words, names, bounds, forms=forms, decode=markup.all_decoded)
    if documents:
        return replace(tokens, documents=_documents(written, np.searchsorted(places, doubtful)))
    return tokens


def _documents(written: pl.Series, positions: Indices) -> tuple[DocumentStart, ...]:
    opening = written.str.contains(_DOCUMENT_TAG)
    marks = zip(positions[opening.to_numpy()].tolist(), written.filter(opening), strict=True)
    return tuple(DocumentStart(position, *markup.element_of(tag)) for position, tag in marks)


def _refuse_unnamed(words: Lines) -> None:
    wide = words[words.widths > 1]
    wide = wide[wide.whole().str.contains(r"\t\s*\S").to_numpy()]
    if len(wide):
        shown = wide[np.arange(min(len(wide), 3))].whole().str.replace_all("\t", "  |  ")
        raise BadLine(
            wide.starts()[0],
            "this file has several columns:\n"
            + "".join(f"    {line[:100]}\n" for line in shown)
            + 'Name them in order, as in --columns word,pos,lemma or `columns = ["word", "pos", '
            '"lemma"]`.',
        )
