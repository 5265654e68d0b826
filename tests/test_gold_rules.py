"""What a gold standard's labels, scope and G are. Figures are AP50 for G² at f ≥ 1."""

import random

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import chi2

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cli.targets import sample_study
from colloc_tui.questions import Question
from tests import made_up, naive

SAMPLE = sample_study().parent
JOINT = SAMPLE / "tables/joint-l2r2.parquet"
WORDNET = pl.read_csv(SAMPLE / "wordnet.tsv", separator="\t", quote_char=None)
EVERY_FIFTH = WORDNET["node"].unique().sort().gather_every(5)
PAIR = ["node", "collocate"]


def build(source, measure="G2", threshold=1, **options):
    return colloc_tui.build(source, measure=measure, threshold=threshold, **options)


def row(results, **selection):
    return results.report(**selection).row(0, named=True)


def ap50(source, **options):
    return pytest.approx(row(build(source, **options))["ap50"], abs=5e-4)


def reasons(results, **options):
    return dict(results.report("reasons", **options)["reason", "pairs"].rows())


@pytest.fixture(scope="module")
def pp_verb(reference):
    """Krenn's pairs with their counts and `true`, best first by G²."""
    table = pl.read_csv(reference / "krenn_pp_verb.ds", separator="\t", quote_char=None)
    table = table.select("f", "f1", "f2", "N", node="l1", collocate="l2", true=pl.col("b.TP") == 1)
    return table.with_columns(colloc_tui.score(table, "G2")["G2"]).sort("G2", descending=True)


def counts(pp_verb, **columns):
    return pp_verb.select(*PAIR, "f", "f1", "f2", "N", **columns)


def test_a_dictionary_speaks_for_its_own_nodes():
    found = row(build(JOINT, gold=WORDNET))
    assert (found["ap50"], found["candidates"]) == (pytest.approx(22.117, abs=5e-4), 115_373)
    assert ap50(JOINT, gold=WORDNET, gold_scope="table") == 21.653


def test_one_false_row_does_not_make_a_sample():
    false = pl.DataFrame({"node": ["act"], "collocate": ["say"], "tp": [False]})
    gold = pl.concat([WORDNET.with_columns(tp=True), false])
    results = build(JOINT, gold=gold)
    assert row(results)["ap50"] is None
    assert any("--gold-complete" in note for note in results.view("curves").notes)
    assert ap50(JOINT, gold=gold, gold_complete=True) == 22.117


def test_labels_on_the_best_give_precision_there_and_nothing_else(pp_verb):
    in_a_column = build(
        counts(pp_verb, tp=pl.when(pl.int_range(pl.len()) < 500).then("true")), "G2,f"
    )
    in_a_file = build(counts(pp_verb), "G2,f", gold=pp_verb.select(*PAIR, tp="true").head(500))
    for results in (in_a_column, in_a_file):
        figures = results.report(n=500)["candidates", "ap50", "p@500"].rows()
        assert figures == [(5102, None, pytest.approx(30.4)), (5102, None, None)]


def test_ticks_with_blanks(pp_verb):
    table = counts(pp_verb, tp=pl.when("true").then(1))
    with pytest.raises(Question, match="--gold-column label=tp --gold-complete"):
        build(table)
    assert ap50(table, gold_complete=True) == 34.294
    assert row(build(table, gold_complete=False))["ap50"] is None


@pytest.mark.parametrize(
    ("true", "false", "key"),
    [
        ("collocation", "free", "collocation"),
        (1, 2, 1),
        (1, -1, "1"),
        (4, 2, ">=3"),
        (1, 2.5, "<2"),
    ],
)
def test_labels_in_other_words(pp_verb, true, false, key):
    label = pl.when("true").then(pl.lit(true)).otherwise(pl.lit(false))
    routes = [
        (counts(pp_verb), pp_verb.select(*PAIR, label=label)),
        (counts(pp_verb, tp=label), None),
    ]
    for table, gold in routes:
        with pytest.raises(Question, match="--gold-true"):
            build(table, gold=gold)
        assert ap50(table, gold=gold, gold_true=key) == 34.294


def test_a_misspelt_label_is_refused():
    gold = pl.DataFrame({"node": "tea", "collocate": ["hot", "old"], "label": ["idiom", "free"]})
    with pytest.raises(InputError, match=r"no row has the label 'idoim'.*'free', 'idiom'"):
        build(made_up.table(), gold=gold, gold_true="idoim")


def test_a_gold_for_a_few_of_the_nodes():
    few = WORDNET.filter(pl.col("node").is_in(EVERY_FIFTH.implode()))
    with pytest.raises(Question, match=r"(?s)--gold-scope nodes.*--gold-scope table"):
        build(JOINT, gold=few)
    assert ap50(JOINT, gold=few, gold_scope="nodes") == 23.433
    listed = build(JOINT, gold=WORDNET, nodes=EVERY_FIFTH)
    assert row(listed)["ap50"] == pytest.approx(23.433, abs=5e-4)
    assert sum(reasons(listed).values()) == 567


def test_the_true_pairs_of_a_table_as_a_file(pp_verb):
    table, gold = counts(pp_verb), pp_verb.filter("true").select(PAIR)
    with pytest.raises(Question, match="scope"):
        build(table, gold=gold)
    assert ap50(table, gold=gold, gold_scope="table") == 34.294
    assert ap50(table, gold=gold, gold_scope="nodes") == 87.494


@pytest.mark.parametrize("seed", range(6))
def test_a_corpus_and_its_own_counts_give_equal_figures(tmp_path, seed):
    draw, corpus, table = random.Random(seed), tmp_path / "text.txt", tmp_path / "counts.tsv"
    corpus.write_text(made_up.text(seed, sentences=draw.randint(50, 300)))
    context = draw.choice(["L1/R1", "L0/R2", "L3/R1", "sentence"])
    gold = made_up.gold(made_up.table(seed, draw.sample(made_up.NODES, 5)), seed)
    gold = gold.filter(pl.col("node") != pl.col("collocate"))
    options = {
        "gold_scope": draw.choice(["nodes", "table"]),
        "gold_undirected": draw.random() < 0.3,
        "gold_attested": draw.random() < 0.3,
        "nodes": draw.choice([None, made_up.NODES[:12]]),
    }
    # In a span, logDice needs the node's frequency, which is one of the details.
    made_up.write_tsv(colloc_tui.count(corpus, context, details=context != "sentence"), table)
    direct, through = (
        build(source, "all", [1, 2], gold=gold, context=context, **options)
        for source in (corpus, table)
    )
    for view, more in (("settings", {"n": [5, 40]}), ("nodes", {}), ("reasons", {}), ("list", {})):
        tables = [
            each.report(view, **more).drop("corpus", "phrase", "docs", "node_f", strict=False)
            for each in (direct, through)
        ]
        assert_frame_equal(*tables)


def test_a_label_column_has_one_g(tmp_path):
    for corpus in ("joint", "gutenberg"):
        table = pl.read_parquet(SAMPLE / f"tables/{corpus}-l1r1.parquet")
        table = table.join(WORDNET.with_columns(wordnet=True), PAIR, "left").fill_null(False)
        table.write_parquet(tmp_path / f"{corpus}.parquet")
    study = tmp_path / "study.toml"
    study.write_text(
        "".join(f'[corpus.{c}.tables]\nx = "{c}.parquet"\n' for c in ("joint", "gutenberg"))
    )
    results = build(study)
    assert row(results, corpus="gutenberg")["coverage"] == pytest.approx(21.509, abs=5e-4)
    assert row(results, corpus="joint")["coverage"] == 100
    assert sum(reasons(results, corpus="gutenberg").values()) == 1683


def test_phrases_that_have_the_node_second():
    turned = pl.int_range(pl.len()) % 2 == 0
    phrase = (
        pl.when(turned).then(pl.format("{} {}", *PAIR[::-1])).otherwise(pl.format("{} {}", *PAIR))
    )
    gold = WORDNET.select(phrase=phrase)
    with pytest.raises(Question, match="--gold-undirected"):
        build(JOINT, gold=gold)
    assert 20 < row(build(JOINT, gold=gold, gold_undirected=True))["ap50"] < 23
    swapped = WORDNET.select(node="collocate", collocate="node")
    with pytest.raises(Question, match="--gold-reversed --gold-directed"):
        build(JOINT, gold=swapped)
    assert ap50(JOINT, gold=swapped, gold_reversed=True) == 22.117


def test_undirected_pairs_are_one_candidate_and_found_once():
    rows = [
        ("tea", "hot", 2),
        ("hot", "tea", 7),
        ("tea", "old", 4),
        ("old", "tea", 4),
        ("tea", "wet", 1),
    ]
    table = pl.DataFrame(rows, [*PAIR, "f"], orient="row")
    gold = pl.DataFrame({"node": ["tea", "tea"], "collocate": ["hot", "iced"]})
    results = build(table, "f", gold=pl.concat([gold, gold]), gold_undirected=True)
    expected = [("hot", "tea", True), ("tea", "old", False), ("tea", "wet", False)]
    assert results.nbest()["node", "collocate", "tp"].rows() == expected
    assert (row(results)["candidates"], row(results)["coverage"]) == (3, 50)
    assert results.report("missed")["collocate"].to_list() == ["iced"]
    labelled = table.with_columns(tp=pl.Series([True, False, False, False, False]))
    assert build(labelled, "f", gold_undirected=True).nbest()["tp"].to_list() == [
        True,
        False,
        False,
    ]


def test_attested_and_impossible_pairs_leave_g():
    table = made_up.table()
    gold = made_up.gold(table, unseen=[("tea", "iced"), ("tea", "earl grey")])
    assert sum(reasons(build(table, gold=gold)).values()) == gold.height - 1
    attested = build(table, gold=gold, gold_attested=True)
    assert row(attested)["coverage"] == 100
    assert "its figures leave out 1 pair that no table has" in " ".join(attested.notes)
    spaced = table.with_columns(pl.col("collocate").replace("strong", "earl grey"))
    assert sum(reasons(build(spaced, gold=gold)).values()) == gold.height


@pytest.fixture
def tagged(tmp_path):
    """Each verb has a particle, a noun of its own and a noun that all share."""
    path = tmp_path / "verbs.vrt"
    objects = ["up\tADP", "{}_noun\tNOUN", "thing\tNOUN"]
    sentences = [f"v{n}\tVERB\n{each.format(n)}" for n in range(30) for each in objects]
    path.write_text(
        "".join(f"<s>\n{each}\n</s>\n" for each in [*sentences, "in\tADP\nthing\tNOUN"])
    )
    return {"source": path, "columns": "word,pos", "context": "L0/R1"}


def verbs_with(particles):
    pairs = [(f"v{n}", "up" if n < particles else f"{n}_noun") for n in range(30)]
    return pl.DataFrame([*pairs, ("in", "thing")], PAIR, orient="row")


def test_no_default_filter_makes_a_gold_look_worse(tagged):
    results = build(**tagged, gold={"many": verbs_with(10), "few": verbs_with(1)})
    assert row(results, gold="many")["coverage"] == 100
    assert row(results, gold="many") == row(
        build(**tagged, gold={"many": verbs_with(10)}, all_words=True)
    )
    assert row(results, gold="few") == row(build(**tagged, gold={"few": verbs_with(1)}))
    assert (row(results, gold="few")["candidates"], row(results, gold="many")["candidates"]) == (
        61,
        91,
    )
    assert results.report("missed", gold="few")["collocate", "reason"].rows() == [
        ("up", "filtered out")
    ]
    assert "over all words" in results.view("curves", gold="many").notes[-1]
    assert row(build(**tagged, gold=verbs_with(0), gold_scope="table"))["coverage"] == 100


def test_a_build_with_no_candidate_says_why(tagged):
    gold = pl.DataFrame({"phrase": ["Tee stark", "sehr starker Tee"]})
    with pytest.raises(InputError, match=r"(?s)no candidate at all.*nodes are tee.*1 entry that"):
        build(**tagged, gold=gold)


DICTIONARY = """\
relation\tentry\tpart\tpartner
more\tlaugh\tV\tloudly
more\tfog\tN\tthick
more\tfog\tN\tdense
more\tfrost\tN\thard
verb\tbath\tN\ttake
verb\tfog\tN\tlift
"""


def test_a_dictionary_with_categories(tmp_path):
    (tmp_path / "d.tsv").write_text(DICTIONARY)
    (tmp_path / "a.txt").write_text("thick fog lift\nlaugh loudly\n")
    options = {"source": tmp_path / "a.txt", "gold": tmp_path / "d.tsv", "context": "L1/R1"}
    with pytest.raises(Question, match="--gold-column"):
        build(**options)
    options["gold_columns"] = {"node": "entry", "collocate": "partner"}
    split = build(**options, gold_split="relation")
    sizes = {name: sum(reasons(split, gold=name).values()) for name in split.values("gold")}
    assert sizes == {"d": 6, "d (more)": 4, "d (verb)": 2}
    assert split.nbest(gold="d (verb)")["collocate", "tp"].rows() == [
        ("lift", True),
        ("thick", False),
    ]
    assert sum(reasons(build(**options, gold_where=["part=n", "relation=more"])).values()) == 3


def test_judges_decide_by_majority_and_a_tie_is_unjudged():
    votes = {"a": [1, 1, 0, 1, None], "b": [1, 0, 0, 0, None], "c": [0, 1, 1, None, 1]}
    table = pl.DataFrame({"node": "n", "collocate": list("vwxyz"), "f": [5, 4, 3, 2, 1], **votes})
    judges = {"label": ["a", "b", "c"]}
    in_columns = build(table, "f", gold_columns=judges)
    in_a_file = build(table[:, :3], "f", gold=table.drop("f"), gold_columns=judges)
    assert in_columns.values("gold") == ["judges"]
    for results in (in_columns, in_a_file):
        assert results.nbest()["tp"].to_list() == [True, True, False, None, True]


def test_the_keys_serve_label_columns(tmp_path):
    table = made_up.table().with_row_index("at")
    at = pl.col("at")
    table = table.with_columns(
        grade=at * 7 % 5, pos=pl.format("p{}", at % 2), kind=pl.format("k{}", at % 3)
    ).drop("at")
    made_up.write_tsv(table, tmp_path / "t.tsv")
    (tmp_path / "s.toml").write_text(
        '[gold]\ngood = { column = "grade", true = ">=3", where = "pos=p1", split = "kind" }\n'
        '[corpus.c.tables]\nx = "t.tsv"\n'
    )
    results = build(tmp_path / "s.toml", "f")
    rows = table.filter(pos="p1")
    for name, true in (
        ("good", rows["grade"] >= 3),
        ("good (k2)", (rows["grade"] >= 3) & (rows["kind"] == "k2")),
    ):
        found = row(results, gold=name)
        assert found["candidates"] == rows.height == results.nbest("all", gold=name).height
        assert found["ap50"] == pytest.approx(naive.ap50(rows["f"], true.to_list(), true.sum()))


def test_p_values_and_positions_rank_lowest_first(pp_verb):
    tail = chi2.sf(pp_verb["G2"].abs().to_numpy(), 1) / 2
    p = pl.when(pl.col("G2") > 0).then(pl.Series(tail)).otherwise(1 - pl.Series(tail))
    place = pl.int_range(pl.len()) + 1
    table = counts(pp_verb, tp="true", p_value=p, position=place)
    assert row(build(table, "position"))["ap50"] == pytest.approx(34.3, abs=0.05)
    assert build(table, "p_value").nbest(1)["score"][0] == tail.min()
    assert row(build(table, "p_value"))["ap50"] > 30
    unknown = counts(pp_verb, tp="true", Platz=place)
    with pytest.raises(Question, match=r"(?s)--ascending Platz.*--descending Platz"):
        build(unknown, "Platz")
    assert ap50(unknown, measure="Platz", ascending="Platz") == 34.294
    assert row(build(unknown, "Platz", descending="Platz"))["ap50"] < 5


def test_a_score_with_gaps_gives_figures_only_where_it_has_none():
    table = pl.read_parquet(JOINT)
    noise = pl.Series(np.random.default_rng(0).random(table.height))
    table = table.with_columns(mine=pl.when(pl.col("f") >= 5).then(noise))
    results = build(table, "mine,G2", [1, 5], gold=WORDNET)
    figures = results.report(n=100, measure="mine")["ap50", "p@100", "coverage"].rows()
    assert figures[0][:2] == (None, None) and None not in (*figures[1], figures[0][2])
    shown = results.view("curves", measure="mine", threshold=1)
    assert not len(shown.chart.series[0].x)
    assert any("mine has no figures at f ≥ 1" in note for note in shown.notes)
    assert not any("no figures" in note for note in results.view("curves", threshold=5).notes)
    assert results.significance(measure="mine,G2", threshold=1)["p_ap50", "p_precision"].row(0) == (
        None,
        None,
    )
    for view in ("nodes", "missed", "bands"):
        with pytest.raises(InputError, match="--missing last"):
            results.report(view, measure="mine", threshold=1)
    assert row(build(table, "mine", gold=WORDNET, missing="last"))["ap50"] > figures[1][0]


def test_a_table_that_starts_above_the_threshold_says_so():
    results = build(pl.read_parquet(JOINT).filter(pl.col("f") >= 5), threshold=[1, 5], gold=WORDNET)
    assert results.report()["table_starts_at"].to_list() == [5, None]
    curves = results.view("curves", threshold=1)
    assert "f ≥ 1 (starts at 5)" in curves.setting and "starts at f = 5" in curves.notes[-1]
    tally = reasons(results)
    assert tally["not in the table"] > 795 and tally["collocate never seen"] == 0


def test_the_macro_average_runs_over_all_nodes(sample):
    setting = {"gold": "wordnet", "corpus": "gutenberg", "context": "L1/R1", "measure": "G2"}
    averages = [sample.report("nodes", threshold=t, **setting)["p@10"][0] for t in (1, 5)]
    assert averages == pytest.approx([6.574, 4.167], abs=5e-4)


def test_check_and_inputs_account_for_every_line(tmp_path):
    lines = [
        "Secret title",
        "node,collocate,note",
        "tea,strong,",
        "",
        "# a remark",
        "tea,,",
        "tea,hot,",
    ]
    (tmp_path / "g.csv").write_text("\n".join(lines))
    options = {"gold": tmp_path / "g.csv", "gold_scope": "nodes"}
    checked = colloc_tui.check(made_up.table(), **options).filter(input="gold g")
    assert checked.filter(item="set aside")["detail"].str.extract(r"(.*?):").to_list() == [
        "1 line at the top", "1 line (4)", "1 line (5)", "1 line (6)",
    ]  # fmt: skip
    assert ("column 3", "note: not used") in checked["item", "detail"].rows()
    assert "Secret title" in checked["detail"].str.join().item()
    results = colloc_tui.build(made_up.table(), tmp_path / "r", **options)
    stored = results.report("inputs").filter(input="gold g")
    assert stored["item"].equals(checked.filter(pl.col("item") != "note")["item"])
    assert "Secret" not in (tmp_path / "r/colloc-results.json").read_text()


def test_log_ratio_reads_either_zero_as_a_half():
    rows = [("a", "b", 0, 1000, 50, 100_000), ("a", "c", 50, 1000, 50, 100_000)]
    table = pl.DataFrame(rows, [*PAIR, "f", "f1", "f2", "N"], orient="row")
    scores = colloc_tui.score(table, "log_ratio")["log_ratio"].to_list()
    assert scores == pytest.approx([-0.0145, 13.2732], abs=5e-5)
