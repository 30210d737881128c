"""Tokenise many texts into one Doc, so that no token crosses from one into the next."""

import re
from collections.abc import Sequence
from itertools import chain, filterfalse
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..arrays import Array

_ATTRS = ["ORTH", "NORM", "SPACY"]
_ROW_BYTES = 8 * len(_ATTRS)
_CHUNK = re.compile(r"\S+ ?|\s+")
_MAX_REMEMBERED = 500_000

# spaCy's own cache holds only the first 10,000 chunks that it meets, which comments soon exhaust.
_remembered: WeakKeyDictionary[Language, tuple[tuple, dict[str, bytes]]] = WeakKeyDictionary()


def tokenize(nlp: Language, texts: Sequence[str]) -> Doc:
    """A Doc whose text is the texts joined, with the tokens that `nlp` gives each."""
    if type(nlp.tokenizer) is Tokenizer and not nlp.vocab.in_memory_zone:
        rows = _rows_by_chunk(nlp, texts)
    else:
        rows = np.vstack([nlp.tokenizer(text).to_array(_ATTRS).reshape(-1, 3) for text in texts])
    doc = Doc(nlp.vocab, words=rows[:, 0].tolist(), spaces=rows[:, 2].tolist())
    return doc.from_array(["NORM"], rows[:, 1]) if len(doc) else doc


def _rows_by_chunk(nlp: Language, texts: Sequence[str]) -> Array:
    """The rule-based tokenizer treats each run of non-spaces alone, so each is done only once."""
    chunks = list(chain.from_iterable(map(_CHUNK.findall, texts)))
    known = _known_chunks(nlp)
    if new := set(filterfalse(known.__contains__, chunks)):
        _learn(nlp, new, known)
    return np.frombuffer(b"".join(map(known.__getitem__, chunks)), np.uint64).reshape(-1, 3)


def _learn(nlp: Language, new: set[str], known: dict[str, bytes]) -> None:
    for space in [chunk for chunk in new if chunk.isspace()]:
        known[space] = nlp.tokenizer(space).to_array(_ATTRS).tobytes()
    words = [word for word in {chunk.rstrip() for chunk in new} if word and word not in known]
    # A line break after each keeps them apart within a single, much cheaper, call.
    tokens = nlp.tokenizer("\n".join([*words, ""])).to_array(_ATTRS).reshape(-1, 3)
    breaks = np.flatnonzero(tokens[:, 0] == nlp.vocab.strings["\n"]) * _ROW_BYTES
    packed, start = tokens.tobytes(), 0
    for word, end in zip(words, breaks.tolist(), strict=True):
        known[word], start = packed[start:end], end + _ROW_BYTES
    followed_by_space = np.uint64(1).tobytes()
    for chunk in new.difference(known):
        known[chunk] = known[chunk[:-1]][:-8] + followed_by_space


def _known_chunks(nlp: Language) -> dict[str, bytes]:
    tokenizer = nlp.tokenizer
    patterns = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")
    rules = (len(tokenizer.rules or ()), *(getattr(tokenizer, name) for name in patterns))
    rules_then, known = _remembered.get(nlp, ((), {}))
    if rules != rules_then or len(known) > _MAX_REMEMBERED:
        known = {}
        _remembered[nlp] = rules, known
    return known
