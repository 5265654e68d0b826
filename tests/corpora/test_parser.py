import gzip
import subprocess
import sys
from importlib.metadata import PackageNotFoundError
from importlib.util import find_spec

import pytest

import colloc_tui
from colloc_tui.cache import Cache, cache_root
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import parser
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.formats.corpora.parser import check_parser, parsed_files
from colloc_tui.formats.corpora.text_layout import TextLayout
from tests.corpora.helpers import sentences_in

MODEL = "en_core_web_sm"
PROSE = TextLayout(is_prose=True)
needs_model = pytest.mark.skipif(
    not (find_spec("spacy") and find_spec(MODEL)), reason=f"spaCy or {MODEL} is not installed"
)


@pytest.fixture(scope="module")
def pipeline():
    return parser.load_model(MODEL)


@pytest.fixture
def loads(pipeline, monkeypatch):
    """The names of the models that were loaded. The real one is shared, to save time."""
    names = []
    monkeypatch.setattr(parser, "load_model", lambda name: names.append(name) or pipeline)
    return names


def parse(tmp_path, text, layout=PROSE, model=MODEL):
    (tmp_path / "a.txt").write_bytes(text.encode())
    return parsed_files([tmp_path / "a.txt"], model, None, layout, Cache(), None)[0]


def rows_in(path):
    blocks = path.read_text("utf-8").split("\n\n")[:-1]
    return [[line.split("\t") for line in block.split("\n")] for block in blocks]


def forms_in(path):
    return [" ".join(row[1] for row in sentence) for sentence in rows_in(path)]


def test_without_spacy(monkeypatch):
    def missing(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(parser, "version", missing)
    with pytest.raises(InputError, match=r"needs spaCy.*pip install spacy"):
        check_parser(MODEL)


@needs_model
@pytest.mark.parametrize("model", ["xx_no_such_model", "json", "no.such", "no/such", "a\0"])
def test_without_the_model(model):
    with pytest.raises(InputError, match="neither an installed spaCy model nor the folder"):
        check_parser(model)


@needs_model
def test_checking_does_not_import_spacy():
    code = f"import sys, {parser.__name__} as p; p.check_parser('{MODEL}'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "polars" in modules
    assert "spacy" not in modules


@needs_model
def test_lemmas_tags_and_heads(tmp_path, loads, pipeline):
    path = parse(tmp_path, "\ufeff  It rained.  The chil-\ndren   built\ta wall.\n\n\nThe end\n")
    assert forms_in(path) == ["It rained .", "The children built a wall .", "The end"]
    assert [[row[i] for i in (0, 2, 3, 4, 6, 7)] for row in rows_in(path)[1]] == [
        ["1", "the", "DET", "DT", "2", "det"],
        ["2", "child", "NOUN", "NNS", "3", "nsubj"],
        ["3", "build", "VERB", "VBD", "0", "root"],
        ["4", "a", "DET", "DT", "5", "det"],
        ["5", "wall", "NOUN", "NN", "3", "dobj"],
        ["6", ".", "PUNCT", ".", "3", "punct"],
    ]
    assert sentences_in(open_corpus([path.name], path.parent))[1][1:3] == ["child", "build"]
    assert "ner" not in pipeline.pipe_names


@needs_model
@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("It rained . We left .\nsnow fell\n", TextLayout()),
        ("8\tIt rained. We left.\n9\tsnow fell\n", TextLayout(True, is_numbered=True)),
        ("It/P rained/V ./. We/P left/V ./.\nsnow/N fell/V\n", TextLayout(separator="/")),
    ],
)
def test_a_line_stays_one_sentence(tmp_path, loads, text, layout):
    path = parse(tmp_path, text, layout)
    assert forms_in(path) == ["It rained . We left .", "snow fell"]
    assert [row[6] for row in rows_in(path)[0]].count("0") == 1


@needs_model
def test_a_file_is_parsed_once(tmp_path, loads):
    first = parse(tmp_path, "Snow fell.")
    assert (first.name, first.is_relative_to(cache_root())) == ("a.conllu", True)
    assert parse(tmp_path, "Snow fell.") == first
    assert loads == [MODEL]
    assert forms_in(parse(tmp_path, "Rain fell.")) == ["Rain fell ."]
    assert parse(tmp_path, "Snow fell.", TextLayout()) != first


@needs_model
def test_another_version_parses_again(tmp_path, loads, monkeypatch):
    first = parse(tmp_path, "Snow fell.")
    monkeypatch.setattr(parser, "version", lambda _: "99")
    assert parse(tmp_path, "Snow fell.") != first


@needs_model
def test_a_damaged_parse_is_made_again(tmp_path, loads):
    path = parse(tmp_path, "Snow fell.")
    path.write_bytes(path.read_bytes().replace(b"Snow", b"Slow"))
    assert forms_in(parse(tmp_path, "Snow fell.")) == ["Snow fell ."]


@needs_model
def test_several_files_with_progress(tmp_path, loads, monkeypatch):
    monkeypatch.setattr(parser, "_BLOCK", 40)
    files = [tmp_path / name for name in ("long.txt", "packed.txt.gz", "empty.txt")]
    files[0].write_text("Snow fell.\n\n" * 12)
    files[1].write_bytes(gzip.compress("The café shut.".encode("cp1252")))
    files[2].touch()
    shares = []
    paths = parsed_files(files, MODEL, "cp1252", PROSE, Cache(), shares.append)
    assert [path.stem for path in paths] == ["long", "packed", "empty"]
    assert list(map(forms_in, paths)) == [["Snow fell ."] * 12, ["The café shut ."], []]
    assert (shares[0], shares[-1], sorted(shares)) == (0, 1, shares)
    assert loads == [MODEL]


@needs_model
def test_a_long_paragraph_is_cut_between_sentences(tmp_path, loads, monkeypatch):
    monkeypatch.setattr(parser, "_LONGEST_PASSAGE", 70)
    path = parse(tmp_path, "We met Mr. Oh on the mountain. " * 9 + "\n\n" + "x" * 100)
    assert forms_in(path) == ["We met Mr. Oh on the mountain ."] * 9 + ["x" * 70, "x" * 30]


@needs_model
def test_a_file_that_changes_meanwhile_leaves_nothing(tmp_path, loads):
    path = tmp_path / "a.txt"
    path.write_text("Snow fell.")
    with pytest.raises(InputError, match="changed while it was read"):
        parsed_files(
            [path], MODEL, None, PROSE, Cache(), lambda _: path.write_text("Hail fell hard.")
        )
    assert not [*cache_root().rglob("*.conllu*"), *cache_root().rglob("*.sha256")]


@needs_model
def test_a_word_is_not_left_hanging_on_white_space(pipeline):
    from spacy.tokens import Doc

    words, relations = ["deep", " ", "snow"], ["amod", "dep", "ROOT"]
    document = Doc(pipeline.vocab, words, heads=[1, 2, 2], deps=relations)
    rows = [row.split("\t") for row in parser._rows(document[:]).strip().split("\n")]
    assert [(row[0], row[1], row[6]) for row in rows] == [("1", "deep", "2"), ("2", "snow", "0")]


@needs_model
def test_a_folder_with_a_model_that_does_not_parse(tmp_path):
    import spacy

    folder = tmp_path / "model"
    spacy.blank("en").to_disk(folder)
    path = parse(tmp_path, "Snow fell. It lay.", model=str(folder))
    assert forms_in(path) == ["Snow fell .", "It lay ."]
    assert rows_in(path)[0][0] == ["1", "Snow", *"________"]
    (folder / "config.cfg").unlink()
    with pytest.raises(InputError, match="spaCy cannot load"):
        parse(tmp_path, "Snow fell. It lay.", model=str(folder))


@needs_model
def test_a_folder_of_raw_text_gives_relations_and_details(tmp_path, loads):
    (tmp_path / "letters").mkdir()
    (tmp_path / "letters/may.txt").write_text("She drank the strong teas. We made a decision.")
    (tmp_path / "letters/june.txt").write_text("They drink tea, and he reads books.")
    options = {"context": "syntactic:dobj_of", "parser": MODEL, "details": True}
    listed = colloc_tui.build(tmp_path / "letters", **options).nbest(1, measure="f")
    assert listed.select("node", "collocate", "f", "pos2", "docs").rows() == [
        ("tea", "drink", 2, "VERB", 2)
    ]
    assert colloc_tui.count(tmp_path / "letters", **options)["f"].sum() == 4
    assert loads == [MODEL]
