import csv
import html
import io
import json
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_comments.errors import InputError
from spacy_comments.readers import ReadOptions, as_thread, read
from spacy_comments.readers.markup import from_html
from spacy_comments.records import Comment, Thread

EXPORTS = sorted(path for path in Path(__file__).with_name("exports").rglob("*.*"))
WORDS = st.lists(st.text("abé😀<>&\"',;|", min_size=1), min_size=1, max_size=4).map(" ".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@given(text=st.text(), texts=st.lists(st.text()), ascii=st.booleans())
def test_our_lines_come_back_exactly(folder, load, text, texts, ascii):
    thread = Thread("a", text, comments=[Comment(str(n), text) for n, text in enumerate(texts)])
    line = json.dumps(msgspec.to_builtins(thread), ensure_ascii=ascii)
    (folder / "a.jsonl").write_text(line, encoding="utf-8")
    assert load(folder / "a.jsonl")[0] == [thread]


@given(
    rows=st.lists(st.tuples(st.sampled_from("xyz"), st.text("é\"',;|\t\n=")), min_size=1),
    delimiter=st.sampled_from(",;\t|"),
)
def test_interleaved_rows_are_grouped_in_order(folder, load, rows, delimiter):
    file, expected = io.StringIO(), {}
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerow(["article_id", "id", "text"])
    for number, (article, text) in enumerate(rows):
        writer.writerow([article, number, f"({text})"])
        expected.setdefault(article, []).append(Comment(str(number), f"({text})"))
    (folder / "a.csv").write_bytes(file.getvalue().encode())
    assert load(folder / "a.csv")[0] == [Thread(id, comments=c) for id, c in expected.items()]


@given(st.lists(st.tuples(st.booleans(), WORDS)))
def test_paragraphs_and_quotations_survive_html(blocks):
    tags = {True: "<blockquote><p>{}</p></blockquote>", False: "<p>{}</p>\n"}
    text, quoted = from_html("".join(tags[quote].format(html.escape(w)) for quote, w in blocks))
    assert text == "\n\n".join(words for _, words in blocks)
    assert [text[start:end] for start, end in quoted] == [words for quote, words in blocks if quote]


@given(st.lists(st.integers(0, 9), max_size=10))
def test_no_cycle_is_left_and_only_cycles_are_cut(parents):
    def loops(start, parent_of):
        node = start
        return any((node := parent_of.get(node)) == start for _ in parents)

    before = {str(number): str(parent) for number, parent in enumerate(parents)}
    comments = [Comment(id, "t", parent) for id, parent in before.items()]
    after = {c.id: c.parent_id for c in as_thread(Thread("a", comments=comments)).comments}
    assert not any(loops(id, after) for id in after)
    assert all(after[id] == before[id] or loops(id, before) for id in before)


def check_read_or_refused(path):
    """Without `skip_bad` nothing but InputError is raised, and with it the result is sound."""
    with suppress(InputError):
        read(path).close()
    with read(path, ReadOptions(skip_bad=True)) as source:
        assert all(as_thread(thread).comments == thread.comments for thread in source)


@given(export=st.sampled_from(EXPORTS), data=st.data())
def test_damaged_bytes_never_crash_a_reader(folder, export, data):
    content = export.read_bytes()
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.sampled_from([0, 1, 20, len(content)]))
    (folder / export.name).write_bytes(
        content[:start] + data.draw(st.binary(max_size=2)) + content[end:]
    )
    check_read_or_refused(folder / export.name)


@given(export=st.sampled_from([path for path in EXPORTS if "json" in path.suffix]), data=st.data())
def test_a_value_of_any_type_never_crashes_a_reader(folder, export, data):
    record, _ = json.JSONDecoder().raw_decode(export.read_text())
    places, stack = [], [record]
    while stack:
        node = stack.pop()
        keys = list(node) if isinstance(node, dict) else range(len(node))
        places += [(node, key) for key in keys]
        stack += [node[key] for key in keys if isinstance(node[key], dict | list)]
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = data.draw(JSON)
    (folder / export.name).write_text(json.dumps(record))
    check_read_or_refused(folder / export.name)
