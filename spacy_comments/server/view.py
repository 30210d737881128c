"""The public side of a collection, for the process that answers reads."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any

import msgspec

from ..collection.collection import Collection
from ..collection.recommend import Index, RecommendSettings
from ..errors import CommentsError, InputError
from ..records import AnalyzedThread, Recommendation
from .bodies import LinkedSentence, PublicComment
from .changes import NotFound

_CACHED_COMMENTS = 100_000

_decode_comments = msgspec.json.Decoder(list[PublicComment]).decode


@dataclass
class Discussion:
    revision: int
    comments: list[PublicComment]

    @cached_property
    def sentences(self) -> list[LinkedSentence]:
        found: dict[int, LinkedSentence] = {}
        for comment in self.comments:
            for link in comment.links:
                if link.start not in found:
                    found[link.start] = LinkedSentence(link.start, link.end, link.text)
                sentence = found[link.start]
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
            query = "SELECT revision, comments FROM articles WHERE id = ?"
            if not (row := self.collection.store.execute(query, article).fetchone()):
                raise NotFound.article(article)
            discussion = Discussion(row[0], _decode_comments(row[1]))
        self._remember(article, discussion)
        return discussion

    def _remember(self, article: str, discussion: Discussion) -> None:
        with self._lock:
            if earlier := self._discussions.pop(article, None):
                self._held -= len(earlier.comments) + 1
            while self._held > _CACHED_COMMENTS:
                self._held -= len(self._discussions.popitem(last=False)[1].comments) + 1
            self._discussions[article] = discussion
            self._held += len(discussion.comments) + 1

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
