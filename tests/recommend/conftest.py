import msgspec
import numpy as np
import pytest
from spacy.strings import hash_string

import spacy_comments
from spacy_comments.collection.annotate import annotate
from spacy_comments.collection.features import MENTION, Features
from spacy_comments.collection.recommend import Index, Profile
from spacy_comments.collection.topics import TopicSettings, organize
from spacy_comments.components.terms import Kind
from spacy_comments.readers import read
from spacy_comments.records import AnalyzedComment, AnalyzedThread, Topic


@pytest.fixture(scope="session")
def profile_of(nlp):
    """Analyses a thread with the real pipeline."""
    pipelines = {"en": nlp, "it": spacy_comments.load("it")}

    def analyze(thread, **changes):
        thread = msgspec.structs.replace(thread, **changes)
        analyzed, features = annotate(pipelines[thread.lang or "en"], thread)
        organize(analyzed, features, TopicSettings())
        return Profile.of(analyzed, features)

    return analyze


@pytest.fixture(scope="session")
def profiles(sample_path, profile_of):
    with read(sample_path) as source:
        return {thread.id: profile_of(thread) for thread in source}


@pytest.fixture
def index(profiles):
    return Index(profiles.values())


@pytest.fixture(scope="session")
def plain():
    """Makes a profile in which every word is a noun, and the topics are given."""

    def profile(id, words, clusters=(), **head):
        members = [(topic, said) for topic, cluster in enumerate(clusters) for said in cluster]
        mentions = [
            (owner, hash_string(word), Kind.NOUN, sum(len(w) + 1 for w in said[:at]), len(word))
            for owner, said in enumerate([words, *(said for _, said in members)], -1)
            for at, word in enumerate(said)
        ]
        comments = [
            AnalyzedComment(f"c{number}", " ".join(said), topic=topic)
            for number, (topic, said) in enumerate(members)
        ]
        topics = [Topic(topic, "", [], len(cluster), []) for topic, cluster in enumerate(clusters)]
        thread = AnalyzedThread(id, " ".join(words), comments=comments, topics=topics, **head)
        no_vectors = np.zeros((len(comments), 0)), np.zeros(0), np.zeros((0, 0))
        return Profile.of(thread, Features(*no_vectors, np.array(mentions, MENTION)))

    return profile
