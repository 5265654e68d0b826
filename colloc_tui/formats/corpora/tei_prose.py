"""TEI without tokens, as paragraphs of prose."""

import re
from collections.abc import Callable
from dataclasses import replace

from colloc_tui.formats.corpora.markup import element_of
from colloc_tui.formats.corpora.tei import SENTENCES, Attributes, XmlAsText
from colloc_tui.formats.corpora.tokens import DocumentStart, Tokens

# XML cannot hold this character, so it can set a document's tag apart from prose.
_MARK = "\x01"
_MARKED = re.compile(f"{_MARK}([^\n]*)".encode())


class AsProse(XmlAsText):
    """Paragraphs with blank lines between them."""

    def _start(self, name: str, attributes: Attributes) -> None:
        if name in SENTENCES:
            self._end_block()
        elif name in ("lb", "l"):
            self._pieces.append("\n")

    def _end(self, name: str) -> None:
        if name in SENTENCES:
            self._end_block()

    def _text(self, text: str) -> None:
        self._pieces.append(text)
        if text.strip():
            self._taken += 1

    def _end_block(self) -> None:
        lines = map(str.strip, "".join(self._pieces).split("\n"))
        if paragraph := "\n".join(filter(None, lines)):
            self._out.append(f"{paragraph}\n\n")
        self._pieces.clear()

    def _document(self, tag: str) -> None:
        self._out.append(f"{_MARK}{tag}\n\n")


def read_prose(data: bytes, parse: Callable[[bytes], Tokens], documents: bool) -> Tokens:
    """Parses what `AsProse` gives."""
    tokens = parse(_MARKED.sub(b"", data))
    if not documents:
        return tokens
    parts = _MARKED.split(data)
    position, starts = 0, []
    for before, tag in zip(parts[::2], parts[1::2], strict=False):
        if before.strip():
            position += len(parse(before).units.codes)
        starts.append(DocumentStart(position, *element_of(tag.decode())))
    return replace(tokens, documents=tuple(starts))
