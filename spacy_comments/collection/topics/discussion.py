"""A thread's comments as arrays, in an order that depends on their text and not on the input."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np
from scipy import sparse

from ...arrays import Array, Matrix, concatenated_ranges
from ...components.layout import ARTICLE
from ...components.terms import Kind
from ...records import AnalyzedComment, AnalyzedThread
from ..features import Features
from .chatter import chatter_ids, insult_ids

NONE = -1  # in place of a topic, a parent or a sentence
SAMPLE = 1200  # the most texts that are compared with each other, or read to describe topics


@dataclass(frozen=True)
class Texts:
    """A thread's distinct texts. Their order is that of a hash, so any prefix is a fair sample."""

    rows: Array  # for each text, the comment that stands for it
    copies: Array
    live: Array  # every comment that is not deleted
    of_live: Array  # the number of its text

    @classmethod
    def of(cls, comments: list[AnalyzedComment]) -> Self:
        live = [row for row, comment in enumerate(comments) if not comment.deleted]
        texts = [comments[row].text for row in live]
        keys = [crc32(text.encode("utf-8", "replace")) << 31 | len(text) for text in texts]
        _, of_live, copies = np.unique(keys, return_inverse=True, return_counts=True)
        rows = np.zeros(len(copies), int)
        rows[of_live] = live
        for at in np.flatnonzero(copies[of_live] > 1).tolist():
            if comments[live[at]].id < comments[rows[of_live[at]]].id:
                rows[of_live[at]] = live[at]
        return cls(rows, copies, np.array(live, int), of_live)

    def __len__(self) -> int:
        return len(self.rows)


class Discussion:
    """Some of a thread's distinct texts: a row for each, and a column for each of their terms.

    A cell is a term in a row, however often it is mentioned there.
    """

    def __init__(
        self, thread: AnalyzedThread, features: Features, texts: Texts, chosen: Array
    ) -> None:
        self.thread, self.features, self.chosen = thread, features, chosen
        self.rows, self.copies = texts.rows[chosen], texts.copies[chosen]
        self.comments = [thread.comments[row] for row in self.rows.tolist()]
        owners = np.arange(ARTICLE, len(thread.comments) + 1, dtype=np.int32)
        bounds = np.searchsorted(features.mentions["owner"], owners)
        self._article_terms = features.mentions["term"][: bounds[1]]
        starts, lengths = bounds[self.rows + 1], np.diff(bounds)[self.rows + 1]
        self.mentions = features.mentions.take(concatenated_ranges(starts, lengths))
        self.mention_row = np.repeat(np.arange(len(self.rows)), lengths)
        self.terms, self.mention_column = np.unique(self.mentions["term"], return_inverse=True)
        width = max(len(self.terms), 1)
        cells = self.mention_row * width + self.mention_column
        cells, self.cell_count = np.unique(cells, return_counts=True)
        self.cell_row, self.cell_column = np.divmod(cells, width)
        self.frequencies = np.bincount(self.cell_column)
        self.idf = np.log((len(self) + 1) / self.frequencies)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def kinds(self) -> Array:
        """Each term's commonest kind."""
        pairs = self.mention_column * len(Kind) + self.mentions["kind"]
        votes = np.bincount(pairs, minlength=len(self.terms) * len(Kind))
        return votes.reshape(-1, len(Kind)).argmax(axis=1)

    @cached_property
    def is_chatter(self) -> Array:
        return self.among(chatter_ids(self.thread.lang))

    @cached_property
    def in_article(self) -> Array:
        return self.among(self._article_terms)

    @cached_property
    def insults(self) -> Array:
        return self.count(self.among(insult_ids(self.thread.lang)))

    @cached_property
    def vectors(self) -> Array:
        return self.features.vectors[self.rows].astype(np.float32)

    @cached_property
    def parents(self) -> Array:
        row_of: dict[str | None, int] = {c.id: row for row, c in enumerate(self.comments)}
        return np.array([row_of.get(c.parent_id, NONE) for c in self.comments], int)

    def among(self, ids: Array) -> Array:
        """Which terms have one of these ids."""
        found = np.zeros(len(self.terms), bool)
        if len(found):
            columns = np.minimum(np.searchsorted(self.terms, ids), len(found) - 1)
            found[columns[self.terms[columns] == ids]] = True
        return found

    def count(self, terms: Array) -> Array:
        """How many of the terms under a mask each row has."""
        return np.bincount(self.cell_row, terms[self.cell_column], len(self))

    def tf_idf(self, weights: Array) -> Matrix:
        """Rows of length 1, of dampened counts times idf times each term's weight."""
        values = (1 + np.log(self.cell_count)) * (self.idf * weights)[self.cell_column]
        kept = values > 0
        rows, columns, values = self.cell_row[kept], self.cell_column[kept], values[kept]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        offsets = np.searchsorted(rows, np.arange(len(self) + 1))
        shape = len(self), len(self.terms)
        return sparse.csr_array((values.astype(np.float32), columns, offsets), shape=shape)


def membership(labels: Array, width: int | None = None) -> Array:
    """A column for each label from 0 up, with a 1 in the rows that have it."""
    columns = np.arange(labels.max(initial=NONE) + 1 if width is None else width)
    return (labels[:, None] == columns).astype(np.float32)
