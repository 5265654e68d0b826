import subprocess
import sys

import pytest

import colloc_tui
from tests import made_up

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_results_of_a_local_build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made_up.write_study(tmp_path)
    for number in range(24):
        (tmp_path / f"part-{number}.txt").write_text(made_up.text(number, 3000))
    with open("study.toml", "a") as file:  # noqa: PTH123
        file.write('[corpus.text]\nfiles = "part-*.txt"\n')
    monkeypatch.setattr("colloc_tui.counting.count.even_shard_bytes", lambda *_: 2**16)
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
                "study.toml", "remote", scheduler=cluster.scheduler_address, progress=kill_midway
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
