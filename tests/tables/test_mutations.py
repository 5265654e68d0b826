"""Damaged files give a result or our own error."""

import random

import polars as pl
import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.golds.judgements import read_judgements
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.tables.delimited import looks_like_table
from colloc_tui.formats.tables.table import read_table
from colloc_tui.formats.tables.word_list import read_words
from tests.tables import test_gold, test_judgements, test_table_files

SAMPLES = [
    *test_table_files.SAME.values(),
    *test_gold.SAME.values(),
    test_judgements.LOG,
    "11\nline<>of<>2 3 2\nof<>text<>1 2 2\n",
    "rank,node,collocate,tp,pos\n1,a,b,1,N\n2,a,c,0,V\n",
]
PIECES = [*"\t,;| \"\n\r#\0\\.-'", "", "\n\n", "NA", "1e999", "true", "<>", ": ", "^.*$", "\ufeff"]


def mutate(text, draw):
    for _ in range(draw.randint(1, 4)):
        at, length = draw.randrange(len(text) + 1), draw.choice([0, 0, 1, 1, 3, 12, 200])
        piece = draw.choice([*PIECES, text[at // 2 : at]])
        text = text[:at] + piece + text[at + length :]
    return text


def check_table_reader(path):
    table = read_table(path)
    assert len(table) and table.words.is_sorted() and table.words.is_unique().all()
    if "N" in table.rows.columns:
        for f, f1, f2, N in table.rows.select("f", "f1", "f2", "N").rows():
            assert min(f, f1 - f, f2 - f, N - f1 - f2 + f) >= 0


def check_gold_reader(path):
    pairs = read_gold(path).pairs
    assert pairs.dtypes == [pl.String, pl.String, pl.Boolean]
    assert pairs.rows() == sorted(set(pairs.rows()))
    assert all(collocate and label is not None for _, collocate, label in pairs.rows())


def check_word_reader(path):
    assert all(word and word == word.strip(" \t\n") for word in read_words(path).words)


def read_in_every_way(path):
    assert looks_like_table(path) in (True, False)
    for reader in (check_table_reader, check_gold_reader, check_word_reader, read_judgements):
        try:
            reader(path)
        except InputError as error:
            assert str(error).startswith(str(path))


@pytest.mark.parametrize("seed", range(4))
def test_mutated_text(save, seed):
    draw = random.Random(seed)
    for sample in draw.choices(SAMPLES, k=15):
        read_in_every_way(save(mutate(sample.replace("→", "\t"), draw)))


def test_mutated_binary_files(save, workbook):
    parquet = save(b"", "whole.parquet")
    pl.DataFrame({"node": ["a", "b"], "collocate": ["c", "d"], "f": [1, 2]}).write_parquet(parquet)
    draw = random.Random(0)
    for whole in (parquet, workbook([["node", "collocate", "f"], ["a", "b", 1]])):
        for _ in range(20):
            content = bytearray(whole.read_bytes())
            content[draw.randrange(len(content))] = draw.randrange(256)
            read_in_every_way(save(bytes(content), f"damaged{whole.suffix}"))
