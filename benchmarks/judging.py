"""How good are the estimates from judgements? A dictionary plays the judge, on the sample study.

    python -m benchmarks.judging [RUNS]

G is the dictionary's pairs among the candidates, as no judge ever sees the others.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl

import colloc_tui
from colloc_tui.cli.targets import sample_study
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.views.estimates import estimates
from colloc_tui.views.queues import queue
from colloc_tui.views.selection import FIRST_MEASURES, Selection

SETTINGS = [
    ("wordnet", "joint", "L2/R2", 1),
    ("wiktionary", "gutenberg", "L3/R3", 1),
    ("wiktionary", "joint", "syntactic", 2),
]
SIZES = {"weighted": (300, 1000, 3000), "sample": (1000, 10_000)}


def simulate(results, setting, kind, sizes, runs):
    """A row for each run, size and measure, with the estimates and the true figures."""
    axes = dict(zip(("gold", "corpus", "context", "threshold"), setting, strict=True))
    selection = Selection("list").changed(**axes, measure=FIRST_MEASURES)
    # Judgements speak for all candidates, so the dictionary must too.
    true = results.gold_pairs(axes["gold"]).pairs
    whole = queue(results, selection, kind).population
    found = whole.table.with_words().join(true, ["node", "collocate"], "semi")
    exact = read_gold(found["node", "collocate"])
    truth = estimates(whole, exact, selection).table.frame
    truth = truth.select("measure", true_ap50="ap50", true_precision="p@500")
    frames = []
    for seed in range(runs):
        drawn = queue(results, selection.changed(seed=seed), kind)
        sheet = drawn.pairs.join(true, ["node", "collocate"], "left", maintain_order="left")
        sheet = sheet.select(
            "node", "collocate", "draw", pl.col("tp").is_not_null(), queue=pl.lit(kind)
        )
        for size in sizes:
            content = estimates(drawn.population, read_gold(sheet.head(size)), selection)
            is_settled = any(note.startswith("Settled") for note in content.notes)
            frame = content.table.frame.join(truth, "measure", maintain_order="left")
            frames.append(frame.with_columns(seed=seed, size=size, settled=is_settled))
    return pl.concat(frames)


def digest(rows):
    """In percent or points. Runs whose figures are withheld count as not picking the best."""
    true, own = pl.col("true_ap50"), pl.col("ap50")
    covers = true.is_between(pl.col("ap50_low"), pl.col("ap50_high"))
    at_500 = pl.col("true_precision").is_between(pl.col("p@500_low"), pl.col("p@500_high"))
    by_measure = rows.group_by("size", "measure").agg(
        bias=(own - true).mean(), sd=own.std(), covers=covers.mean(), at_500=at_500.mean()
    )
    loss = true.max() - true.first()
    by_run = rows.group_by("size", "seed").agg(
        shown=own.first().is_not_null(), loss=loss, settled=pl.col("settled").first()
    )
    choices = by_run.group_by("size").agg(
        shown=100 * pl.col("shown").mean(),
        picks_best=100 * (pl.col("shown") & (pl.col("loss") == 0)).mean(),
        settled=100 * pl.col("settled").mean(),
        settled_wrongly=100 * (pl.col("settled") & (pl.col("loss") > 1)).mean(),
    )
    errors = by_measure.group_by("size").agg(
        worst_bias=pl.col("bias").abs().max(),
        largest_sd=pl.col("sd").max(),
        covers=100 * pl.col("covers").mean(),
        covers_least=100 * pl.col("covers").min(),
        covers_p500=100 * pl.col("at_500").mean(),
    )
    return choices.join(errors, "size").sort("size")


def main():
    runs = int(sys.argv[1]) if sys.argv[1:] else 500
    with tempfile.TemporaryDirectory() as folder:
        results = colloc_tui.build(sample_study(), Path(folder, "results"), learn=False).opened
        jobs = [(setting, "weighted") for setting in SETTINGS] + [(SETTINGS[0], "sample")]
        for setting, kind in jobs:
            figures = digest(simulate(results, setting, kind, SIZES[kind], runs))
            print(kind, *setting)
            print(figures.write_csv(separator="\t", float_precision=1), flush=True)


if __name__ == "__main__":
    main()
