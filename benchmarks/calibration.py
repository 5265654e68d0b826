"""How often the tests reject and the intervals cover, and how true `held_out` is. All seeded.

Usage: python -m benchmarks.calibration [krenn_pp_verb.ds]
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl

import colloc_tui
from colloc_tui.cli.targets import sample_study

ALPHA = 0.05
PAIR = ["node", "collocate"]
SAMPLE = sample_study().parent
_AT_ONCE = 20  # runs that share a build


@contextmanager
def built(source: object, **options: object) -> Iterator[colloc_tui.Results]:
    with tempfile.TemporaryDirectory() as folder:
        yield colloc_tui.build(source, folder, **options)


def rejections(tests: list[pl.DataFrame]) -> dict[str, float]:
    return (
        (pl.concat(tests).select(pl.selectors.starts_with("p_")) < ALPHA).mean().row(0, named=True)
    )


def simulated(runs: int, advantage: float, nodes: int = 50) -> dict[str, float]:
    """Lists of unequal nodes, 10% true.

    Each measure sees the truth through noise, half of it shared. The first has `advantage` more
    signal than the second.
    """
    random, tests = np.random.default_rng(0), []
    for _ in range(runs):
        node = np.repeat(np.arange(nodes), 1 + random.geometric(1 / 60, nodes))
        true = random.random(len(node)) < random.beta(2, 18, nodes)[node]
        shared = random.normal(size=len(node)) + random.normal(0, 0.5, nodes)[node]
        a, b = (s * true + shared + random.normal(size=len(node)) for s in (2 + advantage, 2))
        words = {"node": node.astype(str), "collocate": np.arange(len(node)).astype(str)}
        with built(pl.DataFrame({**words, "a": a, "b": b, "tp": true}), threshold=1) as results:
            tests.append(results.significance(n=200, replicates=200))
    return rejections(tests)


def mixed_measures(
    table: pl.DataFrame, side: str, runs: int, share: float = 0.5, figure: str = "ap50"
) -> dict[str, float]:
    """`table` has `tp`, and the ranks `G2` and `MI`.

    By a coin toss, each word of one side has the ranks of G2 in one list and those of MI in the
    other. If the `share` of heads is above 0.5, the first list is better.
    """
    codes, tests = table[side].rank("dense").to_numpy(), []
    for start in range(0, runs, _AT_ONCE):
        columns = {}
        for run in range(start, min(start + _AT_ONCE, runs)):
            heads = np.random.default_rng(run).random(codes.max() + 1)[codes] < share
            columns[f"a{run}"] = -np.where(heads, table["G2"], table["MI"])
            columns[f"b{run}"] = -np.where(heads, table["MI"], table["G2"])
        frame = table.select(*PAIR, "tp", **columns)
        with built(frame, threshold=1, descending=list(columns)) as results:
            for a, b in zip(*[iter(columns)] * 2, strict=True):
                tests.append(results.significance(measure=[a, b], n=500, figure=figure))
    return rejections(tests)


def mixed_contexts(side: str, runs: int, share: float = 0.5) -> dict[str, float]:
    """The same with the sample's L1/R1 and L3/R3: a word has the rows of one or of the other."""
    first, second = (sample_table(context).drop("MI") for context in ("l1r1", "l3r3"))
    words, tests = pl.concat([first[side], second[side]]).unique().sort(), []
    with tempfile.TemporaryDirectory() as scratch:
        study = Path(scratch, "study.toml")
        study.write_text('ascending = "G2"\n[corpus.both.tables]\na = "a.parquet"\nb = "b.parquet"')
        for run in range(runs):
            heads = pl.col(side).is_in(
                words.filter(np.random.default_rng(run).random(len(words)) < share).implode()
            )
            for name, own in (("a", heads), ("b", ~heads)):
                rows = pl.concat([first.filter(own), second.filter(~own)])
                rows.drop("tp").write_parquet(study.with_name(f"{name}.parquet"))
            with built(
                study, gold=SAMPLE / "wordnet.tsv", threshold=1, gold_scope="nodes"
            ) as results:
                tests.append(results.significance(along="context", n=500, replicates=200))
    return rejections(tests)


def ranked(source: object, **options: object) -> pl.DataFrame:
    with built(source, measure="G2,MI", threshold=1, **options) as results:
        listed = results.report("ranks", n="all", measure="G2,MI", gold=results.values("gold")[0])
    return listed.select(*PAIR, "tp", G2="rank", MI="rank_MI")


def sample_table(context: str) -> pl.DataFrame:
    path = SAMPLE / f"tables/joint-{context}.parquet"
    return ranked(path, gold=SAMPLE / "wordnet.tsv", gold_scope="nodes")


def interval_coverage(krenn: Path, runs: int) -> list[float]:
    """How often a random fifth of the labels gives intervals that hold P@500 and P@1000."""
    table, covered = ranked(krenn), []
    labels = {
        f"run{run}": pl.when(pl.Series(np.random.default_rng(run).random(len(table)) < 0.2)).then(
            "tp"
        )
        for run in range(runs)
    }
    frame = table.select(*PAIR, score=-pl.col("G2"), **labels)
    with built(frame, threshold=1, gold_sample=True) as results:
        report = results.report(n=[500, 1000], intervals=True, replicates=200)
    for n in (500, 1000):
        full = 100 * table["tp"][:n].mean()
        covered.append(((report[f"p@{n}_low"] <= full) & (full <= report[f"p@{n}_high"])).mean())
    return covered


def held_out(draws: int, nodes: int = 20) -> dict[str, float]:
    """The verdict on some nodes of the sample, and its setting's AP50 on other draws."""
    gold = pl.read_csv(SAMPLE / "wordnet.tsv", separator="\t")
    words = gold["node"].unique().sort()
    drawn = {f"draw{n}": words.sample(nodes, seed=n) for n in range(draws)}
    golds = {name: gold.filter(pl.col("node").is_in(own.implode())) for name, own in drawn.items()}
    with tempfile.TemporaryDirectory() as scratch:
        # The sample's tables, without its gold standards and its model.
        text = sample_study().read_text().partition("[corpus.joint]")[2].replace("learn = true", "")
        study = Path(scratch, "study.toml")
        tables = (SAMPLE / "tables").as_posix()
        study.write_text(
            "thresholds = [1, 2, 3, 5]\n[corpus.joint]" + text.replace("tables/", f"{tables}/")
        )
        with built(study, gold=golds, gold_scope="nodes") as results:
            verdicts, report = results.report("verdict", replicates=200), results.report()
    setting = ["corpus", "context", "threshold", "measure"]
    elsewhere = verdicts.join(report, setting).filter(pl.col("gold") != pl.col("gold_right"))
    return {
        "as chosen": verdicts["ap50"].mean(),
        "held out": verdicts["held_out"].mean(),
        "on other draws": elsewhere["ap50_right"].mean(),
    }


def main() -> None:
    def show(label: str, figures: dict[str, float], pattern: str = "{:.1%}") -> None:
        print(
            f"{label:<44}",
            *(f"{name} {pattern.format(x)} " for name, x in figures.items()),
            flush=True,
        )

    for nodes, advantage, runs in [(15, 0, 500), (200, 0, 500), (50, 0.8, 100)]:
        show(f"simulated, {nodes} nodes, advantage {advantage}", simulated(runs, advantage, nodes))
    tables = {"sample": sample_table("l1r1")} | {
        Path(path).stem: ranked(Path(path)) for path in sys.argv[1:]
    }
    for side in PAIR:
        for name, table in tables.items():
            show(f"{name}, measures by {side}", mixed_measures(table, side, 1000))
            show(f"{name}, measures by {side}, planted", mixed_measures(table, side, 100, 0.9))
        for figure in ("ap", "map", "best_f1"):
            show(
                f"sample, measures by {side}",
                mixed_measures(tables["sample"], side, 600, figure=figure),
            )
        show(f"sample, contexts by {side}", mixed_contexts(side, 200))
        show(f"sample, contexts by {side}, planted", mixed_contexts(side, 20, 0.9))
    for path in sys.argv[1:]:
        covered = interval_coverage(Path(path), 500)
        show(
            "Krenn, a fifth of the labels, covered",
            dict(zip(("n = 500", "n = 1000"), covered, strict=True)),
        )
    show("20 nodes of the sample, mean AP50", held_out(60), "{:.1f}")


if __name__ == "__main__":
    main()
