"""The commands that read the user's files: build, count and score."""

import shlex
from pathlib import Path
from typing import Any

from colloc_tui.api import jobs
from colloc_tui.cli.messages import progress, tell
from colloc_tui.cli.targets import with_sample
from colloc_tui.errors import InputError
from colloc_tui.formats.tables.table import read_table
from colloc_tui.several import names
from colloc_tui.study.sources import Reading
from colloc_tui.views.shown import Shown, plain_table


def build(target: tuple[Path, ...], output: Path, **options: Any) -> None:
    with progress() as report:
        results = jobs.build(with_sample(target), output, progress=report, **options)
    for note in results.notes:
        tell(note)
    settings = results.source.store.summary.height
    tell(f"Built {settings:,} setting{'s' * (settings > 1)}.")
    tell(f"Explore them with: colloc-tui {shlex.quote(str(output))}")


def count(files: tuple[Path, ...], context: str, **options: Any) -> None:
    from colloc_tui.cli.output import Output

    output = Output.taken_from(options)
    with progress() as report:
        table = jobs.counted(files, context, Reading.of(options), report)
    output.write(Shown(plain_table(table.with_words()), notes=list(table.notes)))


def score(table: Path, measure: tuple[str, ...], formula: tuple[str, ...], **options: Any) -> None:
    from colloc_tui.cli.output import Output

    output = Output.taken_from(options)
    if not all("=" in each for each in formula):
        raise InputError("Write a formula as NAME=FORMULA, such as my_t='(O11 - E11) / sqrt(O11)'.")
    formulas = {name.strip(): text for name, _, text in (each.partition("=") for each in formula)}
    candidates = read_table(table, Reading.of(options).table_options())
    frame = jobs.scored(candidates, names(measure or (() if formulas else "paper")), formulas)
    output.write(Shown(plain_table(frame), notes=list(candidates.notes)))
