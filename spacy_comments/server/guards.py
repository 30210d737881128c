"""What a request must pass: its host name, its token and its size."""

import secrets
from collections.abc import Collection
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import unquote, urlsplit

from fastapi import Depends, HTTPException, Path, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import AfterValidator
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_BODY_BYTES = 16_000_000  # holds the longest article that readers accept

PathId = Annotated[str, Path(description="Percent-encoded, slashes too."), AfterValidator(unquote)]
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Gate:
    """Refuses unknown host names, and routes on the encoded path so that ids may hold slashes."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self.app, self.hosts = app, {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http":
            scope = {**scope, "path": scope["raw_path"].decode("latin-1")}
            if not self._allows(Headers(scope=scope).get("host", "")):
                detail = "This host name is not allowed. Add it with --allow-host."
                app = JSONResponse({"detail": detail}, 400)
        await app(scope, receive, send)

    def _allows(self, host: str) -> bool:
        """A page can point its own name at this machine (DNS rebinding), but not an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self.hosts or bool(ip_address(name))
        except ValueError:
            return False


async def require_token(request: Request, credentials: Credentials) -> None:
    given = credentials.credentials if credentials else ""
    if not secrets.compare_digest(given.encode(), request.app.state.token.encode()):
        raise HTTPException(
            401,
            "Writes need the header `Authorization: Bearer TOKEN`.",
            {"WWW-Authenticate": "Bearer"},
        )


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    """Stops at the limit, whether or not the request states its length."""
    too_large = HTTPException(413, f"The body is over the limit of {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut off.") from None
    return bytes(body)
