"""Build a DISCO table (Kolb 2009): words are similar if the same words stand around them."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from scipy import sparse
from spacy.language import Language

from ..arrays import Array, Matrix, binary, blocks, count_matrix, with_values
from ..components.layout import thread_doc
from ..components.lexicon import analyze_words
from ..components.words import get_words
from ..errors import InputError
from ..pipeline import run_batched
from ..records import Comment
from ..weights import Weights, pack_strings

WINDOW = 3
MAX_WORDS = 9_000
MIN_COUNT = 5
NEIGHBOURS = 40
MAX_TOKENS = 20_000_000  # more changes the commonest words' neighbours very little
_TEXTS_A_DOC = 2_000


def build_disco(nlp: Language, texts: Iterable[str]) -> Weights:
    lemmas, word, sentence, is_content = _read(nlp, texts)
    counts = np.bincount(word[is_content], minlength=len(lemmas))
    kept = np.argsort(-counts, kind="stable")[: min(MAX_WORDS, (counts >= MIN_COUNT).sum())]
    if len(kept) < 2:
        raise InputError(
            f"Too little text for a DISCO table: it needs words seen {MIN_COUNT} times."
        )
    information = mutual_information(co_occurrences(word, sentence, len(lemmas)))[kept]
    table = {"words": pack_strings(lemmas[at] for at in kept)}
    for order in ("disco1", "disco2"):
        neighbours, similarity = nearest_by_lin(information, min(NEIGHBOURS, len(kept) - 1))
        table[f"{order}.neighbours"] = neighbours.astype(np.uint16)
        table[f"{order}.similarity"] = np.round(similarity * 255).astype(np.uint8)
        # In the second order, a word is described by the words most similar to it.
        offsets = np.arange(len(kept) + 1) * neighbours.shape[1]
        information = sparse.csr_array(
            (similarity.ravel(), neighbours.ravel(), offsets), shape=(len(kept),) * 2
        )
        information.eliminate_zeros()
    return table


def co_occurrences(word: Array, sentence: Array, size: int) -> Matrix:
    """Counts of each word by (position in the window, the word there)."""
    parts = []
    for distance in range(1, WINDOW + 1):
        near = sentence[:-distance] == sentence[distance:]
        pairs = count_matrix(word[:-distance][near], word[distance:][near], (size, size))
        parts += [pairs, pairs.T]
    return sparse.hstack(parts, format="csr")


def mutual_information(counts: Matrix) -> Matrix:
    """Positive pointwise mutual information; a context seen once with a word is chance."""
    rows = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    expected = rows * counts.sum(axis=0)[counts.indices] / counts.sum()
    values = np.maximum(np.log(counts.data / expected), 0) * (counts.data > 1)
    information = with_values(counts, values).copy()
    information.eliminate_zeros()
    return information


def nearest_by_lin(information: Matrix, count: int) -> tuple[Array, Array]:
    """Lin (1998): the information in two words' shared contexts, over that in all of theirs."""
    present, totals = binary(information), information.sum(axis=1)
    left = sparse.hstack([information, present], format="csr")
    right = sparse.hstack([present, information]).T.tocsr()
    neighbours, similarities = [], []
    for block in blocks(len(totals), 1000):
        lin = (left[block] @ right).toarray() / np.maximum(totals[block, None] + totals, 1e-9)
        np.fill_diagonal(lin[:, block], -1)
        neighbours.append(np.argpartition(-lin, count - 1)[:, :count])
        similarities.append(np.take_along_axis(lin, neighbours[-1], axis=1))
    return np.vstack(neighbours), np.vstack(similarities)


def _read(nlp: Language, texts: Iterable[str]) -> tuple[list[str], Array, Array, Array]:
    numbers: dict[str, int] = {}
    parts, sentences, tokens = [np.zeros((3, 0), np.int32)], 0, 0
    remaining = iter(texts)
    while tokens < MAX_TOKENS and (batch := list(islice(remaining, _TEXTS_A_DOC))):
        comments = [Comment(str(at), text) for at, text in enumerate(batch)]
        doc = run_batched(nlp, thread_doc(nlp, "", comments, None))
        words, analysis = get_words(doc), analyze_words(doc)
        known = np.array(
            [numbers.setdefault(lemma, len(numbers)) for lemma in analysis.lemmas], int
        )
        columns = [known[analysis.lemma], words.sentence + sentences, words.is_content]
        parts.append(np.array(columns, np.int32)[:, words.is_word])
        sentences, tokens = sentences + words.sentence.max(initial=0) + 1, tokens + len(words)
    word, sentence, is_content = np.hstack(parts)
    return list(numbers), word, sentence, is_content.astype(bool)
