"""The paper's load, a refresh of it, and one huge thread. Real comments are used many times over.

python benchmarks/scale.py DATA
"""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from common import Cost, analyze_command, pooled_threads, write_threads
from msgspec.structs import replace

from spacy_comments.records import Thread


def main(data: Path, articles: int = 1884, size: int = 1062) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)

        def run(threads: Iterable[Thread], out: str) -> Cost:
            source = write_threads(threads, folder / "input.jsonl")
            return analyze_command(source, folder / out, "--no-report")

        small, huge = (run(pooled_threads(data, 1, n), str(n)) for n in (5_000, 50_000))
        print(
            f"one thread of 50,000: {huge.gigabytes:.2f} GB, "
            f"{huge.seconds / small.seconds:.1f} times the time of 5,000",
            flush=True,
        )
        reference = 60_000 / run(pooled_threads(data, 60, 1000), "reference").seconds
        grown = size + round(size / 100)
        first = run(
            (replace(t, comments=t.comments[:size]) for t in pooled_threads(data, articles, grown)),
            "load",
        )
        rate = articles * size / first.seconds
        print(
            f"{articles * size:,} comments: {rate:,.0f}/s, "
            f"{rate / reference:.0%} of the rate on 60,000, {first.gigabytes:.2f} GB",
            flush=True,
        )
        busiest = islice(pooled_threads(data, articles, size * 6 // 5), articles // 20)
        refreshes = {
            "only the new comments, under a twentieth of the articles": (
                replace(
                    t,
                    comments=[replace(c, id=f"new-{c.id}") for c in t.comments[size:]],
                    text="",
                    title=None,
                )
                for t in busiest
            ),
            "the whole input again, grown under every article": pooled_threads(
                data, articles, grown
            ),
        }
        for case, threads in refreshes.items():
            print(
                f"1% more, {case}: {run(threads, 'load').seconds / first.seconds:.1%}", flush=True
            )


if __name__ == "__main__":
    typer.run(main)
