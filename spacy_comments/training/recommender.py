"""Fit the shipped recommendation weights on the links that readers posted."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from .. import weights
from ..arrays import Array
from ..collection.recommend import Index, Preference, RecommendSettings
from ..collection.recommend.blend import SHIPPED_BLEND, SIGNALS, BlendQuery
from ..collection.recommend.duplicates import Identity
from ..collection.recommend.ensemble import SHIPPED_ENSEMBLE
from ..collection.recommend.listing import Listing
from ..collection.recommend.profile import Profile
from .corpora import is_held_out
from .ensemble import Learner, examples, fit_ensemble
from .recommender_corpus import Citation, CitedCollection
from .regression import choice_loss, minimise

_RIVALS = 100  # the candidates that a cited article has to beat
# The signals that an article's topics share count for less than is fitted, so their lists differ.
_ARTICLE_DISCOUNT = 0.7


def train_recommender(
    collection: CitedCollection,
    folder: Path = weights.SHIPPED,
    is_judged: Callable[[str], bool] = is_held_out,
) -> None:
    """Write the default scheme's exponents and the ensemble."""
    citations = [c for c in collection.citations if not is_judged(c.source.id)]
    weights.save(train_blend(collection.index, citations), SHIPPED_BLEND, folder)
    weights.save(train_ensemble(collection.index, citations, "gp"), SHIPPED_ENSEMBLE, folder)


def train_ensemble(index: Index, citations: list[Citation], learner: Learner) -> weights.Weights:
    clicks = [Preference(c.source.id, c.topic, cited) for c in citations for cited in c.cited]
    return fit_ensemble(*examples(index, clicks), learner)


def train_blend(index: Index, citations: list[Citation]) -> weights.Weights:
    """Each citation counts twice, with and without its comment, which often names what it cites."""
    contests = [
        contest
        for citation in citations
        for source in (citation.source, citation.source_without)
        if (contest := _contest(index, source, citation))
    ]
    coefficients = fit_choice_model(contests)
    coefficients[[SIGNALS.index(name) for name in ("article", "embedding")]] *= _ARTICLE_DISCOUNT
    # Only the order matters; at this scale a score grows in step with likeness.
    return {"exponents": coefficients / np.abs(coefficients[:3]).sum()}


def fit_choice_model(contests: list[tuple[Array, Array]]) -> Array:
    """A conditional logit, from each contest's signals and the mask of its chosen rows."""
    signals, chosen = map(np.concatenate, zip(*contests, strict=True))
    sizes = np.array([len(rows) for rows, _ in contests])

    def loss(coefficients: Array) -> tuple[float, Array]:
        value, slope = choice_loss(signals @ coefficients, chosen, sizes, np.ones(len(sizes)))
        return value, slope @ signals

    return minimise(loss, np.zeros(signals.shape[1]), np.ones(signals.shape[1]))


class _Undated(BlendQuery):
    """Finds rivals by their terms alone, so that the fit owes nothing to earlier weights."""

    def prior(self, slots: Array) -> Array:
        return np.ones(len(slots))


def _contest(index: Index, source: Profile, citation: Citation) -> tuple[Array, Array] | None:
    shelf, settings = index.shelf(source.lang), RecommendSettings()
    columns = shelf.columns_of(source)
    query = _Undated(shelf, source, columns, source.row_of(citation.topic))
    found, _ = Listing(shelf, source, columns, settings).candidates(query, _RIVALS)
    own = Identity.of(source)
    slots = [slot for slot in found if not own.is_copy_of(Identity.of(shelf.profiles[slot]))]
    chosen = np.array([shelf.profiles[slot].id in citation.cited for slot in slots])
    return (query.signals(slots)[0], chosen) if chosen.any() else None
