import msgspec
import pytest

from spacy_comments.collection.topics.discussion import SAMPLE
from spacy_comments.records import Comment


def topics_of(live, subject):
    return {topic for key, topic in live.topic_of().items() if key.startswith(subject)}


@pytest.mark.parametrize("size", [100, SAMPLE])
def test_a_few_new_comments_are_placed_and_nothing_else_moves(writer, size):
    live = writer.live(writer.comments(aid=size, tax=size // 2), max_topics=2)
    before, labels, partitioned = live.topic_of(), live.labels(), live.state.partitioned
    live.add(writer.comments(aid=1, tax=2))
    assert live.state.partitioned == partitioned
    assert before.items() <= live.topic_of().items()
    assert (topics_of(live, "aid"), topics_of(live, "tax")) == ({0}, {1})
    assert live.labels() == labels
    assert [topic.size for topic in live.thread.topics] == [size + 1, size // 2 + 2]


def test_ids_and_labels_outlast_growth_that_changes_the_order(writer):
    live = writer.live(writer.comments(aid=40, tax=20), max_topics=2)
    labels = live.labels()
    live.add(writer.comments(tax=60))
    assert live.state.partitioned == 120
    assert [topic.id for topic in live.thread.topics] == [1, 0]
    assert live.labels() == labels


@pytest.mark.parametrize("batch", [1, 12])
def test_a_new_subject_appears_before_the_thread_has_grown_much(writer, batch):
    live = writer.live(writer.comments(aid=70, tax=65, storm=65))
    before, labels = live.topic_of(), live.labels()
    for _ in range(12 // batch):
        live.add(writer.comments(food=batch))
    assert topics_of(live, "food") == {len(labels)}
    assert before.items() <= live.topic_of().items()
    assert labels.items() < live.labels().items()


def test_a_large_new_subject_finds_room_in_a_full_thread(writer):
    live = writer.live(writer.comments(aid=60, tax=50, storm=40, school=15, sport=12))
    live.add(writer.comments(food=60))
    assert topics_of(live, "food") == {5}
    assert [c.id[:4] for c in live.thread.comments if c.topic == 5] == ["food"] * 60
    assert len(live.thread.topics) == 5
    assert topics_of(live, "aid") == {0}


def test_a_retired_id_is_not_used_again(writer):
    food = writer.comments(food=20)
    live = writer.live(writer.comments(aid=30, tax=25) + food)
    live.delete([comment.id for comment in food])
    assert list(live.labels()) == [0, 1]
    live.add(writer.comments(sport=20))
    assert list(live.labels()) == [0, 1, 3]


def test_deleted_words_vanish(writer):
    comments = writer.comments(aid=400, tax=300)
    live = writer.live(comments)
    topic = live.thread.topics[1]
    word = topic.label.split(" & ")[-1]
    gone = {comment.id for comment in comments if word in comment.text}
    gone.update(topic.representatives)
    live.delete(sorted(gone))
    assert word.encode() not in msgspec.json.encode([live.thread.topics, live.state])
    assert not gone & {shown for topic in live.thread.topics for shown in topic.representatives}
    assert {live.topic_of()[key] for key in gone} == {None}


def test_a_flood_that_arrives_later_joins_nothing(writer):
    live = writer.live(writer.comments(aid=100, tax=60))
    labels = live.labels()
    for batch in range(3):
        text = "Claim your FEMA relief cash at our casino"
        live.add([Comment(f"spam-{batch}-{number}", text) for number in range(3)])
    assert topics_of(live, "spam") == {None}
    assert live.labels() == labels


def test_the_papers_topics_keep_their_ids(writer):
    live = writer.live(writer.comments(aid=30, tax=30), method="kmeans", max_topics=2)
    before = live.topic_of()
    live.add(writer.comments(tax=30))
    assert before.items() <= live.topic_of().items()
