from difflib import SequenceMatcher

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_comments import Comment, Thread, make_doc
from spacy_comments.components.examples import make_example
from spacy_comments.components.quotes import find_quotes

SENTENCES = [
    "The relief agency took four days to bring drinking water to the flooded town.",
    "Its director called the delay an unfortunate paperwork hiccup on Monday.",
    "Residents don't expect the bridge to reopen before the end of next winter.",
]
ARTICLE = " ".join(SENTENCES)


@pytest.fixture(scope="module")
def linker():
    nlp = spacy.blank("en")
    nlp.add_pipe("comment_quotes")
    nlp.add_pipe("comment_linker", config={"threshold": 1.0})
    return nlp


def quoted(nlp, *comments):
    last = nlp(make_doc(nlp, ARTICLE, comments))._.comments[-1]
    assert all(link.quote for link in last._.links)
    return sorted(SENTENCES.index(link.sentence.text) for link in last._.links)


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("> took four days to bring\n\nThat is fast for them.", [0]),
        ("So an “unfortunate paperwork hiccup” is what we call it?", [1]),
        ("So 'an unfortunate paperwork hiccup' is what we call it?", [1]),
        ("RESIDENTS DON’T EXPECT THE BRIDGE TO REOPEN BEFORE THE END. Me neither.", [2]),
        ('"The relief agency took … water to the flooded town" and nobody resigns', [0]),
        ("> water to the flooded town. Its director called the delay\n\nShameless.", [0, 1]),
        (Comment("c", "bridge to reopen before\n\nOptimists.", quoted=[(0, 23)]), [2]),
        ("The relief agency is slow and the bridge is old.", []),
        ('They said "to the" and "we are doing our very best" again.', []),
    ],
)
def test_what_readers_do(linker, comment, expected):
    assert quoted(linker, comment) == expected


def test_a_quote_of_the_parent_is_not_of_the_article(linker):
    reply = Comment(
        "r", "> the agency took four days to bring drinking water, I hear\n\nSays who?", "p"
    )
    assert quoted(linker, reply) == [0]
    parent = Comment("p", "Well the agency took four days to bring drinking water, I hear")
    assert quoted(linker, parent, reply) == []


def test_a_reply_may_quote_what_its_parent_quoted(linker):
    parent = Comment("p", f"> {SENTENCES[1]}\n\nShameless.")
    assert quoted(
        linker, parent, Comment("r", f"> {SENTENCES[1]}\n\nIt is true, though.", "p")
    ) == [1]


def test_quoted_words_are_marked_off(linker):
    doc = linker(
        make_doc(linker, ARTICLE, ["> words from elsewhere\n\nMine.", 'My "own phrase" here'])
    )
    assert [[q.text for q in c._.quotes] for c in doc._.comments] == [["words from elsewhere"], []]


def test_a_quote_does_not_spill_into_a_word_that_the_next_sentence_shares(linker):
    doc = linker(make_doc(linker, ARTICLE, [f"> {SENTENCES[0]}\n\nIts a disgrace."]))
    assert [quote.text for quote in doc._.comments[0]._.quotes] == [SENTENCES[0][:-1]]


def test_endless_repetition_gives_a_bounded_number_of_runs(linker):
    doc = linker(make_doc(linker, "ha " * 20_000, ["ha " * 10_000]))
    assert len(doc._.comments[0]._.links) <= 3


words = st.lists(st.sampled_from(["aa", "bb", "cc", "dd", "ee"]), min_size=1, max_size=16)


@given(st.lists(words, min_size=1, max_size=3), words, st.data())
def test_the_papers_score_equals_the_longest_shared_run(linker, sentences, own, data):
    source = data.draw(st.sampled_from(sentences))
    comment = own + source[data.draw(st.integers(0, 6)) :] + own
    article = "\n\n".join(" ".join(sentence) for sentence in sentences)
    found = find_quotes(make_doc(linker, article, [" ".join(comment)]), "paper")
    scores = {
        at: SequenceMatcher(None, sentence, comment, autojunk=False).find_longest_match().size
        / len(sentence)
        for at, sentence in enumerate(sentences)
        if len(sentence) > 10
    }
    expected = {at: score for at, score in scores.items() if score > 0.5}
    assert dict(zip(found.sentence.tolist(), found.score, strict=True)) == pytest.approx(expected)


def test_scorers(linker):
    comments = [
        Comment(
            "a", f"> {SENTENCES[0]}\n\nSlow.", gold={"quote": SENTENCES[0], "links": [[0, 70]]}
        ),
        Comment("b", "No quote here.", gold={"quote": "missed", "links": [[80, 140]]}),
    ]
    scores = linker.evaluate([make_example(linker, Thread("t", ARTICLE, comments=comments))])
    assert (scores["quotes_p"], scores["quotes_r"]) == pytest.approx((1, 0.5))
    assert (scores["links_hit_at_1"], scores["links_p_at_25"]) == (0.5, 1)
