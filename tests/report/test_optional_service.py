import sys

import pytest

from spacy_comments.cli.serve import serve
from spacy_comments.errors import MissingExtraError


def test_serving_without_the_extra_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    monkeypatch.delitem(sys.modules, "spacy_comments.server", raising=False)
    with pytest.raises(MissingExtraError, match=r"\[serve\]"):
        serve(tmp_path)
