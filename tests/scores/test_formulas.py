import math
import random

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import rankdata

import colloc_tui
from colloc_tui import InputError
from tests import made_up

TABLE = made_up.table()


def scores_of(text):
    return colloc_tui.score(TABLE.head(20), [], formulas={"mine": text})["mine"]


def test_a_formula_and_a_function_give_the_results_of_t(tmp_path):
    own = {
        "my_t": "(O11 - E11) / sqrt(O11)",
        "called": lambda c: (c.O11 - c.E11) / np.sqrt(c.O11),
    }
    colloc_tui.build(TABLE, tmp_path / "r", gold=made_up.gold(TABLE), formulas=own)
    results = colloc_tui.open_results(tmp_path / "r")
    for name in own:
        for view in ("settings", "list", "nodes", "missed"):
            mine, builtin = (results.report(view, measure=m, n=50) for m in (name, "t"))
            assert mine.drop("measure", strict=False).equals(builtin.drop("measure", strict=False))
        assert results.report("correlation", measure=["t", name])[name].min() == pytest.approx(1)


def test_a_changed_function_is_evaluated_again(tmp_path):
    for sign in (1, -1):
        own = {"mine": lambda c, sign=sign: sign * c.O11}
        best = colloc_tui.build(TABLE, tmp_path / "r", formulas=own).nbest(1, measure="mine")
        assert best["score"][0] == (sign * TABLE["f"]).max()


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("log2(O11^2 / E11)", "MI2"),
        ("log2(O² / E)", "MI2"),
        ("2·f / (f1 + f2)", "Dice"),
        ("min(o11 / r1, o11 / c1)", "MS"),
        ("ifelse(O11 >= 0, O11 / R1 − O21 / R2, -1)", "DP21"),
    ],
)
def test_notation(text, same):
    expected = colloc_tui.score(TABLE.head(20), same)[same]
    np.testing.assert_allclose(scores_of(text), expected, rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize(
    "text",
    [
        "O11.__class__",
        "__import__('os')",
        "open('file')",
        "(lambda: 1)()",
        "[O11 for O11 in N]",
        "O11[0]",
        "'text'",
        "sqrt(O11, out=N)",
        "sqrt(O11, N)",
        "sqrt(*O11)",
        "import os",
        "(x := 1)",
        "1 << 2",
        "",
        "O11\0",
        "9" * 400,
        "-" * 1500 + "1",
        "(" * 500 + "1" + ")" * 500,
        "1+" * 5000 + "1",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_anything_but_arithmetic_is_refused(text):
    with pytest.raises(InputError, match="Formula mine"):
        scores_of(text)


def test_a_huge_power_is_just_infinite():
    assert scores_of("9**9**9**9").to_list() == [math.inf] * 20


def test_a_typo_is_pointed_at():
    with pytest.raises(InputError) as caught:
        scores_of("log2(O11 / E111)")
    assert "Did you mean E11?" in str(caught.value)
    assert str(caught.value).splitlines()[1:] == ["  log2(O11 / E111)", "             ^^^^"]


def test_a_formula_cannot_take_a_built_in_name(tmp_path):
    with pytest.raises(InputError, match="called mi already"):
        colloc_tui.build(TABLE, tmp_path / "r", formulas={"mi": "O11"})


def test_any_text_gives_scores_or_our_error():
    rng, parts = random.Random(0), "O11 N ( ) , + - ** / log2 min 1 1e999 . < é _ 0x1 1j".split()
    outcomes = set()
    for _ in range(150):
        try:
            outcomes.add(scores_of(" ".join(rng.choices(parts, k=rng.randint(1, 4)))).dtype)
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {pl.Float64, InputError}


def test_a_formula_names_measures_by_their_scores():
    both = colloc_tui.score(TABLE.head(20), ["G2", "MI", "X2"])
    expected = both["G2"] * both["MI"] + both["X2"]
    for text in ("G2 * MI + X2", "ll * mi + X²", 'G² * "MI" + x2'):
        np.testing.assert_allclose(scores_of(text), expected, rtol=1e-12)


def test_a_sign_that_has_two_readings_is_refused():
    with pytest.raises(InputError, match=r"MI2 for the measure, or MI\^2 for the power"):
        scores_of("MI² + 1")


def test_ranks_are_those_of_scipy():
    table = TABLE.with_columns(p=1 / pl.col("f"), **{"my score": pl.col("f2") % 7})
    formulas = {
        "a": "rank(t)",
        "b": "node_rank(f * 2)",
        "c": "rank(p)",
        "d": 'a + rank("my score")',
    }
    scored = colloc_tui.score(table, "t", formulas=formulas)
    assert scored["a"].to_list() == rankdata(-scored["t"]).tolist()
    assert scored["c"].to_list() == rankdata(table["p"]).tolist()
    assert scored["d"].to_list() == (scored["a"] + rankdata(-table["my score"])).to_list()
    for _, own in scored.group_by("node"):
        assert own["b"].to_list() == rankdata(-own["f"]).tolist()


def test_a_formula_on_open_results_gives_what_a_build_with_it_does(tmp_path, monkeypatch):
    monkeypatch.setattr("colloc_tui.study.table_task.LEAST_ROWS_FOR_HEAD", 0)
    gold = made_up.gold(TABLE).filter(pl.col("node") < "s")
    formulas = {"mine": "G2 * logDice", "fused": "-rank(mine) - node_rank(MI)"}
    plain, built = (
        colloc_tui.build(TABLE, tmp_path / name, gold=gold, gold_scope="nodes", formulas=own)
        for name, own in (("plain", {}), ("built", formulas))
    )
    for view in ("settings", "list", "nodes", "missed", "false-positives", "curves"):
        for threshold in (1, 5):
            options = {"measure": "fused", "threshold": threshold, "n": 10}
            assert_frame_equal(
                plain.report(view, formulas=formulas, **options), built.report(view, **options)
            )
    # Ranks are among the candidates that the gold standard speaks for.
    alone = colloc_tui.score(TABLE.filter(pl.col("node") < "s"), [], formulas=formulas)
    assert built.nbest("all", measure="fused")["score"].equals(alone["fused"].sort(descending=True))
    turned = plain.nbest(1, measure="mine", formulas={"mine": "-f"})
    assert turned["score"][0] == -1 and "mine" not in plain.values("measure")


def test_docs_brings_the_details_that_it_needs(tmp_path, call):
    for name, text in {"a": "strong tea\nstrong tea\nhot tea\n", "b": "hot tea\n"}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    flags = ["--context=L1/R1", "--formula=spread=docs / f"]
    listed = call("nbest", "a.txt", "b.txt", *flags, "--measure=spread", "--filter=node:tea|hot")
    assert listed.stdout.splitlines()[1].split("\t")[1:4] == ["hot", "tea", "1.0"]
    counted = pl.read_csv(call("count", "a.txt", "b.txt", *flags).stdout.encode(), separator="\t")
    assert counted.filter(node="strong")["spread"].to_list() == [0.5]
    call("build", "a.txt", "-o", "plain")
    assert "Count with --details" in call("report", "plain", *flags, status=2).stderr


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("G2 * 2", "NAME=FORMULA"),
        ("ifelse(f >= 2, 1, 0)", "NAME=FORMULA"),
        ("mine=G3", "Did you mean G2"),
        ("mine=mine + 1", "unknown name mine"),
        ("mine=rank(G2, t)", "takes 1 argument"),
        ("t=G2", "called t already"),
    ],
)
def test_a_bad_flag_is_refused_on_results_and_before_a_build(study, call, flag, message):
    for target in (study.path, study.path.parent / "study.toml"):
        assert message in call("report", target, "--formula", flag, status=2).stderr


def test_formulas_cannot_name_each_other_without_end():
    formulas = {"m0": "f"} | {f"m{n + 1}": f"m{n} + m{n}" for n in range(40)}
    with pytest.raises(InputError, match="too long"):
        colloc_tui.score(TABLE, [], formulas=formulas)


def test_a_function_sees_the_words():
    own = {"letters": lambda c: [len(a + b) for a, b in zip(c.node, c.collocate, strict=True)]}
    scored = colloc_tui.score(TABLE, [], formulas=own)
    assert (
        scored["letters"].to_list()
        == (TABLE["node"] + TABLE["collocate"]).str.len_chars().to_list()
    )
