"""Odd streams, odd bytes, odd keywords, and other systems' shells."""

import os
import shlex
import signal
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cli import process, stdout, stopping
from colloc_tui.printing import shell_line
from tests import made_up
from tests.conftest import COMMAND


@pytest.fixture
def shell(tmp_path):
    def shell(*arguments, redirect="", **environment):
        line = f"{shlex.join([COMMAND, *map(str, arguments)])} {redirect}"
        environment = os.environ | environment
        done = subprocess.run(line, shell=True, capture_output=True, cwd=tmp_path, env=environment)
        assert b"Traceback" not in done.stderr
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return shell


@pytest.mark.parametrize("command", ["nbest", "plot"])
def test_data_for_a_closed_stdout_get_one_message(shell, study, command):
    message = "Error: Standard output is closed. Name a file with -o.\n"
    assert shell(command, study.path, redirect=">&-") == (2, "", message)


@pytest.mark.parametrize("redirect", ["2>&-", "<&-", "2>/dev/full"])
def test_stdout_has_just_the_data_without_the_other_streams(shell, study, redirect):
    status, data, _ = shell("nbest", study.path, "--format", "json", redirect=redirect)
    assert status == 0 and pl.read_json(data.encode()).equals(study.nbest())
    assert shell("nbest", "nothing.tsv", redirect=redirect)[:2] == (2, "")


def test_files_are_written_with_every_stream_closed(shell, tmp_path):
    made_up.write_study(tmp_path)
    assert shell("build", "study.toml", "-o", "r", redirect="<&- >&- 2>&-")[0] == 0
    assert shell("nbest", "r", "-o", "a.csv", redirect="<&- >&- 2>&-")[0] == 0
    assert pl.read_csv(tmp_path / "a.csv").equals(colloc_tui.open_results(tmp_path / "r").nbest())


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
@pytest.mark.parametrize("format", ["tsv", "table"])
def test_a_full_disk_behind_stdout_is_an_error(shell, format):
    status, _, message = shell("measures", "--format", format, redirect=">/dev/full")
    assert status == 2 and "No space left" in message


@pytest.mark.parametrize(
    "flags", [("nbest", "--filter", "\udcff"), ("score", "--formula", "a=\udcff")]
)
def test_an_argument_that_is_not_utf8_gets_one_message(shell, tmp_path, flags):
    made_up.write_tsv(made_up.table(), tmp_path / "t.tsv")
    status, _, message = shell(*flags, "t.tsv")
    assert status == 2 and message.count("\n") == 1 and "not UTF-8" in message


def test_a_usage_error_quotes_escape_bytes_as_text(shell):
    status, _, message = shell("measures", "a\x1b]0;title\x07")
    assert status == 2 and "title" in message and "\x1b" not in message


def test_a_pipe_gets_utf8_whatever_the_code_page(shell, tmp_path):
    made_up.write_tsv(made_up.table(nodes=["ręka"]), tmp_path / "t.tsv")
    for command in (["nbest", "--format", "table"], ["nbest"], ["check", "--format", "table"]):
        status, data, notes = shell(*command, "t.tsv", PYTHONIOENCODING="cp1252")
        assert status == 0 and "ręka" in data and "\r" not in data and "\\u" not in notes


@pytest.mark.parametrize("kind", [list, tuple, set, iter, np.array, pl.Series])
def test_an_axis_takes_any_collection(study, kind):
    assert study.report(context=kind(["L1/R1"])).equals(study.report(context="L1/R1"))
    assert study.report(context=kind(["L1/R1", "L5/R5"])).equals(study.report())


def test_keywords_take_what_their_flags_would(study):
    listed = study.nbest(5, filter="node:tea f>1", start=2)
    assert study.nbest(np.array([5]), filter=["node:tea", "f>1"], start="2").equals(listed)
    assert study.nbest(filter=None, start=None, gold=None).equals(study.nbest())
    assert study.report("curves", at=np.float32(8)).equals(study.report("curves", at=8))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"context": ["L1/R1", "L5/R5"]}, "one context at a time"),
        ({"context": 5}, "Unknown context '5'"),
        ({"sort": ["ap50"]}, "sort takes one name"),
        ({"window": 2.5}, "window takes a whole number"),
        ({"x_max": "wide"}, "x_max takes a number"),
        ({"recall": "perhaps"}, "recall takes True or False"),
        ({"pin": ["news"]}, "pin takes a list of settings"),
        ({"filter": "\udcff"}, "not UTF-8"),
    ],
)
def test_a_keyword_of_the_wrong_kind_is_named(study, keywords, message):
    with pytest.raises(InputError, match=message):
        study.report("curves", **keywords)


def test_a_pandas_frame_is_told_how_to_become_a_polars_frame(tmp_path):
    frame = type("DataFrame", (), {"__module__": "pandas.core.frame"})()
    (tmp_path / "c.txt").write_text(made_up.text())
    for call in (
        lambda: colloc_tui.score(frame),
        lambda: colloc_tui.build(frame),
        lambda: colloc_tui.check(made_up.table(), gold={"mine": frame}),
        lambda: colloc_tui.count(tmp_path / "c.txt", nodes=frame),
    ):
        with pytest.raises(InputError, match=r"polars\.from_pandas"):
            call()


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("C:\\data\\ręka.tsv", "C:\\data\\ręka.tsv"),
        ("G2,t", '"G2,t"'),
        ("f>=5", '"f>=5"'),
        ("l'eau", '"l\'eau"'),
        ("my results\\", '"my results\\\\"'),
        ('node:"ad hoc"', '"node:""ad hoc"""'),
        ("", '""'),
    ],
)
def test_commands_are_quoted_for_the_shells_of_windows(monkeypatch, word, written):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_line(["colloc-tui", word]) == f"colloc-tui {written}"


def test_windows_arguments_get_the_home_folder_and_keep_their_stars(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "argv", ["colloc-tui", "~/a.csv", "--filter", "*", "~tea"])
    monkeypatch.setenv("HOME", "/home/ann")
    assert process.arguments() == ["/home/ann/a.csv", "--filter", "*", "~tea"]


def test_a_system_without_sighup_still_heeds_sigterm(monkeypatch):
    monkeypatch.delattr(signal, "SIGHUP")
    statuses = []
    with stopping.signals_go_to(statuses.append):
        signal.raise_signal(signal.SIGTERM)
    assert statuses == [143]


def test_the_closed_pipe_of_windows_is_a_broken_pipe(monkeypatch):
    class Closed:
        def isatty(self):
            return False

        def fileno(self):
            return 1

        @property
        def buffer(self):
            raise OSError(22, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    with pytest.raises(BrokenPipeError):
        stdout.send([b"rows"])
