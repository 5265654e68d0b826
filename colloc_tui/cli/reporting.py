"""The commands that show a view: report, nbest, significance and plot. And measures."""

from pathlib import Path
from typing import Any

from rich.console import Console

from colloc_tui.arguments import names
from colloc_tui.cli.messages import tell, waiting
from colloc_tui.cli.output import Output
from colloc_tui.cli.stdout import require_stdout
from colloc_tui.cli.targets import open_target
from colloc_tui.measures.registry import ALL, label_of
from colloc_tui.reading_options import OPTIONS
from colloc_tui.render.terminal import print_chart
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.store.reader import is_results
from colloc_tui.views.axes import AXES
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.content import ViewContent
from colloc_tui.views.glossary import measure_table
from colloc_tui.views.keywords import selection_of
from colloc_tui.views.options import RANKED_BY
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show


def _opened(
    target: tuple[Path, ...], view: str, options: dict[str, Any]
) -> tuple[OpenResults, Selection]:
    # Wrong flags are refused before anything is built.
    others = (*OPTIONS, "gold", "judgements", "formula")
    given = {k: v for k, v in options.items() if v is not None and k not in others}
    # --split names an axis of the view, or else an attribute of the corpus's documents.
    splits = names(options["split"])
    axes = [name for name in splits if name.lower() in AXES or is_results(target[0])]
    options["split"] = ",".join(name for name in splits if name not in axes) or None
    if axes:
        given["split"] = ",".join(axes).lower()
    selection = selection_of(view, **given)
    results = open_target(target, options).results
    return results, selection.changed(gold=options["gold"])


def _shown(results: OpenResults, selection: Selection) -> ViewContent:
    with waiting("Computing"):
        _, selection, content = show(results, selection)
    # What was left open has been chosen for the user, who should know how.
    measure = label_of(selection.measure) if VIEWS[selection.view].has(RANKED_BY) else None
    if selection.view != "settings":
        tell(" · ".join(filter(None, (content.setting, measure, content.status))))
    return content


def _write(output: Output, target: tuple[Path, ...], view: str, options: dict[str, Any]) -> None:
    results, selection = _opened(target, view, options)
    output.of_results(results).write(_shown(results, selection))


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
        content = _shown(*_opened(target, view, options))
        print_chart(console, content, TerminalStyle.of(console, ascii), console.width, height)


def measures(**options: Any) -> None:
    Output.taken_from(options).write(ViewContent(measure_table(ALL)))
