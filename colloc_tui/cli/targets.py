"""From what a command is pointed at to an open results folder, building it first if need be."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from colloc_tui.api.results import opened_folder
from colloc_tui.arguments import formulas_of, names, numbers
from colloc_tui.cli.asking import with_answers
from colloc_tui.cli.messages import progress, tell
from colloc_tui.errors import InputError
from colloc_tui.formats.text import stem
from colloc_tui.questions import Answers
from colloc_tui.reading_options import GOLD, OPTIONS, flag_of, flags_of, is_given
from colloc_tui.store.reader import is_results
from colloc_tui.views.results import OpenResults

DEMO = Path("demo")


@dataclass(frozen=True)
class Opened:
    results: OpenResults
    arguments: list[str]  # with which another command opens the same


def sample_study() -> Path:
    return Path(str(files("colloc_tui.sample_data"))) / "study.toml"


def with_sample(target: tuple[Path, ...]) -> tuple[Path, ...]:
    """`demo` names the sample study, unless there is such a file or folder."""
    return (sample_study(),) if target == (DEMO,) and not DEMO.exists() else target


def for_sample(target: tuple[Path, ...], reading: dict[str, Any]) -> dict[str, Any]:
    """The sample opens without the extra `learn` too."""
    is_open = with_sample(target) == (sample_study(),) and reading.get("learn") is None
    if not is_open or find_spec("lightgbm"):
        return reading
    tell("To see the measure `learned` too, install LightGBM: pip install lightgbm")
    return reading | {"learn": False}


def parted(golds: Iterable[str | Path], known: Collection[str] = ()) -> list[str]:
    """Splits the values of --gold at commas, except for files and `known` names that have one."""
    return [
        part
        for gold in map(str, golds)
        for part in ([gold] if _is_file(gold) or gold.casefold() in known else names(gold))
    ]


def _is_file(name: str) -> bool:
    return Path(name).exists() and not Path(name).is_dir()


def open_target(
    target: tuple[Path, ...], options: dict[str, Any], for_explorer: bool = False
) -> Opened:
    """Takes the flags for reading out of `options`, and leaves those that select."""
    reading = {name: options.pop(name) for name in OPTIONS if name in options}
    reading = {name: value for name, value in reading.items() if is_given(name, value)}
    judgements, golds = options.pop("judgements"), options.pop("gold")
    text = options.pop("concordance", None)
    formulas = formulas_of(options.pop("formula", ()))
    files = [Path(gold) for gold in parted(golds) if _is_file(gold)]
    if len(target) == 1 and is_results(target[0]):
        encoding = reading.pop("encoding", None) if judgements else None
        if reading:
            flag = flag_of(*next(iter(reading.items())))
            raise InputError(
                f"{target[0]} is built already, so {flag} can do nothing. "
                "Give it to build, or choose rows with --filter."
            )
        results = opened_folder(target[0], judgements, text, encoding).with_formulas(formulas)
        flags = {"concordance": text, "encoding": encoding}
        opened = Opened(results, [str(target[0]), *flags_of({n: v for n, v in flags.items() if v})])
        files = [file for file in files if str(file) not in opened.results.golds]
    elif text:
        raise InputError("--concordance can do nothing: it is for a results folder.")
    else:
        selected = [gold for gold in (*golds, *parted(golds)) if Path(gold) not in files]
        inputs, reading = files, for_sample(target, reading)
        if judgements and reading.get("learn") and not files:
            inputs = list(judgements)  # A model is trained in a build, on what is judged by then.
        asked = inputs, selected, reading, formulas, options, judgements, for_explorer
        opened = with_answers(partial(_built, target, *asked))
    for file in files:
        stored = opened.results.store.manifest.golds.get(stem(file))
        if not stored or stored.source != file.name:
            raise InputError(f"To evaluate against {file}, build again with --gold {file}.")
    known = [name.casefold() for name in opened.results.golds]
    golds = [gold for gold in parted(golds, known) if Path(gold) not in files]
    if not golds and len(files) == 1 and "gold_split" not in reading:
        golds = [stem(files[0])]  # A lone file also selects its gold standard.
    if unknown := [gold for gold in golds if gold.casefold() not in known]:
        raise InputError.unknown("gold standard or file", unknown[0], opened.results.golds)
    options["gold"] = ",".join(golds) or None
    return opened


def _built(
    target: tuple[Path, ...],
    golds: list[Path],
    selected: list[str],
    reading: dict[str, Any],
    formulas: dict[str, str],
    options: dict[str, Any],
    judgements: Sequence[Path],
    for_explorer: bool,
    answers: Answers,
) -> Opened:
    """Whatever the flags select is added to what would be built without them."""
    # Imported here: opening a results folder does not need the readers.
    from colloc_tui.study.build import build_study
    from colloc_tui.study.reading import Reading
    from colloc_tui.study.sources import study_of

    usual = study_of(
        with_sample(target),
        Reading.of(reading, answers),
        gold=golds,
        selected=selected,
        formulas=formulas,
    )
    study = usual
    if options["context"] and not (for_explorer or usual.is_from_file or usual.golds):
        # Without a gold standard, no context bears on the figures of another.
        study = replace(usual, contexts=[], origin=[usual.origin, "selected contexts"])
    study = study.including(
        names(options["context"]),
        numbers(options["threshold"], "--threshold"),
        names(options["measure"]),
    )
    with progress() as report:
        store = build_study(study, None, progress=report)
    # The explorer shows commands that open the same results. They name the cache folder if the
    # target and its flags alone would build something else.
    is_plain = study is usual and not answers and not (selected and reading.keys() & GOLD)
    arguments = [*map(str, target), *(f"--gold={gold}" for gold in golds), *flags_of(reading)]
    arguments += [f"--formula={name}={text}" for name, text in formulas.items()]
    results = OpenResults(store, judgements, encoding=reading.get("encoding"))
    return Opened(results, arguments if is_plain else [str(store.folder)])
