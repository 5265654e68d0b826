import math
import random

import mpmath
import numpy as np
import polars as pl
import pytest
from scipy import stats

import colloc_tui
from colloc_tui.measures.registry import ALL, PAPER, find_built_in
from tests import made_up, naive

LN10, LOG2_10 = math.log(10), math.log2(10)


def score(*signatures, measure="all"):
    rows = [("a", f"w{number}", *counts) for number, counts in enumerate(signatures)]
    frame = pl.DataFrame(rows, ["node", "collocate", "f", "f1", "f2", "N"], orient="row")
    return colloc_tui.score(frame, measure)


def random_signatures(seed, count, largest_n):
    rng = random.Random(seed)
    for _ in range(count):
        cells = [int(math.exp(rng.uniform(0, math.log(largest_n / 40)))) for _ in range(3)]
        O11, O12, O21 = sorted(cells) if rng.random() < 0.7 else cells
        yield O11, O11 + O12, O11 + O21, O11 + O12 + O21 + rng.randint(1, largest_n)


def test_the_sets_are_the_papers_twenty_and_ten_more():
    names = "G2 X2 t z f MI MI2 MI3 MI4 MIconf Dice Jaccard MS odds odds_disc rel_risk DP21 DP12"
    assert [measure.name for measure in PAPER] == [*names.split(), "DPmin", "DPmax"]
    assert len(ALL) == 30
    assert all(measure.description and measure.reference for measure in ALL)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("log-likelihood", "G2"),
        ("T-Score", "t"),
        ("PMI", "MI"),
        ("chi-squared", "X2"),
        ("g²", "G2"),
    ],
)
def test_usual_spellings(spelling, name):
    assert find_built_in(spelling).name == name


def test_a_worked_example():
    expected = {
        "G2": 6.611018, "X2": 5.490196, "t": 1.299038, "z": 2.020726, "MI": 2, "MI2": 3.584963,
        "MI3": 5.169925, "MI4": 6.754888, "MIconf": -4.245609, "Dice": 0.5454545, "Jaccard": 0.375,
        "MS": 0.5, "odds": 2.772589, "odds_disc": 2.564949, "rel_risk": 2.140066,
        "DP21": 0.5142857, "DP12": 0.4411765, "Fisher": 1.748711,
    }  # fmt: skip
    row = score((3, 5, 6, 40)).row(0, named=True)
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("signature", "G2", "fisher"),
    [
        ((50, 2000, 10000, 4 * 10**9), 822.5547044, 179.858156),
        ((500, 2 * 10**7, 10**4, 10**12), 6849.865912, 1489.16682),
        ((1, 3, 7, 10**12), 47.70132877, 10.6777807),
        ((900, 1000, 1200, 10**9), 24857.79689, 5398.87765),
        ((4, 4, 4, 20), 20.01609694, 3.68529378),
        ((1, 30, 30, 100), -18.43090937, 8.18363e-7),
        ((4, 4, 4, 4), 0, 0),
    ],
)
def test_hard_signatures(signature, G2, fisher):
    row = score(signature).row(0, named=True)
    assert row["G2"] == pytest.approx(G2, rel=1e-9)
    assert row["Fisher"] == pytest.approx(fisher, rel=1e-8, abs=1e-12)


def test_infinity_stays_and_undefined_is_missing():
    frame = score((4, 4, 4, 20), (4, 4, 4, 4), (0, 4, 4, 20))
    assert frame["odds"].to_list() == [math.inf, None, -math.inf]
    assert frame["X2"][1] is None
    assert frame["local_MI"][2] == frame["Fisher"][2] == 0


def test_impossible_counts_name_their_line(tmp_path):
    path = tmp_path / "table.tsv"
    path.write_text("node\tcollocate\tf\tf1\tf2\tN\na\tb\t1\t5\t9\t100\na\tc\t7\t5\t9\t100\n")
    with pytest.raises(colloc_tui.InputError, match=r"line 3.*above f1"):
        colloc_tui.score(path)


@pytest.mark.parametrize("largest_n", [1000, 10**12])
def test_scores_agree_with_sixty_digit_arithmetic(largest_n):
    signatures = list(random_signatures(1, 200, largest_n))
    for signature, row in zip(signatures, score(*signatures).iter_rows(named=True), strict=True):
        expected = naive.scores(*signature)
        assert {n: row[n] for n in expected} == pytest.approx(expected, rel=1e-9, abs=1e-11)


def test_fisher_agrees_with_exact_fractions():
    signatures = [
        *random_signatures(2, 150, 4000),
        (1030, 2000, 3000, 6000),
        (990, 2000, 3000, 6000),
    ]
    expected = [naive.fisher(*signature) for signature in signatures]
    assert score(*signatures)["Fisher"].to_list() == pytest.approx(expected, rel=1e-9, abs=1e-40)


@pytest.mark.parametrize("f", [1, 7, 2047, 2048, 30_000])
def test_conservative_mi_is_the_least_factor_that_makes_f_likely_enough(f):
    mean = 2 ** score((f, 10**5, 10**5, 10**9))["MIconf"][0] * 10
    assert float(mpmath.gammainc(f, 0, mean, regularized=True)) == pytest.approx(1e-5, rel=1e-7)


def test_lrc_agrees_with_scipys_exact_interval():
    signatures = [*random_signatures(3, 120, 10**5), (0, 5000, 900, 10**4), (80, 90, 80, 10**4)]
    expected = []
    for f, f1, f2, N in signatures:
        interval = stats.binomtest(f, f2).proportion_ci(1 - 0.05 / len(signatures))
        with np.errstate(all="ignore"):
            low, high = (np.log2((N - f1) / f1 * np.float64(p) / (1 - p)) for p in interval)
        expected.append(max(low, 0) + min(high, 0))
    assert sum(value < 0 for value in expected) > 3
    assert score(*signatures)["LRC"].to_list() == pytest.approx(expected, abs=1e-6)


def test_equal_on_paper_is_equal_in_floating_point():
    assert score(*((k, 7 * k, 13, 10**6 + 3) for k in range(1, 13)))["MI"].n_unique() == 1
    for f, f1, f2, N in random_signatures(4, 40, 10**7):
        both = score((f, f1, f2, N), (f, f2, f1, N))
        for name in ("G2", "X2", "t", "z", "MI3", "MIconf", "Dice", "odds_disc", "DPmin", "Fisher"):
            assert both[name][0] == both[name][1], name


def test_a_rows_score_does_not_depend_on_its_neighbours():
    signatures = list(random_signatures(5, 60, 10**7))
    together = score(*signatures).drop("collocate", "LRC")
    alone = pl.concat(score(signature) for signature in signatures).drop("collocate", "LRC")
    assert together.equals(alone)


def test_score_keeps_the_order_and_the_kept_columns():
    frame = made_up.table().with_columns(pos=pl.lit("N"))
    scored = colloc_tui.score(frame, "MI,f")
    assert scored.columns == [*frame.columns[:-1], "MI", "pos"]
    assert scored.drop("MI").equals(frame)


def test_the_krenn_scores_agree_with_ucs(reference):
    theirs = pl.read_csv(reference / "krenn_pp_verb.ds", separator="\t", quote_char=None)
    ours = colloc_tui.score(reference / "krenn_pp_verb.ds", "all")
    pairs = {"Dice": "Dice", "z_raw": "z.score", "t": "t.score", "X2_raw": "chi.squared"}
    for name, column in (pairs | {"G2": "log.likelihood"}).items():
        # UCS's G2 loses digits where it is near 0.
        np.testing.assert_allclose(ours[name], theirs[f"am.{column}"], rtol=1e-9, atol=2e-9)
    np.testing.assert_allclose(ours["MI"] / LOG2_10, theirs["am.MI"], rtol=1e-9)
    np.testing.assert_allclose(ours["Fisher"], theirs["am.Fisher.pv"], rtol=1e-7, atol=1e-7)
    overshot = ~np.isclose(ours["X2"], theirs["am.chi.squared.corr"], rtol=1e-9, atol=1e-9)
    assert overshot.sum() == 45
    assert (ours["X2"].filter(overshot) == 0).all()


def test_more_scores_agree_with_ucs(reference):
    path = reference / "ucs-gold-100.ds"
    theirs = pl.read_csv(path, separator="\t", comment_prefix="#", quote_char=None)
    ours = colloc_tui.score(path, "all")
    theirs = theirs.with_columns(pl.col("am.odds.ratio").replace(1e7, math.inf))  # UCS's infinity
    for name, column, factor in [
        ("Jaccard", "Jaccard", 1),
        ("MS", "MS", 1),
        ("MI2", "MI2", LOG2_10),
        ("MI3", "MI3", LOG2_10),
        ("local_MI", "local.MI", LOG2_10),
        ("odds", "odds.ratio", LN10),
        ("odds_disc", "odds.ratio.disc", LN10),
        ("rel_risk", "relative.risk", LN10),
        ("simple_ll", "simple.ll", 1),
    ]:
        np.testing.assert_allclose(
            ours[name], theirs[f"am.{column}"] * factor, rtol=1e-8, atol=1e-9
        )


def test_log_ratios_agree_with_their_reference(reference):
    theirs = pl.read_csv(reference / "log-ratio-gold.tsv", separator="\t", quote_char=None)
    ours = colloc_tui.score(reference / "log-ratio-gold.tsv", "LRC,log_ratio")
    np.testing.assert_allclose(ours["LRC"], theirs["lrc"], atol=1e-9)
    np.testing.assert_allclose(ours["log_ratio"], theirs["lr"], atol=1e-9)
