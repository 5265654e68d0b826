"""The standard streams, made safe to use however the process was started."""

import io
import os
import sys
from typing import Any, TextIO


class _Forgiving(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def forgiving(stream: TextIO) -> TextIO:
    """The same stream, which drops its text once the terminal has closed."""
    if sys.platform == "win32":
        return stream  # A console needs Python's own class, and takes us along when it closes.
    raw = io.BufferedWriter(_Forgiving(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(raw, stream.encoding, stream.errors, line_buffering=True)


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # This takes the closed descriptor, which would otherwise go to one of the user's files.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
            if not stream.isatty():
                # As in a file that -o names. Windows would lose letters to its code page.
                stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    if sys.stdin.isatty() and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    sys.stderr = forgiving(sys.stderr)
