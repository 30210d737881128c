import spacy_comments
from spacy_comments.collection.collection import Collection
from spacy_comments.study import choices, export_study, read_answers


def test_a_participant_answers_reloads_and_saves(page, sample_path, tmp_path):
    spacy_comments.analyze(sample_path, out=tmp_path / "site", workers=1, no_report=True)
    with Collection(tmp_path / "site") as collection, collection.index() as index:
        key = export_study(index, collection.thread, tmp_path, questions=3, seed=0)
        picked = key.questions[0].options[1]
        title = collection.thread(picked.article).title
    # Chromium can drop a file's session storage on an instant reload, so the page gets an origin.
    page.route("**/*", lambda route: route.fulfill(path=tmp_path / "study.html"))
    page.goto("http://localhost/study.html")
    page.locator("section").nth(0).get_by_label(title).check()
    page.reload()
    page.locator("section").nth(2).get_by_label("None of them").check()
    assert page.get_by_role("status").inner_text() == "2 of 3 answered"
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").click()
    (answers,) = read_answers(key, [download.value.path()])
    assert answers.choices == {0: 1, 2: -1}
    assert [choice.schemes for choice in choices(key, [answers])] == [picked.schemes]
