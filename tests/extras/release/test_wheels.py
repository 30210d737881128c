"""What is built from the sdist works outside the checkout, and so does a packaged pipeline."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
LINKS = """
import spacy, spacy_comments
nlp = {}
article = "The old library on Mill Street will close."
doc = nlp(spacy_comments.make_doc(nlp, article, ["Keep the library open!"]))
print([(link.sentence.text, link.score, link.stance) for link in doc._.comments[0]._.links])
"""


def python(*arguments, cwd, site=""):
    line, environment = (
        [sys.executable, *map(str, arguments)],
        os.environ | {"PYTHONPATH": str(site)},
    )
    return subprocess.run(
        line, cwd=cwd, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    shutil.copytree(
        ROOT,
        folder / "source",
        ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "out", "work"),
    )
    python("-m", "build", "source", "--outdir", "dist", cwd=folder)
    return next((folder / "dist").glob("*.whl"))


def test_the_wheel_holds_every_weight_and_template_and_is_small(wheel):
    files = (ROOT / "spacy_comments").rglob("*")
    expected = {f.relative_to(ROOT).as_posix() for f in files if f.is_file() and f.suffix != ".pyc"}
    with zipfile.ZipFile(wheel) as archive:
        assert expected <= set(archive.namelist())
        assert sum(m.file_size for m in archive.infolist() if "_trf" in m.filename) <= 10e6
    assert wheel.stat().st_size < 40e6


def test_a_packaged_pipeline_gives_the_same_results(wheel, tmp_path):
    python("-m", "spacy", "assemble", ROOT / "configs" / "default.cfg", "pipeline", cwd=tmp_path)
    python(
        "-m",
        "spacy",
        "package",
        "pipeline",
        ".",
        "--name",
        "comments",
        "--build",
        "wheel",
        cwd=tmp_path,
    )
    (packaged,) = tmp_path.glob("*/dist/*.whl")
    python("-m", "pip", "install", "--no-deps", "--target", "site", wheel, packaged, cwd=tmp_path)
    (metadata,) = (tmp_path / "site").glob("en_comments*/METADATA")
    assert "Requires-Dist: spacy_comments" in metadata.read_text().replace(
        "spacy-comments", "spacy_comments"
    )
    installed = python(
        "-c", LINKS.format("spacy.load('en_comments')"), cwd=tmp_path, site=tmp_path / "site"
    )
    assert installed == python("-c", LINKS.format("spacy_comments.load('en')"), cwd=ROOT) != "[]\n"
