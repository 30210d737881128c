"""The results as tidy tables, and CSV files that are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import msgspec

from .errors import InputError
from .records import AnalyzedThread

COLUMNS: dict[str, tuple[str, ...]] = {
    "comments": (
        *("article_id", "comment_id", "parent_id", "author", "created", "votes", "text"),
        *("topic", "topic_label", "sentence", "link_score", "stance", "stance_score"),
        *("reply_stance", "reply_stance_score", "meta"),
    ),
    "links": (
        *("article_id", "comment_id", "rank", "start", "end", "sentence", "score", "quote"),
        *("stance", "stance_score", "comment_sentence"),
    ),
    "topics": (
        *("article_id", "article_title", "topic", "label", "terms", "size"),
        *("agree", "disagree", "covered", "representative_id"),
    ),
    "recommendations": (
        *("article_id", "topic", "rank", "recommended_id", "title", "url"),
        *("score", "scheme", "terms"),
    ),
}

# Cells that already start with apostrophes get one more, so that the guard can be taken off again.
FORMULA = re.compile(r"['\s]*[-=+@＝＋－＠\t\r\n]")

Values = Iterator[tuple[Any, ...]]


def rows(threads: Iterable[AnalyzedThread], table: str) -> Iterator[dict[str, Any]]:
    """The rows of one of the tables in `COLUMNS`. What was not computed is None."""
    if table not in COLUMNS:
        raise InputError(f'The table must be one of {", ".join(COLUMNS)}, not "{table}"')
    return (
        dict(zip(COLUMNS[table], values, strict=True))
        for thread in threads
        for values in _VALUES[table](thread)
    )


def write_tables(threads: Iterable[AnalyzedThread], directory: str | Path) -> None:
    """Write every table as DIRECTORY/TABLE.csv, in one pass over the threads."""
    Path(directory).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        writers = {
            table: stack.enter_context(CsvWriter(Path(directory, f"{table}.csv"), columns))
            for table, columns in COLUMNS.items()
        }
        for thread in threads:
            for table, writer in writers.items():
                writer.write(rows([thread], table))


class CsvWriter:
    """A CSV file in which text that starts like a formula stays text, behind an apostrophe."""

    def __init__(self, path: str | Path, columns: Sequence[str]) -> None:
        self.columns = columns
        # Excel needs the byte-order mark to see UTF-8. Quoting all text keeps a cell whole in
        # programs that also split at semicolons and tabs.
        self._file = Path(path).open("w", encoding="utf-8-sig", newline="")  # noqa: SIM115
        self._writer = csv.writer(self._file, quoting=csv.QUOTE_NONNUMERIC)
        self._writer.writerow(map(_cell, columns))

    def write(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Add rows. A column that a row lacks is left empty."""
        self._writer.writerows([_cell(row.get(name)) for name in self.columns] for row in rows)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return msgspec.json.encode(value).decode() if isinstance(value, dict | list) else value


def _comments(thread: AnalyzedThread) -> Values:
    labels: dict[int | None, str] = {topic.id: topic.label for topic in thread.topics}
    for comment in thread.comments:
        if comment.deleted:
            continue
        best = comment.links[0] if comment.links else None
        yield (
            *(thread.id, comment.id, comment.parent_id, comment.author, comment.created),
            *(comment.votes, comment.text, comment.topic, labels.get(comment.topic)),
            *((best.text, best.score, best.stance, best.stance_score) if best else [None] * 4),
            *(comment.reply_stance, comment.reply_stance_score, comment.meta),
        )


def _links(thread: AnalyzedThread) -> Values:
    for comment in thread.comments:
        for rank, link in enumerate(comment.links, 1):
            yield (
                *(thread.id, comment.id, rank, link.start, link.end, link.text, link.score),
                *(link.quote, link.stance, link.stance_score),
                comment.text[link.comment_start : link.comment_end],
            )


def _topics(thread: AnalyzedThread) -> Values:
    for topic in thread.topics:
        yield (
            *(thread.id, thread.title, topic.id, topic.label, ", ".join(topic.terms), topic.size),
            *(topic.agree, topic.disagree, topic.covered, next(iter(topic.representatives), None)),
        )


def _recommendations(thread: AnalyzedThread) -> Values:
    """The article's own list, whose topic is None, and then each topic's."""
    by_topic = [(topic.id, topic.recommendations) for topic in thread.topics]
    for topic, recommendations in [(None, thread.recommendations), *by_topic]:
        for rank, other in enumerate(recommendations, 1):
            yield (
                *(thread.id, topic, rank, other.id, other.title, other.url),
                *(other.score, other.scheme, ", ".join(other.terms)),
            )


_VALUES: dict[str, Callable[[AnalyzedThread], Values]] = {
    "comments": _comments,
    "links": _links,
    "topics": _topics,
    "recommendations": _recommendations,
}
