"""The options of the commands and the API as a selection, and a selection as a command."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from colloc_tui.errors import InputError
from colloc_tui.several import Several, names, numbers
from colloc_tui.views.catalog import VIEWS, relevant
from colloc_tui.views.names import view_name
from colloc_tui.views.selection import AXES, DEFAULT_DEPTH, LISTED, Pin, Selection

DEFAULT_ROWS = 100
_DERIVED = {"view", "thresholds", "measures", "all_measures", "lead", "rival", "n", "depth"}
_DERIVED |= {"start", "rows", "pins", *LISTED.values()}
_DIRECT = [field.name for field in fields(Selection) if field.name not in _DERIVED]


def selection_of(
    view: str,
    *,
    threshold: Several = None,
    measure: Several = None,
    n: Several = None,
    start: int = 1,
    pin: Iterable[Sequence[Any]] = (),
    for_explorer: bool = False,
    **options: Any,
) -> Selection:
    """The explorer goes on to other views, so it takes options that its first has no use for."""
    view = view_name(view)
    for option in set(options) - set(_DIRECT):
        raise InputError.unknown("option", option, ["threshold", "measure", "n", "pin", *_DIRECT])
    for axis in LISTED:
        if isinstance(options.get(axis), list | tuple):
            options[axis] = ",".join(options[axis]) or None
    whole = VIEWS[view].paged and n == "all"
    depths = () if whole else numbers(n, "n")
    reads = VIEWS[view].options
    most = ("lead" in reads) + ("rival" in reads)
    if "measures" not in reads and 0 < most < len(names(measure)):
        raise InputError(f"The view {view} takes {('one measure', 'two measures')[most - 1]}.")
    if len(depths) > 1 and (VIEWS[view].paged or "depth" in reads) and view != "significance":
        raise InputError(f"The view {view} takes one n.")
    selection = Selection(
        view,
        thresholds=numbers(threshold, "threshold"),
        measures=names(measure),
        all_measures=not names(measure),
        n=depths,
        depth=depths[0] if depths else DEFAULT_DEPTH,
        start=start - 1,
        rows=None if whole else depths[0] if depths else DEFAULT_ROWS,
        pins=tuple(Pin(g, c, x, numbers(t, "A pin's threshold")[0], m) for g, c, x, t, m in pin),
        **options,
    )
    given = [name for name, value in options.items() if value not in (None, False, "")]
    extras: dict[str, object] = {
        "n": depths or whole,
        "measure": names(measure),
        "start": start != 1,
    }
    extras |= {"threshold": selection.thresholds, "pin": selection.pins}
    for option in (*given, *(name for name, value in extras.items() if value)):
        if not for_explorer and (reason := _why_useless(option, selection)):
            raise InputError(f"--{option.replace('_', '-')} can do nothing: {reason}.")
    return selection


def _why_useless(option: str, selection: Selection) -> str | None:
    """None if the option can affect what the view shows."""
    name, view = selection.view, VIEWS[selection.view]
    taken = {"filter", *view.options, *(AXES if name != "inputs" else ())}
    taken |= {"n", "start"} if view.paged else {"sort"}
    taken |= {"n"} if "depth" in taken or name == "nodes" else set()
    taken |= {"n", "recall", "intervals"} if name == "ranking" else set()
    taken |= {"pin"} if "pins" in taken else set()
    taken |= {"seed", "replicates"} if name in ("curves", "significance") else set()
    taken |= {"seed"} if name == "correlation" else set()
    if option not in taken:
        return f"the view {name} does not use it"
    needs = {
        "window": (selection.graph == "local", "--graph local"),
        "log_n": (selection.graph != "pr", "a --graph by n"),
        "n": ("figure" not in taken or selection.figure == "precision", "--figure precision"),
        "seed": (name != "curves" or selection.bootstrap, "--bootstrap"),
        "replicates": (name != "curves" or selection.bootstrap, "--bootstrap"),
        "intervals": (name == "curves" or bool(selection.n), "--n"),
        "recall": (name == "curves" or bool(selection.n), "--n"),
    }
    is_met, needed = needs.get(option, (True, ""))
    return None if is_met else f"it needs {needed}"


def command_for(selection: Selection, results: Sequence[str], output: str, chart: bool) -> str:
    """The command that writes what the explorer exports."""
    selection, default = relevant(selection), Selection()
    view = VIEWS[selection.view]
    words = ["colloc-tui", "plot" if chart else "report", *results, "--view", selection.view]
    if selection.view == "list":
        words = ["colloc-tui", "nbest", *results]

    def add(flag: str, value: object) -> None:
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        words.extend([f"{flag}={text}"] if text.startswith("-") else [flag, text] if text else [])

    for name in _DIRECT:
        value, flag = getattr(selection, name), "--" + name.replace("_", "-")
        if _why_useless(name, selection):
            continue
        if value is True:
            words.append(flag)
        elif value != getattr(default, name):
            add(flag, value)
    add("--threshold", selection.thresholds)
    chosen = () if selection.all_measures else selection.measures
    add("--measure", tuple(dict.fromkeys(filter(None, (selection.lead, selection.rival, *chosen)))))
    if view.paged:
        add("-n", selection.rows or "all")
        add("--start", selection.start + 1 if selection.start else "")
    elif not _why_useless("n", selection):
        add("--n", selection.depth if "depth" in view.options else selection.n)
    for pin in selection.pins:
        words += ["--pin", *map(str, pin)]
    add("-o", output)
    return shlex.join(words)
