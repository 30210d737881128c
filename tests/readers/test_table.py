import io
import json
from datetime import datetime

import pandas
import pytest
import xlsxwriter

from spacy_comments.errors import InputError
from spacy_comments.records import Comment, Thread

CLEAN = """article_id,id,parent_id,author,created,votes,text,section
7,1,,Zoë,2024-03-02 09:15:00,1234,"A ""toll"", really; why?
No.",News
8,2,,reader2,2024-03-14 17:40:00,0,List<int> & a<b,
7,3,1,reader3,2024-04-05 08:00:00,-2,<p>It&#39;s fair</p>,
"""
EXPECTED = [
    Thread(
        "7",
        comments=[
            Comment(
                "1",
                'A "toll", really; why?\nNo.',
                None,
                "Zoë",
                "2024-03-02T09:15:00Z",
                1234,
                meta={"section": "News"},
            ),
            Comment("3", "It's fair", "1", "reader3", "2024-04-05T08:00:00Z", -2),
        ],
    ),
    Thread(
        "8", comments=[Comment("2", "List<int> & a<b", None, "reader2", "2024-03-14T17:40:00Z", 0)]
    ),
]


def frame():
    return pandas.read_csv(io.StringIO(CLEAN), parse_dates=["created"])


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number + 1, 1, row)
    return file.getvalue()


ARRAY = frame().to_json(orient="records", date_format="iso")
SAVED = {
    "clean.csv": CLEAN,
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "titled.csv": "Comments\nExported on 3 May, by hand\n\n"
    + CLEAN
    + ",,,,,,,\n\nTotal,,,,,1232,,\n",
    "semicolons.csv": "sep=;\n" + frame().to_csv(sep=";", index=False, decimal=","),
    "tabs.txt": frame().to_csv(sep="\t", index=False, date_format="%d/%m/%Y %H:%M"),
    "american.csv": frame().to_csv(index=False, date_format="%m/%d/%y %I:%M %p", na_rep=""),
    "words.csv": frame().to_csv(index=False, date_format="%a, %d %b %Y %H:%M:%S GMT"),
    "renamed.csv": CLEAN.replace(
        "article_id,id,parent_id,author,created,votes,text",
        "Story ID,COMMENT ID,Reply To,User Name,Date (UTC),Likes,Body",
    ),
    "twice.csv": CLEAN + CLEAN,
    "array.json": ARRAY,
    "wrapped.json": f'{{"total": 3, "comments": {ARRAY}}}',
    "lines.jsonl": frame().to_json(orient="records", lines=True, date_format="iso"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, write, name):
    assert load(write(name, SAVED[name]))[0] == EXPECTED


def test_dataframes(load):
    assert load(frame())[0] == load([frame().set_index("id")])[0] == EXPECTED


def test_a_workbook_with_a_title_a_note_and_a_sheet_of_articles(load, write):
    book = workbook(
        Notes=[["Made in May"]],
        Articles=[["id", "title", "text"], [7, "Toll", "It doubles."]],
        Data=[
            ["Readers' views"],
            [],
            ["article", "id", "date", "comment"],
            [7, 1, datetime(2024, 3, 2, 9, 15), 42],
        ],
    )
    comment = Comment("1", "42", created="2024-03-02T09:15:00Z")
    assert load(write("a.xlsx", book))[0] == [
        Thread("7", "It doubles.", "Toll", comments=[comment])
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["clean.csv", "array.json"])
def test_another_encoding_must_be_named(load, write, encoding, name):
    path = write(name, SAVED[name].replace("\\u00eb", "ë").encode(encoding))
    with pytest.raises(InputError, match=r"wrong encoding: .*--encoding"):
        load(path)
    assert load(path, encoding=encoding)[0] == EXPECTED


def test_an_ambiguous_date_must_be_settled(load, write):
    path = write("a.csv", "text,date\nt,01/02/2024\n")
    with pytest.raises(InputError, match=r'line 2: ambiguous date: "01/02/2024".*--date-order'):
        load(path)
    assert load(path, date_order="dmy")[0][0].comments[0].created == "2024-02-01"
    assert load(path, date_order="mdy")[0][0].comments[0].created == "2024-01-02"


def test_values_that_are_not_understood_are_kept_and_counted(load, write):
    (thread,), counts = load(write("a.csv", "text,date,likes\nt,2 days ago,1.234\n"))
    assert thread.comments[0].meta == {"date": "2 days ago", "likes": "1.234"}
    assert sum(counts.notes.values()) == 2


def test_columns_can_be_named(load, write):
    path = write("a.csv", "Opinion,Who,score\nYes,reader1,0.5\n")
    with pytest.raises(InputError, match=r"--column text=NAME; the columns are 'Opinion', 'Who'"):
        load(path)
    (thread,), _ = load(path, columns={"text": "opinion", "author": "Who", "votes": ""})
    (comment,) = thread.comments
    assert (comment.text, comment.author, comment.meta) == ("Yes", "reader1", {"score": "0.5"})
    with pytest.raises(InputError, match='no table has a column "Whom"'):
        load(path, columns={"text": "Opinion", "author": "Whom"})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("3,too,many", "ragged row"),
        ("3", "ragged row"),
        ('3,"never closed', "invalid CSV: .*cut off"),
        ("1.23457E+17,t", "bad id: .*lost digits"),
        ("1,other", "repeated id"),
    ],
)
def test_a_bad_row_is_named_or_else_skipped(load, write, row, message):
    path = write("a.csv", f'Title\nid,text\n1,"two\nlines"\n2,t\n{row}')
    with pytest.raises(InputError, match=rf"a\.csv, line 6: {message}"):
        load(path)
    assert load(path, skip_bad=True)[1].comments == 2


@pytest.mark.parametrize(
    "cells",
    [
        ("deleted", "no", "TRUE"),
        ("Status", "approved", "Spam"),
        ("approved", "1", "0"),
        ("deleted_at", "NULL", "2024-01-01"),
    ],
)
def test_moderation_columns(load, write, cells):
    (thread,), _ = load(write("a.csv", "id,text,{}\n1,shown,{}\n2,hidden,{}\n".format(*cells)))
    assert [(c.text, c.deleted) for c in thread.comments] == [("shown", False), ("", True)]


def test_a_key_first_met_late_still_counts(load, write):
    rows = [{"id": n, "body": "t"} for n in range(1500)] + [{"id": "x", "body": "t", "spam": True}]
    assert load(write("a.jsonl", rows))[1].deleted_comments == 1


def test_addresses_are_never_carried(load, write):
    path = write("a.csv", "text,E-Mail,author_IP,contact,tip\nt,x,x,a@example.org,5\n")
    assert load(path)[0][0].comments[0].meta == {"tip": "5"}


def test_a_thread_without_an_id_keeps_its_name_as_it_grows_but_shares_it_with_no_other(load, write):
    def ids(rows):
        (thread,), _ = load(write("comments.csv", "text,date\n" + rows))
        return thread.id, {comment.id for comment in thread.comments}

    old = "Same,2024-03-01 10:00\nSame,2024-03-01 10:00\n"
    first, grown, other = ids(old), ids("New,2024-03-02 10:00\n" + old), ids("No,2024-03-01 11:00")
    assert first[0] == grown[0] != other[0]
    assert len(first[1]) == 2
    assert first[1] < grown[1]


@pytest.mark.parametrize(
    ("urls", "count"),
    [("a a#c2 a/ b b b", 2), ("1 2 3 4 5 6", 1)],
    ids=["of articles", "of single comments"],
)
def test_a_url_column_groups_rows_only_if_it_repeats(load, write, urls, count):
    rows = "".join(f"t,https://example.org/{url}\n" for url in urls.split())
    assert len(load(write("a.csv", "text,url\n" + rows))[0]) == count


def test_article_columns_beside_the_comments(load, write):
    rows = "article_id,title,article_text,comment\n1,T,Text.,Yes\n1,T,Text.,No\n2,U,More.,\n"
    threads, _ = load(write("a.csv", rows))
    assert [(t.title, t.text, len(t.comments)) for t in threads] == [
        ("T", "Text.", 2),
        ("U", "More.", 0),
    ]


def test_parents_that_mean_none(load, write):
    def parents(rows):
        (thread,), _ = load(write("a.csv", "post_id,id,parent,text\n" + rows))
        return [comment.parent_id for comment in thread.comments]

    assert parents("9,1,0,t\n9,2,9,t\n9,3,NULL,t\n9,4,1.0,t\n") == [None, None, None, "1"]
    assert parents("9,0,,t\n9,1,0,t\n") == [None, "0"]


def test_one_column_and_unquoted_tabs_keep_their_punctuation(load, write):
    for name, content in [
        ("a.csv", "comment\nYes, it is\n"),
        ("a.tsv", 'id\ttext\n1\t"Yes" it is\n'),
    ]:
        assert load(write(name, content))[0][0].comments[0].text in content.replace(
            "\t", "\n"
        ).split("\n")


def test_nested_json(load, write):
    reply = {"id": 2, "user": {"name": "reader2", "email": "x"}, "body": "No"}
    rows = [
        {"story_id": 5, "id": 1, "user": {"name": "reader1"}, "body": "Yes", "replies": [reply]}
    ]
    comments = [Comment("1", "Yes", author="reader1"), Comment("2", "No", "1", "reader2")]
    assert load(write("a.json", json.dumps(rows)))[0] == [Thread("5", comments=comments)]
