import math
import random

import numpy as np
import polars as pl
import pytest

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
