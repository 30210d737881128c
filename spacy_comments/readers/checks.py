"""The last step of every reader: keep to the limits, and empty whatever was withdrawn."""

from ..records import Comment, Thread
from .context import BadInput
from .limits import MAX_ARTICLE_LENGTH, MAX_COMMENT_LENGTH
from .values import shown


def check_comment(comment: Comment) -> Comment:
    if comment.deleted:
        return Comment(comment.id, "", comment.parent_id, created=comment.created, deleted=True)
    if len(comment.text) > MAX_COMMENT_LENGTH:
        raise _too_long("comment", comment, MAX_COMMENT_LENGTH)
    return comment


def check_article(thread: Thread) -> Thread:
    if thread.deleted:
        return Thread(thread.id, deleted=True, comments=thread.comments)
    if len(thread.text) > MAX_ARTICLE_LENGTH:
        raise _too_long("article", thread, MAX_ARTICLE_LENGTH)
    return thread


def _too_long(noun: str, record: Comment | Thread, limit: int) -> BadInput:
    return BadInput(
        f"{noun} too long",
        f"{shown(record.id)} has {len(record.text):,} characters, and the limit is {limit:,}",
    )
