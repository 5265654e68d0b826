"""What a build is asked to do, whether that came from a study file, flags or a call."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl
from msgspec import structs

from colloc_tui.counting.contexts import DEFAULT_CONTEXTS, canonical_context
from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.options import GoldOptions, LabelColumns, ScoreOptions, TableOptions
from colloc_tui.formats.tables.word_list import WordList
from colloc_tui.measures.choice import check_names
from colloc_tui.measures.definition import LEARNED
from colloc_tui.measures.measure import Formula
from colloc_tui.measures.registry import SETS, find_built_in
from colloc_tui.questions import Answers, Keys, Subject
from colloc_tui.store.manifest import Subcorpus

DEFAULT_THRESHOLDS = (1, 5, 50, 1000)
LEAST_F_OF_ALL_WORDS = 5
LISTS = ("nodes", "collocates", "stop_words")
LARGEST_THRESHOLD = 2**53
Place = tuple[str, str]  # a corpus and a context


@dataclass(frozen=True)
class GoldSource:
    source: Path | pl.DataFrame
    options: GoldOptions = field(default_factory=GoldOptions)


@dataclass(frozen=True)
class TableSource:
    source: Path | pl.DataFrame
    options: TableOptions = field(default_factory=TableOptions)


@dataclass(frozen=True)
class ScoreSource:
    source: Path | pl.DataFrame
    options: ScoreOptions = field(default_factory=ScoreOptions)


@dataclass(frozen=True)
class CorpusSource:
    """Text to count, tables that were counted elsewhere (by context), or both."""

    text: Corpus | None = None
    tables: Mapping[str, TableSource] = field(default_factory=dict)
    tokens: int | None = None
    counting: CountingOptions = field(default_factory=CountingOptions)
    learn: bool = False

    def narrowed(self, part: Subcorpus) -> "CorpusSource":
        sizes = (part.share,) if part.share < 1 else ()
        counting = structs.replace(self.counting, where=part.where, split=None, sizes=sizes)
        return replace(self, counting=counting)


@dataclass(frozen=True)
class Study:
    corpora: Mapping[str, CorpusSource]
    golds: Mapping[str, GoldSource] = field(default_factory=dict)
    labels: LabelColumns = field(default_factory=LabelColumns)
    contexts: Sequence[str] = DEFAULT_CONTEXTS
    thresholds: Sequence[int] = DEFAULT_THRESHOLDS
    measures: Sequence[str] = ("paper",)
    formulas: Mapping[str, str] = field(default_factory=dict)
    formula_lines: Mapping[str, str] = field(default_factory=dict)  # where a study file has each
    functions: Mapping[str, Formula] = field(default_factory=dict)
    scores: Mapping[str, ScoreSource] = field(default_factory=dict)
    new_nodes: Sequence[str] = ()  # that a model trained on a whole gold standard is to score
    lists: Mapping[str, WordList] = field(default_factory=dict)  # by their keys in `LISTS`
    keep_case: bool = False
    all_words: bool = False
    is_from_file: bool = False
    named_thresholds: Sequence[int] = ()  # those that the user asked for
    origin: object = None  # what was asked for, which names its folder in the cache

    def __post_init__(self) -> None:
        if not self.thresholds or not all(0 <= t <= LARGEST_THRESHOLD for t in self.thresholds):
            raise InputError("Thresholds are whole numbers from 0 up, such as 1, 5, 50.")
        check_names(self.formulas, self.added_names)
        for options in (*self.labels.declared.values(), self.labels.others):
            _check_label_column(options)

    @property
    def learn(self) -> bool:
        return any(corpus.learn for corpus in self.corpora.values())

    @property
    def added_names(self) -> list[str]:
        """Those of the measures whose scores are stored."""
        return [*self.scores, *self.functions, *([LEARNED] if self.learn else [])]

    @property
    def least_f(self) -> int:
        """The lowest f that is stored of a large corpus. With nodes or a gold standard it is 1."""
        if self.golds or self.nodes is not None:
            return 1
        return max(min([LEAST_F_OF_ALL_WORDS, *self.named_thresholds]), 1)

    @property
    def nodes(self) -> list[str] | None:
        return self.lists["nodes"].words if "nodes" in self.lists else None

    @property
    def collocates(self) -> list[str] | None:
        return self.lists["collocates"].words if "collocates" in self.lists else None

    @property
    def stop_words(self) -> list[str] | None:
        return self.lists["stop_words"].words if "stop_words" in self.lists else None

    @property
    def language(self) -> str | None:
        """The language in which gold standards and word lists are compared with the tables."""
        return next(filter(None, (each.counting.language for each in self.corpora.values())), None)

    def tables(self) -> dict[Place, TableSource]:
        """The ready-made ones, by corpus and context."""
        corpora = self.corpora.items()
        return {(name, c): table for name, each in corpora for c, table in each.tables.items()}

    def with_tables(self, change: Callable[[Place, TableSource], TableSource]) -> "Study":
        corpora = {
            name: replace(each, tables={c: change((name, c), t) for c, t in each.tables.items()})
            for name, each in self.corpora.items()
        }
        return replace(self, corpora=corpora)

    def learning(self, learn: bool) -> "Study":
        """In all its corpora, or in none."""
        return replace(self, corpora={n: replace(c, learn=learn) for n, c in self.corpora.items()})

    def with_table_keys(self, keys: Callable[[Place], Keys]) -> "Study":
        return self.with_tables(lambda place, t: replace(t, options=t.options.updated(keys(place))))

    def with_score_keys(self, keys: Callable[[str], Keys]) -> "Study":
        scores = {n: replace(s, options=s.options.updated(keys(n))) for n, s in self.scores.items()}
        return replace(self, scores=scores)

    def with_gold_keys(self, name: str, keys: Keys) -> "Study":
        """A name that no gold standard has yet declares the label column of that name."""
        if name in self.golds:
            changed = replace(self.golds[name], options=self.golds[name].options.updated(keys))
            return replace(self, golds={**self.golds, name: changed})
        return self.with_column_keys(name, keys)

    def with_column_keys(self, name: str, keys: Keys) -> "Study":
        labels = self.labels
        options = labels.declared.get(name) or labels.others.updated({"columns": {"label": name}})
        declared = {**labels.declared, name: options.updated(keys)}
        return replace(self, labels=LabelColumns(declared, labels.others))

    def answered(self, answers: Answers) -> "Study":
        study = self.with_table_keys(lambda place: answers.get(table_subject(*place), {}))
        study = study.with_score_keys(lambda name: answers.get(Subject("scores", name), {}))
        for subject, keys in answers.items():
            if subject.kind == "gold":
                study = study.with_gold_keys(subject.name, keys)
            elif subject.kind == "column":
                study = study.with_column_keys(subject.name, keys)
        return study

    def has_flags_for(self, subject: Subject | None) -> bool:
        """Flags are for a lone table, and those for gold standards go to files before columns."""
        kind = subject and subject.kind
        if kind == "table":
            return not self.is_from_file
        return not (kind == "scores" or (kind == "column" and self.golds))

    def texts(self) -> dict[str, Corpus]:
        return {name: corpus.text for name, corpus in self.corpora.items() if corpus.text}

    def with_absolute_paths(self) -> "Study":
        """For workers elsewhere, which have another working folder."""

        def moved(_: Place, table: TableSource) -> TableSource:
            source = table.source
            return replace(table, source=source.absolute()) if isinstance(source, Path) else table

        return self.with_tables(moved)

    def including(
        self, contexts: Sequence[str], thresholds: Sequence[int], measures: Sequence[str]
    ) -> "Study":
        """The study with any of these contexts, thresholds and measures that it lacks."""
        ready = {name.casefold() for corpus in self.corpora.values() for name in corpus.tables}
        counted = [
            canonical_context(c) for c in contexts if self.texts() and c.casefold() not in ready
        ]
        built = {m.name for name in self.measures for m in SETS.get(name.casefold(), ())}
        built |= {known.name for name in self.measures if (known := find_built_in(name))}
        added = [m for m in measures if (known := find_built_in(m)) and known.name not in built]
        added += [m for m in measures if m.casefold() in SETS and m not in self.measures]
        counted = [context for context in dict.fromkeys(counted) if context not in self.contexts]
        cuts = sorted(set(thresholds) - set(self.thresholds))
        named = replace(self, named_thresholds=[*self.named_thresholds, *thresholds])
        least_f = named.least_f if self.texts() else self.least_f
        if not (counted or cuts or added) and least_f == self.least_f:
            return self
        return replace(
            named,
            # Its own cache folder: a plain build would otherwise replace it under an open explorer.
            origin=[self.origin, counted, cuts, added, least_f],
            contexts=[*self.contexts, *counted],
            thresholds=[*self.thresholds, *cuts],
            measures=[*self.measures, *added],
        )


def table_subject(corpus: str, context: str) -> Subject:
    return Subject("table", f"{corpus}, {context}")


def _check_label_column(options: GoldOptions) -> None:
    useful = {"columns", "true", "where", "split", "complete", "sample", "scope", "undirected"}
    useless = [*sorted(options.given().keys() - useful), *(options.columns.keys() - {"label"})]
    if useless:
        raise InputError(f"`{useless[0]}` is for the file of a gold standard, not a label column.")


def describe(source: Path | pl.DataFrame) -> str:
    """A source's name for the record. Results get passed on, so it has no folders in it."""
    return source.name if isinstance(source, Path) else "a data frame"
