"""The names of contexts, and what they say."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from colloc_tui.errors import InputError
from colloc_tui.formats.tagsets import UPOS

SENTENCE, SYNTACTIC = "sentence", "syntactic"
DEFAULT_CONTEXTS = (SYNTACTIC, "L1/R1", "L2/R2", "L3/R3", "L4/R4", "L5/R5", "L10/R10", SENTENCE)
WIDEST_SPAN = 100  # tokens on one side
REVERSED = "_of"  # ends a relation whose dependent is the node
_EXAMPLES = (SYNTACTIC, f"{SYNTACTIC}:amod", "L5/R5", "L0/R1", "L3/R3:NOUN+VERB", SENTENCE)


class Span(NamedTuple):
    left: int
    right: int

    def __str__(self) -> str:
        return f"L{self.left}/R{self.right}"


@dataclass(frozen=True)
class Context:
    """A span, the sentence, or arcs. No `relations` are all, and no classes are any."""

    span: Span | None = None
    is_sentence: bool = False
    relations: tuple[str, ...] = ()
    node_classes: tuple[str, ...] = ()
    collocate_classes: tuple[str, ...] = ()

    @property
    def is_syntactic(self) -> bool:
        return not (self.span or self.is_sentence)

    @property
    def has_classes(self) -> bool:
        return bool(self.node_classes or self.collocate_classes)

    @property
    def is_symmetric(self) -> bool:
        """Whether it has *b a* wherever it has *a b*."""
        is_even = not self.span or self.span.left == self.span.right
        return is_even and not self.relations and self.node_classes == self.collocate_classes

    def __str__(self) -> str:
        parts = [str(self.span) if self.span else SENTENCE if self.is_sentence else SYNTACTIC]
        if self.relations:
            parts.append("|".join(self.relations))
        if self.has_classes:
            sides = self.node_classes, self.collocate_classes
            parts.append("+".join("|".join(side) or "*" for side in sides))
        return ":".join(parts)


def canonical_context(name: str) -> str:
    """`L5/R5` for `l5/r5`. Refuses what is no context."""
    return str(context_of(name))


@lru_cache(1000)
def context_of(name: str) -> Context:
    base = name.strip().lower()
    sides: tuple[tuple[str, ...], tuple[str, ...]] = (), ()
    if pattern := re.fullmatch(r"(.+):\s*([a-z|*]+)\s*\+\s*([a-z|*]+)", base):
        base, sides = pattern[1], (_classes(pattern[2]), _classes(pattern[3]))
    if width := re.fullmatch(r"l([0-9]{1,18})\s*/?\s*r([0-9]{1,18})", base):
        span = Span(int(width[1]), int(width[2]))
        if not 0 < max(span) <= WIDEST_SPAN:
            raise InputError(
                f"The context '{name}' is out of range. A span takes at least one token, and at "
                f"most {WIDEST_SPAN} on each side; for more, use '{SENTENCE}'."
            )
        return Context(span, False, (), *sides)
    if base == SENTENCE:
        return Context(None, True, (), *sides)
    arcs = re.fullmatch(rf"{SYNTACTIC}(?::([^\s|]+(?:\|[^\s|]+)*))?", base)
    if not arcs:
        raise InputError.unknown("context", name, _EXAMPLES)
    relations = tuple(dict.fromkeys(arcs[1].split("|"))) if arcs[1] else ()
    if any(relation.removesuffix(REVERSED) in ("root", "punct") for relation in relations):
        raise InputError(f"The context '{name}' is empty: root and punct arcs are never counted.")
    return Context(None, False, relations, *sides)


def _classes(written: str) -> tuple[str, ...]:
    names = () if written == "*" else written.upper().split("|")
    for name in names:
        if name not in UPOS:
            raise InputError.unknown("word class", name, UPOS)
    return tuple(sorted(set(names), key=UPOS.index))


def group_contexts(contexts: Iterable[str]) -> list[tuple[str, ...]]:
    """Groups that are counted as one: spans that each hold the one before, or a lone context."""

    def holds(wide: Context, narrow: Context) -> bool:
        classes = [(each.node_classes, each.collocate_classes) for each in (wide, narrow)]
        return classes[0] == classes[1] and (wide.span or ())[1:] >= (narrow.span or ())[1:]

    parsed = list(map(context_of, contexts))
    chains: list[list[Context]] = []
    for context in sorted((each for each in parsed if each.span), key=lambda each: each.span or ()):
        if chain := next((chain for chain in chains if holds(context, chain[-1])), None):
            chain.append(context)
        else:
            chains.append([context])
    others = [(str(context),) for context in parsed if not context.span]
    return [*(tuple(map(str, chain)) for chain in chains), *others]
