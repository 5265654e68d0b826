"""Building tables: beside a NumPy script and scikit-learn, and at the paper's scale and beyond."""

import json
import math
import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl

import colloc_tui
from benchmarks import numpy_script
from benchmarks.tables import GOLD_SIZES, Language, write_study
from benchmarks.timing import COMMAND, Figures, Run, best_of, fastest_process, run_process
from colloc_tui.evaluation.ranking import Ranking

# From the smallest context of a corpus to its largest.
CONTEXTS = ("syntactic", "L1/R1", "L2/R2", "L3/R3", "L4/R4", "L5/R5", "L10/R10", "sentence")
CORPORA = 13


def largest_table(folder: Path) -> Path:
    """A study of one table like the paper's largest."""
    return write_study(folder / "largest", {"large": {"L10/R10": 5_000_000}}, Language())


def table_of(study: Path, number: int = 0) -> Path:
    return study.with_name(f"table-{number}.parquet")


def build(study: Path, repeats: int = 1) -> Run:
    """The whole process, into an empty `results` folder beside the study."""
    results, runs = study.with_name("results"), []
    for _ in range(repeats):
        shutil.rmtree(results, ignore_errors=True)
        runs.append(run_process([COMMAND, "build", study, "-o", results]))
    return min(runs, key=lambda run: run.seconds)


def against_script(folder: Path, peer: str = numpy_script.__file__) -> Figures:
    study = largest_table(folder)
    output = study.with_name("script.json")
    golds = [study.with_name(f"{name}.tsv") for name in GOLD_SIZES]
    script = fastest_process(2, [sys.executable, peer, table_of(study), output, *golds])
    ours = build(study, 5)
    report = colloc_tui.open_results(study.with_name("results")).report()
    found = {
        tuple(key): ap50 for *key, ap50 in report["gold", "threshold", "measure", "ap50"].rows()
    }
    expected = {tuple(key): ap50 for *key, ap50 in json.loads(output.read_text())}
    for key in found.keys() | expected.keys():
        if not math.isclose(found[key], expected[key], abs_tol=1e-6):
            raise RuntimeError(
                f"AP50 of {key} is {found[key]}, and the script has {expected[key]}."
            )
    return {
        **script.figures(Path(peer).name),
        **ours.figures("build, whole process"),
        "settings with the same AP50": len(found),
        "build is faster than the script by": script.seconds / ours.seconds,
    }


def against_scikit_learn(folder: Path) -> Figures:
    """One P/R curve from scores and labels in memory."""
    from sklearn.metrics import precision_recall_curve

    study = largest_table(folder)
    gold = pl.read_csv(study.with_name("large.tsv"), separator="\t").with_columns(tp=True)
    scored = colloc_tui.score(table_of(study), "G2").join(gold, ["node", "collocate"], "left")
    scores, true = scored["G2"].to_numpy(), scored["tp"].fill_null(False).to_numpy()

    def curve() -> np.ndarray:
        marked = -scores[true]
        all_true = np.ones(len(marked), bool)
        ranking = Ranking.of_keys(np.sort(-scores), marked, all_true, len(marked), "complete")
        return ranking.precision_at(ranking.above + ranking.tied) / 100

    precision, recall, _ = precision_recall_curve(true, scores)
    np.testing.assert_allclose(curve(), precision[:-1][np.diff(recall) < 0][::-1])
    theirs, ours = best_of(2, lambda: precision_recall_curve(true, scores)), best_of(5, curve)
    return {
        "precision_recall_curve, s": theirs,
        "the same points here, s": ours,
        "faster than scikit-learn by": theirs / ours,
    }


def bootstrap(folder: Path) -> Figures:
    """`significance` for all 20 measures of a table, and the sample's verdict. Whole processes."""
    table, figures = table_of(largest_table(folder)), {}
    for size in (*GOLD_SIZES.values(), 100_000):
        gold, results = table.with_name(f"gold-{size}.tsv"), table.with_name("tested")
        Language().gold(size).write_csv(gold, separator="\t")
        flags = ["--gold", gold, "--gold-scope=table", "--fresh", "-o", results]
        whole = fastest_process(3, [COMMAND, "build", table, *flags]).seconds
        tests = fastest_process(3, [COMMAND, "significance", results]).seconds
        figures[f"{size:,} true pairs, significance, s"] = tests
        figures[f"{size:,} true pairs, the same in builds"] = tests / whole
    sample = folder / "sample-results"
    run_process([COMMAND, "build", "demo", "-o", sample])
    verdict = fastest_process(3, [COMMAND, "verdict", sample])
    return figures | {"the sample's verdict, s": verdict.seconds}


def whole_grid(folder: Path) -> Figures:
    """Sizes rise evenly on a log scale with both corpus and context, from 0.3M to 5M rows."""
    rows = np.geomspace(300_000, 5_000_000, CORPORA + len(CONTEXTS) - 1).astype(int).tolist()
    sizes = {f"c{n + 1:02}": dict(zip(CONTEXTS, rows[n:], strict=False)) for n in range(CORPORA)}
    study = write_study(folder / "grid", sizes, Language())
    figures = _at_scale(study)
    again = fastest_process(3, [COMMAND, "build", study, "-o", study.with_name("results")])
    return figures | {"unchanged rebuild, s": again.seconds}


def huge_table(folder: Path) -> Figures:
    sizes = {"huge": {"L10/R10": 50_000_000}}
    return _at_scale(write_study(folder / "huge", sizes, Language(nodes=2030)))


def _at_scale(study: Path) -> Figures:
    run = build(study)
    tables = list(study.parent.glob("*.parquet"))
    results = study.with_name("results")
    read = sum(path.stat().st_size for path in tables)
    written = sum(path.stat().st_size for path in results.rglob("*") if path.is_file())
    return {
        "candidates": pl.scan_parquet(tables).select(pl.len()).collect().item(),
        "settings": colloc_tui.open_results(results).report().height,
        **run.figures("build"),
        "Parquet input, MB": read / 2**20,
        "size of the results over that of the input": written / read,
    }
