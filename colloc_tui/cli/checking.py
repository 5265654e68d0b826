"""The command `check`."""

import shutil
import textwrap
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.arguments import formulas_of
from colloc_tui.cli.asking import with_answers
from colloc_tui.cli.output import Output
from colloc_tui.cli.targets import open_target, parted, with_sample
from colloc_tui.printing import printable
from colloc_tui.questions import Answers
from colloc_tui.store.reader import is_results
from colloc_tui.study.check import check_study
from colloc_tui.study.reading import Reading
from colloc_tui.study.sources import study_of
from colloc_tui.views.content import ViewContent
from colloc_tui.views.inputs import table_of_facts
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show


def check(target: tuple[Path, ...], gold: tuple[Path, ...], **options: Any) -> None:
    output = Output.taken_from(options)
    if len(target) == 1 and is_results(target[0]):
        opened = open_target(target, options | {"gold": tuple(map(str, gold)), "judgements": ()})
        output = output.of_results(opened.results)
        content = show(opened.results, Selection("inputs"))[2]
    else:
        files, formulas = with_sample(target), formulas_of(options.pop("formula"))

        def work(answers: Answers) -> ViewContent:
            reading = Reading.of(options, answers)
            study = study_of(files, reading, gold=parted(gold), formulas=formulas)
            return ViewContent(table_of_facts(check_study(study)))

        content = with_answers(work)
    if output.format == "table" and not output.file:
        _print(content.table.public())
    else:
        output.write(content)


def _print(facts: pl.DataFrame) -> None:
    """A paragraph for each input, as its details are too long for the cells of a table."""
    width = max(shutil.get_terminal_size().columns, 40)
    for (name,), own in facts.group_by("input", maintain_order=True):
        print(printable(name))
        for _, item, detail in own.iter_rows():
            line = printable(f"  {item:<13} {detail}")
            print(textwrap.fill(line, width, subsequent_indent=" " * 16))
        print()
