"""The commands that show a view: report, nbest, significance and plot. And measures."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console

from colloc_tui.cli.messages import tell, waiting
from colloc_tui.cli.output import Output
from colloc_tui.cli.stdout import require_stdout
from colloc_tui.cli.targets import open_target
from colloc_tui.measures.registry import ALL
from colloc_tui.reading_options import OPTIONS
from colloc_tui.render.look import Look
from colloc_tui.render.terminal import print_chart
from colloc_tui.several import names
from colloc_tui.store.reader import is_results
from colloc_tui.views.catalog import VIEWS, show
from colloc_tui.views.glossary import measure_table
from colloc_tui.views.options import selection_of
from colloc_tui.views.selection import AXES, Selection
from colloc_tui.views.shown import Shown
from colloc_tui.views.source import Source


def _opened(
    target: tuple[Path, ...], view: str, options: dict[str, Any]
) -> tuple[Source, Selection]:
    # Wrong flags are refused before anything is built.
    others = (*OPTIONS, "gold", "judgements")
    given = {k: v for k, v in options.items() if v is not None and k not in others}
    # --split names an axis of the view, or else an attribute of the corpus's documents.
    splits = names(options["split"])
    axes = [name for name in splits if name.lower() in AXES or is_results(target[0])]
    options["split"] = ",".join(name for name in splits if name not in axes) or None
    if axes:
        given["split"] = ",".join(axes).lower()
    selection = selection_of(view, **given)
    source = open_target(target, options).source
    return source, replace(selection, gold=options["gold"])


def _shown(source: Source, selection: Selection) -> Shown:
    with waiting("Computing"):
        _, selection, shown = show(source, selection)
    # What was left open has been chosen for the user, who should know how.
    lead = selection.lead if "lead" in VIEWS[selection.view].options else None
    if selection.view != "settings":
        tell(" · ".join(filter(None, (shown.setting, lead, shown.status))))
    return shown


def _write(output: Output, target: tuple[Path, ...], view: str, options: dict[str, Any]) -> None:
    source, selection = _opened(target, view, options)
    output.of_results(source).write(_shown(source, selection))


def report(target: tuple[Path, ...], view: str, **options: Any) -> None:
    _write(Output.taken_from(options), target, view, options)


def plot(
    target: tuple[Path, ...],
    view: str,
    output: Path | None,
    force: bool,
    width: int | None,
    height: int,
    ascii: bool,
    **options: Any,
) -> None:
    if output:
        _write(Output.for_chart(output, force), target, view, options)
    else:
        require_stdout()
        console = Console(width=width)
        shown = _shown(*_opened(target, view, options))
        print_chart(console, shown, Look.of(console, ascii), console.width, height)


def measures(**options: Any) -> None:
    Output.taken_from(options).write(Shown(measure_table(ALL)))
