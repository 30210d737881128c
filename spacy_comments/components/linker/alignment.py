"""Soft word alignment: how much of a sentence a comment has words for, if not the same words."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ...arrays import Array, binary, blocks, count_matrix, row_lengths, unit_rows, with_values
from ..layout import Layout

DIMENSIONS = 96  # the vectors' first dimensions hold most of their variance
ALIGNED_OVER = 0.45
_CELLS_A_BLOCK = 500_000


class Alignment:
    def __init__(self, layout: Layout, sentence: Array, form: Array, vectors: Array) -> None:
        """`sentence` and `form` have an entry for each content word; `vectors` for each form."""
        # A vector's length has learnt how much its word says in general.
        self.form_weights = row_lengths(vectors)
        target, owner = layout.target_numbers[sentence], layout.sentence_owners[sentence]
        printed, column = np.unique(form[target >= 0], return_inverse=True)
        is_written = np.bincount(form[owner >= 0], minlength=len(vectors)) > 0
        written, row = np.flatnonzero(is_written), (np.cumsum(is_written) - 1)[form[owner >= 0]]
        self._comments = binary(count_matrix(owner[owner >= 0], row, (len(layout), len(written))))
        targets = count_matrix(column, target[target >= 0], (len(printed), len(layout.targets)))
        frequency = np.diff(targets.indptr)
        weight = self.form_weights[printed] * np.log((len(layout.targets) + 1) / frequency)
        self._targets = with_values(targets, np.repeat(weight.astype(np.float32), frequency))
        self._close = _close_pairs(
            *(unit_rows(vectors[at, :DIMENSIONS]) for at in (written, printed))
        )

    def of_pairs(self, rows: Array) -> Iterator[tuple[str, Array]]:
        matched = self._comments[rows] @ self._close
        matched.data = np.minimum(matched.data, 1 - ALIGNED_OVER)  # no more than the word itself
        aligned = (matched @ self._targets).toarray()
        yield "aligned_words", np.sqrt(aligned)
        yield "aligned_share", aligned / (self._targets.sum(axis=0) + 4)


def _close_pairs(written: Array, printed: Array) -> sparse.csr_array:
    cells, excess = [np.zeros(0, int)], [np.zeros(0, np.float32)]
    width = max(len(printed), 1)
    for block in blocks(len(written), _CELLS_A_BLOCK // width):
        alike = (written[block] @ printed.T).ravel()
        close = np.flatnonzero(alike > ALIGNED_OVER)
        cells.append(close + block.start * width)
        excess.append(alike[close] - ALIGNED_OVER)
    row, column = np.divmod(np.concatenate(cells), width)
    offsets = np.searchsorted(row, np.arange(len(written) + 1))
    return sparse.csr_array(
        (np.concatenate(excess), column, offsets), shape=(len(written), len(printed))
    )
