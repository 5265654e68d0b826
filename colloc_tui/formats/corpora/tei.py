"""Streaming TEI and BNC XML: its entities, its documents, and what is no part of its text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from html.entities import html5
from pathlib import Path
from typing import IO, NoReturn, Self
from xml.parsers import expat

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.xml_files import encoding_of
from colloc_tui.formats.corpora.xml_limits import XmlLimits
from colloc_tui.formats.text import open_text

LONGEST_HELD = 64 << 20  # characters of XML in one sentence, word or paragraph

Attributes = dict[str, str]

SENTENCES = frozenset({"s", "sentence"})
_TEXTS = frozenset({"text", "wtext", "stext"})
_WRAPPERS = frozenset({"TEI", "TEI.2", "bncDoc"})
_MODES = {"wtext": "written", "stext": "spoken"}
_ALTERNATIVES = frozenset({"choice", "app"})
_NO_TEXT = re.compile(
    "teiHeader|header|standOff|facsimile|sourceDoc|note|fw|del|desc|figDesc|interpGrp|spanGrp"
)
_BLOCK = re.compile(
    r"p|ab|head|div\d?|u|sp|speaker|stage|lg|list|item|row|cell|front|body|back|paragraph"
    "|opener|closer|trailer|byline|dateline|salute|signed|titlePart|docAuthor|docImprint"
)
_ENTITY = re.compile(r"&(\w{1,32});")
_UNFINISHED = re.compile(r"&\w*\Z")
_DECLARED = re.compile(r"<!ENTITY\s+(\w+)")
_CHUNK = 1 << 16


class XmlAsText:
    """Reads like a text file. Subclasses say what elements and text turn into."""

    def __init__(self, path: Path, source: IO[str]) -> None:
        self._path, self._source = path, source
        self._out: list[str] = []
        self._ready = ""
        self._ended = False
        self._unfinished = ""  # what may be the start of an entity
        self._declared = {"amp", "lt", "gt", "quot", "apos"}
        self._pieces: list[str] = []  # text that is not written yet
        self._held = 0  # characters read since anything was written
        self._taken = 0  # counts words and pieces of text, to tell if a reading gave any
        self._depth = 0
        self._skipped_from = 0  # the depth of the element that is being skipped
        self._choices: list[tuple[int, int]] = []  # the depth, and `_taken` at the start
        self._inherited: list[Attributes] = [{}]
        self._joins = False  # within a word that <lb break="no"/> divides
        self._names: dict[str, tuple[str, bool, bool]] = {}
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.CharacterDataHandler = self._characters
        parser.SkippedEntityHandler = self._undeclared
        parser.ExternalEntityRefHandler = self._external
        self._limits = XmlLimits(parser, self._refuse)

    @classmethod
    @contextmanager
    def open(cls, path: Path, encoding: str | None) -> Iterator[Self]:
        with open_text(path, encoding_of(path, encoding)) as source:
            yield cls(path, source)

    def fileno(self) -> int:
        return self._source.fileno()

    def read(self, size: int) -> str:
        parts, length = [self._ready], len(self._ready)
        while length < size and not self._ended:
            parts.append(self._convert_more())
            length += len(parts[-1])
        text = "".join(parts)
        self._ready = text[size:]
        return text[:size]

    def _convert_more(self) -> str:
        chunk = self._next_chunk()
        self._limits.before(chunk)
        try:
            self._parser.Parse(chunk, self._ended)
        except expat.ExpatError as error:
            fault = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
            raise InputError.at(self._path, error.lineno, f"{fault} Correct it.") from None
        self._limits.after(self._depth)
        if self._ended:
            self._end_block()
        grown = self._held + len(chunk) + self._limits.added
        self._held = grown if self._has_unwritten() and not self._out else 0
        if self._held > LONGEST_HELD:
            self._refuse(f"this sentence is longer than {LONGEST_HELD >> 20} MB. Divide it.")
        text = "".join(self._out)
        self._out.clear()
        return text

    def _next_chunk(self) -> str:
        """With HTML's entities as numbers. Old files take them from a DTD, which is never read."""
        more = self._source.read(_CHUNK)
        self._ended = not more
        chunk = self._unfinished + more
        cut = _UNFINISHED.search(chunk, max(len(chunk) - 40, 0)) if more else None
        chunk, self._unfinished = (chunk[: cut.start()], cut[0]) if cut else (chunk, "")
        self._declared.update(_DECLARED.findall(chunk))
        return _ENTITY.sub(self._as_numbers, chunk)

    def _as_numbers(self, entity: re.Match[str]) -> str:
        characters = None if entity[1] in self._declared else html5.get(f"{entity[1]};")
        return "".join(f"&#{ord(each)};" for each in characters) if characters else entity[0]

    def _refuse(self, message: str) -> NoReturn:
        raise InputError.at(self._path, self._parser.CurrentLineNumber, message)

    def _undeclared(self, name: str, is_parameter: bool) -> None:
        if not is_parameter and not self._skipped_from:
            self._refuse(f"&{name}; is declared in another file. Write the character itself.")

    def _external(self, _: str | None, __: str | None, file: str | None, ___: str | None) -> int:
        if not self._skipped_from:
            self._refuse(f"this includes '{file}', which is never opened. Name that file instead.")
        return 1

    def _describe(self, written: str) -> tuple[str, bool, bool]:
        """An element's name without its prefix, and whether it is skipped, or is a block."""
        name = written.rpartition(":")[2]
        self._names[written] = name, bool(_NO_TEXT.fullmatch(name)), bool(_BLOCK.fullmatch(name))
        return self._names[written]

    def _open(self, written: str, attributes: Attributes) -> None:
        self._depth += 1
        if self._skipped_from:
            return
        name, is_skipped, is_block = self._names.get(written) or self._describe(written)
        if is_skipped or (self._choices and self._is_second_reading()):
            self._skipped_from = self._depth
        elif is_block:
            self._end_block()
        elif name in _ALTERNATIVES:
            self._choices.append((self._depth, self._taken))
        elif name in _TEXTS or name in _WRAPPERS:
            self._open_document(name, attributes)
        elif attributes.get("break") == "no":
            self._joins = True
            while self._pieces and not self._pieces[-1].strip():
                self._pieces.pop()
            self._pieces[-1:] = map(str.rstrip, self._pieces[-1:])
        else:
            self._start(name, attributes)

    def _close(self, written: str) -> None:
        self._depth -= 1
        if self._skipped_from:
            if self._depth < self._skipped_from:
                self._skipped_from = 0
            return
        name, _, is_block = self._names[written]
        if is_block:
            self._end_block()
        elif name in _ALTERNATIVES:
            self._choices.pop()
        elif name in _TEXTS or name in _WRAPPERS:
            self._end_block()
            self._inherited.pop()
        else:
            self._end(name)

    def _characters(self, text: str) -> None:
        if self._skipped_from or (self._choices and self._choices[-1][0] == self._depth):
            return
        if self._joins:
            text = text.lstrip()
            self._joins = not text
        self._text(text)

    def _is_second_reading(self) -> bool:
        depth, taken = self._choices[-1]
        return self._depth == depth + 1 and self._taken > taken

    def _open_document(self, name: str, attributes: Attributes) -> None:
        own = {
            key.removeprefix("xml:"): " ".join(value.split())
            for key, value in attributes.items()
            if not key.startswith(("xmlns", "xsi:"))
        }
        if name in _MODES:
            own["mode"] = _MODES[name]
        self._inherited.append(self._inherited[-1] | own)
        if name in _TEXTS:
            self._end_block()
            listed = (f' {key}="{escape(value)}"' for key, value in self._inherited[-1].items())
            self._document(f"<text{''.join(listed)}>")

    def _has_unwritten(self) -> bool:
        return bool(self._pieces)

    def _start(self, name: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def _end(self, name: str) -> None:
        raise NotImplementedError

    def _text(self, text: str) -> None:
        raise NotImplementedError

    def _end_block(self) -> None:
        raise NotImplementedError

    def _document(self, tag: str) -> None:
        raise NotImplementedError
