"""The linker's features from a sentence-transformer, beside the default ones."""

from functools import cache, cached_property

import numpy as np

from ...arrays import Array, row_lengths, shifted, unit_rows
from ..layout import get_text
from ..linker.features import LinkFeatures, Named
from ..quotes import get_quotes
from .hub import HubModel, to_array

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 128

_encoder = cache(HubModel)


def token_vectors(texts: list[str]) -> list[Array]:
    vectors: list[Array] = [np.zeros(0)] * len(texts)
    for rows, inputs, output in _encoder(ENCODER, MAX_TOKENS).run(texts):
        lengths = inputs["attention_mask"].sum(axis=1).tolist()
        for row, length, states in zip(
            rows, lengths, to_array(output.last_hidden_state), strict=True
        ):
            vectors[row] = states[:length]
    return vectors


def text_vectors(tokens: list[Array]) -> Array:
    return unit_rows(np.array([vectors.mean(axis=0) for vectors in tokens]))


class TransformerFeatures(LinkFeatures):
    def of_pairs(self, rows: Array) -> Named:
        yield from super().of_pairs(rows)
        comments = token_vectors([self._own_text(row) for row in rows.tolist()])
        meaning = text_vectors(comments) @ self._sentence_vectors.T
        centred = meaning - meaning.mean(axis=1, keepdims=True)
        yield "contextual_meaning", meaning
        yield "contextual_stands_out", centred / (centred.std(axis=1, keepdims=True) + 0.03)
        yield "contextual_neighbours", shifted(centred, 1) + shifted(centred, -1)
        aligned = np.array([self._aligned(tokens) for tokens in comments])
        yield "contextual_sentence_aligned", aligned[:, 0]
        yield "contextual_comment_aligned", aligned[:, 1]
        yield "contextual_best_words", aligned[:, 2]

    @cached_property
    def of_sentences(self) -> dict[str, Array]:
        centre = unit_rows(self._sentence_vectors.mean(axis=0))
        return {**super().of_sentences, "contextual_central": self._sentence_vectors @ centre}

    def _own_text(self, row: int) -> str:
        start, end = self.layout.starts[row], self.layout.ends[row]
        borrowed = get_quotes(self.doc).borrowed
        cuts = borrowed[slice(*np.searchsorted(borrowed[:, 0], [start, end]))].ravel()
        bounds = np.concatenate([[start], cuts, [end]]).reshape(-1, 2).tolist()
        return " ".join(get_text(self.doc)[a:b].strip('>"“”\n ') for a, b in bounds)

    @cached_property
    def _sentence_tokens(self) -> list[Array]:
        layout, text = self.layout, get_text(self.doc)
        bounds = zip(
            layout.sentence_starts[layout.targets],
            layout.sentence_ends[layout.targets],
            strict=True,
        )
        return token_vectors([text[start:end] for start, end in bounds])

    @cached_property
    def _sentence_vectors(self) -> Array:
        return text_vectors(self._sentence_tokens)

    @cached_property
    def _article_tokens(self) -> tuple[Array, Array, Array]:
        """Unit vectors of all the targets' tokens, their weights, and where each target begins."""
        tokens = np.vstack(self._sentence_tokens)
        sizes = np.array([len(vectors) for vectors in self._sentence_tokens])
        return unit_rows(tokens), row_lengths(tokens) ** 2, np.cumsum(sizes) - sizes

    def _aligned(self, comment: Array) -> tuple[Array, Array, Array]:
        """Each token finds its likest on the other side; a long vector is a telling token."""
        article, weights, offsets = self._article_tokens
        alike = unit_rows(comment) @ article.T
        for_sentence = np.add.reduceat(alike.max(axis=0) * weights, offsets) / np.add.reduceat(
            weights, offsets
        )
        for_word = np.maximum.reduceat(alike, offsets, axis=1)
        own_weights = row_lengths(comment) ** 2
        unusual = np.maximum(for_word - for_word.mean(axis=1, keepdims=True), 0) ** 2
        return (
            for_sentence,
            own_weights @ for_word / own_weights.sum(),
            np.sqrt(unusual.sum(axis=0)),
        )
