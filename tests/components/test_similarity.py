"""The vectorised measures against the papers' formulas, written out naively."""

import math
from collections import Counter

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_comments import make_doc, weights
from spacy_comments.components.layout import get_layout
from spacy_comments.components.terms import Kind, get_terms
from spacy_comments.training.disco import (
    build_disco,
    co_occurrences,
    mutual_information,
    nearest_by_lin,
)

WORDS = ["flood", "river", "levee", "tax", "water", "town", "the", "of", "Canada", "Boston", "high"]
texts = st.lists(st.sampled_from(WORDS), min_size=6, max_size=12).map(lambda w: " ".join(w) + ".")


@pytest.fixture(scope="module")
def measuring(tmp_path_factory):
    rng, nlp = np.random.default_rng(0), spacy.blank("en")
    table = build_disco(nlp, [" ".join(rng.choice(WORDS, 8)) for _ in range(60)])
    path = tmp_path_factory.mktemp("disco") / "disco.npz"
    path.write_bytes(weights.to_bytes(table))
    nlp.add_pipe("comment_similarity", config={"disco": str(path)})
    return nlp, table


def mentions(doc, span):
    terms = get_terms(doc)
    inside = [at for at in range(len(terms)) if span.start_char <= terms.start[at] < span.end_char]
    return [(terms.text(at), terms.kind[at]) for at in inside]


def disco(table, order, first, second):
    words = weights.unpack_strings(table["words"])
    listed = {
        (word, words[other]): value / 255
        for word, others, values in zip(
            words, table[f"{order}.neighbours"], table[f"{order}.similarity"], strict=True
        )
        for other, value in zip(others, values, strict=True)
    }
    return (
        1
        if first == second
        else max(listed.get((first, second), 0), listed.get((second, first), 0))
    )


def ratio(above, below):
    return above / below if below else 0


@given(st.lists(texts, min_size=1, max_size=3), st.lists(texts, min_size=1, max_size=3))
def test_measures(measuring, sentences, comments):
    nlp, table = measuring
    doc = nlp(make_doc(nlp, "\n\n".join(sentences), comments))
    for comment in doc._.comments:
        assert len(comment._.similarity) == len(get_layout(doc).targets) > 0
        for sentence, found in comment._.similarity:
            sides = mentions(doc, comment), mentions(doc, sentence)
            c, s = (Counter(text for text, _ in side) for side in sides)
            c_names, s_names = (
                {text for text, kind in side if kind == Kind.ENTITY} for side in sides
            )
            pairs = [(a, b) for a in c for b in s if " " not in a + b]
            expected = {
                "cosine": ratio(
                    sum(c[t] * s[t] for t in c), math.hypot(*c.values()) * math.hypot(*s.values())
                ),
                "dice": ratio(2 * len(c.keys() & s.keys()), len(c) + len(s)),
                "jaccard": ratio(len(c.keys() & s.keys()), len(c.keys() | s.keys())),
                "entity_overlap": ratio(len(c_names & s_names), len(c_names | s_names)),
                **{
                    o: ratio(sum(disco(table, o, *pair) for pair in pairs), len(pairs))
                    for o in ("disco1", "disco2")
                },
            }
            assert found == pytest.approx(expected, abs=1e-5)


@given(st.lists(st.lists(st.integers(0, 4), min_size=4, max_size=20), min_size=2, max_size=6))
def test_lins_measure_over_a_window_of_three(sentences):
    counts = Counter(
        (word, (offset, sentence[at + offset]))
        for sentence in sentences
        for at, word in enumerate(sentence)
        for offset in (-3, -2, -1, 1, 2, 3)
        if 0 <= at + offset < len(sentence)
    )
    information = [{} for _ in range(5)]
    for (word, context), count in counts.items():
        of_word = sum(n for (w, _), n in counts.items() if w == word)
        of_context = sum(n for (_, c), n in counts.items() if c == context)
        if count > 1 and count * counts.total() > of_word * of_context:
            information[word][context] = math.log(count * counts.total() / (of_word * of_context))

    numbers = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
    matrix = mutual_information(co_occurrences(np.concatenate(sentences), numbers, 5))
    for word, (others, found) in enumerate(zip(*nearest_by_lin(matrix, 4), strict=True)):
        assert word not in others
        for other, value in zip(others, found, strict=True):
            a, b = information[word], information[other]
            shared = sum(a[context] + b[context] for context in a.keys() & b.keys())
            assert value == pytest.approx(
                ratio(shared, sum(a.values()) + sum(b.values())), abs=1e-4
            )


def test_a_saved_pipeline_keeps_its_table_when_the_file_is_gone(measuring, tmp_path):
    source, table = tmp_path / "table.npz", measuring[1]
    source.write_bytes(weights.to_bytes(table))
    nlp = spacy.blank("en")
    nlp.add_pipe("comment_similarity", config={"disco": str(source)})
    nlp.to_disk(tmp_path / "saved")
    source.unlink()
    loaded = spacy.load(tmp_path / "saved").get_pipe("comment_similarity").weights
    assert np.array_equal(loaded["disco2.similarity"], table["disco2.similarity"])
