"""What an export never replaces, and what it never leaves behind."""

import errno
import os
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cli.main import main
from tests import made_up
from tests.conftest import heed_signals

JUDGEMENTS = "node\tcollocate\ttp\tqueue\ntea\tstrong\ttrue\tlist\n"
STUDY = """
nodes = "nodes.txt"
contexts = ["L1/R1"]
[gold]
mine = "gold.tsv"
[corpus.text]
files = "corpus/*.txt"
[corpus.ready.tables]
"L1/R1" = "pairs.tsv"
"""


def invoke(command):
    return CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    Path("corpus/a.txt").write_text(made_up.text(sentences=60))
    Path("nodes.txt").write_text("\n".join(made_up.NODES))
    Path("study.toml").write_text(STUDY)
    made_up.write_tsv(made_up.gold(made_up.table()), Path("gold.tsv"))
    made_up.write_tsv(made_up.table(), Path("pairs.tsv"))


def assert_refused(path, cause, write):
    before = Path(path).read_bytes()
    with pytest.raises(InputError, match=cause):
        write()
    assert Path(path).read_bytes() == before
    assert not list(Path().rglob("*.partial"))


def test_our_own_export_is_not_replaced_by_a_command_that_reads_it():
    invoke("count corpus -o own.tsv")
    assert_refused("own.tsv", "is an input", lambda: invoke("nbest own.tsv -o own.tsv"))
    assert invoke("count corpus -o own.tsv").exit_code == 0
    invoke("build own.tsv -o results")
    assert_refused("own.tsv", "built from", lambda: invoke("nbest results -o own.tsv"))


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("nbest pairs.tsv", "corpus/../pairs.tsv"),
        ("score pairs.tsv", "pairs.tsv"),
        ("report pairs.tsv --gold gold.tsv", "gold.tsv"),
        ("check pairs.tsv --gold gold.tsv", "gold.tsv"),
        ("count corpus", "corpus/a.txt"),
        ("count 'corpus/*.txt'", "corpus/a.txt"),
        ("count corpus --stop-words nodes.txt", "nodes.txt"),
        *(("report study.toml", name) for name in ("gold.tsv", "pairs.tsv", "corpus/a.txt")),
        *(("check study.toml", name) for name in ("nodes.txt", "study.toml")),
    ],
)
def test_no_input_is_replaced_even_by_force(command, path):
    assert_refused(path, "is an input", lambda: invoke(f"{command} --format tsv --force -o {path}"))


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_under_any_name(link):
    """A hard link stands in for the other case of a name on Windows and macOS."""
    link("pairs.tsv", "PAIRS.csv")
    link("pairs.tsv", "chart.svg")
    for command in (
        "nbest study.toml -o PAIRS.csv",
        "nbest PAIRS.csv -o pairs.tsv",
        "plot study.toml -o chart.svg",
    ):
        assert_refused("pairs.tsv", "is an input", lambda c=command: invoke(f"{c} --force"))


@pytest.mark.parametrize("path", ["gold.tsv", "pairs.tsv", "nodes.txt", "corpus/a.txt"])
def test_the_api_spares_the_inputs_of_its_results(path, tmp_path, monkeypatch):
    results = colloc_tui.build("study.toml")
    monkeypatch.chdir("corpus")
    path = tmp_path / path
    assert_refused(path, "is an input", lambda: results.export(path, force=True))


@pytest.mark.parametrize(
    "saved",
    [
        JUDGEMENTS.encode(),
        JUDGEMENTS.replace("\t", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        JUDGEMENTS.encode("utf-16"),
    ],
)
def test_no_judgement_file_is_replaced(study, saved):
    Path("old.tsv").write_bytes(saved)
    assert_refused("old.tsv", "judgements", lambda: study.export("old.tsv", force=True))


def test_a_read_only_file_is_not_replaced(study):
    study.export("a.tsv")
    Path("a.tsv").chmod(0o444)
    assert_refused("a.tsv", "read-only", lambda: study.export("a.tsv", force=True))


def test_the_files_of_results_are_not_replaced_but_others_can_stand_beside_them(study):
    shutil.copytree(study.path, "other")
    for path in (Path("other/colloc-results.json"), next(Path("other/data").glob("*.parquet"))):
        assert_refused(path, "results folder", lambda p=path: study.export(p, force=True))
    with pytest.raises(InputError, match="results folder"):
        study.export("other/COLLOC-RESULTS.json")
    study.export("other/top.csv")
    assert colloc_tui.open_results("other").report().equals(study.report())


def test_names_that_cannot_be_written_get_a_message(study):
    Path("loop.csv").symlink_to("loop.csv")
    for name in ("loop.csv", "x" * 300 + "/a.csv"):
        with pytest.raises(InputError, match=r"cannot be written|no folder"):
            study.export(name)


@pytest.mark.parametrize("from_the_start", [True, False])
def test_an_export_that_excel_holds_open_is_kept(study, monkeypatch, from_the_start):
    study.export("a.csv")
    monkeypatch.setattr("colloc_tui.atomic._PAUSES", (0, 0))
    held, open_file = [True] if from_the_start else [], os.open

    def refuse(*_):
        held.append(True)
        raise PermissionError(errno.EACCES, "Access is denied")

    def open_unless_held(path, *flags):
        return refuse() if held and Path(path).name == "a.csv" else open_file(path, *flags)

    monkeypatch.setattr(os, "open", open_unless_held)
    monkeypatch.setattr(Path, "replace", refuse)
    assert_refused("a.csv", "open in another program", lambda: study.export("a.csv", n=5))


@pytest.mark.parametrize(
    ("name", "file"), [("SIGINT", "a.csv"), ("SIGTERM", "a.parquet"), ("SIGHUP", "a.csv")]
)
def test_an_interrupted_export_leaves_the_folder_as_it_was(study, name, file):
    script = """
        import time
        from colloc_tui.cli.main import run
        from colloc_tui.render import export

        def slowly(frame):
            yield frame
            print("writing", flush=True)
            time.sleep(60)

        export.batches = slowly
        run()
    """
    study.export(file, n=5)
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    command = [sys.executable, "-c", textwrap.dedent(script), "report", study.path, "-o", file]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=heed_signals, **pipes) as process:
        assert process.stdout.readline() == b"writing\n"
        assert list(Path().glob(".*.partial"))
        process.send_signal(getattr(signal, name))
        assert not process.stderr.read().strip()
    assert process.returncode == 128 + getattr(signal, name)
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_leaving_takes_the_draft_of_another_thread_along():
    script = """
        import threading, time
        from pathlib import Path
        from colloc_tui.cli.stopping import leave
        from colloc_tui.render.drafts import draft_of

        def write():
            with draft_of(Path("a.csv")):
                begun.set()
                time.sleep(60)

        begun = threading.Event()
        threading.Thread(target=write).start()
        begun.wait()
        leave(len(list(Path().glob(".a.csv*"))))
    """
    assert subprocess.run([sys.executable, "-c", textwrap.dedent(script)]).returncode == 1
    assert not list(Path().glob("*a.csv*"))
