"""How each pair is used in running text: its offsets, classes, relations, wording and spread."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from colloc_tui.counting.blocks import Block
from colloc_tui.counting.contexts import SYNTACTIC, context_of
from colloc_tui.counting.occurrences import Links, Occurrences
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.pairs import in_order, is_first
from colloc_tui.counting.words import Annotation, Words, without_class
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.corpora.coding import Coded
from colloc_tui.learning import features as groups
from colloc_tui.learning.features import Feature, Features
from colloc_tui.learning.pairs import Pairs
from colloc_tui.learning.tally import Tally, Trait
from colloc_tui.work import parallel_map

# Offsets are taken within NEAR tokens. All else but relations is taken within CLOSE tokens.
NEAR, CLOSE = 5, 2
SENTENCES_IN_A_PASSAGE, SENTENCES_IN_A_PART = 300, 20_000
_OFFSETS = pl.Series(
    [f"{abs(at)} {'before' if at < 0 else 'after'}" for at in range(-NEAR, NEAR + 1)]
)


OFFSET = Trait(groups.ORDER, "the collocate is {} the node", 2 * NEAR, "near")
LEFT = Trait(groups.ORDER, "the collocate comes first", among="near")
ADJACENT = {
    -1: Trait(groups.ORDER, "times right before the node", among=""),
    1: Trait(groups.ORDER, "times right after the node", among=""),
}
RELATION = Trait(groups.RELATIONS, "joined by {}", 16, "linked")
BETWEEN = Trait(groups.NEIGHBOURS, "{} between them", 8)
BEFORE = Trait(groups.NEIGHBOURS, "{} before them", 6)
AFTER = Trait(groups.NEIGHBOURS, "{} after them", 5)
HYPHEN = Trait(groups.WORDING, "a hyphen between them")
# These compare an occurrence with the pair's previous one, which needs no memory of all others.
CHANGED = {
    "wording": Trait(groups.WORDING, "worded otherwise than the time before"),
    "before": Trait(groups.NEIGHBOURS, "after another word than the time before"),
    "after": Trait(groups.NEIGHBOURS, "before another word than the time before"),
    "passage": Trait(groups.SPREAD, "passages", among=""),
    "part": Trait(groups.SPREAD, "in another part of the corpus than the time before"),
    "document": Trait(groups.SPREAD, "documents", among=""),
}
_MOST_CLASSES = 5


@dataclass
class _Seen:
    """What one block holds. `close` has the pair of each close occurrence, sorted."""

    pairs: Tally
    words: Tally
    frequencies: Ints
    near: Ints
    linked: Ints
    close: Ints
    values: dict[str, Ints]  # of each close occurrence, for the traits in `CHANGED`


@dataclass(frozen=True)
class UsageCounter:
    pairs: Pairs
    options: CountingOptions
    annotation: Annotation
    keep_case: bool

    def add_to(self, features: Features, blocks: Iterable[Block]) -> None:
        size = len(self.pairs)
        of_pairs, of_words = Tally(), Tally()
        frequencies = np.zeros(len(self.pairs.words), np.int64)
        totals = {among: np.zeros(size, np.int64) for among in ("near", "close", "linked")}
        previous = {name: np.full(size, -1) for name in CHANGED}
        for seen in parallel_map(lambda each: self._look(*each), _numbered(blocks)):
            of_pairs.extend(seen.pairs)
            of_words.extend(seen.words)
            frequencies += seen.frequencies
            for among, pairs in zip(totals, (seen.near, seen.close, seen.linked), strict=True):
                np.add.at(totals[among], pairs, 1)
            of_pairs.extend(_changes(seen, previous))
        del previous
        totals["linked"] = np.maximum(totals["linked"], totals["near"])

        sides = dict(zip(PAIR, (self.pairs.nodes, self.pairs.collocates), strict=True))
        (close,) = totals["close"].nonzero()
        feature = Feature(groups.FREQUENCY, f"times within {CLOSE} words", "count")
        features.add(feature, totals["close"][close], close)
        for trait, label, pairs, counts in of_pairs.commonest():
            name = trait.name.format(label)
            if trait.among:
                shares = counts / totals[trait.among][pairs]
                features.add(Feature(trait.group, name, "share"), shares, pairs)
            else:
                features.add(Feature(trait.group, name, "count"), counts, pairs)
            if trait in ADJACENT.values():
                for side, words in sides.items():
                    feature = Feature(trait.group, f"{name}, as a share of the {side}", "rate")
                    features.add(feature, counts / frequencies[words[pairs]], pairs)
        for side, words in sides.items():
            feature = Feature(groups.WORDS, f"the {side}'s frequency", "count")
            features.add_for_words(feature, frequencies, words)
        for trait, label, some, counts in of_words.commonest():
            shares = np.full(len(frequencies), np.nan)
            shares[some] = counts / frequencies[some]
            for side, words in sides.items():
                name = f"anywhere, the {side} is {trait.name.format(label)}"
                features.add_for_words(Feature(trait.group, name, "share"), shares, words)

    @cached_property
    def _is_used(self) -> Mask:
        """For each word, whether some pair has it. The last entry is for the code −1."""
        is_used = np.zeros(len(self.pairs.words) + 1, bool)
        is_used[self.pairs.nodes] = is_used[self.pairs.collocates] = True
        return is_used

    def _look(self, block: Block, first_sentence: int) -> _Seen:
        tokens = block.tokens
        words = Words.of(tokens, self.options, self.annotation.tagset, self.keep_case)
        known = self.pairs.codes(words.words)
        codes, classes = known.take(words.codes), words.classes
        classes = classes and classes.respelled(classes.words)
        forms = tokens.forms or tokens.units
        has_capital = forms.matches(r"^\p{Lu}")
        has_capital[tokens.bounds[:-1]] = False
        marks = {"capitalised": has_capital, "inflected": _is_inflected(forms, words)}

        of_words, listed = Tally(), np.flatnonzero(self._is_used.take(codes))
        for name, is_marked in marks.items():
            of_words.add(Trait(groups.WORDS, name), codes[listed[is_marked[listed]]])
        if classes:
            of_words.add(Trait(groups.WORDS, "{}", _MOST_CLASSES), codes[listed], classes[listed])

        tally, linked = Tally(), listed[:0]
        if tokens.arcs:
            linked, first, second = self._occurrences(block, words, known, SYNTACTIC)
            links = Links.of(tokens.arcs, len(codes))
            tally.add(RELATION, linked, Coded(links.names, links.between(first, second)))
        near, first, second = self._occurrences(block, words, known, f"L{NEAR}/R{NEAR}")
        tally.add(OFFSET, near, Coded(_OFFSETS, second - first + NEAR))
        tally.add(LEFT, near[second < first])
        for offset, trait in ADJACENT.items():
            tally.add(trait, near[second - first == offset])

        is_close = abs(second - first) <= CLOSE
        close, first, second = near[is_close], first[is_close], second[is_close]
        start, end = np.minimum(first, second), np.maximum(first, second)
        sentence = np.searchsorted(tokens.bounds, start, "right") - 1
        has_gap = end - start > 1
        has_before, has_after = (
            start > tokens.bounds[sentence],
            end + 1 < tokens.bounds[sentence + 1],
        )
        tally.add(HYPHEN, close[has_gap & forms.matches("^-$").take(start + 1)])
        for side, places in zip(PAIR, (first, second), strict=True):
            for name, is_marked in marks.items():
                tally.add(Trait(groups.WORDING, f"the {side} is {name}"), close[is_marked[places]])
            if classes:
                trait = Trait(groups.CLASSES, f"the {side} is {{}}", _MOST_CLASSES)
                tally.add(trait, close, classes[places])
        around = {
            BETWEEN: (has_gap, start + 1),
            BEFORE: (has_before, start - 1),
            AFTER: (has_after, end + 1),
        }
        for trait, (exists, places) in around.items():
            if classes:
                tally.add(trait, close[exists], classes[places[exists]])

        # Blocks number their forms differently, but hashes are the same in all.
        spellings = (forms.words.hash().to_numpy() >> np.uint64(4)).astype(np.int64)

        def spelled(places: Ints, exists: Mask | bool = True) -> Ints:
            return np.where(exists, spellings.take(forms.codes.take(places, mode="clip")), 0)

        values = {
            "wording": spelled(start) + 2 * spelled(start + 1, has_gap) + 4 * spelled(end),
            "before": spelled(start - 1, has_before),
            "after": spelled(end + 1, has_after),
            "passage": (first_sentence + sentence) // SENTENCES_IN_A_PASSAGE,
            "part": (first_sentence + sentence) // SENTENCES_IN_A_PART,
            "document": block.documents.take(sentence),
        }
        frequencies = np.bincount(codes[listed], minlength=len(self.pairs.words))
        return _Seen(tally, of_words, frequencies, near, linked, close, values)

    def _occurrences(
        self, block: Block, words: Words, known: Ints, context: str
    ) -> tuple[Ints, Ints, Ints]:
        """Each one's pair, and the positions of its words. By pair, and then as in the text."""
        # A word is a node if some pair's key lies among those that start with it.
        ends = np.searchsorted(self.pairs.keys, [known << 32, (known + 1) << 32])
        found = Occurrences(
            block.tokens, words, context_of(context), self.annotation, ends[1] > ends[0]
        )
        first, second = found.of(range(len(known)), self._is_used.take(known))
        keys = known.take(words.codes.take(first)) << 32 | known.take(words.codes.take(second))
        keys, first, second = in_order(keys, first, second)
        pairs = self.pairs.find(keys)
        return pairs[pairs >= 0], first[pairs >= 0], second[pairs >= 0]


def _numbered(blocks: Iterable[Block]) -> Iterator[tuple[Block, int]]:
    """Each block that has tokens, with the number of sentences before it."""
    sentences = 0
    for block in blocks:
        if len(block.documents):
            yield block, sentences
        sentences += len(block.documents)


def _is_inflected(forms: Coded, words: Words) -> Mask:
    """For each token, whether it is spelled otherwise than its lemma, case aside."""
    spellings = pl.concat([forms.words, without_class(words.words)]).str.to_lowercase()
    codes = Coded.of(spellings).codes
    return np.not_equal(codes.take(forms.codes), codes.take(words.codes + len(forms.words)))


def _changes(seen: _Seen, previous: dict[str, Ints]) -> Tally:
    """`previous` has each pair's last values from earlier blocks, and gets those of this one."""
    tally, opens = Tally(), is_first(seen.close)
    closes = np.roll(opens, -1)
    for name, values in seen.values.items():
        earlier = np.roll(values, 1)
        earlier[opens] = previous[name][seen.close[opens]]
        previous[name][seen.close[closes]] = values[closes]
        tally.add(CHANGED[name], seen.close[values != earlier])
    return tally
