"""The peer of `build`: the same 160 AP50 values in DuckDB.

Only the true candidates need ranks. So for each measure, it counts the rows of each score, adds
those counts up from the top for all thresholds at once, and keeps the scores of true candidates.
Usage: duckdb_evaluate.py TABLE.parquet OUT.json GOLD.tsv...
"""

import json
import sys
from pathlib import Path

import duckdb
from scipy.special import gammaincinv

THRESHOLDS = (1, 5, 50, 1000)
FORWARD, BACKWARD = "O11 / R1 - O21 / R2", "O11 / C1 - O12 / C2"
MEASURES = {
    "G2": """sign(d) * 2 * (term(O11, d / E11) + term(O12, -d / (R1 - E11))
                          + term(O21, -d / (C1 - E11)) + term(O22, d * N / (R2 * C2)))""",
    "X2": "sign(d) * N * N * N * greatest(abs(d) - 0.5, 0) ** 2 / (R1 * R2 * C1 * C2)",
    "t": "d / sqrt(O11)",
    "z": "sign(d) * greatest(abs(d) - 0.5, 0) / sqrt(E11)",
    "f": "O11",
    **{f"MI{k if k > 1 else ''}": f"O11 ** {k} * N / (R1 * C1)" for k in (1, 2, 3, 4)},
    "MIconf": "low / E11",
    "Dice": "2 * O11 / (R1 + C1)",
    "Jaccard": "O11 / (O11 + O12 + O21)",
    "MS": "least(O11 / R1, O11 / C1)",
    "odds": "O11 * O22 / (O12 * O21)",
    "odds_disc": "(O11 + 0.5) * (O22 + 0.5) / ((O12 + 0.5) * (O21 + 0.5))",
    "rel_risk": "O11 * C2 / (O12 * C1)",
    "DP21": FORWARD,
    "DP12": BACKWARD,
    "DPmin": f"least({FORWARD}, {BACKWARD})",
    "DPmax": f"greatest({FORWARD}, {BACKWARD})",
}
CELLS = """
CREATE MACRO term(O, x) AS CASE WHEN O > 0 THEN O * ln(1 + x) ELSE 0 END;
CREATE TEMP VIEW cells AS
SELECT *, R1 - O11 AS O12, C1 - O11 AS O21, N - R1 AS R2, N - C1 AS C2, R2 - O21 AS O22,
       R1 * C1 / N AS E11, O11 - E11 AS d
FROM candidates;
"""


def ap50(groups, size):
    """From the tie groups that hold true candidates, best first."""
    area = found = 0
    for through, tied, true in groups:
        for j in range(1, true + 1):
            found += 1
            if found >= size / 2 + 1:
                return 100 * area / (size / 2)
            area += (
                min(size / 2 - found + 1, 1)
                * found
                / (through - tied + j * (tied + 1) / (true + 1))
            )
    return 100 * area / (size / 2)


def main(table, out, *gold_paths):
    duckdb.execute("SET preserve_insertion_order = false")
    golds = [Path(path).read_text("utf-8").splitlines()[1:] for path in gold_paths]
    f = duckdb.sql(f"SELECT DISTINCT f FROM '{table}'").fetchnumpy()["f"]
    duckdb.execute(
        "CREATE TEMP TABLE ends AS SELECT unnest(?) AS f, unnest(?) AS low",
        [f.tolist(), gammaincinv(f, 1e-5).tolist()],
    )
    flags = "".join(f", g{n}.node IS NOT NULL AS true{n}" for n in range(len(golds)))
    joins = "".join(
        f" LEFT JOIN read_csv('{path}', delim = '\t') g{n} USING (node, collocate)"
        for n, path in enumerate(gold_paths)
    )
    duckdb.execute(
        "CREATE TEMP TABLE candidates AS SELECT f::DOUBLE AS O11, f1::DOUBLE AS R1, "
        f"f2::DOUBLE AS C1, N::DOUBLE AS N, low {flags} FROM '{table}' JOIN ends USING (f) {joins}"
    )
    duckdb.execute(CELLS)
    cases = [(t, n) for t in THRESHOLDS for n in range(len(golds))]
    counts = [f"count(*) FILTER (O11 >= {t}) AS tied{t}" for t in THRESHOLDS]
    counts += [f"count(*) FILTER (O11 >= {t} AND true{n}) AS true{t}_{n}" for t, n in cases]
    sums = [f"(sum(tied{t}) OVER best)::BIGINT AS through{t}" for t in THRESHOLDS]
    any_true = " + ".join(f"true{t}_{n}" for t, n in cases)
    rows = []
    for measure, formula in MEASURES.items():
        groups = duckdb.sql(
            f"""SELECT *, {", ".join(sums)}
            FROM (SELECT {formula} AS score, {", ".join(counts)} FROM cells GROUP BY score)
            WINDOW best AS (ORDER BY score DESC ROWS UNBOUNDED PRECEDING)
            QUALIFY {any_true} > 0 ORDER BY score DESC"""
        ).fetchnumpy()
        for t, n in cases:
            own = zip(
                *(groups[c].tolist() for c in (f"through{t}", f"tied{t}", f"true{t}_{n}")),
                strict=True,
            )
            rows.append([Path(gold_paths[n]).stem, t, measure, ap50(own, len(golds[n]))])
    Path(out).write_text(json.dumps(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
