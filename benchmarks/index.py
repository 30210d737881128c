"""The recommendation index at scale: a query's time beside tantivy's, memory, and growth.

    python benchmarks/index.py DIR [--articles 100000]

DIR is a collection that `analyze` wrote. Its articles are repeated to reach the size. Each round
of copies gets rare terms of its own, so the vocabulary grows in step with the articles. Times are
CPU times, and tantivy's leave out building its query. Needs `pip install tantivy`.
"""

import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import tantivy
import typer
from msgspec.structs import replace

from spacy_comments.collection.collection import Collection
from spacy_comments.collection.recommend import Index, Profile, RecommendSettings
from spacy_comments.collection.recommend.profile import DISCUSSION, FIRST_TOPIC, TEXT

QUERIES = 200
RARE = 2  # articles


def repeated(originals: list[bytes], articles: int) -> Iterator[Profile]:
    terms = np.concatenate([Profile.from_bytes(content).terms for content in originals])
    _, inverse, holding = np.unique(terms, return_inverse=True, return_counts=True)
    is_rare, rng = holding[inverse] <= RARE, random.Random(0)

    def endless() -> Iterator[Profile]:
        for copy in count():
            salted, at = terms + is_rare * np.uint64(copy), 0
            for profile in map(Profile.from_bytes, originals):
                own, at = salted[at : at + len(profile.kinds)], at + len(profile.kinds)
                yield replace(
                    profile,
                    id=f"{copy}/{profile.id}",
                    url=f"{copy}.{profile.url}",
                    signature=rng.randbytes(len(profile.signature)),
                    packed_terms=own.tobytes(),
                )

    return islice(endless(), articles)


def sources(originals: list[bytes], articles: int) -> list[Profile]:
    with_topics = [p for p in repeated(originals, min(articles, len(originals))) if p.topics]
    return random.Random(0).choices(with_topics, k=QUERIES)


def seconds(work: Callable, *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def ours(originals: list[bytes], articles: int, scheme: str) -> dict[str, float]:
    asked, settings, index = sources(originals, articles), RecommendSettings(scheme), Index()

    def build() -> None:
        for profile in repeated(originals, articles):
            index.put(profile)
        index.for_topic(asked[0].id, asked[0].topics[0], settings)

    def change(profile: Profile) -> None:
        index.put(profile)
        index.for_topic(profile.id, profile.topics[0], settings)

    built = seconds(build)
    queries = [seconds(index.for_topic, p.id, p.topics[0], settings) for p in asked]
    listed = min(articles, 500)
    lists = seconds(lambda: list(islice(index.for_all(settings), listed))) * articles / listed
    return {
        "build s": built,
        "query ms": 1000 * np.mean(queries),
        "change ms": 1000 * np.mean([seconds(change, profile) for profile in asked[:20]]),
        "whole run s": built + lists,  # from the first 500 articles' lists
        "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }


def theirs(originals: list[bytes], articles: int) -> dict[str, float]:
    """BM25 over the same terms, in the same documents, as CA and the default use."""

    def words(profile: Profile, rows: list[int]) -> list[str]:
        return list(map(str, profile.terms[profile.counts[rows].any(axis=0)].tolist()))

    builder = tantivy.SchemaBuilder()
    for field in ("CA", "default"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    schema, times = builder.build(), {}
    with tempfile.TemporaryDirectory() as folder:
        index = tantivy.Index(schema, folder)
        writer = index.writer(1_000_000_000, 1)
        for profile in repeated(originals, articles):
            text, thread = (" ".join(words(profile, rows)) for rows in ([TEXT], [TEXT, DISCUSSION]))
            writer.add_document(tantivy.Document(CA=text, default=thread))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        searcher = index.searcher()
        for field, rows in {"CA": [FIRST_TOPIC], "default": [TEXT, FIRST_TOPIC]}.items():
            queries = [
                index.parse_query(" ".join(words(profile, rows)), [field])
                for profile in sources(originals, articles)
            ]
            times[field] = 1000 * np.mean([seconds(searcher.search, q, 5, False) for q in queries])
    return times


def in_own_process(work: Callable, *arguments: object) -> dict[str, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def measure(originals: list[bytes], articles: int) -> None:
    peer = in_own_process(theirs, originals, articles)
    for scheme in ("default", "CA"):
        runs = {n: in_own_process(ours, originals, n, scheme) for n in (articles // 10, articles)}
        for size, figures in runs.items():
            print(f"{scheme}, {size:,} articles:", *(f"{k} {v:.1f};" for k, v in figures.items()))
        small, large = runs.values()
        print(
            f"  tantivy's query takes {peer[scheme]:.1f} ms,"
            f" {peer[scheme] / large['query ms']:.1f} times ours; ten times the articles cost"
            f" {large['whole run s'] / small['whole run s']:.1f} times as much"
        )


def main(directory: Path, articles: int = 100_000) -> None:
    with Collection(directory) as collection, collection.index() as index:
        originals = [index.profile(id).to_bytes() for id in index]
    measure(originals, articles)


if __name__ == "__main__":
    typer.run(main)
