"""Telling that two addresses are one page."""

import re
from urllib.parse import unquote

_PARTS = re.compile(
    r"(?:https?://)?(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)(#[!/].*)?", re.IGNORECASE | re.DOTALL
)
_TRACKING = ("utm_", "fbclid=", "gclid=", "cmp=", "smid=", "ref=", "replytocom=")


def is_url(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://", "www."))


def url_key(url: str) -> str:
    """The address without its scheme, "www.", last slash, anchor or tracking parameters."""
    parts = _PARTS.match(url.strip())
    assert parts
    host, path, query, route = parts.groups("")
    kept = [pair for pair in query.split("&") if pair and not pair.lower().startswith(_TRACKING)]
    path = unquote(path).removesuffix("/index.html").rstrip("/")
    return host.lower() + path + ("?" + "&".join(sorted(kept)) if kept else "") + route


def slug(url: str) -> str:
    """The last part of the path, without its extension."""
    return re.sub(r"\.\w{2,5}$", "", url_key(url).partition("?")[0].rpartition("/")[2])
