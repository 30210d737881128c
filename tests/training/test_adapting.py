import csv
import re

import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

from spacy_comments import CommentsError, InputError, make_doc
from spacy_comments.cli import app
from spacy_comments.components.linker.scoring import hits
from spacy_comments.training.adapt import adapt
from spacy_comments.training.figures import measured
from spacy_comments.training.label_sheet import with_labels
from spacy_comments.training.link_lessons import with_quotes_cut
from spacy_comments.training.regression import fit_logistic


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def fill_in(sample_path, tmp_path):
    """Draws a sheet, and fills it in as a spreadsheet with semicolons would save it."""
    path = tmp_path / "sheet.csv"
    run("label", sample_path, "--out", path, "--size", 30)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    def save(**cells):
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows(row | cells for row in rows)
        return path, rows

    return save


def test_a_filled_in_sheet_becomes_gold_and_is_evaluated(fill_in, sample, sample_path):
    path, rows = fill_in(answers="1", stance="Agree ")
    labelled = [
        (t, c) for t in with_labels(list(sample.values()), path) for c in t.comments if c.gold
    ]
    assert [t.text[slice(*c.gold["links"][0])] for t, c in labelled] == [
        row["sentence_1"].lstrip("'") for row in rows
    ]
    assert {comment.gold["stance"] for _, comment in labelled} == {"agree"}
    printed = run(
        "evaluate",
        sample_path,
        "--labels",
        path,
        "--model",
        "paper",
        "--model",
        "default",
        "--no-peers",
    ).stdout
    for row in ("first sentence", "word overlap", "paper", "default"):
        assert re.search(rf"{row} +\d\.\d+ \(\d\.\d+–\d\.\d+\)", printed)
    assert "macro-F1" in printed


@pytest.mark.parametrize(
    "cells",
    [
        {"answers": "words not in the article"},
        {"answers": "1", "stance": "maybe"},
        {"answers": "1", "key": "7"},
    ],
)
def test_a_bad_cell_is_named(fill_in, sample, cells):
    with pytest.raises(InputError, match=r"sheet\.csv, line \d+: "):
        with_labels(list(sample.values()), fill_in(**cells)[0])


def test_a_sheet_is_never_overwritten(fill_in, sample_path):
    with pytest.raises(CommentsError, match="exists"):
        run("label", sample_path, "--out", fill_in()[0])


@pytest.mark.parametrize("model", ["default", "paper"])
def test_training_needs_no_labels_and_gives_a_pipeline(model, sample_path, sample, tmp_path):
    printed = run("train", sample_path, "--out", tmp_path / "site", "--model", model).stdout
    assert re.search(r"before .*\n after ", printed)
    nlp, thread = spacy.load(tmp_path / "site"), sample["flood-response"]
    assert any(c._.links for c in nlp(make_doc(nlp, thread.text, thread.comments))._.comments)


def test_training_learns_a_sites_habit_from_gold(sample, tmp_path):
    for thread in sample.values():
        for comment in thread.comments:
            comment.gold = {"links": [[len(thread.text) - 20, len(thread.text)]]}
    (table,) = adapt(list(sample.values()), "en", "default", tmp_path / "site")
    assert table.rows["after"]["hit@1"].value > table.rows["before"]["hit@1"].value + 0.1


def test_too_little_to_learn_from_is_refused(sample, tmp_path):
    with pytest.raises(InputError, match="needs 3 articles"):
        adapt([sample["levee-tax"]], "en", "default", tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_quote_is_cut_out_and_becomes_the_label(nlp, sample):
    thread = sample["levee-tax"]
    sentence = thread.text[: thread.text.index(". ") + 1]
    thread.comments[0].text = f"> {sentence}\n\nAbout time."
    cut = with_quotes_cut(nlp(make_doc(nlp, thread.text, thread.comments)), thread).comments[0]
    assert re.findall(r"\w+", cut.text) == ["About", "time"]
    assert cut.gold["links"][0][0] == 0


def test_the_disco_command_writes_a_table_that_the_component_reads(sample_path, tmp_path):
    run("disco", sample_path, "--out", tmp_path / "disco.npz")
    nlp = spacy.blank("en")
    nlp.add_pipe("comment_similarity", config={"disco": str(tmp_path / "disco.npz")})
    doc = nlp(
        make_doc(nlp, "The county will repair the bridge and the levee.", ["town school agency"])
    )
    ((_, measures),) = doc._.comments[0]._.similarity
    assert measures["cosine"] == 0 < measures["disco2"]


def test_a_hit_overlaps_by_half_of_the_shorter_and_is_not_far_longer():
    starts, ends = np.array([(100, 200), (150, 250), (151, 251), (120, 130), (0, 600), (0, 601)]).T
    assert hits(starts, ends, [[100, 200]]).tolist() == [True, True, False, True, True, False]


def test_the_interval_of_a_mean_is_the_textbook_one():
    figure = measured(np.mean, np.arange(400) % 2)
    assert (figure.low, figure.value, figure.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.01)


def test_logistic_regression_finds_the_truth_unless_its_prior_is_stiff():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(4000, 2))
    y = rng.random(4000) < 1 / (1 + np.exp(-x @ [2, -1]))
    loose, stiff = (fit_logistic(x, y, np.ones(4000), np.array([0.0, 1]), s) for s in (1, 1e7))
    assert (*loose, *stiff) == pytest.approx((2, -1, 0, 1), abs=0.15)
