"""A corpus: its files, and how they are to be read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import (
    conllu,
    layouts,
    ngrams,
    tei_prose,
    tei_tokens,
    vertical,
    xml_files,
)
from colloc_tui.formats.corpora.columns import Names, columns_of, same_roles
from colloc_tui.formats.corpora.files import FORMATS, common_format, find_files, format_of, some_of
from colloc_tui.formats.corpora.left_out import Files
from colloc_tui.formats.corpora.shards import Cutter, Parsed, Piece
from colloc_tui.formats.corpora.text_layout import TextLayout, find_layout
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.text import open_text
from colloc_tui.questions import Choice, Question

_ALIASES = {
    "conllu": ("conll", "conll-u", "cupt"),
    "xml": ("tei", "bnc"),
    "vertical": ("vrt", "vert"),
    "text": ("txt", "plain"),
    "ngrams": ("google", "web1t5"),
}
_BY_ALIAS = {alias: format for format in _ALIASES for alias in _ALIASES[format]}
_CHECKED_CHARACTERS = 1 << 16
_DECLARING_CHARACTERS = 1 << 10
_NOTED_SHARE = 0.01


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
            cutter = Cutter(self._vertical().cut, vertical.JOINT, self.encoding, size)
            return (
                replace(cutter, open=tei_tokens.AsVertical.open) if self.format == "xml" else cutter
            )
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
            for path, start in _starts(self).items():
                yield _parse_start(self, path, start, self.tokens)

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
        format = _BY_ALIAS.get(format.lower(), format.lower())
        if format not in FORMATS:
            raise InputError.unknown("corpus format", format, FORMATS)
    names = tuple(name.strip().rstrip("/").lower() for name in columns) if columns else None
    files = find_files(patterns, base, format, encoding)
    for path in files:
        if not path.is_file():
            raise InputError.at(path, None, "a corpus cannot come from a pipe. Save it to a file.")
    corpus = Corpus(
        files,
        format or _format(files, names, encoding),
        names,
        encoding=encoding,
        lexical_tags=tuple(lexical_tags) if lexical_tags else None,
    )
    _check_options(corpus, tokenize)
    if corpus.format == "xml":
        files, has_tokens = xml_files.with_text(files, encoding)
        corpus = replace(corpus, files=files)
        if has_tokens and not tokenize:
            corpus = _with_xml_tokens(corpus, is_sure=tokenize is False)
    starts = _starts(corpus)
    if corpus.format == "text":
        if not format:
            layouts.ask_if_vertical(starts)
        corpus = replace(corpus, text_layout=find_layout(starts, tokenize, tagged, language))
    elif corpus.format == "xml" and not corpus.columns:
        if tokenize is False:
            fault = "without <w> tokens, this is running prose. Leave out `tokenize = false`."
            raise InputError.at(files[0], None, fault)
        # No look at the text is needed: in XML, a line break is always a space.
        layout = find_layout({}, True, False, language)
        corpus = replace(corpus, text_layout=layout, sentence_marks="punctuation")
    elif corpus.format in ("conllu", "vertical"):
        corpus = _with_columns(corpus, starts)
    if corpus.is_vertical:
        marks, final_tags = vertical.sentence_ends(starts.values(), corpus.columns)
        corpus = replace(corpus, sentence_marks=marks, final_tags=final_tags)
    parse = ngrams.read_ngrams if corpus.format == "ngrams" else corpus.tokens
    for path, start in starts.items():
        _parse_start(corpus, path, start, parse)
    return replace(corpus, notes=(*files.notes(), *corpus.notes))


def _format(files: Sequence[Path], names: Names | None, encoding: str | None) -> str:
    by_name = set(map(format_of, files))
    # Files with a token per line often go by these names too.
    if by_name <= {"text", "xml", None}:
        with open_text(files[0], encoding or "latin-1") as text:
            start = text.read(_DECLARING_CHARACTERS)
        if conllu.declaration(start):
            return "conllu"
        if names or vertical.declaration(start):
            return "vertical"
    return common_format(files)


def _check_options(corpus: Corpus, tokenize: bool | None) -> None:
    fault = None
    names = corpus.columns
    if tokenize and corpus.format not in ("text", "xml"):
        fault = f"`tokenize` is for plain text, and this is {corpus.format}. Leave it out."
    elif names and corpus.format not in ("vertical", "conllu"):
        fault = '`columns` is for a token per line. Leave it out, or set `format = "vertical"`.'
    elif names and not _has_words(names):
        fault = f"`columns` ({', '.join(names)}) must include `word` or `lemma`."
    elif names and corpus.format == "conllu" and "id" not in names:
        fault = 'CoNLL `columns` include `id`. For others, set `format = "vertical"`.'
    if fault:
        raise InputError.at(corpus.files[0], None, fault)


def _has_words(names: Names) -> bool:
    return bool(columns_of("form", names) or columns_of("lemma", names))


def _with_columns(corpus: Corpus, starts: Mapping[Path, str]) -> Corpus:
    given = corpus.columns
    names, declared = layouts.find_columns(corpus.files, corpus.format, given, corpus.encoding)
    if names and not _has_words(names):
        fault = f"its columns ({', '.join(names)}) hold no `word` or `lemma`. Give `columns`."
        raise InputError.at(corpus.files[0], None, fault)
    if not names and corpus.format == "vertical":
        layouts.ask_if_unnamed(starts)
    if names == conllu.COLUMNS and not given and not declared:
        layouts.ask_if_unknown(starts)
        names = None
    notes = []
    if given and declared and not same_roles(given, declared):
        notes.append(f"`columns` overrides the files' own names: {', '.join(declared)}.")
    if corpus.format == "vertical" and vertical.has_several_lemmas(starts.values(), names or ()):
        notes.append("Some tokens have several lemmas, as in |a|b|. The first is counted.")
    return replace(corpus, columns=names, declared=declared, notes=tuple(notes))


def _with_xml_tokens(corpus: Corpus, is_sure: bool) -> Corpus:
    """An edition may mark only a few words with <w>, and leave the rest as prose."""
    notes: tuple[str, ...] = ()
    for path in some_of(corpus.files):
        with tei_tokens.AsVertical.open(path, corpus.encoding) as text:
            text.start(_CHECKED_CHARACTERS)
        if text.outside > text.inside and not is_sure:
            raise Question(
                f"{path}: most of its text lies outside <w> elements.",
                [],
                [
                    Choice("All of it is running prose", {"tokenize": True}),
                    Choice("Only <w>, <c> and <pc> are tokens", {"tokenize": False}),
                ],
            )
        if text.outside > text.inside * _NOTED_SHARE:
            notes = (f"Text outside <w>, <c> and <pc> is not counted, as in {path.name}.",)
    return replace(corpus, columns=tei_tokens.COLUMNS, notes=notes)


def _starts(corpus: Corpus) -> dict[Path, str]:
    """The starts of some of the files, as the corpus's reader takes them."""
    starts = {}
    for path in some_of(corpus.files):
        with corpus.cutter(_CHECKED_CHARACTERS).open(path, corpus.encoding) as text:
            starts[path] = text.read(_CHECKED_CHARACTERS)
    return starts


def _parse_start(
    corpus: Corpus, path: Path, start: str, parse: Callable[[bytes], Parsed]
) -> Parsed:
    data, cutter = start.encode(), corpus.cutter(_CHECKED_CHARACTERS)
    if len(start) == _CHECKED_CHARACTERS:
        # A sentence may be cut short only if it has no heads, which could point beyond the cut.
        is_unparsed = corpus.format == "vertical" and not columns_of("head", corpus.columns or ())
        if is_unparsed or (corpus.format == "xml" and corpus.sentence_marks != "tags"):
            data = data[: data.rfind(b"\n") + 1]
        else:
            data = cutter.whole_sentences(data)
    return cutter.parse((Piece(path, len(data), 0, data=data, first_line=1),), parse)
