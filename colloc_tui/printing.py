"""Text that stays text on a terminal, and commands that can be pasted into its shell."""

import re
import shlex
import sys
from collections.abc import Iterable
from os import PathLike

# Surrogates stand for the bytes of a file name or an argument that are not UTF-8.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_LINES = re.compile(rf"(?![\t\n]){_UNSAFE.pattern}")


def printable(text: str) -> str:
    """Control characters would reach the terminal as commands."""
    return _UNSAFE.sub("\ufffd", text)


def printable_lines(text: str, is_json: bool) -> str:
    """Keeps tabs and line breaks. JSON can spell out the rest, and so keeps its meaning."""
    return _UNSAFE_IN_LINES.sub(
        lambda match: f"\\u{ord(match[0]):04x}" if is_json else "\ufffd", text
    )


def decimals_for(largest: float) -> int:
    """How many decimals tell percentages of this size apart: 21.7, 4.19 and 0.358."""
    return 1 if not 0 < abs(largest) < 10 else 2 if abs(largest) >= 1 else 3


def rough_percent(value: float) -> str:
    """With one decimal, unless that would hide it."""
    return f"{value:.{decimals_for(value) if value < 1 else 1}f}%"


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def path_argument(path: str | PathLike[str]) -> str:
    """A path that cannot be taken for a flag."""
    text = str(path)
    return f"./{text}" if text.startswith("-") else text


def _for_windows(word: str) -> str:
    """What cmd and PowerShell agree on: double quotes, and two of them for one inside."""
    if re.fullmatch(r"[\w\-./:=\\]+", word):
        return word
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def listed(parts: Iterable[object], last: str = "and") -> str:
    """As in a sentence: a, b and c."""
    *first, end = [*map(str, parts)] or [""]
    return f"{', '.join(first)} {last} {end}" if first else end
