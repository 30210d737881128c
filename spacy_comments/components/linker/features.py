"""The default linker's named features, for a block of comments against every link target.

They see only a comment's own words, so a quoting comment is a training example as it stands.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse
from spacy.tokens import Doc

from ...arrays import (
    Array,
    Matrix,
    binary,
    concatenated_ranges,
    count_matrix,
    shifted,
    unit_rows,
    unit_sparse_rows,
    with_values,
)
from ..embeddings import get_vectors
from ..layout import ARTICLE, get_layout
from ..quotes import get_quotes
from ..terms import Kind, get_terms
from ..words import get_words
from .sentence_features import sentence_features

PANEL = 256  # comments that speak for the thread, however large it is
STEM_LETTERS = 5
ALIGNMENT_DIMENSIONS = 128
ALIGNED_OVER = 0.35
_BEST_MATCHES = (
    *("word_cosine", "shared_words", "shared_stems", "shared_names", "shared_bigrams"),
    *("meaning", "best_sentence_meaning", "aligned_words", "parent_similarity"),
)
Named = Iterator[tuple[str, Array]]


class TermSpace:
    """Tf-idf of some kind of term, for every sentence and comment, within the thread."""

    def __init__(self, doc: Doc, sentence: Array, column: Array, weight: Array | float = 1) -> None:
        layout = get_layout(doc)
        owners = layout.sentence_owners
        shape = len(owners), int(column.max(initial=0)) + 1
        present = binary(count_matrix(sentence, column, shape))
        printed = present[layout.targets]
        in_article = np.bincount(printed.indices, minlength=shape[1])
        written = np.flatnonzero(owners != ARTICLE)
        counts = count_matrix(owners[written], written, (len(layout), len(owners))) @ present
        in_comments = np.bincount(counts.indices, minlength=shape[1])
        # A term says little if the article repeats it, or if every comment uses it.
        idf = np.log((len(layout.targets) + 8) / (in_article + 0.5))
        idf = (
            np.minimum(idf, np.log(30)) * weight / np.sqrt(1 + 4 * in_comments / (len(layout) + 20))
        )
        self.idf = idf.astype(np.float32)
        self.present, self.in_article = present, in_article > 0
        self.comments = with_values(counts, np.sqrt(counts.data) * self.idf[counts.indices])
        self.unit_comments = unit_sparse_rows(self.comments)
        self.targets = self.weighted(printed)
        self.unit_targets = unit_sparse_rows(self.targets).T.tocsr()

    def weighted(self, present: Matrix) -> Matrix:
        return with_values(present, self.idf[present.indices])

    def cosine(self, unit: Matrix) -> Array:
        return (unit @ self.unit_targets).toarray()

    def shared(self, rows: Array) -> Array:
        """The weight of the terms that each pair has in common."""
        return (binary(self.comments[rows]) @ self.targets.T).toarray()


class LinkFeatures:
    def __init__(self, doc: Doc, embeddings: bool = True) -> None:
        self.doc, self.layout = doc, get_layout(doc)
        self.vectors, self.quotes = get_vectors(doc) if embeddings else None, get_quotes(doc)
        self.words, terms = get_words(doc), get_terms(doc)
        own = self.quotes.is_own(terms.start)
        single, longer = own & terms.is_single, own & ~terms.is_single
        stems: dict[str, int] = {}
        stem = np.array([stems.setdefault(t[:STEM_LETTERS], len(stems)) for t in terms.lemmas], int)
        lemma = terms.words[single, 0]
        weight: Array | float = 1
        if self.vectors:
            # The embedding's length has learnt how much a word says in general.
            form = self.words.form[np.searchsorted(self.words.start, terms.start[single])]
            weight = np.ones(lemma.max(initial=0) + 1, np.float32)
            weight[lemma] = np.minimum(self.form_weights[form], 1.5)
            self.unit_targets = unit_rows(self.vectors.sentences[self.layout.targets])
            self.unit_comments = unit_rows(self.vectors.comments)
        self.lemmas = TermSpace(doc, terms.sentence[single], lemma, weight)
        self.stems = TermSpace(doc, terms.sentence[single], stem[lemma])
        named = longer | (own & (terms.kind == Kind.ENTITY))
        self.names = TermSpace(doc, terms.sentence[named], terms.column[named])
        kept = np.flatnonzero(self.quotes.is_own(self.words.start) & self.words.is_word)
        self.sizes = np.bincount(self.words.owner[kept] + 1, minlength=len(self.layout) + 1)[1:]
        self.own_words = kept
        self.hashes = np.zeros(len(self.layout) + 1, np.uint64)
        np.add.at(self.hashes, self.layout.sentence_owners[terms.sentence], terms.id)
        form, sentence = self.words.form[kept], self.words.sentence[kept]
        pair = (sentence[1:] == sentence[:-1]) & (
            self.words.is_content[kept][1:] | self.words.is_content[kept][:-1]
        )
        bigram = np.unique(
            (form[:-1] * len(self.words.forms) + form[1:])[pair], return_inverse=True
        )[1]
        self.bigrams = TermSpace(doc, sentence[1:][pair], bigram)
        number = np.flatnonzero(
            self.words.by_form(lambda f: len(f) > 1 and f[0].isdigit(), bool)[kept]
        )
        self.numbers = TermSpace(doc, sentence[number], form[number])

    @cached_property
    def form_weights(self) -> Array:
        assert self.vectors
        return np.sqrt(np.einsum("ij,ij->i", self.vectors.forms, self.vectors.forms))

    def rough(self, terms: Matrix, vectors: Array | None) -> Array:
        """A quick similarity, for comments that serve as context."""
        lexical = self.lemmas.cosine(terms)
        return 1.5 * lexical if vectors is None else 0.6 * lexical + vectors @ self.unit_targets.T

    def rough_of(self, rows: Array) -> Array:
        return self.rough(
            self.lemmas.unit_comments[rows], self.unit_comments[rows] if self.vectors else None
        )

    @cached_property
    def panel(self) -> tuple[Array, Array, Array]:
        """Some comments from all over the thread, their rough scores and where they lean."""
        speaking = np.flatnonzero(self.sizes > 0)
        # Chosen by a hash of their words, so not by their order.
        rows = speaking[np.argsort(self.hashes[speaking], kind="stable")[:PANEL]]
        rough = self.rough_of(rows)
        odds = np.exp(10 * rough)
        return rows, rough, odds / (odds.sum(axis=1, keepdims=True) + np.exp(10 * 0.4))

    @cached_property
    def quoted(self) -> Matrix:
        at = np.searchsorted(self.layout.targets, self.quotes.sentence)
        is_target = np.append(self.layout.targets, -1)[at] == self.quotes.sentence
        shape = len(self.layout), len(self.layout.targets)
        return count_matrix(self.quotes.comment[is_target], at[is_target], shape)

    @cached_property
    def of_sentences(self) -> dict[str, Array]:
        features = sentence_features(self.doc)
        _, rough, _ = self.panel
        features["thread_similarity"] = rough.sum(axis=0) / (len(rough) + 2)
        title = self.layout.article_sentences[len(self.layout.targets) :]
        features["like_title"] = self.lemmas.cosine(
            unit_sparse_rows(self.lemmas.weighted(self.lemmas.present[title]))
        ).max(axis=0, initial=0)
        if self.vectors:
            features["central"] = self.unit_targets @ unit_rows(self.vectors.article)
        return {name: values.astype(np.float32) for name, values in features.items()}

    def of_pairs(self, rows: Array) -> Named:
        """Arrays of comments by targets."""
        lexical = self.lemmas.cosine(self.lemmas.unit_comments[rows])
        shared = self.lemmas.shared(rows)
        yield "word_cosine", lexical
        yield "shared_words", np.sqrt(shared)
        yield "sentence_covered", shared / (self.lemmas.targets.sum(axis=1) + 4)
        yield "shared_stems", np.sqrt(self.stems.shared(rows))
        yield "shared_names", np.sqrt(self.names.shared(rows))
        yield "shared_bigrams", np.sqrt(self.bigrams.shared(rows))
        yield "shared_numbers", np.sqrt(self.numbers.shared(rows))
        rough = self.rough_of(rows)
        yield "relative_words", lexical / (lexical.max(axis=1, keepdims=True) + 0.05)
        centred = rough - rough.mean(axis=1, keepdims=True)
        yield "stands_out", centred / (centred.std(axis=1, keepdims=True) + 0.03)
        yield "previous_sentence", shifted(centred, 1)
        yield "next_sentence", shifted(centred, -1)
        yield "nearby_sentences", sum(shifted(centred, by) for by in (-4, -3, -2, 2, 3, 4)) / 6
        yield from self._own_sentences(rows)
        yield from self._discussion(rows)
        if self.vectors:
            yield "meaning", self.unit_comments[rows] @ self.unit_targets.T
            yield from self._alignment(rows)

    @property
    def wording(self) -> Array:
        """The targets' vectors, from which a model learns what kind of sentence gets answered."""
        return self.unit_targets if self.vectors else np.zeros((len(self.layout.targets), 0))

    def of_comments(self, rows: Array, pairs: dict[str, Array]) -> dict[str, Array]:
        """What says whether a comment is about this article at all."""
        terms = self.lemmas.unit_comments[rows]
        length = np.log1p(self.sizes[rows])
        features = {
            "constant": np.ones(len(rows)),
            "comment_length": length,
            "article_length": np.full(len(rows), np.log(len(self.layout.targets))),
            "words_in_article": with_values(terms, terms.data**2) @ self.lemmas.in_article,
            **{name: pairs[name].max(axis=1) for name in _BEST_MATCHES if name in pairs},
        }
        if self.vectors:
            like_article = self.unit_comments[rows] @ unit_rows(self.vectors.article)
            features |= {
                "like_article": like_article,
                "like_article_at_length": like_article * length,
            }
        return features

    def _own_sentences(self, rows: Array) -> Named:
        owners = self.layout.sentence_owners
        first, stop = np.searchsorted(owners, rows), np.searchsorted(owners, rows, side="right")
        own = concatenated_ranges(first, stop - first)
        offsets = np.cumsum(stop - first) - (stop - first)
        present = self.lemmas.present[own]
        lexical = self.lemmas.cosine(unit_sparse_rows(self.lemmas.weighted(present)))
        yield "best_sentence_words", np.maximum.reduceat(lexical, offsets)
        yield "first_sentence_words", lexical[offsets]
        if self.vectors:
            vectors = self.vectors.sentences[own]
            meaning = (
                vectors
                @ self.unit_targets.T
                / (np.linalg.norm(vectors, axis=1, keepdims=True) + 0.5)
            )
            yield "best_sentence_meaning", np.maximum.reduceat(meaning, offsets)
            yield "first_sentence_meaning", meaning[offsets]

    def _discussion(self, rows: Array) -> Named:
        panel, _, leaning = self.panel
        others = (rows[:, None] != panel).astype(np.float32)
        even = 1 / len(self.layout.targets)
        yield "thread_leaning", np.log((others @ leaning + 4 * even) / (len(panel) + 4) / even)
        if self.vectors:
            alike = self.unit_comments[rows] @ self.unit_comments[panel].T
        else:
            alike = (
                2 * (self.lemmas.unit_comments[rows] @ self.lemmas.unit_comments[panel].T).toarray()
            )
        alike = np.maximum(alike, 0) ** 3 * others
        yield (
            "similar_comments",
            np.log1p(alike @ leaning / (alike.sum(axis=1, keepdims=True) + 0.05) / even),
        )
        parents = self.layout.parents[rows]
        has_parent = (parents >= 0)[:, None]
        yield "parent_similarity", self.rough_of(parents) * has_parent
        yield "parent_quoted", self.quoted[parents].toarray() * has_parent
        replies = np.flatnonzero(self.layout.parents >= 0)
        tree = count_matrix(self.layout.parents[replies], replies, (len(self.layout),) * 2)[rows]
        yield (
            "replies_similarity",
            self.rough(
                unit_sparse_rows(tree @ self.lemmas.unit_comments),
                unit_rows(tree @ self.unit_comments) if self.vectors else None,
            ),
        )
        yield (
            "quoted_by_others",
            np.minimum(self.quoted.sum(axis=0) - self.quoted[rows].toarray(), 2),
        )

    def _alignment(self, rows: Array) -> Named:
        assert self.vectors
        words, kept = self.words, self.own_words[self.words.is_content[self.own_words]]
        shape = len(self.layout.sentence_owners), len(words.forms)
        printed = binary(count_matrix(words.sentence[kept], words.form[kept], shape))[
            self.layout.targets
        ]
        written = kept[words.owner[kept] >= 0]
        comments = binary(
            count_matrix(words.owner[written], words.form[written], (len(self.layout), shape[1]))
        )[rows]
        a, b = np.unique(comments.indices), np.unique(printed.indices)
        unit = unit_rows(self.vectors.forms[:, :ALIGNMENT_DIMENSIONS])
        close = sparse.csr_array(np.maximum(unit[a] @ unit[b].T - ALIGNED_OVER, 0))
        frequency = np.bincount(printed.indices, minlength=shape[1])[b]
        weight = self.form_weights[b] * np.log((len(self.layout.targets) + 1) / frequency)
        matched = comments[:, a] @ close
        matched = with_values(
            matched, np.minimum(matched.data, 1 - ALIGNED_OVER) * weight[matched.indices]
        )
        aligned = (matched @ printed[:, b].T).toarray()
        yield "aligned_words", np.sqrt(aligned)
        yield "aligned_share", aligned / (printed[:, b] @ weight + 4)
