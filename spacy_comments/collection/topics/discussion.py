"""A thread's comments as arrays, in an order that depends on their text and not on the input."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np

from ...arrays import Array, concatenated_ranges
from ...components.layout import ARTICLE
from ...components.terms import Kind
from ...records import AnalyzedComment, AnalyzedThread
from ..features import Features
from .cells import Cells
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


class Discussion(Cells):
    """Some of a thread's distinct texts: a row for each, and a column for each of their terms."""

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
        size = len(chosen)
        super().__init__(np.repeat(np.arange(size), lengths), self.mentions["term"], size)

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


def membership(labels: Array, width: int | None = None) -> Array:
    """A column for each label from 0 up, with a 1 in the rows that have it."""
    columns = np.arange(labels.max(initial=NONE) + 1 if width is None else width)
    return (labels[:, None] == columns).astype(np.float32)
