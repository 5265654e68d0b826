"""Made-up candidate tables and gold standards, shaped like the paper's."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

GOLD_SIZES = {"small": 2_845, "large": 18_545}
SPAN = 20


def made_up_words(count: int, seed: int) -> pl.Series:
    random = np.random.default_rng(seed)
    letters = random.integers(97, 123, (2 * count, 12), np.uint8)
    letters[np.arange(12) >= random.integers(4, 13, (2 * count, 1))] = 0
    words = pl.Series(letters.view("S12").ravel().astype(str))
    return words.unique(maintain_order=True).head(count)


@dataclass
class Language:
    """Zipfian word frequencies, and a lasting attraction for each pair, shared by all tables."""

    nodes: int = 203
    collocates: int = 37_437
    seed: int = 0

    def __post_init__(self) -> None:
        random = np.random.default_rng(self.seed)
        self.words = made_up_words(self.collocates, self.seed)
        self.share = 0.04 / (np.arange(self.collocates) + 2.7)
        ranks = np.arange(20, self.collocates)
        self.node = random.choice(ranks, self.nodes, replace=False, p=1 / ranks / (1 / ranks).sum())
        self.attraction = random.lognormal(0, 1.2, (self.nodes, self.collocates)).astype("f4")

    def table(self, rows: int, seed: int = 0) -> pl.DataFrame:
        """About `rows` candidates in random order, from a corpus of the size that gives as many."""
        random = np.random.default_rng([self.seed, seed])
        rate = SPAN * np.outer(self.share[self.node], self.share).astype("f4") * self.attraction
        some = random.choice(rate.ravel(), 200_000)
        sizes = np.geomspace(1e4, 1e12, 400)
        expected = [rate.size * -np.expm1(-size * some).mean() for size in sizes]
        tokens = int(np.interp(rows, expected, sizes))
        f = random.poisson(rate * tokens)
        f1 = np.maximum(SPAN * random.poisson(self.share[self.node] * tokens), f.sum(axis=1))
        f2 = np.maximum(random.poisson(self.share * tokens), f.max(axis=0))
        node, collocate = np.divmod(random.permutation(np.flatnonzero(f)), self.collocates)
        return pl.DataFrame(
            {
                "node": self.words.gather(self.node[node]),
                "collocate": self.words.gather(collocate),
                "f": f[node, collocate],
                "f1": f1[node],
                "f2": f2[collocate],
            }
        ).with_columns(N=pl.lit(tokens, pl.Int64))

    def gold(self, size: int) -> pl.DataFrame:
        """Mostly frequent and strongly attracted pairs, as a dictionary would list."""
        noise = np.random.default_rng([self.seed, size]).gumbel(size=self.attraction.shape)
        merit = 2 * np.log(self.attraction) + np.log(self.share) + noise
        node, collocate = np.divmod(np.argpartition(-merit.ravel(), size)[:size], self.collocates)
        words = self.words.gather(self.node[node]), self.words.gather(collocate)
        return pl.DataFrame(dict(zip(("node", "collocate"), words, strict=True)))


def write_study(folder: Path, sizes: dict[str, dict[str, int]], language: Language) -> Path:
    """A study with a table of each size, by corpus and context. Existing files are kept."""
    study = folder / "study.toml"
    if study.exists():
        return study
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["[gold]"]
    for name, size in GOLD_SIZES.items():
        language.gold(size).write_csv(folder / f"{name}.tsv", separator="\t")
        lines.append(f'{name} = {{ file = "{name}.tsv", scope = "table" }}')
    number = 0
    for corpus, tables in sizes.items():
        lines.append(f"[corpus.{corpus}.tables]")
        for context, rows in tables.items():
            language.table(rows, number).write_parquet(folder / f"table-{number}.parquet")
            lines.append(f'"{context}" = "table-{number}.parquet"')
            number += 1
    study.write_text("\n".join(lines) + "\n")
    return study
