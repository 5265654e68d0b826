"""What learning costs beside a plain build, and how soon a typed formula is drawn."""

import tempfile
from pathlib import Path

import colloc_tui
from benchmarks.counting import write_gold
from benchmarks.counting_corpora import corpus_file
from benchmarks.explorer import SIZES, Session
from benchmarks.tables import Language, write_study
from benchmarks.timing import COMMAND, Figures, run_process

FORMULAS = {"G2 * Dice": "arithmetic", "-rank(G2) - node_rank(MI)": "two ranks"}


def against_plain_build(folder: Path) -> Figures:
    """A parsed corpus and a ready-made table, each with about 2M different pairs."""
    corpus = corpus_file(folder, "parsed.conllu", 20_000_000)
    gold = write_gold(corpus_file(folder, "text.txt", 1_000_000), folder / "learning.tsv")
    table = write_study(folder / "learning", {"one": {"L5/R5": 2_000_000}}, Language(seed=5))
    studies = {
        "corpus": [corpus, "--gold", gold, "--gold-directed"],
        "table": [table.with_name("table-0.parquet"), "--gold", table.with_name("small.tsv")],
        "sample": ["demo"],
    }
    figures = {}
    for name, study in studies.items():
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            plain, learning = (
                run_process([COMMAND, "build", *study, *flags, "-o", Path(scratch, str(number))])
                for number, flags in enumerate([["--no-learn"], ["--learn"] * (name != "sample")])
            )
            settings = colloc_tui.open_results(Path(scratch, "1")).report(measure="learned")
        figures[f"{name}, candidates of the largest table"] = settings["candidates"].max()
        figures |= plain.figures(f"{name}, plain") | learning.figures(f"{name}, learning")
        figures[f"{name}, learning in plain builds"] = learning.seconds / plain.seconds
    return figures


def typed_formulas(folder: Path) -> Figures:
    """From Enter until the legend has the new measure."""
    large = write_study(folder / "explorer", SIZES, Language(seed=3))
    studies = {
        "sample": ("demo", folder / "sample-results", []),
        "5M": (large, large.with_name("results"), ["--corpus", "web", "--context", "L10/R10"]),
    }
    figures = {}
    for name, (study, results, flags) in studies.items():
        run_process([COMMAND, "build", study, "-o", results])
        for formula, kind in FORMULAS.items():
            with Session(results, *flags) as session:
                session.until("node_rank", "=")
                session.press(formula)
                figures[f"{name}, {kind}, ms"] = session.slow("\r")
    return figures
