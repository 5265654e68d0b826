import tomllib
from pathlib import Path

import polars as pl
import pytest

from colloc_tui import sample_data

FOLDER = Path(sample_data.__file__).parent
STUDY = tomllib.loads((FOLDER / "study.toml").read_text("utf-8"))
PAIR = ["node", "collocate"]


def table(corpus, context):
    return pl.read_parquet(FOLDER / STUDY["corpus"][corpus]["tables"][context], glob=False)


@pytest.mark.parametrize("context", STUDY["corpus"]["joint"]["tables"])
def test_the_joint_corpus_is_the_sum_of_the_others(context):
    parts = [table(corpus, context) for corpus in ("framenet", "american", "gutenberg")]
    joint = table("joint", context)
    balance = pl.concat([*parts, joint.with_columns(-pl.col("f"))]).group_by(PAIR).agg(pl.sum("f"))
    assert balance.height == joint.height and (balance["f"] == 0).all()
    assert sum(part["N"][0] for part in parts) == joint["N"][0]


@pytest.mark.parametrize("file", STUDY["gold"].values())
def test_every_gold_pair_shares_a_sentence(file):
    gold = pl.read_csv((FOLDER / file).read_bytes(), separator="\t")
    assert table("joint", "sentence").join(gold, on=PAIR).height == gold.height > 1000


def test_the_sample_stays_small():
    assert sum(path.stat().st_size for path in FOLDER.rglob("*")) < 25e6
