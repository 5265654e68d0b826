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
from colloc_tui.study.files_read import recording
from colloc_tui.tui.app import Explorer
from colloc_tui.tui.origin import Origin
from colloc_tui.views.keywords import selection_of


def make_explorer(
    target: tuple[Path, ...],
    ascii: bool = False,
    sample: bool = False,
    judge: str | None = None,
    **options: Any,
) -> Explorer:
    for path in options["judgements"]:
        if not path.exists() and path.suffix.lower() == ".tsv":
            from colloc_tui.store.judgement_log import JudgementLog

            JudgementLog(path)
    with recording() as inputs:
        files = (sample_study(),) if sample and target[0].exists() else target
        opened = open_target(files, options, for_explorer=True)
    arguments = [path_argument(a) if Path(a) in target else a for a in opened.arguments]
    given = {name: value for name, value in options.items() if value is not None}
    given.setdefault("gold", opened.results.judged.best)
    title = " ".join(path.name or str(path) for path in target)
    return Explorer(
        opened.results,
        selection_of("curves", for_explorer=True, **given),
        Origin(title, arguments, inputs, judge),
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
        flags = shell_line(word for path in judgements for word in ("--judgements", str(path)))
        tell(f"To see these judgements again, add: {flags}")
    leave(explorer.return_code or 0)
