"""The paper's schemes: AA, CA and CCA, each ranking by its relevance R(s, d)."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from .profile import FIRST_TOPIC, TEXT, Profile
from .shelf import Field, Shelf


class Scored(NamedTuple):
    scores: Array  # of each candidate; 0 for one that is not fit to show
    shares: Array  # candidates by source terms: what each term adds


def engine_tf(counts: Array) -> Array:
    """Lucene's term frequency: the root of the count, over the root of the document's length."""
    return np.sqrt(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1))


def _text_tf(profile: Profile) -> Array:
    return engine_tf(profile.counts[TEXT])


def _cluster_tf(profile: Profile) -> Array:
    return engine_tf(profile.counts[FIRST_TOPIC:]).max(axis=0, initial=0)


class PaperQuery:
    """R(s, d) = the sum over terms t of tf_T(t, s) * tf_rs(t, d) * idf_T(t)^2, for s of type T."""

    least_share = 0.0

    def __init__(self, name: str, shelf: Shelf, source: Profile, columns: Array, row: int) -> None:
        self.name, self._shelf, self._columns = name, shelf, columns
        self.field: Field = _cluster_tf if name == "CCA" else _text_tf
        if name == "AA":
            self.weights = _text_tf(source) * shelf.texts.idf(columns) ** 2
        else:
            tf = source.counts[row] / max(source.sizes[row - FIRST_TOPIC], 1)
            self.weights = tf * shelf.clusters.idf(columns) ** 2

    def prior(self, slots: Array) -> float:
        return 1

    def score(self, slots: list[int]) -> Scored:
        rows = slice(FIRST_TOPIC, None) if self.name == "CCA" else slice(TEXT, TEXT + 1)
        tables = [self._shelf.profiles[slot].counts[rows] for slot in slots]
        widths = np.cumsum([0, *(table.shape[1] for table in tables)])
        counts = np.zeros((max(map(len, tables)), widths[-1]), np.uint16)
        lengths = np.ones((len(counts), len(slots)))
        for at, table in enumerate(tables):
            counts[: len(table), widths[at] : widths[at + 1]] = table
            lengths[: len(table), at] = table.sum(axis=1)
        article, term, cell = self._shelf.overlap(self._columns, slots)
        parts = np.sqrt(counts[:, cell] / np.maximum(lengths, 1)[:, article]) * self.weights[term]
        relevance = np.array([np.bincount(article, part, len(slots)) for part in parts])
        shares = np.zeros((len(slots), len(self.weights)))
        shares[article, term] = parts[relevance.argmax(axis=0)[article], np.arange(len(cell))]
        return Scored(relevance.max(axis=0), shares)
