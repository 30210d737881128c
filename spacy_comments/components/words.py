"""A thread's tokens as arrays, read from the Doc once for every stage."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array, shifted
from .layout import get_layout, once_per_doc

FORM_CACHE = 1 << 18  # how many spellings a process remembers the properties of

_NOT_LANGUAGE = re.compile(r"[/@=<>{}\[\]()|\\*\":;,]|^www\.|^['’]")  # addresses, code, clitics
_APOSTROPHES = str.maketrans("’‘`´", "''''")


@dataclass(frozen=True)
class Words:
    """One entry for each token that is not white space, punctuation included."""

    token: Array  # its number in the Doc
    start: Array  # characters in the Doc's text
    end: Array
    sentence: Array  # into the layout's sentences
    owner: Array  # a comment's number, or ARTICLE
    form: Array  # into `forms`
    is_title: Array
    is_upper: Array
    is_lower: Array
    is_word: Array  # has a letter or a digit
    is_content: Array  # a word that is no stop word, number or address
    forms: list[str]  # the distinct spellings, in lower case with straight apostrophes

    def __len__(self) -> int:
        return len(self.token)

    @property
    def opens_sentence(self) -> Array:
        return self.sentence != shifted(self.sentence, 1, fill=-1)

    def by_form(self, function: Callable[[str], object], dtype: type) -> Array:
        """A function of each word's form, called once for each distinct form."""
        return np.fromiter(map(function, self.forms), dtype, len(self.forms))[self.form]


@once_per_doc
def get_words(doc: Doc) -> Words:
    layout = get_layout(doc)
    columns = doc.to_array(["IS_SPACE", "IDX", "LENGTH", "ORTH", "IS_STOP"]).reshape(-1, 5)
    token = np.flatnonzero(columns[:, 0] == 0)
    start, length = columns[token, 1:3].astype(int).T
    spellings, spelling = np.unique(columns[token, 3], return_inverse=True)
    described = list(map(_describe, map(doc.vocab.strings.__getitem__, spellings.tolist())))
    numbers: dict[str, int] = {}
    form = np.array([numbers.setdefault(text, len(numbers)) for text, _ in described], int)
    flags = np.array([flags for _, flags in described], np.uint8)[spelling]
    is_title, is_upper, is_lower, is_word, is_meaningful = (
        (flags >> bit) & 1 > 0 for bit in range(5)
    )
    sentence = np.searchsorted(layout.sentence_starts, start, side="right") - 1
    return Words(
        token=token,
        start=start,
        end=start + length,
        sentence=sentence,
        owner=layout.sentence_owners[sentence],
        form=form[spelling],
        is_title=is_title,
        is_upper=is_upper,
        is_lower=is_lower,
        is_word=is_word,
        is_content=is_meaningful & (columns[token, 4] == 0),
        forms=list(numbers),
    )


@lru_cache(maxsize=FORM_CACHE)
def _describe(text: str) -> tuple[str, int]:
    flags = (
        text[0].isupper() and not text.isupper(),
        text.isupper(),
        text.islower(),
        any(map(str.isalnum, text)),
        len(text) <= 40
        and any(map(str.isalpha, text))
        and not (len(text) == 1 and text.isascii())
        and not _NOT_LANGUAGE.search(text),
    )
    return text.lower().translate(_APOSTROPHES), sum(flag << bit for bit, flag in enumerate(flags))
