import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx
import pytest

import spacy_comments


class Service:
    """The real command, on a free port of the loopback address."""

    def __init__(self, directory, process):
        self.directory, self.process, log = directory, process, ""
        while not (listening := re.search(r"http://127\.0\.0\.1:\d+", log)):
            line = process.stderr.readline()
            assert line, log
            log += line
        self.token = re.search(r"Token for writes: (\S+)", log)[1]
        self.public = httpx.Client(base_url=listening[0], timeout=120, trust_env=False)
        headers = {"Authorization": f"Bearer {self.token}"}
        self.site = httpx.Client(
            base_url=listening[0], headers=headers, timeout=120, trust_env=False
        )

    def files_with(self, text):
        files = (path for path in self.directory.rglob("*") if path.is_file())
        return {path.name for path in files if text.lower().encode() in path.read_bytes().lower()}


@contextmanager
def serving(directory, *options):
    command = [sys.executable, "-m", "spacy_comments", "serve", directory, "--port", "0", *options]
    environment = {**os.environ, "SPACY_COMMENTS_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            service = Service(directory, process)
            with service.public, service.site:
                yield service
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def analysed_sample(tmp_path_factory, sample_path):
    directory = tmp_path_factory.mktemp("analysed")
    spacy_comments.analyze(sample_path, directory, csv=True)
    return directory


@pytest.fixture(scope="session")
def service(analysed_sample, tmp_path_factory):
    """On the sample, with default settings. Tests write only to articles of their own."""
    with serving(
        shutil.copytree(analysed_sample, tmp_path_factory.mktemp("served") / "c")
    ) as service:
        yield service


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(serving(*arguments))
