"""The cache does no work twice, never shows what is stale or damaged, and keeps to its limit."""

import gc
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cache import Cache, cache_root, total_size
from colloc_tui.counting import count as counting
from colloc_tui.counting import token_files
from colloc_tui.evaluation import ranker
from colloc_tui.formats.corpora.shards import Cutter
from colloc_tui.study import ready_made, table_task
from tests import made_up

GOLD = made_up.gold(made_up.table(0, made_up.NODES[:8]))
OTHER_GOLD = made_up.gold(made_up.table(1, made_up.NODES[8:]), unseen=())


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.setattr("colloc_tui.counting.reading.even_shard_bytes", lambda *_: 1000)
    (tmp_path / "text.txt").write_text(made_up.text(sentences=130))
    return tmp_path / "text.txt"


@pytest.fixture
def work(monkeypatch):
    """What has been done since the last call."""
    done = []

    def spy(owner, name, describe):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: done.extend(describe(*a)) or real(*a, **k))

    spy(Cutter, "read", lambda *_: ["read"])
    spy(Cutter, "read_apart", lambda *_: ["read"])
    spy(ready_made, "read_table", lambda *_: ["read"])
    spy(counting, "count_corpus", lambda _, contexts: contexts)
    spy(ranker.Ranker, "add", lambda r, *_: [(m.name, t) for m in r.measures for t in r.thresholds])

    def since_last(distinct=True):
        taken = list(done)
        done.clear()
        return set(taken) if distinct else taken

    return since_last


def contents(results):
    thresholds = results.values("threshold")[:2]
    lists = [results.nbest(n, threshold=t).rows() for n in (3, "all") for t in thresholds]
    return results.report(n=10).rows(), lists


def flip_a_bit(path, rng):
    content = bytearray(path.read_bytes())
    content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
    path.write_bytes(content)


@pytest.fixture(scope="module")
def fresh():
    """The contents of fresh builds, which do not depend on where other results are."""
    return {}


@pytest.mark.parametrize(("gold", "output"), [(GOLD, None), (None, "same"), (GOLD, "another")])
def test_each_change_does_only_its_own_work(tmp_path, text, work, monkeypatch, fresh, gold, output):
    monkeypatch.setattr(table_task, "LEAST_ROWS_FOR_HEAD", 0)
    monkeypatch.setattr(table_task, "HEAD_SIZE", 3)
    options = {"gold": gold, "context": "L1/R1", "threshold": [1], "measure": ["G2"]}
    changes = [
        ({}, {"read", "L1/R1", ("G2", 1)}),
        ({"threshold": [1, 3]}, {("G2", 3)}),
        ({"measure": ["G2", "MI"]}, {("MI", 1), ("MI", 3)}),
        ({"formulas": {"mine": "O11 / E11"}}, {("mine", 1), ("mine", 3)}),
        ({"formulas": {"mine": "O11"}}, {("mine", 1), ("mine", 3)}),
        ({"formulas": {}, "measure": ["MI"], "threshold": [3]}, set()),
        ({"context": "L1/R1,sentence"}, {"sentence", ("MI", 3)}),
        ({"gold": OTHER_GOLD}, {"L1/R1", "sentence", ("MI", 3)}),
        ({"gold": OTHER_GOLD.head(30)}, {("MI", 3)}),
    ]
    built = []
    for number, (change, expected) in enumerate(changes):
        options |= change
        folder = output and tmp_path / (output if output == "same" else str(number))
        results = colloc_tui.build(text, folder, **options)
        assert work() == expected, change
        built.append((dict(options), contents(results)))
    for number, (options, reused) in enumerate(built[1:]):
        key = number, options["gold"] is None
        if key not in fresh:
            fresh[key] = contents(colloc_tui.build(text, tmp_path / "new", fresh=True, **options))
        assert reused == fresh[key]


@pytest.mark.parametrize("is_table", [False, True])
def test_another_threshold_stores_no_second_copy(tmp_path, text, call, is_table):
    target = made_up.write_tsv(made_up.table(), tmp_path / "table.tsv") if is_table else text
    for flags in ([], ["--threshold", "7"], ["--threshold", "1", "--measure", "LRC"]):
        call("report", target, *([] if is_table else ["--context", "L1/R1,sentence"]), *flags)
    files = list(cache_root().rglob("*.candidates.parquet"))
    assert len(files) == 3 * len({path.stat().st_ino for path in files})


def test_a_folder_of_the_users_shares_no_file_and_holds_no_text(tmp_path, text):
    colloc_tui.build(text, context="L1/R1")
    folder = colloc_tui.build(text, tmp_path / "results", context="L1/R1").path
    colloc_tui.build(text, context="L1/R1", threshold=2)
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert {path.stat().st_nlink for path in files} == {1}
    assert {path.suffix for path in files} == {".json", ".lock", ".parquet"}
    (tokens,) = {path.parent for path in cache_root().rglob("*.tokens")}
    assert tokens.stat().st_mode & 0o077 == 0


def test_without_hard_links_files_are_copied(text, work, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    first = colloc_tui.build(text, context="L1/R1", threshold=[1, 2], measure="G2")
    work()
    second = colloc_tui.build(text, context="L1/R1", threshold=[2, 1], measure="G2")
    assert (work(), contents(second)) == (set(), contents(first))


def test_subcorpora_and_count_read_the_text_once(tmp_path, text, work):
    packed = tmp_path / "packed.txt.gz"
    packed.write_bytes(gzip.compress(text.read_bytes()))
    expected = colloc_tui.count(text, "L2/R2", sizes=[1])
    shards = work(distinct=False).count("read")
    colloc_tui.build(packed, context="L1/R1", sizes=[0.25, 0.5, 0.75])
    assert work(distinct=False).count("read") == shards > 3
    assert_frame_equal(colloc_tui.count(packed, "L2/R2"), expected.drop("corpus"))
    assert "read" not in work()


def test_reading_that_is_cut_off_resumes(text, work):
    def interrupt(step):
        if step.fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        colloc_tui.count(text, progress=interrupt)
    resumed = colloc_tui.count(text)
    reads = work(distinct=False).count("read")
    assert reads == len(list(cache_root().rglob("*.tokens")))
    shutil.rmtree(cache_root())
    assert_frame_equal(resumed, colloc_tui.count(text))


WITH_FUNCTION = """
import sys, colloc_tui
from colloc_tui.counting import count
count.count_corpus = None
formulas = {"mine": lambda cells: cells.O11}
print(colloc_tui.build(sys.argv[1], context="L1/R1", formulas=formulas).path)
"""


def test_a_python_function_has_nothing_counted_again(text):
    first = colloc_tui.build(text, context="L1/R1", formulas={"mine": lambda cells: cells.O11})
    path = str(first.path)
    del first  # Open results keep their folder to themselves.
    gc.collect()
    again = subprocess.check_output([sys.executable, "-c", WITH_FUNCTION, text], text=True)
    assert again.strip() == path


def test_two_functions_of_one_name_keep_their_own_results(text):
    up, down = (
        colloc_tui.build(text, context="L1/R1", formulas={"mine": lambda c, s=sign: s * c.O11})
        for sign in (1, -1)
    )
    assert up.nbest(1, measure="mine")["score"][0] > 0 > down.nbest(1, measure="mine")["score"][0]


# Inputs that change


@pytest.mark.parametrize("is_table", [False, True])
def test_an_edit_that_is_undone_during_a_build_does_not_stay(tmp_path, text, monkeypatch, is_table):
    path = made_up.write_tsv(made_up.table(), tmp_path / "table.tsv") if is_table else text
    original = path.read_text()
    os.utime(path, (0, 0))
    owner, name = (ready_made, "read_table") if is_table else (Cutter, "_load")
    real = getattr(owner, name)

    def while_edited(*arguments):
        with path.open("r+") as file:
            file.write(original.replace("tea", "ale"))
        outcome = real(*arguments)
        with path.open("r+") as file:
            file.write(original)
        return outcome

    with monkeypatch.context() as patch, pytest.raises(InputError, match="changed while"):
        patch.setattr(owner, name, while_edited)
        colloc_tui.build(path)
    nodes = set(colloc_tui.build(path).nbest("all")["node"])
    assert "tea" in nodes and "ale" not in nodes


@pytest.mark.parametrize("job", [colloc_tui.count, colloc_tui.build])
@pytest.mark.parametrize("harm", [lambda path: os.truncate(path, 2500), Path.unlink])
def test_a_corpus_that_is_cut_short_while_it_is_counted_is_refused(text, job, harm):
    def progress(_):
        if text.exists():
            harm(text)

    with pytest.raises(InputError, match=r"text\.txt.*changed while"):
        job(text, progress=progress)


# Damage


@pytest.mark.parametrize("output", [None, "results"])
def test_the_next_build_mends_any_file(tmp_path, text, output):
    options = {"gold": GOLD, "context": "L1/R1", "measure": "G2", "threshold": [1, 2]}
    folder, rng = output and tmp_path / output, random.Random(0)
    first = colloc_tui.build(text, folder, **options)
    expected = contents(first)
    files = [*first.path.rglob("*.*"), *cache_root().glob("*.json")]
    files = sorted(path for path in files if path.stat().st_size)
    assert len(files) > 12
    for path in files:
        flip_a_bit(path, rng)
        assert contents(colloc_tui.build(text, folder, **options)) == expected, path.name


def test_damaged_tokens_are_read_again_and_no_others(text, work):
    expected, rng = colloc_tui.count(text), random.Random(0)
    files = sorted(cache_root().rglob("*.tokens"))
    harms = [
        lambda path: flip_a_bit(path, rng),
        lambda path: os.truncate(path, path.stat().st_size - 12),
        lambda path: path.write_bytes(b"\xff" * 50),
        Path.unlink,
    ]
    for harm in harms:
        work()
        for path in rng.sample(files, 2):
            harm(path)
        assert_frame_equal(colloc_tui.count(text), expected)
        assert work(distinct=False).count("read") == 2
        assert all(map(token_files.is_whole, files))
    (listing,) = files[0].parent.glob("*.json")
    checksum, shards = json.loads(listing.read_text())
    listing.write_text(json.dumps([checksum, shards[1:]]))
    assert_frame_equal(colloc_tui.count(text), expected)


def test_a_changed_number_in_the_manifest_or_a_step_record_never_shows(tmp_path):
    table, folder = made_up.table(), tmp_path / "results"
    expected = contents(colloc_tui.build(table, folder, gold=GOLD, gold_scope="nodes"))
    size, changed = str(GOLD.height), 0
    for path in folder.rglob("*.json"):
        text = json.dumps(json.loads(path.read_text()))
        changed += f'"size": {size},' in text
        path.write_text(text.replace(f'"size": {size},', f'"size": 1{size},'))
    assert changed >= 2
    with pytest.raises(InputError, match="has changed since it was written"):
        colloc_tui.open_results(folder)
    assert contents(colloc_tui.build(table, folder, gold=GOLD, gold_scope="nodes")) == expected


def test_other_line_ends_in_the_manifest_are_no_damage(tmp_path):
    results = colloc_tui.build(made_up.table(), tmp_path / "results")
    expected, manifest = contents(results), results.path / "colloc-results.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert contents(colloc_tui.open_results(results.path)) == expected


def test_a_first_build_that_fails_and_loses_its_lock_file_can_be_run_again(
    tmp_path, text, monkeypatch
):
    folder = tmp_path / "results"
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(table_task, "_rank", lambda *_: 1 / 0)
        colloc_tui.build(text, folder, context="L1/R1")
    (folder / "colloc-results.lock").unlink()
    assert colloc_tui.build(text, folder, context="L1/R1").nbest(3).height == 3


def test_files_that_a_reader_keeps_from_being_deleted_go_with_the_next_build(tmp_path, monkeypatch):
    folder, real = tmp_path / "results", os.unlink

    def unlink(path, **options):
        if str(path).endswith(".parquet"):
            raise PermissionError
        real(path, **options)

    colloc_tui.build(made_up.table(0), folder)
    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", unlink)
        colloc_tui.build(made_up.table(1), folder)
    assert len(list(folder.rglob("*.candidates.parquet"))) == 2
    colloc_tui.build(made_up.table(1), folder)
    assert len(list(folder.rglob("*.candidates.parquet"))) == 1


# Its size


def cached_names():
    return [item.note.name for item in Cache().items() if item.sizes]


def build_table(folder, name):
    path = folder / f"{name}.tsv"
    if not path.exists():
        made_up.write_tsv(made_up.table(ord(name)), path)
    return colloc_tui.build(path)


def test_the_least_recently_used_goes_first_and_nothing_that_is_open(tmp_path):
    for name in "abc":
        build_table(tmp_path, name)
    build_table(tmp_path, "a")
    gc.collect()
    Cache().set_limit(int(1.1 * total_size(Cache().items())))
    opened = build_table(tmp_path, "d")
    assert cached_names() == ["c", "a", "d"]
    Cache().set_limit(0)
    build_table(tmp_path, "e")
    assert cached_names() == ["d", "e"]
    assert opened.nbest(3).height == 3


def test_tokens_beyond_the_limit_are_not_kept(text, little_memory):
    Cache().set_limit(1000)
    little_memory()
    rows = colloc_tui.count(text)
    assert not list(cache_root().rglob("*.tokens"))
    Cache().set_limit(10**9)
    assert_frame_equal(rows, colloc_tui.count(text))


def test_the_command_shows_and_clears_only_what_is_ours(tmp_path, text, call):
    own = [cache_root() / "thesis.tex", cache_root() / ("a" * 24) / "notes.txt"]
    own[1].parent.mkdir()
    for path in own:
        path.write_text("mine")
    old = shutil.copytree(
        Path(__file__).with_name("format-1") / "results", cache_root() / ("b" * 24)
    )
    call("build", text, "--context", "L1/R1", "-o", "results")
    opened = build_table(tmp_path, "a")
    shown = call("cache", "--limit", "1.5 GB")
    rows = [line.split("\t")[:2] for line in shown.stdout.splitlines()[1:]]
    assert rows == [["results", "a"], ["tokens", "text"], ["results", "(no name)"]]
    assert "Above 1.5 GB" in shown.stderr and str(cache_root()) in shown.stderr
    assert "in use" in call("cache", "--clear").stderr
    assert (cached_names(), old.exists(), opened.nbest(3).height) == (["a"], False, 3)
    assert all(path.read_text() == "mine" for path in own)
    assert colloc_tui.open_results(tmp_path / "results").nbest(3).height == 3
    assert "no size" in call("cache", "--limit", "50", status=2).stderr


def test_what_a_killed_job_leaves_is_deleted():
    job = (
        "import os, colloc_tui.cache as c; k = c.Cache(); (k.scratch() / 'x').touch(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", job], check=True)
    assert list(cache_root().rglob("x"))
    Cache().close()
    assert not list(cache_root().glob("users/*"))


def test_a_cache_that_cannot_be_written_stops_only_what_needs_it(
    tmp_path, text, monkeypatch, little_memory
):
    little_memory()
    monkeypatch.setenv("COLLOC_TUI_CACHE", str(text / "cache"))
    assert colloc_tui.build(text, tmp_path / "results", context="L1/R1").nbest(3).height == 3
    with pytest.raises(InputError, match="COLLOC_TUI_CACHE"):
        colloc_tui.build(text)
