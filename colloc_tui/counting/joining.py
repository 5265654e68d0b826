"""Joining several blocks of tokens into one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.formats.corpora.coding import Coded, Indices
from colloc_tui.formats.corpora.tokens import Arcs, Tokens


def joined(parts: Sequence[Tokens]) -> Tokens:
    """One after the other. A word may then have several codes."""
    if len(parts) == 1:
        return parts[0]
    starts = np.cumsum([0, *(len(part.units.codes) for part in parts)]).tolist()
    placed = list(zip(parts, starts, strict=False))
    nothing = np.zeros(0, np.intp)

    def shifted(arrays: Sequence[tuple[Indices, int]]) -> Indices:
        return np.concatenate([nothing, *(values + start for values, start in arrays)])

    def column(columns: Sequence[Coded]) -> Coded:
        firsts = np.cumsum([0, *(len(each.words) for each in columns)]).tolist()
        words = pl.concat(
            [pl.Series(dtype=pl.String), *(each.words for each in columns)], rechunk=True
        )
        return Coded(
            words, shifted([(c.codes, at) for c, at in zip(columns, firsts, strict=False)])
        )

    arcs, parsed = None, [(part.arcs, start) for part, start in placed if part.arcs]
    if parsed:
        heads = shifted([(each.heads, start) for each, start in parsed])
        dependents = shifted([(each.dependents, start) for each, start in parsed])
        arcs = Arcs(heads, dependents, column([each.relations for each, _ in parsed]))
    untagged = (Coded(pl.Series([""]), np.zeros_like(part.units.codes)) for part in parts)
    tags = [part.tags or blank for part, blank in zip(parts, untagged, strict=True)]
    return Tokens(
        column([part.units for part in parts]),
        np.append(0, shifted([(part.bounds[1:], start) for part, start in placed])),
        column(tags) if any(part.tags for part in parts) else None,
        arcs,
        column([p.forms or p.units for p in parts]) if any(p.forms for p in parts) else None,
        tuple(replace(d, position=d.position + at) for part, at in placed for d in part.documents),
    )
