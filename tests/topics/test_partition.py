import random
import subprocess
import sys
from collections import Counter

import msgspec
import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from spacy_comments.collection.annotate import annotate
from spacy_comments.collection.topics import TopicSettings, organize
from spacy_comments.collection.topics.discussion import SAMPLE
from spacy_comments.errors import CommentsError
from spacy_comments.records import Comment, Thread

METHODS = ["default", "paper", "kmeans", "metis"]


def subjects(thread):
    """The planted subjects of each topic's comments, largest topic first."""
    return [
        Counter(c.id.split("-")[0] for c in thread.comments if c.topic == topic.id)
        for topic in thread.topics
    ]


def numbered(texts, prefix="c"):
    return [Comment(f"{prefix}-{number}", text) for number, text in enumerate(texts)]


def assert_consistent(thread, most=5):
    topic_of = {comment.id: comment.topic for comment in thread.comments}
    sizes = Counter(topic for topic in topic_of.values() if topic is not None)
    assert {topic.id: topic.size for topic in thread.topics} == sizes
    assert len(thread.topics) <= most
    for topic in thread.topics:
        assert topic.label
        assert topic.terms
        assert {topic_of[shown] for shown in topic.representatives} == {topic.id}
        assert len(set(topic.representatives)) == len(topic.representatives)


@pytest.mark.parametrize(
    "sizes",
    [
        {"aid": 4, "sport": 4},
        {"aid": 30, "tax": 20},
        {"aid": 60, "tax": 55, "food": 10},
        {"aid": 50, "tax": 40, "storm": 30, "sport": 20, "food": 15},
    ],
)
def test_finds_how_many_subjects_there_are_however_unequal(writer, sizes):
    found = subjects(writer.organized(writer.comments(**sizes)))
    assert sorted(map(dict, found), key=str) == sorted(({k: n} for k, n in sizes.items()), key=str)


def test_a_dominant_subject_may_be_split_but_swallows_no_other(writer):
    found = subjects(writer.organized(writer.comments(aid=120, tax=30, food=10)))
    assert [topic for topic in found if set(topic) != {"aid"}] == [{"tax": 30}, {"food": 10}]
    assert sum(topic["aid"] for topic in found) == 120


@pytest.mark.parametrize("most", [1, 3, 6])
def test_the_cap_is_a_setting(writer, most):
    comments = writer.comments(aid=20, tax=20, storm=20, school=20, sport=20, food=20)
    assert len(writer.organized(comments, max_topics=most).topics) == most


def test_comments_beyond_the_sample_are_placed_block_by_block(writer, monkeypatch):
    monkeypatch.setattr(sys.modules[organize.__module__], "_BLOCK", SAMPLE + 100)
    thread = writer.organized(writer.comments(aid=SAMPLE, tax=500, food=200), max_topics=3)
    assert subjects(thread) == [{"aid": SAMPLE}, {"tax": 500}, {"food": 200}]


def test_works_without_embeddings(writer):
    thread, features = annotate(
        spacy.blank("nl"), Thread("a", comments=writer.comments(aid=20, food=20))
    )
    organize(thread, features, TopicSettings())
    assert features.vectors.shape == (40, 0)
    assert {len(topic) for topic in subjects(thread)} == {1}
    assert sum(subjects(thread), Counter()) == {"aid": 20, "food": 20}


def test_a_reply_with_no_subject_joins_its_parent(writer):
    comments = writer.comments(aid=20, food=15)
    comments.append(Comment("reply-1", "Exactly, great point.", parent_id=comments[-1].id))
    comments.append(Comment("alone-1", "Thanks, interesting article."))
    thread = writer.organized(comments)
    assert subjects(thread) == [{"aid": 20}, {"food": 15, "reply": 1}]


WARES = ["watches", "pills", "handbags", "followers", "sunglasses"]
NAMES = ["idiot", "moron", "clown", "loser", "fool", "troll"]


@pytest.mark.parametrize(
    "junk",
    [
        ["Wake up and read the truth about the moon landing"] * 100,
        [f"BUY CHEAP WATCHES http://spam.example/{n}" for n in range(60)],
        [
            f"Earn ${n}00 weekly selling {WARES[n % 5]} from home, click shop{n} and join our team"
            for n in range(60)
        ],
        [f"You are a stupid {a}, shut up {b}!" for a in NAMES for b in NAMES],
    ],
    ids=["copies", "addresses", "template", "insults"],
)
def test_junk_is_no_topic(nlp, sample, junk):
    thread = max(sample.values(), key=lambda thread: len(thread.comments))
    flooded = replace(thread, comments=thread.comments + numbered(junk, "junk"))
    analyzed, features = annotate(nlp, flooded)
    organize(analyzed, features, TopicSettings())
    # The tagger may read a copy differently, and so let it through.
    assert sum(topic["junk"] for topic in subjects(analyzed)) <= 2
    assert sum(topic.size for topic in analyzed.topics) > 0.85 * len(thread.comments)


@pytest.mark.parametrize("method", METHODS)
def test_neither_order_nor_ids_matter(nlp, sample, method):
    thread = max(sample.values(), key=lambda thread: len(thread.comments))
    shuffled = random.Random(0).sample(thread.comments, len(thread.comments))
    new_id = {comment.id: f"{number:03}" for number, comment in enumerate(shuffled)}
    renamed = [replace(c, id=new_id[c.id], parent_id=new_id.get(c.parent_id)) for c in shuffled]
    results = []
    for comments in (thread.comments, renamed):
        analyzed, features = annotate(nlp, replace(thread, comments=comments))
        organize(analyzed, features, TopicSettings(method))
        labels = [(topic.id, topic.label, topic.terms) for topic in analyzed.topics]
        results.append((labels, {c.text: c.topic for c in analyzed.comments}))
    assert len(results[0][0]) > 1
    assert results[0] == results[1]


def test_another_process_agrees_and_loads_no_sklearn(nlp, sample, sample_path):
    script = f"""
import sys, msgspec, spacy_comments
from spacy_comments.collection.annotate import annotate
from spacy_comments.collection.topics import TopicSettings, organize
from spacy_comments.readers import read
with read({str(sample_path)!r}) as source:
    thread, features = annotate(spacy_comments.load("en"), next(iter(source)))
organize(thread, features, TopicSettings("paper"))
organize(thread, features, TopicSettings())
assert "sklearn" not in sys.modules
sys.stdout.buffer.write(msgspec.json.encode(thread.topics))
"""
    there = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    thread, features = annotate(nlp, next(iter(sample.values())))
    organize(thread, features, TopicSettings())
    assert there.stdout == msgspec.json.encode(thread.topics)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("texts", "topics"),
    [
        ([], 0),
        (["The bridge in Paris is closed."], 1),
        (["The bridge in Paris is closed.", "Which bridge do they mean in Paris?"], None),
        (["The bridge in Paris is closed."] * 30, 1),
        ([""] * 12, 0),
        (["😀", "👍👍", "🔥", "😀"], 0),
    ],
)
def test_tiny_and_empty_threads(writer, capfd, method, texts, topics):
    thread = writer.organized(numbered(texts), method=method)
    assert_consistent(thread)
    assert len(thread.topics) in ([1, 2] if topics is None else [topics])
    assert capfd.readouterr() == ("", "")


WORDS = [
    "FEMA",
    "Paris",
    "bridge",
    "tax",
    "dogs",
    "the",
    "idiot",
    "thanks",
    "run",
    "😀",
    "red",
    ".",
]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), max_size=30)


@given(TEXTS, st.sampled_from(METHODS), st.integers(1, 12), st.randoms())
def test_any_thread_and_any_change_to_it_give_consistent_topics(nlp, texts, method, most, rng):
    settings = TopicSettings(method, most)
    comments = numbered(texts)
    for comment in comments:
        comment.parent_id = rng.choice([None, "gone", rng.choice(comments).id])
    thread, features = annotate(nlp, Thread("a", "FEMA shut the bridge.", comments=comments))
    state = organize(thread, features, settings)
    assert_consistent(thread, most)
    kept = sorted(rng.sample(range(len(texts)), rng.randint(0, len(texts))))
    thread.comments = [thread.comments[row] for row in kept]
    fresh = np.flatnonzero([rng.random() < 0.1 for _ in kept])
    organize(thread, features.take(np.array(kept, int)), settings, state, fresh)
    assert_consistent(thread, most)


@pytest.mark.parametrize("wrong", [{"max_topics": 0}, {"representatives": -1}, {"method": "lda"}])
def test_wrong_settings_are_named(wrong):
    with pytest.raises(CommentsError, match=next(iter(wrong))):
        TopicSettings(**wrong)
