import compileall
import gc
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import colloc_tui
from colloc_tui.cli import main
from colloc_tui.cli.targets import sample_study
from tests import made_up

COMMAND = str(Path(sys.executable).with_name("colloc-tui"))


def pytest_configure():
    # As an installation does. Otherwise every command may have to compile the package again.
    compileall.compile_dir(Path(colloc_tui.__file__).parent, quiet=2)
    # Workers of pytest-xdist inherit these, and they would override the size of any terminal.
    for name in ("COLUMNS", "LINES"):
        os.environ.pop(name, None)


def pytest_collection_finish():
    # What has been imported stays, and every full collection would have to walk through it.
    gc.freeze()
    gc.set_threshold(50_000)


def heed_signals():
    """For a child process. Tests that run in the background would pass on ignored signals."""
    for name in ("SIGINT", "SIGHUP", "SIGTSTP"):
        signal.signal(getattr(signal, name), signal.SIG_DFL)


@pytest.fixture(scope="session")
def reference():
    """The folder of files that other people made with other tools."""
    folder = os.environ.get("COLLOC_TUI_REFERENCE_DATA")
    if not folder:
        pytest.skip("COLLOC_TUI_REFERENCE_DATA does not name the folder of reference files")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def cache_of_shared_fixtures(tmp_path_factory):
    """They are made before any test's own cache, and must not draw on the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLLOC_TUI_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("COLLOC_TUI_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def krenn(reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("krenn") / "results"
    return colloc_tui.build(reference / "krenn_pp_verb.ds", folder, threshold=[1, 50, 100])


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The results of the made-up study. Tests must leave them as they are."""
    folder = tmp_path_factory.mktemp("study")
    return colloc_tui.build(made_up.write_study(folder), folder / "results")


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "results"
    return colloc_tui.build(sample_study(), folder, learn=False)


@pytest.fixture
def run(tmp_path):
    """Runs the installed command in the test's folder."""

    def run(*arguments, status=0, **options):
        command = [COMMAND, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Like `run`, but in this process, which is much faster."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["colloc-tui", *map(str, arguments)])
        done = subprocess.CompletedProcess(arguments, main._status(), *capsys.readouterr())
        assert done.returncode == status, done.stderr
        return done

    return call


@pytest.fixture
def little_memory(monkeypatch):
    """Call it, and a small corpus goes the way of a huge one: by ranges, parts and batches."""

    def limit(size=300, first_pass=True):
        limits = {
            "counting.counts.LEAST_WORK_IN_A_RANGE": size,
            "counting.counts.MOST_WORK_AT_ONCE": size,
            "counting.tables.MOST_ROWS_IN_A_PART": size // 5,
            "study.counted.MOST_ROWS_IN_ONE_FILE": 0,
            "store.data.MOST_ROWS_IN_A_BATCH": size // 3,
            "study.labelling.MOST_ROWS_COMPARED": size,
        }
        if first_pass:
            limits["counting.tally.MOST_PAIRS_HELD"] = size // 10
            limits["counting.first_pass.MOST_WORK_IN_A_BLOCK"] = size
            limits["counting.first_pass.MOST_TOKENS_HELD"] = 4 * size
        for name, value in limits.items():
            monkeypatch.setattr(f"colloc_tui.{name}", value)

    return limit
