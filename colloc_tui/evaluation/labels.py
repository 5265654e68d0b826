"""Which candidates a gold standard or a label column calls true, false or neither."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from colloc_tui.evaluation.classes import fits
from colloc_tui.evaluation.randomness import non_random_thresholds, spectrum_of
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.formats.candidates import COUNTS, KEPT, LABEL, PAIR, SCORE, Candidates
from colloc_tui.formats.gold import SAMPLES, Design, Gold
from colloc_tui.measures.cells import Floats
from colloc_tui.words import fold
from colloc_tui.work import parallel_map

_LOW_BITS = 2**20 - 1


@dataclass(frozen=True)
class Labels:
    """`rows` are table positions, rising. A complete gold standard has only true ones."""

    rows: Ints
    true: Mask
    gold_size: int
    design: Design
    not_random_at: tuple[int, ...] = ()  # the thresholds for which a sample is not random
    # Of a weighted sample: for how many candidates each row stands, and its turn in the queue.
    weights: Floats | None = None
    turns: Ints | None = None

    @classmethod
    def of_judged(
        cls, rows: Ints, true: Mask, gold_size: int, design: Design, candidates: int
    ) -> "Labels":
        if design == "complete" or len(rows) == candidates:
            return cls(rows[true], true[true], gold_size, "complete")
        return cls(rows, true, gold_size, design)

    def design_at(self, threshold: int) -> Design:
        return "selected" if threshold in self.not_random_at else self.design

    def within(self, positions: Ints) -> "Labels":
        """The labels of the table that is left when only these rising positions are taken."""
        index, present = find_sorted(positions, self.rows)
        own = replace(self, rows=index[present], true=self.true[present])
        if self.weights is None or self.turns is None:
            return own
        return replace(own, weights=self.weights[present], turns=self.turns[present])

    def masks(self, size: int) -> tuple[Mask, Mask]:
        """For each row of a table of this size: whether it is judged, and whether it is true."""
        is_judged, is_true = np.full(size, self.design == "complete"), np.zeros(size, bool)
        is_judged[self.rows], is_true[self.rows] = True, self.true
        return is_judged, is_true

    def of(self, rows: Ints) -> pl.Series:
        """True, false or null (unjudged) for each of these positions."""
        index, labelled = find_sorted(self.rows, rows)
        labels = pl.Series("tp", np.append(self.true, False)[index] & labelled)
        return labels if self.design == "complete" else labels.set(pl.Series(~labelled), None)


def narrowed(
    table: Candidates, labels: Labels | None, chosen: Mask | None
) -> tuple[Candidates, Labels | None]:
    if chosen is None or chosen.all():
        return table, labels
    rows = np.flatnonzero(chosen)
    return table.take(rows), labels and labels.within(rows)


def find_sorted(rising: Ints, wanted: Ints) -> tuple[Ints, Mask]:
    """Where each wanted number would stand, and whether it is there."""
    index = np.searchsorted(rising, wanted)
    if not len(rising):
        return index, np.zeros(len(wanted), bool)
    return index, rising.take(index, mode="clip") == wanted


def positions_in(known: pl.Series, words: pl.Series) -> Ints:
    """Where each word stands among the sorted `known` ones, or −1."""
    index = known.search_sorted(words).cast(pl.Int64)
    is_known = known.extend_constant(None, 1).gather(index).eq_missing(words)
    return np.where(is_known.to_numpy(), index.to_numpy(), -1)


def labels_of_column(table: Candidates, name: str, design: Design) -> Labels:
    """`design` holds unless every row has a label."""
    labels = table.rows[LABEL + name]
    rows = np.flatnonzero(labels.is_not_null().to_numpy())
    true = labels.drop_nulls().to_numpy()
    return Labels.of_judged(rows, true, int(true.sum()), design, len(table))


def label_pairs(table: Candidates, name: str, keep_case: bool, undirected: bool) -> pl.DataFrame:
    """The folded words and `tp` of the labelled rows. If undirected, both orders are one pair."""
    folded = fold(table.words, keep_case, table.language)
    rows = table.rows.select(*PAIR, tp=table.rows[LABEL + name]).drop_nulls("tp")
    pairs = rows.with_columns(folded.gather(rows[side]).alias(side) for side in PAIR)
    if not undirected:
        return pairs
    ordered = pairs.group_by(node=pl.min_horizontal(PAIR), collocate=pl.max_horizontal(PAIR))
    return ordered.agg(pl.col("tp").any()).sort(PAIR)


def numbered_repeats(pairs: pl.DataFrame) -> pl.DataFrame:
    """With a column `nth`, which tells apart the rows that have the same words."""
    return pairs.with_columns(nth=pl.int_range(pl.len()).over(PAIR))


class Matcher:
    """Finds gold pairs among a table's rows, comparing words in their folded form."""

    def __init__(self, table: Candidates, keep_case: bool, is_folded: bool = False) -> None:
        self.table = table
        folded = table.words if is_folded else fold(table.words, keep_case, table.language)
        self.forms = table.words
        self._form_of_word: NDArray[np.uint32] | None = None
        if not is_folded and not folded.equals(table.words):
            self.forms = folded.unique().sort()
            self._form_of_word = self.forms.search_sorted(folded).to_numpy()

    def of_rows(self, part: Candidates) -> "Matcher":
        """For some rows of the same table, without folding its words again."""
        narrowed = copy(self)
        narrowed.table = part
        return narrowed

    def forms_of(self, side: str) -> NDArray[np.uint32]:
        """For each row, the position in `forms` of its node or collocate."""
        codes: NDArray[np.uint32] = self.table.rows[side].to_numpy()
        return codes if self._form_of_word is None else self._form_of_word.take(codes)

    def codes(self, words: pl.Series) -> Ints:
        """The position in `forms` of each folded word, or −1."""
        return positions_in(self.forms, words)

    def has(self, side: str, words: pl.Series) -> Mask:
        """For each row, whether its node or collocate is one of these folded words."""
        wanted: Mask = self.forms.is_in(words.unique().implode()).to_numpy()
        return wanted.take(self.forms_of(side))

    def rows_with(self, side: str, words: pl.Series) -> Ints:
        return np.flatnonzero(self.has(side, words))

    def find(
        self, pairs: pl.DataFrame, undirected: bool = False, classes: pl.DataFrame | None = None
    ) -> pl.DataFrame:
        """`row`, the `pair` that it matches, and whether it is that pair's `main` row."""
        node, collocate = (self.codes(pairs[side]) for side in PAIR)
        known = np.flatnonzero((node >= 0) & (collocate >= 0))
        wanted = node[known] * len(self.forms) + collocate[known]
        if undirected:
            wanted = np.append(wanted, collocate[known] * len(self.forms) + node[known])
            known = np.append(known, known)
        order = np.argsort(wanted)
        rows, keys = self._rows_that_may_match(wanted)
        index, present = find_sorted(wanted[order], keys)
        rows, matched = rows[present], known[order[index[present]]]
        if classes is not None and self.table.by_class:
            words = pl.DataFrame({s: self.forms.gather(self.forms_of(s)[rows]) for s in PAIR})
            chosen = fits(words, self.table.rows[rows], classes, undirected)
            rows, matched = rows[chosen], matched[chosen]
        # Of several variants (Tea, tea), the most frequent is the main one. Other columns break
        # ties, so that the outcome does not depend on the order of the rows.
        columns = self.table.rows.columns
        tie_breakers = [c for c in columns if c in COUNTS or c.startswith(SCORE)]
        tie_breakers += [*PAIR, *(c for c in columns if c.startswith(KEPT))]
        return (
            self.table.rows[rows]
            .with_columns(row=rows, pair=matched)
            .sort(tie_breakers, descending=True, nulls_last=True)
            .select("row", "pair", main=pl.col("pair").is_first_distinct())
            .sort("row")
        )

    def rows_near(self, golds: Iterable[Gold]) -> Ints:
        """All rows that `find` can match with these in either order, and a few more: one pass."""
        keys = [np.zeros(0, np.int64)]
        for gold in golds:
            node, collocate = (self.codes(gold.pairs[side]) for side in PAIR)
            keys += [node * len(self.forms) + collocate, collocate * len(self.forms) + node]
        return self._rows_that_may_match(np.concatenate(keys))[0] if keys[1:] else keys[0]

    def _rows_that_may_match(self, wanted: Ints) -> tuple[Ints, Ints]:
        """Compares the low bits of the pair keys, which is much faster than a join."""
        possible = np.zeros(_LOW_BITS + 1, bool)
        possible[wanted & _LOW_BITS] = True
        node, collocate = (self.forms_of(side) for side in PAIR)

        def scan(start: int) -> Ints:
            block = slice(start, start + 2**17)
            keys = node[block] * np.uint32(len(self.forms)) + collocate[block]
            return start + np.flatnonzero(possible.take(keys & _LOW_BITS))

        rows = np.concatenate(list(parallel_map(scan, range(0, len(node) + 1, 2**17))))
        return rows, node[rows].astype(np.int64) * len(self.forms) + collocate[rows]

    def labels(
        self,
        gold: Gold,
        thresholds: Sequence[int],
        candidates: int | None = None,
        spectrum: Counter[int] | None = None,
    ) -> tuple[Labels, list[str]]:
        """The labels, and what the user should know about the matching.

        If the table has only the rows that match, `candidates` and `spectrum` describe all rows.
        """
        found = self.find(gold.pairs, bool(gold.options.undirected), gold.classes)
        listed_true = gold.pairs["tp"].to_numpy()[found["pair"].to_numpy()]
        true = listed_true & found["main"].to_numpy()
        notes = []
        if variants := int(listed_true.sum() - true.sum()):
            notes.append(
                "less frequent variants (case or POS) of a true pair count as false. "
                f"Their number is {variants:,}."
            )
        if found.is_empty() and gold.pairs.height:
            notes.append("matches no candidate. Check its language, lemmas and columns.")
        rows = found["row"].to_numpy()
        labels = Labels.of_judged(rows, true, gold.size, gold.design, candidates or len(self.table))
        if labels.design == "weighted" and gold.weights is not None:
            own = gold.pairs[found["pair"]].join(gold.weights, PAIR, maintain_order="left")
            labels = replace(labels, weights=own["weight"].to_numpy(), turns=own["turn"].to_numpy())
        if gold.logged and labels.design in SAMPLES and gold.pairs.height and thresholds:
            present = found["pair"].n_unique() / gold.pairs.height
            f = self.table.frequencies()
            not_random_at = non_random_thresholds(
                spectrum or spectrum_of(f), f[rows], present, thresholds, gold.draw
            )
            labels = replace(labels, not_random_at=not_random_at)
        return labels, notes
