"""The record of how a pair came up for judging, as it stands in a file's column `draw`.

It is a query string, such as `corpus=joint&context=L2/R2&threshold=1&table=5f0c&turn=7&chance=…`.
"""

import struct
from typing import Annotated, Any
from urllib.parse import parse_qsl, quote, urlencode

import msgspec
from msgspec import Meta, Struct

WEIGHTED, UNIFORM, SETTLED = "weighted", "sample", "settled"
RANDOM_QUEUES = (WEIGHTED, UNIFORM)
QUEUES = (*RANDOM_QUEUES, "pool", "list", SETTLED)
_CHANCE = struct.Struct(">ff")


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


class Turn(Struct, frozen=True, omit_defaults=True):
    """A pair's place in a random queue, from 1. With `both`, it stands for its reverse too.

    `chance` has its priority and the key of the next pair. As hexadecimal digits, they tell a judge
    nothing of its rank.
    """

    both: bool = False
    turn: Annotated[int, Meta(ge=0, le=10**6)] = 0
    chance: Annotated[str, Meta(pattern=r"\A(?:[0-9a-f]{16})?\Z")] = ""

    @classmethod
    def of(cls, both: bool, turn: int, priority: float, next_key: float) -> "Turn":
        return cls(both, turn, _CHANCE.pack(priority, next_key).hex())

    @property
    def priority_and_next_key(self) -> tuple[float, float]:
        return _CHANCE.unpack(bytes.fromhex(self.chance)) if self.chance else (1.0, 1.0)


def written(*parts: Draw | Turn) -> str:
    fields = [item for part in parts for item in msgspec.to_builtins(part).items()]
    return urlencode(fields, safe="/,:", quote_via=quote)


def read(text: str) -> tuple[Draw | None, Turn] | None:
    """None if it is no such record, or only the start of one. A settled pair has no `Draw`."""
    fields = dict(parse_qsl(text))
    try:
        turn = msgspec.convert(fields, Turn, strict=False)
        draw = None if text in ("", written(Turn(both=True))) else draw_of(text)
    except msgspec.ValidationError:
        return None
    is_whole = not (draw and draw.table) or (turn.turn and turn.chance)
    return (draw, turn) if is_whole and all(n > 0 for n in turn.priority_and_next_key) else None


def draw_of(text: str) -> Draw:
    return msgspec.convert(dict(parse_qsl(text)), Draw, strict=False)
