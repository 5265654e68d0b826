import shutil
import signal
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import colloc_tui
from colloc_tui import InputError
from colloc_tui.formats.golds.judgements import COLUMNS, read_judgements
from colloc_tui.store.judgement_log import JudgementLog
from tests import made_up, naive
from tests.explorer.user import exploring

TEXT = ("text.txt", "--context", "L1/R1")
WEIGHTED, SAMPLE, POOL, LIST = (
    ("J", "g", "enter", "enter"),
    ("J", "g", "j", "enter", "enter"),
    ("J", "g", "j", "j", "enter", "enter", "enter"),
    ("J", "G", "enter", "enter"),
)
KILLED_EXPLORER = f"""
import asyncio, os, signal
from tests.explorer.user import exploring

async def judge():
    async with exploring(*{TEXT}) as user:
        await user.press(*{SAMPLE}, *"yyn" * 10, "1")
        print(user.screen, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)

asyncio.run(judge())
"""


@pytest.fixture(autouse=True)
def corpus(plain_terminal):
    Path("text.txt").write_text(made_up.text())


def judged():
    return pl.read_csv("judgements.tsv", separator="\t", null_values="NA", quote_char=None)


async def test_judgements_outlive_a_killed_explorer(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    killed = subprocess.run([sys.executable, "-c", KILLED_EXPLORER], capture_output=True, text=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert "60 judged · 40 true" in killed.stdout  # Each answer is for both orders.
    assert sum("⠁" <= sign <= "⣿" for sign in killed.stdout) > 20
    async with exploring(*TEXT, "--judgements", "judgements.tsv") as user:
        assert "60 judged · 40 true" in user.screen
        await user.press(*SAMPLE)
        low, high = stats.binomtest(20, 30).proportion_ci()
        assert (
            f"30 judged · 20 true · precision 66.7% [{100 * low:.1f}, {100 * high:.1f}]"
            in user.screen
        )
        await user.press("y")
    assert judged()["node", "collocate"].n_unique() == 31


async def test_skip_undo_examples_and_what_a_queue_hides():
    async with exploring(*TEXT) as user:
        await user.press(*SAMPLE)
        assert not {"Rank", "G²", "f"} & set(user.screen.split("\n", 1)[1].split())
        node, collocate = user.app.screen.judging.pair()
        assert f"{node} {collocate}" in user.screen or f"{collocate} {node}" in user.screen
        await user.press("y", "s", "n", "u", "u", "u")
        assert user.app.screen.judging.pair() == (node, collocate)
        assert "0 judged" in user.screen
        await user.press("n", "escape")
        assert "judgements" in user.screen
        pairs = user.state.results.live["judgements"].pairs
        assert pairs.rows() == sorted([(node, collocate, False), (collocate, node, False)])


async def test_a_pool_supports_precision_at_the_top_and_nothing_else():
    async with exploring(*TEXT, "--measure", "G2,t", "--n", "10,100") as user:
        # The lists of a table have each pair both ways round, as precision counts them.
        counted = colloc_tui.build(colloc_tui.count("text.txt", "L1/R1"))
        tops = [counted.nbest(10, measure=measure) for measure in ("G2", "t")]
        pooled = set(map(frozenset, pl.concat(tops)["node", "collocate"].rows()))
        await user.press(*POOL, *("yn" * 10)[: len(pooled)], "1")
        labels = {frozenset(pair): tp for *pair, tp in judged()["node", "collocate", "tp"].rows()}
        assert labels.keys() == pooled and len(judged()) == len(pooled)
        row = user.table.filter(measure="G2").row(0, named=True)
        assert (row["ap50"], row["coverage"], row["p@100"]) == (None, None, None)
        assert row["judged@10"] == 10
        assert row["p@10"] == 10 * sum(
            labels[frozenset(r)] for r in tops[0]["node", "collocate"].rows()
        )
        assert user.state.content.chart.title == "Precision by n"
        assert user.table.filter(measure="DP12")["p@10"][0] is None
        await user.press("6")
        assert "Judge a random sample" in user.screen


async def test_a_sample_stays_a_sample_beside_other_judgements():
    async with exploring(*TEXT) as user:
        await user.press(*SAMPLE)
        second = user.app.screen.judging.pairs.row(1)[:2]
        await user.press("escape")
        JudgementLog(Path("judgements.tsv")).append(*second, True, "list")
        await user.press(*LIST, "y", "escape", *SAMPLE, *"n" + "y" * 10, "1")
        assert user.state.selection.gold == "judgements (sample)"
        assert "24 judged · 22 true" in user.screen
        live = user.table.sort("measure")["ap50"]
        assert live.count() == len(live)
    built = colloc_tui.build("text.txt", gold="judgements.tsv", context="L1/R1")
    assert (
        built.report(gold="judgements (sample)", threshold=1).sort("measure")["ap50"].equals(live)
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone/j.tsv", "cannot be written"),
        ("mine.tsv", "not a judgement file"),
        ("results/j.tsv", "results can be rebuilt"),
    ],
)
async def test_an_unusable_file_is_reported_before_the_first_judgement(name, message):
    Path("mine.tsv").write_text("my\tnotes")
    async with exploring(colloc_tui.build(made_up.table(), "results").path, size=(200, 30)) as user:
        await user.press("J", "enter")
        await user.type(name)
        assert message in " ".join(user.screen.replace("│", "").split())
    assert Path("mine.tsv").read_text() == "my\tnotes"


async def test_two_explorers_share_a_file():
    folder = colloc_tui.build(made_up.table()).path
    async with exploring(folder) as first:
        await first.press(*SAMPLE, "y")
        async with exploring(folder) as second:
            await second.press(*LIST, "n", "n")
        await first.press("y", "1", "o")
        assert "4 judged · 2 true" in first.screen


def test_processes_that_append_at_once_lose_nothing():
    script = (
        "import sys, pathlib; from colloc_tui.store.judgement_log import JudgementLog\n"
        "log = JudgementLog(pathlib.Path('judgements.tsv'))\n"
        "for number in range(100): log.append(sys.argv[1], f'w{number}', True, 'list')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert judged().n_unique() == judged().height == 300


@pytest.mark.parametrize("ending", ["true\tlist", 'true\t"list"', "true\tli", "TRUE", "tr", ""])
def test_an_open_last_line_is_never_dropped(ending):
    JudgementLog(path := Path("judgements.tsv")).append("a", "b", False, "list")
    path.write_text(f"{path.read_text()}rain\theavy\t{ending}")
    JudgementLog(path).append("e", "f", True, "list")
    assert "rain" in path.read_text()
    nodes = read_judgements(path)["node"].to_list()
    assert nodes == (["a", "rain", "e"] if len(ending) > 3 else ["a", "e"])


def test_an_exported_list_that_was_filled_in_is_a_gold_standard():
    table = made_up.table().with_columns(pl.col("node").replace("debate", "=1+1"))
    colloc_tui.build(table).export("best.csv", "list", n=20, measure="t")
    lines = Path("best.csv").read_text("utf-8-sig").splitlines()
    labels = [number % 3 == 0 for number in range(20)]
    filled = [
        lines[0],
        *(line + ("1" if true else "0") for line, true in zip(lines[1:], labels, strict=True)),
    ]
    Path("best.csv").write_text("\r\n".join(filled), "utf-8-sig")
    assert "'=1+1" in "".join(filled)
    results = colloc_tui.build(table, gold="best.csv")
    listed = results.nbest("all", measure="t")
    assert listed["tp"].to_list() == labels + [None] * (table.height - 20)
    expected = naive.precision(listed["score"], listed["tp"], 20)
    assert results.report(measure="t", threshold=1, n=20)["p@20"][0] == pytest.approx(expected)
    with pytest.raises(InputError, match="is an input"):
        results.export("best.csv", "list")


def judge_sample(results, size, **setting):
    """As release 0.2.0 wrote one: with no record of its draw."""
    rows = results.nbest("all", **setting).sample(size, seed=0)
    log = JudgementLog(Path("judgements.tsv"))
    for number, (node, collocate) in enumerate(rows["node", "collocate"].rows()):
        log.append(node, collocate, number % 3 > 0, "sample")
    return colloc_tui.open_results(results.path, "judgements.tsv")


def test_a_sample_supports_only_the_settings_that_it_is_random_for():
    contexts = {"context": "L1/R1,L3/R3", "threshold": [1, 3, 5, 1000]}
    live = judge_sample(colloc_tui.build("text.txt", **contexts), 80, context="L3/R3", threshold=3)
    built = colloc_tui.build("text.txt", gold="judgements.tsv", **contexts)
    report = live.report(n=[10, 200])
    assert report.equals(built.report(n=[10, 200]))
    supported = report.drop_nulls("ap50")["context", "threshold"].unique().sort("threshold")
    assert supported.rows() == [("L3/R3", 3), ("L3/R3", 5)]
    assert report.drop_nulls("p@200")["threshold"].min() >= 3
    for results in (live, built):
        assert results.report("overview", threshold=1)["measure"].to_list() == [None]
        with pytest.raises(InputError, match="Judge a random sample"):
            results.report("missed", context="L3/R3", threshold=1)


def test_a_figure_says_what_it_rests_on():
    results = judge_sample(colloc_tui.build(made_up.table()), 40)
    for view, text in (("curves", "40 judged"), ("compare", "(40)")):
        results.export("a.svg", view)
        assert text in Path("a.svg").read_text()


async def test_examples_come_from_the_subcorpus_on_screen(tmp_path):
    sentences = {"news": "strong tea costs more", "web": "strong tea lol"}
    (tmp_path / "a.vrt").write_text(
        "".join(
            f'<text genre="{genre}">\n<s>\n' + text.replace(" ", "\n") + "\n</s>\n</text>\n"
            for genre, text in sentences.items()
        )
    )
    flags = ["--split", "genre", "--corpus", "a (web)", "--context", "L1/R1"]
    async with exploring(str(tmp_path / "a.vrt"), *flags) as user:
        await user.press(*SAMPLE)
        assert sentences["web"] in user.screen
        assert sentences["news"] not in user.screen


def is_true(node, collocate):
    return len(node + collocate) % 2 == 0


async def answer(user, pairs, flipped=()):
    for _ in range(pairs):
        judging = user.app.screen.judging
        await user.press("y" if is_true(*judging.pair()) != (judging.position in flipped) else "n")


async def test_two_judges_with_a_restart_reach_a_settled_gold_standard():
    folder = colloc_tui.build("text.txt", "results", context="L1/R1,L3/R3", threshold=[1, 2]).path
    there = ["--context", "L3/R3", "--threshold", "2"]
    async with exploring(folder, *there, "--seed", "4", "--judge", "ann") as user:
        await user.press("J", "enter")
        await user.type("ann.tsv")
        first_day = user.app.screen.judging.pairs[:60]
        await answer(user, 25)
        assert "AP50 needs 20 true pairs" in user.screen or "ettled among 6" in user.screen
    # The next day she names neither the setting, the seed nor herself.
    async with exploring(folder, "--judgements", "ann.tsv") as user:
        assert user.state.selection.setting[:4] == ("ann", "text", "L3/R3", 2)
        await user.press("x", "J", "enter", "enter")
        judging = user.app.screen.judging
        assert (judging.log.judge, judging.position) == ("ann", 25)
        assert judging.pairs[:60].equals(first_day)
        await answer(user, 35)
        live = user.row("G²")
        assert "ettled among 6 measures" in user.screen
        await user.press("1")
        assert user.state.selection.setting[:4] == ("ann", "text", "L3/R3", 2)
        row = user.table.filter(measure="G2").row(0, named=True)
        assert live[1:4] == [
            f"{row['ap50']:.1f}",
            f"[{row['ap50_low']:.1f},",
            f"{row['ap50_high']:.1f}]",
        ]
    async with exploring(folder, *there, "--seed", "4", "--judge", "ben") as user:
        await user.press("J", "enter")
        await user.type("ben.tsv")
        await answer(user, 60, flipped=(3, 7, 50))
    own = [Path(name).read_bytes() for name in ("ann.tsv", "ben.tsv")]

    files = ["--judgements=ann.tsv", "--judgements=ben.tsv"]
    async with exploring(folder, *files) as user:
        assert user.state.selection.gold == "majority" and "split on 3 pairs" in user.screen
        await user.press("4", "V", "V")
        assert user.row("ann", "ben")[:4] == ["ann", "ben", "60", "95.0"]
        await user.press("enter")
        assert "3 disagreements, 0 settled" in user.screen
        await user.press("enter", "enter")
        await answer(user, 3)
        assert "That was the last pair" in user.screen
        await user.press("escape")
        assert "3 disagreements, 3 settled" in user.screen
    assert own == [Path(name).read_bytes() for name in ("ann.tsv", "ben.tsv")]
    results = colloc_tui.open_results(folder, ["ann.tsv", "ben.tsv", "settled.tsv"])
    assert results.values("gold") == ["ann", "ben", "majority"]
    ann, majority = (
        results.report("curves", gold=name).drop("gold") for name in ("ann", "majority")
    )
    assert_frame_equal(majority, ann)
    assert ann["ap50"].count() == 20


async def test_unsure_a_note_and_going_back_to_any_pair():
    async with exploring(*TEXT) as user:
        await user.press(*WEIGHTED, "y", "m", "n", "n", "n")
        judging = user.app.screen.judging
        assert "4 judged · 1 true · 1 unsure" in user.screen
        await user.press("G", "down", "down")
        assert judging.position == 5  # Later pairs come only in their turn.
        await user.press("g", "down", "c")
        await user.type("ask\tBen")
        await user.press("G", "slash")
        await user.type("BEN")
        assert judging.position == 1 and "ask Ben" in user.screen
        await user.press("y")
        assert judging.position == 5 and "5 judged · 2 true" in user.screen
    lines = judged().filter(pl.col("note").is_not_null())
    assert lines["tp", "note"].rows() == [("unsure", "ask Ben"), ("true", "ask Ben")]


async def test_a_queue_honours_the_filter_and_then_speaks_for_no_whole_list():
    async with exploring(*TEXT) as user:
        await user.press("slash")
        await user.type("f>=3 !node:the")
        await user.press(*WEIGHTED, *"y" * 12)
        listed = colloc_tui.build(colloc_tui.count("text.txt", "L1/R1")).nbest("all")
        wanted = listed.filter(pl.col("f") >= 3)["node", "collocate"].rows()
        queued = user.app.screen.judging.pairs["node", "collocate"].rows()
        assert sorted(map(sorted, queued)) == sorted(map(list, {tuple(sorted(p)) for p in wanted}))
        assert "f>=3" in user.screen
        await user.press("1")
        assert user.table["ap50"].count() == 0


@pytest.mark.parametrize("release", [1, 2])
async def test_a_released_judgement_file_opens_whole_and_takes_more(release):
    fixture = Path(__file__).parents[1] / f"format-{release}"
    before = (
        Path(shutil.copy(fixture / "judgements.tsv", "judgements.tsv")).read_text().splitlines()
    )
    async with exploring(fixture / "results", "--judgements", "judgements.tsv") as user:
        known = user.state.results.live
        await user.press(*WEIGHTED)
        await user.press("y", "n", "escape")
        now = user.state.results.live
    assert [line.split("\t")[:4] for line in Path("judgements.tsv").read_text().splitlines()][
        : len(before)
    ] == [line.split("\t") for line in before]
    assert judged().width == len(COLUMNS)
    assert set(known["judgements"].pairs.rows()) < set(now["judgements"].pairs.rows())
    assert now["judgements (sample)"].pairs.equals([*known.values()][-1].pairs)


async def test_a_sample_of_other_results_is_not_drawn_anew():
    async with exploring(*TEXT) as user:
        await user.press(*WEIGHTED, "y")
    Path("text.txt").write_text(made_up.text(seed=1))
    async with exploring(*TEXT) as user:
        await user.press(*WEIGHTED, "y")
        assert "with other candidates or scores" in " ".join(user.screen.split())
    assert len(judged()) == 1
