"""Reading a table's text into memory, and refusing endless lines and blanks on the way."""

from io import BytesIO
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.compression import open_bytes
from colloc_tui.formats.text import decoded, file_errors

_BLOCK = 1 << 18
_PROBE = 1 << 9
_NO_CONTENT = b' \t\n,;|"'
_WIDEST_CHARACTER = 4  # bytes


def read_utf8(path: Path, encoding: str | None = None) -> bytes:
    """Decompressed and decoded, with `\\n` line ends."""
    whole = BytesIO()
    blank_lines = open_line = 0
    with (
        file_errors(path, encoding),
        open_bytes(path, limits.TABLE_ALLOWANCE) as stream,
        decoded(path, stream, encoding) as text,
    ):
        while block := text.read(_BLOCK).encode():
            end = block.rfind(b"\n")
            open_line = open_line + len(block) if end < 0 else len(block) - end - 1
            if open_line > _WIDEST_CHARACTER * limits.LINE:
                raise limits.long_line(path, whole.getvalue().count(b"\n") + 1)
            if _blank_lines(block[:_PROBE]):
                blank_lines += _blank_lines(block)
            if blank_lines > limits.BLANK_LINES:
                cause = f"it has over {limits.BLANK_LINES:,} blank lines, the limit. Remove them."
                raise InputError.at(path, None, cause)
            whole.write(block)
    return whole.getvalue()


def _blank_lines(block: bytes) -> int:
    """A lower bound: a line that is not blank has at least one byte of content."""
    return max(block.count(b"\n") - len(block.translate(None, _NO_CONTENT)), 0)
