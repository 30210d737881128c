"""Nothing is lost: to a kill, a full disk, a second run, or someone else's files."""

import json
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from spacy_comments import CommentsError, analyze
from spacy_comments.collection.collection import Collection
from spacy_comments.collection.store import STORE_NAME


@pytest.fixture(scope="module")
def job(sample_path, tmp_path_factory):
    """An input of many batches, and what an unbroken run makes of it."""
    folder = tmp_path_factory.mktemp("job")
    threads = list(map(json.loads, sample_path.read_bytes().splitlines()))
    lines = [
        json.dumps(t | {"id": f"{t['id']}-{copy}", "url": None})
        for copy in range(16)
        for t in threads
    ]
    (folder / "input.jsonl").write_text("\n".join(lines))
    analyze(folder / "input.jsonl", folder / "unbroken")
    return folder / "input.jsonl", (folder / "unbroken" / "threads.jsonl").read_bytes()


def start(source, out):
    line = [
        sys.executable,
        "-m",
        "spacy_comments",
        "analyze",
        source,
        "--out",
        out,
        "--workers",
        "2",
    ]
    return subprocess.Popen(line, stderr=subprocess.PIPE, text=True)


def stored(out):
    try:
        with Collection(out) as collection:
            return len(collection.ids())
    except CommentsError:
        return 0


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes(how, job, tmp_path):
    source, expected = job
    process = start(source, tmp_path)
    while not stored(tmp_path) and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(how)
    _, messages = process.communicate(timeout=120)  # ends only when its workers have too
    assert process.returncode != 0
    assert "Traceback" not in messages
    assert stored(tmp_path) > 0
    assert not (tmp_path / "threads.jsonl").exists()
    analyze(source, tmp_path)
    assert (tmp_path / "threads.jsonl").read_bytes() == expected


def test_a_full_disk_leaves_the_last_outputs_and_resumes(command, job, threads, tmp_path):
    source, expected = job
    analyze(threads["levee-tax"], tmp_path)
    before = (tmp_path / "threads.jsonl").read_bytes()
    done = command(
        *("analyze", source, "--out", tmp_path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, 5_000_000)),
    )
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert (tmp_path / "threads.jsonl").read_bytes() == before
    analyze([source, {"id": "levee-tax", "deleted": True}], tmp_path)
    assert (tmp_path / "threads.jsonl").read_bytes() == expected


def test_two_runs_at_once_take_turns(job, tmp_path):
    source, expected = job
    for process in [start(source, tmp_path), start(source, tmp_path)]:
        _, messages = process.communicate(timeout=300)
        assert process.returncode == 0, messages
    assert (tmp_path / "threads.jsonl").read_bytes() == expected


def test_other_peoples_files_are_kept(threads, files_in, tmp_path):
    (tmp_path / "report").mkdir()
    for name in ("notes.txt", "report/draft.html"):
        (tmp_path / name).write_text("mine")
    analyze(threads["levee-tax"], tmp_path)
    analyze(threads["levee-tax"], tmp_path, no_report=True)
    assert files_in(tmp_path / "report") == {"draft.html": b"mine"}
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["threads.jsonl", "run.json", "report/index.html", STORE_NAME])
def test_a_file_in_the_way_is_refused(name, threads, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine, and long enough to be no empty database")
    with pytest.raises(CommentsError, match=name):
        analyze(threads["levee-tax"], tmp_path)
    assert (tmp_path / name).read_text().startswith("mine")


def test_a_store_of_a_newer_format_is_refused(threads, files_in, tmp_path):
    analyze(threads["levee-tax"], tmp_path)
    with closing(sqlite3.connect(tmp_path / STORE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    before = files_in(tmp_path)
    with pytest.raises(CommentsError, match=r"format 99.*Upgrade"):
        analyze(threads["levee-tax"], tmp_path)
    assert files_in(tmp_path) == before
