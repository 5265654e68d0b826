"""Files that other tools wrote, against a plain reading of their lines."""

import gzip

import pytest

from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.options import GoldOptions, TableOptions
from colloc_tui.formats.tables.table import read_table
from colloc_tui.formats.tables.word_list import read_words


def plain_rows(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    lines = [line for line in content.decode().splitlines() if not line.startswith("#")]
    header, *rows = (line.split("\t") for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    "name", ["krenn_pp_verb.ds", "ucs-gold-100.ds", "ucs-germaparl1386-Land.ds.gz"]
)
def test_ucs_data_sets(reference, name):
    plain = plain_rows(reference / name)
    found = read_table(reference / name).with_words()
    assert found[:, :6].rows() == [
        (row["l1"], row["l2"], *(int(row[count]) for count in ("f", "f1", "f2", "N")))
        for row in plain
    ]
    for measure in (header for header in plain[0] if header.startswith("am.")):
        assert found[f"score:{measure}"].to_list() == [float(row[measure]) for row in plain]


def test_labels_of_the_krenn_files(reference):
    assert read_table(reference / "krenn_pp_verb.ds").rows["label:b.TP"].sum() == 566
    rounded = read_table(reference / "krenn_pp_verb.tbl").rows
    assert rounded.columns[:4] == ["node", "collocate", "f", "label:is.colloc"]
    assert rounded["label:is.colloc"].sum() == 566
    labels = GoldOptions().updated({"columns": {"label": "is.colloc"}})
    assert read_gold(reference / "krenn_pp_verb.tbl", labels, keep_case=True).size == 566


def test_brown_keeps_its_pos_variants(reference):
    found = read_table(reference / "brown_bigrams.tbl").with_words()
    pairs = set(found.select("node", "collocate").rows())
    assert (len(found), len(pairs)) == (24_167, 23_048)
    assert ("null", "space") in pairs
    assert found["N"].unique().to_list() == [909_768]


def test_cqpweb_export(reference):
    path = reference / "cqpweb-gold-clr.tsv"
    assert "--f1 NUMBER --N NUMBER" in read_table(path).notes[0]
    found = read_table(path, TableOptions(f1=168329, N=19720567)).with_words()
    same_query = read_table(reference / "log-ratio-gold.tsv").with_words()
    assert len(found) == 1721
    assert found.row(0)[:6] == same_query.row(0)[:6]


def test_node_list(reference):
    path = reference / "nodes-203.txt"
    assert read_words(path).words == path.read_text().split()
