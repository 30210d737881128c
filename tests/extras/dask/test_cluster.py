"""A real scheduler and workers on loopback."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client

from spacy_comments import CommentsError, analyze

DASK = Path(sys.executable).with_name("dask")


@pytest.fixture
def cluster(tmp_path):
    address_file = tmp_path / "scheduler.json"
    common = ["--scheduler-file", address_file, "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    lines = [["scheduler", "--port", "0"], *[["worker", "--no-nanny", "--nthreads", "1"]] * 2]
    processes = [subprocess.Popen([DASK, *line, *common], cwd=tmp_path) for line in lines]
    try:
        with Client(scheduler_file=str(address_file), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, {process.pid: process for process in processes}
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_output_though_a_worker_is_killed(cluster, sample_path):
    client, processes = cluster
    sample = list(map(json.loads, sample_path.read_bytes().splitlines()))
    threads = [thread | {"id": f"{thread['id']}-{copy}"} for copy in range(16) for thread in sample]
    pids, killed = client.run(os.getpid), []

    def kill_a_busy_worker():
        deadline = time.monotonic() + 120
        while not killed and time.monotonic() < deadline:
            if busy := [worker for worker, tasks in client.processing().items() if tasks]:
                processes[pids[busy[0]]].kill()
                killed.append(busy[0])
            time.sleep(0.02)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    results = analyze(threads, scheduler=client.scheduler.address)
    killer.join()
    assert killed
    assert list(results) == list(analyze(threads, workers=1))


def test_a_bad_address_is_refused_before_anything_is_written(sample_path, tmp_path):
    with pytest.raises(CommentsError, match="No Dask scheduler"):
        analyze(sample_path, tmp_path / "out", scheduler="nonsense://127.0.0.1:1")
    assert not (tmp_path / "out").exists()
