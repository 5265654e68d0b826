"""Small seeded inputs of our own making."""

import random

import polars as pl

from colloc_tui.views.catalog import VIEWS

NODES = (
    "tea rain wind storm price crime smoke light sleep traffic coffee debate effort friend "
    "silence winter"
).split()
COLLOCATES = (
    "strong heavy light deep bitter cold high low make take pay raise commit drink fall blow rise "
    "break keep close old new hard soft dark long slow rapid dense mild fierce steady loyal hot "
    "weak thick serious heated joint harsh"
).split()
HOSTILE = ["[/x]", "[bold]", "=1+1", "50%_a&b", "漢字", "a\x1b[31mb", '"', "null", "007", "$x^2$"]
VIEWS_WITHOUT_N = ("points", "compare", "grid", "verdict", "overview", "correlation", "inputs")
# These are tested with a model, a word or judges.
SPECIAL_VIEWS = ("why", "model", "word", "measures", "concordance", "agreement", "disagreements")
PLAIN_VIEWS = [name for name in VIEWS if name not in (*SPECIAL_VIEWS, "sheet")]


def table(seed=0, nodes=NODES, collocates=COLLOCATES, most=60):
    """Counts with few distinct marginals, so that every measure has ties."""
    rng = random.Random(seed)
    f1 = {node: rng.choice([400, 800, 1200]) for node in nodes}
    f2 = {word: rng.choice([60, 120, 180, 900]) for word in collocates}
    rows = [
        (node, word, min(int(rng.paretovariate(0.7)), most), f1[node], f2[word], 100_000)
        for node in nodes
        for word in collocates
        if rng.random() < 0.8
    ]
    rng.shuffle(rows)
    return pl.DataFrame(rows, ["node", "collocate", "f", "f1", "f2", "N"], orient="row")


def gold(frame, seed=0, unseen=(("tea", "iced"), ("snow", "heavy"))):
    """Frequent pairs are more often true."""
    rng = random.Random(seed)
    rows = frame.sort("node", "collocate").select("node", "collocate", "f").iter_rows()
    pairs = [(node, word) for node, word, f in rows if rng.random() < min(0.04 * f + 0.05, 0.7)]
    return pl.DataFrame([*pairs, *unseen], ["node", "collocate"], orient="row")


def text(seed=0, sentences=400):
    rng = random.Random(seed)
    liked = {node: rng.sample(COLLOCATES, 3) for node in NODES}
    lines = []
    for _ in range(sentences):
        node = rng.choice(NODES)
        before = rng.choice(liked[node] if rng.random() < 0.6 else COLLOCATES)
        lines.append(" ".join(["the", before, node, *rng.sample(COLLOCATES, 2), "."]))
    return "\n".join(lines) + "\n"


def write_tsv(frame, path):
    frame.write_csv(path, separator="\t", quote_style="never")
    return path


def write_study(folder):
    """Two corpora, two contexts and two gold standards."""
    folder.mkdir(exist_ok=True)
    lines = ["thresholds = [1, 5, 1000]", "[gold]"]
    for seed, name in enumerate(["dictionary", "wordlist"]):
        write_tsv(gold(table(0), seed), folder / f"{name}.tsv")
        lines.append(f'{name} = "{name}.tsv"')
    for number, corpus in enumerate(["news", "web"]):
        lines.append(f"[corpus.{corpus}.tables]")
        for offset, context in enumerate(["L1/R1", "L5/R5"]):
            name = f"{corpus}-{offset}.tsv"
            write_tsv(table(2 * number + offset), folder / name)
            lines.append(f'"{context}" = "{name}"')
    (folder / "study.toml").write_text("\n".join(lines) + "\n")
    return folder / "study.toml"
