"""The installed command in real pseudo-terminals, and through a real SSH server."""

import getpass
import os
import re
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest

from tests.conftest import COMMAND, heed_signals
from tests.explorer.terminal import Terminal

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
MOUSE_ON = b"\x1b[?1000h"


def colour_codes(raw):
    return {code for codes in re.findall(rb"\x1b\[([\d;]*)m", raw) for code in codes.split(b";")}


def test_it_takes_the_mouse_fills_a_resized_window_and_is_silent_when_idle(study):
    with Terminal(study.path, size=(80, 24)) as terminal:
        terminal.expect("q quit")
        assert MOUSE_ON in terminal.raw and b"38;5;" in terminal.raw
        assert "n sizes" not in terminal.screen
        terminal.display.resize(45, 160)
        terminal.process.setwinsize(45, 160)
        terminal.expect("n sizes")
        terminal.expect("○  ΔPmax")
        # Longer than a cursor's blink. A frame that comes late only makes this wait again.
        terminal.wait(lambda: not terminal.read(0.6), "no silence")
        assert terminal.finish("\x03") == 0


def test_sixteen_colours_and_no_mouse(study):
    with Terminal(study.path, "--no-mouse", TERM="xterm") as terminal:
        terminal.expect("q quit")
        terminal.expect("Near-identical", after="5")
        assert MOUSE_ON not in terminal.raw
        assert b"38" not in colour_codes(terminal.raw)
        assert {b"31", b"34", b"36"} <= colour_codes(terminal.raw)


def test_without_colour_each_curve_has_its_sign(study):
    with Terminal(study.path, NO_COLOR="1") as terminal:
        terminal.expect("q quit")
        assert colour_codes(terminal.raw) <= {b"", b"0", b"1", b"2", b"7", b"39", b"49"}
        assert all(terminal.screen.count(sign) >= 2 for sign in "●■▲◆▼★")


def test_ascii(study):
    with Terminal(study.path, "--ascii") as terminal:
        terminal.expect("q quit")
        screens = {"2": "Rank", "3": "AP50 by", "5": "Near-", "6": "are missed", "e": "Esc: cancel"}
        for key, text in screens.items():
            terminal.expect(text, after=key)
        terminal.escape("Esc: cancel")
        terminal.expect("Its keys", after="?")
        assert terminal.raw.isascii()
        assert b"\\u" not in terminal.raw


def test_keys_that_arrive_in_one_burst_are_taken_in_order(study):
    with Terminal(study.path) as terminal:
        terminal.expect("q quit")
        terminal.expect("Saved burst.tsv", after="2/node:tx\x7fea\re5\r\x15burst.tsv\r")
    listed = pl.read_csv("burst.tsv", separator="\t")
    assert listed.equals(study.nbest(5, filter="node:tea"))


def test_it_comes_back_whole_after_ctrl_z(study):
    with Terminal("--norc", command="bash") as terminal:
        terminal.expect("q quit", after=f"{shlex.join([COMMAND, str(study.path)])}\r")
        terminal.expect("Stopped", after="\x1a")
        terminal.display.reset()
        terminal.expect("q quit", after="fg\r")
        assert "Precision by recall" in terminal.screen
        terminal.process.send("q")


def test_without_a_terminal_it_points_to_report(study, call):
    assert f"colloc-tui report {study.path}" in call(study.path, status=2).stderr
    with Terminal(study.path, TERM="dumb", size=(400, 20)) as terminal:
        terminal.expect("TERM is dumb")
        assert terminal.finish("") == 2
        assert b"\x1b" not in terminal.raw


def test_a_report_is_a_table_on_a_terminal(study):
    with Terminal("report", study.path, "--measure", "G2", "--gold", "wordlist") as terminal:
        terminal.expect("Candidates  Coverage")
        terminal.expect("G²")


@pytest.fixture
def ssh(tmp_path):
    """The arguments of `ssh -t` to a server of our own on loopback."""
    if not (SSHD and shutil.which("ssh")) or (os.geteuid() == 0 and not Path("/run/sshd").is_dir()):
        pytest.skip("needs OpenSSH's server and client")
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    Path("known").write_text(f"[127.0.0.1]:{port} {Path('host.pub').read_text()}")
    Path("sshd.conf").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {tmp_path}/user.pub\nAuthenticationMethods publickey\nUsePAM yes\n"
    )
    command = [SSHD, "-D", "-E", tmp_path / "log", "-f", tmp_path / "sshd.conf"]
    with subprocess.Popen(command, preexec_fn=heed_signals) as server:
        while "listening" not in (Path("log").read_text() if Path("log").exists() else ""):
            assert server.poll() is None
            time.sleep(0.02)
        options = ["-oUserKnownHostsFile=known", "-oIdentitiesOnly=yes", "-oIdentityAgent=none"]
        yield [
            "-t",
            "-F",
            "none",
            "-i",
            "user",
            *options,
            "-p",
            port,
            f"{getpass.getuser()}@127.0.0.1",
        ]
        server.terminate()


def remotely(ssh, folder, results):
    cache = f"COLLOC_TUI_CACHE={shlex.quote(os.environ['COLLOC_TUI_CACHE'])}"
    explorer = shlex.join([COMMAND, str(results), "--corpus", "news", "--context", "L1/R1"])
    script = f"cd {shlex.quote(str(folder))}; echo $$ > pid; exec env {cache} {explorer}"
    return Terminal(*ssh, script, command="ssh")


def test_a_session_over_ssh(ssh, study, tmp_path):
    setting = {"gold": "dictionary", "corpus": "news", "context": "L1/R1", "threshold": 1}
    steps = {"": {}, "c": {"corpus": "web"}, "x": {"context": "L5/R5"}, "t": {"threshold": 5}}
    with remotely(ssh, tmp_path, study.path) as terminal:
        for key, change in (steps | {"o": {"gold": "wordlist"}}).items():
            setting |= change
            terminal.expect(study.view("curves", **setting).status, after=key)
        terminal.expect("Collocate", after="2")
        terminal.expect("100-best.csv", after="e")
        terminal.expect("Saved", after="\r\r")
        assert terminal.finish() == 0
    assert pl.read_csv(next(tmp_path.glob("*.csv"))).equals(study.nbest(**setting))


def test_a_dropped_connection_leaves_no_process(ssh, study, tmp_path):
    with remotely(ssh, tmp_path, study.path) as terminal:
        terminal.expect("q quit")
        status = Path("/proc", Path("pid").read_text().strip(), "cmdline")
        assert b"colloc-tui" in status.read_bytes()
        terminal.process.send("b")
        terminal.process.kill(9)
    deadline = time.monotonic() + 30
    with suppress(FileNotFoundError, ProcessLookupError):  # It may end at any moment.
        while status.read_bytes():
            assert time.monotonic() < deadline
            time.sleep(0.05)
