"""A gold standard's true pairs as they stand to one table: their nodes, and their rows if found."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from colloc_tui.evaluation.labels import Matcher, numbered_repeats
from colloc_tui.evaluation.ranking import Ints
from colloc_tui.formats.candidates import PAIR
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.content import Absent
from colloc_tui.views.notes import more_figures
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.words import fold


@dataclass(frozen=True)
class Nodes:
    """The node words of the candidates and of the true pairs, numbered in alphabetical order."""

    words: pl.Series
    of_row: Ints
    gold_sizes: Ints


def true_pairs(
    results: OpenResults, selection: Selection, candidates: CandidateSet
) -> pl.DataFrame:
    """Folded `node` and `collocate`, and the `row` of `candidates.unfiltered`, or null."""
    labels = candidates.unfiltered_labels or candidates.judged()
    if labels.design == "selected":
        raise Absent(
            "These labels say nothing about the rest of this list. "
            + more_figures(results, selection.gold or "")
        )
    if labels.design == "weighted":
        raise Absent("A sample of judgements gives figures for whole lists, and not for this view.")
    found = found_pairs(candidates)
    gold = results.gold_pairs(selection.gold or "")
    if not gold:
        return found
    true, keys = numbered_repeats(gold.pairs.filter("tp").select(PAIR)), [*PAIR, "nth"]
    found = numbered_repeats(found)
    if not candidates.undirected:
        return true.join(found, keys, "left").drop("nth")
    # A pair that is found takes the order of its row, as it is on that node's list.
    turned = found.rename({"node": "collocate", "collocate": "node"})
    lacking = true.join(found, keys, "anti").join(turned, keys, "anti")
    return pl.concat([found, lacking], how="diagonal").drop("nth")


def found_pairs(candidates: CandidateSet) -> pl.DataFrame:
    """Those of the true pairs that the table has, at any frequency."""
    labels = candidates.unfiltered_labels or candidates.judged()
    rows = labels.rows[labels.true]
    words = candidates.unfiltered.take(rows).with_words()
    folded = [fold(words[side], candidates.keep_case, candidates.table.language) for side in PAIR]
    return pl.DataFrame([*folded, pl.Series("row", rows)])


def nodes_of(candidates: CandidateSet, pairs: pl.DataFrame) -> Nodes:
    matcher = Matcher(candidates.table, candidates.keep_case)
    forms = matcher.forms_of("node")
    present = matcher.forms.filter(np.bincount(forms, minlength=len(matcher.forms)) > 0)
    words = pl.concat([present, pairs["node"]]).unique().sort()
    numbers = words.search_sorted(matcher.forms).to_numpy().astype(np.int64)
    sizes = np.bincount(words.search_sorted(pairs["node"]).to_numpy(), minlength=len(words))
    return Nodes(words, numbers[forms], sizes)
