"""A study from whatever the user names: a study file, a table, or the files of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.counting.contexts import canonical_context
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus, is_corpus, open_corpus
from colloc_tui.formats.tables.options import TableOptions
from colloc_tui.formats.tables.table import looks_like_table
from colloc_tui.formats.tables.word_list import read_words
from colloc_tui.formats.text import extension, stem
from colloc_tui.measures.measure import Formula
from colloc_tui.several import names
from colloc_tui.study.fingerprints import fingerprint
from colloc_tui.study.study import CorpusSource, GoldSource, Study, TableSource
from colloc_tui.study.study_file import read_study, table_context

File = str | PathLike[str]
Data = File | pl.DataFrame
Words = File | Sequence[str] | pl.Series | pl.DataFrame
Golds = Data | Sequence[Data] | Mapping[str, Data] | None
# A study file says these for each of its corpora and tables.
_PER_FILE = ("corpus_format", "columns", "tokenize", "lexical_tags", "headers", "node", "f1", "N")


@dataclass(frozen=True)
class Reading:
    """How to read the files that are named directly."""

    encoding: str | None = None
    keep_case: bool = False
    nodes: Words | None = None
    collocates: Words | None = None
    # Corpora
    corpus_format: str | None = None
    columns: Sequence[str] | None = None
    tokenize: bool = False
    lexical_tags: Sequence[str] | None = None
    all_words: bool = False
    # Tables
    headers: Mapping[str, str] = field(default_factory=dict)
    node: str | None = None
    f1: int | None = None
    N: int | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Reading":
        known = [each.name for each in fields(cls)]
        for name in set(options) - set(known):
            raise InputError.unknown("option", name, [*known, "measure", "threshold", "context"])
        lists = {n: names(options[n]) for n in ("columns", "lexical_tags") if options.get(n)}
        return cls(**{**options, **lists})

    def table_options(self) -> TableOptions:
        return TableOptions(self.encoding, dict(self.headers), self.node, self.f1, self.N)

    def corpus(self, files: File | Sequence[File]) -> Corpus:
        return open_corpus(
            [str(file) for file in _sources(files)],
            Path(),
            format=self.corpus_format,
            columns=self.columns,
            tokenize=self.tokenize,
            encoding=self.encoding,
            lexical_tags=self.lexical_tags,
        )

    def words(self, words: Words | None) -> list[str] | None:
        if isinstance(words, str | PathLike):
            return read_words(Path(words), self.encoding)
        if isinstance(words, pl.DataFrame):
            words = words.to_series()
        return None if words is None else list(words)


def as_source(data: Data) -> Path | pl.DataFrame:
    if not isinstance(data, str | PathLike | pl.DataFrame):
        raise InputError(f"Give a path or a Polars DataFrame, not a {type(data).__name__}.")
    return data if isinstance(data, pl.DataFrame) else Path(data)


def _sources(data: Data | Sequence[Data]) -> list[Path | pl.DataFrame]:
    several = data if isinstance(data, Sequence) and not isinstance(data, str) else [data]
    return [as_source(each) for each in several]


def study_of(
    source: Data | Sequence[File],
    reading: Reading,
    *,
    gold: Golds = None,
    contexts: Sequence[str] = (),
    thresholds: Sequence[int] = (),
    measures: Sequence[str] = (),
    formulas: Mapping[str, str | Formula] | None = None,
) -> Study:
    """Gold standards and formulas add to those of a study file. The rest overrides it."""
    sources = _sources(source)
    study = _base_study(sources, reading, contexts)
    own = formulas or {}
    chosen = list(dict.fromkeys(map(canonical_context, contexts))) if study.texts() else []
    golds = _with_golds(study.golds, gold, reading.encoding)
    added = [entry.source for name, entry in golds.items() if name not in study.golds]
    places = [
        fingerprint(each) if isinstance(each, pl.DataFrame) else each.resolve()
        for each in (*sources, *added)
    ]
    nodes, collocates = reading.words(reading.nodes), reading.words(reading.collocates)
    return replace(
        study,
        origin=[
            places,
            replace(reading, nodes=nodes, collocates=collocates),
            contexts,
            thresholds,
            measures,
            own,
        ],
        golds=golds,
        contexts=chosen or study.contexts,
        thresholds=thresholds or study.thresholds,
        measures=measures or study.measures,
        formulas={**study.formulas, **{n: f for n, f in own.items() if isinstance(f, str)}},
        functions={name: f for name, f in own.items() if not isinstance(f, str)},
        nodes=study.nodes if nodes is None else nodes,
        collocates=study.collocates if collocates is None else collocates,
        keep_case=reading.keep_case or study.keep_case,
        all_words=reading.all_words or study.all_words,
    )


def _base_study(
    sources: list[Path | pl.DataFrame], reading: Reading, contexts: Sequence[str]
) -> Study:
    def of_table(name: str, table: Path | pl.DataFrame) -> Study:
        if len(contexts) > 1:
            raise InputError("A table holds one context. For several, list them in a study file.")
        context = table_context(contexts[0]) if contexts else "table"
        tables = {context: TableSource(table, reading.table_options())}
        return Study({name: CorpusSource(tables=tables)})

    if len(sources) == 1 and isinstance(sources[0], pl.DataFrame):
        return of_table("data", sources[0])
    paths = [source for source in sources if isinstance(source, Path)]
    if not paths or len(paths) < len(sources):
        raise InputError("Name one study file, one table, or the files of a corpus.")
    for path in paths:
        if not path.exists() and not any(sign in str(path) for sign in "*?[~"):
            raise InputError.at(path, None, "no such file or folder. Check the spelling.")
    if len(paths) == 1 and extension(paths[0]) == ".toml":
        for option in (name for name in _PER_FILE if getattr(reading, name)):
            cause = f"`{option}` is for a lone table or corpus."
            raise InputError.at(paths[0], None, f"{cause} Set it in the study's own section.")
        return read_study(paths[0], reading.encoding)
    tables = [path for path in paths if _is_table(path, reading)]
    if tables and len(paths) > 1:
        raise InputError.at(
            tables[0], None, "to evaluate several tables, list them in a study file."
        )
    if tables:
        return of_table(stem(paths[0]), paths[0])
    lone = len(paths) == 1 and paths[0].exists()
    name = stem(paths[0].resolve()) if lone else paths[0].resolve().parent.name
    return Study({name or "corpus": CorpusSource(reading.corpus(paths))})


def _is_table(path: Path, reading: Reading) -> bool:
    if reading.corpus_format or reading.tokenize or not path.is_file():
        return False
    if reading.headers or not is_corpus(path):
        return True
    # Spreadsheets and CQPweb save tables as .txt.
    return extension(path) == ".txt" and looks_like_table(path, reading.encoding)


def _with_golds(
    golds: Mapping[str, GoldSource],
    added: Golds,
    encoding: str | None,
) -> dict[str, GoldSource]:
    if isinstance(added, Mapping):
        named = [(name, as_source(data)) for name, data in added.items()]
    else:
        sources = [] if added is None else _sources(added)
        named = [(stem(s) if isinstance(s, Path) else "gold", s) for s in sources]
    combined = dict(golds)
    for name, source in named:
        if isinstance(source, Path) and not source.exists():
            hint = "A table's own label columns are gold standards without --gold."
            raise InputError.at(source, None, f"no such file. {hint}")
        if name in combined:
            raise InputError(f"Two gold standards are called {name}. Rename one of them.")
        combined[name] = GoldSource(source, encoding)
    return combined
