import json
import subprocess
import sys

import pytest


@pytest.fixture
def command():
    def run(*arguments, **options):
        line = [sys.executable, "-m", "spacy_comments", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, check=False, **options)

    return run


@pytest.fixture
def threads(sample_path):
    """The sample as plain dicts, by id."""
    return {
        thread["id"]: thread for thread in map(json.loads, sample_path.read_bytes().splitlines())
    }


@pytest.fixture
def files_in():
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
