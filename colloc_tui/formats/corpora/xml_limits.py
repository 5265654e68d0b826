"""Refusing XML that would fill the parser's memory: endless tags, nesting or entities."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NoReturn
from xml.parsers.expat import XMLParserType

from colloc_tui.formats import limits

_REFERENCE = re.compile(r"&([^\s&;#]+);")


class XmlLimits:
    """Call `before` and `after` around each chunk that the parser is given."""

    def __init__(self, parser: XMLParserType, refuse: Callable[[str], NoReturn]) -> None:
        self._parser, self._refuse = parser, refuse
        self._entities: dict[str, str] = {}
        self._lengths: dict[str, int] = {}
        self._chunk = ""
        self._position = self._stalled = 0
        self.added = 0  # characters, by the entities of the last chunk
        parser.EntityDeclHandler = self._declare
        parser.EndDoctypeDeclHandler = self._check_entities

    def before(self, chunk: str) -> None:
        self._chunk = chunk
        if self._lengths:
            self._check_chunk()

    def after(self, depth: int) -> None:
        # The parser holds a tag or a comment until it ends, and scans it anew with each chunk.
        position = self._parser.CurrentByteIndex
        self._stalled = self._stalled + len(self._chunk) if position == self._position else 0
        self._position = position
        if self._stalled > limits.XML_MARKUP:
            most = limits.XML_MARKUP // limits.MB
            self._refuse(f"this tag or comment is longer than {most} MB. Close it.")
        if depth > limits.XML_DEPTH:
            self._refuse(f"elements are nested over {limits.XML_DEPTH:,} deep here. Close them.")

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value and not is_parameter:
            self._entities[name] = value

    def _check_entities(self) -> None:
        try:
            for name in self._entities:
                self._length(name)
        except RecursionError:
            self._refuse("its entities hold each other without end. Write the text itself.")
        self._check_chunk()

    def _length(self, name: str) -> int:
        if name not in self._lengths:
            value = self._entities.get(name, "")
            self._lengths[name] = len(value) + sum(map(self._length, _REFERENCE.findall(value)))
        return self._lengths[name]

    def _check_chunk(self) -> None:
        uses = Counter(_REFERENCE.findall(self._chunk))
        self.added = sum(self._lengths.get(name, 0) * times for name, times in uses.items())
        if self.added > limits.XML_ENTITIES:
            most = limits.XML_ENTITIES // limits.MB
            self._refuse(f"entities here stand for over {most} MB of text, the limit. Remove them.")
