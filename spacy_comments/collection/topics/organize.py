"""Give a thread its topics."""

import numpy as np

from ...arrays import Array, binary, count_matrix, unit_sparse_rows, with_values
from ...components.terms import Kind
from ...records import AnalyzedThread, Topic
from ..features import Features, spelling
from .cut import cut
from .settings import TopicSettings, TopicState


def organize(
    thread: AnalyzedThread,
    features: Features,
    settings: TopicSettings,
    state: TopicState | None = None,
    fresh: Array | None = None,
) -> TopicState:
    """Set each comment's topic, and the thread's topics, in place."""
    comments = thread.comments
    order = sorted(range(len(comments)), key=lambda at: (comments[at].text, comments[at].id))
    mentions = features.mentions
    mentions = mentions[(mentions["owner"] >= 0) & (mentions["kind"] <= Kind.PHRASE)]
    terms, column = np.unique(mentions["term"], return_inverse=True)
    shape = len(comments), len(terms)
    present = binary(count_matrix(mentions["owner"], column, shape))[np.array(order, int)]
    idf = np.log((len(comments) + 1) / np.maximum(present.sum(axis=0), 1))
    weighted = unit_sparse_rows(with_values(present, idf[present.indices]))
    graph = weighted @ weighted.T
    graph.setdiag(0)
    graph.eliminate_zeros()
    labels = cut(graph, min(settings.max_topics, 1 + len(comments) // 12), imbalance=300)
    for row, label in zip(order, labels.tolist(), strict=True):
        comments[row].topic = label if label >= 0 else None
    thread.topics = []
    for label in np.unique(labels[labels >= 0]).tolist():
        members = np.flatnonzero(labels == label)
        centre = weighted[members].sum(axis=0)
        best = [at for at in np.argsort(-centre, kind="stable")[:10] if centre[at] > 0]
        words = [spelling(thread, mentions[column == at]) for at in best]
        central = members[np.argsort(-(weighted[members] @ centre), kind="stable")]
        shown = [comments[order[at]].id for at in central[: settings.representatives]]
        thread.topics.append(Topic(label, words[0], words, len(members), shown))
    return TopicState(len(thread.topics), len(comments))
