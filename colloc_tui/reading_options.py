"""The keywords that say how files are read, each with its key in a study file.

They are apart from the readers, so that opening a results folder imports none of those.
"""

from collections.abc import Mapping
from typing import Any

from colloc_tui.counting.options import CountingOptions
from colloc_tui.formats.options import FileOptions, GoldOptions, Options, TableOptions
from colloc_tui.questions import FLAG_FOR_FALSE


def _keywords(options: type[Options], prefix: str = "", **renamed: str) -> dict[str, str]:
    """`encoding` and `language` are left out: one keyword sets each of them for all files."""
    keys = [key for key in options.__struct_fields__ if key not in ("encoding", "language")]
    return {renamed.get(key, prefix + key): key for key in keys}


GOLD = _keywords(GoldOptions, "gold_")
LIST = _keywords(FileOptions, "list_", columns="list_column")
TABLE = _keywords(TableOptions, columns="headers")
COUNTING = _keywords(CountingOptions)
CORPUS = {key: key for key in ("columns", "tokenize", "tagged", "lexical_tags")}
CORPUS |= {"corpus_format": "format"}
# These keys of a table may also be given for all the tables of a study file.
SCORES = {key: key for key in ("ascending", "descending", "missing")}
WORDS = ("nodes", "collocates", "stop_words", "language", "keep_case", "all_words")
ADDED = ("scores", "learn")
OPTIONS = ("encoding", *ADDED, *WORDS, *CORPUS, *COUNTING, *TABLE, *GOLD, *LIST)

_REPEATED = ("scores", "headers", "gold_columns", "gold_where", "list_column", "classes", "where")
_FLAGS = {"headers": "column", "gold_columns": "gold-column"}


def is_given(option: str, value: Any) -> bool:
    if value is False:
        # False is an answer only where a flag says so, as --gold-partial does.
        return option.removeprefix("gold_") in FLAG_FOR_FALSE
    is_empty = isinstance(value, tuple | dict) and not value
    return value is not None and not (is_empty and option not in WORDS)


def flag_of(option: str, value: Any) -> str:
    if value is False:
        return ("--gold-" if option in GOLD else "--") + FLAG_FOR_FALSE[GOLD.get(option, option)]
    return "--" + _FLAGS.get(option, option.replace("_", "-"))


def flags_of(options: Mapping[str, Any]) -> list[str]:
    """The words of a command line that give these options."""
    words = []
    for option, value in options.items():
        flag, values = flag_of(option, value), value if isinstance(value, tuple) else [value]
        if isinstance(value, bool):
            words.append(flag)
        elif option in _REPEATED:
            words += [f"{flag}={each}" for each in values]
        else:
            words.append(f"{flag}={','.join(map(str, values))}")
    return words
