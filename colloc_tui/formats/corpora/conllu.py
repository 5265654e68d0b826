"""CoNLL-U, the format of Universal Dependencies, with CoNLL-U Plus, CoNLL-X and CoNLL-2009."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from colloc_tui.formats.corpora import columns
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask, contains
from colloc_tui.formats.corpora.columns import Lines, Names
from colloc_tui.formats.corpora.tokens import DocumentStart, Tokens, sentence_bounds

CUT = rb"\n[ \t]*\r?\n"
COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
CONLL_X = (*COLUMNS[:8], "phead", "pdeprel")
CONLL_2009 = (
    *("id", "form", "lemma", "plemma", "pos", "ppos", "feat", "pfeat"),
    *("head", "phead", "deprel", "pdeprel"),
)
_DECLARATION = re.compile(r"^[ \t\ufeff]*#[ \t]*global\.columns[ \t]*=(.*)", re.MULTILINE)
_RANGE_OR_EMPTY_NODE = r"^\s*\d+[-.]\d+\s*$"
_NEWDOC = r"^#\s*newdoc(?:[\s_]+|$)"
_NOT_OF_DOCUMENTS = re.compile(r"sent_id|text|newpar(?:[\s_].*)?|global\..*|")


def declaration(text: str) -> Names | None:
    """The columns that `# global.columns` names."""
    found = _DECLARATION.search(text) if "global.columns" in text else None
    return tuple(found[1].lower().split()) if found else None


def read_conllu(
    data: bytes, names: Sequence[str], declared: Names | None, forms: bool, documents: bool
) -> Tokens:
    every = Lines.of(data)
    is_comment = _comments(every, names)
    lines = every[~is_comment] if is_comment.any() else every
    if names[0] == "id":
        first = lines.field(0)
        blank = _blank(lines, first)
    else:
        blank = contains(lines.whole(), "^[\\s\ufeff]*(# .*)?$")
    for others in (every[np.flatnonzero(is_comment)], lines[np.flatnonzero(blank)]):
        columns.refuse_other_columns(_may_declare(others), declaration, declared or names)
    lines.refuse(
        ~blank & (lines.widths < len(names)),
        lambda row: (
            f"expected {len(names)} columns with tabs between them, but found "
            f"{lines.widths[row]}. Complete the line, or name the file's `columns`."
        ),
    )
    words, ids = np.flatnonzero(~blank), None
    if names[0] == "id":
        words = np.flatnonzero(~blank & ~first.matches(_RANGE_OR_EMPTY_NODE))
        ids = columns.numbers(first)[words]
    elif "id" in names:
        field = lines[words].field(names.index("id"))
        is_word = ~field.matches(_RANGE_OR_EMPTY_NODE)
        words, ids = words[is_word], columns.numbers(field)[is_word]
    opens = np.zeros(len(words) + 1, bool)
    opens[np.searchsorted(words, np.flatnonzero(blank))] = True
    if ids is not None:
        # Joining files can lose the blank line before a first word.
        opens[:-1] |= ids == 1
    bounds = sentence_bounds(np.flatnonzero(opens), len(words))
    tokens = columns.read_columns(lines[words], names, bounds, forms=forms, ids=ids)
    if documents and b"newdoc" in data:
        word_lines = np.flatnonzero(~is_comment)[words]
        return replace(tokens, documents=tuple(_documents(every, word_lines)))
    return tokens


def _comments(lines: Lines, names: Sequence[str]) -> Mask:
    starts = lines.starts()
    is_comment: Mask = lines.text.bytes[starts] == ord("#")
    if names[0] != "id":
        # A line may then open with a word such as `#tea`.
        spaced = lines.text.bytes.take(starts + 1, mode="clip") == ord(" ")
        is_comment &= spaced | (lines.widths < len(names))
    return is_comment


def _blank(lines: Lines, ids: Coded) -> Mask:
    """Also indented comments, and the `<s>` lines that some treebanks have between sentences."""
    blank = ids.matches("^[\\s\ufeff]*(#.*|</?s[ >].*)?$")
    unusual = lines[blank & (lines.widths > 1)]
    unusual.refuse(
        ~contains(unusual.whole(), "^[\\s\ufeff]*([#<]|$)"),
        lambda _: "this word has no ID. Number the words of each sentence from 1.",
    )
    return blank


def _may_declare(lines: Lines) -> Lines:
    """The lines with a `g` where `#global` or `# global` has it, also after a byte order mark."""
    early = lines.text.bytes.take(np.add.outer(lines.starts(), [1, 2, 5]), mode="clip")
    return lines[(early == ord("g")).any(axis=1)]


def _documents(lines: Lines, words: Indices) -> Iterator[DocumentStart]:
    """`words` are the numbers of the lines that hold a token."""
    others = np.delete(np.arange(len(lines)), words)
    written = lines[others].whole().str.strip_chars(" \t\ufeff")
    is_comment = written.str.starts_with("#")
    rows, comments = others[is_comment.to_numpy()], written.filter(is_comment)
    blocks = sentence_bounds(np.flatnonzero(np.diff(rows) > 1) + 1, len(rows))
    marks = np.flatnonzero(contains(comments, _NEWDOC))
    for block in np.unique(np.searchsorted(blocks, marks, "right") - 1).tolist():
        start, stop = blocks[block : block + 2].tolist()
        position = int(np.searchsorted(words, rows[start]))
        for attributes in _attributes(comments[start:stop].to_list()):
            yield DocumentStart(position, "newdoc", attributes)


def _attributes(comments: list[str]) -> list[dict[str, str]]:
    """The attributes of each document that one block of comments opens. Several may be empty."""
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
