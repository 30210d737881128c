"""A passage's n-grams as hashes, and the cues among them."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from scipy import sparse
from spacy.strings import hash_string
from spacy.tokens import Doc

from ...arrays import Array, Matrix, sequence_hashes, shifted
from ...weights import Weights
from ..words import FORM_CACHE, get_words
from .pairs import Passages

BUCKET_BITS = 20
BUCKETS = 1 << BUCKET_BITS
OPENING = 3  # tokens
LEAD = 15

_SAME = {"n't": "not", "nt": "not", "u": "you", "nn": "non", "perchè": "perché"}
_STRETCHED = re.compile(r"(.)\1{2,}")
_SCRAMBLE = np.uint64(0xD6E8FEB86659FD93)


class Cue(IntEnum):
    """Kinds of word and phrase that signal a stance, the same in every language."""

    NONE, NEGATION, QUESTION, EXCLAMATION, YES, NO, TRUE, FALSE, CONTRAST, ADDITION = range(10)
    YOU, SELF, INSULT, MOCKERY, PRAISE, THANKS, GOOD, BAD, HEDGE, CHALLENGE = range(10, 20)
    ASKING, ANECDOTE, LAUGHTER, OUGHT, THEY = range(20, 25)


@lru_cache(maxsize=FORM_CACHE)
def _form_hash(form: str) -> int:
    if "://" in form:
        form = "://"
    elif form[0].isdigit() and form != "100":
        form = "0"
    return hash_string(_STRETCHED.sub(r"\1\1", _SAME.get(form, form)))


def gram_hashes(doc: Doc, passages: Passages) -> Array:
    """Three rows: the hashes of the one, two and three tokens that end at each token."""
    forms = map(get_words(doc).forms.__getitem__, passages.forms.tolist())
    current = np.fromiter(map(_form_hash, forms), np.uint64)[passages.form]
    previous, earlier = (shifted(current, by) * (passages.position >= by) for by in (1, 2))
    bigram = sequence_hashes(previous + 1, current)
    return np.array([current, bigram, sequence_hashes(earlier + 1, bigram, current)]) * _SCRAMBLE


def bucket(hashes: Array) -> Array:
    return (hashes >> np.uint64(64 - BUCKET_BITS)).astype(np.int32)


def gram_matrix(passages: Passages, buckets: Array) -> Matrix:
    """A row for each passage. Its first words count once more, as n-grams of their own."""
    position, damped = passages.position, passages.damping[passages.row]
    in_opening = position < OPENING
    columns = np.empty((len(position), 4), np.int32)
    columns[:, :3] = buckets.T
    columns[:, 3] = np.where(in_opening, buckets[2] ^ 2, buckets[0] ^ 1)
    values = np.empty(columns.shape, np.float32)
    values[:, 0], values[:, 1], values[:, 2] = damped, 1.2 * damped, 0.7 * damped
    values[:, 3] = np.where(in_opening, 0.5, 0.2 * (position < LEAD))
    offsets = (4 * passages.offsets).astype(np.int32)
    shape = passages.count, BUCKETS
    return sparse.csr_array((values.ravel(), columns.ravel(), offsets), shape=shape)


@dataclass(frozen=True)
class FoundCues:
    at: Array  # the token that each one ends at
    kind: Array
    length: Array
    negations: Array  # the tokens that negate, even within a longer cue


class Lexicon:
    """A language's cues, and the direction from bad to good among its word vectors."""

    def __init__(self, weights: Weights) -> None:
        self.valence = weights["valence"]
        self._hashes = np.append(np.uint64(0), weights["cue_hashes"])
        self._kinds = np.append(Cue.NONE, weights["cue_kinds"])
        self._entries = np.zeros(BUCKETS, np.int16)
        self._entries[bucket(self._hashes)] = np.arange(len(self._hashes))

    def find(self, hashes: Array, buckets: Array) -> FoundCues:
        """Where several cues end at one token, the longest counts."""
        entries = self._entries.take(buckets).ravel()
        hit = np.flatnonzero(entries)
        hit = hit[self._hashes[entries[hit]] == hashes.ravel()[hit]]
        kind = self._kinds[entries[hit]]
        before, at = np.divmod(hit, max(hashes.shape[1], 1))
        longest = np.zeros(hashes.shape[1], int)
        np.maximum.at(longest, at, before)
        kept = before == longest[at]
        negations = at[(before == 0) & (kind == Cue.NEGATION)]
        return FoundCues(at[kept], kind[kept], before[kept] + 1, negations)
