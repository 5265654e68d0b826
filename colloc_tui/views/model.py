"""What `learned` relies on: in general, and for one pair."""

from functools import lru_cache

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import Ints, percent
from colloc_tui.formats.candidates import ADDED, Candidates
from colloc_tui.learning.examples import FOLDS
from colloc_tui.learning.features import SCALES
from colloc_tui.learning.model import explained
from colloc_tui.learning.pairs import Pairs, bare_pairs
from colloc_tui.measures.definition import LEARNED
from colloc_tui.store.manifest import StoredModel
from colloc_tui.store.reader import Store
from colloc_tui.views.charting import measure_styles
from colloc_tui.views.content import (
    FULL_TEXT,
    Absent,
    Chart,
    Column,
    Scale,
    Series,
    Table,
    ViewContent,
    standard,
)
from colloc_tui.views.links import DISPLAY
from colloc_tui.views.lists import page_of, pair_frame
from colloc_tui.views.notes import no_model
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import require_gold

_GROUP = Column("group", "Evidence")
ODDS = DISPLAY + "odds"
_NAMED_FEATURES = 3  # of each group


def stored_model(results: OpenResults, selection: Selection) -> StoredModel:
    require_gold(results)
    gold, corpus = selection.gold or "", selection.one("corpus")
    learning = results.store.manifest.learning.get(corpus)
    if not learning or gold not in learning.models:
        raise Absent(f"No model was trained on {gold} in {corpus}. Build with --learn for one.")
    if reason := learning.models[gold].skipped:
        raise Absent(no_model(gold, corpus, reason))
    return learning.models[gold]


def reliance(results: OpenResults, selection: Selection) -> ViewContent:
    model = stored_model(results, selection)
    features = results.store.read(model.key, "reliance").filter(pl.col("effect") > 0)
    groups = (
        features.sort("group_effect", "effect", descending=True, maintain_order=True)
        .group_by("group", maintain_order=True)
        .agg(pl.col("group_effect").first(), pl.col("name").head(_NAMED_FEATURES).str.join("; "))
    )
    shares = percent(groups["group_effect"], groups["group_effect"].to_numpy().sum())
    frame = groups.select("group", share=shares, features="name", **{FULL_TEXT: "name"})
    places = np.arange(len(frame), dtype=np.float64)
    series = Series("", measure_styles(results, [LEARNED])[0], places, shares)
    y = Scale("share", 0, 10 * np.ceil(shares.max(initial=1) / 10), percent=True)
    x = Scale.of_categories("", list(frame["group"]))
    chart = Chart("What learned relies on", "bars", x, y, (series,))
    status = (
        f"Learned from {model.true:,} true and {model.false:,} false pairs, in {FOLDS} folds of "
        f"{model.nodes:,} nodes"
    )
    columns = (_GROUP, *standard("share"), Column("features", "Above all"))
    return ViewContent(Table(frame, columns), chart, status)


def why(results: OpenResults, selection: Selection) -> ViewContent:
    stored_model(results, selection)
    candidates = results.candidates(selection)
    rows = page_of(candidates, selection.changed(rows=1), selection.measure).rows
    if not len(rows):
        raise Absent("The list has no such row.")
    frame = reasons(results, selection, candidates.table.take(rows))
    node, collocate = pair_frame(candidates, rows).row(0)[:2]
    chance = candidates.table.rows[ADDED + LEARNED][int(rows[0])]
    rank = candidates.ranks(LEARNED, rows)[0]
    status = f"{node} {collocate} has rank {rank:,} by learned, with a chance of {chance:.1%}"
    columns = (_GROUP, Column(ODDS, "Odds"), Column("because", "Above all"))
    return ViewContent(Table(frame, columns), status=status)


def reasons(results: OpenResults, selection: Selection, row: Candidates) -> pl.DataFrame:
    """For a table of one row: each `group`, its `factor` on the odds, and the strongest feature."""
    store, model = results.store, stored_model(results, selection)
    key = store.manifest.learning[selection.one("corpus")].key
    at: Ints = _pairs(store, key).positions(bare_pairs(row))
    shared, own = (store.read(each, "features", int(at[0]), 1) for each in (key, model.key))
    chance = row.rows[ADDED + LEARNED].cast(pl.Float64).clip(1e-30, 1 - 1e-9).to_numpy()
    trees = store.read(model.key, "trees")
    (effects,) = explained(trees, shared.to_numpy(), own, np.log(chance / (1 - chance)))

    legend = store.read(model.key, "reliance")
    values = [*shared.row(0), *own.drop("fold", "refined").row(0), None]
    texts = [
        name if value is None else f"{name}: {SCALES[scale].describe(value)}"
        for name, scale, value in zip(legend["name"], legend["scale"], values, strict=True)
    ]
    frame = legend.select(
        "group", effect=effects - legend["usual"].to_numpy(), text=pl.Series(texts)
    )
    total = pl.col("effect").sum()
    strongest = pl.col("text").get((pl.col("effect") * total.sign()).arg_max())
    groups = frame.group_by("group", maintain_order=True).agg(factor=total.exp(), because=strongest)
    odds = [f"{'×' if x >= 1 else '÷'} {max(x, 1 / x):.1f}" for x in groups["factor"]]
    groups = groups.with_columns(pl.Series(ODDS, odds))
    return groups.sort(pl.col("factor").log().abs(), descending=True, maintain_order=True)


@lru_cache(1)
def _pairs(store: Store, key: str) -> Pairs:
    return Pairs(store.read(key, "words").to_series(), store.read(key, "keys")["key"].to_numpy())
