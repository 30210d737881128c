import pytest

from spacy_comments.readers.dates import as_date
from spacy_comments.readers.markup import from_html, from_markdown_comment, from_maybe_html
from spacy_comments.readers.values import as_votes


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-14T15:30:00+05:30",
        "2024-03-14 10:00:00 UTC",
        "2024/03/14 10:00",
        "14.03.2024, 10:00",
        "3/14/24 10:00 AM",
        "March 14, 2024 at 6:00 am EDT",
        "Thu Mar 14 2024 11:00:00 GMT+0100 (Central European Standard Time)",
        1710410400,
        "1710410400000",
        45365.416666667,
    ],
)
def test_dates(spelling):
    assert as_date(spelling) == "2024-03-14T10:00:00Z"


@pytest.mark.parametrize(
    "value", ["March 14", "10:00:00", "2024-13-45", "14 March 2024 10:00 XYZ", 3, True, [1]]
)
def test_no_date_is_made_up(value):
    assert as_date(value) is None


@pytest.mark.parametrize(
    ("cell", "votes"),
    [
        ("1,234", 1234),
        ("1 234", 1234),
        ("1.2K", 1200),
        ("−3", -3),
        ("2,0", 2),
        ("0.125", 0.125),
        ("1.234E+03", 1234),
        ("many", None),
    ],
)
def test_votes(cell, votes):
    assert as_votes(cell) == votes


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("One<p>Two<br>Three<br><br>Four", "One\n\nTwo\nThree\n\nFour"),
        ("<p>A wrapped\n  line, <b>bo</b>ld <i>and</i> not</p>", "A wrapped line, bold and not"),
        ("<b>Typed</b>\nlines\n\nstay", "Typed\nlines\n\nstay"),
        ("<ul><li>a</li><li>b</li></ul><script>x()</script><!-- c -->", "a\nb"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ('See <a href="https://example.org/a">this</a>.', "See this (https://example.org/a)."),
        ('<a href="https://example.org/a">example.org/a</a>', "https://example.org/a"),
        ('<a href="https://example.org/u/1">@reader1</a>', "@reader1"),
        ("if a<b and c>d, see ?x=1&copy=2 &amp; stop", "if a<b and c>d, see ?x=1&copy=2 & stop"),
        ("<b>" * 5000 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_html(markup, text):
    assert from_maybe_html(markup)[0] == text


def test_nested_quotations_give_one_range():
    text, quoted = from_html("a<blockquote>b<blockquote>c</blockquote></blockquote>d<blockquote>e")
    assert [text[start:end] for start, end in quoted] == ["b\n\nc", "e"]


def test_markdown_loses_its_marks_and_no_words():
    text = "> *said*\nreply\n\n2019. A <b> year_of_x\n\n[1]: https://example.org"
    assert from_markdown_comment(text) == text.replace("*", "")
