"""Suggesting collocates for words that a gold standard lacks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.facts import counted
from colloc_tui.formats.tables.word_list import WordList
from colloc_tui.store.reader import is_results
from colloc_tui.study import inputs
from colloc_tui.study.build import build_study
from colloc_tui.study.progress import Progress
from colloc_tui.study.reading import File, Reading
from colloc_tui.study.sources import Data, Golds, as_sources, study_of
from colloc_tui.study.study import Study
from colloc_tui.views.content import ViewContent
from colloc_tui.views.defaults import USUAL_SPAN, resolve
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.suggestions import some_of, suggestions
from colloc_tui.words import fold


def suggest(
    source: Data | Sequence[File],
    nodes: File | Sequence[str],
    *,
    gold: Golds = None,
    n: int = 20,
    corpus: str | None = None,
    context: str | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """The best collocates of words that a gold standard lacks: `node rank collocate score f`.

    Args:
        source: A study file, a table or a corpus, as for `build`.
        nodes: The words, or a file of them. Those that the gold standard has are left out.
        gold: The one to learn from: its name in the study, or else as for `build`.
        n: How many collocates to give for each word.
        corpus: Which of a study's corpora to use. Default: the first.
        context: Where the collocates come from, and `f`. Default: L5/R5, or else the widest.
        progress: As for `build`.
        **reading: As for `build`.
    """
    options = Reading.of({**reading, "nodes": nodes})
    return suggested(source, options, gold, n, corpus, context, progress).table.public()


def suggested(
    source: Data | Sequence[File],
    reading: Reading,
    gold: Golds,
    n: int,
    corpus: str | None,
    context: str | None,
    progress: Progress | None,
) -> ViewContent:
    """The `nodes` of `reading` are the words to suggest for."""
    if any(not isinstance(each, pl.DataFrame) and is_results(each) for each in as_sources(source)):
        raise InputError("suggest counts new words, so it needs the study or corpus, not results.")
    if n < 1 or not (listed := reading.lists().get("nodes")):
        raise InputError("Name the words with --nodes FILE, and take at least one collocate.")
    name = gold if isinstance(gold, str) and not Path(gold).is_file() else None
    others = {key: value for key, value in reading.given.items() if key != "nodes"}
    if not others.keys() & {"collocates", "stop_words"}:
        others = {key: value for key, value in others.items() if not key.startswith("list_")}
    usual = replace(reading, given=others)
    base = study_of(source, usual, gold=None if name else gold, selected=[name] if name else ())
    study, name, known = _for_one_gold(
        base, name or (None if gold is None else list(base.golds)[-1])
    )

    words = fold(pl.Series(listed.words, dtype=pl.String), study.keep_case, study.language)
    words = words.unique(maintain_order=True)
    old, new = (
        words.filter(words.is_in(known) == is_known).to_list() for is_known in (True, False)
    )
    if not new:
        raise InputError(f"{name} has all these words already. See them with nbest --learn.")
    study = _for_new_nodes(study, new, corpus, context)
    results = OpenResults(build_study(study, None, progress=progress))
    content = suggestions(results, _setting(results, name, corpus, context), new, n)
    note = f"Left out, as {name} has {counted(len(old), 'word')} already: {some_of(old)}."
    return replace(content, notes=[note, *content.notes]) if old else content


def _for_one_gold(study: Study, name: str | None) -> tuple[Study, str | None, list[str]]:
    """The study without its other files of gold standards, that one's name, and its nodes."""
    with inputs.asking_for(study):
        golds = inputs.Golds.of(study)
    if name is None and len(study.golds) > 1:
        raise InputError(f"Name the one to learn from with --gold: {', '.join(golds.by_name)}.")
    names = {each.casefold(): each for each in golds.by_name}
    found = names.get(name.casefold()) if name else next(iter(study.golds), None)
    if not found:
        if name and not study.tables():
            raise InputError.unknown("gold standard or file", name, golds.by_name)
        return replace(study, golds={}), name, []  # It may be a label column.
    owner, gold = golds.owners[found], golds.by_name[found]
    study = replace(study, golds={owner: study.golds[owner]})
    if not (gold.logged or gold.options.scope):
        study = study.with_gold_keys(owner, {"scope": "nodes"})  # It lacks the other words.
    return study, found, gold.nodes.to_list()


def _for_new_nodes(study: Study, new: list[str], corpus: str | None, context: str | None) -> Study:
    chosen = corpus or next(iter(study.corpora))
    corpora = {name: each for name, each in study.corpora.items() if name == chosen}
    lists: Mapping[str, WordList] = study.lists
    if study.nodes is not None:
        lists = {**lists, "nodes": WordList([*study.nodes, *new])}
    study = replace(study, corpora=corpora or study.corpora, lists=lists, formulas={})
    study = study.including([context] if context else [], [], [])
    origin = [study.origin, "suggest", list(study.golds), chosen]
    return replace(study.learning(True), new_nodes=new, measures=(), thresholds=(1,), origin=origin)


def _setting(
    results: OpenResults, gold: str | None, corpus: str | None, context: str | None
) -> Selection:
    if gold is None and len(results.golds) > 1:
        raise InputError(f"Name the one to learn from with --gold: {', '.join(results.golds)}.")
    asked = Selection().changed(
        gold=gold or results.golds[0], corpus=corpus or results.corpora[0], context=context
    )
    selection = resolve(results, asked.changed(threshold=results.thresholds[0]))
    sizes = {
        c: e.table.rows for (own, c), e in results.entries.items() if own == selection.one("corpus")
    }
    usual = USUAL_SPAN if sizes.get(USUAL_SPAN) else max(sizes, key=sizes.__getitem__)
    return selection if context else selection.changed(context=usual)
