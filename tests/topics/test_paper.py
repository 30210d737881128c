import ctypes
import math

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from spacy_comments.collection.topics import TopicSettings, paper
from spacy_comments.collection.topics.cut import cut
from spacy_comments.records import Comment, Thread
from spacy_comments.training import topic_evaluation as evaluation


def test_entity_subsets_are_joined_by_the_inner_product_of_their_tf_idf(writer, monkeypatch):
    texts = [
        "We saw the bridge in Paris.",
        "We saw the river in Paris.",
        "We saw the bridge in London.",
        "We saw the bridge.",
    ]
    graphs = []

    def recording_cut(graph, parts, sizes):
        graphs.append((graph.toarray(), sorted(sizes)))
        return cut(graph, parts, sizes)

    monkeypatch.setattr(paper, "cut", recording_cut)
    thread = writer.organized([Comment(text, text) for text in texts], method="paper")
    bridge, paris, london = math.log(5 / 3), math.log(5 / 2), math.log(5)
    product = bridge / math.hypot(bridge, paris) * bridge / math.hypot(bridge, london)
    ((weights, sizes),) = graphs
    assert weights == pytest.approx(np.array([[0, product], [product, 0]]))
    assert sizes == [1, 2]
    assert [comment.topic for comment in thread.comments] == [0, 0, 0, None]


@pytest.mark.parametrize("method", ["paper", "kmeans", "metis"])
def test_each_method_separates_equal_subjects(writer, method):
    comments = writer.comments(aid=30, tax=30)
    places = ["Paris", "London", "Berlin", "Madrid", "Rome", "Dublin"]
    for number, comment in enumerate(comments):
        comment.text += f" So it is in {places[number % 6]}."
    thread = writer.organized(comments, method=method, max_topics=2)
    assert len({(comment.id[:3], comment.topic) for comment in thread.comments}) == 2
    assert [topic.size for topic in thread.topics] == [30, 30]


def test_metis_never_prints(capfd):
    edge = st.tuples(st.integers(0, 15), st.integers(0, 15))

    @given(st.lists(edge, max_size=40), st.integers(1, 20), st.randoms())
    def check(edges, parts, rng):
        weights = np.zeros((16, 16))
        for one, other in edges:
            weights[one, other] = weights[other, one] = one != other
        sizes = np.array([rng.choice([1, 1, 2, 500]) for _ in range(16)])
        labels = cut(sparse.csr_array(weights), parts, sizes)
        assert ((labels >= 0) == weights.any(axis=1)).all()
        assert labels.max() < parts

    check()
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr() == ("", "")


def test_the_papers_measures():
    counts = sparse.csr_array(
        [[1, 1, 0, 0], [1, 1, 0, 0], [0, 3, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]
    )
    measures = evaluation.paper_measures(counts, np.array([0, 0, 1, 1, -1]))
    assert measures == pytest.approx({"TE": 0.25, "TO": 1, "CE": 1, "COV": 0.8})


def test_scores_and_replay_against_gold_topics(writer, tmp_path):
    comments = writer.comments(aid=40, tax=30, food=30)
    writer.random.shuffle(comments)
    for comment in comments:
        comment.gold = {"topic": comment.id.split("-")[0]}
    thread = Thread("a", comments=comments)
    (tmp_path / "set.jsonl").write_bytes(msgspec.json.encode(thread))
    systems = {
        "ours": evaluation.our_system(writer.nlp, TopicSettings()),
        "nothing": lambda thread: np.full(len(thread.comments), -1),
    }
    assert evaluation.score_systems(tmp_path, "set", systems, held_out=None) == {
        "ours": [evaluation.Score("a", 1, 1)],
        "nothing": [evaluation.Score("a", 0, 0)],
    }
    replay = evaluation.replay(writer.nlp, thread, TopicSettings())
    assert (replay.kept, replay.ami) == ([1] * 5, (1, 1))
    assert list(evaluation.table_1(writer.nlp, [thread])) == ["kmeans", "metis", "paper", "default"]
