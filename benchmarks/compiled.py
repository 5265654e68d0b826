"""Counting and evaluating beside DuckDB. Both sides are whole processes, and must agree."""

import sys
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from benchmarks import building, duckdb_count, duckdb_evaluate
from benchmarks.counting_corpora import NODES, corpus_file
from benchmarks.timing import COMMAND, Figures, fastest_process

PAIR = ["node", "collocate"]


def real_text(folder: Path) -> tuple[Path, list[str]] | None:
    """The lemmas of `parsed/*.conllu`, a sentence on each line, and 203 words of middling rank."""
    files, path = sorted(folder.glob("parsed/*.conllu")), folder / "lemmas.txt"
    if not files:
        return None
    lines = pl.concat(pl.scan_lines(file) for file in files)
    cells = pl.col("line").str.split("\t")
    tokens = (
        lines.filter(pl.col("line").str.contains(r"^\d+\t"))
        .select(sentence=(cells.list[0] == "1").cum_sum(), word=cells.list[2].str.to_lowercase())
        # The peer folds no apostrophes or soft hyphens, so words beyond ASCII are left out.
        .filter(pl.col("word").str.contains("^[!-~]+$") & ~pl.col("word").str.contains("#"))
        .collect()
    )
    sentences = tokens.group_by("sentence", maintain_order=True).agg(pl.col("word").str.join(" "))
    path.write_text("".join(f"{line}\n" for line in sentences["word"]), "utf-8")
    counted = tokens.filter(pl.col("word").str.contains("^[a-z]+$"))["word"].value_counts()
    by_rank = counted.sort("count", "word", descending=True)["word"]
    return path, by_rank[200:1215:5].to_list()


def _counted(text: Path, nodes: list[str], folder: Path) -> Figures:
    ours, theirs, listed = folder / "ours.parquet", folder / "theirs.parquet", folder / "nodes.txt"
    listed.write_text("\n".join(nodes) + "\n", "utf-8")
    ours.unlink(missing_ok=True)
    peer = [sys.executable, duckdb_count.__file__, text, theirs, *([listed] if nodes else [])]
    flags = ["--context=L5/R5", "--no-tokenize", "--all-words", "--force"]
    flags += ["--nodes", listed] if nodes else []
    duck = fastest_process(2, peer)
    here = fastest_process(3, [COMMAND, "count", text, *flags, "-o", ours])
    _check(pl.scan_parquet(ours), pl.scan_parquet(theirs))
    return {
        **duck.figures("DuckDB"),
        **here.figures("count"),
        "faster by": duck.seconds / here.seconds,
    }


def _check(*tables: pl.LazyFrame) -> None:
    """The same pairs, for an eighth of the nodes. The peer's f is higher where spans overlap."""
    chosen = (pl.col("node").hash() % 8 == 0) & (pl.col("node") != pl.col("collocate"))
    ours, theirs = (table.filter(chosen).sort(PAIR).collect() for table in tables)
    assert_frame_equal(ours.select(*PAIR, "f2"), theirs.select(*PAIR, "f2"), check_dtypes=False)
    if (ours["f"] > theirs["f"]).any() or (ours["f"] == theirs["f"]).mean() < 0.9:
        raise RuntimeError("The frequencies of the pairs differ.")


def counting(folder: Path) -> Figures:
    texts = {"generated": (corpus_file(folder, "text.txt", 10_000_000), list(NODES))}
    if real := real_text(folder):
        texts["real"] = real
    return {
        f"{name} text, {len(nodes) or 'all'} nodes: {label}": figure
        for name, (text, some) in texts.items()
        for nodes in (some, [])
        for label, figure in _counted(text, nodes, folder).items()
    }


def evaluating(folder: Path) -> Figures:
    return building.against_script(folder, duckdb_evaluate.__file__)
