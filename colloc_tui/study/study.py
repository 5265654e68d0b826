"""What a build is asked to do, whether that came from a study file, flags or a call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from colloc_tui.counting.contexts import DEFAULT_CONTEXTS, canonical_context
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.tables.options import TableOptions
from colloc_tui.measures.formulas import parse_formula
from colloc_tui.measures.measure import Formula
from colloc_tui.measures.registry import SETS, find_built_in

DEFAULT_THRESHOLDS = (1, 5, 50, 1000)
LARGEST_THRESHOLD = 2**53


@dataclass(frozen=True)
class GoldSource:
    source: Path | pl.DataFrame
    encoding: str | None = None
    complete: bool = False


@dataclass(frozen=True)
class TableSource:
    source: Path | pl.DataFrame
    options: TableOptions = field(default_factory=TableOptions)


@dataclass(frozen=True)
class CorpusSource:
    """Text to count, tables that were counted elsewhere (by context), or both."""

    text: Corpus | None = None
    tables: Mapping[str, TableSource] = field(default_factory=dict)
    tokens: int | None = None


@dataclass(frozen=True)
class Study:
    corpora: Mapping[str, CorpusSource]
    golds: Mapping[str, GoldSource] = field(default_factory=dict)
    contexts: Sequence[str] = DEFAULT_CONTEXTS
    thresholds: Sequence[int] = DEFAULT_THRESHOLDS
    measures: Sequence[str] = ("paper",)
    formulas: Mapping[str, str] = field(default_factory=dict)
    functions: Mapping[str, Formula] = field(default_factory=dict)
    nodes: Sequence[str] | None = None
    collocates: Sequence[str] | None = None
    keep_case: bool = False
    all_words: bool = False
    origin: object = None  # what was asked for, which names its folder in the cache

    def __post_init__(self) -> None:
        if not self.thresholds or not all(0 <= t <= LARGEST_THRESHOLD for t in self.thresholds):
            raise InputError("Thresholds are whole numbers from 0 up, such as 1, 5, 50.")
        check_own_measures(self.formulas, self.functions)

    def texts(self) -> dict[str, Corpus]:
        return {name: corpus.text for name, corpus in self.corpora.items() if corpus.text}

    def with_absolute_paths(self) -> "Study":
        """For workers elsewhere, which have another working folder."""

        def moved(corpus: CorpusSource) -> CorpusSource:
            tables = {
                context: replace(t, source=t.source.absolute()) if isinstance(t.source, Path) else t
                for context, t in corpus.tables.items()
            }
            text = corpus.text
            text = text and replace(text, files=tuple(file.absolute() for file in text.files))
            return replace(corpus, text=text, tables=tables)

        return replace(self, corpora={name: moved(each) for name, each in self.corpora.items()})

    def including(
        self, contexts: Sequence[str], thresholds: Sequence[int], measures: Sequence[str]
    ) -> "Study":
        """The study with these too, where it does not have them."""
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
        if not (counted or cuts or added):
            return self
        return replace(
            self,
            # A folder of its own, or the next command would take these away from an open explorer.
            origin=[self.origin, counted, cuts, added],
            contexts=[*self.contexts, *counted],
            thresholds=[*self.thresholds, *cuts],
            measures=[*self.measures, *added],
        )


def check_own_measures(formulas: Mapping[str, str], functions: Mapping[str, Formula]) -> None:
    own = [name.casefold() for name in (*formulas, *functions)]
    for name in (*formulas, *functions):
        if find_built_in(name) or name.casefold() in SETS or own.count(name.casefold()) > 1:
            raise InputError(f"There is a measure called {name} already. Rename yours.")
        if not name.strip() or "," in name:
            raise InputError(f"A measure needs a name without commas, unlike '{name}'.")
    for name, text in formulas.items():
        parse_formula(name, text)


def describe(source: Path | pl.DataFrame) -> str:
    """A source's name for the record. Results get passed on, so it has no folders in it."""
    return source.name if isinstance(source, Path) else "a data frame"
