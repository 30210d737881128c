"""The routes that anyone may call."""

from pathlib import Path
from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Request, Response

from .. import __version__
from ..collection.recommend import Scheme
from .bodies import (
    Article,
    CommentPage,
    Health,
    Links,
    PublicTopic,
    Recommendations,
    Topics,
    as_response,
    described,
)
from .guards import PathId

MAX_PAGE = 200
MAX_RECOMMENDATIONS = 20
_WIDGET = Path(__file__).with_name("widget.js").read_bytes()

router = APIRouter(tags=["read"])


@router.get("/health", **described(Health))
def health(request: Request) -> Response:
    [articles] = request.app.state.view.collection.store.column("SELECT count(*) FROM articles")
    return as_response(Health("ok", __version__, articles))


@router.get("/widget.js", include_in_schema=False)
async def widget() -> Response:
    return Response(
        _WIDGET, headers={"Cache-Control": "max-age=3600"}, media_type="text/javascript"
    )


@router.get("/articles/{article}", **described(Article))
def get_article(request: Request, article: PathId) -> Response:
    head = request.app.state.view.head(article)
    return as_response(msgspec.convert(head, Article, from_attributes=True))


@router.get("/articles/{article}/topics", **described(Topics))
def get_topics(request: Request, article: PathId) -> Response:
    """The article's topics, each with its own recommendations."""
    state = request.app.state
    head = state.view.head(article)
    topics = msgspec.convert(head.topics, list[PublicTopic], from_attributes=True)
    lists = state.view.lists(article, [topic.id for topic in topics])
    for topic, recommendations in zip(topics, lists, strict=True):
        topic.recommendations = recommendations
    return as_response(Topics(article, head.lang, topics, state.public_clicks is not None))


@router.get("/articles/{article}/links", **described(Links))
def get_links(request: Request, article: PathId) -> Response:
    """The sentences that comments answer, in the article's order."""
    return as_response(Links(request.app.state.view.discussion(article).sentences))


@router.get("/articles/{article}/comments", **described(CommentPage))
def get_comments(
    request: Request,
    article: PathId,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50,
    topic: int | None = None,
    sentence: Annotated[int | None, Query(description="A sentence's `start`.")] = None,
) -> Response:
    """A page of comments, in the order that they arrived."""
    discussion = request.app.state.view.discussion(article)
    return as_response(discussion.page(offset, limit, topic, sentence))


@router.get("/articles/{article}/recommendations", **described(Recommendations))
def get_recommendations(
    request: Request,
    article: PathId,
    topic: int | None = None,
    count: Annotated[int | None, Query(ge=1, le=MAX_RECOMMENDATIONS)] = None,
    scheme: Scheme | None = None,
    since: Annotated[str | None, Query(description="ISO 8601, inclusive.")] = None,
    until: Annotated[str | None, Query(description="ISO 8601, inclusive.")] = None,
) -> Response:
    """What the readers of the article, or of one of its topics, should read next."""
    found = request.app.state.view.recommendations(
        article, topic, count=count, scheme=scheme, since=since, until=until
    )
    return as_response(Recommendations(found))
