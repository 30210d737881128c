"""Inputs made of real comments, and timing of whole commands, for the benchmarks."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import psutil

from spacy_comments.records import Comment, Thread
from spacy_comments.training.corpora import load_threads


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # the peak of all the command's processes together


def pooled_threads(data: Path, count: int, size: int) -> Iterator[Thread]:
    """Threads of `size` distinct comments each: a story's own, then those of the stories after it.

    Replies keep their parents. Comments come round again only once all have been used.
    """
    stories = [story for story in load_threads(data, "hn") if story.comments]
    at = 0
    for number in range(count):
        article, texts, comments = stories[(at + number // 100) % len(stories)], set(), []
        while len(comments) < size:
            for comment in stories[at % len(stories)].comments:
                if comment.text not in texts:
                    texts.add(comment.text)
                    comments.append(Comment(comment.id, comment.text, comment.parent_id))
            at += 1
        comments = list({comment.id: comment for comment in comments}.values())
        yield Thread(f"pool-{number}", article.text, article.title, comments=comments[:size])


def write_threads(threads: Iterable[Thread], path: Path) -> Path:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(thread) + b"\n" for thread in threads)
    return path


def analyze_command(source: Path, out: Path, *options: str) -> Cost:
    return python("-m", "spacy_comments", "analyze", str(source), "--out", str(out), *options)


def python(*arguments: str) -> Cost:
    process = psutil.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL)
    started, sizes, ended = time.perf_counter(), [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                sizes.append(sum(member.memory_info().rss for member in family))

    threading.Thread(target=watch, daemon=True).start()
    _, status = os.waitpid(process.pid, 0)
    seconds = time.perf_counter() - started
    ended.set()
    if status:
        raise SystemExit(f"Failed: python {' '.join(arguments)}")
    return Cost(seconds, max(sizes) / 1e9)
