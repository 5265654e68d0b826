"""The TOML of a study file: its limits, its syntax, and the line on which a key stands."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from colloc_tui.errors import InputError
from colloc_tui.formats.text import open_text
from colloc_tui.stamps import unchanged

LARGEST_FILE = 2**22
LONGEST_KEY = 16  # parts. Python's TOML reader takes memory as their square.
_TEXT_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\"]|"(?!""))*+"{0,5}|"(?:\\.|[^\\"\n])*+"?|#[^\n]*'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*'?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Toml:
    document: dict[str, Any]
    lines: list[str]

    def line(self, *keys: str) -> int | None:
        found = None
        for key in keys:
            written = re.compile(rf"""(^|[\[.{{,])\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
            later = range(found or 1, len(self.lines) + 1)
            found = next((n for n in later if written.search(self.lines[n - 1])), found)
        return found


def read_toml(path: Path, encoding: str | None) -> Toml:
    with unchanged(path), open_text(path, encoding) as file:
        text = file.read(LARGEST_FILE + 1)
    if len(text) > LARGEST_FILE:
        raise InputError.at(path, None, "a study file is at most 4 MB. Put word lists in files.")
    _refuse_long_keys(path, text)
    lines = text.split("\n")
    try:
        # Examples that are copied from a web page come with no-break spaces.
        document = tomllib.loads(re.sub(r'("[^"\n]*")|\xa0', lambda m: m[1] or " ", text))
    except (ValueError, RecursionError) as error:
        raise _syntax_fault(path, lines, str(error)) from None
    return Toml(document, lines)


def _refuse_long_keys(path: Path, text: str) -> None:
    bare = _TEXT_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    if key := re.search(rf"(?:\.[^.,=\n]*+){{{LONGEST_KEY}}}", bare):
        line = bare.count("\n", 0, key.start()) + 1
        cause = f"this key has over {LONGEST_KEY} parts, the limit. Put a name with dots in quotes."
        raise InputError.at(path, line, cause)


def _syntax_fault(path: Path, lines: list[str], message: str) -> InputError:
    place = re.search(r" \(at line (\d+).*", message)
    line = int(place[1]) if place else len(lines)
    written = lines[line - 1]
    if re.search("[“”„‘’]", written):
        remedy = 'Use straight quotes (") in place of the curly ones.'
    elif written.startswith("```"):
        remedy = "Remove the lines of ``` that came with the example."
    elif "\\" in written:
        remedy = "Write paths with / in place of \\."
    else:
        remedy = 'Write key = "value", with text and keys such as "L5/R5" in quotes.'
    cause = message[: place.start()] if place else message
    return InputError.at(path, line, f"this is not valid TOML ({cause}). {remedy}")
