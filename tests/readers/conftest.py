import json
from pathlib import Path

import pytest

from spacy_comments.readers import ReadOptions, read


@pytest.fixture(scope="session")
def exports():
    return Path(__file__).parent / "exports"


@pytest.fixture(scope="session")
def load():
    """Read inputs, giving the threads and the counts."""

    def load(inputs, **options):
        with read(inputs, ReadOptions(**options)) as source:
            return list(source), source.counts

    return load


@pytest.fixture
def write(tmp_path):
    """Write bytes, text, or a list of records as JSON Lines."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
