"""Reading all the inputs into one checked source of threads."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, Self

import msgspec

from ..records import Thread
from .context import Context, ReadOptions
from .counts import Counts
from .inputs import check_options, opened
from .merge import Piece, merge
from .spool import Spool, temporary_database


class Source:
    """Complete threads, one per article, kept on disk. It can be iterated more than once."""

    def __init__(self) -> None:
        self.counts = Counts()
        self._database = temporary_database()
        self._database.execute("CREATE TABLE threads (thread BLOB)")

    def __len__(self) -> int:
        return self.counts.articles + self.counts.deleted_articles

    def __iter__(self) -> Iterator[Thread]:
        decode = msgspec.json.Decoder(Thread).decode
        for (row,) in self._database.execute("SELECT thread FROM threads ORDER BY rowid"):
            yield decode(row)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def _add(self, thread: Thread) -> None:
        self._database.execute("INSERT INTO threads VALUES (?)", (msgspec.json.encode(thread),))
        counts = self.counts
        if thread.deleted:
            counts.deleted_articles += 1
            return
        known = {None, *(comment.id for comment in thread.comments)}
        live = [comment.parent_id for comment in thread.comments if not comment.deleted]
        counts.articles += 1
        counts.articles_without_text += not thread.text.strip()
        counts.comments += len(live)
        counts.deleted_comments += len(thread.comments) - len(live)
        counts.missing_parents += sum(parent not in known for parent in live)


def read(inputs: Any, options: ReadOptions = ReadOptions()) -> Source:  # noqa: B008 (frozen)
    """Read and check one or many of: a file, a folder, a Thread, a dict or a DataFrame.

    Everything is read before this returns, so bad input raises `InputError` here or never.
    """
    check_options(options)
    source = Source()
    contexts: list[Context] = []
    try:
        with closing(Spool()) as threads:
            for context, parts in opened(inputs, Context(options, source.counts)):
                contexts.append(context)
                for part in parts:
                    threads.add(Piece(len(contexts) - 1, context.line, part))
            for pieces in threads:
                source._add(merge(pieces, contexts))
    except BaseException:
        source.close()
        raise
    return source
