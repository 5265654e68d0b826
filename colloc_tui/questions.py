"""Asking the user what an input means, where it can be read in several ways.

A reader raises a `Question`. Like any InputError it is one message, which gives the flag and the
study key for each reading. On a terminal, `cli/asking.py` lets the user pick one instead, and runs
the command again with the `Answers`.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from colloc_tui.errors import InputError
from colloc_tui.printing import shell_line

Keys = Mapping[str, Any]

_FLAG_PREFIX = {"gold": "--gold-", "column": "--gold-", "list": "--list-"}
FLAG_FOR_FALSE = {"complete": "partial", "undirected": "directed", "fill": "no-fill"}
FLAG_FOR_FALSE |= {"tokenize": "no-tokenize", "tagged": "untagged", "learn": "no-learn"}


class Blank(str):
    """Stands for a value that only the user can give, such as HEADER."""


@dataclass(frozen=True)
class Choice:
    """One reading, and the keys that ask for it."""

    meaning: str
    keys: Keys


@dataclass(frozen=True)
class Subject:
    """The input that a question is about: a `column` is one of labels."""

    kind: Literal["gold", "column", "table", "list", "corpus", "scores"]
    name: str = ""


Answers = Mapping[Subject, Keys]


class Question(InputError):
    """`lines` are those at issue. Without `has_flags`, only a study file can give the answer."""

    def __init__(self, problem: str, lines: Sequence[str], choices: Sequence[Choice]) -> None:
        super().__init__(problem, lines, choices)
        self.problem, self.lines, self.choices = problem, lines, choices
        self.subject: Subject | None = None
        self.has_flags = True

    def __str__(self) -> str:
        parts = [self.problem, *(f"    {line}" for line in self.lines), "Say which holds:"]
        for number, choice in enumerate(self.choices, 1):
            parts.append(f"  {number}. {choice.meaning}")
            if self.has_flags:
                parts.append(f"       {self.flags(choice.keys)}")
            parts.append(f"       in a study: {self.study_keys(choice.keys)}")
        return "\n".join(parts)

    def flags(self, keys: Keys) -> str:
        subject = self.subject or Subject("table")
        if subject.kind == "column":
            keys = {"columns": {"label": subject.name}, **keys}
        return shell_line(as_flags(keys, _FLAG_PREFIX.get(subject.kind, "--")))

    def study_keys(self, keys: Keys) -> str:
        """The keys, and where in a study file they go."""
        subject = self.subject or Subject("table")
        listed = ", ".join(f"{key} = {_toml(value)}" for key, value in keys.items())
        name = toml_key(subject.name)
        if subject.kind == "column":
            return f"[gold] {name} = {{ column = {_toml(subject.name)}, {listed} }}"
        if subject.kind == "corpus":
            return f"[corpus.{name}] {listed}"
        openings = {"list": f"{name} = ", "table": ""}
        opening = openings.get(subject.kind, f"[{subject.kind}] {name} = ")
        return f"{opening}{{ file = …, {listed} }}"


@contextmanager
def about(subject: Subject) -> Iterator[None]:
    """Readers do not know which input of a study they are reading. Their caller says so here."""
    try:
        yield
    except Question as question:
        question.subject = question.subject or subject
        raise


def as_flags(keys: Keys, prefix: str) -> list[str]:
    """`{"true": ["a", "b"]}` as `--gold-true a,b`, for the prefix `--gold-`."""
    words = []
    for key, value in keys.items():
        is_role = key == "columns" and isinstance(value, Mapping)
        flag = prefix + ("column" if is_role else "corpus-format" if key == "format" else key)
        if isinstance(value, bool):
            words.append(flag if value else prefix + FLAG_FOR_FALSE[key])
        elif isinstance(value, Mapping):
            for role, names in value.items():
                words += [word for name in _listed(names) for word in (flag, f"{role}={name}")]
        else:
            text = ",".join(map(str, _listed(value)))
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        entries = (f"{toml_key(key)} = {_toml(each)}" for key, each in value.items())
        return f"{{ {', '.join(entries)} }}"
    return json.dumps(value, ensure_ascii=False)


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml(key)
