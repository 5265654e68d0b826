"""What a user can say about a gold standard, a table or a word list.

The fields are the keys of a study file. Flags, keywords and the answers to questions arrive as the
same keys, and `updated` checks them all.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from colloc_tui.arguments import names
from colloc_tui.errors import InputError

# A header, or a number from 1.
Column = str
_LISTS = ("true", "ascending", "descending")
_MAPPINGS = ("columns", "where", "classes")


class Options(Struct, frozen=True, kw_only=True):
    """The keys of one section of a study file."""

    def updated(self, keys: Mapping[str, Any]) -> Self:
        """With these keys too. Named columns add to those that are named already."""
        values = msgspec.structs.asdict(self)
        kinds = {field.name: field.type for field in msgspec.structs.fields(self)}
        for key, value in keys.items():
            if key not in kinds:
                raise InputError.unknown("key", key, kinds)
            try:
                value = msgspec.convert(_regular(key, value), kinds[key], strict=False)
            except msgspec.ValidationError as error:
                raise InputError(f"`{key}` has the wrong kind of value. {error}.") from None
            values[key] = values[key] | value if key in _MAPPINGS else value
        return type(self)(**values)

    def given(self) -> dict[str, Any]:
        """The keys that are not at their default."""
        defaults = msgspec.structs.asdict(type(self)())
        values = msgspec.structs.asdict(self)
        return {key: value for key, value in values.items() if value != defaults[key]}


class FileOptions(Options, frozen=True):
    """`header` is the number of the header's line, or 0 if there is none."""

    encoding: str | None = None
    sheet: str | None = None
    header: int | None = None
    columns: dict[str, tuple[Column, ...]] = {}


class GoldOptions(FileOptions, frozen=True):
    """Where a key is None, the reader asks if the answer matters. docs/gold.md explains each."""

    true: tuple[str, ...] = ()
    where: dict[Column, tuple[str, ...]] = {}
    split: Column | None = None
    complete: bool | None = None
    sample: bool = False
    scope: Literal["nodes", "table"] | None = None
    undirected: bool | None = None
    reversed: bool = False
    attested: bool = False
    fill: bool | None = None
    repeats: Literal["any", "majority"] | None = None

    def __post_init__(self) -> None:
        if self.complete and self.sample:
            raise InputError("A gold standard is `complete` or a `sample`, not both.")


class ScoreOptions(FileOptions, frozen=True):
    """Of a file with scores. `ascending` and `descending` name scores by their best end."""

    decimal: Literal[".", ","] | None = None
    ascending: tuple[str, ...] = ()
    descending: tuple[str, ...] = ()
    missing: Literal["last"] | None = None


class TableOptions(ScoreOptions, frozen=True):
    """`node`, `f1` and `N` hold for every row."""

    node: str | None = None
    f1: int | None = None
    N: int | None = None


class LabelColumns(Struct, frozen=True):
    """The label columns that a study declares, by name, and the options for all the others."""

    declared: dict[str, GoldOptions] = {}
    others: GoldOptions = GoldOptions()

    def options(self, name: str) -> GoldOptions:
        return self.declared.get(name, self.others)


def _regular(key: str, value: Any) -> Any:
    """People write one value or a list, numbers or text, and `POS=N` or `{ POS = "N" }`."""
    if key == "sizes":
        return [re.sub(r"\s*%$", "e-2", size) for size in names(_texts(value))]
    if key in _LISTS:
        # A cut such as >=2,5 has a decimal comma.
        is_list = isinstance(value, str) and not value.startswith(("<", ">"))
        return names(value) if is_list else _texts(value)
    if key in ("sheet", "split") and isinstance(value, int):
        return str(value)
    if key not in _MAPPINGS:
        return value
    pairs = value.items() if isinstance(value, Mapping) else map(_assignment, _texts(value))
    mapping: dict[str, tuple[str, ...]] = {}
    for name, each in pairs:
        texts = names(each) if key != "columns" and isinstance(each, str) else _texts(each)
        mapping[str(name)] = (*mapping.get(str(name), ()), *texts)
    return mapping


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(str, value if isinstance(value, list | tuple) else [value]))


def _assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise InputError(f"Write '{text}' as NAME=VALUE, such as node=Headword or POS=N.")
    return name.strip(), value.strip()
