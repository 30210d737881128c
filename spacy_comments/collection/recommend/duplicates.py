"""Tell when two articles are the same page, or copies of one text."""

import re

import numpy as np

from ...arrays import Array, sequence_hashes

_SAMPLE = 64
_SHARED = 0.7  # of the shorter text's word pairs
_FEWEST_COMPARED = 8
_URL = re.compile(r"https?://[^\s<>\"\])]+", re.IGNORECASE)
_SCHEME = re.compile(r"^(?:https?:)?//(?:www\.)?", re.IGNORECASE)
_TRACKING = ("utm_", "fbclid=", "gclid=")


def signature(words: Array) -> bytes:
    """A sample of a text's word pairs: those with the lowest hashes, so that copies share it."""
    pairs = sequence_hashes(words[:-1], words[1:], np.zeros_like(words[1:])) >> np.uint64(32)
    return np.unique(pairs.astype("<u4"))[:_SAMPLE].tobytes()


def sample_of(signature: bytes) -> set[int]:
    return set(np.frombuffer(signature, "<u4").tolist())


def are_copies(first: set[int], second: set[int]) -> bool:
    """Whether most of one text is in the other, judged by their samples."""
    shared = len(first & second)
    if shared < _FEWEST_COMPARED * _SHARED:
        return shared > 0 and first == second
    # A full sample says nothing about hashes above its highest.
    limit = min(max(sample) if len(sample) == _SAMPLE else 2**32 for sample in (first, second))
    compared = min(sum(pair <= limit for pair in sample) for sample in (first, second))
    return shared >= _SHARED * compared


def address(url: str) -> str:
    """A URL without what varies between links to one page."""
    rest, _, fragment = _SCHEME.sub("", url.strip()).partition("#")
    rest, _, query = rest.partition("?")
    host, slash, path = rest.rstrip("/").partition("/")
    query = "&".join(part for part in query.split("&") if not part.startswith(_TRACKING))
    route = fragment if fragment.startswith(("/", "!")) else ""  # of a single-page site
    return f"{host.lower()}{slash}{path}{query and '?'}{query}{route and '#'}{route}"


def addresses_in(text: str) -> list[str]:
    return [address(url.rstrip(".,;:!?'")) for url in _URL.findall(text)]
