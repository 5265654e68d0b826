"""The measure `learned`: that it learns, that it is honest, and what it says of itself."""

import random
import sys
from collections import Counter

import lightgbm
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from colloc_tui import InputError
from colloc_tui.learning import training
from colloc_tui.learning.features import SCALES
from colloc_tui.learning.trees import effects, trees_of
from colloc_tui.study.learning import Learner
from colloc_tui.views.notes import CROSS_VALIDATED
from tests import made_up
from tests.corpora.helpers import conllu
from tests.scores.language import NODES, PARTNERS, language

SENTENCES, GOLD = language()
OPTIONS = {"context": "L1/R1", "threshold": 1, "gold_undirected": False, "learn": True}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("language") / "text.conllu"
    path.write_text(conllu(*SENTENCES))
    return path


@pytest.fixture(scope="module")
def learned(corpus):
    return colloc_tui.build(corpus, corpus.with_name("results"), gold=GOLD, **OPTIONS)


def scores(results, **options):
    listed = results.nbest("all", measure="learned", **options)
    return listed.select("node", "collocate", "score").sort("node", "collocate")


def ap50(results):
    """That of the model, and the best of the others."""
    figures = dict(results.report()["measure", "ap50"].rows())
    return figures.pop("learned"), max(figures.values())


def test_it_learns_what_counts_cannot_tell(learned):
    model, others = ap50(learned)
    assert model > 90 and others < 50
    assert CROSS_VALIDATED in learned.view("curves").notes
    assert CROSS_VALIDATED not in learned.view("list", measure="G2").notes
    grammar = {"Word order and distance", "Word classes", "Syntactic relations"}
    assert learned.report("model")["group"][0] in grammar
    assert learned.report("model")["share"].sum() == pytest.approx(100)


def test_plain_text_in_another_script_is_learned_from(tmp_path):
    greek = str.maketrans("abcdefghijklmn", "αβγδεζηθικλμνξ")
    text = "".join(" ".join(word[1] for word in each) + "\n" for each in SENTENCES)
    (tmp_path / "text.txt").write_text(text.translate(greek), "utf-8")
    gold = GOLD.select(pl.all().map_elements(lambda word: word.translate(greek), pl.String))
    model, others = ap50(colloc_tui.build(tmp_path / "text.txt", gold=gold, **OPTIONS))
    assert model > 1.5 * others


def test_a_table_is_learned_from_its_details_and_own_scores_but_not_its_remarks(corpus):
    table = colloc_tui.count(corpus, "L1/R1", nodes=NODES, details=True)
    labelled = table.join(GOLD.with_columns(tp=True), GOLD.columns, "left").fill_null(False)
    assert ap50(colloc_tui.build(labelled, learn=True, threshold=1))[0] > 90
    bare = labelled.select(*table.columns[:6], "tp")
    remarks = bare.with_columns(
        remark=pl.when("tp").then(pl.lit("good")).otherwise(pl.lit("bad one"))
    )
    assert ap50(colloc_tui.build(remarks, learn=True, threshold=1))[0] < 50
    hint = bare.select("node", "collocate", score=(pl.col("tp") - 0.5) * 0.1 + 0.5)
    hinted = colloc_tui.build(bare, learn=True, threshold=1, scores={"hint": hint})
    assert ap50(hinted)[0] > 90 and hinted.report("model")["group"][0] == "Your scores"


@pytest.mark.parametrize("node", [NODES[0], NODES[-1]])
def test_a_nodes_scores_owe_nothing_to_its_labels_or_its_reversed_pairs(corpus, monkeypatch, node):
    # So that false pairs are drawn, and only some pairs go through all trees, as in a large study.
    monkeypatch.setattr("colloc_tui.learning.examples.FALSE_DRAWN", 400)
    monkeypatch.setattr(training, "LEAST_REFINED", 50)
    rng = random.Random(node)
    own = [(node, word) for word in rng.sample(PARTNERS, 20)]
    reverse = [(other, node) for other in NODES if other != node]
    kept = GOLD.filter(pl.col("node") != node, pl.col("collocate") != node)
    changed = pl.concat([kept, pl.DataFrame(own + reverse, GOLD.columns, orient="row")])
    before, after = (scores(colloc_tui.build(corpus, gold=g, **OPTIONS)) for g in (GOLD, changed))
    assert_frame_equal(before.filter(node=node), after.filter(node=node), check_exact=True)
    assert not before.equals(after)


def test_random_labels_give_no_gain():
    words = [f"w{number}" for number in range(80)]
    table = made_up.table(1, NODES, words)
    gains = []
    for seed in range(3):
        labels = np.random.default_rng(seed).random(len(table)) < 0.15
        results = colloc_tui.build(table.with_columns(tp=labels), learn=True, threshold=1)
        gains.append(ap50(results)[0] - 100 * labels.mean())
    assert abs(np.mean(gains)) < 2.5


def test_the_scores_do_not_depend_on_the_cores_or_on_how_the_text_is_cut(
    corpus, learned, run, tmp_path, monkeypatch
):
    GOLD.write_csv(tmp_path / "gold.csv")
    flags = ["--gold=gold.csv", "--gold-directed", "--context=L1/R1", "--threshold=1", "--learn"]
    for jobs in (1, 2):
        run("build", corpus, *flags, "--fresh", f"--jobs={jobs}", "-o", jobs)
        assert scores(colloc_tui.open_results(tmp_path / str(jobs))).equals(scores(learned))
    monkeypatch.setattr("colloc_tui.counting.reading.even_shard_bytes", lambda *_: 9000)
    monkeypatch.setattr("colloc_tui.learning.tally._MOST_ROWS_WAITING", 500)
    cut = colloc_tui.build(corpus, gold=GOLD, fresh=True, **OPTIONS)
    assert scores(cut).equals(scores(learned))


def test_a_pair_has_one_score_in_every_context_and_one_for_each_gold(corpus):
    golds = {"gold": GOLD, "fewer": GOLD.filter(pl.col("collocate") > "cc")}
    options = OPTIONS | {"context": ["L1/R1", "syntactic"], "formulas": {"twice": "learned * 2"}}
    results = colloc_tui.build(corpus, gold=golds, **options)
    near, linked = (scores(results, context=each) for each in options["context"])
    shared = near.join(linked, GOLD.columns)
    assert len(shared) > 500 and shared["score"].equals(shared["score_right"])
    assert not scores(results, gold="fewer", context="L1/R1").equals(near)
    figures = results.report(measure=["learned", "twice"]).group_by("gold", "context").agg("ap50")
    assert figures["ap50"].list.unique().list.len().to_list() == [1] * 4


def test_it_learns_from_judgements(corpus, learned, tmp_path, call):
    judged = learned.nbest("all").sample(600, seed=0).select("node", "collocate", "tp")
    judged.with_columns(queue=pl.lit("sample")).write_csv(tmp_path / "j.tsv", separator="\t")
    listed = call(
        "nbest", corpus, "--judgements=j.tsv", "--learn", "--measure=learned", "--context=L1/R1"
    )
    best = pl.read_csv(listed.stdout.encode(), separator="\t").join(GOLD, GOLD.columns)
    assert len(best) > 70


def test_with_too_little_it_says_so_and_adds_nothing(corpus):
    results = colloc_tui.build(corpus, gold=GOLD.head(30), **OPTIONS)
    assert "learned" not in results.values("measure")
    assert "needs 10 nodes with a true candidate" in results.notes[0]
    with pytest.raises(InputError, match="There are 6, 30 and"):
        results.report("model")
    with pytest.raises(InputError, match="nothing to learn from"):
        colloc_tui.build(corpus, learn=True)


def test_without_the_library_only_the_demo_goes_on(corpus, learned, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(InputError, match="pip install lightgbm"):
        colloc_tui.build(corpus, gold=GOLD, **OPTIONS)
    assert colloc_tui.open_results(learned.path).report("why", measure="learned").height


def test_a_second_build_trains_nothing_and_mends_what_is_damaged(corpus, tmp_path, monkeypatch):
    first = scores(colloc_tui.build(corpus, tmp_path / "r", gold=GOLD, **OPTIONS))
    next(tmp_path.glob("r/data/*.scores.parquet")).write_bytes(b"PAR1")
    assert scores(colloc_tui.build(corpus, tmp_path / "r", gold=GOLD, **OPTIONS)).equals(first)
    monkeypatch.setattr(training, "train", None)
    again = colloc_tui.build(corpus, tmp_path / "r", gold=GOLD, **OPTIONS | {"threshold": [1, 2]})
    assert scores(again).equals(first)


def test_the_features_are_those_of_a_naive_count(corpus, monkeypatch):
    learners, add_scores = [], Learner.add_scores
    monkeypatch.setattr(Learner, "add_scores", lambda own: learners.append(own) or add_scores(own))
    colloc_tui.build(corpus, gold=GOLD, **OPTIONS)
    close, first, inflected, modifies, tokens = (Counter() for _ in range(5))
    for sentence in SENTENCES:
        tokens.update(word[1] for word in sentence)
        for at, (form, node, *_) in enumerate(sentence):
            for other, (_, word, _, head, relation) in enumerate(sentence):
                first[node, word] += other == at - 1
                modifies[node, word] += (head, relation) == (at + 1, "amod")
                close[node, word] += 0 < abs(other - at) <= 2
                inflected[node, word] += 0 < abs(other - at) <= 2 and form != node
    pairs, columns = learners[0]._known.pairs, learners[0]._features.columns
    listed = list(
        zip(*(pairs.words.gather(s) for s in (pairs.nodes, pairs.collocates)), strict=True)
    )
    expected = {
        "times within 2 words": [close[pair] for pair in listed],
        "times right before the node": [first[pair] for pair in listed],
        "the node is inflected": [inflected[pair] / close[pair] for pair in listed],
        "the collocate's frequency": [tokens[word] for _, word in listed],
    }
    found = {feature.name: (SCALES[feature.scale], column) for feature, column in columns.items()}
    for name, values in expected.items():
        scale, column = found[name]
        assert np.array_equal(column, scale.encode([value or np.nan for value in values])), name
    assert np.array_equal(found["joined by amod"][1] > 0, [modifies[pair] > 0 for pair in listed])


def test_the_effects_of_the_stored_trees_add_up_to_the_librarys_scores():
    rng = np.random.default_rng(0)
    features = rng.integers(0, 256, (2000, 6)).astype(np.uint8) * (rng.random((2000, 6)) < 0.7)
    labels = rng.random(2000) < features[:, 2] / 300
    booster = lightgbm.train(
        training.PARAMETERS, lightgbm.Dataset(features.astype("f4"), labels), 40
    )
    start, added = effects(trees_of(booster.dump_model()), features, np.ones(2000, bool))
    expected = booster.predict(features.astype("f4"), raw_score=True)
    np.testing.assert_allclose(start + added.sum(axis=1), expected, atol=1e-9)
    assert abs(added).mean(axis=0).argmax() == 2


def test_why_a_pair_ranks_where_it_does(learned, tmp_path):
    size = learned.report()["candidates"][0]
    best, worst = (learned.report("why", measure="learned", start=row) for row in (1, size))
    assert best["factor"].product() > 10 and worst["factor"].product() < 1
    assert best["because"][0] in "\n".join(learned.view("pair", measure="learned").notes)
    assert "What learned relies on" in learned.plot("model")
    learned.export(tmp_path / "why.md", "why", measure="learned")
    assert "×" in (tmp_path / "why.md").read_text("utf-8")


def test_suggestions_for_words_that_the_gold_standard_lacks(corpus, tmp_path, call):
    new = [NODES[20], NODES[15]]
    GOLD.filter(~pl.col("node").is_in(new)).write_csv(tmp_path / "gold.csv")
    (tmp_path / "new.txt").write_text(f"{new[0].upper()}\n{NODES[1]}\nunheard\n{new[1]}\n")
    (tmp_path / "s.toml").write_text(
        f'contexts = ["L1/R1"]\n[gold]\nmine = {{ file = "gold.csv", undirected = false }}\n'
        f'[corpus.a]\nfiles = "{corpus}"\n'
    )
    done = call("suggest", "s.toml", "--gold=mine", "--nodes=new.txt", "-n5")
    listed = pl.read_csv(done.stdout.encode(), separator="\t")
    assert listed.columns == ["node", "rank", "collocate", "score", "f"]
    assert listed["node"].to_list() == [new[0]] * 5 + [new[1]] * 5
    assert len(listed.join(GOLD, GOLD.columns)) == 10
    assert f"already: {NODES[1]}" in done.stderr and "1 word: unheard" in done.stderr
    assert_frame_equal(colloc_tui.suggest("s.toml", new, n=5), listed)
    assert (
        "has all these words"
        in call("suggest", "s.toml", "--nodes=gold.csv", "--list-column=node", status=2).stderr
    )


def test_a_fresh_build_keeps_no_figure_of_a_model_that_came_out_otherwise(
    corpus, tmp_path, monkeypatch
):
    """As after an update of LightGBM, which no key knows of."""

    def report(folder):
        options = {"gold": GOLD, "measure": "f", "fresh": True, **OPTIONS}
        return colloc_tui.build(corpus, tmp_path / folder, **options).report()

    before = report("results")
    monkeypatch.setitem(training.PARAMETERS, "min_data_in_leaf", 10**6)
    again = report("results")
    assert_frame_equal(again, report("other"))
    assert not again.equals(before)
