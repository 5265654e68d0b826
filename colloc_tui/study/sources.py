"""A study from whatever the user names: a study file, a table, or the files of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.arguments import assignments, refuse_foreign_frame
from colloc_tui.counting.contexts import canonical_context
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.files import is_corpus
from colloc_tui.formats.options import GoldOptions, LabelColumns, ScoreOptions
from colloc_tui.formats.tables.delimited import looks_like_table
from colloc_tui.formats.text import extension, stem
from colloc_tui.keys import fingerprint
from colloc_tui.measures.choice import needs_details
from colloc_tui.measures.measure import Formula
from colloc_tui.reading_options import CORPUS, COUNTING, GOLD, LIST, SCORES, TABLE
from colloc_tui.study.files_read import note_read
from colloc_tui.study.reading import File, Reading
from colloc_tui.study.study import CorpusSource, GoldSource, ScoreSource, Study, TableSource
from colloc_tui.study.study_file import label_column, read_study, table_context

Data = File | pl.DataFrame
# By name, a gold standard may also be the keys of a study file: `{"file": "a.csv", "true": ">=3"}`.
Golds = Data | Sequence[Data] | Mapping[str, Data | Mapping[str, Any]] | None


def as_source(data: Data) -> Path | pl.DataFrame:
    if isinstance(data, pl.DataFrame):
        return data
    if not isinstance(data, str | PathLike):
        refuse_foreign_frame(data)
        raise InputError(f"Give a path or a Polars DataFrame, not a {type(data).__name__}.")
    note_read(Path(data))
    return Path(data)


def as_sources(data: Data | Sequence[Data]) -> list[Path | pl.DataFrame]:
    several = data if isinstance(data, Sequence) and not isinstance(data, str) else [data]
    return [as_source(each) for each in several]


def study_of(
    source: Data | Sequence[File],
    reading: Reading,
    *,
    gold: Golds = None,
    selected: Sequence[str] = (),
    contexts: Sequence[str] = (),
    thresholds: Sequence[int] = (),
    measures: Sequence[str] = (),
    formulas: Mapping[str, str | Formula] | None = None,
) -> Study:
    """Gold standards, scores and formulas add to those of a study file. The rest overrides it.

    `selected` names gold standards that the study has, which the `gold_` options are then for.
    """
    sources = as_sources(source)
    base = _base_study(sources, reading, contexts)
    study = _with_golds(base, gold, reading.get("encoding"))
    added = {name: entry for name, entry in study.golds.items() if name not in base.golds}
    columns = study.labels.declared.keys() - base.labels.declared.keys()
    study = _with_gold_flags(study, reading, [*added, *columns] or selected)
    study = _with_scores(study, reading)
    own, lists = formulas or {}, reading.lists()
    chosen = list(dict.fromkeys(map(canonical_context, contexts))) if study.texts() else []
    study = replace(
        study.answered(reading.answers),
        contexts=chosen or study.contexts,
        thresholds=thresholds or study.thresholds,
        named_thresholds=thresholds or study.named_thresholds,
        measures=measures or study.measures,
        formulas={**study.formulas, **{n: f for n, f in own.items() if isinstance(f, str)}},
        functions={name: f for name, f in own.items() if not isinstance(f, str)},
        lists={**study.lists, **lists},
        keep_case=bool(reading.get("keep_case")) or study.keep_case,
        all_words=bool(reading.get("all_words")) or study.all_words,
    )
    if "learn" in reading.given:
        study = study.learning(bool(reading.get("learn")))
    if needs_details(study.formulas) and "docs" not in study.scores:
        study = replace(study, corpora={n: _with_details(c) for n, c in study.corpora.items()})
    if not any(each.source for each in study.lists.values()):
        reading.refuse(LIST, "there is no file with a word list")
    if not study.texts():
        reading.refuse(["all_words", *COUNTING], "it is for a corpus, and a table is used as it is")
    sources += [entry.source for entry in added.values()]
    sources += [entry.source for entry in study.scores.values()]
    places = [
        fingerprint(each) if isinstance(each, pl.DataFrame) else each.resolve() for each in sources
    ]
    flags = {**reading.given, **{key: each.words for key, each in lists.items()}}
    if study.scores:
        flags["scores"] = {name: each.options for name, each in study.scores.items()}
    answers = [(subject.kind, subject.name, keys) for subject, keys in reading.answers.items()]
    keyed = [(name, entry.options) for name, entry in added.items()], selected if flags else ()
    labels = {name: study.labels.declared[name] for name in columns}
    texts = {name: text if isinstance(text, str) else None for name, text in own.items()}
    asked = [places, flags, answers, keyed, labels, contexts, thresholds, measures, texts]
    return replace(study, origin=asked)


def _base_study(
    sources: list[Path | pl.DataFrame], reading: Reading, contexts: Sequence[str]
) -> Study:
    def of_table(name: str, table: Path | pl.DataFrame) -> Study:
        if len(contexts) > 1:
            raise InputError("A table holds one context. For several, list them in a study file.")
        reading.refuse(CORPUS, "it is for a corpus, and this is a table")
        context = table_context(contexts[0]) if contexts else "table"
        tables = {context: TableSource(table, reading.table_options())}
        return Study({name: CorpusSource(tables=tables, counting=reading.counting({}))})

    if len(sources) == 1 and isinstance(sources[0], pl.DataFrame):
        return of_table("data", sources[0])
    paths = [source for source in sources if isinstance(source, Path)]
    if not paths or len(paths) < len(sources):
        raise InputError("Name one study file, one table, or the files of a corpus.")
    for path in paths:
        if not path.exists() and not any(sign in str(path) for sign in "*?[~"):
            raise InputError.at(path, None, "no such file or folder. Check the spelling.")
    if len(paths) == 1 and extension(paths[0]) == ".toml":
        return _from_study_file(paths[0], reading, contexts)
    tables = [path for path in paths if _is_table(path, reading)]
    if tables and len(paths) > 1:
        raise InputError.at(
            tables[0], None, "to evaluate several tables, list them in a study file."
        )
    if tables:
        return of_table(stem(paths[0]), paths[0])
    return Study(reading.lone_corpus(paths))


def _from_study_file(path: Path, reading: Reading, contexts: Sequence[str]) -> Study:
    per_file = [*CORPUS, *(option for option in TABLE if option not in SCORES)]
    reading.refuse(per_file, "it is for a lone table or corpus. Set it in the study's own section")
    study = read_study(path, reading)
    if contexts and not study.texts():
        raise InputError("--context can do nothing: the study has no corpus to count.")
    return study


def _with_scores(study: Study, reading: Reading) -> Study:
    """Adds the files of `scores`, and applies the flags that are for all scores of a study."""
    given, scores = reading.get("scores") or {}, dict(study.scores)
    if not isinstance(given, Mapping):
        given = assignments(given, "scores", "NAME=FILE, such as cos=cosines.tsv")
    for name, value in given.items():
        own = dict(value) if isinstance(value, Mapping) else {"file": value}
        source = as_source(own.pop("file", None))
        if isinstance(source, Path) and not source.is_file():
            raise InputError.at(source, None, "no such file. Check the spelling.")
        options = ScoreOptions(encoding=reading.get("encoding")).updated(own)
        scores[name] = ScoreSource(source, options)
    if not (study.tables() or scores):
        reading.refuse(SCORES, "there is no ready-made table and no file of scores")
    keys = reading.keys(SCORES)
    return (
        replace(study, scores=scores)
        .with_table_keys(lambda _: keys)
        .with_score_keys(lambda _: keys)
    )


def _with_details(corpus: CorpusSource) -> CorpusSource:
    can_have = corpus.text and corpus.text.format != "ngrams"
    return (
        replace(corpus, counting=corpus.counting.updated({"details": True})) if can_have else corpus
    )


def _is_table(path: Path, reading: Reading) -> bool:
    if not path.is_file() or any(map(reading.get, ("corpus_format", "tokenize", "tagged"))):
        return False
    if reading.get("headers") or reading.get("header") is not None or not is_corpus(path):
        return True
    # Spreadsheets and concordancers save tables as .txt.
    return extension(path) == ".txt" and looks_like_table(path, reading.get("encoding"))


def _with_golds(study: Study, added: Golds, encoding: str | None) -> Study:
    named: list[tuple[str, Any]]
    if isinstance(added, Mapping):
        named = list(added.items())
    else:
        sources = [] if added is None else as_sources(added)
        named = [(stem(s) if isinstance(s, Path) else "gold", s) for s in sources]
    golds, columns = dict(study.golds), dict(study.labels.declared)
    for name, value in named:
        keys = dict(value) if isinstance(value, Mapping) else {"file": value}
        if name in golds or name in columns:
            raise InputError(f"Two gold standards are called {name}. Rename one of them.")
        if "column" in keys:
            columns[name] = label_column(keys)
            continue
        source = as_source(keys.pop("file", None))
        if isinstance(source, Path) and not source.exists():
            hint = "A table's own label columns are gold standards without --gold."
            raise InputError.at(source, None, f"no such file. {hint}")
        golds[name] = GoldSource(source, GoldOptions(encoding=encoding).updated(keys))
    return replace(study, golds=golds, labels=LabelColumns(columns))


def _with_gold_flags(study: Study, reading: Reading, names: Sequence[str]) -> Study:
    """Applies the `gold_` options to `names`, else to all gold standards, else to label columns."""
    keys = reading.keys(GOLD)
    if not keys:
        return study
    own = [*study.golds, *study.labels.declared]
    judges = GoldOptions().updated(keys).columns.get("label", ())
    if judges and not study.golds and not set(names) & set(own):
        return study.with_column_keys(judges[0] if len(judges) == 1 else "judges", keys)
    spellings = {name.casefold(): name for name in own}
    chosen = [spellings[name.casefold()] for name in names if name.casefold() in spellings]
    if not (own or study.tables()):
        reading.refuse(GOLD, "there is no gold standard. Name one with --gold FILE")
    if not own:
        return replace(study, labels=LabelColumns({}, GoldOptions().updated(keys)))
    for name in chosen or own:
        study = study.with_gold_keys(name, keys)
    return study
