"""The names of contexts."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from colloc_tui.errors import InputError

SENTENCE, SYNTACTIC = "sentence", "syntactic"
DEFAULT_CONTEXTS = (SYNTACTIC, "L1/R1", "L2/R2", "L3/R3", "L4/R4", "L5/R5", "L10/R10", SENTENCE)
WIDEST_SPAN = 100  # tokens on one side


class Span(NamedTuple):
    left: int
    right: int

    def __str__(self) -> str:
        return f"L{self.left}/R{self.right}"


def canonical_context(name: str) -> str:
    """`L5/R5` for `l5/r5`. Refuses what is no context."""
    lowered = name.strip().lower()
    if span := span_of(lowered):
        if not 0 < max(span) <= WIDEST_SPAN:
            raise InputError(
                f"The context '{name}' is out of range. A span takes at least one token, and at "
                f"most {WIDEST_SPAN} on each side; for more, use '{SENTENCE}'."
            )
        return str(span)
    if relation_of(lowered) in ("root", "punct"):
        raise InputError(f"The context '{name}' is empty: root and punct arcs are never counted.")
    if re.fullmatch(rf"{SENTENCE}|{SYNTACTIC}(:\S+)?", lowered):
        return lowered
    raise InputError.unknown(
        "context", name, [SYNTACTIC, f"{SYNTACTIC}:amod", "L5/R5", "L0/R1", SENTENCE]
    )


def span_of(context: str) -> Span | None:
    sides = re.fullmatch(r"l([0-9]{1,18})\s*/?\s*r([0-9]{1,18})", context.lower())
    return Span(int(sides[1]), int(sides[2])) if sides else None


def relation_of(context: str) -> str | None:
    kind, _, relation = context.partition(":")
    return relation or None if kind == SYNTACTIC else None


def nests(contexts: Iterable[str]) -> list[tuple[str, ...]]:
    """Groups that are counted as one: spans that each hold the one before, or a lone context."""
    names = list(contexts)
    chains: list[list[Span]] = []
    for span in sorted(filter(None, map(span_of, names))):
        if holder := next((chain for chain in chains if chain[-1].right <= span.right), None):
            holder.append(span)
        else:
            chains.append([span])
    others = [(name,) for name in names if not span_of(name)]
    return [*(tuple(map(str, chain)) for chain in chains), *others]
