"""Any table of comments, or of articles, with its columns named in the user's own way."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..records import Comment, Thread
from .checks import check_article, check_comment
from .columns import (
    ARTICLE_COLUMNS,
    COMMENT_COLUMNS,
    article_key,
    column_key,
    find_columns,
    find_comment_columns,
)
from .context import BadInput, Context
from .dates import as_date, order_shown_by
from .files import plain_name
from .markup import from_maybe_html
from .merge import FROM_CONTENT, digest
from .moderation import moderation_tests
from .nesting import flatten
from .rows import Row
from .sampling import sample
from .urls import url_key
from .values import (
    as_lang,
    as_meta,
    as_text,
    as_votes,
    cell_id,
    is_blank,
    is_private,
    is_removal_notice,
    shown,
    words_of,
)

_ARTICLE_WORDS = frozenset({"article", "articles", "posts", "stories", "articoli"})
_NO_PARENT = frozenset({"root", "-1", "-1.0", "false", "False"})


def threads(records: Iterable[Any], context: Context) -> Iterator[Thread]:
    first, records = sample(records, context, 1)
    if first and isinstance(first[0], dict) and _is_named_for_articles(first[0], context):
        context.articles_only = True
    return _articles(records, context) if context.articles_only else comments(records, context)


def _is_named_for_articles(row: Row, context: Context) -> bool:
    """Such as the "articles" sheet of a workbook, or articles.csv in a folder."""
    words = words_of(context.sheet or (context.path.name if context.path else "")).split()
    if _ARTICLE_WORDS.isdisjoint(words) or any(
        "comment" in column_key(name) for name in [*words, *row]
    ):
        return False
    found = find_columns(row, COMMENT_COLUMNS, context)
    return (
        "article_title" in found
        and "parent_id" not in found
        and not {"id", "article_id"} <= found.keys()
    )


def _articles(records: Iterable[Any], context: Context) -> Iterator[Thread]:
    first, rows = sample(context.each(records, _spread), context)
    return context.each(rows, _Table(first, context).article)


def comments(records: Iterable[Any], context: Context) -> Iterator[Thread]:
    nested = context.each(records, lambda record: _with_replies(record, context))
    first, rows = sample((row for rows in nested for row in rows), context)
    table = _Table(first, context)
    if article_key(table.columns):
        yield from context.each(rows, table.comment_in_article)
        return
    context.unnamed = True
    parts = [(context.line, part) for part in context.each(rows, table.comment_in_article)]
    name = _name_thread([part.comments[0] for _, part in parts], context) if parts else ""
    for context.line, part in parts:
        part.id = name
        yield part


def _name_thread(comments: list[Comment], context: Context) -> str:
    """Name the file's one thread after its oldest comment.

    A path would be wrong: people save one discussion after another as comments.csv.
    """
    oldest = min(comments, key=lambda comment: comment.created or "~")
    timed = "T" in (oldest.created or "")  # then it may be edited or deleted without effect here
    stem = plain_name(context.path).stem if context.path else "table"
    return f"{stem}-{digest(oldest.id, oldest.created, None if timed else oldest.text)}"


def _with_replies(record: Any, context: Context) -> list[Row]:
    if context.flat:
        return [record]
    if not isinstance(record, dict) or any(isinstance(cell, list) for cell in record.values()):
        columns = find_columns(_spread(record), COMMENT_COLUMNS, context)
        rows = flatten([record], columns.get("id", "id"), columns.get("parent_id", "parent_id"))
        inherited = {
            name: record.get(name)
            for field, name in columns.items()
            if field.startswith("article_")
        }
        return [_spread(inherited | row) for row in rows]
    return [_spread(record)]


def _spread(record: Any) -> Row:
    """Turn {"user": {"name": …}} into the column "user.name"."""
    if isinstance(record, str):
        return {"text": record}
    if not isinstance(record, dict):
        raise BadInput("wrong type", f"each row must be an object, not {shown(record)}")
    for name in [name for name, cell in record.items() if isinstance(cell, dict)]:
        prefix = "" if name == "meta" else f"{name}."
        record = {prefix + key: cell for key, cell in record.pop(name).items()} | record
    return record


class _Table:
    def __init__(self, first: Sequence[Row], context: Context) -> None:
        self.first, self.context = list(first), context
        self.names: dict[str, None] = {}
        self.last_article: tuple[list[Any], str] = ([], "")
        self._learn({name: None for row in first for name in row})
        if first:
            self._require("article_text" if context.articles_only else "text")

    def _learn(self, row: Row) -> None:
        """Work out the columns, again whenever a row of JSON brings a new key."""
        self.names |= dict.fromkeys(row)
        if self.context.articles_only:
            self.columns = find_columns(self.names, ARTICLE_COLUMNS, self.context)
        else:
            self.columns = find_comment_columns(self.names, self.first, self.context)
        self.moderation = moderation_tests(self.names, self.columns.get("deleted"))
        used = set(self.columns.values())
        self.further = [name for name in self.names if name not in used and not is_private(name)]
        self.article_columns = [
            name for field, name in self.columns.items() if field.startswith(("article_", "lang"))
        ]
        self.date_orders = {
            field: self.context.options.date_order or order_shown_by(self._sampled(field))
            for field in ("created", "article_published")
        }
        # Parent 0 means "none", unless the comments are numbered from 0.
        self.no_parent = (
            _NO_PARENT
            if {0, "0", "0.0"} & set(map(as_text, self._sampled("id")))
            else _NO_PARENT | {"0"}
        )

    def _sampled(self, field: str) -> list[Any]:
        return [self._cell(row, field) for row in self.first]

    def _require(self, field: str) -> None:
        if field not in self.columns and not (
            self.context.articles_only and "article_title" in self.columns
        ):
            self.context.line = 0
            names = ", ".join(shown(name) for name in list(self.names)[:40])
            raise BadInput(
                "no text column", f"name it with --column {field}=NAME; the columns are {names}"
            )

    def _cell(self, row: Row, field: str) -> Any:
        return row.get(self.columns.get(field, ""))

    def _meta(self, row: Row) -> dict[str, Any]:
        return {
            name: cell
            for name in self.further
            if (cell := row.get(name)) is not None and cell != ""
        }

    def _date(self, row: Row, field: str, meta: dict[str, Any]) -> str | None:
        cell = self._cell(row, field)
        return self._or_meta(as_date(cell, self.date_orders[field]), cell, field, meta)

    def _or_meta(self, value: Any, cell: Any, field: str, meta: dict[str, Any]) -> Any:
        if value is None and not is_blank(cell):
            what = "votes" if field == "votes" else "dates"
            self.context.counts.note(f"{what} not understood, kept in meta")
            meta[self.columns[field]] = cell
        return value

    def article(self, row: Row) -> Thread:
        if not self.names.keys() >= row.keys():
            self._learn(row)
        thread = self._article(row, self._meta(row))
        thread.deleted = any(hides(row.get(name)) for name, hides in self.moderation)
        return check_article(thread)

    def _article(self, row: Row, meta: dict[str, Any]) -> Thread:
        thread = Thread(
            "",
            from_maybe_html(as_text(self._cell(row, "article_text")), links=False)[0],
            title=as_text(self._cell(row, "article_title")) or None,
            url=as_text(self._cell(row, "article_url")) or None,
            published=self._date(row, "article_published", meta),
            lang=as_lang(as_text(self._cell(row, "lang"))),
            meta=as_meta(meta),
        )
        if key := article_key(self.columns):
            cell = self._cell(row, key)
            if not as_text(cell):
                raise BadInput(
                    "missing field", f'"{self.columns[key]}", which tells the article, is empty'
                )
            if key == "article_url":
                thread.id = url_key(as_text(cell))
            else:
                thread.id = digest(thread.text) if key == "article_text" else cell_id(cell)
        return check_article(thread)

    def comment_in_article(self, row: Row) -> Thread:
        if not self.names.keys() >= row.keys():
            self._learn(row)
        comment = self._comment(row)
        cells = [row.get(name) for name in self.article_columns]
        if cells == self.last_article[0]:  # an article's text is often repeated on every row
            return Thread(self.last_article[1], comments=[comment])
        thread = self._article(row, {})
        self.last_article = (cells, thread.id)
        thread.comments = [comment]
        return thread

    def _comment(self, row: Row) -> Comment:
        meta = self._meta(row)
        text, votes = as_text(self._cell(row, "text")), self._cell(row, "votes")
        comment = Comment("", "", author=as_text(self._cell(row, "author")) or None)
        comment.text, comment.quoted = from_maybe_html(text)
        comment.created = self._date(row, "created", meta)
        comment.votes = self._or_meta(as_votes(votes), votes, "votes", meta)
        comment.meta = as_meta(meta) if meta else None
        comment.deleted = is_removal_notice(text) or any(
            hides(row.get(name)) for name, hides in self.moderation
        )
        if self.columns["text"] not in row and not comment.deleted:
            raise BadInput("missing field", f'this row has no "{self.columns["text"]}"')
        if (id := self._cell(row, "id")) not in (None, ""):
            comment.id = cell_id(id)
        else:  # unlike a row number, this stays the same when rows are added or sorted
            comment.id = FROM_CONTENT + digest(comment.author, comment.created, comment.text)
        if not is_blank(parent := self._cell(row, "parent_id")) and parent is not False:
            comment.parent_id = None if cell_id(parent) in self.no_parent else cell_id(parent)
        return check_comment(comment)
