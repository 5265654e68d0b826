"""Files of `node collocate score`."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from colloc_tui import InputError
from colloc_tui.study import scoring
from tests import made_up

TABLE = made_up.table()
GOLD = made_up.gold(TABLE)
COSINES = TABLE.select(
    "node",
    "collocate",
    score=(pl.col("f") / 60 + pl.Series(np.random.default_rng(0).random(len(TABLE)) / 9)).round(4),
)


def build(scores, **options):
    return colloc_tui.build(TABLE, gold=GOLD, scores={"cos": scores}, **options)


def test_it_gives_every_view_as_a_column_of_the_table_does():
    extra = pl.DataFrame({"node": ["snow"], "collocate": ["wet"], "score": [9.0]})
    joined = build(pl.concat([COSINES.reverse(), extra]), formulas={"both": "cos * G2"})
    table = TABLE.with_columns(cos=COSINES["score"])
    column = colloc_tui.build(table, gold=GOLD, formulas={"both": "cos * G2"})
    for view in ("settings", "significance", "ranks", "correlation", "bands", "difference"):
        options = {"measure": ["cos", "both"], "threshold": 5}
        assert_frame_equal(joined.report(view, **options), column.report(view, **options))


SAVED = {
    "cos.tsv": lambda f, path: f.write_csv(path, separator="\t"),
    "bare.tsv": lambda f, path: f.write_csv(path, separator="\t", include_header=False),
    "german.csv": lambda f, path: f.write_csv(
        path, separator=";", decimal_comma=True, include_bom=True
    ),
    "upper.csv": lambda f, path: f.with_columns(pl.col("node").str.to_uppercase()).write_csv(path),
    "twice.csv": lambda f, path: pl.concat([f, f.head(3)]).write_csv(path, line_terminator="\r\n"),
    "named.csv": lambda f, path: f.with_row_index("").rename({"score": "sim"}).write_csv(path),
    "wide.csv": lambda f, path: f.select(w2="collocate", freq=1, cos="score", w1="node").write_csv(
        path
    ),
    "book.xlsx": lambda f, path: f.write_excel(path),
    "frame.parquet": lambda f, path: f.write_parquet(path),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_scores(tmp_path, name):
    SAVED[name](COSINES, tmp_path / name)
    listed = build(tmp_path / name, measure="G2", threshold=1).nbest("all", measure="cos")
    assert_frame_equal(listed.select(COSINES.columns), COSINES, check_row_order=False)


def test_a_pair_with_two_scores_is_refused_with_both_lines(tmp_path):
    (tmp_path / "cos.tsv").write_text("node\tcollocate\tscore\ntea\thot\t1\nTea\thot\t2\n")
    with pytest.raises(InputError, match=r"line 3: the pair 'tea hot' has another score in line 2"):
        build(tmp_path / "cos.tsv")


def test_several_numeric_columns_are_a_question():
    scores = COSINES.select("node", "collocate", a="score", b=2 * pl.col("score"))
    with pytest.raises(
        InputError, match=r'\[scores\] cos = { file = …, columns = { score = "b" } }'
    ):
        build(scores)
    chosen = build({"file": scores, "columns": {"score": "b"}})
    assert chosen.nbest(1, measure="cos")["score"][0] == scores["b"].max()


def test_a_score_that_runs_backwards_is_a_question():
    surprisal = COSINES.with_columns(-pl.col("score") - TABLE["f"] / TABLE["f2"] * 20)
    with pytest.raises(InputError, match="--ascending cos"):
        build(surprisal)
    lowest = build(surprisal, ascending="cos").nbest(1, measure="cos")
    assert lowest["score"][0] == surprisal["score"].min()


def test_too_many_missing_scores_give_no_figure_unless_that_is_asked_for():
    options = {"formulas": {"twice": "2 * cos", "ranked": "-rank(cos)"}, "threshold": 1}
    partly = build(COSINES.head(300), **options)
    assert partly.report(measure=["cos", "twice", "ranked"])["ap50"].to_list() == [None] * 3
    assert any("cos has no figures" in note for note in partly.notes)
    last = build(COSINES.head(300), missing="last", **options)
    (ap50,) = set(last.report(measure=["cos", "twice", "ranked"])["ap50"])
    assert ap50 > 0


def test_a_study_joins_again_only_when_the_scores_change(tmp_path, monkeypatch, call):
    (tmp_path / "a.txt").write_text("strong tea\nhot tea\n")
    (tmp_path / "s.toml").write_text(
        'contexts = "L1/R0"\n[corpus.a]\nfiles = "a.txt"\n[scores]\ncos = "cos.txt"\n'
    )
    joins, join = [], scoring._join
    monkeypatch.setattr(scoring, "_join", lambda *given: joins.append(1) or join(*given))
    for best, other, done in (("hot", "strong", 1), ("hot", "strong", 1), ("strong", "hot", 2)):
        (tmp_path / "cos.txt").write_text(f"tea {best} 0.9\ntea {other} 0.1\n")
        call("build", "s.toml", "-o", "r")
        assert colloc_tui.open_results("r").nbest(1, measure="cos")["collocate"][0] == best
        assert len(joins) == done
    assert "the scores of 2 pairs" in call("check", "s.toml").stdout
    assert "built already" in call("report", "r", "--scores=x=cos.txt", status=2).stderr
    assert "is an input" in call("nbest", "s.toml", "-o", "cos.txt", "--force", status=2).stderr
