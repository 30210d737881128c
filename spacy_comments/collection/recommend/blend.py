"""The default scheme: a learned blend of what the topic, its article and their dates suggest."""

from functools import cache

import numpy as np

from ... import weights
from ...arrays import Array, unit_rows
from ...components.terms import Kind
from .profile import DISCUSSION, FIRST_TOPIC, TEXT, TITLE, Profile, damped, thread_weights
from .schemes import Scored
from .settings import day_of
from .shelf import Field, Shelf

SHIPPED_BLEND = "recommend"
SIGNALS = ("topic", "beyond_article", "article", "embedding", "nearness_in_time", "popularity")

_FLOOR = 0.01  # keeps one missing kind of likeness from ruling an article out
_SEARCH_MIX = np.array([1, 0.5, 0.7])  # of the first three signals' queries
# The training data goes no further than these, so neither do the signals.
_LONGEST_GAP, _UNKNOWN_GAP, _MOST_COMMENTS = 120, 30, 50
# An item is fit to show if, with the topic or with the article, its likeness in terms plus this
# much of its embedding's cosine is close enough. The cosine
# holds even where the collection is too small for a good idf.
_COSINE_WORTH, _CLOSE_ENOUGH = 0.15, 0.075
_UNKNOWN_COSINE = 0.35


@cache
def _exponents() -> Array:
    shipped = weights.shipped(SHIPPED_BLEND)
    assert shipped is not None, "the wheel lacks its recommendation weights"
    return shipped["exponents"]


class BlendQuery:
    """A candidate is its article and its comments together. Its score is a product of powers:
    exp(signals @ exponents)."""

    name = "default"
    least_share = 0.25  # of the first item's score; below it, an item is padding

    def __init__(self, shelf: Shelf, source: Profile, columns: Array, row: int) -> None:
        self._shelf, self._source, self._columns, self._row = shelf, source, columns, row
        self._day = day_of(source.published)
        self.field: Field = thread_weights
        rarity = shelf.threads.rarity(columns)
        emphasis = rarity * (1 + (source.kinds == Kind.ENTITY) / 2)
        self._queries = _queries(source, row, emphasis) * rarity
        self.weights = (_SEARCH_MIX[:, None] * self._queries).sum(axis=0)

    def prior(self, slots: Array) -> Array:
        return np.exp(self._nearness(slots) * _exponents()[SIGNALS.index("nearness_in_time")])

    def score(self, slots: list[int]) -> Scored:
        signals, shares, is_fit = self.signals(slots)
        return Scored(np.exp((signals * _exponents()).sum(axis=1)) * is_fit, shares)

    def signals(self, slots: list[int]) -> tuple[Array, Array, Array]:
        """For each candidate: SIGNALS, each term's share, and whether it is fit to show at all."""
        shelf = self._shelf
        article, term, cell = shelf.overlap(self._columns, slots)
        held = np.zeros((len(slots), len(self._columns)))
        held[article, term] = np.concatenate([shelf.weights[slot] for slot in slots])[cell]
        likeness = np.einsum("ct,qt->cq", held, self._queries)
        profiles = [shelf.profiles[slot] for slot in slots]
        cosines = self._cosines(profiles)
        signals = np.empty((len(slots), len(SIGNALS)))
        signals[:, :3] = np.log(likeness + _FLOOR)
        signals[:, 3] = cosines[:, 1]
        signals[:, 4] = self._nearness(np.array(slots))
        signals[:, 5] = np.log1p([min(profile.comments, _MOST_COMMENTS) for profile in profiles])
        closeness = (likeness[:, [0, 2]] + _COSINE_WORTH * cosines).max(axis=1)
        return signals, held * self.weights, closeness >= _CLOSE_ENOUGH

    def _cosines(self, profiles: list[Profile]) -> Array:
        """Of each candidate's embedding with the topic's, and with the article's."""
        own = self._source.vectors[[max(self._row, DISCUSSION), TEXT]]
        if not own.size or profiles[0].lang != self._source.lang:
            return np.full((len(profiles), 2), _UNKNOWN_COSINE)
        row = slice(DISCUSSION * own.shape[1], (DISCUSSION + 1) * own.shape[1])
        theirs = np.frombuffer(b"".join([p.packed_vectors[row] for p in profiles]), np.int8)
        vectors = theirs.reshape(len(profiles), -1).astype(float)
        return np.einsum("cd,qd->cq", unit_rows(vectors), unit_rows(own.astype(float)))

    def _nearness(self, slots: Array) -> Array:
        """Later articles count like earlier ones, though readers could only link to the earlier."""
        gaps = np.minimum(np.abs(self._shelf.days[slots] - self._day), _LONGEST_GAP)
        return -np.log1p(np.where(np.isnan(gaps), _UNKNOWN_GAP, gaps))


def _queries(source: Profile, row: int, emphasis: Array) -> Array:
    """Unit rows: the topic's terms, those of them that the article lacks, and the article's."""
    counts = source.counts
    said = counts[max(row, DISCUSSION)]
    # A term that other topics use too says less about this one.
    topic = (damped(said) + (said > 0)) * np.sqrt(said / np.maximum(counts[DISCUSSION], 1))
    article = damped(counts[TEXT]) + 2 * (counts[TITLE] > 0)
    queries = unit_rows(np.array([topic, topic * (article == 0), article]) * emphasis)
    if row < FIRST_TOPIC:  # an article's own list follows its comments as they grow in number
        trust = source.comments / (source.comments + 2)
        queries[:2] = unit_rows(trust * queries[:2] + (1 - trust) * queries[2])
    return queries
