"""The record of how a pair came up for judging, as it stands in a file's column `draw`.

It is a query string: `corpus=joint&context=L2/R2&threshold=1&table=5f0c&both=1&turn=7&chance=3c…`.
It starts with the fields of a `Draw`. `both` says that the pair stands for its reverse too. In a
random queue, `turn` is its place, from 1, and `chance` has its priority and the key of the next
pair. As hexadecimal digits, those tell a judge nothing of its rank.
"""

from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import msgspec
import numpy as np
import polars as pl
from msgspec import Struct

WEIGHTED, UNIFORM, SETTLED = "weighted", "sample", "settled"
RANDOM_QUEUES = (WEIGHTED, UNIFORM)
QUEUES = (*RANDOM_QUEUES, "pool", "list", SETTLED)
LONGEST_QUEUE = 20_000
_NUMBER = np.dtype(">f4")
_CERTAIN = np.ones(2, _NUMBER).tobytes().hex()
_RECORD = (
    r"^(?<draw>.*?)(?<both>(?:^|&)both=1)?"
    r"(?:&turn=(?<turn>[1-9][0-9]{0,5})&chance=(?<chance>[0-9a-f]{16}))?$"
)


class Draw(Struct, frozen=True, omit_defaults=True):
    """All that it takes to make a queue again. `by` has its measures, with commas between them.

    `table` is a digest of the candidates that a random queue was drawn from, before any `filter`.
    `gold` is the one that the filter's terms refer to.
    """

    corpus: str
    context: str
    threshold: int
    by: str = ""
    seed: int = 0
    filter: str = ""
    gold: str = ""
    table: str = ""

    @property
    def setting(self) -> dict[str, Any]:
        return {"corpus": self.corpus, "context": self.context, "threshold": self.threshold}


def written(draw: Draw) -> str:
    return urlencode(msgspec.to_builtins(draw), safe="/,:", quote_via=quote)


def draw_of(text: str) -> Draw | None:
    """None unless it is one that `written` gives."""
    try:
        draw = msgspec.convert(dict(parse_qsl(text)), Draw, strict=False)
    except msgspec.ValidationError:
        return None
    return draw if written(draw) == text else None


def records(draw: Draw | None, both: pl.Series, chances: np.ndarray | None = None) -> pl.Series:
    """For each pair of a queue. `chances` has a row for each: its priority, and the next key."""
    parts = [pl.lit(draw and written(draw), pl.String), pl.when(both).then(pl.lit("both=1"))]
    if chances is not None:
        digits = pl.Series(chances.astype(_NUMBER).tobytes().hex(" ", 2 * _NUMBER.itemsize).split())
        parts.append(pl.format("turn={}&chance={}", pl.int_range(1, len(both) + 1), pl.lit(digits)))
    return pl.select(draw=pl.concat_str(parts, separator="&", ignore_nulls=True)).to_series()


def parts_of(texts: pl.Series) -> pl.DataFrame:
    """`draw both turn priority next_key`. `draw` is null where a record is damaged or cut short."""
    parts = texts.str.extract_groups(_RECORD).struct.unnest()
    digits = parts["chance"].fill_null(_CERTAIN).str.join().item()
    chances = np.frombuffer(bytes.fromhex(digits), _NUMBER).astype(np.float64).reshape(-1, 2)
    known = {text: draw_of(text) for text in parts["draw"].drop_nulls().unique()}
    is_random = {
        text: bool(draw and draw.table) for text, draw in known.items() if draw or not text
    }
    has_turn = parts["draw"].replace_strict(is_random, default=None, return_dtype=pl.Boolean)
    is_whole = (has_turn == parts["turn"].is_not_null()) & pl.Series(chances.min(axis=1) > 0)
    return parts.select(
        draw=pl.when(is_whole).then("draw"),
        both=pl.col("both").is_not_null(),
        turn=pl.col("turn").cast(pl.Int64).fill_null(0),
        priority=chances[:, 0],
        next_key=chances[:, 1],
    )
