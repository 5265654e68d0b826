"""The commands that read the user's files: build, count, score and suggest."""

from contextlib import closing
from pathlib import Path
from typing import Any

from colloc_tui.api import jobs
from colloc_tui.api.results import Results
from colloc_tui.arguments import formulas_of, names, numbers
from colloc_tui.cli.asking import with_answers
from colloc_tui.cli.messages import progress, tell, waiting
from colloc_tui.cli.targets import for_sample, parted, with_sample
from colloc_tui.formats.facts import counted
from colloc_tui.printing import path_argument, shell_line
from colloc_tui.questions import Answers
from colloc_tui.store.reader import Store
from colloc_tui.study.build import build_study
from colloc_tui.study.reading import Reading
from colloc_tui.study.sources import study_of
from colloc_tui.views.content import ViewContent, plain_table
from colloc_tui.views.results import OpenResults


def build(
    target: tuple[Path, ...],
    output: Path,
    gold: tuple[Path, ...],
    context: tuple[str, ...],
    threshold: tuple[str, ...],
    measure: tuple[str, ...],
    formula: tuple[str, ...],
    scheduler: str | None,
    fresh: bool,
    **options: Any,
) -> None:
    def work(answers: Answers) -> Store:
        study = study_of(
            with_sample(target),
            Reading.of(for_sample(target, options), answers),
            gold=list(map(Path, parted(gold))),
            contexts=names(context),
            thresholds=numbers(threshold, "--threshold"),
            measures=names(measure),
            formulas=formulas_of(formula),
        )
        with progress() as report:
            return build_study(study, output, progress=report, scheduler=scheduler, fresh=fresh)

    store = with_answers(work)
    for note in Results(OpenResults(store)).notes:
        tell(note)
    tell(f"Built {counted(store.summary.height, 'setting')}.")
    tell(f"Explore them with: colloc-tui {shell_line([path_argument(output)])}")


def count(
    files: tuple[Path, ...], context: tuple[str, ...], formula: tuple[str, ...], **options: Any
) -> None:
    from colloc_tui.cli.output import Output

    def work(answers: Answers) -> None:
        notes: list[str] = []
        with progress() as report:
            reading = Reading.of(options, answers)
            formulas = formulas_of(formula)
            rows = jobs.counted(files, context, reading, formulas, report, notes, output.path)
            with closing(rows):
                output.write_batches(rows, notes)

    output = Output.taken_from(options)
    with_answers(work)


def suggest(
    target: tuple[Path, ...],
    gold: str | None,
    n: int,
    corpus: str | None,
    context: str | None,
    **options: Any,
) -> None:
    from colloc_tui.api.suggesting import suggested
    from colloc_tui.cli.output import Output

    def work(answers: Answers) -> ViewContent:
        with progress() as report:
            reading = Reading.of(options, answers)
            return suggested(with_sample(target), reading, gold, n, corpus, context, report)

    output = Output.taken_from(options)
    content = with_answers(work)
    tell(f"{content.setting} · {content.status}")
    output.write(content)


def score(table: Path, measure: tuple[str, ...], formula: tuple[str, ...], **options: Any) -> None:
    from colloc_tui.cli.output import Output

    output = Output.taken_from(options)
    formulas = formulas_of(formula)
    candidates = with_answers(lambda known: jobs.table_to_score(table, Reading.of(options, known)))
    with waiting("Scoring"):
        frame = jobs.scored(candidates, names(measure or (() if formulas else "paper")), formulas)
    output.write(ViewContent(plain_table(frame), notes=list(candidates.notes)))
