"""The commands `word` and `concordance`. Where the text alone answers them, nothing is built."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from colloc_tui.api.words import looked_up, needs_no_build
from colloc_tui.arguments import formulas_of
from colloc_tui.cli.asking import with_answers
from colloc_tui.cli.messages import progress, waiting
from colloc_tui.cli.output import Output
from colloc_tui.cli.reporting import selected, tell_setting
from colloc_tui.cli.targets import open_target, with_sample
from colloc_tui.questions import Answers
from colloc_tui.reading_options import OPTIONS, is_given
from colloc_tui.render.columns import with_columns
from colloc_tui.render.encoders import FOR_PROGRAMS
from colloc_tui.render.export import refuse_useless
from colloc_tui.render.look import Look
from colloc_tui.store.reader import is_results
from colloc_tui.study.reading import Reading
from colloc_tui.study.sources import study_of
from colloc_tui.views.concordance import cropped
from colloc_tui.views.content import ViewContent
from colloc_tui.views.keywords import each_of
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show as show_view

_READING = "Reading the corpus"


def word(n: str | None, **options: Any) -> None:
    _look_up("word", whole=True, each=each_of(n), **options)


def concordance(**options: Any) -> None:
    _look_up("concordance", gold=(), judgements=(), formula=(), **options)


def _look_up(
    view: str,
    target: tuple[Path, ...],
    whole: bool,
    show: tuple[str, ...],
    title: bool,
    **options: Any,
) -> None:
    output = replace(Output.taken_from(options), look=Look(title=title))
    refuse_useless(output.format, None, title, show)
    selection = output.completing(selected(target, view, options))
    may_need_tables = options["gold"] or options["judgements"] or is_results(target[0])
    found = None if may_need_tables else _in_text(target, selection, options)
    if not found:
        options = {"threshold": None, "measure": None} | options
        results = open_target(target, options).results
        output = output.of_results(results)
        with waiting(_READING):
            found = show_view(results, selection.changed(gold=options["gold"]))[1:]
    selection, content = found
    tell_setting(content, selection)
    if output.is_table_on_terminal and not whole:
        content = cropped(content, shutil.get_terminal_size().columns)
    output.write(with_columns(content, show, output.format in FOR_PROGRAMS), selection)


def _in_text(
    target: tuple[Path, ...], selection: Selection, options: dict[str, Any]
) -> tuple[Selection, ViewContent] | None:
    """None if the study has to be built for it."""
    given = {name: options[name] for name in OPTIONS if is_given(name, options.get(name))}

    def work(answers: Answers) -> tuple[Selection, ViewContent] | None:
        formulas = formulas_of(options["formula"])
        study = study_of(with_sample(target), Reading.of(given, answers), formulas=formulas)
        if not needs_no_build(study, selection):
            return None
        with progress() as report, waiting(_READING):
            return looked_up(study, selection, report)

    return with_answers(work)
