"""Learning curves: a comparison of a corpus's sizes, drawn against their tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.views.content import Chart, Scale, Series
from colloc_tui.views.results import OpenResults

_MARGIN = 1.25  # a factor, on a log axis


def has_samples(results: OpenResults, corpora: Iterable[str]) -> bool:
    return any(name in results.samples for name in corpora)


def tokens_of(results: OpenResults, cases: pl.DataFrame) -> pl.Series:
    return pl.Series("tokens", map(results.store.manifest.tokens.get, cases["corpus"]), pl.Int64)


def against_tokens(results: OpenResults, chart: Chart, corpora: Sequence[str]) -> Chart:
    """`chart` has these corpora as its categories. Only the sizes of one corpus are joined."""
    manifest = results.store.manifest
    tokens = np.array([manifest.tokens[name] or 0 for name in corpora], np.float64)
    parts = manifest.subcorpora
    family_of = np.array([parts[name].family if name in parts else name for name in corpora])
    families = list(dict.fromkeys(family_of[tokens > 0].tolist()))
    lines: list[Series] = []
    for series in chart.series:
        places = series.x.astype(int)
        for family in families:
            own = np.flatnonzero((family_of[places] == family) & (tokens[places] > 0))
            if not len(own):
                continue
            is_named = len(families) > 1 or not series.label
            line = replace(
                series,
                label=", ".join(filter(None, (family, series.label))) if is_named else series.label,
                style=len(lines) if is_named else series.style,
                x=tokens[places[own]],
                y=series.y[own],
                band=series.band
                and (tokens[places[own]], series.band[1][own], series.band[2][own]),
                captions=[series.captions[point] for point in own.tolist()],
                low=[bool(series.mark(point)) for point in own.tolist()],
            )
            lines.append(line)
    if len(lines) > 1:
        # The names of the best measures would overlap. The table has them.
        lines = [replace(line, captions=()) for line in lines]
    known = tokens[tokens > 0]
    x = Scale("tokens", known.min() / _MARGIN, known.max() * _MARGIN, log=True)
    return replace(chart, x=x, series=tuple(lines))
