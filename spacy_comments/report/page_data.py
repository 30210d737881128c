"""What an article's page carries. A field that is not listed here, like `meta`, stays out of it."""

from msgspec import Struct

from ..records import Range, Recommendation, WeightedTerm


class PageLink(Struct, omit_defaults=True, gc=False):
    start: int
    end: int
    quote: bool
    comment_start: int
    comment_end: int
    stance: str | None = None
    stance_confident: bool | None = None


class PageComment(Struct, omit_defaults=True, gc=False):
    id: str
    text: str
    parent_id: str | None = None
    author: str | None = None
    created: str | None = None
    votes: int | float | None = None
    deleted: bool = False
    topic: int | None = None
    links: list[PageLink] = []
    quotes: list[Range] = []
    reply_stance: str | None = None
    reply_stance_confident: bool | None = None


class PageTopic(Struct):
    id: int
    label: str
    size: int
    representatives: list[str]
    cloud: list[WeightedTerm]
    timeline: list[tuple[str, int]]
    covered: bool | None
    recommendations: list[Recommendation]


class PageThread(Struct):
    text: str
    url: str | None
    published: str | None
    lang: str
    other_language: bool
    comments: list[PageComment]
    topics: list[PageTopic]
    recommendations: list[Recommendation]
