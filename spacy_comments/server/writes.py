"""The routes that change the collection. The token is checked before any body is read."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from . import changes
from .bodies import ArticleInput, CommentBatch, Deleted, Stored, as_response, described
from .guards import PathId, read_body, require_token

router = APIRouter(tags=["write"], dependencies=[Depends(require_token)])


@router.put("/articles/{article}", **described(Stored, ArticleInput))
async def put_article(
    request: Request,
    article: PathId,
    replace: Annotated[bool, Query(description="Erase whatever the body leaves out.")] = False,
) -> Response:
    """Add an article or change it, with or without comments."""
    body, writer = await read_body(request), request.app.state.writer
    return as_response(await writer.apply(changes.put_article, article, body, replace))


@router.post("/articles/{article}/comments", **described(Stored, CommentBatch))
async def post_comments(request: Request, article: PathId) -> Response:
    """Add or change comments, by id. All of a batch is stored or none, and it is safe to repeat."""
    body, writer = await read_body(request), request.app.state.writer
    return as_response(await writer.apply(changes.post_comments, article, body))


@router.delete("/articles/{article}/comments/{comment}", **described(Deleted))
async def delete_comment(request: Request, article: PathId, comment: PathId) -> Response:
    """Erase a comment for good: a later batch that holds it does not bring it back."""
    writer = request.app.state.writer
    return as_response(await writer.erase(changes.delete_comment, article, comment))


@router.delete("/authors/{author}/comments", **described(Deleted))
async def delete_comments_by_author(request: Request, author: PathId) -> Response:
    """Erase an author's comments for good, under every article."""
    return as_response(await request.app.state.writer.erase(changes.delete_author, author))


@router.delete("/articles/{article}", **described(Deleted))
async def delete_article(request: Request, article: PathId) -> Response:
    """Erase an article and its comments, and stop recommending it."""
    return as_response(await request.app.state.writer.erase(changes.delete_article, article))
