"""TEI and BNC XML that marks its tokens, as the lines of a vertical file."""

import operator
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import IO

from colloc_tui.formats.corpora.tei import SENTENCES, Attributes, XmlAsText

COLUMNS = ("word", "lemma", "pos", "head", "deprel")

_TOKENS = frozenset({"w", "c", "pc", "mw"})
_TAG_ATTRIBUTES = ("upos", "pos", "tag", "ctag", "msd", "ana", "type")
_UPOS = re.compile(r"U[Pp]os[Tt]ag=(\w+)")


@dataclass(slots=True)
class _Token:
    attributes: Attributes
    start: int  # of its text, among the pieces that are held
    is_group: bool = False
    parts: list[tuple[str, Attributes]] = field(default_factory=list)


class AsVertical(XmlAsText):
    """A line of `COLUMNS` for each token. It counts the characters inside tokens and outside."""

    def __init__(self, path: Path, source: IO[str]) -> None:
        super().__init__(path, source)
        self.inside = self.outside = 0
        self._tokens: list[_Token] = []
        self._sentences = 0
        self._rows: list[str] = []
        self._numbers: dict[str, int] = {}  # of the sentence's words, by their xml:id
        self._links: list[tuple[str, str, str]] = []
        self._in_parse = False

    def start(self, size: int) -> str:
        """Like `read`, but it gives up on a file that has hardly any tokens."""
        text = ""
        while len(text) < size and self.outside < size and not self._ended:
            text += self._convert_more()
        return text

    def _has_unwritten(self) -> bool:
        return bool(self._pieces or self._rows or self._links)

    def _start(self, name: str, attributes: Attributes) -> None:
        if name == "w" or (name in _TOKENS and (not self._tokens or self._tokens[-1].is_group)):
            self._tokens.append(_Token(attributes, len(self._pieces), name == "mw"))
        elif name in _TOKENS:
            self._tokens.append(_Token({}, -1))  # letters or a hyphen within a word
        elif name in SENTENCES:
            self._end_block()
            self._sentences += 1
        elif name == "linkGrp":
            self._in_parse = attributes.get("targFunc") == "head argument"
            self._in_parse &= "syn" in attributes.get("type", "").lower()
        elif name == "link" and self._in_parse and self._sentences:
            head, _, dependent = attributes.get("target", "").replace("#", "").partition(" ")
            relation = attributes.get("ana", "_").rpartition(":")[2].lstrip("#")
            # An XML name cannot hold the colon of `nsubj:pass`, so ParlaMint writes `nsubj_pass`.
            self._links.append((head, dependent.strip(), _cell(relation).replace("_", ":")))

    def _end(self, name: str) -> None:
        if name in _TOKENS:
            self._end_token()
        elif name in SENTENCES:
            self._sentences -= 1
            if not self._sentences:
                self._write_rows()
                self._out.append("</s>\n")
        elif name == "linkGrp":
            self._in_parse = False

    def _text(self, text: str) -> None:
        if self._tokens:
            self._pieces.append(text)
            self._taken += 1
        else:
            self.outside += len(text.strip())

    def _end_token(self) -> None:
        token = self._tokens.pop()
        if token.start < 0:
            return
        attributes = token.attributes
        form = "".join(self._pieces[token.start :]).strip() or attributes.get("norm", "")
        # The parts of a contraction are words. Those of a compound with its own lemma are not.
        is_divided = token.parts and (token.is_group or "lemma" not in attributes)
        words = token.parts if is_divided else [(form, attributes)]
        if self._tokens:
            self._tokens[-1].parts += words
            return
        self._pieces.clear()
        for word, its in words:
            if word:
                self._add(word, its)
        if not self._sentences:
            self._write_rows()
            if attributes.get("unit") == "sentence":
                self._out.append("</s>\n")

    def _add(self, form: str, attributes: Attributes) -> None:
        lemma = attributes.get("lemma") or attributes.get("hw") or "_"
        self._rows.append(f"{_cell(form)}\t{_cell(lemma)}\t{_cell(_tag(attributes))}")
        if name := attributes.get("xml:id"):
            self._numbers[name] = len(self._rows)
        self._taken += 1
        self.inside += len(form)

    def _write_rows(self) -> None:
        arcs = ["\t_\t_\n"] * len(self._rows)
        for head, dependent, relation in self._links:
            if dependent in self._numbers:
                arcs[self._numbers[dependent] - 1] = f"\t{self._numbers.get(head, 0)}\t{relation}\n"
        self._out += map(operator.add, self._rows, arcs)
        self._rows, self._links, self._numbers = [], [], {}

    def _end_block(self) -> None:
        if not self._sentences:
            self._out.append("</p>\n")

    def _document(self, tag: str) -> None:
        if not self._sentences:
            self._out.append(f"{tag}\n")


def _tag(attributes: Attributes) -> str:
    if "c5" in attributes:
        return attributes["c5"]
    if upos := _UPOS.search(attributes.get("msd", "")):
        return upos[1]
    for name in _TAG_ATTRIBUTES:
        if tag := attributes.get(name):
            # `ana` points to one analysis or more.
            return tag.partition(" ")[0].lstrip("#") if name == "ana" else tag
    return "_"


def _cell(text: str) -> str:
    return text if text.isalnum() else escape(" ".join(text.split()), quote=False)
