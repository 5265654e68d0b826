"""The flags of the commands and the keywords of the API as a selection, and the way back."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from colloc_tui.arguments import OneOrMore, names, numbers
from colloc_tui.errors import InputError
from colloc_tui.printing import shell_line
from colloc_tui.views.axes import AXES, Setting
from colloc_tui.views.catalog import OPTIONS, VIEWS, view_name
from colloc_tui.views.options import (
    COMPARED_WITH,
    DEPTH,
    LARGEST,
    MEASURES,
    RANKED_BY,
    SIZES,
    Option,
    flag_of,
)
from colloc_tui.views.selection import Selection, check_value

DEFAULT_ROWS = 100
_EXAMPLES = {"xlsx": 2, "csv": 2, "tsv": 0, "json": 0, "parquet": 0}
# The keywords that set one option each, to the value that they are given.
_DIRECT = [name for name, option in OPTIONS.items() if option.has_flag or name == "split"]
_NAMED_AXES = [axis for axis in AXES if axis not in ("threshold", "measure")]
_KINDS = {str: "one name", int: "a whole number", float: "a number", bool: "True or False"}


def selection_of(
    view: str,
    *,
    threshold: OneOrMore = None,
    measure: OneOrMore = None,
    n: OneOrMore = None,
    start: int | None = 1,
    pin: Iterable[Sequence[Any]] | None = (),
    for_explorer: bool = False,
    **keywords: Any,
) -> Selection:
    """The explorer goes on to other views, so it takes options that its first has no use for."""
    declared = VIEWS[view_name(view)]
    if unknown := [name for name in keywords if name not in (*_DIRECT, *AXES)]:
        raise InputError.unknown("option", unknown[0], [*AXES, "n", "pin", *_DIRECT])
    own = {option.keyword or option.name: option for option in declared.all_options}
    values = {}
    for keyword, value in keywords.items():
        if value is not None:
            option = own.get(keyword) or OPTIONS.get(keyword)
            name = keyword if option is None else option.name
            values[name] = _typed(name, option, value)
    is_whole_list = declared.is_list and names(n) == ("all",)
    sizes, measures = () if is_whole_list else numbers(n, "n"), names(measure)
    for size in sizes:
        check_value(replace(DEPTH, name="n"), size)
    most = declared.has(RANKED_BY) + declared.has(COMPARED_WITH)
    if not declared.has(MEASURES) and 0 < most < len(measures):
        wanted = "one measure" if most == 1 else "two measures"
        raise InputError(f"The view {declared.name} takes {wanted}.")
    takes_one_n = declared.is_list or (declared.has(DEPTH) and SIZES not in declared.all_options)
    if len(sizes) > 1 and takes_one_n:
        raise InputError(f"The view {declared.name} takes one n.")
    first_row = 1 if start is None else _converted("start", start, int)
    if first_row < 1:
        raise InputError("A list starts at row 1.")
    values |= {"threshold": numbers(threshold, "threshold"), "measure": measures}
    selection = Selection(declared.name).changed(**values, start=first_row - 1)
    selection = selection.changed(pins=tuple(map(_pin, pin or ())))

    given = [name for name, value in values.items() if value not in (False, "", ())]
    given += [name for name in ("start", "pins") if selection[name]]
    if sizes or is_whole_list:
        given.append("n")
        selection = selection.changed(n=sizes, depth=sizes[0] if sizes else DEPTH.default)
    for name in given:
        if not for_explorer and (reason := _why_useless(name, selection)):
            raise InputError(
                f"{flag_of('pin' if name == 'pins' else name)} can do nothing: {reason}."
            )
    rows = None if is_whole_list else sizes[0] if sizes else DEFAULT_ROWS
    return selection.changed(rows=rows, all_measures=not measures, with_best=not measures)


def each_of(n: object) -> object:
    """The option `each`, from the n of a word's entry."""
    return LARGEST if str(n).lower() == "all" else n


def for_export(selection: Selection, format: str) -> Selection:
    """A word's entry that is saved for people has examples, unless their number was chosen."""
    if selection.view != "word" or selection["examples"] is not None:
        return selection
    return selection.changed(examples=_EXAMPLES.get(format, 1))


def _typed(name: str, option: Option | None, value: Any) -> Any:
    """A keyword's value as its flag would give it."""
    if isinstance(value, np.generic):
        value = value.item()
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else None
    if option is None or name in AXES:
        # A name may hold commas, so these are parted once the results are open.
        return ",".join(map(str, [value] if parts is None else parts)) or ()
    if name == "filter" and parts is not None:
        return " ".join(map(str, parts))
    value = names(value) if option.kind is tuple else _converted(name, value, option.kind)
    check_value(option, value)
    return value


def _converted(name: str, value: Any, kind: type) -> Any:
    if isinstance(value, str) and kind is str:
        return value
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        raise InputError(f"{name} takes {_KINDS[kind]}, not {value!r}.") from None


def _pin(values: Sequence[Any]) -> Setting:
    if isinstance(values, list | tuple) and len(values) == len(AXES):
        named = dict(zip(AXES, map(str, values), strict=True))
        if len(thresholds := numbers(named["threshold"], "A pin's threshold")) == 1:
            return Setting.of({**named, "threshold": thresholds[0]})
    raise InputError(f"pin takes a list of settings, each of them ({', '.join(AXES)}).")


def _why_useless(keyword: str, selection: Selection) -> str | None:
    """None if the keyword can affect what the view shows."""
    view = VIEWS[selection.view]
    if keyword in (AXES if view.is_about_settings else view.axes):
        return None
    meant = ("n", "depth", "rows") if keyword == "n" else (keyword,)
    options = [option for option in view.all_options if option.name in meant]
    if not options:
        return f"the view {view.name} does not use it"
    needs_n = keyword in ("intervals", "recall") and SIZES in view.all_options
    if needs_n and not (selection["n"] or view.has(OPTIONS["graph"])):
        return "it needs --n"  # Only Curves has columns for some n by default.
    if any(map(selection.meets, options)):
        return None
    if options[0].needs_any:
        return f"it needs {flag_of(options[0].needs_any[0])}"
    ((name, values),) = options[0].needs.items()
    return f"it needs {flag_of(name)} {' or '.join(v for v in values if v is not True)}".strip()


def command_for(
    selection: Selection,
    results: Sequence[str],
    output: str,
    chart: bool,
    added: Collection[str] = (),
) -> str:
    """The command that writes what the explorer exports.

    If measures were `added` to the open results, `results` must name their folder: to a study,
    `--measure all` would add every built-in measure.
    """
    selection = selection.for_its_view()
    view = VIEWS[selection.view]
    words = ["colloc-tui", "plot" if chart else "report", *results, "--view", view.name]
    if view.name == "list":
        words = ["colloc-tui", "nbest", *results]

    def add(flag: str, value: object) -> None:
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        if text:
            words.extend([f"{flag}={text}"] if text.startswith("-") else [flag, text])

    for option in view.all_options:
        if option.keyword and option.name in selection.values:
            add(flag_of(option.keyword), selection[option.name])
    for name in (*_NAMED_AXES, *_DIRECT, "threshold"):
        if name not in selection.values or _why_useless(name, selection):
            continue
        if selection[name] is True:
            words.append(flag_of(name))
        else:
            add(flag_of(name), selection[name])
    chosen = () if selection["all_measures"] else selection.measures
    uses_all = selection["all_measures"] or not (view.has(MEASURES) or view.has(RANKED_BY))
    if added and uses_all and view.is_about_settings:
        chosen = ("all", *added)
    measures = filter(None, (selection.measure, selection["compared_with"], *chosen))
    add("--measure", tuple(dict.fromkeys(measures)))
    if view.is_list:
        add("-n", selection["rows"] or "all")
        add("--start", selection["start"] + 1 if selection["start"] else "")
    elif not _why_useless("n", selection):
        add("--n", selection["depth"] if view.has(DEPTH) else selection["n"])
    for pin in selection["pins"]:
        words += ["--pin", *map(str, pin)]
    # A short flag would take the = for a part of its value.
    add("--output" if output.startswith("-") else "-o", output)
    return shell_line(words)
