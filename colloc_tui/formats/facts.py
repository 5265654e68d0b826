"""How an input was read, for `check` and the view `inputs`."""

from typing import NamedTuple


class Fact(NamedTuple):
    """`quote` is the file's own text. It may be private, so a results folder does not keep it."""

    item: str
    detail: str
    quote: str = ""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
