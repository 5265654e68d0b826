"""A corpus: its files, and how they are to be read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from colloc_tui.formats.corpora import (
    conllu,
    tei_prose,
    tei_tokens,
    vertical,
)
from colloc_tui.formats.corpora.columns import Names, columns_of
from colloc_tui.formats.corpora.files import some_of
from colloc_tui.formats.corpora.left_out import Files
from colloc_tui.formats.corpora.shards import Cutter, Parsed, Piece
from colloc_tui.formats.corpora.text_layout import TextLayout
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.text import open_text

CHECKED_CHARACTERS = 1 << 16  # at the start of a file


@dataclass(frozen=True)
class Corpus:
    """XML is read as a vertical file if it has `columns`, and otherwise by its `text_layout`."""

    files: tuple[Path, ...]
    format: str
    columns: Names | None = None
    text_layout: TextLayout = TextLayout()  # noqa: RUF009, as it is frozen
    encoding: str | None = None
    lexical_tags: tuple[str, ...] | None = None
    sentence_marks: str | None = None  # of vertical files and XML
    notes: tuple[str, ...] = ()  # whatever bears on figures, such as files that were left out
    declared: Names | None = None  # the columns as the files name them
    final_tags: Names = ()  # parts of speech that end a sentence

    @property
    def is_vertical(self) -> bool:
        return self.format == "vertical" or (self.format == "xml" and bool(self.columns))

    def cutter(self, size: int) -> Cutter:
        """Cuts the corpus into shards of about `size` bytes."""
        if self.is_vertical:
            opener = tei_tokens.AsVertical.open if self.format == "xml" else open_text
            return Cutter(self._vertical().cut, vertical.JOINT, self.encoding, size, opener)
        if self.format == "conllu":
            return Cutter(conllu.CUT, b"\n\n", self.encoding, size)
        if self.format == "xml":
            return Cutter(b"\n\n", b"\n\n", self.encoding, size, tei_prose.AsProse.open)
        if self.format == "text":
            return Cutter(self.text_layout.cut, self.text_layout.joint, self.encoding, size)
        return Cutter(b"\n", b"\n", self.encoding, size)

    def tokens(self, data: bytes, *, forms: bool = False, documents: bool = False) -> Tokens:
        """Parses a block of any format but n-grams."""
        if self.format == "conllu":
            names = self.columns or conllu.COLUMNS
            return conllu.read_conllu(data, names, self.declared, forms, documents)
        if self.is_vertical:
            return vertical.read_vertical(data, self._vertical(), forms, documents)
        if self.format == "xml":
            return tei_prose.read_prose(data, self.text_layout.tokens, documents)
        return self.text_layout.tokens(data)

    def samples(self) -> Iterator[Tokens]:
        """The starts of some of the files, parsed. N-grams have none."""
        if self.format != "ngrams":
            for path, start in self.starts().items():
                yield self.parse_start(path, start, self.tokens)

    def starts(self) -> dict[Path, str]:
        """The starts of some of the files, as the corpus's reader takes them."""
        starts = {}
        for path in some_of(self.files):
            with self.cutter(CHECKED_CHARACTERS).open(path, self.encoding) as text:
                starts[path] = text.read(CHECKED_CHARACTERS)
        return starts

    def parse_start(self, path: Path, start: str, parse: Callable[[bytes], Parsed]) -> Parsed:
        data, cutter = start.encode(), self.cutter(CHECKED_CHARACTERS)
        if len(start) == CHECKED_CHARACTERS:
            # A sentence may be cut short only if it has no heads, which could point beyond the cut.
            is_unparsed = self.format == "vertical" and not columns_of("head", self.columns or ())
            if is_unparsed or (self.format == "xml" and self.sentence_marks != "tags"):
                data = data[: data.rfind(b"\n") + 1]
            else:
                data = cutter.whole_sentences(data)
        return cutter.parse((Piece(path, len(data), 0, data=data, first_line=1),), parse)

    def facts(self) -> list[Fact]:
        """How the files are read, for `check`."""
        facts = [Fact("layout", self._describe())]
        if self.format != "xml":
            facts += [Fact(f"column {n}", name) for n, name in enumerate(self.columns or (), 1)]
        if self.is_vertical:
            facts.append(Fact("sentences", self._describe_sentences()))
        return facts + (self.files.facts() if isinstance(self.files, Files) else [])

    def _vertical(self) -> vertical.Layout:
        blank_ends = self.sentence_marks == "blank lines"
        return vertical.Layout(self.columns, self.declared, blank_ends, self.final_tags)

    def _describe(self) -> str:
        if self.format == "text":
            return self.text_layout.describe()
        if self.format == "xml":
            return f"xml, {'<w> tokens' if self.columns else self.text_layout.describe()}"
        if self.declared and self.columns == self.declared:
            return f"{self.format}, with the columns that the files declare"
        known = {conllu.CONLL_X: "CoNLL-X", conllu.CONLL_2009: "CoNLL-2009"}
        return known.get(self.columns or (), self.format)

    def _describe_sentences(self) -> str:
        marks = {"tags": ["XML tags"], "blank lines": ["blank lines"]}
        ends = marks.get(self.sentence_marks or "", []) + [f"the tag {t}" for t in self.final_tags]
        return f"end at {' and '.join(ends)}" if ends else "not marked"
