"""Finding out how the files of a corpus are to be read: from the options, and from their starts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import (
    conllu,
    layouts,
    ngrams,
    tei_tokens,
    vertical,
    xml_files,
)
from colloc_tui.formats.corpora.columns import Names, columns_of, same_roles
from colloc_tui.formats.corpora.corpus import CHECKED_CHARACTERS, Corpus
from colloc_tui.formats.corpora.files import (
    common_format,
    find_files,
    format_named,
    format_of,
    some_of,
)
from colloc_tui.formats.corpora.text_layout import find_layout
from colloc_tui.formats.text import open_text
from colloc_tui.questions import Choice, Question

_DECLARING_CHARACTERS = 1 << 10
_NOTED_SHARE = 0.01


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
    format = None if format is None else format_named(format)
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
    starts = corpus.starts()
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
        corpus.parse_start(path, start, parse)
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
            text.start(CHECKED_CHARACTERS)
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
