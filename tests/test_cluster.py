import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import colloc_tui
from colloc_tui.cache import Cache
from colloc_tui.counting.count import count_corpus
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.study.subcorpora import Readers
from colloc_tui.work import Cluster
from tests import made_up

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_results_of_a_local_build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made_up.write_study(tmp_path)
    for number in range(12):
        (tmp_path / f"part-{number}.txt").write_text(made_up.text(number, 3000))
    with open("study.toml", "a") as file:  # noqa: PTH123
        file.write('[corpus.text]\nfiles = "part-*.txt"\n')
    monkeypatch.setattr("colloc_tui.counting.reading.even_shard_bytes", lambda *_: 2**16)
    local = colloc_tui.build("study.toml", "local")

    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        # Elsewhere, as on a real cluster, so that relative paths would show.
        workers = [subprocess.Popen(command, cwd="/", stderr=subprocess.DEVNULL) for _ in range(3)]
        try:
            client.wait_for_workers(3, timeout=120)
            doomed = {"Counting": workers[0], "Evaluating": workers[1]}

            def kill_midway(step):
                if 0.2 < step.fraction < 1 and (worker := doomed.pop(step.label.split()[0], None)):
                    worker.kill()

            remote = colloc_tui.build(
                "study.toml",
                "remote",
                scheduler=cluster.scheduler_address,
                fresh=True,
                progress=kill_midway,
            )
            assert not doomed
            assert len(client.nthreads()) == 1
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert remote.report(n=20).equals(local.report(n=20))
    assert remote.nbest("all", corpus="text").equals(local.nbest("all", corpus="text"))
    assert sorted(p.name for p in remote.path.rglob("*")) == sorted(
        p.name for p in local.path.rglob("*")
    )


LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}


def test_an_adaptive_cluster_without_workers_counts_by_ranges(tmp_path, little_memory):
    text = tmp_path / "text.txt"
    text.write_text(made_up.text())
    options = {"context": "L2/R2,sentence", "measure": "G2"}
    local = colloc_tui.build(text, tmp_path / "local", **options)
    little_memory(2000)
    with distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **LOCAL) as cluster:
        cluster.adapt(minimum=0, maximum=2, interval="100ms", wait_count=100)
        address = cluster.scheduler_address
        remote = colloc_tui.build(
            text, tmp_path / "remote", scheduler=address, fresh=True, **options
        )
    assert remote.opened.store.manifest.entries[0].table.parts
    assert remote.nbest("all").equals(local.nbest("all"))


def test_a_worker_without_the_package_is_one_message(tmp_path):
    worker = "import sys; sys.modules['colloc_tui'] = None\n"
    worker += "from distributed.cli.dask_worker import main; main()"
    with distributed.LocalCluster(n_workers=0, **LOCAL) as cluster:
        command = [sys.executable, "-c", worker, cluster.scheduler_address, "--host=127.0.0.1"]
        command += ["--nthreads=1", "--no-nanny", "--no-dashboard"]
        with subprocess.Popen(command, cwd="/", stderr=subprocess.DEVNULL) as process:
            try:
                with pytest.raises(colloc_tui.InputError, match="every worker need colloc-tui"):
                    colloc_tui.build(made_up.table(), scheduler=cluster.scheduler_address)
            finally:
                process.kill()


def test_workers_that_cannot_see_the_cache_still_count(tmp_path, little_memory):
    text = tmp_path / "text.txt"
    text.write_text(made_up.text())
    expected = colloc_tui.count(text, "L2/R2")
    little_memory(2000)
    with ThreadPoolExecutor(1) as thread:
        readers = Readers(Cache(), Cluster(thread, 1, sees=lambda _: False))
        reader = readers.of("text", open_corpus([text.name], tmp_path))
        table = count_corpus(reader, ["L2/R2"]).table("L2/R2")
    assert reader.cache is None
    assert table.with_words().select(expected.columns).equals(expected)
