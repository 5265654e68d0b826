"""The flags and keywords that say how to read the files that a user names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.arguments import names, refuse_foreign_frame
from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.languages import language_code
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.formats.options import FileOptions, TableOptions
from colloc_tui.formats.tables.word_list import WordList, read_words
from colloc_tui.formats.text import stem
from colloc_tui.questions import Answers, Keys, Subject, about
from colloc_tui.reading_options import (
    CORPUS,
    COUNTING,
    LIST,
    OPTIONS,
    SCORES,
    TABLE,
    flag_of,
    is_given,
)
from colloc_tui.study.files_read import note_read
from colloc_tui.study.study import LISTS, CorpusSource

File = str | PathLike[str]


@dataclass(frozen=True)
class Reading:
    """`given` has the keywords of `reading_options.py` that are not at their default."""

    given: Mapping[str, Any] = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)

    @classmethod
    def of(cls, options: Mapping[str, Any], answers: Answers | None = None) -> "Reading":
        # The flag is --gold-column, and the study's key `columns`. Either makes a keyword.
        options = {"gold_columns" if k == "gold_column" else k: v for k, v in options.items()}
        if unknown := options.keys() - OPTIONS:
            valid = [*OPTIONS, "measure", "threshold", "context"]
            raise InputError.unknown("option", min(unknown), valid)
        return cls({k: v for k, v in options.items() if is_given(k, v)}, answers or {})

    def get(self, option: str) -> Any:
        return self.given.get(option)

    def refuse(self, options: Collection[str], why: str) -> None:
        for option in options:
            if option in self.given:
                raise InputError(f"{flag_of(option, self.given[option])} can do nothing: {why}.")

    def keys(self, group: Mapping[str, str]) -> Keys:
        """The given options of a group, under their keys in a study file."""
        return {key: self.given[option] for option, key in group.items() if option in self.given}

    def table_options(self) -> TableOptions:
        return TableOptions(encoding=self.get("encoding")).updated(self.keys(TABLE))

    def counting(self, keys: Keys) -> CountingOptions:
        """`keys` are those of a study file, which flags override."""
        flags = self.keys(COUNTING | {"language": "language"})
        options = CountingOptions().updated({**keys, **flags})
        return options.updated({"language": options.language and language_code(options.language)})

    def corpus(
        self, name: str, files: Sequence[File], base: Path, keys: Keys, counting: CountingOptions
    ) -> Corpus:
        subject = Subject("corpus", name)
        keys = {"encoding": self.get("encoding"), **keys, **self.answers.get(subject, {})}
        keys |= {key: names(keys[key]) for key in keys.keys() & {"columns", "lexical_tags"}}
        with about(subject):
            text = open_corpus(list(map(str, files)), base, language=counting.language, **keys)
        note_read(*text.files)
        if counting.parser:
            if text.format != "text":
                raise InputError(f"`parser` is for raw text, and {name} is {text.format}.")
            from colloc_tui.formats.corpora.parser import check_parser

            check_parser(counting.parser)
        return text

    def lone_corpus(self, paths: Sequence[Path]) -> dict[str, CorpusSource]:
        """By its name."""
        self.refuse(
            [o for o in TABLE if o not in SCORES], "it is for a table, and this is a corpus"
        )
        is_one = len(paths) == 1 and paths[0].exists()
        name = (stem(paths[0].resolve()) if is_one else paths[0].resolve().parent.name) or "corpus"
        counting = self.counting({})
        text = self.corpus(name, paths, Path(), self.keys(CORPUS), counting)
        return {name: CorpusSource(text, counting=counting)}

    def read_list(self, key: str, path: Path, options: FileOptions) -> WordList:
        note_read(path)
        keys = dict(self.keys(LIST))
        if isinstance(keys.get("columns"), str | int):
            keys["columns"] = [keys["columns"]]
        if isinstance(keys.get("columns"), list | tuple):
            keys["columns"] = [c if "=" in str(c) else f"word={c}" for c in keys["columns"]]
        options = options.updated(keys).updated(self.answers.get(Subject("list", key), {}))
        with about(Subject("list", key)):
            return read_words(path, options)

    def lists(self) -> dict[str, WordList]:
        lists = {}
        for key in LISTS:
            words = self.get(key)
            if isinstance(words, str | PathLike):
                options = FileOptions(encoding=self.get("encoding"))
                lists[key] = self.read_list(key, Path(words), options)
            elif words is not None:
                refuse_foreign_frame(words)
                words = words.to_series() if isinstance(words, pl.DataFrame) else words
                lists[key] = WordList(list(words))
        return lists
