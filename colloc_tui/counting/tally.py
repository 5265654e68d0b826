"""The counts of a part of a corpus, and how such parts add up."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from colloc_tui.counting.pairs import Numbers, Pairs, merged
from colloc_tui.counting.vocabulary import Vocabulary
from colloc_tui.formats.corpora.coding import Indices, Mask
from colloc_tui.work import parallel_map

# Contexts that are counted together, such as ("L1/R1", "L5/R5"): each span contains the one before.
ContextGroup = tuple[str, ...]
# A fact or a marginal is named by its kind and by what it is of: ("f1", "L5/R5"), ("tag", "NN").
Name = tuple[str, str]
TOKENS, TAGGED, LEXICAL = ("tokens", ""), ("tokens", "tagged"), ("tokens", "lexical")
WORK = "work"  # a marginal: roughly how many co-occurrences each node has in a context group
# Set once the pairs no longer fit in memory. The tally then keeps only its marginals.
TOO_MANY = ("too many pairs", "")

MOST_PAIRS_HELD = 100_000_000
_MERGED_FROM = 1 << 23  # pairs


def tokens_of(classes: tuple[str, ...]) -> Name:
    """The marginal with each word's tokens in these word classes, or in any."""
    return ("tokens", "|".join(classes))


@dataclass
class Tally:
    """`marginals` have a number for each of `words`. `pairs` may hold a pair several times."""

    words: pl.Series
    pairs: dict[ContextGroup, list[Pairs]] = field(default_factory=dict)
    marginals: dict[Name, Numbers] = field(default_factory=dict)
    facts: Counter[Name] = field(default_factory=Counter)

    def keep(
        self, group: ContextGroup, parts: Iterable[Pairs], is_collocate: Mask, selves: bool
    ) -> None:
        """Takes the pairs that may be listed; `selves` are those of a word with itself."""
        kept = self.pairs.setdefault(group, [])
        for part in parts:
            collocates = part.packing.collocates(part.keys)
            listed = is_collocate.take(collocates)
            if not selves:
                listed &= part.packing.nodes(part.keys) != collocates
            kept.append(part.where(listed))

    def add(self, name: Name, words: Indices, numbers: Numbers | int) -> None:
        """Adds to a marginal. Unlike `bincount`, this is exact beyond the range of floats."""
        if name not in self.marginals:
            self.marginals[name] = np.zeros(len(self.words), np.int64)
        np.add.at(self.marginals[name], words, numbers)

    def marginal(self, name: Name) -> Numbers:
        return self.marginals.get(name, np.zeros(len(self.words), np.int64))

    def seen(self, kind: str) -> list[str]:
        """The tags, relations or the like that occurred, the most frequent first."""
        found = ((-n, name) for (of, name), n in self.facts.items() if of == kind and n)
        return [name for _, name in sorted(found)]


class Total:
    """Adds up tallies. Once there are `TOO_MANY` pairs, it drops them all and adds up the rest."""

    def __init__(self) -> None:
        self.facts: Counter[Name] = Counter()
        self._vocabulary = Vocabulary()
        self._marginals: dict[Name, Numbers] = {}
        self._parts: dict[ContextGroup, list[tuple[Pairs, Indices]]] = defaultdict(list)
        self._held = self._distinct = 0

    def add(self, tally: Tally) -> None:
        if self._held > max(_MERGED_FROM, 1.7 * self._distinct):
            self._compact()
        if self._held > MOST_PAIRS_HELD:
            self.facts[TOO_MANY] += 1
        codes = self._vocabulary.codes(tally.words)
        self.facts.update(tally.facts)
        for name, numbers in tally.marginals.items():
            used = np.flatnonzero(numbers != 0)
            self._marginal(name)[codes.take(used)] += numbers.take(used)
        if self.facts[TOO_MANY]:
            self._parts.clear()
            self._held = 0
            return
        for group, parts in tally.pairs.items():
            for pairs in parts:
                self._parts[group].append((pairs, codes))
            self._held += sum(map(len, parts)) + len(codes)

    def result(self) -> Tally:
        """The sum, with sorted words and a single set of pairs for each group."""
        words = self._vocabulary.words()
        order = words.arg_sort().to_numpy()
        ranks = np.empty(len(words), np.intp)
        ranks[order] = np.arange(len(words))
        sums = list(parallel_map(lambda parts: [merged(parts, ranks)], self._parts.values()))
        return Tally(
            words.gather(order).alias("word"),
            dict(zip(self._parts, sums, strict=True)),
            {name: self._marginal(name).take(order) for name in self._marginals},
            self.facts,
        )

    def _marginal(self, name: Name) -> Numbers:
        numbers = self._marginals.get(name, np.zeros(0, np.int64))
        if len(numbers) < (size := self._vocabulary.size):
            numbers = self._marginals[name] = np.pad(numbers, (0, size * 5 // 4 - len(numbers)))
        return numbers

    def _compact(self) -> None:
        same = np.arange(self._vocabulary.size)
        groups = list(self._parts.values())
        sums = parallel_map(lambda parts: merged(parts, same), groups)
        for parts, pairs in zip(groups, sums, strict=True):
            parts.append((pairs, same))
        self._held = self._distinct = sum(len(parts[0][0]) for parts in self._parts.values())
