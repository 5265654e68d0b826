"""The options of the commands and the API as a selection, and a selection as a command."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, get_args

import msgspec
import numpy as np

from colloc_tui.errors import InputError
from colloc_tui.printing import shell_line
from colloc_tui.several import Several, names, numbers
from colloc_tui.views.catalog import VIEWS, relevant
from colloc_tui.views.names import view_name
from colloc_tui.views.selection import AXES, DEFAULT_DEPTH, LISTED, Pin, Selection

DEFAULT_ROWS = 100
_DERIVED = {"view", "thresholds", "measures", "all_measures", "lead", "rival", "n", "depth"}
_DERIVED |= {"start", "rows", "pins", *LISTED.values()}
_DIRECT = [field.name for field in fields(Selection) if field.name not in _DERIVED]
_KINDS: dict[object, str] = {
    str: "one name",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
}


def selection_of(
    view: str,
    *,
    threshold: Several = None,
    measure: Several = None,
    n: Several = None,
    start: int | None = 1,
    pin: Iterable[Sequence[Any]] | None = (),
    for_explorer: bool = False,
    **options: Any,
) -> Selection:
    """The explorer goes on to other views, so it takes options that its first has no use for."""
    view = view_name(view)
    for option in set(options) - set(_DIRECT):
        raise InputError.unknown("option", option, ["threshold", "measure", "n", "pin", *_DIRECT])
    options = {name: _typed(name, value) for name, value in options.items() if value is not None}
    start = 1 if start is None else _typed("start", start)
    whole = VIEWS[view].paged and names(n) == ("all",)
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
        pins=tuple(map(_pin, pin or ())),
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


def _typed(name: str, value: Any) -> Any:
    """A keyword's value as its flag would give it."""
    if isinstance(value, np.generic):
        value = value.item()
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    if name in LISTED:
        return ",".join(map(str, value if is_several else [value])) or None
    if name == "filter" and is_several:
        return " ".join(map(str, value))
    kind = next(field.type for field in fields(Selection) if field.name == name)
    if isinstance(value, str) and kind in (str, str | None):
        return value
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        wanted = _KINDS[next(iter(get_args(kind)), kind)]
        raise InputError(f"{name} takes {wanted}, not {value!r}.") from None


def _pin(setting: Sequence[Any]) -> Pin:
    is_whole = isinstance(setting, list | tuple) and len(setting) == len(AXES)
    if not is_whole or len(threshold := numbers(setting[3], "A pin's threshold")) != 1:
        raise InputError(f"pin takes a list of settings, each of them ({', '.join(AXES)}).")
    gold, corpus, context, _, measure = map(str, setting)
    return Pin(gold, corpus, context, threshold[0], measure)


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
    # A short flag would take the = for a part of its value.
    add("--output" if output.startswith("-") else "-o", output)
    return shell_line(words)
