"""How often the tests reject and the intervals cover, in seeded simulations.

Usage: python -m benchmarks.calibration [krenn_pp_verb.ds]
"""

import sys
from pathlib import Path

import numpy as np

import colloc_tui
from colloc_tui.evaluation.bootstrap import Bootstrap
from colloc_tui.evaluation.labels import Labels
from colloc_tui.evaluation.order import shares_in_best
from colloc_tui.evaluation.ranking import Ranking
from colloc_tui.evaluation.significance import ALPHA, precision_interval, precision_p


def rejection_rates(
    runs: int, advantage: float, replicates: int = 1000, nodes: int = 50
) -> tuple[float, float]:
    """Of the tests of precision at 200 and of AP50, on lists of unequal nodes, 10% true.

    Each measure sees the truth through noise, half of it shared. The first has `advantage` more
    signal than the second.
    """
    random = np.random.default_rng(0)
    rejected = np.zeros(2)
    for run in range(runs):
        node = np.repeat(np.arange(nodes), 1 + random.geometric(1 / 60, nodes))
        true = random.random(len(node)) < random.beta(2, 18, nodes)[node]
        shared = random.normal(size=len(node)) + random.normal(0, 0.5, nodes)[node]
        keys = [-(s * true + shared + random.normal(size=len(node))) for s in (2 + advantage, 2)]
        labels = Labels(np.flatnonzero(true), true[true], int(true.sum()), "complete")
        lists = [shares_in_best(each, np.sort(each), 200) for each in keys]
        first, second = (
            Ranking.of_keys(
                np.sort(each), each[true], labels.true, labels.gold_size, "complete"
            ).ap50
            for each in keys
        )
        bootstrap = Bootstrap(
            node, np.bincount(node[true], minlength=nodes), labels, replicates, run
        )
        test = bootstrap.estimate(first - second, bootstrap.ap50(keys[0]) - bootstrap.ap50(keys[1]))
        rejected += [precision_p(*lists, labels) < ALPHA, test.p < ALPHA]
    return rejected[0] / runs, rejected[1] / runs


def interval_coverage(krenn: Path, runs: int) -> list[float]:
    """How often a random fifth of the labels gives intervals that hold G2's P@500 and P@1000."""
    table = colloc_tui.build(krenn, measure="G2", threshold=1).nbest("all", gold="b.TP")
    keys, true, depths = -table["score"].to_numpy(), table["tp"].to_numpy(), [500, 1000]
    full = np.array([100 * true[:n].mean() for n in depths])
    covered = np.zeros(len(depths))
    for seed in range(runs):
        kept = np.random.default_rng(seed).random(len(keys)) < 0.2
        ranking = Ranking.of_keys(keys, keys[kept], true[kept], int(true[kept].sum()), "sample")
        low, high = precision_interval(ranking, depths)
        covered += (low <= full) & (full <= high)
    return list(covered / runs)


def main() -> None:
    print("nodes  advantage  precision test  AP50 test")
    for nodes, advantage, runs in [(15, 0, 1000), (50, 0, 1000), (200, 0, 1000), (50, 0.8, 200)]:
        precision, ap50 = rejection_rates(runs, advantage, 200, nodes)
        print(f"{nodes:5}  {advantage:9}  {precision:14.1%}  {ap50:9.1%}", flush=True)
    for path in sys.argv[1:]:
        print(
            "covered at n = 500, 1000:", *(f"{c:.1%}" for c in interval_coverage(Path(path), 2000))
        )


if __name__ == "__main__":
    main()
