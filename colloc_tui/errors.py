"""The one error that users see as a message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike


class InputError(ValueError):
    """Something that the user can put right. The message gives the cause and the remedy."""

    @classmethod
    def at(cls, path: PathLike[str] | str, line: int | None, message: str) -> "InputError":
        return cls(f"{path}, line {line}: {message}" if line else f"{path}: {message}")

    @classmethod
    def unknown(cls, kind: str, name: object, valid: Iterable[object]) -> "InputError":
        names = [str(each) for each in valid]
        close = get_close_matches(str(name), names, n=1)
        hint = f" Did you mean '{close[0]}'?" if close else ""
        choices = f"Choose from: {', '.join(names)}." if names else "There is none to choose from."
        return cls(f"Unknown {kind} '{name}'.{hint} {choices}")
