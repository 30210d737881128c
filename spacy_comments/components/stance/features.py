"""The default model's features: hashed n-grams of the response, and traits of both texts."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from scipy import sparse
from spacy.strings import hash_string
from spacy.tokens import Doc

from ...arrays import Array, Matrix, sequence_hashes, shifted
from ..words import FORM_CACHE, get_words
from .pairs import Passages

BUCKET_BITS = 20
BUCKETS = 1 << BUCKET_BITS
OPENING = 3  # tokens
LEAD = 15

Cue = IntEnum(
    "Cue",
    "NONE NEGATION QUESTION EXCLAMATION YES NO TRUE FALSE CONTRAST ADDITION YOU SELF INSULT MOCKERY "
    "PRAISE THANKS GOOD BAD HEDGE CHALLENGE ASKING ANECDOTE LAUGHTER OUGHT THEY",
    start=0,
)
ZONES = 4  # a cue is in the opening, the lead or the rest, or else follows a negation

_SAME = {"n't": "not", "nt": "not", "u": "you", "'re": "are", "nn": "non", "perchè": "perché"}
_STRETCHED = re.compile(r"(.)\1{2,}")


@dataclass(frozen=True)
class Features:
    grams: Matrix  # a row for each passage
    traits: Array  # likewise


@lru_cache(maxsize=FORM_CACHE)
def form_hash(form: str) -> int:
    if "://" in form:
        form = "://"
    elif form[0].isdigit() and form != "100":
        form = "0"
    return hash_string(_STRETCHED.sub(r"\1\1", _SAME.get(form, form)))


def bucket(*hashes: Array) -> Array:
    """Where the n-grams with these words' hashes lie in a table."""
    mixed = sequence_hashes(*hashes) * np.uint64(0xD6E8FEB86659FD93)
    return (mixed >> np.uint64(64 - BUCKET_BITS)).astype(np.int32)


def describe(doc: Doc, passages: Passages, cue_table: Array) -> Features:
    words, position, row = get_words(doc), passages.position, passages.row
    current = words.by_form(form_hash, np.uint64)[passages.word]
    previous = shifted(current, 1) * (position > 0) + (position == 0)
    earlier = shifted(current, 2) * (position > 1) + (position <= 1)
    unigram, bigram = bucket(current), bucket(previous, current)
    trigram = bucket(earlier, previous, current)
    in_opening, in_lead = position < OPENING, position < LEAD
    placed = np.where(in_opening, trigram, unigram ^ 1)
    scale = (1 / np.sqrt(passages.lengths + 4.0))[row]
    values = np.column_stack([scale, scale, np.where(in_opening, 0.3, 0.15 * in_lead)])
    grams = sparse.csr_array(
        (
            values.astype(np.float32).ravel(),
            np.column_stack([unigram, bigram, placed]).ravel(),
            (3 * passages.offsets).astype(np.int32),
        ),
        shape=(passages.count, BUCKETS),
    )
    return Features(grams, np.log1p(passages.lengths)[:, None].astype(np.float32))
