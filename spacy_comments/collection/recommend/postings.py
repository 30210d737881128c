"""An inverted index that grows in place, and whose search has a fixed cost."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Array, concatenated_ranges

_SEGMENT_SLOTS = 2**15  # bounds the memory that building a segment takes
_MERGE_RATIO = 8


class Vocabulary:
    """Numbers term ids as columns, from 1 on; column 0 stands for every unknown term."""

    def __init__(self) -> None:
        self.terms = np.zeros(1, np.uint64)  # by column
        self._sorted = np.zeros(0, np.int32)  # columns in order of their terms
        self._sorted_terms = np.zeros(0, np.uint64)

    def __len__(self) -> int:
        return len(self.terms)

    def columns(self, terms: Array) -> Array:
        if not len(self._sorted):
            return np.zeros(len(terms), np.int32)
        at = np.minimum(np.searchsorted(self._sorted_terms, terms), len(self._sorted) - 1)
        return self._sorted[at] * (self._sorted_terms[at] == terms)

    def add(self, terms: Array) -> Array:
        distinct, inverse = np.unique(terms, return_inverse=True)
        columns = self.columns(distinct)
        is_new = columns == 0
        new = distinct[is_new]
        columns[is_new] = len(self) + np.arange(len(new))
        at = np.searchsorted(self._sorted_terms, new)
        self._sorted = np.insert(self._sorted, at, columns[is_new])
        self._sorted_terms = np.insert(self._sorted_terms, at, new)
        self.terms = np.append(self.terms, new)
        return columns[inverse]


class _Segment(NamedTuple):
    first: int
    stop: int
    starts: Array  # of each column's postings
    slots: Array  # counted from `first`
    weights: Array


class Postings:
    """For each column, the slots that hold it, with weights that depend on no other slot.

    New slots make a small segment of their own, which is merged when it has grown.
    """

    def __init__(self, row_of: Callable[[int], tuple[Array, Array]]) -> None:
        self._row_of = row_of  # a slot's columns, and their weights as bytes
        self._segments: list[_Segment] = []

    def cover(self, slots: int, width: int) -> None:
        """Take in the slots that were added since the last call."""
        first = self._segments[-1].stop if self._segments else 0
        if first == slots:
            return
        while first % _SEGMENT_SLOTS and (
            first - self._segments[-1].first <= _MERGE_RATIO * (slots - first)
        ):
            first = self._segments.pop().first
        while first < slots:
            stop = min(slots, first - first % _SEGMENT_SLOTS + _SEGMENT_SLOTS)
            self._segments.append(self._segment(first, stop, width))
            first = stop

    def _segment(self, first: int, stop: int, width: int) -> _Segment:
        columns, weights = zip(*map(self._row_of, range(first, stop)), strict=True)
        offsets = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        rows = np.concatenate(weights), np.concatenate(columns), offsets
        del columns, weights
        table = sparse.csr_array(rows, shape=(stop - first, width)).tocsc()
        return _Segment(first, stop, table.indptr, table.indices.astype(np.uint16), table.data)

    def read(self, columns: Array, weights: Array) -> tuple[Array, Array]:
        """The slot of each posting of the columns, and its weight times its column's."""
        slots, products = [], []
        for segment in self._segments:
            starts = segment.starts.take(columns, mode="clip")
            lengths = segment.starts.take(columns + 1, mode="clip") - starts
            at = concatenated_ranges(starts, lengths)
            slots.append(segment.slots[at] + np.intp(segment.first))
            products.append(segment.weights[at] * weights.repeat(lengths))
        return np.concatenate(slots), np.concatenate(products)
