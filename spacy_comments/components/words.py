"""A thread's tokens as arrays, read from the Doc once for every stage."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array, shifted
from .layout import get_layout, get_tokens, once_per_doc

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
    token, start, end, spelling, spellings = get_tokens(doc)
    orth, is_stop = spellings.to_array(["ORTH", "IS_STOP"]).reshape(-1, 2).T
    described = list(map(_describe, map(doc.vocab.strings.__getitem__, orth.tolist())))
    numbers: dict[str, int] = {}
    form = np.array([numbers.setdefault(text, len(numbers)) for text, _ in described], int)
    flags = np.array([flags for _, flags in described], np.uint8)[spelling]
    is_title, is_upper, is_lower, is_word, is_meaningful = (
        (flags >> bit) & 1 > 0 for bit in range(5)
    )
    sizes = np.diff(np.searchsorted(start, layout.sentence_starts), append=len(start))
    sentence = np.repeat(np.arange(len(sizes)), sizes)
    return Words(
        token=token,
        start=start,
        end=end,
        sentence=sentence,
        owner=layout.sentence_owners[sentence],
        form=form[spelling],
        is_title=is_title,
        is_upper=is_upper,
        is_lower=is_lower,
        is_word=is_word,
        is_content=is_meaningful & (is_stop == 0)[spelling],
        forms=list(numbers),
    )


@lru_cache(maxsize=FORM_CACHE)
def _describe(text: str) -> tuple[str, int]:
    is_upper, has_letter = text.isupper(), any(map(str.isalpha, text))
    too_short = len(text) == 1 and text.isascii()
    is_language = text.isalpha() or (has_letter and not _NOT_LANGUAGE.search(text))
    flags = (
        (text[0].isupper() and not is_upper)
        | is_upper << 1
        | text.islower() << 2
        | (has_letter or any(map(str.isalnum, text))) << 3
        | (is_language and len(text) <= 40 and not too_short) << 4
    )
    form = text.lower()
    return (form if form.isalpha() else form.translate(_APOSTROPHES)), flags
