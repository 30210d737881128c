"""The HTTP service over a collection, and the widget that reads from it."""

from ..errors import MissingExtraError

try:
    import fastapi  # noqa: F401
    import uvicorn  # noqa: F401
except ImportError as error:
    raise MissingExtraError.of("serve") from error

from .app import create_app

__all__ = ["create_app"]
