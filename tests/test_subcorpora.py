"""Studies of parts and sizes of a corpus, word classes in gold standards, and lists of details."""

import random

import polars as pl
import pytest

import colloc_tui
from colloc_tui.errors import InputError
from colloc_tui.study import table_task
from tests import made_up
from tests.corpora.helpers import conllu

GENRES = {"news": 1, "web": 2}


def write_study(folder):
    """A corpus of two genres, each also as a file of its own, and a gold standard."""
    texts = {
        genre: "".join(
            "<s>\n" + "".join(f"{word}\n" for word in line.split()) + "</s>\n"
            for line in made_up.text(seed, sentences=400).splitlines()
        )
        for genre, seed in GENRES.items()
    }
    for genre, text in texts.items():
        (folder / f"{genre}.vrt").write_text(text)
    whole = "".join(f'<text genre="{genre}">\n{text}</text>\n' for genre, text in texts.items())
    (folder / "all.vrt").write_text(whole)
    gold = made_up.gold(made_up.table(0, made_up.NODES[:8]), 0)
    made_up.write_tsv(gold.filter(pl.col("node") != pl.col("collocate")), folder / "gold.tsv")
    (folder / "study.toml").write_text(
        'contexts = ["L1/R1", "L3/R3", "sentence"]\nthresholds = 1\nmeasures = "G2,t"\n'
        '[gold]\ng = { file = "gold.tsv", undirected = false }\n'
        '[corpus.all]\nfiles = "all.vrt"\nsplit = "genre"\nsizes = [0.25, 0.5, 1]\n'
        '[corpus.alone]\nfiles = "web.vrt"\n'
    )
    return folder


@pytest.fixture
def folder(tmp_path):
    return write_study(tmp_path)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Those of the study, which is beside them."""
    folder = write_study(tmp_path_factory.mktemp("subcorpora"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLLOC_TUI_CACHE", str(folder / "cache"))
        return colloc_tui.build(folder / "study.toml", folder / "out")


def test_a_part_gives_the_figures_of_its_own_file(results):
    assert results.values("corpus")[:6] == [
        *("all (25%)", "all (50%)", "all"),
        *("all (news, 25%)", "all (news, 50%)", "all (news)"),
    ]
    part, alone = (results.report(corpus=c, n=20).drop("corpus") for c in ("all (web)", "alone"))
    assert len(part) == 6
    assert part.equals(alone)
    assert "%" not in results.view("curves").setting


def test_a_sample_lies_within_each_larger_one(folder):
    counts = colloc_tui.count(folder / "all.vrt", "L1/R1", sizes=["20%", 0.6, 1])
    sizes = counts.group_by("corpus", maintain_order=True).agg(pl.col("N").first())["N"]
    assert (sizes / sizes[-1]).to_list() == pytest.approx([0.2, 0.6, 1], abs=0.05)
    wide = counts.pivot("corpus", index=["node", "collocate"], values="f").fill_null(0)
    assert (wide["all (20%)"] <= wide["all (60%)"]).all()
    assert (wide["all (60%)"] <= wide["all"]).all()


def test_a_learning_curve_joins_the_sizes_of_each_corpus(results):
    options = {"along": "corpus", "chart": "lines", "context": "L3/R3", "measure": "G2"}
    shown = results.view("compare", **options)
    table, chart = shown.table.public(), shown.chart
    assert (chart.x.label, chart.x.log) == ("tokens", True)
    assert [series.label for series in chart.series] == ["all", "all (news)", "all (web)", "alone"]
    assert [x for series in chart.series for x in series.x] == table["tokens"].to_list()
    assert [y for series in chart.series for y in series.y] == table["ap50"].to_list()
    assert "tokens" in results.plot("compare", **options)
    assert results.figure("compare", **options).axes[0].get_xscale() == "log"


def test_a_rebuild_reads_no_corpus(results):
    steps = []
    colloc_tui.build(results.path.with_name("study.toml"), results.path, progress=steps.append)
    assert steps == []


def test_flags_that_name_an_axis_take_lists(results, call):
    out = results.path
    chosen = ["--corpus", "alone,all (web, 50%)", "--context", "L1/R1", "--context", "sentence"]
    rows = [line.split("\t") for line in call("report", out, *chosen).stdout.splitlines()[1:]]
    assert {(row[1], row[2]) for row in rows} == {
        (corpus, context)
        for corpus in ("alone", "all (web, 50%)")
        for context in ("L1/R1", "sentence")
    }
    assert "one corpus at a time" in call("nbest", out, *chosen[:2], status=2).stderr
    typo = call("report", out, "--view", "compare", "--split", "contxt", status=2)
    assert "Did you mean 'context'" in typo.stderr
    compared = results.report("compare", context=["L1/R1", "L3/R3"])
    assert compared["context"].to_list() == ["L1/R1", "L3/R3"]


def test_split_names_an_attribute_and_an_axis(folder, call):
    flags = ["--gold", "gold.tsv", "--gold-directed", "--view", "compare", "--along", "corpus"]
    flags += ["--context", "L1/R1"]
    done = call("report", "all.vrt", *flags, "--split", "genre", "--split", "measure")
    assert "all (news)" in done.stdout
    assert "Dice" in done.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "genre=nwes"}, "Did you mean 'news'"),
        ({"split": "genres"}, "Did you mean 'genre'"),
        ({"sizes": [10, 50]}, "shares of a corpus"),
        ({"unit": "lemma+pos"}, "needs a tagged corpus"),
        ({"parser": "en_core_web_sm"}, "is for raw text"),
    ],
)
def test_what_cannot_be_counted_is_refused(folder, options, message):
    with pytest.raises(InputError, match=message):
        colloc_tui.count(folder / "all.vrt", **options)


def test_a_fault_in_a_counting_key_names_its_line(folder):
    study = folder / "study.toml"
    study.write_text(study.read_text().replace("[0.25, 0.5, 1]", "[25, 50]"))
    with pytest.raises(InputError, match="line 9: `sizes`"):
        colloc_tui.build(study)


def test_a_question_about_a_corpus_gives_its_flag_and_its_key(tmp_path, call):
    (tmp_path / "a.vrt").write_text("<s>\nteas\tNNS\ttea\nbrew\tVBP\tbrew\n</s>\n" * 20)
    assert "--columns word,pos,lemma" in call("count", "a.vrt", status=2).stderr
    (tmp_path / "s.toml").write_text('[corpus.a]\nfiles = "a.vrt"\n')
    asked = call("check", "s.toml", status=2).stderr
    assert '[corpus.a] columns = ["word", "pos", "lemma"]' in asked
    assert "--columns" not in asked


def phrase(*words):
    """The last word heads the others."""
    tokens = [(*word.split("/"), len(words), "amod") for word in words]
    return [*tokens[:-1], (*tokens[-1][:3], 0, "root")]


@pytest.fixture
def lights(tmp_path):
    trees = [
        *[phrase("bright/bright/ADJ", "lights/light/NOUN")] * 2,
        *[phrase("bright/bright/ADV", "lit/light/VERB")] * 3,
        phrase("red/red/ADJ", "light/light/NOUN"),
        phrase("green/green/ADJ", "tea/tea/NOUN"),
    ]
    (tmp_path / "a.conllu").write_text(conllu(*trees))
    return tmp_path / "a.conllu"


@pytest.mark.parametrize("header", ["node,pos1,collocate,pos2", "headword,POS,collocate,class"])
def test_a_gold_standards_classes_are_matched(lights, header):
    gold = lights.with_name("gold.csv")
    gold.write_text(f"{header}\nlight,n.,bright,Adjective\n")
    options = {"context": "syntactic:amod", "unit": "lemma+pos"}
    table = colloc_tui.count(lights, **options)
    for results in (
        colloc_tui.build(lights, gold=gold, **options),
        colloc_tui.build(table, gold=gold, gold_scope="nodes"),
    ):
        listed = results.nbest(measure="f").select("collocate", "pos1", "f", "tp")
        assert listed.rows() == [("bright", "NOUN", 2, True), ("red", "NOUN", 1, False)]
    by_lemma = colloc_tui.build(lights, gold=gold, context="syntactic:amod").nbest(measure="f")
    assert by_lemma.select("f", "tp").rows() == [(5, True), (1, False)]


def test_lists_show_and_filter_by_details(lights):
    results = colloc_tui.build(lights, context="syntactic", details=True, nodes=["light", "tea"])
    listed = results.nbest(measure="f")
    assert listed["phrase"].to_list() == ["bright lit", "red light", "green tea"]
    assert len(results.nbest(filter="pos2:ADJ relation:amod")) == 2
    assert len(results.nbest(filter="node_f>1 docs=1")) == 2


def test_stop_words_change_no_count_of_a_corpus_or_a_table(lights):
    whole = colloc_tui.count(lights, "L1/R1")
    left = whole.filter(pl.col("node") != "red", pl.col("collocate") != "red")
    assert colloc_tui.count(lights, "L1/R1", stop_words=["Red"]).equals(left)
    assert len(colloc_tui.build(whole, stop_words=["Red"]).nbest()) == len(left) < len(whole)


@pytest.mark.parametrize("words", [{"stop_words": ["Red"]}, {"collocates": ["bright"]}])
def test_a_pair_that_a_word_list_keeps_out_is_missed_as_filtered(lights, words):
    gold = pl.DataFrame({"node": "light", "collocate": ["bright", "red"]})
    missed = colloc_tui.build(lights, gold=gold, context="L1/R1", **words).report("missed")
    assert missed.select("collocate", "reason").rows() == [("red", "filtered out")]


@pytest.mark.parametrize("seed", range(4))
def test_a_list_without_nodes_has_a_pair_once(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(table_task, "LEAST_ROWS_FOR_HEAD", rng.choice([0, 10**9]))
    monkeypatch.setattr(table_task, "HEAD_SIZE", 10)
    (tmp_path / "a.txt").write_text(made_up.text(seed, sentences=200))
    context, measure = rng.choice(["L2/R2", "sentence"]), rng.choice(["G2", "DeltaP21", "f"])
    options = {"context": context, "measure": measure, "threshold": rng.choice([1, 2])}
    both = colloc_tui.build(colloc_tui.count(tmp_path / "a.txt", context), **options).nbest("all")
    expected = {}
    for node, collocate, score in both.select("node", "collocate", "score").rows():
        expected.setdefault(frozenset((node, collocate)), (node, collocate, score))
    results = colloc_tui.build(tmp_path / "a.txt", **options)
    once = results.nbest("all")
    assert once.select("node", "collocate", "score").rows() == list(expected.values())
    assert once["rank"].to_list() == once["score"].rank("min", descending=True).to_list()
    assert results.nbest(10).equals(once.head(10))
    word = once["collocate"][0]
    assert len(results.nbest("all", filter=f"node:{word}")) == (both["node"] == word).sum()
