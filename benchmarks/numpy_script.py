"""The peer of `build`: the study as a careful user would script it, sharing no code with ours.

One argsort for each measure, masks for the thresholds, and ties treated as the methods page says.
Usage: numpy_script.py TABLE.parquet OUT.json GOLD.tsv...
"""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import gammaincinv, xlog1py

THRESHOLDS = (1, 5, 50, 1000)


def measures(table):
    O11, R1, C1, N = (table[name].to_numpy().astype(float) for name in ("f", "f1", "f2", "N"))
    O12, O21, R2, C2 = R1 - O11, C1 - O11, N - R1, N - C1
    O22, E11 = R2 - O21, R1 * C1 / N
    d = O11 - E11
    cells = (O11, d / E11), (O12, -d / (R1 - E11)), (O21, -d / (C1 - E11)), (O22, d * N / (R2 * C2))
    yield "G2", np.sign(d) * 2 * sum(xlog1py(O, np.maximum(x, -1)) for O, x in cells)
    corrected = np.maximum(np.abs(d) - 0.5, 0)
    yield "X2", np.sign(d) * N**3 * corrected**2 / (R1 * R2 * C1 * C2)
    yield "t", d / np.sqrt(O11)
    yield "z", np.sign(d) * corrected / np.sqrt(E11)
    yield "f", O11
    for k, name in enumerate(("MI", "MI2", "MI3", "MI4"), 1):
        yield name, np.log2(O11**k * N / (R1 * C1))
    distinct, index = np.unique(O11, return_inverse=True)
    yield "MIconf", np.log2(gammaincinv(distinct, 1e-5)[index] / E11)
    yield "Dice", 2 * O11 / (R1 + C1)
    yield "Jaccard", O11 / (O11 + O12 + O21)
    yield "MS", np.minimum(O11 / R1, O11 / C1)
    yield "odds", np.log(O11 * O22 / (O12 * O21))
    yield "odds_disc", np.log((O11 + 0.5) * (O22 + 0.5) / ((O12 + 0.5) * (O21 + 0.5)))
    yield "rel_risk", np.log(O11 * C2 / (O12 * C1))
    forward, backward = O11 / R1 - O21 / R2, O11 / C1 - O12 / C2
    yield "DP21", forward
    yield "DP12", backward
    yield "DPmin", np.minimum(forward, backward)
    yield "DPmax", np.maximum(forward, backward)


def ap50(keys, true, size):
    """`keys` are in order. Only the tie groups of the true candidates are looked up."""
    found = keys[true][: (size + 1) // 2]
    above, end = np.searchsorted(keys, found), np.searchsorted(keys, found, "right")
    before = np.searchsorted(np.flatnonzero(true), [above, end])
    k = np.arange(1, len(found) + 1)
    rank = above + (k - before[0]) * (end - above + 1) / (before[1] - before[0] + 1)
    return 100 * np.sum(np.clip(size / 2 - k + 1, 0, 1) * k / rank) / (size / 2)


def main(table_path, out, *gold_paths):
    table = pl.read_parquet(table_path)
    golds = {}
    for path in gold_paths:
        gold = pl.read_csv(path, separator="\t").with_columns(tp=True)
        joined = table.join(gold, ["node", "collocate"], "left", maintain_order="left")
        golds[Path(path).stem] = joined["tp"].fill_null(False).to_numpy(), gold.height
    f, rows = table["f"].to_numpy(), []
    with np.errstate(all="ignore"):
        for measure, scores in measures(table):
            order = np.argsort(-scores)
            keys, counts = -scores[order], f[order]
            labels = {name: true[order] for name, (true, _) in golds.items()}
            for threshold in THRESHOLDS:
                mask = counts >= threshold
                kept = keys[mask]
                for name, (_, size) in golds.items():
                    rows.append([name, threshold, measure, ap50(kept, labels[name][mask], size)])
    Path(out).write_text(json.dumps(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
