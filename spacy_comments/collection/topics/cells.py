"""Counts of terms in rows of text."""

import numpy as np
from scipy import sparse

from ...arrays import Array, Matrix


class Cells:
    """A column for each distinct term. A cell is a term in a row, however often it is there."""

    def __init__(self, rows: Array, ids: Array, size: int) -> None:
        self._size, self.mention_row = size, rows
        self.terms, self.mention_column = np.unique(ids, return_inverse=True)
        width = max(len(self.terms), 1)
        cells, self._counts = np.unique(rows * width + self.mention_column, return_counts=True)
        self.cell_row, self.cell_column = np.divmod(cells, width)
        self.frequencies = np.bincount(self.cell_column)
        self.idf = np.log((size + 1) / self.frequencies)

    def __len__(self) -> int:
        return self._size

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
        values = (1 + np.log(self._counts)) * (self.idf * weights)[self.cell_column]
        kept = values > 0
        rows, columns, values = self.cell_row[kept], self.cell_column[kept], values[kept]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        offsets = np.searchsorted(rows, np.arange(len(self) + 1))
        shape = len(self), len(self.terms)
        return sparse.csr_array((values.astype(np.float32), columns, offsets), shape=shape)
