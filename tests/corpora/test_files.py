"""Corpora as people save, name and damage them."""

import bz2
import codecs
import gzip
import lzma
import os
import pickle
import random
from pathlib import Path

import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import shards
from colloc_tui.formats.corpora.files import is_corpus
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.questions import Question
from tests.corpora.helpers import (
    STRONG_TEA,
    VERTICAL_COLUMNS,
    conllu,
    corpus_of,
    count,
    counts_of,
    everything,
    vertical,
)

MUTATIONS = 25
CONTEXTS = ["syntactic", "L1/R1", "sentence"]
SAMPLES = {
    "plain": ("a.txt", "the strong tea brûle .\nstrong tea\n" * 3, {}),
    "prose": ("a.txt", "The tea\nbrûle, Mr. Li.\n\nStrong tea\n\n" * 3, {"tokenize": True}),
    "conllu": ("a.conllu", ("# a note\n" + conllu(STRONG_TEA)) * 3, {}),
    "vertical": ("a.vrt", vertical(STRONG_TEA) * 3, {"columns": VERTICAL_COLUMNS}),
    "one column": ("a.vrt", "<s>\nstrong\nthé\n</s>\n" * 3, {}),
    "declared": (
        "a.cupt",
        "# global.columns = FORM ID HEAD\n" + "strong\t1\t2\nthé\t2\t0\n\n" * 3,
        {},
    ),
    "tagger": ("a.vrt", "strong\tJJ\nthé\tNN\n.\tSENT\n" * 3, {"columns": ["word", "pos"]}),
    "xml": ("a.xml", "<text>\n" + "<s><w>strong</w>\n<w>thé</w></s>\n" * 3 + "</text>\n", {}),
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
    # Each saving is read in shards by half of the samples, and whole by the others.
    for turn, (saving, (suffix, save)) in enumerate(SAVINGS.items(), list(SAMPLES).index(sample)):
        encoding = "cp1252" if saving == "cp1252" else None
        files, size = {name + suffix: save(text)}, 10**6 if turn % 2 else len(text) // 2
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
            assert all(
                0 < f <= min(f1, f2) and f1 + f2 - f <= n for f, f1, f2, n, *_ in table.values()
            )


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
        path.write_bytes(gzip.compress(b"") if name.endswith(".gz") else b"")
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
        counts_of(corpus, ["L1/R1"])


def test_a_corpus_can_be_pickled(tmp_path):
    corpus = corpus_of(tmp_path, {"a.dat": "tea\tNN\n"}, format="VRT", columns=["word", "pos"])
    assert pickle.loads(pickle.dumps(corpus)) == corpus


def test_corpora_are_told_by_name(tmp_path):
    yes = ["a.TXT", "a.conllu.gz", "a.vert.xz", "3gm-0012.gz", "2-00012-of-00589.gz", tmp_path]
    assert all(is_corpus(Path(name)) for name in yes)
    assert not any(is_corpus(Path(name)) for name in ["a.tsv", "a.ds.gz", "vocab.csv", "a.toml"])


def folder_of(tmp_path, files):
    folder = tmp_path / "corpus"
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def names(corpus):
    return [path.name for path in corpus.files]


def left_out(corpus):
    return {fact.quote: fact.detail for fact in corpus.facts() if fact.item == "left out"}


@pytest.mark.parametrize("pattern", ["corpus", "corpus/**/*.conllu"])
def test_a_treebank_counts_once(tmp_path, pattern):
    text = conllu(STRONG_TEA)
    folder_of(tmp_path, {"dev.conllu": text * 2, "not-to-release/sources/one.conllu": text})
    corpus = open_corpus([pattern], tmp_path)
    assert counts_of(corpus, ["L1/R1"]).tokens == 10
    assert corpus.notes == ("Left out (a treebank's working copies): not-to-release.",)
    assert names(open_corpus(["corpus/not-to-release"], tmp_path)) == ["one.conllu"]


def test_every_file_is_accounted_for(tmp_path):
    text = conllu(STRONG_TEA)
    files = {"a.conllu": text, "old/b.conllu": text, "a.conllu.gz": gzip.compress(text.encode())}
    files |= {"a.conll": text + "\n", "a.txt": "tea", "c.txt": "milk", "d.docx": "", ".git/e": ""}
    folder_of(tmp_path, files | {"README.md": "", "run.sh": ""})
    corpus = open_corpus(["corpus"], tmp_path)
    assert names(corpus) == ["a.conllu"]
    assert left_out(corpus) == {
        "a.conllu.gz, b.conllu": "2: the same text as a file that is counted",
        "a.conll, a.txt": "2: named like a file that is counted, so taken for the same text",
        "c.txt": "1: in another format than the files that are counted",
        "d.docx": "1: named like no corpus format",
        ".git": "1: hidden",
        "README.md": "1: a README, a licence or the like",
        "run.sh": "1: no corpus text",
    }
    assert [note.partition("): ")[2] for note in corpus.notes] == [
        "a.conllu.gz, b.conllu.",
        "a.conll, a.txt.",
        "c.txt.",
        "d.docx.",
    ]
    assert left_out(pickle.loads(pickle.dumps(corpus))) == left_out(corpus)


def test_a_stray_file_does_not_change_the_corpus(tmp_path):
    folder = folder_of(tmp_path, {"a.txt": "hot tea"})
    before = vars(open_corpus(["corpus"], tmp_path))
    (folder / ".DS_Store").touch()
    assert vars(open_corpus(["corpus"], tmp_path)) == before


def test_files_that_only_look_alike_are_counted(tmp_path):
    text = "hot tea\n" * 9000
    files = {"a.txt": text + "one\n" + text, "b.txt": text + "two\n" + text}
    folder_of(tmp_path, files | {"a.txt.gz": gzip.compress(b"cold milk\n")})
    corpus = open_corpus(["corpus"], tmp_path)
    assert (names(corpus), corpus.notes) == (["a.txt", "a.txt.gz", "b.txt"], ())


def test_the_longer_of_two_twins_is_counted(tmp_path):
    text = b"hot tea\n" * 99_000
    folder_of(tmp_path, {"a.txt": text[:400_000], "a.txt.gz": gzip.compress(text)})
    assert names(open_corpus(["corpus"], tmp_path)) == ["a.txt.gz"]


def test_a_file_that_is_named_is_counted(tmp_path):
    folder_of(tmp_path, {"a.txt": "hot tea", "b.txt": "hot tea"})
    assert names(open_corpus(["corpus/a.txt", "corpus/b.txt"], tmp_path)) == ["a.txt", "b.txt"]
    assert names(open_corpus(["corpus", "corpus/b.txt"], tmp_path)) == ["b.txt"]


@pytest.mark.parametrize("pattern", ["corpus", "corpus/**/*.txt", "corpus/**"])
def test_links_are_followed_once(tmp_path, pattern):
    folder = folder_of(tmp_path, {"a.txt": "hot tea", "../else/b.txt": "milk", "../c.txt": "no"})
    links = {"more": "../else", "same": "../else", "loop": ".", "up": "..", "z.txt": "a.txt"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    corpus = open_corpus([pattern], tmp_path)
    assert (names(corpus), corpus.notes) == (["a.txt", "b.txt"], ())
    assert left_out(corpus) == {"loop, same, up, z.txt": "4: reached by another path as well"}


@pytest.mark.parametrize("pattern", ["corpus", "corpus/*/*.txt", "corpus/**/*.txt", "corpus/gone"])
def test_a_dangling_link_is_refused(tmp_path, pattern):
    (folder_of(tmp_path, {"here/a.txt": "hot tea"}) / "gone").symlink_to("unplugged")
    with pytest.raises(InputError, match="gone: this link leads to 'unplugged'"):
        open_corpus([pattern], tmp_path)


@pytest.mark.parametrize("pattern", ["corpus", "corpus/*/*.txt", "corpus/*/a.txt", "**/*.txt"])
def test_an_unreadable_subfolder_is_refused(tmp_path, monkeypatch, pattern):
    folder_of(tmp_path, {"open/a.txt": "hot tea", "shut/a.txt": "milk"})
    scandir = os.scandir

    # Permissions would not stop the superuser.
    def guarded(folder):
        if Path(folder).name == "shut":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", guarded)
        with pytest.raises(InputError, match="shut: this folder cannot be read: Permission"):
            open_corpus([pattern], tmp_path)


def test_a_pattern_tells_of_the_folders_it_passes_over(tmp_path):
    folder_of(tmp_path, {"a.txt": "hot tea", "more/b.txt": "milk"})
    (note,) = open_corpus(["corpus/*"], tmp_path).notes
    assert note.endswith("also matches files): more.")


def test_xml_in_folders(tmp_path):
    prose, tokens = "<TEI><text><p>Tea</p></text></TEI>", "<TEI><text><w>Tea</w></text></TEI>"
    folder = folder_of(tmp_path, {"a.txt": "Tea", "a.xml": prose, "people.xml": "<listPerson/>"})
    assert names(open_corpus(["corpus"], tmp_path)) == ["a.txt"]
    (folder / "a.txt").rename(folder / "about.txt")
    with pytest.raises(Question, match="both TEI and other text") as asked:
        open_corpus(["corpus"], tmp_path)
    readings = [names(open_corpus(["corpus"], tmp_path, **c.keys)) for c in asked.value.choices]
    assert readings == [["a.xml"], ["about.txt"]]
    (folder / "a.ana.xml").write_text(tokens)
    corpus = open_corpus(["corpus"], tmp_path)
    assert names(corpus) == ["a.ana.xml"]
    assert "Left out (XML without <w> tokens): a.xml, people.xml." in corpus.notes


def test_a_tei_corpus_beside_its_texts_is_refused(tmp_path):
    text = '<TEI><text xml:id="t1"><w>Tea</w></text></TEI>'
    folder_of(tmp_path, {"all.xml": f"<teiCorpus>{text}</teiCorpus>", "t1.xml": text})
    with pytest.raises(InputError, match=r"all\.xml: this holds the text of t1\.xml again"):
        open_corpus(["corpus"], tmp_path)
