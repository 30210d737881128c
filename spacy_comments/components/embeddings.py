"""Static embeddings: a text's vector is the sum of its word pieces' vectors."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from scipy import sparse
from spacy.tokens import Doc
from tokenizers import Tokenizer, models, pre_tokenizers

from ..arrays import Array, Matrix, count_matrix
from ..weights import shipped, unpack_strings
from .layout import ARTICLE, get_layout, once_per_doc
from .quotes import get_quotes
from .words import FORM_CACHE, get_words

UNKNOWN = "[UNK]"
_LONGEST_WORD = 40  # anything longer is an address or noise


class Pieces:
    """Splits lower-case words into the pieces of a vocabulary."""

    def __init__(self, vocabulary: list[str]) -> None:
        self._numbers = {piece: number for number, piece in enumerate(vocabulary)}
        self._tokenizer = Tokenizer(models.WordPiece(self._numbers, unk_token=UNKNOWN))
        self._tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._split = lru_cache(maxsize=FORM_CACHE)(self._pieces_of)

    def _pieces_of(self, form: str) -> tuple[int, ...]:
        if form in self._numbers:
            return (self._numbers[form],)
        if len(form) > _LONGEST_WORD or "://" in form:
            return ()
        unknown = self._numbers[UNKNOWN]
        return tuple(piece for piece in self._tokenizer.encode(form).ids if piece != unknown)

    def counts(self, forms: list[str]) -> Matrix:
        """A row of piece counts for each form."""
        split = list(map(self._split, forms))
        pieces = np.fromiter(chain.from_iterable(split), np.int32)
        offsets = np.cumsum([0, *map(len, split)])
        shape = len(forms), len(self._numbers)
        return sparse.csr_array((np.ones(len(pieces), np.float32), pieces, offsets), shape=shape)


@dataclass(frozen=True)
class Table:
    pieces: Pieces
    vectors: Array


@dataclass(frozen=True)
class Vectors:
    """Unnormalised, so they can be added up, and a length says how much a text has to say.

    Quoted words are left out of comments and their sentences.
    """

    forms: Array  # for each of `Words.forms`
    sentences: Array  # for each of the layout's sentences
    comments: Array
    article: Array  # its title and link targets


@cache
def get_table(lang: str) -> Table | None:
    weights = shipped(f"{lang}/embeddings")
    if weights is None:
        return None
    return Table(Pieces(unpack_strings(weights["pieces"])), weights["vectors"] * weights["scales"])


@once_per_doc
def get_vectors(doc: Doc) -> Vectors | None:
    """The thread's vectors, or None for a language without a table."""
    table = get_table(doc.lang_)
    if table is None:
        return None
    words, layout = get_words(doc), get_layout(doc)
    forms = table.pieces.counts(words.forms) @ table.vectors
    own = get_quotes(doc).is_own(words.start)
    owners = layout.sentence_owners
    sentences = (
        count_matrix(words.sentence[own], words.form[own], (len(owners), len(forms))) @ forms
    )
    written = np.flatnonzero(owners != ARTICLE)
    comments = count_matrix(owners[written], written, (len(layout), len(owners))) @ sentences
    return Vectors(forms, sentences, comments, sentences[layout.article_sentences].sum(axis=0))
