"""Reading a study's gold standards and naming its tables: the start of `build` and of `check`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import polars as pl

from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import ADDED, COUNTS, DOCS, PAIR, SCORE, Origin, named
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.scores import PairScores, read_scores
from colloc_tui.formats.tables import names
from colloc_tui.keys import fingerprint, key_of
from colloc_tui.measures.choice import Offer, check_formulas, check_wanted
from colloc_tui.measures.definition import Definition
from colloc_tui.questions import Question, Subject, about, as_flags
from colloc_tui.reading_options import SCORES
from colloc_tui.stamps import Stamp, identity
from colloc_tui.store.manifest import StoredTable
from colloc_tui.study.ready_made import Unread
from colloc_tui.study.rules import ask_about_matches, cut_to_nodes
from colloc_tui.study.study import Place, Study, describe, table_subject
from colloc_tui.study.survey import Survey
from colloc_tui.words import fold


@dataclass(frozen=True)
class Golds:
    """The gold standards of a study's files, with their parts. `owners` has each one's file."""

    by_name: dict[str, Gold]
    owners: dict[str, str]

    @classmethod
    def of(cls, study: Study) -> "Golds":
        by_name, owners = {}, {}
        for name, entry in study.golds.items():
            with about(Subject("gold", name)):
                gold = read_gold(
                    entry.source, entry.options, keep_case=study.keep_case, language=study.language
                )
            for variant, part in gold.named(name).items():
                design = "selected" if part.design == "weighted" else part.design
                part = replace(part, design=design, parts={})
                by_name[variant] = cut_to_nodes(part, study.nodes, study.keep_case, study.language)
                owners[variant] = name
        return cls(by_name, owners)

    def ask(self, surveys: Mapping[str, Survey]) -> None:
        for name, gold in self.by_name.items():
            with about(Subject("gold", self.owners[name])):
                ask_about_matches(name, gold, surveys)


def gold_identity(gold: Gold) -> tuple[object, ...]:
    """All that a gold standard's figures depend on."""
    words = fingerprint(gold.pairs), fingerprint(gold.nodes.to_frame("node"))
    classes = None if gold.classes is None else fingerprint(gold.classes)
    return *words, classes, gold.design, gold.logged, gold.draw, bool(gold.options.undirected)


@contextmanager
def asking_for(study: Study) -> Iterator[None]:
    """Keeps a question from offering a flag that this study would not take."""
    try:
        yield
    except Question as question:
        is_on_order = all(choice.keys.keys() <= SCORES.keys() for choice in question.choices)
        question.has_flags = is_on_order or study.has_flags_for(question.subject)
        raise


def unread_tables(study: Study) -> dict[Place, Unread]:
    lists = study.nodes, study.collocates, study.stop_words
    tables = {}
    for place, table in study.tables().items():
        # How missing scores rank changes no row.
        options = table.options.updated({"missing": None})
        filters = *lists, study.keep_case and any(each is not None for each in lists)
        if isinstance(table.source, Path):
            stamp = Stamp.of(table.source)
            content = identity(table.source, stamp)
        else:
            stamp, content = None, fingerprint(table.source)
        key = key_of(content, options, study.labels, filters, study.language)
        rules = study.labels, *lists, study.keep_case, study.language
        tables[place] = Unread(key, table_subject(*place), table, stamp, *rules)
    return tables


def require_booster() -> None:
    """Before any counting. It is loaded only once there is a model to train."""
    if not find_spec("lightgbm"):
        raise InputError(
            "Learning needs LightGBM. Install it beside colloc-tui: pip install lightgbm"
        )


def joined_scores(study: Study) -> dict[str, PairScores]:
    joined = {}
    for name, each in study.scores.items():
        with about(Subject("scores", name)):
            joined[name] = read_scores(
                name, each.source, each.options, study.keep_case, study.language
            )
    return joined


def check_names(study: Study, tables: Sequence[StoredTable]) -> None:
    """Refuses measures and columns that none of the study's tables has."""
    layouts = {tuple(table.columns) for table in tables}
    for name in study.texts():
        layouts.add((*COUNTS, DOCS) if study.corpora[name].counting.details else COUNTS)
    added = [Definition(name, column=ADDED + name) for name in study.added_names]
    offered: dict[str, Definition] = {}
    for columns in sorted(layouts):
        offered |= Offer(columns, study.formulas, added).definitions()
    for name, text in study.formulas.items():
        try:
            check_formulas({name: text}, offered)
        except InputError as error:
            line = study.formula_lines.get(name)
            raise (InputError.at(line, None, str(error)) if line else error) from None
    check_wanted(study.measures, offered)

    scores = list(dict.fromkeys(name for table in tables for name in named(table.columns, SCORE)))
    scores += study.scores
    of_tables = [table.options for table in study.tables().values()]
    for options in (*of_tables, *(each.options for each in study.scores.values())):
        for name in (*options.ascending, *options.descending):
            if not names.matching(scores, [names.key(name)]):
                raise InputError.unknown("score column", name, scores)
        if options.missing and not scores:
            raise InputError("`missing` can do nothing: no table has a column of scores.")
    labelled = {parent for t in tables for parent in (t.origin or Origin()).parents.values()}
    if missing := study.labels.declared.keys() - labelled:
        columns = study.labels.declared[min(missing)].columns["label"]
        raise InputError(f"No table has the label column {' and '.join(columns)}.")
    if study.learn and not (study.golds or labelled):
        raise InputError("There is nothing to learn from. Name a gold standard with --gold FILE.")
    if (keys := study.labels.others.given()) and not labelled:
        cause = "there is no gold standard and no label column. Name one with --gold FILE"
        raise InputError(f"--gold-{next(iter(keys))} can do nothing: {cause}.")


def unlisted_words(study: Study, gold: Gold) -> dict[str, list[str]]:
    """For each side of its pairs: the stop words, and those that a list of collocates lacks."""

    def among(side: str, words: Sequence[str]) -> pl.Series:
        listed = fold(pl.Series(words, dtype=pl.String), study.keep_case, study.language)
        return gold.pairs[side].is_in(listed.implode())

    kept_out = {side: among(side, study.stop_words or ()) for side in PAIR}
    if study.collocates is not None:
        kept_out["collocate"] |= ~among("collocate", study.collocates)
    return {
        s: sorted(set(gold.pairs[s].filter(rows))) for s, rows in kept_out.items() if rows.any()
    }


def other_inputs(study: Study, joined: Mapping[str, PairScores]) -> dict[str, list[Fact]]:
    """How the word lists, the files of scores and the corpora are read."""
    lists = {
        key: [Fact("file", each.source), *each.facts]
        for key, each in study.lists.items()
        if each.source
    }
    for name, scores in joined.items():
        lists[f"scores {name}"] = [Fact("file", describe(study.scores[name].source)), *scores.facts]
    return lists | {
        f"corpus {name}": _corpus_facts(text, study.corpora[name].counting)
        for name, text in study.texts().items()
    }


def _corpus_facts(corpus: Corpus, options: CountingOptions) -> list[Fact]:
    from colloc_tui.counting.count import likely_annotation

    files = ", ".join(map(describe, corpus.files[:3])) + (", …" if len(corpus.files) > 3 else "")
    facts = [Fact("file", f"{counted(len(corpus.files), 'file')}: {files}"), *corpus.facts()]
    if tagset := corpus.format != "ngrams" and likely_annotation(corpus, options).tagset:
        facts.append(Fact("tagset", tagset.name))
    given = options.given().items()
    return facts + [Fact("counting", " ".join(as_flags({k: v}, "--"))) for k, v in given]
