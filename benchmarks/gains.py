"""How much better `learned` ranks than the published measures, on a corpus of your own.

Usage: python -m benchmarks.gains 'parsed/*.conllu' GOLD...
"""

import sys
from pathlib import Path

import polars as pl

import colloc_tui

# Contexts that someone who knows the gold standard might try.
BY_HAND = [
    *("L0/R1", "L1/R0", "L0/R2", "L1/R1", "L2/R2"),
    *(f"{span}:NOUN|ADJ|PROPN+NOUN|ADJ|PROPN" for span in ("L0/R1", "L1/R1")),
    "L0/R1:ADJ|ADV|NOUN+ADJ|NOUN|VERB",
    "syntactic:amod_of|advmod_of|dobj",
    "syntactic:amod|amod_of|compound|compound_of",
]
THRESHOLDS = [1, 2, 3, 5]


def best(results: colloc_tui.Results, is_learned: bool) -> tuple[float, str]:
    settings = results.report("ranking").filter((pl.col("measure") == "learned") == is_learned)
    setting = settings.select("context", "threshold", "measure").row(0, named=True)
    row = results.report("curves", bootstrap=True, **setting).row(0, named=True)
    interval = f"[{row['ap50_low']:.1f}, {row['ap50_high']:.1f}]"
    return row["ap50"], f"{row['ap50']:.1f} {interval} {' '.join(map(str, setting.values()))}"


def main() -> None:
    corpus, *golds = sys.argv[1:]
    for gold in golds:
        results = colloc_tui.build(corpus, gold=gold, learn=True)
        usual, learned = best(results, is_learned=False), best(results, is_learned=True)
        chosen = colloc_tui.build(corpus, gold=gold, context=BY_HAND, threshold=THRESHOLDS)
        by_hand = best(chosen, is_learned=False)
        print(f"{Path(gold).stem}: {learned[0] / usual[0]:.2f} times the default grid's best")
        for label, (_, text) in {"grid": usual, "by hand": by_hand, "learned": learned}.items():
            print(f"  {label:<8}{text}", flush=True)


if __name__ == "__main__":
    main()
