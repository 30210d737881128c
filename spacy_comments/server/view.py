"""The public side of a collection, for the process that answers reads."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import Any

import msgspec

from ..collection.collection import Collection
from ..collection.jobs import decode_row
from ..collection.recommend import Index, RecommendSettings
from ..errors import CommentsError, InputError
from ..records import AnalyzedThread, Recommendation, Stance
from .bodies import CommentPage, LinkedSentence, PublicComment
from .changes import NotFound

_CACHED_BYTES = 100_000_000


class _Link(msgspec.Struct, gc=False):
    start: int
    end: int
    stance: Stance | None = None
    stance_confident: bool | None = None


class _Outline(msgspec.Struct, gc=False):
    id: str
    topic: int | None = None
    links: tuple[_Link, ...] = ()


class Discussion:
    """One revision of an article's comments.

    The first read after a write waits for them to be decoded, so only what it needs is.
    """

    def __init__(self, revision: int, head: bytes, comments: bytes) -> None:
        self.revision, self._head, self._json = revision, head, comments
        self.size = len(head) + len(comments)

    @cached_property
    def _comments(self) -> list[msgspec.Raw]:
        return msgspec.json.decode(self._json, type=list[msgspec.Raw])

    @cached_property
    def _outlines(self) -> list[_Outline]:
        return msgspec.json.decode(self._json, type=list[_Outline])

    def page(self, offset: int, limit: int, topic: int | None, sentence: int | None) -> CommentPage:
        rows: Sequence[int] = range(len(self._comments))
        if topic is not None:
            rows = [row for row in rows if self._outlines[row].topic == topic]
        if sentence is not None:
            rows = [r for r in rows for link in self._outlines[r].links if link.start == sentence]
        end = offset + limit
        comments = [
            msgspec.json.decode(self._comments[row], type=PublicComment) for row in rows[offset:end]
        ]
        return CommentPage(len(rows), end if end < len(rows) else None, comments)

    @cached_property
    def sentences(self) -> list[LinkedSentence]:
        text, found = decode_row(self._head).text, dict[int, LinkedSentence]()
        for comment in self._outlines:
            for link in comment.links:
                start, end = link.start, link.end
                if start not in found:
                    found[start] = LinkedSentence(start, end, text[start:end])
                sentence = found[start]
                sentence.comments.append(comment.id)
                if link.stance_confident:
                    sentence.agree += link.stance == "agree"
                    sentence.disagree += link.stance == "disagree"
        return [found[start] for start in sorted(found)]


class View:
    """Every read asks the store what is current, so other processes' writes show at once."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._discussions: OrderedDict[str, Discussion] = OrderedDict()
        self._held = 0
        self._lock = Lock()

    def head(self, article: str) -> AnalyzedThread:
        if head := self.collection.head(article):
            return head
        raise NotFound.article(article)

    def discussion(self, article: str) -> Discussion:
        revision = self.collection.revision(article)
        discussion = self._discussions.get(article)
        if not discussion or discussion.revision != revision:
            query = "SELECT revision, head, comments FROM articles WHERE id = ?"
            if not (row := self.collection.store.execute(query, article).fetchone()):
                raise NotFound.article(article)
            discussion = Discussion(*row)
        self._remember(article, discussion)
        return discussion

    def _remember(self, article: str, discussion: Discussion) -> None:
        with self._lock:
            if earlier := self._discussions.pop(article, None):
                self._held -= earlier.size
            while self._held > _CACHED_BYTES:
                self._held -= self._discussions.popitem(last=False)[1].size
            self._discussions[article] = discussion
            self._held += discussion.size

    def recommendations(
        self, article: str, topic: int | None, **changed: Any
    ) -> list[Recommendation]:
        """By the collection's own settings, but for those that are `changed` and not None."""
        if topic not in (None, *(known.id for known in self.head(article).topics)):
            raise NotFound(f"The article {article!r} has no topic {topic}.")
        return self.lists(article, [topic], **changed)[0]

    def lists(
        self, article: str, topics: list[int | None], **changed: Any
    ) -> list[list[Recommendation]]:
        """A list for each topic, or for the article itself where the topic is None."""
        if not (own := self.collection.settings.recommend):
            return [[] for _ in topics]
        given = {name: value for name, value in changed.items() if value is not None}
        if given.get("scheme", "ensemble") != "ensemble":
            given["ensemble"] = None
        try:
            settings = msgspec.convert(msgspec.structs.asdict(own) | given, RecommendSettings)
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from None
        with self.collection.index() as index:
            return [_listed(index, article, topic, settings) for topic in topics]


def _listed(
    index: Index, article: str, topic: int | None, settings: RecommendSettings
) -> list[Recommendation]:
    try:
        topics = index.profile(article).topics
    except CommentsError:  # a write took it away since the caller read it, as it may a topic
        return []
    if topic is None:
        return index.for_article(article, settings)
    return index.for_topic(article, topic, settings) if topic in topics else []
