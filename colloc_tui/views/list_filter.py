"""Which rows of a list a filter leaves. Words are tested once each, not once a row."""

from statistics import NormalDist

import numpy as np

from colloc_tui.errors import InputError
from colloc_tui.evaluation.ranking import Ints, Mask
from colloc_tui.formats.candidates import COUNTS, KEPT, PAIR, named
from colloc_tui.measures.cells import Cells
from colloc_tui.measures.measure import numeric_columns, sort_keys
from colloc_tui.measures.registry import BUILT_IN
from colloc_tui.views.candidate_set import CandidateSet
from colloc_tui.views.filters import Term, parse_filter

_STATES = ("true", "false", "unjudged", "anti", "attracted")
# A list that is ranked by a test is cut by that test. Any other is cut by G².
_TESTS = {"X2": "X2_unsigned", "X2_unsigned": "X2_unsigned", "X2_raw": "X2_raw"}


def matching_rows(candidates: CandidateSet, measure: str, text: str) -> Ints | None:
    """None if there is no filter."""
    columns = candidates.table.rows.columns
    counts = [name for name in COUNTS if name in columns]
    terms = parse_filter(text, [*named(columns, KEPT), *PAIR, *counts, "score", "is", "p"])
    if not terms:
        return None
    masks = (_mask(candidates, measure, term) != term.negated for term in terms)
    return np.flatnonzero(np.logical_and.reduce(list(masks)))


def _mask(candidates: CandidateSet, measure: str, term: Term) -> Mask:
    rows = candidates.table.rows
    if term.column is None or term.column in PAIR:
        words = term.matches(candidates.table.words).to_numpy()
        sides = [term.column] if term.column else PAIR
        return np.asarray(np.logical_or.reduce([words[rows[side].to_numpy()] for side in sides]))
    if term.column == "is":
        return _in_state(candidates, term.value.lower())
    if term.column == "p":
        return _significant(candidates, measure, term)
    if term.column == "score":
        return np.asarray(
            term.compare(candidates.measure(measure).scores(candidates.scored(measure).keys))
        )
    if term.column in COUNTS:
        return np.asarray(term.compare(rows[term.column].to_numpy()))
    values = rows[KEPT + term.column]
    if values.dtype.is_numeric():
        return term.matches(values).to_numpy()
    distinct = values.unique()
    return (
        values.is_in(distinct.filter(term.matches(distinct)).implode()).fill_null(False).to_numpy()
    )


def _in_state(candidates: CandidateSet, state: str) -> Mask:
    if state not in _STATES:
        raise InputError.unknown("state after is:", state, _STATES)
    if state in ("anti", "attracted"):
        _require_counts(candidates, f"is:{state}")
        det = Cells(numeric_columns(candidates.table.rows), candidates.table_size).det
        return det < 0 if state == "anti" else det > 0
    size = len(candidates.table)
    judged, true = candidates.labels.masks(size) if candidates.labels else np.zeros((2, size), bool)
    return true if state == "true" else ~judged if state == "unjudged" else judged & ~true


def _significant(candidates: CandidateSet, measure: str, term: Term) -> Mask:
    _require_counts(candidates, "p")
    level = term.number()
    if not 1e-300 <= level < 1 or term.sign in ":=":
        raise InputError("Write a significance level as p<0.001, with a number between 0 and 1.")
    by_fisher = measure == "Fisher"
    test = BUILT_IN["Fisher" if by_fisher else _TESTS.get(measure, "G2_unsigned")]
    critical = -np.log10(level) if by_fisher else NormalDist().inv_cdf(level / 2) ** 2
    significant: Mask = (
        np.abs(sort_keys([test], candidates.table.rows, candidates.table_size)[0]) > critical
    )
    return significant if term.sign.startswith("<") else ~significant


def _require_counts(candidates: CandidateSet, term: str) -> None:
    if "N" not in candidates.table.rows.columns:
        raise InputError(
            f"The filter {term} needs the counts f, f1, f2 and N, which this table lacks."
        )
