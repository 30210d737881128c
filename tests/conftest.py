from pathlib import Path

import pytest
from hypothesis import settings

import spacy_comments
from spacy_comments.readers import read

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SAMPLE = Path(__file__).parent.parent / "assets" / "sample.jsonl"


@pytest.fixture(scope="session")
def sample_path():
    return SAMPLE


@pytest.fixture
def sample():
    """The sample's threads, by id."""
    with read(SAMPLE) as source:
        return {thread.id: thread for thread in source}


@pytest.fixture(scope="session")
def nlp():
    return spacy_comments.load("en")
