"""Tell when two articles are the same page, or copies of one text."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ...arrays import Array, sequence_hashes
from ...readers.urls import url_key

if TYPE_CHECKING:
    from .profile import Profile

_SAMPLE = 64
_SHARED = 0.7  # of a text's word pairs
_SHORTEST = 0.3  # of the longer text's length: a sample cannot recognise a shorter extract
_LONG_WORD = re.compile(r"\w{4,}")
_URL = re.compile(r"https?://[^\s<>\"\])]+", re.IGNORECASE)


def signature(words: Array) -> bytes:
    """A sample of a text's word pairs: those with the lowest hashes, so that copies share it."""
    pairs = sequence_hashes(words[:-1], words[1:], np.zeros_like(words[1:])) >> np.uint64(32)
    return np.unique(pairs.astype("<u4"))[:_SAMPLE].tobytes()


class Identity(NamedTuple):
    address: str
    title: str
    sample: set[int]

    @classmethod
    def of(cls, profile: "Profile") -> Self:
        sample = set(np.frombuffer(profile.signature, "<u4").tolist())
        return cls(address(profile.url or ""), profile.title or "", sample)

    def is_copy_of(self, other: Self) -> bool:
        """The same page, mostly the same text, or an extract of the other."""
        if self.address and self.address == other.address:
            return True
        samples, shared = (self.sample, other.sample), len(self.sample & other.sample)
        enough = _SHARED * max(map(len, samples))
        if shared <= _SHORTEST * enough:
            return False
        # A full sample says nothing about hashes above its highest.
        limit = min(max(sample) if len(sample) == _SAMPLE else 2**32 for sample in samples)
        shorter = min(sum(pair <= limit for pair in sample) for sample in samples)
        return shared >= enough or (shared >= _SHARED * shorter and not self._is_sibling_of(other))

    def _is_sibling_of(self, other: Self) -> bool:
        """One site's pages on different subjects: a short one may be mostly their shared menus."""
        sites = {identity.address.partition("/")[0] for identity in (self, other)}
        first, second = (set(_LONG_WORD.findall(t.lower())) for t in (self.title, other.title))
        is_like_title = 2 * len(first & second) >= min(len(first), len(second))
        return len(sites) == 1 and bool(self.address) and not is_like_title


address = lru_cache(maxsize=2**14)(url_key)


def addresses_in(text: str) -> list[str]:
    return [address(url.rstrip(".,;:!?'")) for url in _URL.findall(text)]
