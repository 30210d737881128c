"""Each write, as the writing process carries it out. It is stored when its function returns."""

import json
from typing import Any

from ..collection.collection import Collection
from ..collection.settings import pipeline_for
from ..errors import CommentsError, InputError
from ..outputs import publish
from ..readers import as_thread
from ..records import Thread
from .bodies import Deleted, Stored

_UNPUBLISHED = "unpublished"  # set before a write, so that a crash cannot leave old files for good


class NotFound(CommentsError):
    @classmethod
    def article(cls, article: str) -> "NotFound":
        return cls(f"The collection has no article {article!r}.")


def recover(collection: Collection) -> None:
    """Finish whatever a crash cut short, and load the pipeline."""
    latest = "SELECT max(revision) FROM articles"
    before = collection.store.column(latest)
    collection.update()
    if collection.store.column(latest) != before:
        _mark_unpublished(collection)
    publish_changes(collection)
    pipeline_for(collection.settings, None)


def publish_changes(collection: Collection) -> None:
    if collection.store.get_meta(_UNPUBLISHED):
        publish(collection)
        collection.store.set_meta(_UNPUBLISHED, b"")


def put_article(collection: Collection, article: str, body: bytes, replace: bool) -> Stored:
    fields = _json_object(body)
    if str(fields.setdefault("id", article)) != article:
        raise InputError('The body\'s "id" is not the one in the path.')
    return _merge(collection, as_thread(fields), replace)


def post_comments(collection: Collection, article: str, body: bytes) -> Stored:
    comments = _json_object(body).get("comments")
    if comments is None:
        raise InputError('The body needs a list, "comments".')
    if collection.revision(article) is None:  # a late batch must not revive a deleted article
        raise NotFound.article(article)
    return _merge(collection, as_thread({"id": article, "comments": comments}), replace=False)


def delete_comment(collection: Collection, article: str, comment: str) -> Deleted:
    if collection.revision(article) is None:
        raise NotFound.article(article)
    _mark_unpublished(collection)
    return Deleted(collection.delete_comments(article, [comment]))


def delete_author(collection: Collection, author: str) -> Deleted:
    _mark_unpublished(collection)
    return Deleted(collection.delete_author(author))


def delete_article(collection: Collection, article: str) -> Deleted:
    _mark_unpublished(collection)
    return Deleted(int(collection.delete_article(article)))


def _merge(collection: Collection, thread: Thread, replace: bool) -> Stored:
    try:
        pipeline_for(collection.settings, thread.lang)
    except CommentsError as error:
        raise InputError(str(error)) from None
    _mark_unpublished(collection)
    collection.update([thread], replace)
    if replace or thread.deleted or any(comment.deleted for comment in thread.comments):
        publish_changes(collection)
    return Stored(thread.id, len(thread.comments))


def _mark_unpublished(collection: Collection) -> None:
    collection.store.set_meta(_UNPUBLISHED, b"1")


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)  # unlike msgspec, it takes a cut emoji
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError("The body must be a JSON object.")
    return fields
