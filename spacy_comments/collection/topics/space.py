"""How alike comments are, and which topic's centre each is nearest to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...arrays import Array, Matrix, concatenated_ranges, unit_rows
from ...components.terms import Kind
from .discussion import NONE, Discussion, membership
from .floods import find_floods

_KIND_WEIGHTS = np.array([1.3, 1, 1, 0.7, 0.7, 0.7])  # in the order of `Kind`
_CHATTER_WEIGHT = 0.7
_VECTOR_WEIGHT = 0.25  # beside 1 for the terms
_CENTRING = 0.5  # taking off all of the thread's mean would make vague comments look alike
_STRAY_COSINE = 0.05
_HABIT = 1.3  # how much nearer another topic must be than a comment's own, or its parent's
_REPLY_DEPTH = 3


@dataclass(frozen=True)
class Space:
    """The likeness of two rows is the inner product of their terms plus that of their vectors."""

    terms: Matrix
    vectors: Array
    parents: Array
    speaks: Array  # has a subject of its own, so it shapes the topics
    follows: Array  # has none, and joins its parent's topic

    @classmethod
    def of(cls, discussion: Discussion) -> Self:
        kinds, chatter = discussion.kinds, discussion.is_chatter
        terms = discussion.tf_idf(_KIND_WEIGHTS[kinds] * np.where(chatter, _CHATTER_WEIGHT, 1))
        substance = ~chatter & (kinds != Kind.PHRASE)
        floods = find_floods(discussion)
        speaks = (discussion.count(substance) > 2 * discussion.insults) & ~floods
        vectors = unit_rows(discussion.vectors)
        mean = speaks.astype(np.float32) @ vectors / max(int(speaks.sum()), 1)
        # A stray shares no word with anyone, and is far from the thread's subject.
        alone = discussion.count(substance & (discussion.frequencies > 1)) == 0
        strays = alone & (vectors @ unit_rows(mean) < _STRAY_COSINE)
        if (speaks & ~strays).any():
            speaks &= ~strays
        vectors -= _CENTRING * mean
        vectors = unit_rows(vectors) * _VECTOR_WEIGHT**0.5
        follows = ~speaks & ~floods & (discussion.insults == 0) & (np.diff(terms.indptr) > 0)
        return cls(terms, vectors, discussion.parents, speaks, follows)

    def likeness(self, rows: Array) -> Array:
        """Between each two of a few rows."""
        starts, lengths = self.terms.indptr[rows], np.diff(self.terms.indptr)[rows]
        cells = concatenated_ranges(starts, lengths)
        used, columns = np.unique(self.terms.indices[cells], return_inverse=True)
        terms = np.zeros((len(rows), len(used)), np.float32)
        terms[np.repeat(np.arange(len(rows)), lengths), columns] = self.terms.data[cells]
        return terms @ terms.T + self.vectors[rows] @ self.vectors[rows].T

    def summed_likeness(self, members: Array) -> Array:
        """For each two groups, the likeness of all pairs of different rows, added up."""
        term_sums, vector_sums = self._by_term @ members, self.vectors.T @ members
        own = np.diag(self._own_likeness @ members)
        return term_sums.T @ term_sums + vector_sums.T @ vector_sums - own

    def take(self, rows: Array) -> Self:
        if len(rows) == len(self.speaks):
            return self
        vertex = np.full(len(self.speaks) + 1, NONE)
        vertex[rows] = np.arange(len(rows))
        parts = self.terms[rows], self.vectors[rows], vertex[self.parents[rows]]
        return type(self)(*parts, self.speaks[rows], self.follows[rows])

    @cached_property
    def _by_term(self) -> Matrix:
        return self.terms.T

    @cached_property
    def _own_likeness(self) -> Array:
        return 1 + np.einsum("ij,ij->i", self.vectors, self.vectors)

    def closeness(self, labels: Array) -> Array:
        """Each row's likeness to each topic's centre, its own part in the centre left out."""
        members = membership(np.where(self.speaks, labels, NONE))
        term_sums, vector_sums = self._by_term @ members, self.vectors.T @ members
        own = self._own_likeness[:, None]
        products = self.terms @ term_sums + self.vectors @ vector_sums
        squares = (products * members).sum(axis=0) - members * (2 * products - own)
        return (products - members * own) / np.sqrt(np.maximum(squares, 1))

    def place(self, labels: Array, unplaced: Array, previous: Array | None = None) -> Array:
        """The labels, with the rows under a mask put in the nearest topic or their parent's."""
        labels = np.where(self.speaks & ~unplaced, labels, NONE)
        rows = np.flatnonzero(self.speaks & unplaced)
        if len(rows) and labels.max() > NONE:
            closeness = self.closeness(labels)[rows]
            for usual in (np.append(labels, NONE)[self.parents], previous):
                if usual is not None:
                    closeness *= _HABIT ** membership(usual[rows], closeness.shape[1])
            labels[rows] = np.where(closeness.max(axis=1) > 0, closeness.argmax(axis=1), NONE)
        for _ in range(_REPLY_DEPTH):
            labels[self.follows] = np.append(labels, NONE)[self.parents[self.follows]]
        return labels
