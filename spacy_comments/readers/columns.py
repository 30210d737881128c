"""Which of a table's columns holds which of our fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from .context import Context
from .urls import is_url, url_key
from .values import as_text

Row = dict[str, Any]

# Each field's usual names, best first, in lower case without spaces or punctuation.
_ARTICLE_ID = "articleid storyid threadid videoid submissionid discussionid conversationid linkid"
_ARTICLE_ID += " commentpostid postid pageid newsid docid documentid idarticolo"
_ARTICLE_TEXT = "articletext articlebody articlecontent storytext posttext postcontent"
_ARTICLE_URL = "articleurl articlelink storyurl threadurl posturl pageurl videourl"
_ARTICLE_TITLE = "articletitle storytitle threadtitle posttitle pagetitle videotitle headline"
_ARTICLE_DATE = "articlepublished articledate"
_TEXT = "text body content contentrendered fulltext bodytext testo"
_DATE = "createdat created createdutc createdtime createddate createdate creationdate dategmt"
_DATE += " publishedat timestamp datetime date postedat posted dateposted published time data"

COMMENT_COLUMNS = {
    "text": f"commenttext commentbody commentcontent comment textoriginal {_TEXT} message"
    " textdisplay commento kommentar commentaire comentario comments response reply",
    "article_id": f"{_ARTICLE_ID} article thread story post articolo slug",
    "id": "commentid id cid idcommento messageid objectid tweetid postid",
    "parent_id": "parentid parentcommentid commentparent parent inreplytoid replytoid inreplyto"
    " replyto parentcomment",
    "author": "authorname commentauthor author username userdisplayname authordisplayname"
    " displayname commenter commentername user screenname nickname name by autore utente autor"
    " auteur authorusername userusername authorid userid",
    "created": f"commentdategmt commentdate commenttime {_DATE} datum",
    "votes": "votes likes likecount upvotes recommendations numrecommends score points"
    " votecount ups voti",
    "deleted": "deleted isdeleted removed isremoved deletedat",
    "article_text": _ARTICLE_TEXT,
    "article_url": f"{_ARTICLE_URL} url weburl link",
    "article_title": f"{_ARTICLE_TITLE} title titolo",
    "article_published": _ARTICLE_DATE,
    "lang": "articlelang lang language lingua",
}
ARTICLE_COLUMNS = {
    "article_text": f"{_ARTICLE_TEXT} {_TEXT} maintext article story articolo"
    " description abstract summary",
    "article_id": f"{_ARTICLE_ID} id slug article",
    "article_url": f"{_ARTICLE_URL} url weburl link permalink",
    "article_title": f"{_ARTICLE_TITLE} title titlerendered titolo",
    "article_published": f"{_ARTICLE_DATE} published pubdate publisheddate publishdate"
    f" publicationdate {_DATE}",
    "lang": COMMENT_COLUMNS["lang"],
}
FIELDS = tuple(COMMENT_COLUMNS)

# In a table of comments, these may describe the article or the single comment.
_OF_EITHER = frozenset({"url", "weburl", "link", "title", "titolo", "lang", "language", "lingua"})
_LONGEST_ID = 300
_FEW_ROWS = 5

_USUAL_NAMES = frozenset(
    " ".join([*COMMENT_COLUMNS.values(), *ARTICLE_COLUMNS.values(), "selftext"]).split()
)


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A heading without case, punctuation, or a remark in brackets."""
    return re.sub(r"(?<=\w)\s*\([a-zA-Z ]*\)|[\W_]", "", name).casefold()


def count_known(cells: Iterable[Any], named: Iterable[str]) -> int:
    """How much a row looks like a header."""
    keys = {column_key(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
    return len(keys & (_USUAL_NAMES | {column_key(name) for name in named if name}))


def find_columns(
    names: Iterable[str], usual: Mapping[str, str], context: Context
) -> dict[str, str]:
    """Our field -> its column. Those that the user named come first."""
    names = list(names)
    free = {column_key(name): name for name in reversed(names)}
    found = {}
    for field, name in context.options.columns.items():
        if field in usual and (not name or name in names or column_key(name) in free):
            found[field] = name if not name or name in names else free[column_key(name)]
            context.columns_found.add(field)
    free = {key: name for key, name in free.items() if name not in found.values()}
    for field, keys in usual.items():
        if field not in found and (key := next((k for k in keys.split() if k in free), None)):
            found[field] = free.pop(key)
    return {field: name for field, name in found.items() if name}


def find_comment_columns(
    names: Iterable[str], rows: Sequence[Row], context: Context
) -> dict[str, str]:
    """As `find_columns`, looking at the first rows where a name alone does not tell."""
    found = find_columns(names, COMMENT_COLUMNS, context)

    def guessed(field: str) -> list[str]:
        if field not in found or field in context.options.columns:
            return []
        return [as_text(row.get(found[field])) for row in rows]

    if any(len(value) > _LONGEST_ID and not is_url(value) for value in guessed("article_id")):
        found.setdefault("article_text", found.pop("article_id"))
    for field in ("article_url", "article_title", "lang"):
        unsure = guessed(field) and column_key(found[field]) in _OF_EITHER
        if unsure and not _describes_articles(field, found, rows):
            del found[field]
    return found


def _describes_articles(field: str, columns: Mapping[str, str], rows: Sequence[Row]) -> bool:
    values = [as_text(row.get(columns[field])) for row in rows]
    if field == "article_url":
        values = [url_key(value) for value in values]
    key = article_key(columns)
    if key == field:  # it would group the rows, which takes a value in each, and repeats
        too_few_to_repeat = field == "article_url" and len(rows) <= _FEW_ROWS
        return all(values) and (len(set(values)) < len(values) or too_few_to_repeat)
    articles = [as_text(row.get(columns[key])) if key else "" for row in rows]
    pairs = {(article, value) for article, value in zip(articles, values, strict=True) if value}
    return len(pairs) == len(dict(pairs))  # no article has two values


def article_key(columns: Mapping[str, str]) -> str | None:
    """The field that tells one article from another."""
    fields = ("article_id", "article_url", "article_title", "article_text")
    return next((field for field in fields if field in columns), None)
