import json
import re
import weakref

import lxml.html
from hypothesis import given
from hypothesis import strategies as st

from spacy_comments.records import AnalyzedComment, AnalyzedThread, Link
from spacy_comments.report import page_name, write_report

MARKUP = st.lists(
    st.sampled_from(["</script>", "<!--", "<script>", '"', "\\", "{{ 1 }}", "😀", "\0"])
)


def data_of(path):
    scripts = lxml.html.fromstring(path.read_bytes()).xpath("//script[not(@src)]")
    [data] = scripts
    return json.loads(data.text)


@given(MARKUP.map("".join))
def test_any_text_comes_back_from_the_page_unchanged(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("report")
    thread = AnalyzedThread("a", text, f"t{text}", comments=[AnalyzedComment("c", text)])
    write_report([thread], folder, text)
    data = data_of(folder / "articles" / page_name("a"))["thread"]
    assert data["text"] == data["comments"][0]["text"] == text
    assert data_of(folder / "index.html")[0]["title"] == f"t{text}"


@given(st.text(max_size=30))
def test_page_names_are_safe_and_distinct_on_any_file_system(id):
    ids = {id, id.swapcase(), f"../{id}", f"{id}.", "x" * 1000 + id, "CON"}
    names = {page_name(each) for each in ids}
    assert len(names) == len(ids)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{16,60}\.html", name) for name in names)


def test_page_names_are_stable():
    assert page_name("news/Flood 1") == "news-flood-1-78a94c8c6d0f8b29.html"


def test_meta_stays_out(tmp_path):
    meta = {"email": "private@example.org"}
    thread = AnalyzedThread("a", meta=meta, comments=[AnalyzedComment("c", "Public", meta=meta)])
    write_report([thread], tmp_path, "")
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*.html"))
    assert b"Public" in written
    assert b"private@" not in written


def test_the_overview_counts_only_live_comments_and_confident_stances(tmp_path):
    def comment(id, start, stance, confident):
        link = Link(start, start + 2, "Hi", 0.5, False, 0, 1, stance, stance_confident=confident)
        return AnalyzedComment(id, "x", links=[link])

    comments = [
        comment("1", 0, "agree", True),
        comment("2", 0, "disagree", False),
        comment("3", 0, "disagree", False),
        comment("4", 3, "disagree", True),
        AnalyzedComment("5", "", deleted=True),
    ]
    write_report([AnalyzedThread("a", "Hi Hi", comments=comments)], tmp_path, "")
    [row] = data_of(tmp_path / "index.html")
    assert (row["comments"], row["agree"], row["disagree"]) == (4, 1, 1)
    assert row["disputed"] == [3, "Hi", 1]


def test_threads_are_not_held(tmp_path):
    class Watched(AnalyzedThread, weakref=True):
        pass

    references = []

    def threads():
        for number in range(20):
            assert sum(reference() is not None for reference in references) <= 1
            thread = Watched(str(number))
            references.append(weakref.ref(thread))
            yield thread

    write_report(threads(), tmp_path, "")
    assert len(data_of(tmp_path / "index.html")) == 20
