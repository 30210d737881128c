import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_comments.pseudonyms import pseudonym, pseudonymize
from spacy_comments.records import Comment, Thread

KEY = b"key"
AUTHORS = [
    Comment("1", "", author="Reader One", meta={"username": "uno"}),
    Comment("2", "", author="@reader_2"),
    Comment("3", "", author="Bridge"),
]
ONE, TWO = pseudonym("Reader One", KEY), pseudonym("reader_2", KEY)


def changed(comment):
    return pseudonymize(Thread("a", comments=[*AUTHORS, comment]), KEY).comments[-1]


def test_a_pseudonym_depends_on_the_name_and_the_key():
    assert changed(Comment("c", "", author="reader one")).author == ONE
    assert len({ONE, TWO, pseudonym("Reader One", b"other")}) == 3
    assert AUTHORS[0].author == "Reader One"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@Reader One, no. @readerone! @ Reader One", f"@{ONE}, no. @{ONE}! @ {ONE}"),
        ("@uno:disqus yes", f"@{ONE}:disqus yes"),
        ("Ask /u/READER_2 or reader_2.", f"Ask /u/{TWO} or {TWO}."),
        ("@absent.one is right.", f"@{pseudonym('absent.one', KEY)} is right."),
        ("Bridge tolls @ 5 or @9, and/or mp3 at a@b.org", None),
    ],
)
def test_mentions(text, expected):
    assert changed(Comment("c", text)).text == (expected or text)


def test_meta_that_identifies_someone():
    meta = {
        "userID": 77,
        "parentUserDisplayName": "Reader One",
        "to": "reader_2",
        "user": {"town": "X"},
    }
    kept = {"sectionName": "News", "author_is_staff": True, "depth": 2}
    assert changed(Comment("c", "", meta=meta | kept)).meta == kept | {
        "userID": pseudonym("77", KEY),
        "parentUserDisplayName": ONE,
        "to": TWO,
        "user": {"town": pseudonym("X", KEY)},
    }


PARAGRAPH = st.lists(st.sampled_from(["@Reader One", "@x", "word", "é"]), min_size=1).map(" ".join)


@given(st.lists(PARAGRAPH, min_size=1))
def test_quoted_ranges_follow_the_text(paragraphs):
    ranges, start = [], 0
    for paragraph in paragraphs:
        ranges.append((start, start + len(paragraph)))
        start += len(paragraph) + 1
    comment = changed(Comment("c", "\n".join(paragraphs), quoted=ranges))
    assert [comment.text[start:end] for start, end in comment.quoted] == comment.text.split("\n")
    assert "Reader" not in comment.text
