"""Options that take one value, a comma list, or several of either."""

import re
from collections.abc import Iterable

from colloc_tui.errors import InputError
from colloc_tui.printing import printable

OneOrMore = str | int | Iterable[str | int] | None


def not_text(text: str) -> InputError:
    """For an argument with bytes that Python could not decode."""
    return InputError(
        f"'{printable(text[:80])}' has bytes that are not UTF-8. Set the terminal or the script "
        "to UTF-8, and type it again."
    )


def refuse_foreign_frame(data: object) -> None:
    """Iterating a pandas or Arrow frame gives its columns, which would pass for a list of words."""
    kind = type(data)
    library = kind.__module__.partition(".")[0]
    remedies = {"pandas": "polars.from_pandas(frame)", "pyarrow": "polars.from_arrow(table)"}
    if library in remedies and kind.__name__ in ("DataFrame", "Table"):
        raise InputError(
            f"This is a {library} {kind.__name__}, and colloc-tui takes Polars frames. "
            f"Convert it with {remedies[library]}."
        )
    if library == "polars" and kind.__name__ == "LazyFrame":
        raise InputError("Give a Polars DataFrame, not a LazyFrame. Call its collect() first.")


def names(value: OneOrMore) -> tuple[str, ...]:
    if value is None:
        return ()
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(name.strip() for part in parts for name in str(part).split(",") if name.strip())


def split_name(text: str) -> tuple[str, str]:
    """`NAME=VALUE` as its two parts. The = of a comparison, as in `f >= 5`, ends no name."""
    named = re.fullmatch(r"([^=<>!]*)=(?!=)(.*)", text, re.DOTALL)
    return (named[1].strip(), named[2].strip()) if named else ("", text.strip())


def formulas_of(texts: str | Iterable[str]) -> dict[str, str]:
    return assignments(texts, "formula", "NAME=FORMULA, such as my_t='(O11 - E11) / sqrt(O11)'")


def assignments(texts: str | Iterable[str], option: str, form: str) -> dict[str, str]:
    """From the values of a flag such as `--formula NAME=…`. `form` says how to write one."""
    found: dict[str, str] = {}
    for text in [texts] if isinstance(texts, str) else texts:
        name, value = split_name(str(text))
        if not name:
            raise InputError(f"Write --{option} as {form}.")
        if name in found:
            raise InputError(f"--{option} names {name} twice. Rename one of them.")
        found[name] = value
    return found


def numbers(value: OneOrMore, option: str) -> tuple[int, ...]:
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
