"""Starting the explorer."""

import os
import sys
from pathlib import Path
from typing import Any

from colloc_tui.cli.messages import tell
from colloc_tui.cli.stopping import leave, signals_go_to
from colloc_tui.cli.targets import open_target, sample_study
from colloc_tui.errors import InputError
from colloc_tui.printing import path_argument, shell_line
from colloc_tui.study.files_read import note_read, recording
from colloc_tui.tui.app import Explorer
from colloc_tui.tui.origin import Origin
from colloc_tui.views.keywords import selection_of


def make_explorer(
    target: tuple[Path, ...],
    ascii: bool = False,
    sample: bool = False,
    concordance: Path | None = None,
    **options: Any,
) -> Explorer:
    if (judgements := options["judgements"]) and not judgements.exists():
        from colloc_tui.store.judgement_log import JudgementLog

        JudgementLog(judgements)
    with recording() as inputs:
        files = (sample_study(),) if sample and target[0].exists() else target
        opened = open_target(files, options, for_explorer=True)
        corpora = opened.corpora
        if concordance:
            from colloc_tui.study.study_file import read_study

            note_read(concordance)
            corpora = read_study(concordance).corpora
    arguments = [path_argument(a) if Path(a) in target else a for a in opened.arguments]
    given = {name: value for name, value in options.items() if value is not None}
    title = " ".join(path.name or str(path) for path in target)
    return Explorer(
        opened.results,
        selection_of("curves", for_explorer=True, **given),
        Origin(title, arguments, corpora, inputs),
        ascii,
    )


def explore(mouse: bool, **options: Any) -> None:
    explorer = make_explorer(**options)
    dumb = os.environ.get("TERM", "").lower() in ("dumb", "unknown")
    if dumb or not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        cause = ", and TERM is dumb" if dumb else " (ssh -t gives one)"
        raise InputError(
            f"The explorer needs a terminal{cause}. "
            f"For the figures as text: colloc-tui report {shell_line(explorer.origin.arguments)}"
        )

    def stop(status: int) -> None:
        if not explorer.stop(status):
            leave(status)

    with signals_go_to(stop):
        explorer.run(mouse=mouse)
    if explorer.main_screen and explorer.main_screen.exports:
        tell("An export was still being written, and may not have been saved.")
    if judgements := explorer.state.results.judgements:
        tell(f"To see these judgements again, add: --judgements {shell_line([str(judgements)])}")
    leave(explorer.return_code or 0)
