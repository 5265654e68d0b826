import json
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cli.main import main
from colloc_tui.cli.targets import open_target
from tests import made_up
from tests.conftest import COMMAND


def tsv(text):
    return pl.read_csv(text.encode(), separator="\t", quote_char=None)


def invoke(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def test_from_a_table_to_its_reports(tmp_path, run, call):
    table = made_up.table()
    made_up.write_tsv(table, tmp_path / "table.tsv")
    made_up.write_tsv(made_up.gold(table), tmp_path / "mine.tsv")
    built = run(
        *"build table.tsv --gold mine.tsv --threshold 1,3 --measure g2,pmi -o r -j 1".split()
    )
    assert built.stdout == ""
    report = tsv(call("report", "r", "--gold", "mine.tsv", "--n", "100,500").stdout)
    header = "gold corpus context threshold measure candidates coverage ap50 p@100 p@500"
    assert report.columns[:10] == header.split()
    assert report["gold", "threshold", "measure"].rows() == [
        ("mine", threshold, measure) for threshold in (1, 3) for measure in ("G2", "MI")
    ]
    rows = json.loads(call(*"nbest r -n 3 --measure MI --threshold 3 --format json".split()).stdout)
    assert (
        rows
        == colloc_tui.open_results(tmp_path / "r").nbest(3, measure="MI", threshold=3).to_dicts()
    )
    header = "a b n p_precision ap50_diff ap50_low ap50_high p_ap50"
    assert (
        tsv(call(*"significance r --measure G2,MI --n 50".split()).stdout).columns[:8]
        == header.split()
    )
    assert "Precision by recall" in call("plot", "r").stdout
    direct = call(
        *"report table.tsv --gold mine.tsv --threshold 3 --measure MI --n 100,500".split()
    )
    assert tsv(direct.stdout).rows() == report.rows()[-1:]


def test_count_and_score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("tea tea strong cup of milk\n")
    (tmp_path / "nodes.txt").write_text("tea\n")
    invoke(*"count a.txt --context L2/R2 --nodes nodes.txt --all-words -o counts.parquet".split())
    counts = pl.read_parquet("counts.parquet")
    assert counts.rows() == [
        ("tea", w, 1, 3, f2, 6) for w, f2 in (("cup", 1), ("strong", 1), ("tea", 2))
    ]
    assert counts.equals(colloc_tui.count("a.txt", "L2/R2", nodes=["tea"], all_words=True))
    scored = tsv(invoke(*"score counts.parquet --measure MI,Dice --formula own=O11/E11".split()))
    assert scored["MI", "Dice", "own"].rows() == [(1, 0.5, 2), (1, 0.5, 2), (0, 0.4, 1)]


def test_a_cqpweb_export_scores_once_f1_and_n_are_given(reference, call):
    path = reference / "cqpweb-gold-clr.tsv"
    assert "--f1" in call("score", path, "--measure", "MI", status=2).stderr
    scored = tsv(call("score", path, "--measure", "MI", "--f1", 168329, "--N", 19720567).stdout)
    assert scored["MI"][0] == pytest.approx(6.013, abs=1e-3)


@pytest.mark.parametrize("view", made_up.PLAIN_VIEWS)
def test_each_view_is_a_report_and_its_chart_a_plot(study, view):
    sized = {"n": 50} if view not in made_up.VIEWS_WITHOUT_N else {}
    flags = [f"--{name}={value}" for name, value in sized.items()]
    rows = json.loads(invoke("report", study.path, "--view", view, *flags, "--format", "json"))
    assert rows == study.report(view, **sized).to_dicts() != []
    if chart := study.view(view).chart:
        drawn = invoke("plot", study.path, "--view", view, "--width", 100, "--height", 28)
        assert drawn == study.plot(view)
        assert chart.kind == "heat" or chart.title in drawn
    else:
        with pytest.raises(InputError, match="no chart"):
            study.plot(view)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--corpus new", "Choose from: news, web"),
        ("--gold x", "Choose from: dictionary, wordlist"),
        ("--threshold 2", "Choose from: 1, 5, 1000"),
        ("--threshold five", "whole numbers"),
        ("--measure logDic", "Did you mean 'logDice'"),
        ("--view curve", "Did you mean 'curves'"),
        ("--view list --threshold 1,5", "one threshold at a time"),
        ("--view list --threshold 1000", "No candidate is left"),
        ("--view list --measure G2,MI", "takes one measure"),
        ("--view missed --n 5,10", "takes one n"),
        ("--n 0", "from 1 up"),
        ("--sort size", "Unknown column"),
        ("-o a.xyz", "ends in .csv"),
    ],
)
def test_a_wrong_flag_says_what_would_be_right(study, flags, message):
    with pytest.raises(InputError, match=message):
        invoke("report", study.path, *flags.split())


def test_bad_input_is_one_message_and_status_2(tmp_path, call):
    (tmp_path / "t.tsv").write_text("node\tcollocate\tf\tf1\tf2\tN\na\x1b[2J\tb\t1.5\t5\t9\t100\n")
    done = call("build", "t.tsv", "-o", "r", status=2)
    assert done.stderr.startswith("Error: t.tsv, line 2: ")
    assert done.stderr.count("\n") == 1
    assert "no such" in call("report", "gone/", status=2).stderr.lower()
    assert "Did you mean 'report'" in call("reprot", "r", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.tsv"]


def test_a_closed_pipe_ends_quietly():
    results = colloc_tui.build(made_up.table(nodes=[f"node{n}" for n in range(150)]), measure="f")
    for format in ("tsv", "table"):
        command = [COMMAND, "nbest", results.path, "-n", "all", "--format", format]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert process.stdout.readline().lower().split()[0] == b"rank"
            process.stdout.close()
            assert len(process.stderr.read().splitlines()) == 1  # the name of the setting
        assert process.returncode == 1


def imported(*arguments):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    log = subprocess.run(
        [COMMAND, *arguments], capture_output=True, text=True, env=environment
    ).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_what_starting_imports(study):
    heavy = {"polars", "numpy", "scipy", "textual", "rich", "plotext", "matplotlib", "distributed"}
    for flags in (["--help"], ["--version"], ["report", "--help"]):
        assert imported(*flags) & {"click", *heavy} == {"click"}
    assert imported(study.path) & heavy == {"polars", "numpy", "textual", "rich", "plotext"}
    assert imported("report", study.path) & heavy == {"polars", "numpy", "rich"}


def test_jobs_caps_the_cores(study):
    script = (
        "import sys; from colloc_tui.cli.main import main\n"
        "main(sys.argv[1:], standalone_mode=False)\n"
        "from colloc_tui.work import cores; sys.exit(40 + cores())"
    )
    command = [sys.executable, "-c", script, "report", study.path, "--jobs", "1"]
    assert subprocess.run(command, capture_output=True).returncode == 41


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("rep", "plain,report"), ("report r --gra", "plain,--graph"), ("res", "file,res")],
)
def test_shell_completion(run, typed, offered):
    words = {"COMP_WORDS": f"colloc-tui {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = {**os.environ, "_COLLOC_TUI_COMPLETE": "bash_complete", **words}
    assert offered in run(env=environment).stdout.split()


def test_a_flag_that_could_do_nothing_is_refused(study):
    with pytest.raises(InputError, match="--keep-case can do nothing"):
        invoke("nbest", study.path, "--keep-case")
    with pytest.raises(InputError, match="--tokenize can do nothing: it is for a lone"):
        invoke("report", study.path.parent / "study.toml", "--tokenize")


def test_another_command_takes_nothing_from_what_the_flags_have_added(tmp_path):
    table = made_up.write_tsv(made_up.table(), tmp_path / "t.tsv")
    options = {"gold": (), "judgements": (), "context": None, "threshold": "3", "measure": "LRC"}
    opened = open_target((table,), options)
    invoke("report", table)
    assert opened.results.store.is_current()


def test_names_that_are_not_utf8_get_a_message(tmp_path, run):
    odd = os.fsdecode(b"donn\xe9es")
    for name in ("t.tsv", f"{odd}.tsv"):
        (tmp_path / name).write_text("node\tcollocate\tf\na\tb\t1\n")
    assert "Rename" in run("report", f"{odd}.tsv", status=2).stderr
    assert "Rename" in run("build", "t.tsv", "-o", odd, status=2).stderr
    assert not (tmp_path / odd).exists()


def test_the_api_takes_what_users_would_try(tmp_path):
    (tmp_path / "a.vrt").write_text("<s>\nTeas\tNN\ttea\nBrewed\tVV\tbrew\n</s>\n")
    nodes = pl.DataFrame({"node": ["tea"]})
    counts = colloc_tui.count(tmp_path / "a.vrt", ["L1/R1"], columns="word,pos,lemma", nodes=nodes)
    assert counts["node", "collocate"].rows() == [("tea", "brew")]
    assert colloc_tui.build(counts, gold=None).nbest(np.int64(1)).height == 1
    with pytest.raises(InputError, match="Did you mean 'measure'"):
        colloc_tui.score(counts, measures=["MI"])
    with pytest.raises(InputError, match="not a LazyFrame"):
        colloc_tui.build(counts.lazy())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("report RESULTS --view ranking --bootstrap", "--bootstrap can do nothing"),
        ("report RESULTS --view compare --y-max 4", "--y-max can do nothing"),
        ("report RESULTS --view compare -n 50", "needs --figure precision"),
        ("report RESULTS --intervals", "needs --n"),
        ("plot RESULTS --log-n", "needs --graph precision or recall or local"),
        ("report RESULTS --gold-sample", "--gold-sample can do nothing"),
        ("report RESULTS --force", "--force can do nothing"),
        ("report t.tsv --threshold 1,000", "write 1000"),
        ("report t.tsv --lexical-tags N", "it is for a corpus"),
        ("report t.tsv --all-words", "--all-words can do nothing"),
        ("report t.tsv --gold-complete", "--gold-complete can do nothing"),
        ("report t.tsv --missing last", "no table has a column of scores"),
        ("report t.tsv --ascending p", "Unknown score column 'p'"),
        ("report t.tsv --list-header 1", "--list-header can do nothing"),
        ("report t.tsv --gold g.tsv --gold-sheet One", "is for workbooks"),
        ("report t.tsv --gold g.tsv --gold-sample", "needs a column of labels"),
        ("report a.txt --node tea", "--node can do nothing"),
        ("report a.txt --gold-scope table", "there is no gold standard"),
    ],
)
def test_more_flags_that_could_do_nothing(study, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    made_up.write_tsv(made_up.table(), tmp_path / "t.tsv")
    made_up.write_tsv(made_up.gold(made_up.table()), tmp_path / "g.tsv")
    (tmp_path / "a.txt").write_text(made_up.text())
    with pytest.raises(InputError, match=message):
        invoke(*(study.path if word == "RESULTS" else word for word in command.split()))


def test_score_and_count_refuse_keywords_that_could_do_nothing(tmp_path):
    (tmp_path / "a.txt").write_text(made_up.text())
    with pytest.raises(InputError, match="--nodes can do nothing"):
        colloc_tui.score(made_up.table(), nodes=["tea"])
    with pytest.raises(InputError, match="--f1 can do nothing"):
        colloc_tui.count(tmp_path / "a.txt", f1=5)
