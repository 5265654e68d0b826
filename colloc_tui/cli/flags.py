"""The flags that several commands share. Their names are the API's keywords."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from click import option

from colloc_tui.arguments import names
from colloc_tui.views.axes import AXES
from colloc_tui.views.catalog import OPTIONS, VIEWS

Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(path_type=Path, readable=False)
_LINE = click.IntRange(0)
FORMATS = ("table", "csv", "tsv", "json", "markdown", "latex", "html")
FOR_TEXT = ("text", "markdown", "latex", "html")


def together(*flags: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


def _cap_cores(_context: click.Context, _flag: click.Parameter, jobs: int | None) -> None:
    """Has to happen before Polars is imported."""
    if jobs:
        os.environ["POLARS_MAX_THREADS"] = str(jobs)


def _comma_list(_context: click.Context, _flag: click.Parameter, text: str | None) -> Any:
    return names(text) or None


def _joined(_context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]) -> str | None:
    return ",".join(texts) or None


def _choice(values: Sequence[str]) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


def of_options(*names: str) -> Callable[[Command], Command]:
    """The flags of some options of the views."""
    flags = []
    for declared in map(OPTIONS.__getitem__, names):
        users = [
            name
            for name, view in VIEWS.items()
            if view.has(declared) or any(own.keyword == declared.name for own in view.options)
        ]
        text = declared.help + (f". Default: {declared.default}" if declared.default else "")
        text += f". Views: {', '.join(users)}." if users else "."
        # Views differ in the figures that they take, and check those themselves.
        kind = (
            _choice(declared.choices)
            if declared.choices and declared.name != "figure"
            else declared.kind
        )
        is_switch = declared.kind is bool
        flags.append(option(declared.flag, type=kind, is_flag=is_switch, default=None, help=text))
    return together(*flags)


def _axis(name: str, **keywords: Any) -> Callable[[Command], Command]:
    return option(
        f"--{name}", multiple=True, metavar="LIST", help=f"{AXES[name].help}.", **keywords
    )


# fmt: off
jobs = option(
    "-j", "--jobs", type=click.IntRange(1, 1024), callback=_cap_cores, expose_value=False,
    metavar="N", help="Use at most N cores.",
)
encoding = option("--encoding", help="Of text files with no byte order mark. Default: UTF-8.")
ascii = option(
    "--ascii", is_flag=True, envvar="COLLOC_TUI_ASCII", help="Draw without braille and box signs."
)
measure, threshold = _axis("measure"), _axis("threshold")
corpus, context = (_axis(name, callback=_joined) for name in ("corpus", "context"))
formula = option(
    "--formula", multiple=True, metavar="NAME=FORMULA", help="Your own measure. Can be repeated."
)
judgements = option(
    "--judgements", type=FILE, multiple=True,
    help="A judgement file or a filled-in sheet, as one more gold standard. Can be repeated.",
)

corpus_reading = together(
    option("--nodes", type=FILE, help="A file with a node on each line."),
    option("--collocates", type=FILE, help="A file with a collocate on each line."),
    option("--stop-words", type=FILE, help="A file of words that are never listed."),
    option("--list-column", multiple=True, metavar="HEADER", help="Their column of words."),
    option("--list-sheet", metavar="NAME", help="Their sheet in a workbook."),
    option("--list-header", type=_LINE, metavar="LINE", help="Their header line; 0 for none."),
    option("--columns", callback=_comma_list, metavar="LIST",
           help="The columns of a vertical file, such as word,pos,lemma."),
    option("--corpus-format", metavar="NAME", help="Where the extension does not tell."),
    option("--tokenize/--no-tokenize", default=None, help="Whether the text is running prose."),
    option("--tagged/--untagged", default=None, help="Whether its words are like tea/NN."),
    option("--language", metavar="CODE", help="For case, elision and abbreviations: de, fr, tr."),
    option("--parser", metavar="MODEL", help="Parse raw text with this spaCy model."),
    option("--unit", type=_choice(("lemma", "form", "lemma+pos")), help="Default: lemma."),
    option("--classes", multiple=True, metavar="CLASS=TAGS",
           help="The tags of a word class, such as NOUN=NC,NP."),
    option("--where", multiple=True, metavar="ATTRIBUTE=LIST", help="Only these documents."),
    option("--split", multiple=True, callback=_joined, metavar="ATTRIBUTE|AXIS",
           help="A corpus for each value of an attribute. In compare and grid: the second axis."),
    option("--sizes", callback=_comma_list, metavar="LIST",
           help="A corpus for each share of it, such as 0.1,0.5,1."),
    option("--details", is_flag=True, help="Each pair's tags, relation, wording and documents."),
    option("--lexical-tags", callback=_comma_list, metavar="LIST",
           help="The tags of nouns, verbs, adjectives and adverbs."),
    option("--keep-case", is_flag=True, help="Tell Tea from tea."),
    option("--all-words", is_flag=True, help="List function words and punctuation too."),
)
table_reading = together(
    option("--column", "headers", multiple=True, metavar="ROLE=HEADER",
           help="A table's column for node, collocate, phrase, a count, score, text or ignore."),
    option("--node", help="The node of a table that has no column for it."),
    option("--f1", type=int, help="f1, for a table that has no column for it."),
    option("--N", "N", type=int, help="N, for a table that has no column for it."),
    option("--sheet", metavar="NAME", help="The sheet of a workbook that has the table."),
    option("--header", type=_LINE, metavar="LINE", help="The table's header line; 0 for none."),
    option("--decimal", type=click.Choice([".", ","]), help="The table's decimal mark."),
)
score_reading = together(
    option("--scores", multiple=True, metavar="NAME=FILE",
           help="A measure from a file of `node collocate score`. Can be repeated."),
    option("--learn/--no-learn", default=None,
           help="Add the measure `learned`: a model that is trained on each gold standard."),
    option("--ascending", callback=_comma_list, metavar="LIST",
           help="Score columns whose lowest values are best."),
    option("--descending", callback=_comma_list, metavar="LIST",
           help="Score columns whose highest values are best, whatever their name."),
    option("--missing", type=_choice(("last",)),
           help="Rank candidates without a score last, however many they are."),
)
gold_reading = together(
    option("--gold-column", "gold_columns", multiple=True, metavar="ROLE=HEADER",
           help="Its column for node, collocate, collocates, phrase, label, pos1 or pos2."),
    option("--gold-sheet", metavar="NAME", help="Its sheet in a workbook."),
    option("--gold-header", type=_LINE, metavar="LINE", help="Its header line; 0 for none."),
    option("--gold-true", metavar="LIST|CUT", help="The true labels, or a cut such as '>=3'."),
    option("--gold-where", multiple=True, metavar="COLUMN=LIST", help="Only these rows."),
    option("--gold-split", metavar="COLUMN", help="One more gold standard for each value."),
    option("--gold-complete/--gold-partial", default=None,
           help="Whatever is not true is false; or empty labels are unjudged."),
    option("--gold-sample", is_flag=True, help="The labelled pairs are a random sample."),
    option("--gold-scope", type=_choice(("nodes", "table")),
           help="Evaluate only its own nodes, or the whole table."),
    option("--gold-undirected/--gold-directed", default=None,
           help="Whether a pair and its reverse are one."),
    option("--gold-reversed", is_flag=True, help="Its pairs have the collocate first."),
    option("--gold-attested", is_flag=True, help="Ignore the pairs that no table has."),
    option("--gold-fill/--gold-no-fill", default=None,
           help="Whether an empty node is that of the row above."),
    option("--gold-repeats", type=_choice(("any", "majority")),
           help="What decides a pair that is both true and false."),
)
reading = together(encoding, gold_reading, corpus_reading, table_reading, score_reading)

selecting = together(
    option("--gold", multiple=True, metavar="LIST",
           help="Gold standards: their names, or files for a table or corpus."),
    *(_axis(name, callback=_joined) for name in AXES if name != "gold"),
    formula,
    judgements,
)
concordance = option(
    "--concordance", type=FILE, help="The corpus or study file of results from elsewhere."
)
force = option("--force", is_flag=True, help="Replace a file that colloc-tui did not write.")
output = together(
    option("--format", type=_choice(FORMATS), help="Default: table on a terminal, else tsv."),
    option("-o", "--output", type=FILE, help="A file: .xlsx .csv .tsv .json .md .tex .html …"),
    force,
)
show = option(
    "--show", multiple=True, metavar="LIST", help="Only these columns, such as measure,ap50."
)
title = option(
    "--title/--no-title", default=True, help="A figure's title, or the caption of a LaTeX table."
)
start = option("--start", type=int, help="The first row of a list.")
sizes = option("-n", "--n", metavar="LIST", help="The sizes of n-best lists, such as 100,500.")
viewing = together(
    sizes,
    start,
    option("--pin", multiple=True, nargs=len(AXES), metavar=" ".join(AXES).upper(),
           help="Add the curve of another setting. Views: curves, points."),
    of_options(*(name for name, declared in OPTIONS.items() if declared.has_flag)),
)
# fmt: on
