"""AA, CA and CCA against R(s, d), written out as the paper has it."""

from math import log, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from spacy_comments.collection.recommend import Index, RecommendSettings

words = st.lists(st.sampled_from("abcdefghijkl"), max_size=8)
clusters = st.lists(st.lists(words, min_size=1, max_size=4), max_size=3)
collections = st.lists(st.tuples(words, clusters), min_size=1, max_size=7)


def cluster_terms(cluster):
    return [term for comment in cluster for term in set(comment)]


def engine_tf(term, document):
    return sqrt(document.count(term)) / sqrt(len(document)) if document else 0


def cluster_tf(term, cluster):
    return sum(term in comment for comment in cluster) / len(cluster)


def idf(term, documents):
    return 1 + log((len(documents) + 1) / (sum(term in document for document in documents) + 1))


def relevance(source_tf, source, document, source_type_documents):
    return sum(
        source_tf(term, source) * engine_tf(term, document) * idf(term, source_type_documents) ** 2
        for term in set(document)
    )


@given(collections)
def test_scores_are_the_papers_relevance(plain, collection):
    profiles = [plain(str(at), *article) for at, article in enumerate(collection)]
    index = Index(replace(profile, signature=b"") for profile in profiles)  # copies count too
    texts = [text for text, _ in collection]
    all_clusters = [cluster_terms(cluster) for _, own in collection for cluster in own]

    def check(items, source, expected, scheme):
        wanted = {str(at): r for at, r in enumerate(expected) if r > 0 and at != source}
        assert {item.id: item.score for item in items} == pytest.approx(wanted, rel=1e-3)
        assert [item.score for item in items] == sorted((i.score for i in items), reverse=True)
        assert all(item.scheme == scheme for item in items)

    for at, (text, own) in enumerate(collection):
        aa = [relevance(engine_tf, text, other, texts) for other in texts]
        check(index.for_article(str(at), RecommendSettings("CA", 10)), at, aa, "AA")
        for topic, cluster in enumerate(own):
            ca = [relevance(cluster_tf, cluster, other, all_clusters) for other in texts]
            cca = [
                max(
                    (
                        relevance(cluster_tf, cluster, cluster_terms(c), all_clusters)
                        for c in theirs
                    ),
                    default=0,
                )
                for _, theirs in collection
            ]
            for scheme, expected in {"AA": aa, "CA": ca, "CCA": cca}.items():
                items = index.for_topic(str(at), topic, RecommendSettings(scheme, 10))
                check(items, at, expected, scheme)


def test_a_cluster_of_hundreds_of_comments_keeps_its_counts(plain):
    source = plain("source", [], [[["fema"]] * 300 + [["aid"]] * 100])
    index = Index([source, plain("fema", ["fema"]), plain("aid", ["aid"])])
    items = index.for_topic("source", 0, RecommendSettings("CA"))
    assert [(item.id, item.score) for item in items] == [("fema", 0.75), ("aid", 0.25)]
