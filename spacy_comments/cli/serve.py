"""`serve`."""

import os
import secrets
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..progress import console

TOKEN_VARIABLE = "SPACY_COMMENTS_TOKEN"


def serve(
    directory: Annotated[Path, Argument(help="A collection's folder, or an empty one.")],
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    allow_origin: Annotated[
        list[str] | None,
        Option(help="A site whose pages may read, as the widget does. Repeatable."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(help="A name by which the service is reached. Repeatable.")
    ] = None,
    public_clicks: Annotated[
        bool, Option("--public-clicks", help="Take the widget's clicks, which have no token.")
    ] = False,
) -> None:
    """Serve a collection over HTTP. Writes need the token in SPACY_COMMENTS_TOKEN, or a new one."""
    from ..server import create_app

    given = os.environ.get(TOKEN_VARIABLE)
    token = given or secrets.token_urlsafe(32)
    app = create_app(
        directory,
        token,
        origins=allow_origin or (),
        hosts=allow_host or (),
        public_clicks=public_clicks,
    )
    if not given:
        console.print(f"Token for writes: {token}\nSet {TOKEN_VARIABLE} to keep one between runs.")

    import uvicorn

    # An access log would keep the names of authors who asked to be erased.
    uvicorn.run(app, host=host, port=port, access_log=False)
