"""Putting a reader's questions to a user who is at a terminal."""

import shutil
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from colloc_tui.cli.messages import clear_bars, pulsing, tell
from colloc_tui.questions import Answers, Blank, Keys, Question, Subject

Outcome = TypeVar("Outcome")


def with_answers(work: Callable[[Answers], Outcome]) -> Outcome:
    """Runs `work` again after each answer. In a script, the first question ends the command."""
    answers: dict[Subject, dict[str, Any]] = {}
    while True:
        try:
            with pulsing("Reading"):
                return work(answers)
        except Question as question:
            if not (question.subject and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            keys, known = _ask(question), answers.setdefault(question.subject, {})
            roles = known.get("columns", {})
            known |= keys
            if isinstance(keys.get("columns"), Mapping):
                known["columns"] = {**roles, **keys["columns"]}


def _ask(question: Question) -> Keys:
    clear_bars()
    width = shutil.get_terminal_size().columns - 5
    tell("\n".join([question.problem, *(f"    {line[:width]}" for line in question.lines), ""]))
    for number, choice in enumerate(question.choices, 1):
        tell(f"  {number}. {choice.meaning}")
    numbers = click.IntRange(1, len(question.choices))
    number = click.prompt("Which holds? (Ctrl+C stops)", type=numbers, err=True)
    keys: Keys = _filled_in(question.choices[number - 1].keys)
    if question.has_flags:
        tell(f"Next time, add: {question.flags(keys)}")
    tell(f"In a study file: {question.study_keys(keys)}\n")
    return keys


def _filled_in(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _filled_in(each) for key, each in value.items()}
    if isinstance(value, Blank):
        typed = click.prompt(value.replace("_", " ").capitalize(), err=True).strip()
        return int(typed) if typed.isdecimal() else typed
    return value
