import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_comments.errors import InputError
from spacy_comments.readers import read_rows
from spacy_comments.records import AnalyzedComment, AnalyzedThread, Link, Recommendation, Topic
from spacy_comments.tables import COLUMNS, CsvWriter, rows, write_tables

LINKS = [
    Link(0, 8, "It rose.", 0.7, False, 0, 4, "disagree", -0.5),
    Link(9, 17, "It fell.", 0.2, False, 5, 8),
]
THREAD = AnalyzedThread(
    "a",
    "It rose. It fell.",
    comments=[
        AnalyzedComment("1", "=1+1 No.", votes=-2, topic=4, links=LINKS, meta={"é": 1}),
        AnalyzedComment("2", "Plain", "1"),
        AnalyzedComment("3", "", deleted=True),
    ],
    topics=[
        Topic(
            4,
            "tolls",
            ["toll", "bridge"],
            1,
            ["1"],
            recommendations=[Recommendation("c", 0.4, "CA")],
        )
    ],
    recommendations=[Recommendation("b", 0.3, "AA")],
)


def column(table, name):
    return [row[name] for row in rows([THREAD], table)]


def test_rows():
    assert column("comments", "text") == ["=1+1 No.", "Plain"]
    assert column("comments", "topic_label") == ["tolls", None]
    assert column("comments", "stance") == ["disagree", None]
    assert column("links", "rank") == [1, 2]
    assert column("links", "comment_sentence") == ["=1+1", "No."]
    assert column("topics", "terms") == ["toll, bridge"]
    assert column("recommendations", "recommended_id") == ["b", "c"]
    assert column("recommendations", "topic") == [None, 4]
    with pytest.raises(InputError, match="must be one of comments, links"):
        rows([THREAD], "comment")


def test_files_guard_formulas_but_not_numbers(tmp_path):
    write_tables(iter([THREAD]), tmp_path / "tables")
    written = {}
    for table, columns in COLUMNS.items():
        with (tmp_path / "tables" / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
            written[table] = list(csv.DictReader(file))
        assert tuple(written[table][0]) == columns
    first = written["comments"][0]
    assert (first["text"], first["votes"], first["meta"]) == ("'=1+1 No.", "-2", '{"é":1}')


@given(st.lists(st.text("=+-@' \t\n\",;é＝").map(lambda text: f"{text}x"), min_size=1))
def test_no_cell_starts_a_formula_and_reading_undoes_the_guard(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    with CsvWriter(path, ["pair", "verdict"]) as writer:
        writer.write({"pair": text} for text in texts)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(row[0].lstrip()[0] in "=+-@＝" for row in csv.reader(file))
    read_back = [row["pair"] for _, row in read_rows(path, ["pair", "verdict"])]
    assert [text.lstrip() for text in read_back] == [text.lstrip() for text in texts]


def test_a_sheet_is_read_back_with_its_line_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("My labels\npair;verdict\n\n'-x;yes\n")
    assert list(read_rows(tmp_path / "a.csv")) == [(4, {"pair": "-x", "verdict": "yes"})]
