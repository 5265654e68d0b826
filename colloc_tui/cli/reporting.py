"""The commands that show a view: report, nbest, significance, verdict and plot. And two others."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console

from colloc_tui.arguments import names
from colloc_tui.cli.messages import tell, waiting
from colloc_tui.cli.output import Output
from colloc_tui.cli.stdout import require_stdout, send
from colloc_tui.cli.targets import open_target
from colloc_tui.measures.registry import ALL, label_of
from colloc_tui.reading_options import OPTIONS
from colloc_tui.render.columns import with_columns
from colloc_tui.render.encoders import FOR_PROGRAMS
from colloc_tui.render.export import TEXT_EXTENSIONS, encode_study, refuse_for_study, refuse_useless
from colloc_tui.render.look import Look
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


def selected(target: tuple[Path, ...], view: str, options: dict[str, Any]) -> Selection:
    """Wrong flags are refused here, before anything is built."""
    others = (*OPTIONS, "gold", "judgements", "formula", "concordance")
    given = {k: v for k, v in options.items() if v is not None and k not in others}
    # --split names an axis of the view, or else an attribute of the corpus's documents.
    splits = names(options["split"])
    axes = [name for name in splits if name.lower() in AXES or is_results(target[0])]
    options["split"] = ",".join(name for name in splits if name not in axes) or None
    if axes:
        given["split"] = ",".join(axes).lower()
    return selection_of(view, **given)


def _opened(
    target: tuple[Path, ...], view: str, options: dict[str, Any]
) -> tuple[OpenResults, Selection]:
    selection = selected(target, view, options)
    results = open_target(target, options).results
    return results, selection.changed(gold=options["gold"])


def _shown(results: OpenResults, selection: Selection) -> tuple[ViewContent, Selection]:
    with waiting("Computing"):
        _, selection, content = show(results, selection)
    tell_setting(content, selection)
    return content, selection


def tell_setting(content: ViewContent, selection: Selection) -> None:
    """What was left open has been chosen for the user, who should know how."""
    measure = label_of(selection.measure) if VIEWS[selection.view].has(RANKED_BY) else None
    if selection.view not in ("settings", "verdict"):
        tell(" · ".join(filter(None, (content.setting, measure, content.status))))


def report(
    target: tuple[Path, ...], view: str | None, show: tuple[str, ...], title: bool, **options: Any
) -> None:
    output = replace(Output.taken_from(options), look=Look(title=title))
    refuse_useless(output.format, None, title, show)
    if output.format == "html" and not view:
        refuse_for_study(title, show)
        results, selection = _opened(target, "verdict", options)
        output = output.of_results(results)
        with waiting("Writing the page"):
            page = encode_study(results, selection)
        output.write_bytes(page)
        return
    results, selection = _opened(target, view or "settings", options)
    output = output.of_results(results)
    content, selection = _shown(results, output.completing(selection))
    output.write(with_columns(content, show, output.format in FOR_PROGRAMS), selection)


def verdict(target: tuple[Path, ...], **options: Any) -> None:
    if any(options[name] for name in ("format", "output", "show")) or not options["title"]:
        report(target, "verdict", **options)
        return
    del options["show"], options["title"]
    output = Output.taken_from(options)
    output.write_text(_shown(*_opened(target, "verdict", options))[0])


def methods(target: tuple[Path, ...], figure: str | None, **options: Any) -> None:
    from colloc_tui.views.methods import methods

    if options["format"] == "text" or not (options["format"] or options["output"]):
        options["format"] = "table"
    output = Output.taken_from(options, TEXT_EXTENSIONS)
    results, selection = _opened(target, "verdict", options)
    output = output.of_results(results)
    with waiting("Computing"):
        content = methods(results, selection, names(figure)).as_content()
    if output.file or output.format not in ("table", "tsv"):
        output.write(content)
    else:
        output.write_text(content)


def plot(
    target: tuple[Path, ...],
    view: str,
    output: Path | None,
    force: bool,
    size: str | None,
    title: bool,
    width: int | None,
    height: int,
    ascii: bool,
    **options: Any,
) -> None:
    if output:
        _save_figure(Output.for_chart(output, force, Look.of(size, title)), target, view, options)
        return
    refuse_useless("table", size, title, ())
    require_stdout()
    console = Console(width=width)
    content, _ = _shown(*_opened(target, view, options))
    print_chart(console, content, TerminalStyle.of(console, ascii), console.width, height)


def _save_figure(
    output: Output, target: tuple[Path, ...], view: str, options: dict[str, Any]
) -> None:
    from colloc_tui.render.captions import figure_caption

    results, selection = _opened(target, view, options)
    output = output.of_results(results)
    content, selection = _shown(results, selection)
    output.write(content, selection)
    if sys.__stdout__:  # The file is what was asked for, so a closed stdout is no error.
        send([f"{figure_caption(content, selection, output.look)}\n".encode()])


def measures(**options: Any) -> None:
    Output.taken_from(options).write(ViewContent(measure_table(ALL)))
