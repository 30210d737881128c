"""What the report costs a run, and how the service's reads fare during ingest.

    python benchmarks/service.py THREADS.jsonl [--articles N] [--seconds S]

The first N articles are analysed, the first of them with 5,000 comments borrowed from the file.
One client then reads in turn topics, links, a page of comments and recommendations, half the
time of that large thread, while another is idle or posts batches of 50 to it without a pause.
Idle and busy rounds alternate, so that other work on the machine weighs on both alike.
"""

import os
import random
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from urllib.parse import quote

import httpx
import msgspec
import numpy as np
import typer

from spacy_comments.analysis import run
from spacy_comments.collection.collection import Collection
from spacy_comments.outputs import THREADS_NAME, read_threads
from spacy_comments.readers import read
from spacy_comments.records import Comment
from spacy_comments.report import write_report

LARGE_THREAD = 5000
BATCH = 50
ROUNDS = 4
READS = ("topics", "links", "comments", "recommendations")


def main(source: Path, articles: int = 300, seconds: float = 40) -> None:
    with read(source) as given:
        threads = list(islice(given, articles))
    texts = cycle([comment.text for thread in threads for comment in thread.comments])
    threads[0].comments = [Comment(str(n), next(texts)) for n in range(LARGE_THREAD)]
    paths = [f"/articles/{quote(thread.id, safe='')}" for thread in threads]
    with tempfile.TemporaryDirectory() as folder:
        directory = Path(folder, "collection")
        start = time.process_time()
        counts = run(threads, directory, workers=1, no_report=True)
        analysed = time.process_time()
        write_report(read_threads(directory / THREADS_NAME), Path(folder, "report"), "")
        run_time, report_time = analysed - start, time.process_time() - analysed
        print(f"{len(threads):,} articles, {counts.comments:,} comments")
        print(
            f"CPU: run {run_time:.1f} s, report {report_time:.2f} s ({report_time / run_time:.1%})"
        )
        with Collection(directory) as collection:
            collection.configure(msgspec.structs.replace(collection.settings, report=True))
        with serving(directory) as (reader, site):
            measure_reads(reader, site, paths, texts, seconds / ROUNDS / 2)
            taken = site.delete(f"{paths[0]}/comments/0").raise_for_status().elapsed
            print(f"A delete, with every file rewritten: {taken.total_seconds():.1f} s")


@contextmanager
def serving(directory: Path) -> Iterator[tuple[httpx.Client, httpx.Client]]:
    token = secrets.token_urlsafe()
    command = [sys.executable, "-m", "spacy_comments", "serve", str(directory), "--port", "0"]
    environment = {**os.environ, "SPACY_COMMENTS_TOKEN": token}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            url = next(
                found[0] for line in process.stderr if (found := re.search(r"http://\S+", line))
            )
            options = {"base_url": url, "timeout": None, "trust_env": False}
            headers = {"Authorization": f"Bearer {token}"}
            with (
                httpx.Client(**options) as reader,
                httpx.Client(headers=headers, **options) as site,
            ):
                yield reader, site
        finally:
            process.terminate()


def measure_reads(
    reader: httpx.Client, site: httpx.Client, paths: list[str], texts: Iterator[str], length: float
) -> None:
    choices, ids = random.Random(0), count(LARGE_THREAD)
    taken = {(state, kind): [] for state in ("idle", "ingest") for kind in READS}

    def read_until(end: float, state: str) -> None:
        while time.monotonic() < end:
            for kind in READS:
                path = choices.choice([paths[0], choices.choice(paths)])
                response = reader.get(f"{path}/{kind}").raise_for_status()
                taken[state, kind].append(response.elapsed.total_seconds() * 1000)

    def post_until(end: float) -> None:
        while time.monotonic() < end:
            comments = [{"id": str(next(ids)), "text": next(texts)} for _ in range(BATCH)]
            site.post(f"{paths[0]}/comments", json={"comments": comments}).raise_for_status()

    with ThreadPoolExecutor(1) as pool:
        for _ in range(ROUNDS):
            read_until(time.monotonic() + length, "idle")
            posting = pool.submit(post_until, end := time.monotonic() + length)
            read_until(end, "ingest")
            posting.result()
            site.delete("/articles/no-such-article")  # rewrites the files now, not in an idle round
    print(f"Comments posted: {next(ids) - LARGE_THREAD:,}")
    print("| Read | Idle median, p99 (ms) | Ingest median, p99 (ms) | p99 ratio | Reads |")
    for name, kinds in {**{kind: [kind] for kind in READS}, "all": READS}.items():
        idle, busy = ([ms for kind in kinds for ms in taken[s, kind]] for s in ("idle", "ingest"))
        (a, b), (c, d) = np.percentile(idle, [50, 99]), np.percentile(busy, [50, 99])
        reads = len(idle) + len(busy)
        print(f"| {name} | {a:.1f}, {b:.1f} | {c:.1f}, {d:.1f} | {d / b:.1f} | {reads:,} |")


if __name__ == "__main__":
    typer.run(main)
