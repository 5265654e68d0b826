"""Options that take one value, a comma list, or several of either."""

from collections.abc import Iterable

from colloc_tui.errors import InputError

Several = str | int | Iterable[str | int] | None


def names(value: Several) -> tuple[str, ...]:
    parts = (
        []
        if value is None
        else value
        if isinstance(value, Iterable) and not isinstance(value, str)
        else [value]
    )
    return tuple(name.strip() for part in parts for name in str(part).split(",") if name.strip())


def numbers(value: Several, option: str) -> tuple[int, ...]:
    texts = names(value)
    if not all(text.isdecimal() and len(text) < 19 for text in texts):
        raise InputError(f"{option} takes whole numbers, such as 5 or 5,50, not {','.join(texts)}.")
    if any(len(text) > 1 and text.startswith("0") for text in texts[1:]):
        written, joined = ",".join(texts), "".join(texts)
        raise InputError(
            f"{option} {written} may be one number or several. Commas part a list: for one "
            f"number, write {joined}."
        )
    return tuple(dict.fromkeys(map(int, texts)))
