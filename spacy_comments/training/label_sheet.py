"""A sample of comments as a spreadsheet to label, and the labels read back as `gold`."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from spacy.language import Language

from ..collection.annotate import annotate
from ..components.results import STANCES
from ..errors import CommentsError, InputError
from ..readers import read_rows
from ..records import Range, Stance, Thread
from ..tables import CsvWriter

CHOICES = ("sentence_1", "sentence_2", "sentence_3")
_FILLED_IN = ("answers", "stance", "reply_stance")
COLUMNS = (
    "title",
    "url",
    "comment",
    *CHOICES,
    "answers",
    "stance",
    "parent",
    "reply_stance",
    "key",
)


def write_sheet(
    threads: Iterable[Thread], pipeline: Callable[[Thread], Language], size: int, path: Path
) -> int:
    """`threads` is iterated twice. The sheet shows no model's verdict, only a shortlist."""
    if path.exists():
        raise CommentsError(f"{path} exists, and may hold labels. Choose another name.")
    keys = [(t.id, c.id) for t in threads for c in t.comments if c.text.strip()]
    chosen = set(random.Random(0).sample(keys, min(size, len(keys))))
    articles = {article for article, _ in chosen}
    rows = [row for t in threads if t.id in articles for row in _rows(pipeline(t), t, chosen)]
    with CsvWriter(path, COLUMNS) as writer:
        writer.write(rows)
    return len(rows)


def _rows(nlp: Language, thread: Thread, chosen: set[tuple[str, str]]) -> Iterator[dict[str, Any]]:
    texts: dict[str | None, str] = {comment.id: comment.text for comment in thread.comments}
    for comment in annotate(nlp, thread)[0].comments:
        if (thread.id, comment.id) in chosen:
            shortlist = [link.text for link in sorted(comment.links, key=lambda link: link.start)]
            yield {
                "title": thread.title,
                "url": thread.url,
                "comment": comment.text,
                **dict(zip(CHOICES, shortlist, strict=False)),
                "parent": texts.get(comment.parent_id),
                "key": [thread.id, comment.id],  # as JSON, or a spreadsheet would round long ids
            }


class _Gold(msgspec.Struct):
    links: list[Range] = []
    quote: str = ""
    stance: Stance | None = None
    reply_stance: Stance | None = None


def check_gold(thread: Thread) -> Thread:
    for comment in thread.comments:
        try:
            msgspec.convert(comment.gold or {}, _Gold)
        except msgspec.ValidationError as error:
            raise InputError(
                f"Article {thread.id!r}, comment {comment.id!r}: gold: {error}"
            ) from None
    return thread


def with_labels(threads: list[Thread], sheet: Path) -> list[Thread]:
    """Put a filled-in sheet's labels in the comments' `gold`."""
    comments = {(t.id, c.id): (t, c) for t in threads for c in t.comments}
    for line, row in read_rows(sheet, ["key", *_FILLED_IN]):
        if not any(row.get(name, "").strip() for name in _FILLED_IN):
            continue
        try:
            key = msgspec.json.decode(row.get("key", ""), type=tuple[str, str])
            if key not in comments:
                raise InputError(f"the input has no comment {key[1]!r} under article {key[0]!r}")
            thread, comment = comments[key]
            comment.gold = (comment.gold or {}) | _gold(row, thread.text)
        except msgspec.DecodeError:
            raise InputError(f"{sheet}, line {line}: the key was changed or removed") from None
        except InputError as error:
            raise InputError(f"{sheet}, line {line}: {error}") from None
    return threads


def _gold(row: dict[str, str], article: str) -> dict[str, Any]:
    gold: dict[str, Any] = {}
    if answers := row.get("answers", "").strip():
        # A spreadsheet may have read "1,2" as the number 1.2.
        if re.fullmatch(r"[123](?:[\s,;.]+[0123])*", answers):
            passages = [
                row.get(f"sentence_{number}", "") for number in re.findall("[123]", answers)
            ]
        else:
            passages = [] if answers.lower() in ("none", "0") else [answers]
        gold["links"] = [_find(passage, article) for passage in passages]
    for name in ("stance", "reply_stance"):
        if label := row.get(name, "").strip().lower():
            if label not in STANCES:
                raise InputError(f"{name} must be one of {', '.join(STANCES)}, not {label!r}")
            gold[name] = label
    if "stance" in gold and not gold.get("links"):
        raise InputError("a stance needs the sentence that it is towards, under answers")
    return gold


def _find(passage: str, article: str) -> list[int]:
    match = passage.split() and re.search(r"\s+".join(map(re.escape, passage.split())), article)
    if not match:
        raise InputError(f"answers must be 1, 2, 3, none, or words of the article, not {passage!r}")
    return list(match.span())
