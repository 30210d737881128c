"""The whole command beside BERTopic's topics alone, on 60 threads of 1,000 real comments.

python benchmarks/speed.py DATA
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from common import analyze_command, pooled_threads, write_threads

from spacy_comments.records import Thread

SIZE = 1000


def bertopic_seconds(threads: list[Thread]) -> float:
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    texts = [[comment.text for comment in thread.comments] for thread in threads]
    BERTopic(embedding_model=encoder).fit(texts[0][:300])  # compiles UMAP
    started = time.perf_counter()
    for comments in texts:
        BERTopic(embedding_model=encoder).fit_transform(comments)
    return time.perf_counter() - started


def main(data: Path, threads: int = 60, peer_threads: int = 60) -> None:
    """BERTopic does each thread anew, so its rate over `peer_threads` of them is its rate."""
    pooled = list(pooled_threads(data, threads, SIZE))
    with TemporaryDirectory() as folder:
        source = write_threads(pooled, Path(folder, "input.jsonl"))
        ours = analyze_command(source, Path(folder, "plain"), "--no-report")
        reported = analyze_command(source, Path(folder, "reported"))
    rate = threads * SIZE / ours.seconds
    print(f"analyze --no-report: {rate:,.0f} comments/s, {ours.gigabytes:.2f} GB")
    print(f"with the report: {reported.seconds / ours.seconds:.2f} times the time", flush=True)
    if sample := pooled[:: max(threads // peer_threads, 1)] if peer_threads else []:
        peer = len(sample) * SIZE / bertopic_seconds(sample)
        print(
            f"BERTopic on {len(sample)} threads: {peer:,.0f} comments/s; "
            f"ours is {rate / peer:.1f} times that"
        )


if __name__ == "__main__":
    typer.run(main)
