"""The keywords that say how files are read, each with its key in a study file.

They are apart from the readers, so that opening a results folder imports none of those.
"""

from collections.abc import Mapping
from typing import Any

from colloc_tui.questions import as_flags

_GOLD_KEYS = (
    *("columns", "sheet", "header", "true", "where", "split", "complete", "sample", "scope"),
    *("undirected", "reversed", "attested", "fill", "repeats"),
)
GOLD = {f"gold_{key}": key for key in _GOLD_KEYS}
LIST = {"list_column": "columns", "list_header": "header", "list_sheet": "sheet"}
# These may also be given for all the tables of a study file.
SCORES = {key: key for key in ("ascending", "descending", "missing")}
TABLE = {key: key for key in ("node", "f1", "N", "sheet", "header", "decimal")}
TABLE |= {"headers": "columns", **SCORES}
CORPUS = {key: key for key in ("columns", "tokenize", "tagged", "lexical_tags")}
CORPUS |= {"corpus_format": "format"}
# And these for all its corpora.
COUNTING = {key: key for key in ("unit", "parser", "classes", "where", "split", "sizes", "details")}
WORDS = ("nodes", "collocates", "stop_words", "language", "keep_case", "all_words")
OPTIONS = ("encoding", *WORDS, *CORPUS, *COUNTING, *TABLE, *GOLD, *LIST)

# For these, False is an answer, and only None leaves the question open.
_THREE_WAY = ("gold_complete", "gold_undirected", "gold_fill", "tokenize", "tagged")


def is_given(option: str, value: Any) -> bool:
    if value is False:
        return option in _THREE_WAY
    is_empty = isinstance(value, tuple | dict) and not value
    return value is not None and not (is_empty and option not in WORDS)


def flags_of(options: Mapping[str, Any]) -> list[str]:
    """The words of a command line that give these options."""
    words = []
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        if option in ("headers", "gold_columns", "gold_where", "list_column", "classes", "where"):
            flag = {"headers": "--column", "gold_columns": "--gold-column"}.get(option, flag)
            words += [f"{flag}={each}" for each in (value if isinstance(value, tuple) else [value])]
        elif isinstance(value, bool):
            words += (
                [flag]
                if value
                else as_flags(
                    {GOLD.get(option, option): False}, "--gold-" if option in GOLD else "--"
                )
            )
        else:
            words.append(
                f"{flag}={','.join(map(str, value)) if isinstance(value, tuple) else value}"
            )
    return words


def flag_of(option: str, value: Any) -> str:
    return flags_of({option: value if isinstance(value, bool) else ""})[0].removesuffix("=")
