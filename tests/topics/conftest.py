import random

import msgspec
import numpy as np
import pytest

from spacy_comments.collection.annotate import annotate
from spacy_comments.collection.topics import TopicSettings, TopicState, organize
from spacy_comments.records import Comment, Thread

SUBJECTS = {
    "aid": "FEMA response shelter rescue trailers volunteers emergency relief crews evacuation "
    "blankets supplies victims donations ambulance survivors",
    "tax": "Congress taxes budget deficit spending debt revenue audit treasury loans "
    "inflation bonds income pensions subsidies tariffs",
    "storm": "Alabama tornado radar forecast sirens wind hail thunder clouds lightning "
    "rain gusts humidity weather drizzle frost",
    "school": "Harvard teachers pupils classroom homework exams lessons tuition campus grades "
    "textbooks lectures diploma essays curriculum professors",
    "sport": "Arsenal football goalkeeper referee stadium league striker penalty coach tournament "
    "fans trophy midfield season defender playoffs",
    "food": "Nestle recipe butter flour oven pastry sugar dough bakery cinnamon "
    "chocolate biscuits yeast cream vanilla almonds",
}


class Writer:
    """Comments on planted subjects. A comment's id starts with its subject."""

    def __init__(self, nlp):
        self.nlp, self.random, self.count = nlp, random.Random(0), 0

    def comments(self, **sizes):
        return [self._comment(subject) for subject, size in sizes.items() for _ in range(size)]

    def _comment(self, subject):
        name, *nouns = SUBJECTS[subject].split()
        a, b, c, d = self.random.sample(nouns, 4)
        self.count += 1
        text = f"The {a} and the {b} are what {name} has for the {c}, with no {d}."
        return Comment(f"{subject}-{self.count}", text)

    def live(self, comments, **settings):
        return LiveThread(self.nlp, comments, TopicSettings(**settings))

    def organized(self, comments, text="", **settings):
        thread, features = annotate(self.nlp, Thread("a", text, comments=comments))
        organize(thread, features, TopicSettings(**settings))
        return thread


class LiveThread:
    """A thread that is organised again after each change, with its state passed through JSON."""

    def __init__(self, nlp, comments, settings):
        self.nlp, self.settings = nlp, settings
        self.thread, self.features = annotate(nlp, Thread("a", comments=comments))
        self.state = organize(self.thread, self.features, settings)

    def add(self, comments):
        added, features = annotate(self.nlp, Thread("a", comments=comments))
        fresh = len(self.thread.comments) + np.arange(len(comments))
        self.thread.comments += added.comments
        self.features = self.features.extended(features)
        self._organize(fresh)

    def delete(self, ids):
        rows = [row for row, c in enumerate(self.thread.comments) if c.id not in ids]
        tombstones = [Comment(gone, "", deleted=True) for gone in ids]
        added, features = annotate(self.nlp, Thread("a", comments=tombstones))
        self.thread.comments = [self.thread.comments[row] for row in rows] + added.comments
        self.features = self.features.take(np.array(rows, int)).extended(features)
        self._organize(np.zeros(0, int))

    def topic_of(self):
        return {comment.id: comment.topic for comment in self.thread.comments}

    def labels(self):
        return {topic.id: topic.label for topic in self.thread.topics}

    def _organize(self, fresh):
        state = msgspec.json.decode(msgspec.json.encode(self.state), type=TopicState)
        self.state = organize(self.thread, self.features, self.settings, state, fresh)


@pytest.fixture
def writer(nlp):
    return Writer(nlp)
