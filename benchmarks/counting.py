"""Counting against a Python loop and NLTK, each reader's rate, and memory as the corpus grows."""

import json
import random
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

from benchmarks.counting_corpora import NODES, VERTICAL_COLUMNS, corpus_file
from benchmarks.timing import COMMAND, Figures, Run, best_of, run_process
from colloc_tui.counting.count import count_corpus
from colloc_tui.counting.reading import CorpusReader, even_shard_bytes
from colloc_tui.formats.candidates import COUNTS, PAIR, Candidates
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.formats.corpora.ngrams import read_ngrams
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.work import cores, parallel_map

WIDTHS = {f"L{width}/R{width}": width for width in (1, 2, 3, 4, 5, 10)}
CONTEXTS = [*WIDTHS, "sentence"]


def counter_loop(path: Path) -> dict[str, list[tuple[str, str, int, int, int, int]]]:
    """The same counts in plain Python, in a single pass."""
    nodes = set(NODES)
    tokens: Counter[str] = Counter()
    sentences: Counter[str] = Counter()
    pairs = {context: {node: Counter[str]() for node in nodes} for context in CONTEXTS}
    lines = 0
    with path.open(encoding="utf-8") as file:
        for line in file:
            words = line.lower().split()
            distinct = set(words)
            tokens.update(words)
            sentences.update(distinct)
            lines += 1
            for node in distinct & nodes:
                pairs["sentence"][node].update(distinct)
                places = [place for place, word in enumerate(words) if word == node]
                for context, width in WIDTHS.items():
                    span: set[int] = set()
                    for place in places:
                        span.update(range(max(place - width, 0), place))
                    span.difference_update(places)
                    for place in places:
                        span.update(range(place + 1, min(place + width + 1, len(words))))
                    pairs[context][node].update(words[at] for at in span)
    lexical = {word for word in tokens if any(map(str.isalpha, word))}
    tables = {}
    for context, by_node in pairs.items():
        f2, size = (tokens, tokens.total()) if context in WIDTHS else (sentences, lines)
        tables[context] = [
            (node, word, f, f1, f2[word], size)
            for node, found in by_node.items()
            for f1 in [found.total() if context in WIDTHS else sentences[node]]
            for word, f in found.items()
            if word != node and word in lexical
        ]
    return tables


def write_gold(corpus: Path, path: Path) -> Path:
    rng = random.Random(0)
    with corpus.open(encoding="utf-8") as file:
        words = sorted({word for line in islice(file, 300) for word in line.lower().split()})
    gold = (f"{node}\t{word}\n" for node in NODES for word in rng.sample(words, 14))
    path.write_text("node\tcollocate\n" + "".join(gold), "utf-8")
    return path


def build(corpus: Path) -> Run:
    """The whole process: start-up, counting, 20 measures against a gold standard, and writing."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_gold(corpus, folder / "gold.tsv")
        (folder / "study.toml").write_text(
            f'contexts = {json.dumps(CONTEXTS)}\n[gold]\ngold = "gold.tsv"\n'
            f"[corpus.generated]\nfiles = {json.dumps(str(corpus.resolve()))}\n"
        )
        return run_process([COMMAND, "build", folder / "study.toml", "-o", folder / "results"])


def against_loop(folder: Path, tokens: int = 20_000_000) -> Figures:
    """The whole build of a corpus beside a Python loop that only counts, and must agree."""
    path = corpus_file(folder, "text.txt", tokens)
    start = time.perf_counter()
    expected = counter_loop(path)
    loop = time.perf_counter() - start
    count = partial(_tables, path, CONTEXTS, nodes=NODES)
    for context, table in count().items():
        if table.with_words().select(*PAIR, *COUNTS).rows() != sorted(expected.pop(context)):
            raise RuntimeError(f"The counts for {context} differ from those of the loop.")
    whole = min(build(path).seconds for _ in range(3))
    return {
        "Counter loop, s": loop,
        "build, whole process, s": whole,
        "counting alone, s": best_of(3, count),
        "build is faster than the loop by": loop / whole,
    }


def against_nltk(folder: Path, tokens: int = 1_000_000) -> Figures:
    """NLTK counts all pairs of one window, so we do the same."""
    from nltk.collocations import BigramCollocationFinder

    path = corpus_file(folder, "text.txt", tokens)

    def finder() -> object:
        return BigramCollocationFinder.from_words(path.read_text("utf-8").lower().split(), 6)

    nltk = best_of(1, finder)
    ours = best_of(3, lambda: _tables(path, ["L0/R5"], nodes=None))
    return {
        "NLTK, all pairs in L0/R5, tokens/s": tokens / nltk,
        "colloc-tui, the same, tokens/s": tokens / ours,
        "counting is faster than NLTK by": nltk / ours,
    }


def readers(folder: Path, tokens: int = 5_000_000) -> Figures:
    """From the file to coded tokens, beside Polars loading the same columns as strings."""
    figures = {}
    for label, name, share, used in [
        ("text, tokens/s", "text.txt", 1, None),
        ("prose, tokens/s", "prose.txt", 1, None),
        ("vertical, tokens/s", "vertical.vrt", 1, (3, "<", [1, 2])),
        ("CoNLL-U, tokens/s", "parsed.conllu", 1, (10, "#", [0, 2, 3, 6, 7])),
        ("Web1T5, lines/s", "2gm-0000", 5, None),
        ("Google v2, lines/s", "googlebooks-eng-all-2gram-20120701-a", 5, None),
        ("Google v3, lines of 10 years/s", "2-00000-of-00001", 5, None),
    ]:
        path = corpus_file(folder, name, tokens // share)
        seconds = best_of(3, partial(_read, _opened(path)))
        figures[label] = tokens // share / seconds
        if used:
            polars = best_of(3, partial(_load_with_polars, path, *used))
            figures[f"{label.partition(',')[0]}, time over that of Polars"] = seconds / polars
    return figures


def details(folder: Path, tokens: int = 5_000_000) -> Figures:
    """The whole `count` process on a parsed corpus, with `--details` and without."""
    path, nodes = corpus_file(folder, "parsed.conllu", tokens), folder / "nodes.txt"
    nodes.write_text("\n".join(NODES), "utf-8")
    figures = {}
    for context, whose in (("syntactic", "nodes"), ("L5/R5", "nodes"), ("syntactic", "all words")):
        listed = ["--nodes", str(nodes)] if whose == "nodes" else []
        command = [COMMAND, "count", path, "--context", context, *listed]
        command += ["-o", folder / "counts.parquet", "--force"]
        plain, detailed = (
            min(run_process([*command, *more]).seconds for _ in range(3))
            for more in ([], ["--details"])
        )
        figures[f"{context}, {whose}, plain, s"] = plain
        figures[f"{context}, {whose}, time of details over that"] = detailed / plain
    return figures


def growth(folder: Path, tokens: int = 10_000_000) -> Figures:
    """Ten times the text: first with the same words and pairs, then with ever new ones."""
    small = corpus_file(folder, "text.txt", tokens)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        repeated = Path(scratch) / small.name
        with repeated.open("wb") as file:
            file.writelines([small.read_bytes()] * 10)
        return {
            **_cost(f"{tokens:,} tokens", small),
            **_cost("the same text ten times", repeated),
            **_cost(f"{10 * tokens:,} tokens", corpus_file(folder, "text.txt", 10 * tokens)),
        }


def billion(folder: Path) -> Figures:
    """The whole build of a billion tokens, from 6 GB of text."""
    return _cost("a billion tokens", corpus_file(folder, "text.txt", 10**9))


def _cost(label: str, corpus: Path) -> Figures:
    run = build(corpus)
    return run.figures(f"build, {label}")


def _tables(path: Path, contexts: list[str], nodes: list[str] | None) -> dict[str, Candidates]:
    reader = CorpusReader(_opened(path))
    counts = count_corpus(reader, contexts, nodes=nodes, all_words=nodes is None)
    return dict(zip(contexts, parallel_map(counts.table, contexts), strict=True))


def _opened(path: Path) -> Corpus:
    columns = VERTICAL_COLUMNS if path.suffix == ".vrt" else None
    return open_corpus([path.name], path.parent, columns=columns, tokenize=path.stem == "prose")


def _read(corpus: Corpus) -> None:
    cutter = corpus.cutter(even_shard_bytes(corpus, cores()))
    parse = read_ngrams if corpus.format == "ngrams" else corpus.tokens
    for _ in parallel_map(lambda s: list(cutter.read(s, parse)), cutter.shards(corpus.files)):
        pass


def _load_with_polars(path: Path, width: int, comment: str, columns: list[int]) -> pl.DataFrame:
    schema = {f"column_{number}": pl.String for number in range(width)}
    rows = pl.scan_csv(
        path,
        has_header=False,
        separator="\t",
        quote_char=None,
        comment_prefix=comment,
        schema=schema,
    )
    return rows.select(pl.nth(columns)).collect()
