"""Counting, scoring, checking and building."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.api.results import Results
from colloc_tui.arguments import OneOrMore, names, numbers
from colloc_tui.counting.contexts import canonical_context
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, DOCS, KEPT, NODE_F, PAIR, Candidates, named
from colloc_tui.formats.tables.table import read_table
from colloc_tui.measures.choice import (
    Offer,
    check_formulas,
    check_names,
    check_wanted,
    needs_details,
)
from colloc_tui.measures.measure import Formula, apply_function, sort_keys, with_ranks
from colloc_tui.measures.registry import match_measure
from colloc_tui.questions import Subject, about
from colloc_tui.reading_options import ADDED, CORPUS, COUNTING, GOLD, LIST, SCORES, WORDS
from colloc_tui.study.build import build_study
from colloc_tui.study.check import check_study
from colloc_tui.study.files_read import recording
from colloc_tui.study.progress import Progress
from colloc_tui.study.reading import File, Reading
from colloc_tui.study.sources import Data, Golds, as_source, as_sources, study_of
from colloc_tui.study.study import Study
from colloc_tui.views.inputs import table_of_facts
from colloc_tui.views.results import OpenResults


def count(
    files: File | Sequence[File],
    context: OneOrMore = "L5/R5",
    *,
    formulas: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """The candidates of a corpus: `node collocate f f1 f2 N`, and any details.

    With several contexts or subcorpora, a column `context` or `corpus` comes first.

    Args:
        files: The corpus: one or more files, folders or patterns such as `"texts/*.txt"`.
        context: What counts as occurring together, such as `"L5/R5"` (five tokens on each
            side), `"sentence"` or `"syntactic"`. Can be a list.
        formulas: A column to add for each name, such as `{"ratio": "O11 / E11"}`.
        progress: As for `build`.
        **reading: The flags of `colloc-tui count`, such as `nodes=["tea"]` or `keep_case=True`.
    """
    return pl.concat(counted(files, context, Reading.of(reading), formulas or {}, progress, []))


def counted(
    files: File | Sequence[File],
    context: OneOrMore,
    reading: Reading,
    formulas: Mapping[str, str],
    progress: Progress | None,
    notes: list[str],
    output: Path | None = None,
) -> Generator[pl.DataFrame, None, None]:
    """As `count_study` gives them."""
    from colloc_tui.study.count_only import count_study

    reading.refuse(GOLD, "count takes no gold standard")
    reading.refuse([*ADDED, *SCORES], "count ranks nothing")
    check_names(formulas)
    if needs_details(formulas):
        reading = replace(reading, given={**reading.given, "details": True})
    lists = reading.lists()
    if not any(each.source for each in lists.values()):
        reading.refuse(LIST, "there is no file with a word list")
    if not names(context):
        raise InputError("Name a context, such as L5/R5.")
    sources = as_sources(files)
    paths = [path for path in sources if isinstance(path, Path)]
    if not paths or len(paths) < len(sources):
        raise InputError("Name the files of a corpus. A data frame cannot be counted.")
    study = Study(
        reading.lone_corpus(paths),
        contexts=list(dict.fromkeys(map(canonical_context, names(context)))),
        lists=lists,
        keep_case=bool(reading.get("keep_case")),
        all_words=bool(reading.get("all_words")),
    )
    batches = count_study(study, progress or (lambda _: None), notes, output)
    return _with_formulas(batches, formulas) if formulas else batches


def _with_formulas(
    batches: Iterable[pl.DataFrame], formulas: Mapping[str, str]
) -> Generator[pl.DataFrame, None, None]:
    """A table at a time, as a formula may rank all its rows."""

    def place(rows: pl.DataFrame) -> list[tuple[Any, ...]]:
        return (
            rows.head(1).select(pl.selectors.by_name("corpus", "context", require_all=False)).rows()
        )

    for _, parts in groupby(filter(len, batches), place):
        rows = pl.concat(parts)
        numbers = rows.select(
            pl.selectors.by_name(*PAIR, *COUNTS, "docs", NODE_F, require_all=False)
        )
        table = Candidates.from_words(numbers.rename({"docs": DOCS}, strict=False))
        yield rows.hstack(scored(table, (), formulas).select(*formulas))


def score(
    table: Data,
    measure: OneOrMore = "paper",
    *,
    formulas: Mapping[str, str | Formula] | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """A table's words and counts in their order, with a column for each measure.

    Args:
        table: A file or a Polars frame, with `node`, `collocate` and the counts `f f1 f2 N`.
        measure: Names such as `["G2", "MI"]`, or a set: `"paper"` (20 measures) or `"all"`.
        formulas: Measures of your own, as for `build`.
        **reading: The flags of `colloc-tui score`, such as `headers={"node": "Headword"}`.
    """
    return scored(table_to_score(table, Reading.of(reading)), names(measure), formulas or {})


def table_to_score(table: Data, reading: Reading) -> Candidates:
    reading.refuse(
        [*ADDED, *WORDS, *CORPUS, *COUNTING, *GOLD, *LIST, *SCORES],
        "score adds columns to a whole table",
    )
    options = reading.table_options().updated(reading.answers.get(Subject("table"), {}))
    with about(Subject("table")):
        return read_table(as_source(table), options, labels=None)


def scored(
    table: Candidates, wanted: Sequence[str], formulas: Mapping[str, str | Formula]
) -> pl.DataFrame:
    texts = {name: text for name, text in formulas.items() if isinstance(text, str)}
    functions = {name: each for name, each in formulas.items() if not isinstance(each, str)}
    check_names(texts, functions)
    columns = table.rows.columns
    offer = Offer(columns, texts, ascending=table.origin.ascending if table.origin else ())
    offered = offer.definitions()
    check_formulas(texts, offered)
    check_wanted(wanted, [*offered, *functions])
    asked = {match_measure(spelling, offered) for spelling in wanted}
    definitions = offer.choose(wanted)
    measures = [
        d.measure() for d in definitions if d.name != "f" and (d.name in asked or not d.column)
    ]
    keys = sort_keys(measures, with_ranks(table, measures, len(table)).rows, len(table))
    scores = {
        measure.name: measure.scores(key) for measure, key in zip(measures, keys, strict=True)
    }
    scores |= {name: apply_function(name, each, table) for name, each in functions.items()}
    words = table.with_words()
    frame = words.select(*PAIR, *(name for name in COUNTS if name in columns))
    added = [pl.Series(name, values, nan_to_null=True) for name, values in scores.items()]
    for series in [*added, *(words[KEPT + name].alias(name) for name in named(columns, KEPT))]:
        name = f"{series.name} (file)" if series.name in frame.columns else series.name
        frame = frame.with_columns(series.alias(name))
    return frame


def build(
    source: Data | Sequence[File],
    output: File | None = None,
    *,
    gold: Golds = None,
    context: OneOrMore = None,
    threshold: OneOrMore = None,
    measure: OneOrMore = None,
    formulas: Mapping[str, str | Formula] | None = None,
    scores: Mapping[str, Data | Mapping[str, Any]] | None = None,
    learn: bool | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
    **reading: Any,
) -> Results:
    """Ranks the candidates by every measure, and evaluates the lists against gold standards.

    Args:
        source: A study file (.toml), a table (a file or a Polars frame), or a corpus's files.
        output: The results folder. Without one, the results go into the user's cache.
        gold: The pairs that count as true: a file or a frame, a list of those, or a dictionary
            by name. There, a value may also have a study file's keys:
            `{"mine": {"file": "a.csv", "true": ">=3"}}`.
        context: The contexts to count a corpus in, as for `count`. Default: eight usual ones.
        threshold: The least frequencies of a candidate to evaluate. Default: 1, 5, 50, 1000.
        measure: As for `score`. Default: `"paper"`.
        formulas: Measures of your own, by name: text such as `"log2(O11 / E11)"`, or a function
            that takes `Cells` and returns an array with a score for each row.
        scores: More measures, by name: each a file or a frame with `node collocate score`.
        learn: Add the measure `learned`, a model that is trained on each gold standard.
        scheduler: The address of a Dask scheduler, to work on its cluster.
        fresh: Redo everything, not only what has changed since an earlier build.
        progress: Called now and then with a step, which has a `label`, the `fraction` that is
            done, and the `tokens` that have been read.
        **reading: The other flags of `colloc-tui build`, with `_` for `-`, such as `nodes=["tea"]`
            or `gold_sample=True`. `--column` is `headers`, and `--gold-column` is `gold_columns`.

    `gold`, `scores` and `formulas` add to those of a study file. The other arguments override it.
    """
    with recording() as files:
        study = study_of(
            source,
            Reading.of({**reading, "scores": scores, "learn": learn}),
            gold=gold,
            contexts=names(context),
            thresholds=numbers(threshold, "threshold"),
            measures=names(measure),
            formulas=formulas,
        )
        folder = None if output is None else Path(output)
        store = build_study(study, folder, progress=progress, scheduler=scheduler, fresh=fresh)
    return Results(OpenResults(store), files)


def check(
    source: Data | Sequence[File],
    *,
    gold: Golds = None,
    formulas: Mapping[str, str | Formula] | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """How each input is read, without building anything: the columns `input item detail`.

    `source`, `gold`, `formulas` and `**reading` are as for `build`.
    """
    study = study_of(source, Reading.of(reading), gold=gold, formulas=formulas)
    return table_of_facts(check_study(study)).public()
