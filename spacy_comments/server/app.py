"""The service, put together."""

import asyncio
import logging
import re
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse

from .. import __version__
from ..collection.collection import Collection
from ..collection.settings import Settings
from ..collection.store import STORE_NAME
from ..errors import CommentsError, InputError
from ..outputs import check_folder
from . import changes, clicks, reads, writes
from .bodies import schemas
from .guards import Gate
from .view import View
from .writer import Writer

MIN_TOKEN_LENGTH = 16


def create_app(
    directory: str | Path,
    token: str,
    *,
    origins: Sequence[str] = (),
    hosts: Sequence[str] = (),
    public_clicks: bool = False,
) -> FastAPI:
    """Serve the collection in a folder; a folder that holds none starts an empty one.

    `origins` are the sites whose pages may read from the service, and `hosts` the names by which
    it may be reached, besides `localhost` and IP addresses.
    """
    if not re.fullmatch(f"[!-~]{{{MIN_TOKEN_LENGTH},}}", token):
        raise InputError(f"The token needs {MIN_TOKEN_LENGTH} or more ASCII characters, no spaces.")
    for origin in origins:
        if not re.fullmatch(r"\*|https?://[^/\s]+", origin):
            raise InputError(f"{origin!r} is not an origin, such as https://example.org (no path).")
    for host in hosts:
        if not re.fullmatch(r"[\w.-]+", host):
            raise InputError(f"{host!r} is not a host name, such as api.example.org (no port).")
    app = FastAPI(title="spacy_comments", version=__version__, lifespan=_running, redoc_url=None)
    app.state.directory, app.state.token = _prepared(Path(directory)), token
    app.state.public_clicks = clicks.ClickAllowance() if public_clicks else None
    for router in (reads.router, writes.router, clicks.router):
        app.include_router(router)
    for kind in (CommentsError, RequestValidationError, OSError, sqlite3.OperationalError):
        app.add_exception_handler(kind, _problem)
    # No Authorization header: the token belongs on the site's server, never in its pages.
    app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
    app.add_middleware(Gate, hosts=hosts)
    app.openapi()["components"]["schemas"] = schemas()
    return app


def _prepared(directory: Path) -> Path:
    if not directory.is_dir():
        raise CommentsError(
            f"{directory} is not a folder. To start with no articles, make it first."
        )
    if not (directory / STORE_NAME).exists():
        check_folder(directory, Settings())
    with Collection(directory, create=True):
        return directory.resolve()


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    state = app.state
    with closing(Writer(state.directory)) as writer, Collection(state.directory) as collection:
        await writer.apply(changes.recover)
        state.writer, state.view = writer, View(collection)
        with collection.index():  # built now, so that no reader waits for it
            publishing = asyncio.create_task(writer.keep_publishing())
        try:
            yield
        finally:
            publishing.cancel()
            await writer.publish()


async def _problem(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in error.errors())
    elif isinstance(error, changes.NotFound | InputError):
        status, detail = 404 if isinstance(error, changes.NotFound) else 422, str(error)
    else:
        logging.getLogger(__name__).error("%s", error)  # it may name paths, so it is not sent
        status, detail = 503, "The collection cannot be used just now; the service's log says why."
    return JSONResponse({"detail": detail}, status)
