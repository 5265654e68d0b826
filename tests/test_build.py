"""Builds redo only what has changed, and lose nothing however they end."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cache import cache_root
from colloc_tui.counting import count as counting
from colloc_tui.study import ready_made, table_task
from tests import made_up
from tests.conftest import COMMAND, heed_signals

GOLD = made_up.gold(made_up.table())


def contents(results):
    return results.report(n=10).rows(), results.nbest("all").rows()


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def work(monkeypatch):
    """Records the contexts that are counted and the tables that are read and ranked."""
    done = {"counted": [], "read": [], "ranked": []}

    def spy(module, name, kind, what):
        real = getattr(module, name)

        def recording(*arguments, **options):
            done[kind] += what(*arguments)
            return real(*arguments, **options)

        monkeypatch.setattr(module, name, recording)

    spy(counting, "count_corpus", "counted", lambda _, contexts: contexts)
    spy(ready_made, "read_table", "read", lambda path, *_: [path.name])
    spy(table_task, "_rank", "ranked", lambda *_: [1])

    def since_last():
        taken = {kind: list(items) for kind, items in done.items() if items}
        for items in done.values():
            items.clear()
        return taken

    return since_last


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(made_up.text(sentences=150))
    return tmp_path / "text.txt"


def test_only_a_changed_table_is_redone(tmp_path, work):
    study, folder = made_up.write_study(tmp_path), tmp_path / "results"
    colloc_tui.build(study, folder)
    work()
    colloc_tui.build(study, folder)
    assert work() == {}
    made_up.write_tsv(made_up.table(9), tmp_path / "web-0.tsv")
    results = colloc_tui.build(study, folder)
    assert work() == {"read": ["web-0.tsv"], "ranked": [1]}
    assert contents(results) == contents(colloc_tui.build(study, tmp_path / "fresh"))
    assert files_in(folder) == files_in(tmp_path / "fresh")


def test_a_corpus_is_counted_again_only_for_new_nodes_or_contexts(tmp_path, text, work):
    def build(gold, context="L1/R1,syntactic", folder="results", **options):
        results = colloc_tui.build(text, tmp_path / folder, gold=gold, context=context, **options)
        return results, work().get("counted")

    some = GOLD.filter(GOLD["node"] < "s")
    fewer = some.filter(some["node"] < "f")
    assert build(some)[1] == ["L1/R1", "syntactic"]
    assert build({"a": some, "b": fewer}, measure="all", threshold=3)[1] is None
    reused, counted = build(fewer, measure="all")
    assert counted is None
    fresh = build(fewer, folder="fresh", measure="all")[0]
    assert contents(reused) == contents(fresh)
    assert files_in(reused.path) == files_in(fresh.path)
    averaged = [each.report("correlation", averaged=True) for each in (reused, fresh)]
    assert averaged[0].equals(averaged[1])
    assert build(fewer, "L1/R1,L2/R2")[1] == ["L2/R2"]
    assert build(GOLD, "L1/R1")[1] == ["L1/R1"]


@pytest.mark.parametrize("hashed", [0, 2**20])
def test_the_cache_never_shows_stale_results(tmp_path, monkeypatch, hashed):
    monkeypatch.setattr("colloc_tui.stamps.LARGEST_HASHED", hashed)
    path = tmp_path / "table.tsv"
    for f in (3, 4):
        path.write_text(f"node\tcollocate\tf\na\tb\t{f}\n")
        os.utime(path, (0, 0))
        assert colloc_tui.build(path).nbest()["f"].to_list() == [f]


def test_open_results_follow_a_rebuild(tmp_path):
    opened = colloc_tui.build(made_up.table(0), tmp_path / "results", gold=GOLD)
    before = contents(opened)
    rebuilt = colloc_tui.build(made_up.table(1), tmp_path / "results", gold=GOLD)
    assert contents(opened) == contents(rebuilt) != before


def test_a_reader_is_never_caught_between_two_builds(tmp_path):
    tables = [made_up.table(seed) for seed in (0, 1)]
    expected = [colloc_tui.build(table, gold=GOLD).nbest().rows() for table in tables]
    opened = colloc_tui.build(tables[0], tmp_path / "results", gold=GOLD)
    seen = set()
    with ThreadPoolExecutor(1) as builder:
        for number in range(1, 9):
            build = builder.submit(colloc_tui.build, tables[number % 2], opened.path, gold=GOLD)
            is_done = False
            while not is_done:
                is_done = build.done()
                seen.add(expected.index(opened.nbest().rows()))
                seen.add(expected.index(colloc_tui.open_results(opened.path).nbest().rows()))
            build.result()
    assert seen == {0, 1}


KILLED_BUILD = """
import itertools, os, signal, sys
import colloc_tui

calls, real = itertools.count(), os.replace
os.replace = lambda *paths: real(*paths) if next(calls) < 8 else signal.raise_signal(signal.SIGKILL)
colloc_tui.build(*sys.argv[1:])
"""


@pytest.fixture
def versions(tmp_path, text):
    """A study, the results of an earlier version of it, and those of a fresh build."""
    study = tmp_path / "study.toml"
    study.write_text(
        'contexts = ["L1/R1"]\nthresholds = [1]\nmeasures = ["G2", "MI"]\n[gold]\ng = "gold.tsv"\n'
        '[corpus.c]\nfiles = "text.txt"\ntables = { ready = "table.tsv" }\n'
    )
    built = []
    for seed, name in enumerate(["old", "new"]):
        text.write_text(made_up.text(seed, sentences=40))
        made_up.write_tsv(made_up.table(seed), tmp_path / "table.tsv")
        made_up.write_tsv(made_up.gold(made_up.table(seed)), tmp_path / "gold.tsv")
        built.append(colloc_tui.build(study, tmp_path / name))
    shutil.rmtree(cache_root())  # or other builds would only copy these
    return study, *built


@pytest.fixture
def check_after_mishap(versions):
    """Returns 0 if a folder shows the old results, and 1 for the new. Then a build must mend it."""
    study, old, new = versions
    expected = [contents(old), contents(new)]

    def check(folder):
        state = expected.index(contents(colloc_tui.open_results(folder)))
        assert contents(colloc_tui.build(study, folder)) == expected[1]
        assert files_in(folder) == files_in(new.path)
        shutil.rmtree(folder)
        shutil.rmtree(cache_root())
        return state

    return check


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_build_that_is_killed_loses_nothing(tmp_path, versions, check_after_mishap):
    folder = shutil.copytree(versions[1].path, tmp_path / "results")
    killed = subprocess.run([sys.executable, "-c", KILLED_BUILD, versions[0], folder])
    assert killed.returncode == -signal.SIGKILL
    assert check_after_mishap(folder) == 0


def test_a_build_that_stops_at_any_step_loses_nothing(
    tmp_path, versions, check_after_mishap, monkeypatch
):
    """Copies of the folder and the cache from before each step are what a kill would leave."""
    folder = shutil.copytree(versions[1].path, tmp_path / "results")
    places, moments, turn = [folder, cache_root()], [], threading.Lock()

    def copying(real):
        def step(path, *arguments, **options):
            if not Path(path).is_absolute():  # a temporary file, which `rmtree` names so
                return real(path, *arguments, **options)
            with turn:
                moment = tmp_path / f"moment {len(moments)}"
                moments.append([shutil.copytree(each, moment / each.name) for each in places])
                return real(path, *arguments, **options)

        return step

    with monkeypatch.context() as patch:
        # Only these two change which files a folder has under their final names.
        for name in ("replace", "unlink"):
            patch.setattr(os, name, copying(getattr(os, name)))
        colloc_tui.build(versions[0], folder)
    assert check_after_mishap(folder) == 1
    states, step = [], 0
    while step < len(moments):
        for copy, place in zip(moments[step], places, strict=True):
            copy.rename(place)
        states.append(check_after_mishap(folder))
        # Once the new results show, each further step only deletes one more old file.
        step += 8 if states[-1] else 1
    assert states == sorted(states)
    assert states.count(0) > 15 and states.count(1) > 1


def test_a_build_whose_disk_fills_at_any_write_loses_nothing(
    tmp_path, versions, check_after_mishap, monkeypatch
):
    folder, real = tmp_path / "results", os.fsync
    for step in count():
        steps = iter(range(step))

        def fsync(descriptor, steps=steps):
            if next(steps, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            real(descriptor)

        shutil.copytree(versions[1].path, folder)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                colloc_tui.build(versions[0], folder)
                break
            except InputError as error:
                assert "No space left" in str(error)
        assert not list(folder.rglob("*.partial"))
        check_after_mishap(folder)
    assert step > 12


def test_a_resumed_build_keeps_its_counts(tmp_path, versions, work, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(table_task, "_rank", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            colloc_tui.build(versions[0], tmp_path / "results")
    with pytest.raises(InputError, match="partial"):
        colloc_tui.open_results(tmp_path / "results")
    work()
    assert contents(colloc_tui.build(versions[0], tmp_path / "results")) == contents(versions[2])
    assert work() == {"ranked": [1, 1]}


def test_a_file_size_limit_ends_with_a_message(tmp_path, versions, run):
    resource = pytest.importorskip("resource")
    before = contents(versions[1])

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    done = run("build", versions[0], "-o", "old", status=2, preexec_fn=limit)
    assert "cannot be written" in done.stderr
    assert contents(colloc_tui.open_results(tmp_path / "old")) == before


def test_ctrl_c_ends_a_build_quietly(tmp_path):
    command = [COMMAND, "build", "demo", "--no-learn", "-o", tmp_path / "results"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_signals
    ) as build:
        while not list(tmp_path.glob("results/data/*.parquet")):
            with pytest.raises(subprocess.TimeoutExpired):
                build.wait(0.01)
        build.send_signal(signal.SIGINT)
        assert build.stderr.read().strip() == ""
    assert build.returncode == 130


def test_two_builds_do_not_mix(tmp_path):
    results = colloc_tui.build(made_up.table(), tmp_path / "results")
    with FileLock(results.path / "colloc-results.lock"), pytest.raises(InputError, match="another"):
        colloc_tui.build(made_up.table(1), results.path)


def test_nothing_of_the_users_is_replaced_or_deleted(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    for output in (tmp_path, tmp_path / "thesis.tex"):
        with pytest.raises(InputError, match="not a results folder"):
            colloc_tui.build(made_up.table(), output)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
    folder = colloc_tui.build(made_up.table(), tmp_path / "results").path
    own = [folder / "notes.txt", folder / "data" / "mine.parquet", folder / ".x.00.partial"]
    for path in own:
        path.write_text("mine")
    colloc_tui.build(made_up.table(1), folder, fresh=True)
    assert all(path.read_text() == "mine" for path in own)


def test_bad_input_leaves_nothing_behind(tmp_path):
    path = tmp_path / "table.tsv"
    path.write_text("node\tcollocate\tf\tf1\tf2\tN\na\tb\t7\t5\t9\t100\n")
    with pytest.raises(InputError, match="line 2"):
        colloc_tui.build(path, tmp_path / "results")
    assert list(tmp_path.iterdir()) == [path]


def test_names_never_become_paths(tmp_path):
    inner = tmp_path / "données [1]"
    inner.mkdir()
    made_up.write_tsv(made_up.table(), inner / "t.tsv")
    (inner / "s.toml").write_text(
        '[corpus."../x".tables]\n"../../y" = "t.tsv"\n[corpus."a/b".tables]\nz = "t.tsv"\n'
    )
    results = colloc_tui.build(inner / "s.toml", inner / "results")
    assert results.values("corpus") == ["../x", "a/b"]
    assert results.nbest(corpus="../x").height == 100
    outside = {str(path) for path in files_in(tmp_path) if "results" not in path.parts}
    assert outside == {"données [1]/t.tsv", "données [1]/s.toml"}


def test_a_context_that_cannot_be_counted_is_skipped_with_its_reason(text):
    results = colloc_tui.build(text, gold=GOLD)
    assert "syntactic" not in results.report()["context"]
    assert results.report()["context"].n_unique() == 7
    with pytest.raises(InputError, match="no dependency parse"):
        results.nbest(context="syntactic")
