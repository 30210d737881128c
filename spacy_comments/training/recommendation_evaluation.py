"""Recall@5 of the links that readers posted, for every scheme and the article-to-article peer."""

from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from .. import weights
from ..arrays import Array
from ..collection.recommend import PAPER_SCHEMES, Index, RecommendSettings, Scheme
from .corpora import is_held_out
from .ensemble import Learner
from .recommender import train_ensemble
from .recommender_corpus import Citation, CitedCollection

PEER = "tf-idf, article to article"
_DEFAULT = RecommendSettings()
_OTHER_LEARNERS: dict[Learner, str] = {"svm": "SVM", "nb": "naive Bayes"}
_OVERLAP_ARTICLES = 300


class Result(NamedTuple):
    """One system's. The hits have an entry for each held-out citing comment."""

    hits: Array
    hits_without: Array  # with the citing comment taken out of the query
    topic_overlap: float  # the mean share of items that two topics of one article have in common
    article_overlap: float  # likewise for a topic and its article


def evaluate_recommendations(
    collection: CitedCollection, is_judged: Callable[[str], bool] = is_held_out
) -> dict[str, Result]:
    """The default and the Gaussian process are the shipped ones; the other two learners are
    fitted here, on the articles that are not judged."""
    index = collection.index
    judged = [citation for citation in collection.citations if is_judged(citation.source.id)]
    others = [citation for citation in collection.citations if not is_judged(citation.source.id)]
    sampled = [id for id in index if is_judged(id) and len(index.profile(id).topics) > 1]
    sampled = sampled[:: max(len(sampled) // _OVERLAP_ARTICLES, 1)]
    schemes: list[Scheme] = ["default", *PAPER_SCHEMES]
    systems: dict[str, RecommendSettings] = {name: RecommendSettings(name) for name in schemes}
    systems["ensemble, GP"] = RecommendSettings("ensemble")
    with TemporaryDirectory() as folder:
        for learner, name in _OTHER_LEARNERS.items():
            weights.save(train_ensemble(index, others, learner), learner, Path(folder))
            path = f"{folder}/{learner}.npz"
            systems[f"ensemble, {name}"] = RecommendSettings("ensemble", ensemble=path)
        results = {
            name: Result(*hits(index, judged, settings), *overlaps(index, sampled, settings))
            for name, settings in systems.items()
        }
    topicless = [citation._replace(topic=None) for citation in judged]
    results["default, the article's list"] = Result(*hits(index, topicless, _DEFAULT), 1, 1)
    peer = _peer_hits(collection.texts, judged)
    return results | {PEER: Result(peer, peer, 1, 1)}


def hits(
    index: Index, citations: list[Citation], settings: RecommendSettings
) -> tuple[Array, Array]:
    """Whether a cited article is shown: with the citing comment, and without it."""
    found = [
        any(
            item.id in citation.cited
            for item in index.for_profile(source, settings, citation.topic)
        )
        for citation in citations
        for source in (citation.source, citation.source_without)
    ]
    return np.array(found[::2], bool), np.array(found[1::2], bool)


def overlaps(index: Index, ids: list[str], settings: RecommendSettings) -> tuple[float, float]:
    between_topics, with_article = [], []
    for id in ids:
        own = {item.id for item in index.for_article(id, settings)}
        lists = [
            {item.id for item in index.for_topic(id, topic, settings)}
            for topic in index.profile(id).topics
        ]
        between_topics += [_share(*pair) for pair in combinations(filter(None, lists), 2)]
        with_article += [_share(items, own) for items in filter(None, lists)]
    return float(np.mean(between_topics)), float(np.mean(with_article))


def _share(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first), len(second))


def _peer_hits(texts: dict[str, str], citations: list[Citation]) -> Array:
    """The peer leaves out only the source itself, so it scores on links to duplicates too."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    ids = list(texts)
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts.values())
    found = []
    for citation in citations:
        source = ids.index(citation.source.id)
        similarity = vectors @ vectors[source].toarray()[0]
        similarity[source] = -1
        found.append(
            any(ids[at] in citation.cited for at in np.argsort(-similarity)[: _DEFAULT.count])
        )
    return np.array(found, bool)
