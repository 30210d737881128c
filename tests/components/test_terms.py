import spacy
from spacy.tokens import Span

import spacy_comments
from spacy_comments import make_doc


def terms_of(nlp, comment):
    return nlp(make_doc(nlp, "", [comment]))._.comments[0]._.terms


def test_english_entities_nouns_adjectives_and_phrases(nlp):
    found = terms_of(nlp, "I think the United States needs higher carbon taxes, and Obama agrees.")
    assert {"united states", "obama", "high", "carbon", "tax", "carbon tax"} <= set(found)
    assert not {"think", "the", "agree"} & set(found)


def test_names_are_found_however_they_are_typed(nlp):
    for text in (
        "i think obama should visit canada soon",
        "I THINK OBAMA SHOULD VISIT CANADA SOON",
    ):
        assert [entity.text.lower() for entity in nlp(text).ents] == ["obama", "canada"]


def test_a_comments_tags_do_not_depend_on_its_neighbours(nlp, sample):
    comments = sample["flood-response"].comments
    tags = [
        {
            c._.comment_id: [(t.pos_, t.ent_iob_) for t in c]
            for c in nlp(make_doc(nlp, "", order))._.comments
        }
        for order in (comments, comments[::-1])
    ]
    assert tags[0] == tags[1]


def test_italian_has_lemmas_and_entities():
    nlp = spacy_comments.load("it")
    doc = nlp(
        make_doc(nlp, "", ["Gli argini dei fiumi sono vecchi, lo dice anche Giorgia Meloni."])
    )
    assert {"argine", "fiume", "vecchio", "giorgia meloni"} <= set(doc._.comments[0]._.terms)
    assert [entity.text for entity in doc.ents] == ["Giorgia Meloni"]


def test_any_language_gets_terms_from_stop_words_and_capitals():
    nlp = spacy.blank("es")
    nlp.add_pipe("comment_terms")
    found = terms_of(nlp, "Creo que la subida de impuestos en Buenos Aires es injusta.")
    assert {"subida de impuestos", "injusta"} <= set(found)
    assert "que" not in found


def test_upstream_annotations_are_used():
    nlp = spacy.blank("en")
    nlp.add_pipe("comment_terms")
    doc = make_doc(nlp, "", ["geese chase big bird today"])
    for token, pos, lemma in zip(
        doc[1:],
        ["NOUN", "VERB", "X", "X", "X"],
        ["GOOSE", "chase", "big", "bird", "today"],
        strict=True,
    ):
        token.pos_, token.lemma_ = pos, lemma
    doc.set_ents([Span(doc, 3, 5, "PERSON"), Span(doc, 5, 6, "DATE")])
    found = nlp(doc)._.comments[0]._.terms
    assert {"goose", "big bird"} <= set(found)
    assert not {"chase", "today"} & set(found)
