"""The counts of a part of a corpus, and how such parts add up."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from colloc_tui.counting.pairs import Numbers, Pairs, check_size, merged
from colloc_tui.formats.corpora.coding import Indices, Mask
from colloc_tui.work import parallel_map

Nest = tuple[str, ...]
# A fact or a marginal is named by its kind and by what it is of: ("f1", "L5/R5"), ("tag", "NN").
Name = tuple[str, str]
TOKENS, TAGGED, LEXICAL = ("tokens", ""), ("tokens", "tagged"), ("tokens", "lexical")

_MERGED_FROM = 1 << 23  # pairs


def tokens_of(classes: tuple[str, ...]) -> Name:
    """The marginal with each word's tokens in these word classes, or in any."""
    return ("tokens", "|".join(classes))


@dataclass
class Tally:
    """`marginals` have a number for each of `words`. `pairs` may hold a pair several times."""

    words: pl.Series
    pairs: dict[Nest, list[Pairs]] = field(default_factory=dict)
    marginals: dict[Name, Numbers] = field(default_factory=dict)
    facts: Counter[Name] = field(default_factory=Counter)

    def keep(self, nest: Nest, parts: Iterable[Pairs], is_collocate: Mask, selves: bool) -> None:
        """Takes the pairs that may be listed; `selves` are those of a word with itself."""
        kept = self.pairs.setdefault(nest, [])
        size = 0
        for part in parts:
            collocates = part.packing.collocates(part.keys)
            listed = is_collocate.take(collocates)
            if not selves:
                listed &= part.packing.nodes(part.keys) != collocates
            kept.append(part.where(listed))
            size += len(kept[-1])
            check_size(size)

    def marginal(self, name: Name) -> Numbers:
        return self.marginals.get(name, np.zeros(len(self.words), np.int64))

    def seen(self, kind: str) -> list[str]:
        """The tags, relations or the like that occurred, the most frequent first."""
        found = ((-n, name) for (of, name), n in self.facts.items() if of == kind and n)
        return [name for _, name in sorted(found)]


class Total:
    """Adds up tallies, in memory that follows the number of distinct words and pairs."""

    def __init__(self) -> None:
        self.facts: Counter[Name] = Counter()
        self._dtype = pl.Categorical(pl.Categories.random())
        # Polars forgets the codes of private categories once no series uses them.
        self._keeper = pl.Series([""]).cast(self._dtype)
        self._words = [pl.Series([""])]
        self._size = 1
        self._marginals: dict[Name, Numbers] = {}
        self._parts: dict[Nest, list[tuple[Pairs, Indices]]] = defaultdict(list)
        self._held = self._distinct = 0

    def add(self, tally: Tally) -> None:
        if self._held > max(_MERGED_FROM, 1.7 * self._distinct):
            self._compact()
        codes = self._code(tally.words)
        self.facts.update(tally.facts)
        for name, numbers in tally.marginals.items():
            used = np.flatnonzero(numbers != 0)
            self._marginal(name)[codes.take(used)] += numbers.take(used)
        for nest, parts in tally.pairs.items():
            for pairs in parts:
                self._parts[nest].append((pairs, codes))
            self._held += sum(map(len, parts)) + len(codes)

    def result(self) -> Tally:
        """The sum, with sorted words and a single set of pairs for each nest."""
        words = pl.concat(self._words, rechunk=True)
        order = words.arg_sort().to_numpy()
        ranks = np.empty(self._size, np.intp)
        ranks[order] = np.arange(self._size)
        sums = list(parallel_map(lambda parts: [merged(parts, ranks)], self._parts.values()))
        check_size(sum(len(pairs) for (pairs,) in sums))
        return Tally(
            words.gather(order).alias("word"),
            dict(zip(self._parts, sums, strict=True)),
            {name: self._marginal(name).take(order) for name in self._marginals},
            self.facts,
        )

    def _code(self, words: pl.Series) -> Indices:
        codes = words.cast(self._dtype).to_physical().to_numpy().astype(np.intp)
        new = np.flatnonzero(codes >= self._size)
        # A fresh copy, as a selection would keep all of the shard's text alive.
        self._words.append(words.gather(new[codes[new].argsort()]) + "")
        self._size += len(new)
        return codes

    def _marginal(self, name: Name) -> Numbers:
        numbers = self._marginals.get(name, np.zeros(0, np.int64))
        if len(numbers) < self._size:
            numbers = self._marginals[name] = np.pad(
                numbers, (0, self._size * 5 // 4 - len(numbers))
            )
        return numbers

    def _compact(self) -> None:
        same = np.arange(self._size)
        for parts in self._parts.values():
            parts.append((merged(parts, same), same))
        self._held = self._distinct = sum(len(parts[0][0]) for parts in self._parts.values())
        check_size(self._distinct)
