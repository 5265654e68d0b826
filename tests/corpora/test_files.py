"""Corpora as people save, name and damage them."""

import bz2
import codecs
import gzip
import lzma
import pickle
import random
from pathlib import Path

import pytest

from colloc_tui.counting.count import count_corpus
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import shards
from colloc_tui.formats.corpora.corpus import is_corpus, open_corpus
from tests.corpora.helpers import (
    STRONG_TEA,
    VERTICAL_COLUMNS,
    conllu,
    corpus_of,
    count,
    everything,
    vertical,
)

MUTATIONS = 50
CONTEXTS = ["syntactic", "L1/R1", "sentence"]
SAMPLES = {
    "plain": ("a.txt", "the strong tea brûle .\nstrong tea\n" * 3, {}),
    "prose": ("a.txt", "The tea\nbrûle, Mr. Li.\n\nStrong tea\n\n" * 3, {"tokenize": True}),
    "conllu": ("a.conllu", ("# a note\n" + conllu(STRONG_TEA)) * 3, {}),
    "vertical": ("a.vrt", vertical(STRONG_TEA) * 3, {"columns": VERTICAL_COLUMNS}),
    "one column": ("a.vrt", "<s>\nstrong\nthé\n</s>\n" * 3, {}),
    "web1t": ("vocab", "thé\t90\nhot\t80\nhot thé\t7\n", {}),
    "google": ("vocab", "thé\t1999,90,1\t2000,5,1\nhot\t1999\t80\t2\nthé=>hot\t1999,7,1\n", {}),
}
SAVINGS = {
    "crlf": ("", lambda text: text.replace("\n", "\r\n").encode()),
    "cr": ("", lambda text: text.replace("\n", "\r").encode()),
    "bom": ("", lambda text: text.encode("utf-8-sig")),
    "joined boms": ("", lambda text: b"".join(codecs.BOM_UTF8 + part for part in halves(text))),
    "utf-16": ("", lambda text: text.replace("\n", "\r\n").encode("utf-16")),
    "cp1252": ("", lambda text: text.encode("cp1252")),
    "trailing spaces": ("", lambda text: text.replace("\n", "  \n").encode()),
    "trailing tabs": ("", lambda text: text.replace("\n", "\t\n").encode()),
    "indented": ("", lambda text: text.replace("\n", "\n  ").encode()),
    "no last newline": ("", lambda text: text.rstrip().encode()),
    "blank ends": ("", lambda text: f"\n\n{text}\n\n".encode()),
    "gzip members": (".gz", lambda text: b"".join(map(gzip.compress, halves(text)))),
    "bzip2": (".bz2", lambda text: bz2.compress(text.encode())),
    "xz": (".xz", lambda text: lzma.compress(text.encode())),
}


def halves(text):
    lines = text.encode().splitlines(keepends=True)
    return b"".join(lines[: len(lines) // 3]), b"".join(lines[len(lines) // 3 :])


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_way_of_saving_gives_the_same_counts(tmp_path, sample):
    name, text, options = SAMPLES[sample]
    clean = everything(count(tmp_path, {name: text}, CONTEXTS, **options))
    assert any(clean[1].values())
    for saving, (suffix, save) in SAVINGS.items():
        encoding = "cp1252" if saving == "cp1252" else None
        for size in (len(text) // 2, 10**6):
            files = {name + suffix: save(text)}
            saved = count(tmp_path, files, CONTEXTS, encoding=encoding, shard_bytes=size, **options)
            assert everything(saved) == clean, (saving, size)


@pytest.mark.parametrize("sample", SAMPLES)
def test_mutated_files_give_valid_counts_or_a_message(tmp_path, sample):
    name, text, options = SAMPLES[sample]
    rng = random.Random(sample)
    odd = [b"", b"\t", b"\n", b"\r", b" ", b"\0", b"\xff", b"_", b"<", b"#", b"9" * 19, b"=>", b"-"]
    for _ in range(MUTATIONS):
        packed = rng.random() < 0.1
        data = bytearray(gzip.compress(text.encode(), mtime=0) if packed else text.encode())
        for _ in range(rng.randrange(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 4, 999])] = rng.choice(odd)
        files = {name + ".gz" * packed: bytes(data)}
        try:
            counts = count(tmp_path, files, CONTEXTS, shard_bytes=rng.choice([60, 999]), **options)
        except InputError as error:
            assert name in str(error)
            continue
        for table in everything(counts)[1].values():
            assert all(0 < f <= min(f1, f2) and f1 + f2 - f <= n for f, f1, f2, n in table.values())


@pytest.mark.parametrize("shard_bytes", [30_000, 10**6])
@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.txt.gz", gzip.compress)])
def test_a_late_byte_of_another_encoding_names_its_line(tmp_path, name, pack, shard_bytes):
    files = {name: pack(b"strong tea\n" * 9000 + "thé\n".encode("cp1252"))}
    with pytest.raises(InputError, match=r"line 9001: this is not UTF-8 text.*--encoding"):
        count(tmp_path, files, ["L1/R1"], shard_bytes=shard_bytes)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt.gz", gzip.compress(b"hot tea\n" * 99_000)[:-9], "cut short or damaged"),
        ("a.txt.xz", lzma.compress(b"tea\n" * 99)[:-9], "cut short or damaged"),
        ("a.txt.bz2", bz2.compress(b"tea\n" * 99)[:-9], "cut short or damaged"),
        ("a.txt", "tea".encode("utf-16-le"), "line 1: .*utf-16-le"),
        ("a.txt", b"", "holds no words"),
        ("a.vrt", b"<s>\n</s>\n", "holds no words"),
        ("a.conllu", b"# only a comment\n", "holds no words"),
        ("a.conllu", b"Running text.\n", "line 1: expected 10 columns"),
        ("vocab", b"\n", "holds no words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        count(tmp_path, {name: content}, CONTEXTS)


@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.txt.gz", gzip.compress)])
def test_an_endless_line_is_refused(tmp_path, monkeypatch, name, pack):
    monkeypatch.setattr(shards, "LONGEST_SENTENCE", 1 << 20)
    with pytest.raises(InputError, match=r"line 1: .*longer than 1 MB"):
        count(tmp_path, {name: pack(b"tea " * 10**6)}, ["L1/R1"], shard_bytes=1000)


@pytest.fixture
def base(tmp_path):
    names = ["données [1]/a.txt", "données [1]/b.TXT.gz", "données 1/a.txt", "données 1/README.txt"]
    for name in [*names, "ud/dev.txt", "ud/more/dev.conllu", "ud/.git/x.conllu", "none/a.pdf"]:
        path = tmp_path / "[base]" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    return tmp_path / "[base]"


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["données [1]/a.txt"], ["données [1]/a.txt"]),
        (["données [1]/*.txt"], ["données [1]/a.txt"]),
        (["données [1]"], ["données [1]/a.txt", "données [1]/b.TXT.gz"]),
        (["données [12]/a.txt", "données 1", "ud/../données 1/a.txt"], ["données 1/a.txt"]),
        (["**/*.conllu"], ["ud/more/dev.conllu"]),
        (["ud"], ["ud/more/dev.conllu"]),
    ],
)
def test_files_globs_and_folders(base, patterns, expected):
    assert open_corpus(patterns, base).files == tuple(base / name for name in expected)


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        (["ud", "*.vrt"], r"No file matches '\*\.vrt' in .*\[base\]"),
        (["none"], "this folder holds no"),
        (["ud/dev.txt", "ud/more"], "one format"),
        ([""], "No file matches"),
        (["x" * 999], "No file matches|Cannot look"),
        ([], "needs files"),
    ],
)
def test_patterns_that_give_no_corpus(base, patterns, message):
    with pytest.raises(InputError, match=message):
        open_corpus(patterns, base)


def test_a_file_that_vanishes_after_opening(tmp_path):
    corpus = corpus_of(tmp_path, {"a.txt": "tea"})
    corpus.files[0].unlink()
    with pytest.raises(InputError, match=r"a\.txt: cannot be read"):
        count_corpus(corpus, ["L1/R1"])


def test_a_corpus_can_be_pickled(tmp_path):
    corpus = corpus_of(tmp_path, {"a.dat": "tea\tNN\n"}, format="VRT", columns=["word", "pos"])
    assert pickle.loads(pickle.dumps(corpus)) == corpus


def test_corpora_are_told_by_name(tmp_path):
    yes = ["a.TXT", "a.conllu.gz", "a.vert.xz", "3gm-0012.gz", "2-00012-of-00589.gz", tmp_path]
    assert all(is_corpus(Path(name)) for name in yes)
    assert not any(is_corpus(Path(name)) for name in ["a.tsv", "a.ds.gz", "vocab.csv", "a.toml"])
