"""`recommend` and `study`, on an analysed sample."""

import json
import re
import subprocess
import sys

import pytest
from scipy.stats import chisquare
from typer import Typer
from typer.testing import CliRunner

import spacy_comments
from spacy_comments.cli.recommend import recommend
from spacy_comments.cli.study import study
from spacy_comments.errors import CommentsError
from spacy_comments.study import Comparison, read_key

app = Typer()
app.command()(recommend)
app.add_typer(study)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def listed(*arguments):
    return [json.loads(line) for line in run("recommend", *arguments).stdout.splitlines()]


@pytest.fixture(scope="module")
def site(sample_path, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    spacy_comments.analyze(sample_path, out=out, workers=1, no_report=True)
    return out


@pytest.fixture
def folder(site, tmp_path):
    run("study", "export", site, "--out", tmp_path / "study", "--seed", 1)
    return tmp_path / "study"


def answer(folder, participant, scheme, saved=0, **changes):
    key = read_key(folder)
    choices = {
        number: next(at for at, option in enumerate(question.options) if scheme in option.schemes)
        for number, question in enumerate(key.questions)
    }
    content = {"study": key.study, "participant": participant, "saved": saved, "choices": choices}
    path = folder.parent / f"{participant}-{saved}.json"
    path.write_text(json.dumps(content | changes))
    return path


def test_recommend_gives_the_lists_of_the_analysis(site):
    for line in (site / "threads.jsonl").read_bytes().splitlines():
        thread = json.loads(line)
        assert listed(site, "--article", thread["id"]) == thread["recommendations"]
        for topic in thread["topics"][:1]:
            items = listed(site, "--article", thread["id"], "--topic", topic["id"])
            assert items == topic["recommendations"]


def test_recommend_takes_text_and_filters(site):
    assert listed(site, "--text", "flood insurance")[0]["id"] == "flood-insurance"
    filters = "--scheme", "AA", "--since", "2024-05-20", "--exclude", "school-budget"
    items = listed(site, "--article", "levee-tax", *filters)
    assert [(item["id"], item["scheme"]) for item in items] == [("upstream-farms", "AA")]


@pytest.mark.parametrize(
    "given", [[], ["--article", "a", "--text", "b"], ["--text", "b", "--topic", 0]]
)
def test_recommend_needs_one_question(site, given):
    assert run("recommend", site, *given).exit_code == 2


def test_answering_does_not_import_scikit_learn(site):
    code = (
        "import sys; from pathlib import Path; from spacy_comments.cli.recommend import recommend;"
        "recommend(Path(sys.argv[1]), 'levee-tax', 0, scheme='ensemble');"
        "assert 'sklearn' not in sys.modules"
    )
    assert b'"scheme"' in subprocess.check_output([sys.executable, "-c", code, site])


def test_the_page_is_blind_and_shuffled(folder):
    key, page = read_key(folder), (folder / "study.html").read_text(encoding="utf-8")
    assert not re.search(rf"[ >]({'|'.join(key.schemes)})\b", page)
    assert len({tuple(question.options[0].schemes) for question in key.questions}) > 2
    for question in key.questions:
        assert sorted(s for option in question.options for s in option.schemes) == key.schemes
        assert len({option.article for option in question.options}) == len(question.options) > 1


def test_the_page_keeps_users_markup_as_text(sample, tmp_path):
    markup = "<script>alert(1)</script>"
    for thread in sample.values():
        thread.title += markup
        for comment in thread.comments:
            comment.text = comment.text and f"{comment.text} {markup}"
    spacy_comments.analyze(sample.values(), out=tmp_path / "site", workers=1, no_report=True)
    run("study", "export", tmp_path / "site", "--out", tmp_path)
    page = (tmp_path / "study.html").read_text(encoding="utf-8")
    assert markup not in page and "&lt;script&gt;alert(1)" in page


def test_a_second_export_keeps_the_first_key(site, folder):
    key = read_key(folder)
    with pytest.raises(CommentsError, match="holds a study"):
        run("study", "export", site, "--out", folder)
    assert read_key(folder) == key


def test_answers_become_a_test_and_an_ensemble(site, folder, tmp_path):
    files = [
        answer(folder, "p1", "CCA", 2),
        answer(folder, "p1", "AA", 1),
        answer(folder, "p2", "CCA"),
    ]
    preferences, ensemble = tmp_path / "preferences.jsonl", tmp_path / "mine.npz"
    printed = run("study", "results", folder, *files, "--preferences", preferences).stdout.split()
    questions = read_key(folder).questions
    telling = sum(not any({"AA", "CCA"} <= set(o.schemes) for o in q.options) for q in questions)
    assert f"Participants: 2. Answers: {2 * len(questions)}." in " ".join(printed)
    assert f"CCA to AA {2 * telling} 0 {2 * telling:.2f}" in " ".join(printed)
    run("study", "train", site, "--preferences", preferences, "--out", ensemble)
    items = listed(site, "--article", "flood-response", "--topic", 0, "--ensemble", ensemble)
    assert {item["scheme"] for item in items} == {"CCA"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"study": "other"}, "another study"),
        ({"choices": {0: 9}}, "no option 9 for question 0"),
        ({"choices": []}, "not a file of answers"),
    ],
)
def test_bad_answers_are_refused(folder, changes, message):
    with pytest.raises(CommentsError, match=message):
        run("study", "results", folder, answer(folder, "p1", "CA", **changes))


def test_training_overwrites_nothing_else(site, folder):
    with pytest.raises(CommentsError, match="not an ensemble"):
        run("study", "train", site, "--out", folder / "key.json")
    with pytest.raises(CommentsError, match="at least 10 topics"):
        run("study", "train", site, "--out", folder / "mine.npz")


@pytest.mark.parametrize(("wins", "losses"), [(30, 12), (5, 5), (1, 0)])
def test_the_test_is_half_of_pearsons(wins, losses):
    comparison, expected = Comparison("CA", "AA", wins, losses), chisquare([wins, losses])
    assert comparison.chi_squared == pytest.approx(expected.statistic)
    assert comparison.p_value == pytest.approx(expected.pvalue / 2)
