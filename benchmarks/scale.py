"""A corpus with no nodes as it grows, and what a second command costs after the first."""

import tempfile
from pathlib import Path

from benchmarks.counting import write_gold
from benchmarks.counting_corpora import corpus_file
from benchmarks.explorer import Session
from benchmarks.timing import COMMAND, Figures, run_process


def all_words(folder: Path, tokens: int = 10_000_000) -> Figures:
    """The default build of a bare corpus, and of one with ten times the tokens."""
    figures, times = {}, []
    for size in (tokens, 10 * tokens):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            results = Path(scratch, "results")
            run = run_process(
                [COMMAND, "build", corpus_file(folder, "text.txt", size), "-o", results]
            )
            figures |= run.figures(f"build, {size:,} tokens")
            figures[f"its results, {size:,} tokens, MB"] = _table_bytes(results) / 2**20
            times.append(run.seconds)
            with Session(results, "--context", "sentence") as session:
                figures[f"its first frame, {size:,} tokens, s"] = session.first_frame
                figures[f"the next measure's list, {size:,} tokens, ms"] = session.slow("r")
    return figures | {"time of ten times the tokens": times[1] / times[0]}


def again(folder: Path) -> Figures:
    """`report` on a corpus, and then with one more threshold or measure."""
    figures = {}
    for label, tokens, has_gold in [
        ("1M tokens, no gold", 1_000_000, False),
        ("10M tokens, no gold", 10_000_000, False),
        ("20M tokens, 203 nodes", 20_000_000, True),
    ]:
        corpus = corpus_file(folder, "text.txt", tokens)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            cache = Path(scratch, "cache")
            gold = ["--gold", write_gold(corpus, Path(scratch, "gold.tsv"))] if has_gold else []
            command = [COMMAND, "report", corpus, *gold]
            first, size = run_process(command, cache).seconds, _table_bytes(cache)
            figures[f"{label}: first, s"] = first
            for flag, value in (("threshold", 10), ("measure", "logDice")):
                second = run_process([*command, f"--{flag}", value], cache).seconds
                figures[f"{label}: another {flag}, over the first"] = second / first
            figures[f"{label}: size of the tables, over the first"] = _table_bytes(cache) / size
    return figures


def _table_bytes(folder: Path) -> int:
    files = (path.stat() for path in folder.rglob("*.candidates.parquet"))
    return sum({status.st_ino: status.st_size for status in files}.values())
