"""Threads and comments from a platform's raw values, whose types cannot be trusted."""

from typing import Any

from ...records import Comment, Range, Thread
from ..checks import check_article, check_comment
from ..dates import as_date
from ..values import as_lang, as_meta, as_text, as_votes, cell_id


def make_comment(
    id: Any,
    body: tuple[str, list[Range]] | None,
    *,
    parent: Any = None,
    author: Any = None,
    created: Any = None,
    votes: Any = None,
    meta: dict[str, Any] | None = None,
) -> Comment:
    """`body` is the text with its quoted ranges, or None for a comment that is not public."""
    text, quoted = body or ("", [])
    return check_comment(
        Comment(
            id=cell_id(id),
            text=text,
            parent_id=cell_id(parent) if parent else None,
            author=as_text(author) or None,
            created=as_date(created),
            votes=as_votes(votes),
            deleted=body is None,
            quoted=quoted,
            meta=as_meta(meta) if meta else None,
        )
    )


def make_article(
    id: str,
    text: str = "",
    *,
    title: Any = None,
    url: Any = None,
    published: Any = None,
    lang: Any = None,
    deleted: bool = False,
    meta: dict[str, Any] | None = None,
) -> Thread:
    return check_article(
        Thread(
            id=id,
            text=text,
            title=as_text(title) or None,
            url=as_text(url) or None,
            published=as_date(published),
            lang=as_lang(as_text(lang)),
            deleted=deleted,
            meta=as_meta(meta) if meta else None,
        )
    )
