"""Second step of remaking the sample: its gold standards, tables and study. See README.md."""

import argparse
import gzip
import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from colloc_tui.counting.count import count_corpus
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.formats.candidates import COUNTS, KEPT, PAIR, named
from colloc_tui.formats.corpora.opening import open_corpus

HERE = Path(__file__).parent
SOURCES = ["framenet", "american", "gutenberg"]
CORPORA = {"joint": SOURCES, **{source: [source] for source in SOURCES}}
CONTEXTS = ["syntactic", "L1/R1", "L2/R2", "L3/R3", "L5/R5", "sentence"]
DETAILS = CountingOptions(details=True)
STUDY = """\
# Written by remake.py. README.md gives the sources and their licences.
thresholds = [1, 2, 3, 5]

[gold]
wordnet = "wordnet.tsv"
wiktionary = "wiktionary.tsv"
"""


def wordnet_lemmas(folder: Path) -> set[str]:
    """From the synsets, because the index has lost the capitals that tell names apart."""
    lemmas = set()
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                fields = line.split()
                members = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                lemmas |= {re.sub(r"\(\w+\)$", "", each).replace("_", " ") for each in members}
    return lemmas


def freedict_headwords(dictionary: Path) -> set[str]:
    """An entry opens with its headword, then its pronunciation or word class."""
    text = gzip.decompress(dictionary.read_bytes()).decode()
    index = dictionary.with_suffix("").with_suffix(".index").read_text("utf-8")
    keys = {line.partition("\t")[0] for line in index.splitlines()}
    openings = re.findall(r"^(.+?) (?:/.*/|<\w+>)", text, re.MULTILINE)
    return {each for each in openings if re.sub(r"[^\w ]", "", each.lower()) in keys}


def gold_pairs(entries: Iterable[str], nodes: list[str], lexicon: set[str]) -> pl.DataFrame:
    pairs = set()
    for entry in entries:
        words = [word for word in entry.split() if word in lexicon or word in nodes]
        if entry.islower() and len(words) <= 3:
            pairs |= {(a, b) for a in words if a in nodes for b in words if b != a}
    return pl.DataFrame(sorted(pairs), schema=["node", "collocate"], orient="row")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("parsed", type=Path, help="the folder that parse.py wrote")
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet")
    parser.add_argument(
        "--freedict", type=Path, default="/usr/share/dictd/freedict-eng-fin.dict.dz"
    )
    arguments = parser.parse_args()
    nodes = (HERE / "nodes.txt").read_text("utf-8").split()
    stop_words = (arguments.nltk_data / "corpora/stopwords/english").read_text("utf-8").split()
    lemmas = wordnet_lemmas(arguments.wordnet)
    lexicon = {each for each in lemmas if each.isalpha() and each.islower()} - set(stop_words)

    study = STUDY
    (HERE / "tables").mkdir(exist_ok=True)
    for name, sources in CORPORA.items():
        corpus = open_corpus([f"{source}.conllu" for source in sources], arguments.parsed)
        counts = count_corpus(
            CorpusReader(corpus), CONTEXTS, options=DETAILS, nodes=nodes, collocates=sorted(lexicon)
        )
        # With a model for each corpus, the demo would take twice as long to open.
        learn = "learn = true\n" if name == "joint" else ""
        study += f"\n[corpus.{name}]\ntokens = {counts.tokens}\n{learn}\n[corpus.{name}.tables]\n"
        for context in counts.contexts:
            table = counts.table(context)
            file = f"tables/{name}-{context.replace('/', '').lower()}.parquet"
            details = {detail: KEPT + detail for detail in named(table.rows.columns, KEPT)}
            # The sentence tables are the largest by far, and would double with details.
            details = {} if context == "sentence" else details
            rows = table.with_words().select(*PAIR, *COUNTS, **details)
            rows.write_parquet(
                HERE / file, compression_level=22, statistics=False, row_group_size=len(rows)
            )
            study += f'"{context}" = "{file}"\n'
    (HERE / "study.toml").write_text(study, "utf-8")

    attested = pl.read_parquet(HERE / "tables/joint-sentence.parquet")
    golds = {"wordnet": lemmas, "wiktionary": freedict_headwords(arguments.freedict)}
    for name, entries in golds.items():
        gold = gold_pairs(entries, nodes, lexicon)
        gold = gold.join(attested, on=gold.columns, how="semi", maintain_order="left")
        gold.write_csv(HERE / f"{name}.tsv", separator="\t")


if __name__ == "__main__":
    main()
