"""Reading all the inputs into one checked source of threads."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import Any, Self

import msgspec

from ..errors import InputError
from ..records import Thread
from .context import Context, ReadOptions
from .counts import Counts
from .inputs import check_options, parts_of
from .join import joined
from .merge import Piece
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
    base = Context(options, source.counts)
    contexts: list[Context] = []
    parts = chain(
        parts_of(inputs, base), parts_of(options.articles, replace(base, articles_only=True))
    )
    try:
        with closing(Spool()) as threads, closing(Spool()) as articles:
            for context, part in parts:
                if not contexts or contexts[-1] is not context:
                    contexts.append(context)
                if context.articles_only:
                    source.counts.note("comments in --articles, left out", len(part.comments))
                    part.comments = []
                spool = articles if context.articles_only else threads
                spool.add(Piece(len(contexts) - 1, context.line, part))
            _check_use(base, contexts)
            for thread in joined(threads, articles, contexts):
                source._add(thread)
    except BaseException:
        source.close()
        raise
    return source


def _check_use(base: Context, contexts: list[Context]) -> None:
    """Refuse what would otherwise pass for success."""
    for field, name in base.options.columns.items():
        if contexts and field not in base.columns_found:
            raise InputError(f'--column {field}={name}: no table has a column "{name}"')
    if base.counts.formats.keys() == {"document"} and not len(base.options.articles):
        raise InputError(
            f"{contexts[0].name}: this is an article, and no input holds comments. "
            'A file of comments needs a header, such as "text", and the suffix .csv'
        )
