"""Measure topics: against gold labels and peers, by the paper's Table 1, and as comments arrive."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from scipy.stats import entropy
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score
from spacy.language import Language

from ..arrays import Array, Matrix, count_matrix, unit_rows
from ..collection.annotate import annotate
from ..collection.features import Features
from ..collection.topics import TopicSettings, organize
from ..collection.topics.settings import Method
from ..components.terms import Kind
from ..progress import track
from ..records import AnalyzedThread, Thread
from .corpora import load_threads

# A topic for each of a thread's comments, or -1.
System = Callable[[Thread], Array]

LABELLED_SETS = {"argkp_topics": "en", "hn_mixed_topics": "en", "it_mixed_topics": "it"}
TABLE_1_METHODS: tuple[Method, ...] = ("kmeans", "metis", "paper", "default")
_NEWS_SETS = ("globe_and_mail", "yahoo_links")
_TABLE_1_COMMENTS = 100  # as in the paper
_REPLAY_STEPS = 10
_PEER_ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "it": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


@dataclass(frozen=True)
class Score:
    thread: str
    ami: float
    coverage: float


@dataclass(frozen=True)
class Replay:
    """A thread analysed a tenth at a time. Each pair is (replayed, from scratch)."""

    thread: str
    kept: list[float]  # at each step after half is in, the earlier comments that keep their topic
    cohesion: tuple[float, float]
    coverage: tuple[float, float]
    ami: tuple[float, float] | None  # None without gold topics


def our_system(nlp: Language, settings: TopicSettings) -> System:
    return lambda thread: _from_scratch(*annotate(nlp, thread), settings)


def peer_systems(lang: str) -> dict[str, System]:
    """The peers whose packages are installed. They share one embedding of each thread."""
    if not find_spec("sentence_transformers"):
        return {}
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(_PEER_ENCODERS[lang])
    embed = cache(lambda *texts: encoder.encode(list(texts)))

    def k_means(thread: Thread) -> Array:
        vectors = embed(*(comment.text for comment in thread.comments))
        return KMeans(5, n_init=10, random_state=0).fit_predict(unit_rows(vectors))

    def bertopic(thread: Thread) -> Array:
        from bertopic import BERTopic

        texts = [comment.text for comment in thread.comments]
        model = BERTopic(language="english" if lang == "en" else "multilingual")
        model.umap_model.random_state = 0
        return np.array(model.fit_transform(texts, embed(*texts))[0])

    return {"MiniLM k-means": k_means} | ({"BERTopic": bertopic} if find_spec("bertopic") else {})


def score_systems(
    data: Path, name: str, systems: Mapping[str, System], held_out: bool | None = True
) -> dict[str, list[Score]]:
    """Each system's score on each thread of one of the `LABELLED_SETS`."""
    scores: dict[str, list[Score]] = {system: [] for system in systems}
    for thread in track(list(load_threads(data, name, held_out)), f"Topics of {name}"):
        for system, find_topics in systems.items():
            labels = find_topics(thread)
            scores[system].append(Score(thread.id, _ami(thread, labels), _coverage(labels)))
    return scores


def news_threads(data: Path) -> list[Thread]:
    """The news threads as large as the paper's."""
    threads = (thread for name in _NEWS_SETS for thread in load_threads(data, name))
    return [thread for thread in threads if len(thread.comments) >= _TABLE_1_COMMENTS]


def table_1(nlp: Language, threads: Iterable[Thread]) -> dict[str, dict[str, float]]:
    """For each method, the means of TE, TO, CE and COV."""
    rows: dict[str, list[dict[str, float]]] = {method: [] for method in TABLE_1_METHODS}
    for thread in threads:
        analyzed, features = annotate(nlp, thread)
        for method in TABLE_1_METHODS:
            labels = _from_scratch(analyzed, features, TopicSettings(method))
            rows[method].append(paper_measures(_term_counts(features), labels))
    return {
        method: {name: float(np.mean([row[name] for row in found])) for name in found[0]}
        for method, found in rows.items()
    }


def paper_measures(counts: Matrix, labels: Array) -> dict[str, float]:
    """The paper names its measures but gives no formulas, so these are our reading.

    TE: the mean entropy of a topic's term frequencies, as a share of the most that the thread's
    vocabulary allows. TO: top-5 terms in common, summed over pairs of topics. CE: the entropy of
    topic sizes in bits. COV: the share of comments that have a topic.
    """
    topics, sizes = np.unique(labels[labels >= 0], return_counts=True)
    frequencies = [counts[np.flatnonzero(labels == topic)].sum(axis=0) for topic in topics]
    tops = [{at for at in np.argsort(-row, kind="stable")[:5] if row[at]} for row in frequencies]
    spreads = [entropy(row, base=max(counts.shape[1], 2)) for row in frequencies if row.any()]
    return {
        "TE": float(np.mean(spreads or [0])),
        "TO": float(sum(len(one & other) for one, other in combinations(tops, 2))),
        "CE": float(entropy(sizes, base=2)),
        "COV": _coverage(labels),
    }


def replay(nlp: Language, thread: Thread, settings: TopicSettings) -> Replay:
    """Feed in a thread's comments in time order, or as listed if they have no times."""
    thread = replace(thread, comments=sorted(thread.comments, key=lambda c: c.created or ""))
    analyzed, features = annotate(nlp, thread)
    arrivals, state, labels, kept = analyzed.comments, None, np.zeros(0, int), []
    for step in range(1, _REPLAY_STEPS + 1):
        earlier, size = labels, len(arrivals) * step // _REPLAY_STEPS
        analyzed.comments = arrivals[:size]
        fresh = np.arange(len(earlier), size)
        state = organize(analyzed, features.take(np.arange(size)), settings, state, fresh)
        labels = _labels(analyzed)
        if step > _REPLAY_STEPS // 2:
            kept.append(float(np.mean(labels[: len(earlier)] == earlier)))
    scratch = _from_scratch(analyzed, features, settings)
    has_gold = any(gold is not None for gold in _gold(thread))
    return Replay(
        thread.id,
        kept,
        (_cohesion(features.vectors, labels), _cohesion(features.vectors, scratch)),
        (_coverage(labels), _coverage(scratch)),
        (_ami(thread, labels), _ami(thread, scratch)) if has_gold else None,
    )


def _from_scratch(thread: AnalyzedThread, features: Features, settings: TopicSettings) -> Array:
    organize(thread, features, settings)
    return _labels(thread)


def _labels(thread: AnalyzedThread) -> Array:
    return np.array([-1 if c.topic is None else c.topic for c in thread.comments], int)


def _gold(thread: Thread) -> list[str | None]:
    return [(comment.gold or {}).get("topic") for comment in thread.comments]


def _ami(thread: Thread, labels: Array) -> float:
    """Over the comments that have a gold topic; the unassigned count as one more cluster."""
    gold = _gold(thread)
    judged = [row for row, topic in enumerate(gold) if topic is not None]
    return float(adjusted_mutual_info_score([gold[row] for row in judged], labels[judged]))


def _coverage(labels: Array) -> float:
    return float(np.mean(labels >= 0))


def _cohesion(vectors: Array, labels: Array) -> float:
    """The mean cosine of a comment with its topic's centre, once the thread's is taken off."""
    directions = unit_rows(vectors.astype(np.float32))
    directions = unit_rows(directions - directions.mean(axis=0))
    sums = [directions[labels == topic].sum(axis=0) for topic in np.unique(labels[labels >= 0])]
    return float(sum(map(np.linalg.norm, sums)) / max((labels >= 0).sum(), 1))


def _term_counts(features: Features) -> Matrix:
    mentions = features.mentions
    mentions = mentions[(mentions["owner"] >= 0) & (mentions["kind"] <= Kind.ADJECTIVE)]
    terms, columns = np.unique(mentions["term"], return_inverse=True)
    return count_matrix(mentions["owner"], columns, (len(features.vectors), len(terms)))
