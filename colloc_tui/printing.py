"""Text that stays text on a terminal."""

import re

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Control characters would reach the terminal as commands."""
    return _UNSAFE.sub("\ufffd", text)
