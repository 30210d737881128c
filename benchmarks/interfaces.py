"""Each interface on many small threads, one huge thread and a very long article; and live adding.

python benchmarks/interfaces.py DATA
"""

import time
from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from common import analyze_command, pooled_threads, write_threads
from msgspec.structs import replace

import spacy_comments
from spacy_comments.records import Thread
from spacy_comments.training.corpora import load_threads


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def rates(threads: list[Thread], folder: Path) -> dict[str, float]:
    """Comments a second in one process. Only the command starts cold."""
    nlp = spacy_comments.load("en")

    def docs() -> map:
        return map(lambda t: spacy_comments.make_doc(nlp, t.text, t.comments, t.title), threads)  # noqa: C417

    deque(map(nlp, docs()), 0)
    source = write_threads(threads, folder.with_suffix(".jsonl"))
    costs = {
        "nlp(doc)": seconds(lambda: [c._.links for doc in docs() for c in nlp(doc)._.comments]),
        "nlp.pipe": seconds(lambda: deque(nlp.pipe(docs()), 0)),
        "analyze": seconds(lambda: spacy_comments.analyze(threads, workers=1)),
        "command": analyze_command(source, folder, "--workers", "1").seconds,
    }
    return {name: sum(len(t.comments) for t in threads) / cost for name, cost in costs.items()}


def main(data: Path) -> None:
    longest = max(load_threads(data, "hn"), key=lambda thread: len(thread.text))
    (huge,), (medium,) = pooled_threads(data, 1, 10_000), pooled_threads(data, 1, 1_000)
    cases = {
        "200 small threads": list(islice(load_threads(data, "hn"), 200)),
        "one thread of 10,000": [huge],
        f"1,000 under {len(longest.text):,} characters": [replace(medium, text=longest.text)],
    }
    with TemporaryDirectory() as folder:
        for at, (case, threads) in enumerate(cases.items()):
            found = rates(threads, Path(folder, str(at)))
            print(f"{case}: " + ", ".join(f"{name} {rate:,.0f}/s" for name, rate in found.items()))
        *_, unseen = pooled_threads(data, 4, 5050)
        first, added = (
            replace(unseen, comments=unseen.comments[a:b]) for a, b in ((0, 5000), (5000, 5050))
        )
        costs = [
            seconds(
                lambda part=part: spacy_comments.analyze(
                    part, Path(folder, "live"), workers=1, no_report=True
                )
            )
            for part in (first, added)
        ]
    print(f"adding 50 comments to 5,000: {costs[1] / costs[0]:.1%} of the first {costs[0]:.2f} s")


if __name__ == "__main__":
    typer.run(main)
