"""Every command, API call, view, reader, export format and measure, in milliseconds.

The small input is the sample study. The large one has another seed and shape than the other
benchmarks' tables: more nodes, more collocates, and fewer pairs of each.
"""

import gzip
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

import polars as pl

import colloc_tui
from benchmarks.building import table_of
from benchmarks.counting_corpora import NODES, VERTICAL_COLUMNS, corpus_file
from benchmarks.tables import Language, write_study
from benchmarks.timing import COMMAND, Figures, best_of, run_process
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.tables.table import read_table
from colloc_tui.measures.measure import sort_keys
from colloc_tui.measures.registry import ALL
from colloc_tui.render.export import FIGURE_EXTENSIONS, TABLE_EXTENSIONS
from colloc_tui.views.catalog import VIEWS

Timings = Iterator[tuple[str, float]]
MOST_ROWS_IN_A_WORKBOOK = 100_000


@dataclass(frozen=True)
class Inputs:
    study: Path
    table: Path
    gold: Path
    place: tuple[str, str]  # the corpus and context of `table`
    corpus: Callable[[str], Path]
    exported: int  # rows of a list
    scratch: Path

    @property
    def results(self) -> Path:
        return self.scratch / "results"

    @property
    def node(self) -> str:
        return pl.read_csv(self.gold, separator="\t")["node"][0]

    @property
    def setting(self) -> dict[str, object]:
        corpus, context = self.place
        return {"gold": self.gold.stem, "corpus": corpus, "context": context, "threshold": 1}


def figures(folder: Path) -> Figures:
    sample = Path(str(files("colloc_tui.sample_data")))
    sizes = {"one": {"L2/R2": 700_000, "L5/R5": 3_000_000}}
    large = write_study(folder / "sweep", sizes, Language(700, 90_000, seed=7))
    inputs = {
        "small": (
            sample / "study.toml",
            sample / "tables/joint-l2r2.parquet",
            sample / "wordnet.tsv",
            ("joint", "L2/R2"),
            partial(corpus_file, folder, tokens=30_000),
            100,
        ),
        "large": (
            large,
            table_of(large, 1),
            large.with_name("large.tsv"),
            ("one", "L5/R5"),
            partial(corpus_file, folder, tokens=1_500_000),
            100_000,
        ),
    }
    found = {}
    for size, sources in inputs.items():
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for part in (commands, calls, views, exports, readers, measures):
                for label, seconds in part(Inputs(*sources, Path(scratch))):
                    found[f"{size}, {part.__name__}, {label}, ms"] = 1000 * seconds
    return found


def commands(inputs: Inputs) -> Timings:
    """Whole processes. The first one builds the results that all other parts use."""
    results, output = inputs.results, inputs.scratch / "output.tsv"
    parsed, gold = inputs.corpus("parsed.conllu"), pl.read_csv(inputs.gold, separator="\t")
    new, others = output.with_name("new.txt"), output.with_name("others.tsv")
    new.write_text(inputs.node, "utf-8")
    gold.filter(pl.col("node") != inputs.node).write_csv(others, separator="\t")
    flags = [f"--{axis}={value}" for axis, value in inputs.setting.items()]
    for label, arguments in {
        "build": ["build", inputs.study, "-o", results],
        "build, unchanged": ["build", inputs.study, "-o", results],
        "--help": ["--help"],
        "--version": ["--version"],
        "measures": ["measures"],
        "check": ["check", inputs.study],
        "report": ["report", results, "--n", "100,500"],
        "nbest": ["nbest", results, *flags, "--measure", "G2"],
        "significance": ["significance", results, *flags, "--measure", "G2,X2"],
        "verdict": ["verdict", results],
        "methods": ["methods", results],
        "report, as a page": ["report", results, "-o", output.with_suffix(".html")],
        "plot": ["plot", results, *flags],
        "score": ["score", inputs.table, "--measure", "G2,MI", "-o", output],
        "count": ["count", inputs.corpus("text.txt"), "-o", output.with_stem("counts")],
        "word, from a table": ["word", results, inputs.node, *flags],
        "judge": ["judge", results, *flags, "-n1000", "-o", output.with_suffix(".xlsx")],
        "word, in a new corpus": ["word", parsed, NODES[0]],
        "concordance, in a new corpus": ["concordance", parsed, NODES[0], NODES[1]],
        "suggest": ["suggest", inputs.table, "--gold", others, "--nodes", new],
        "cache": ["cache"],
    }.items():
        yield label, run_process([COMMAND, *arguments]).seconds


def calls(inputs: Inputs) -> Timings:
    setting, opened = inputs.setting, partial(colloc_tui.open_results, inputs.results)
    lone = inputs.scratch / "lone"
    for label, call in {
        "open_results": opened,
        "build": lambda: colloc_tui.build(inputs.table, lone, gold=inputs.gold, fresh=True),
        "score": lambda: colloc_tui.score(inputs.table),
        "check": lambda: colloc_tui.check(inputs.table, gold=inputs.gold),
        "count": lambda: colloc_tui.count(inputs.corpus("text.txt")),
        "report": lambda: opened().report(n=[100, 500]),
        "nbest": lambda: opened().nbest(1000, measure="G2", **setting),
        "significance": lambda: opened().significance(measure=["G2", "X2"], **setting),
        "verdict": lambda: opened().verdict(),
        "verdict, by map": lambda: opened().verdict(figure="map"),
        "report, with intervals": lambda: opened().report("overview", intervals=True),
        "methods": lambda: opened().methods(),
        "word": lambda: opened().word(inputs.node, **setting),
        "plot": lambda: opened().plot(**setting),
        "figure": lambda: opened().figure(**setting),
    }.items():
        yield label, best_of(2, call)


def views(inputs: Inputs) -> Timings:
    """From a newly opened folder, so that nothing is cached."""
    opened = partial(colloc_tui.open_results, inputs.results)
    has_model = "learned" in opened().values("measure")

    def view(name: str) -> None:
        several = name in ("side-by-side", "ranks", "difference", "significance")
        one = name in ("list", "pair", "missed", "reasons", "false-positives", "nodes")
        measure = ["G2", "MI"] if several else "G2" if one else None
        setting = {} if name in ("settings", "inputs", "verdict") else inputs.setting
        word = {"word": inputs.node} if name in ("word", "measures") else {}
        opened().view(name, measure=measure, **setting, **word)

    # The large study has no model. The others need more than a folder, and follow below.
    apart = {"agreement", "disagreements", "concordance", *(() if has_model else ("why", "model"))}
    for name in [name for name in VIEWS if name not in apart]:
        yield name, best_of(2, partial(view, name))

    sheet = opened().report("sheet", n=min(inputs.exported * 10, 20_000), **inputs.setting)
    sheets = [inputs.scratch / "first.tsv", inputs.scratch / "second.tsv"]
    for path, every in zip(sheets, (5, 10), strict=True):
        answers = (
            pl.when(pl.int_range(pl.len()) % every == 0).then(pl.lit("y")).otherwise(pl.lit("n"))
        )
        sheet.with_columns(tp=answers).write_csv(path, separator="\t", quote_style="never")
    for name in ("agreement", "disagreements", "curves"):
        yield f"{name}, of two judges", best_of(2, lambda: opened(judgements=sheets).view(name))  # noqa: B023

    counted = colloc_tui.build(inputs.corpus("parsed.conllu"), context="L5/R5", nodes=list(NODES))
    pair = counted.nbest(1, measure="f").row(0, named=True)
    yield "word, with the corpus", best_of(1, partial(counted.word, pair["node"]))
    yield "concordance", best_of(1, partial(counted.concordance, pair["node"], pair["collocate"]))


def exports(inputs: Inputs) -> Timings:
    """A list in each format for tables, and the curves in each format for figures."""
    export = partial(colloc_tui.open_results(inputs.results).export, force=True, **inputs.setting)
    for suffix in TABLE_EXTENSIONS:
        path = inputs.scratch / f"list{suffix}"
        yield suffix, best_of(2, partial(export, path, "list", measure="G2", n=inputs.exported))
    for suffix in FIGURE_EXTENSIONS:
        yield suffix, best_of(2, partial(export, inputs.scratch / f"curves{suffix}", "curves"))


def readers(inputs: Inputs) -> Timings:
    table, path = pl.read_parquet(inputs.table), inputs.scratch / "table"
    table.write_parquet(path.with_suffix(".parquet"))
    table.write_csv(path.with_suffix(".csv"))
    table.write_csv(path.with_suffix(".tsv"), separator="\t")
    ucs = table.rename({"node": "l1", "collocate": "l2"}).with_row_index("id", 1)
    ucs.write_csv(path.with_suffix(".ds"), separator="\t")
    table.head(MOST_ROWS_IN_A_WORKBOOK).write_excel(path.with_suffix(".xlsx"))
    with (
        path.with_suffix(".tsv").open("rb") as plain,
        gzip.open(f"{path}.tsv.gz", "wb", 1) as packed,
    ):
        shutil.copyfileobj(plain, packed)
    for suffix in (".parquet", ".csv", ".tsv", ".tsv.gz", ".ds", ".xlsx"):
        yield suffix, best_of(2, partial(read_table, Path(f"{path}{suffix}")))
    yield "data frame", best_of(2, partial(read_table, table))
    yield "gold standard", best_of(2, partial(read_gold, inputs.gold, keep_case=False))
    for label, name, context, options in (
        ("text", "text.txt", "sentence", {}),
        ("prose", "prose.txt", "L2/R2", {"tokenize": True}),
        ("vertical", "vertical.vrt", "L2/R2", {"columns": VERTICAL_COLUMNS}),
        ("CoNLL-U", "parsed.conllu", "syntactic", {}),
        ("Web1T5", "2gm-0000", "L1/R1", {}),
        ("Google v2", "googlebooks-eng-all-2gram-20120701-a", "L1/R1", {}),
        ("Google v3", "2-00000-of-00001", "L1/R1", {}),
    ):
        count = partial(colloc_tui.count, inputs.corpus(name), context, **options)
        yield f"{label}, all pairs in {context}", best_of(2, count)


def measures(inputs: Inputs) -> Timings:
    rows = read_table(inputs.table).rows
    for measure in ALL:
        yield measure.name, best_of(2, partial(sort_keys, [measure], rows, rows.height))
