"""How rankings, marks and the summary are laid out as frames."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.store.manifest import GoldInTable

SUMMARY = pl.Schema(
    {
        "gold": pl.String,
        "corpus": pl.String,
        "context": pl.String,
        "threshold": pl.Int64,
        "measure": pl.String,
        "candidates": pl.Int64,
        "coverage": pl.Float64,
        "ap50": pl.Float64,
        "baseline": pl.Float64,
        "peak": pl.Float64,
        "found": pl.Int64,
        "judged": pl.Int64,
        # Where the setting's rows are in its table's rankings file.
        "start": pl.Int64,
        "groups": pl.Int64,
    }
)


def figures(ranking: Ranking) -> dict[str, Any]:
    """A ranking's part of its summary row."""
    return {
        "candidates": ranking.candidates,
        "coverage": ranking.coverage,
        "ap50": ranking.ap50,
        "baseline": ranking.baseline,
        "peak": ranking.peak,
        "found": ranking.found,
        "judged": ranking.judged_total,
    }


def summary_frame(rows: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=SUMMARY).fill_nan(None)


def pack_rankings(rankings: list[Ranking]) -> pl.DataFrame:
    """Steps between the groups, and unjudged in place of judged: small numbers pack well."""
    columns = {
        "step": [np.diff(r.above, prepend=0) for r in rankings],
        "tied": [r.tied for r in rankings],
        "true": [r.true for r in rankings],
        "unjudged": [r.tied - r.judged for r in rankings],
    }
    return pl.DataFrame(
        {
            name: np.concatenate([np.zeros(0, np.uint32), *parts], dtype="u4", casting="unsafe")
            for name, parts in columns.items()
        }
    )


def unpack_ranking(groups: pl.DataFrame, setting: Mapping[str, Any], gold: GoldInTable) -> Ranking:
    step, tied, true, unjudged = (
        groups[name].to_numpy().astype(np.int64) for name in ("step", "tied", "true", "unjudged")
    )
    design = "selected" if setting["threshold"] in gold.not_random_at else gold.design
    size = setting["candidates"]
    has_gaps = setting["threshold"] in gold.gaps.get(setting["measure"], ())
    groups_and_sizes = np.cumsum(step), tied, true, tied - unjudged, size, gold.size
    return Ranking(*groups_and_sizes, design, has_gaps, gold.withholds)


def pack_labels(labels: Mapping[str, Labels]) -> pl.DataFrame:
    schema = pl.Schema({"gold": pl.String, "row": pl.Int64, "true": pl.Boolean})
    frames = (
        pl.DataFrame(
            {"gold": pl.repeat(name, len(m.rows), eager=True), "row": m.rows, "true": m.true},
            schema,
        )
        for name, m in labels.items()
    )
    return pl.concat([pl.DataFrame(schema=schema), *frames])


def unpack_labels(frame: pl.DataFrame, name: str, gold: GoldInTable) -> Labels:
    own = frame.filter(pl.col("gold") == name)
    return Labels(
        own["row"].to_numpy(), own["true"].to_numpy(), gold.size, gold.design, gold.not_random_at
    )
