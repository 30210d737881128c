"""The first letters of all of a comment's words.

They match what terms miss: inflections that the lexicon lacks, numbers, and parts of compounds.
"""

import numpy as np

from ...arrays import Array, Matrix, sequence_hashes
from ...records import AnalyzedComment
from .cells import Cells

_LETTERS = 5
_COMMON_SHARE = 0.2  # a stem in more of the comments than this is costly and tells nothing
_PUNCTUATION = 0x2000, 0x2070
_IS_LETTER = np.array([chr(code).isalnum() or code == 255 for code in range(256)])


def stem_rows(comments: list[AnalyzedComment]) -> Matrix:
    """The tf-idf of each comment's own words, cut short."""
    texts = [_own_words(comment).lower() for comment in comments]
    joined = " ".join(["", *texts, " " * _LETTERS])
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    letter = _IS_LETTER.take(codes, mode="clip")
    letter &= (codes < _PUNCTUATION[0]) | (codes >= _PUNCTUATION[1])
    edges = np.flatnonzero(letter[1:] != letter[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    stems = sequence_hashes(*(codes[starts + at] * (lengths > at) for at in range(_LETTERS)))
    ends: Array = np.cumsum([len(text) + 1 for text in texts])
    cells = Cells(np.searchsorted(ends, starts), stems, len(texts))
    return cells.tf_idf((1 + 1 / cells.idf) * (cells.frequencies <= _COMMON_SHARE * len(texts)))


def _own_words(comment: AnalyzedComment) -> str:
    if not comment.quotes:
        return comment.text
    bounds = [0, *(at for quote in sorted(comment.quotes) for at in quote), len(comment.text)]
    pairs = zip(bounds[::2], bounds[1::2], strict=True)
    return " ".join(comment.text[start:end] for start, end in pairs)
