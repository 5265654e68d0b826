"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from colloc_tui.formats.corpora.coding import Indices
from colloc_tui.formats.corpora.columns import Lines, numbers, read_columns
from colloc_tui.formats.corpora.tokens import DocumentStart, Tokens, sentence_bounds

CUT = rb"\n[ \t]*\r?\n"
COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_RANGE_OR_EMPTY_NODE = r"^\s*\d+[-.]\d+\s*$"
_NEWDOC = r"^#\s*newdoc(?:[\s_]+|$)"
_NOT_OF_DOCUMENTS = re.compile(r"sent_id|text|newpar(?:[\s_].*)?|global\..*|")


def read_conllu(data: bytes, names: Sequence[str], forms: bool, documents: bool) -> Tokens:
    every = Lines.of(data)
    uncommented = every.text.bytes[every.starts()] != ord("#")
    lines = every[uncommented]
    first = lines.field(0)
    blank = first.matches("^[\\s\ufeff]*(#.*)?$")
    unusual = lines[blank & (lines.widths > 1)]
    unusual.refuse(
        ~unusual.whole().str.contains("^[\\s\ufeff]*(#|$)").to_numpy(),
        lambda _: "this word has no ID. Number the words of each sentence from 1.",
    )
    lines.refuse(
        ~blank & (lines.widths < len(names)),
        lambda row: (
            f"expected {len(names)} columns with tabs between them, but found "
            f"{lines.widths[row]}. Complete the line, or name the file's `columns`."
        ),
    )
    words = np.flatnonzero(~blank & ~first.matches(_RANGE_OR_EMPTY_NODE))
    ids = numbers(first)[words]
    opens = np.zeros(len(words) + 1, bool)
    opens[np.searchsorted(words, np.flatnonzero(blank))] = True
    # Joining files can lose the blank line before a first word.
    opens[:-1] |= ids == 1
    bounds = sentence_bounds(np.flatnonzero(opens), len(words))
    tokens = read_columns(lines[words], names, bounds, forms=forms, ids=ids)
    if documents and b"newdoc" in data:
        places = np.flatnonzero(uncommented)[words]
        return replace(tokens, documents=tuple(_documents(every, places)))
    return tokens


def _documents(lines: Lines, words: Indices) -> Iterator[DocumentStart]:
    """`words` are the numbers of the lines that hold a token."""
    others = np.delete(np.arange(len(lines)), words)
    written = lines[others].whole().str.strip_chars(" \t\ufeff")
    is_comment = written.str.starts_with("#")
    rows, comments = others[is_comment.to_numpy()], written.filter(is_comment)
    blocks = sentence_bounds(np.flatnonzero(np.diff(rows) > 1) + 1, len(rows))
    marks = np.flatnonzero(comments.str.contains(_NEWDOC).to_numpy())
    for block in np.unique(np.searchsorted(blocks, marks, "right") - 1).tolist():
        start, stop = blocks[block : block + 2].tolist()
        position = int(np.searchsorted(words, rows[start]))
        for attributes in _attributes(comments[start:stop].to_list()):
            yield DocumentStart(position, "newdoc", attributes)


def _attributes(comments: list[str]) -> list[dict[str, str]]:
    """Of each document that a block of comments opens. All but the last of them hold no words."""
    documents: list[dict[str, str]] = [{}]
    opened = False
    for comment in comments:
        mark = re.match(_NEWDOC, comment)
        key, equals, value = map(str.strip, comment[mark.end() if mark else 1 :].partition("="))
        # `# newdoc title = …` adds to the document that `# newdoc id = …` has opened.
        if mark and key in ("", "id"):
            if opened:
                documents.append({})
            opened, key = True, "id"
        if equals and not _NOT_OF_DOCUMENTS.fullmatch(key):
            documents[-1][key.removeprefix("meta::")] = value
    return documents
