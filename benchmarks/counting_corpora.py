"""Generated corpora in every format, with the word and sentence statistics of English prose."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl

NODES = (files("colloc_tui.sample_data") / "nodes.txt").read_text("utf-8").split()
VERTICAL_COLUMNS = ("word", "pos", "lemma")
TYPES = 250_000
_BLOCK = 1_000_000
_TAGS = pl.Series(["NOUN", "VERB", "DET", "ADJ", "ADP", "PRON", "ADV"])
_RELATIONS = pl.Series(["nsubj", "obj", "det", "amod", "case", "punct", "advmod"])


@cache
def _lexicon() -> tuple[pl.Series, np.ndarray]:
    """Words by falling frequency, and their cumulative probabilities."""
    rng = np.random.default_rng(0)
    ranks = np.arange(1, TYPES + 1)
    lengths = 1 + rng.poisson(np.minimum(1 + 0.6 * np.log(ranks), 7))
    letters = rng.choice(list("etaoinshrdlcumwfgypbvké"), (TYPES, 30)).view("<U30").ravel()
    words = [word[:length] for word, length in zip(letters.tolist(), lengths, strict=True)]
    words[1:3] = ",", "."
    # As in the sample's texts, the nodes make up about 3% of the tokens.
    for rank, node in zip(np.geomspace(170, 20_000, len(NODES)), NODES, strict=True):
        words[int(rank)] = node
    weights = 1 / ((ranks + 1) * (1 + ranks / 10_000))
    return pl.Series(words), np.cumsum(weights / weights.sum())


def _blocks(tokens: int) -> Iterator[pl.DataFrame]:
    words, cumulative = _lexicon()
    rng = np.random.default_rng(1)
    for done in range(0, tokens, _BLOCK):
        size = min(_BLOCK, tokens - done)
        ranks = np.searchsorted(cumulative[:-1], rng.random(size))
        ends = np.cumsum(1 + rng.negative_binomial(4, 4 / 25, size // 10))
        ends = np.append(ends[ends < size], size)
        lengths = np.diff(ends, prepend=0)
        ids = np.arange(1, size + 1) - np.repeat(ends - lengths, lengths)
        frame = pl.DataFrame(
            {
                "id": ids,
                "lemma": words.gather(ranks),
                "pos": _TAGS.gather(ranks % len(_TAGS)),
                "head": np.maximum(ids - rng.integers(1, 5, size), 0),
                "deprel": _RELATIONS.gather(ranks % len(_RELATIONS)),
                "last": ids == np.repeat(lengths, lengths),
            }
        )
        capital = pl.when(pl.col("id") == 1).then(pl.col("lemma").str.to_titlecase())
        yield frame.with_columns(word=capital.otherwise("lemma"))


def _layouts() -> dict[str, pl.Expr]:
    def ending(last: str, other: str) -> pl.Expr:
        return pl.when("last").then(pl.lit(last)).otherwise(pl.lit(other))

    opening = pl.when(pl.col("id") == 1).then(pl.lit("<s>\n")).otherwise(pl.lit(""))
    word, count = pl.col("word"), pl.col("id") * 40
    gram = pl.when("last").then(word).otherwise(word + " " + word.shift(-1, fill_value="."))
    years = [pl.format(f"\t{year},{{}},3", count) for year in range(2000, 2010)]
    return {
        "text.txt": word + ending("\n", " "),
        "prose.txt": word + ending(".\n", " "),
        "vertical.vrt": opening
        + pl.concat_str(VERTICAL_COLUMNS, separator="\t")
        + ending("\n</s>\n", "\n"),
        "parsed.conllu": pl.format(
            "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_", "id", "word", "lemma", "pos", "head", "deprel"
        )
        + ending("\n\n", "\n"),
        "2gm-0000": pl.format("{}\t{}\n", gram, count),
        "googlebooks-eng-all-2gram-20120701-a": pl.format("{}\t2000\t{}\t3\n", gram, count),
        "2-00000-of-00001": pl.concat_str(gram, *years, pl.lit("\n")),
    }


def corpus_file(folder: Path, name: str, tokens: int) -> Path:
    """Writes the corpus unless it is there. An n-gram file has a line for each of `tokens`."""
    path = folder / str(tokens) / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name("unfinished")
        with unfinished.open("wb") as file:
            for block in _blocks(tokens):
                file.write(block.select(_layouts()[name].str.join()).item().encode())
        unfinished.rename(path)
    return path
