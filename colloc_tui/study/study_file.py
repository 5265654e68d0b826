"""Reading a study file. Every fault names its line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
from msgspec import Struct

from colloc_tui.arguments import names
from colloc_tui.counting.contexts import DEFAULT_CONTEXTS, canonical_context
from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from colloc_tui.formats.options import (
    FileOptions,
    GoldOptions,
    LabelColumns,
    ScoreOptions,
    TableOptions,
)
from colloc_tui.formats.paths import located, windows_hint
from colloc_tui.formats.tables.word_list import WordList
from colloc_tui.measures.formulas import names_in
from colloc_tui.questions import Question
from colloc_tui.reading_options import CORPUS, SCORES
from colloc_tui.study.files_read import note_read
from colloc_tui.study.reading import Reading
from colloc_tui.study.study import (
    DEFAULT_THRESHOLDS,
    LISTS,
    CorpusSource,
    GoldSource,
    ScoreSource,
    Study,
    TableSource,
)
from colloc_tui.study.toml_text import Toml, read_toml

Section = TypeVar("Section", bound=Struct)
Options = TypeVar("Options", bound=FileOptions)
_NO_FLAGS = Reading()
# These stand at the top for all corpora, or in the section of one.
_COUNTING_KEYS = CountingOptions.__struct_fields__


class _Top(Struct):
    """The keys above the first section, less those of `CountingOptions`."""

    corpus: dict[str, Any] = {}
    gold: dict[str, Any] = {}
    formulas: dict[str, Any] = {}
    scores: dict[str, Any] = {}
    learn: bool = False
    contexts: list[str] | str = msgspec.field(default_factory=lambda: list(DEFAULT_CONTEXTS))
    thresholds: list[int] | int | None = None
    measures: list[str] | str = "paper"
    nodes: list[str] | dict[str, Any] | str | None = None
    collocates: list[str] | dict[str, Any] | str | None = None
    stop_words: list[str] | dict[str, Any] | str | None = None
    keep_case: bool = False
    all_words: bool = False
    encoding: str | None = None
    ascending: list[str] | str = []
    descending: list[str] | str = []
    missing: str | None = None


class _Corpus(Struct):
    """The keys of a corpus, less those of `CountingOptions`."""

    files: list[str] | str = []
    format: str | None = None
    columns: list[str] | str | None = None
    tokenize: bool | None = None
    tagged: bool | None = None
    lexical_tags: list[str] | str | None = None
    encoding: str | None = None
    tables: dict[str, Any] = {}
    tokens: int | None = None
    learn: bool | None = None


def read_study(path: Path, reading: Reading = _NO_FLAGS) -> Study:
    return _StudyFile(path, read_toml(path, reading.get("encoding")), reading).study()


class _StudyFile:
    def __init__(self, path: Path, toml: Toml, reading: Reading) -> None:
        self.path, self.toml, self.reading = path, toml, reading
        self.top = self._section(self.toml.document, _Top)

    def study(self) -> Study:
        top = self.top
        if not top.corpus:
            remedy = 'Add [corpus.NAME] with files = "...", or [corpus.NAME.tables].'
            raise InputError.at(self.path, None, f"the study has no corpus. {remedy}")
        for name, text in top.formulas.items():
            with self._at("formulas", name):
                self._refuse_misplaced(name, "formulas", text)
                names_in(name, msgspec.convert(text, str))
        with self._at("contexts"):
            contexts = list(dict.fromkeys(map(canonical_context, names(top.contexts))))
        golds, columns = {}, {}
        for name, value in top.gold.items():
            with self._at("gold", name):
                self._refuse_misplaced(name, "gold", value)
                if isinstance(value, dict) and "column" in value:
                    columns[name] = label_column(value)
                    continue
            options = GoldOptions(encoding=top.encoding)
            golds[name] = GoldSource(*self._file_with(options, value, "gold", name))
        corpora = {name: self._corpus(name, value) for name, value in top.corpus.items()}
        scores = {}
        for name, value in top.scores.items():
            with self._at("scores", name):
                self._refuse_misplaced(name, "scores", value)
            for_all = self._for_all_scores(ScoreOptions(encoding=top.encoding))
            scores[name] = ScoreSource(*self._file_with(for_all, value, "scores", name))
        lists = {}
        for key in LISTS:
            words = self.toml.document.get(key)
            if isinstance(words, list):
                lists[key] = WordList(words)
            elif words is not None:
                file = self._file_with(FileOptions(encoding=top.encoding), words, key)
                lists[key] = self.reading.read_list(key, *file)
        with self._at():
            thresholds = [top.thresholds] if isinstance(top.thresholds, int) else top.thresholds
            return Study(
                corpora,
                golds,
                LabelColumns(columns),
                contexts,
                DEFAULT_THRESHOLDS if thresholds is None else thresholds,
                names(top.measures),
                top.formulas,
                formula_lines={
                    n: f"{self.path}, line {self.toml.line('formulas', n)}" for n in top.formulas
                },
                scores=scores,
                lists=lists,
                named_thresholds=thresholds or (),
                keep_case=top.keep_case,
                all_words=top.all_words,
                is_from_file=True,
            )

    def _corpus(self, name: str, value: Any) -> CorpusSource:
        top, corpus = self.top, self._section(value, _Corpus, "corpus", name)
        encoding = corpus.encoding or top.encoding
        tables = {}
        for context, entry in corpus.tables.items():
            with self._at("corpus", name, context):
                self._refuse_misplaced(context, f"corpus.{name}.tables", entry)
                if table_context(context) in tables:
                    raise InputError(f"corpus {name} has a table for {context} twice. Keep one.")
            options = self._for_all_scores(TableOptions(encoding=encoding))
            path, options = self._file_with(options, entry, "corpus", name, context)
            tables[table_context(context)] = TableSource(path, options)
        with self._at("corpus", name):
            if not corpus.files and not tables:
                raise InputError(f'corpus {name} needs files = "...", or [corpus.{name}.tables].')
        counting = self._counting(
            name, value if isinstance(value, dict) else {}, bool(corpus.files)
        )
        learn = top.learn if corpus.learn is None else corpus.learn
        if not corpus.files:
            return CorpusSource(None, tables, corpus.tokens, counting, learn)
        files = [corpus.files] if isinstance(corpus.files, str) else corpus.files
        given = msgspec.structs.asdict(corpus) | {"encoding": encoding}
        keys = {key: given[key] for key in (*CORPUS.values(), "encoding") if given[key] is not None}
        with self._at("corpus", name):
            text = self.reading.corpus(name, files, self.path.parent, keys, counting)
        return CorpusSource(text, tables, corpus.tokens, counting, learn)

    def _for_all_scores(self, options: Options) -> Options:
        with self._at():
            return options.updated({key: getattr(self.top, key) for key in SCORES})

    def _counting(self, name: str, section: dict[str, Any], has_files: bool) -> CountingOptions:
        keys = {k: v for k, v in (self.toml.document | section).items() if k in _COUNTING_KEYS}
        for key, value in keys.items():
            with self._at("corpus", name, key) if key in section else self._at(key):
                CountingOptions().updated({key: value})
                if key in section and key != "language" and not has_files:
                    raise InputError(f"`{key}` can do nothing: {name} has no files to count.")
        return self.reading.counting(keys)

    def _file_with(self, options: Options, value: Any, *keys: str) -> tuple[Path, Options]:
        """A file and how to read it, from `"a.tsv"` or `{ file = "a.tsv", header = 2 }`."""
        fields = dict(value) if isinstance(value, dict) else {"file": value}
        file = fields.pop("file", None)
        for key, field in fields.items():
            with self._at(*keys, key):
                if key not in options.__struct_fields__:
                    self._refuse_misplaced(key, ".".join(keys))
                    raise InputError.unknown("key", key, ["file", *options.__struct_fields__])
                options = options.updated({key: field})
        with self._at(*keys):
            if not isinstance(file, str):
                raise InputError(f'{keys[-1]} needs the name of a file, as in file = "a.tsv".')
            path = located(self.path.parent, file.strip())
            if not path.is_file():
                hint = windows_hint(file) or " Paths start at the study's folder."
                raise InputError(f"there is no file {file!r}.{hint}")
        note_read(path)
        return path, options

    def _section(self, value: Any, kind: type[Section], *keys: str) -> Section:
        """A bare value stands for the section's first key: `BBI = "bbi.tsv"`."""
        known = (*kind.__struct_fields__, *_COUNTING_KEYS)
        fields = value if isinstance(value, dict) else {known[0]: value}
        for key, field in fields.items():
            with self._at(*keys, key):
                if key not in known:
                    self._refuse_misplaced(key, ".".join(keys))
                    raise InputError.unknown("key", key, known)
                try:
                    msgspec.convert(field, get_type_hints(kind).get(key, Any), strict=False)
                except msgspec.ValidationError as error:
                    raise InputError(f"`{key}` has the wrong kind of value. {error}.") from None
        with self._at(*keys):
            return msgspec.convert(fields, kind, strict=False)

    def _refuse_misplaced(self, key: str, section: str, value: object = None) -> None:
        top_keys = {*_Top.__struct_fields__, *_COUNTING_KEYS}
        may_be_names = {"gold", "corpus", "where", "split", "scores", "learn"}
        if key in top_keys and (key not in may_be_names or isinstance(value, bool)):
            raise InputError(f"`{key}` stands inside [{section}]. Move it above the first [...].")

    @contextmanager
    def _at(self, *keys: str) -> Iterator[None]:
        """Gives a fault the line where these nested keys are written."""
        try:
            yield
        except Question as question:
            question.has_flags = False
            raise
        except (ValueError, OSError, RuntimeError, msgspec.ValidationError) as error:
            raise InputError.at(self.path, self.toml.line(*keys), str(error)) from None


def label_column(keys: dict[str, Any]) -> GoldOptions:
    """From keys such as `{ column = "tp", sample = true }`."""
    others = {key: value for key, value in keys.items() if key != "column"}
    return GoldOptions().updated(others).updated({"columns": {"label": keys["column"]}})


def table_context(name: str) -> str:
    """A table that was counted elsewhere may call its context anything."""
    try:
        return canonical_context(name)
    except InputError:
        return name
