"""The explorer and the commands in real pseudo-terminals that misbehave."""

import json
import os
import pty
import select
import shlex
import signal
import subprocess
import sys
import termios
import textwrap
from pathlib import Path

import pexpect
import pytest

from tests import made_up
from tests.conftest import COMMAND
from tests.explorer.terminal import Terminal

HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?25l", b"\x1b[?25h"
# Each holds some work up at a checkpoint, for as long as the file `hold` is there.
HOLD = """
    import os, time
    from colloc_tui.cli import bars, building, reporting
    from colloc_tui.cli.main import run
    from colloc_tui.render import export
    from colloc_tui.study.progress import Step
    from colloc_tui.work import checkpoint

    bars.PATIENCE = 0.05

    def hold(report=checkpoint):
        while os.path.exists("hold"):
            report(0.25)
            time.sleep(0.02)
"""
EXPORT = """
    export.batches = lambda frame: (hold() or part for part in [frame])
"""
VIEW = """
    show = reporting.show
    reporting.show = lambda *arguments: hold() or show(*arguments)
"""
READ = """
    read = building.jobs.table_to_score
    building.jobs.table_to_score = lambda *arguments: hold() or read(*arguments)
"""
BUILD = """
    build = building.build_study

    def slowly(*arguments, progress, **options):
        hold(lambda fraction: progress(Step("Ranking", fraction)))
        return build(*arguments, progress=progress, **options)

    building.build_study = slowly
"""


@pytest.fixture(autouse=True)
def in_own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def held_up(work):
    Path("hold").touch()
    return ["-c", textwrap.dedent(HOLD + work) + "run()"]


def ended(terminal):
    """Its exit status, once all of its output is on the screen."""
    with pytest.raises(pexpect.EOF):
        terminal.wait(lambda: False, "no end")
    return terminal.process.wait()


def assert_restored(terminal):
    raw = terminal.raw
    assert raw.rfind(SHOW_CURSOR) > raw.rfind(HIDE_CURSOR) >= 0
    for mode in (b"1049", b"1000", b"2004"):
        assert raw.rfind(b"\x1b[?%bl" % mode) >= raw.rfind(b"\x1b[?%bh" % mode)
    assert termios.tcgetattr(terminal.process.child_fd)[3] & termios.ECHO
    assert b"Traceback" not in raw


def test_a_latin1_byte_does_no_harm_and_a_long_paste_is_cut_to_fit_a_field(study):
    with Terminal(study.path) as terminal:
        terminal.expect("q quit")
        terminal.expect("Rank", after=b"\xe9\xff2")
        terminal.expect("caf\ufffds", after=b"/caf\xe9s")
        terminal.expect("/ caf", after="\r")
        terminal.expect("Filter", after="/")
        terminal.expect("tea tea", after="\x1b[200~" + "tea " * 25_000 + "\x1b[201~")
        terminal.expect("/ tea tea", after="\r")
        assert terminal.finish() == 0


def test_a_latin1_terminal_gets_ascii_and_can_type_its_letters(study):
    with Terminal(study.path, PYTHONIOENCODING="latin-1") as terminal:
        terminal.expect("q quit")
        assert terminal.raw.isascii() and b"\\u" not in terminal.raw
        assert "Corpus <" in terminal.screen
        terminal.expect("Saved", after=b"e\x15caf\xe9.csv\r")
    assert Path("café.csv").exists()


def test_a_long_paste_that_comes_as_keys_gives_no_commands(study):
    def takes_keys_again():
        if not terminal.read(0.3):  # Keys are dropped until there has been a pause.
            terminal.process.send("5")
        return "Near-identical" in terminal.screen

    with Terminal(study.path) as terminal:
        terminal.expect("q quit")
        # More than the explorer reads at once, but little enough to be written without a pause.
        terminal.process.send("the quick fox\r" * 560)
        terminal.wait(takes_keys_again, "no answer")
        assert terminal.finish() == 0
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT"])  # SIGTERM comes during an export, below.
def test_a_signal_ends_the_explorer_and_gives_the_terminal_back(study, name):
    with Terminal(study.path) as terminal:
        terminal.expect("q quit")
        terminal.expect("Export", after="e")
        terminal.process.kill(getattr(signal, name))
        assert ended(terminal) == 128 + getattr(signal, name)
        assert_restored(terminal)


def test_a_suspended_explorer_can_be_killed(study):
    with Terminal("--norc", "-b", command="bash") as terminal:
        terminal.expect("q quit", after=f"{shlex.join([COMMAND, str(study.path)])}\r")
        terminal.expect("Stopped", after="\x1a")
        terminal.expect("Exit 143", after="kill %1\r")


@pytest.mark.parametrize("redirect", ["2>&-", "2>log"])
def test_the_explorer_needs_no_stderr(study, redirect):
    line = f"exec {shlex.join([COMMAND, str(study.path)])} {redirect}"
    with Terminal("-c", line, command="sh") as terminal:
        terminal.expect("q quit")
        assert terminal.finish() == 0


def status_after_closing(command, awaited):
    """The terminal closes, and no SIGHUP gets through."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (30, 100))
    process = subprocess.Popen(
        command,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm-256color"},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    )
    try:
        os.close(theirs)
        seen = b""
        while awaited not in seen:
            assert select.select([ours], [], [], 60)[0]
            seen += os.read(ours, 2**16)
        os.close(ours)
        process.send_signal(signal.SIGHUP)
        Path("hold").unlink(missing_ok=True)
        return process.wait(60)
    finally:
        process.kill()


def test_the_explorer_leaves_when_its_terminal_closes(study):
    assert status_after_closing([COMMAND, study.path], b"quit") == 129


def test_a_build_that_ignores_sighup_outlives_its_terminal():
    command = [sys.executable, *held_up(BUILD), "build", made_up.write_study(Path()), "-o", "r"]
    assert status_after_closing(command, b"25%") == 0
    assert Path("r/colloc-results.json").exists()


@pytest.mark.parametrize("how", ["q", signal.SIGTERM])
def test_an_export_ends_with_the_explorer(study, how):
    with Terminal(*held_up(EXPORT), study.path, command=sys.executable) as terminal:
        terminal.expect("q quit")
        terminal.expect("Saving… 25%", after="e\r")
        assert list(Path().glob(".*.partial"))
        terminal.process.send(how) if how == "q" else terminal.process.kill(how)
        assert ended(terminal) == (0 if how == "q" else 143)
        assert b"An export was still being written" in terminal.raw
        assert_restored(terminal)
    assert list(Path().iterdir()) == [Path("hold")]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_ends_a_build_and_shows_the_cursor_again(name):
    arguments = [*held_up(BUILD), "build", made_up.write_study(Path()), "-o", "r"]
    with Terminal(*arguments, command=sys.executable) as terminal:
        terminal.expect("25%")
        assert "Reading" not in terminal.screen
        terminal.process.kill(getattr(signal, name))
        assert ended(terminal) == 128 + getattr(signal, name)
        assert_restored(terminal)
        assert not terminal.screen.strip()


@pytest.mark.parametrize(
    ("work", "flags", "label"),
    [
        (VIEW, [], "Computing"),
        (EXPORT, ["--format", "csv"], "Writing"),
        (EXPORT, ["-o", "a.csv"], "Writing a.csv"),
    ],
    ids=["table", "csv", "file"],
)
def test_a_wait_shows_a_bar_that_leaves_no_trace(study, work, flags, label):
    arguments = ["nbest", study.path, "-n", "5", *flags]
    with Terminal(*arguments) as quick:
        assert ended(quick) == 0
    with Terminal(*held_up(work), *arguments, command=sys.executable) as slow:
        slow.expect("25%")
        assert label in slow.screen
        Path("hold").unlink()
        assert ended(slow) == 0
        assert_restored(slow)
    assert slow.screen == quick.screen


def test_a_wait_of_unknown_length_is_named():
    arguments = ["score", made_up.write_tsv(made_up.table(), Path("t.tsv")), "-o", "a.csv"]
    with Terminal(*held_up(READ), *arguments, command=sys.executable) as terminal:
        terminal.expect("Reading")
        Path("hold").unlink()
        assert ended(terminal) == 0
        assert not terminal.screen.strip()


def test_work_within_our_patience_shows_no_bar():
    script = "from colloc_tui.cli import bars, main; bars.PATIENCE = 600; main.run()"
    arguments = ["-c", script, "nbest", made_up.write_study(Path()), "--format", "tsv"]
    with Terminal(*arguments, command=sys.executable) as terminal:
        assert ended(terminal) == 0
    assert b"collocate" in terminal.raw and b"\x1b" not in terminal.raw


@pytest.mark.parametrize("format", ["csv", "tsv", "json"])
def test_escape_bytes_are_text_on_a_terminal_and_exact_in_a_pipe(call, format):
    word = "a\x1b[31m\x9b\x07b"
    made_up.write_tsv(made_up.table(nodes=[word]), Path("t.tsv"))
    arguments = ["score", "t.tsv", "--measure", "MI", "--format", format]
    with Terminal("-c", f"{shlex.join([COMMAND, *arguments])} 2>log", command="sh") as terminal:
        assert ended(terminal) == 0
    shown, piped = terminal.raw.decode(), call(*arguments).stdout
    assert not set(shown) & set("\x1b\x9b\x07")
    if format == "json":
        assert json.loads(shown) == json.loads(piped)
    else:
        assert "a\ufffd[31m\ufffd\ufffdb" in shown and word in piped


def test_a_terminal_with_a_code_page_gets_its_own_bytes():
    made_up.write_tsv(made_up.table(nodes=["café", "ręka"]), Path("t.tsv"))
    for command in (["score", "--format", "csv"], ["score"], ["check"]):
        with Terminal(*command, "t.tsv", PYTHONIOENCODING="cp1252") as terminal:
            assert ended(terminal) == 0
        assert b"caf\xe9" in terminal.raw and b"r?ka" in terminal.raw
