"""Clicks on recommendations, which train the ensemble."""

import time
from collections import defaultdict

import msgspec
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from ..collection.collection import Click
from ..errors import InputError
from .bodies import ClickInput, Recorded, as_response, described
from .guards import Credentials, read_body, require_token
from .view import View

MAX_CLICK_BYTES = 16_000
WINDOW_SECONDS = 3600
CLICKS_PER_ADDRESS = 60
CLICKS_IN_ALL = 10_000

router = APIRouter(tags=["write"])


class ClickAllowance:
    """Bounds what clicks without a token can do to the disk, to memory and to the ensemble."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._seen: defaultdict[str, set[int]] = defaultdict(set)
        self._total, self._ends = 0, time.monotonic() + WINDOW_SECONDS

    def admits(self, address: str, click: ClickInput) -> bool:
        """False for a repeat. Addresses are held for one window, in memory only."""
        if time.monotonic() >= self._ends:
            self._reset()
        if self._total >= CLICKS_IN_ALL or len(self._seen[address]) >= CLICKS_PER_ADDRESS:
            wait = str(int(self._ends - time.monotonic()) + 1)
            raise HTTPException(429, "Too many clicks without a token.", {"Retry-After": wait})
        key = hash((click.article, click.topic, click.target))
        if key in self._seen[address]:
            return False
        self._seen[address].add(key)
        self._total += 1
        return True


@router.post("/clicks", **described(Recorded, ClickInput))
async def post_click(request: Request, credentials: Credentials) -> Response:
    """Record a click. It needs the token, unless the service runs with `--public-clicks`."""
    state = request.app.state
    is_public = credentials is None and state.public_clicks is not None
    if not is_public:
        await require_token(request, credentials)
    elif request.headers.get("content-type", "").partition(";")[0] != "application/json":
        # Any site's page can post the other types without the browser asking about its origin.
        raise HTTPException(415, "Send the click as application/json.")
    try:
        click = msgspec.json.decode(await read_body(request, MAX_CLICK_BYTES), type=ClickInput)
    except ValueError as error:
        raise InputError(f"Not a click: {error}") from None
    address = request.client.host if request.client else ""
    is_new = not is_public or state.public_clicks.admits(address, click)
    if is_new:
        await run_in_threadpool(_record, state.view, click, is_public)
    return as_response(Recorded(is_new))


def _record(view: View, click: ClickInput, is_public: bool) -> None:
    """The site may have shown a list of its own making; the public, only the service's."""
    listed = {item.id: item.scheme for item in view.recommendations(click.article, click.topic)}
    if is_public and click.target not in listed:
        raise InputError(f"{click.target!r} is not among those recommendations.")
    view.head(click.target)
    scheme = listed.get(click.target)
    view.collection.record_click(Click(click.article, click.topic, click.target, scheme))
