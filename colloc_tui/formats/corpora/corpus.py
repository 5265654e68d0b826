"""A corpus: its files, and how they are to be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import conllu, ngrams, vertical
from colloc_tui.formats.corpora.columns import columns_of
from colloc_tui.formats.corpora.files import FORMATS, common_format, find_files, format_of
from colloc_tui.formats.corpora.shards import Cutter, Piece, Shard
from colloc_tui.formats.corpora.text_layout import TextLayout, find_layout
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.text import open_text

_OTHER_NAMES = {
    "conll": "conllu",
    "conll-u": "conllu",
    "vrt": "vertical",
    "vert": "vertical",
    "txt": "text",
    "plain": "text",
    "google": "ngrams",
    "web1t5": "ngrams",
}
_CHECKED_FILES = 32
_CHECKED_CHARACTERS = 1 << 16


@dataclass(frozen=True)
class Corpus:
    files: tuple[Path, ...]
    format: str
    columns: tuple[str, ...] | None = None
    text_layout: TextLayout = TextLayout()  # noqa: RUF009, as it is frozen
    encoding: str | None = None
    lexical_tags: tuple[str, ...] | None = None
    sentence_marks: str | None = None  # of vertical files
    notes: tuple[str, ...] = ()  # whatever bears on figures, such as files that were left out

    def cutter(self, size: int) -> Cutter:
        """Cuts the corpus into shards of about `size` bytes."""
        if self.format == "vertical":
            blank = b"|" + conllu.CUT if self.sentence_marks == "blank lines" else b""
            return Cutter(vertical.CUT + blank, b"\n</text>\n", self.encoding, size)
        if self.format == "conllu":
            return Cutter(conllu.CUT, b"\n\n", self.encoding, size)
        if self.format == "text":
            return Cutter(self.text_layout.cut, self.text_layout.joint, self.encoding, size)
        return Cutter(b"\n", b"\n", self.encoding, size)

    def tokens(self, data: bytes, *, forms: bool = False, documents: bool = False) -> Tokens:
        """Parses a block of any format but n-grams."""
        if self.format == "conllu":
            return conllu.read_conllu(data, self.columns or conllu.COLUMNS, forms, documents)
        if self.format == "vertical":
            blank_ends = self.sentence_marks == "blank lines"
            return vertical.read_vertical(data, self.columns, blank_ends, forms, documents)
        return self.text_layout.tokens(data)

    def samples(self) -> Iterator[Tokens]:
        """The starts of some of the files, parsed. N-grams have none."""
        if self.format != "ngrams":
            cutter = self.cutter(_CHECKED_CHARACTERS)
            for path in _checked(self.files):
                yield cutter.parse(_start(cutter, path, _head(path, self.encoding)), self.tokens)

    def facts(self) -> list[Fact]:
        """How the files are read, for `check`."""
        layout = self.text_layout.describe() if self.format == "text" else self.format
        columns = [Fact(f"column {n}", name) for n, name in enumerate(self.columns or (), 1)]
        return [Fact("layout", layout), *columns]


def is_corpus(path: Path) -> bool:
    """Judges by the name alone, so a `.txt` file may still be a table."""
    return path.is_dir() or format_of(path) is not None


def open_corpus(
    patterns: Sequence[str],
    base: Path,
    *,
    format: str | None = None,
    columns: Sequence[str] | None = None,
    tokenize: bool | None = None,
    tagged: bool | None = None,
    language: str | None = None,
    encoding: str | None = None,
    lexical_tags: Sequence[str] | None = None,
) -> Corpus:
    """Expands files, globs and folders, and tries the start of the files."""
    if format is not None:
        format = _OTHER_NAMES.get(format.lower(), format.lower())
        if format not in FORMATS:
            raise InputError.unknown("corpus format", format, FORMATS)
    files = find_files(patterns, base, format)
    if not format and columns and {format_of(path) for path in files} <= {"text", None}:
        format = "vertical"
    corpus = Corpus(
        files,
        format or common_format(files),
        tuple(name.strip().lower() for name in columns) if columns else None,
        TextLayout(),
        encoding,
        tuple(lexical_tags) if lexical_tags else None,
    )
    _check_options(corpus, tokenize)
    heads = {path: _head(path, encoding) for path in _checked(files)}
    if corpus.format == "text":
        corpus = replace(corpus, text_layout=find_layout(heads, tokenize, tagged, language))
    if corpus.format == "vertical":
        marks = {vertical.sentence_marks(head) for head in heads.values()}
        found = (mark for mark in ("tags", "blank lines") if mark in marks)
        corpus = replace(corpus, sentence_marks=next(found, None))
    for path, head in heads.items():
        if not format and corpus.format == "text" and vertical.looks_vertical(head):
            raise InputError.at(
                path,
                None,
                "this seems to have a token per line, not a sentence. Name its columns, as in "
                '--columns word,pos,lemma, or set `format` (--corpus-format) to "vertical", '
                '"conllu" or "text".',
            )
        _check_head(corpus, path, head)
    return corpus


def _check_options(corpus: Corpus, tokenize: bool | None) -> None:
    fault = None
    names = corpus.columns
    if tokenize and corpus.format != "text":
        fault = f"`tokenize` is for plain text, and this is {corpus.format}. Leave it out."
    elif names and corpus.format not in ("vertical", "conllu"):
        fault = '`columns` is for a token per line. Leave it out, or set `format = "vertical"`.'
    elif names and not (columns_of("form", names) or columns_of("lemma", names)):
        fault = f"`columns` ({', '.join(names)}) must include `word` or `lemma`."
    elif names and corpus.format == "conllu" and names[0] != "id":
        fault = 'CoNLL `columns` start with `id`. For others, set `format = "vertical"`.'
    if fault:
        raise InputError.at(corpus.files[0], None, fault)


def _checked(files: Sequence[Path]) -> Sequence[Path]:
    return files[:: -(-len(files) // _CHECKED_FILES)]


def _head(path: Path, encoding: str | None) -> str:
    if not path.is_file():
        raise InputError.at(path, None, "a corpus cannot come from a pipe. Save it to a file.")
    with open_text(path, encoding) as text:
        return text.read(_CHECKED_CHARACTERS)


def _check_head(corpus: Corpus, path: Path, head: str) -> None:
    cutter = corpus.cutter(_CHECKED_CHARACTERS)
    parse = ngrams.read_ngrams if corpus.format == "ngrams" else corpus.tokens
    cutter.parse(_start(cutter, path, head), parse)


def _start(cutter: Cutter, path: Path, head: str) -> Shard:
    data = head.encode()
    if len(head) == _CHECKED_CHARACTERS:
        data = cutter.whole_sentences(data)
    return (Piece(path, len(data), 0, data=data, first_line=1),)
