import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

import spacy_comments
from spacy_comments import Comment, InputError, Thread, make_doc
from spacy_comments.components.examples import make_example
from spacy_comments.components.language import looks_foreign
from spacy_comments.components.stance.pairs import get_pairs, reply_texts
from spacy_comments.components.stance.shallow import shallow_features

CLAIM = "The new bridge will cut the journey into town by twenty minutes for most commuters."
YES = "Exactly, I agree. Well said!"
NO = "No, you are wrong. That is not true at all."
ITALIAN = "Non sono d'accordo, questo è del tutto falso e lo sai anche tu."
GERMAN = "Das ist nicht richtig, und ich glaube auch nicht, dass es so kommt."


def stance_only(lang="en", method="default"):
    nlp = spacy.blank(lang)
    nlp.add_pipe("comment_stance", config={"method": method})
    return nlp


@pytest.fixture(scope="module")
def blank():
    return stance_only()


def reply_doc(nlp, parent, *responses):
    comments = [Comment("parent", parent)]
    comments += [Comment(str(at), text, "parent") for at, text in enumerate(responses)]
    return make_doc(nlp, "", comments)


def replies(nlp, parent, *responses):
    return [comment._ for comment in nlp(reply_doc(nlp, parent, *responses))._.comments[1:]]


def labels(nlp, parent, *responses):
    return [reply.reply_stance for reply in replies(nlp, parent, *responses)]


def test_plain_replies(blank):
    asks = "Does anyone know where I can find a map of it?"
    yes, no, neither = replies(blank, CLAIM, YES, NO, asks)
    assert [r.reply_stance for r in (yes, no, neither)] == ["agree", "disagree", "neutral"]
    assert no.reply_stance_score < neither.reply_stance_score < yes.reply_stance_score
    assert yes.reply_stance_confident and no.reply_stance_confident


def test_italian_has_weights_of_its_own():
    claim = "Il nuovo ponte farà risparmiare venti minuti a chi va in città."
    found = labels(stance_only("it"), claim, "Esatto, hai proprio ragione!", ITALIAN)
    assert found == ["agree", "disagree"]


def test_a_link_and_a_reply_are_judged_alike(blank):
    nlp = spacy_comments.load("en", link_threshold=0)
    text = "No, the bridge will not save commuters any time. That is nonsense."
    [link] = nlp(make_doc(nlp, CLAIM, [text]))._.comments[0]._.links
    [reply] = replies(blank, CLAIM, text)
    assert link.stance == reply.reply_stance == "disagree"
    assert link.stance_probs == pytest.approx(reply.reply_stance_probs, abs=1e-3)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_nothing_to_judge_is_null(method):
    nlp = stance_only(method=method)
    comments = [
        Comment("top", CLAIM),
        Comment("orphan", YES, "absent"),
        Comment("gone", "", deleted=True),
        Comment("to gone", YES, "gone"),
        Comment("blank", " \n", "top"),
        Comment("only quotes", f"> {CLAIM}", "top"),
    ]
    for comment in nlp(make_doc(nlp, "", comments))._.comments:
        assert comment._.reply_stance is None
        assert comment._.reply_stance_score is None
    assert labels(nlp, "", "", "") == [None, None]


def test_a_language_without_weights_gets_only_the_papers_model():
    assert labels(stance_only("de"), GERMAN, "Nein, danke.") == [None]
    assert labels(stance_only("de", "paper"), GERMAN, "Nein, danke.") != [None]


def test_foreign_comments_get_no_english_label(blank):
    russian = "Это совершенно неправильно"
    named = "Yes, Maria della Rosa and Otto von der Linde are right about it."
    found = labels(blank, CLAIM, ITALIAN, GERMAN, russian, named)
    assert found == [None, None, None, "agree"]
    assert not looks_foreign(reply_doc(blank, CLAIM, YES, NO, GERMAN[:13]))


def test_a_short_comment_goes_with_its_foreign_thread(blank):
    assert labels(blank, ITALIAN, "Bravo!", "No.") == [None, None]
    assert looks_foreign(reply_doc(blank, ITALIAN, "Bravo!"))
    assert looks_foreign(reply_doc(stance_only("it"), CLAIM, NO))


@pytest.mark.parametrize("layout", ["> {}\n\n{}", "> {} {}", '"{}" {}'])
def test_a_reply_answers_what_it_quotes_in_its_own_words(blank, layout):
    quote = "This whole plan is wrong and stupid."
    doc = reply_doc(blank, f"I went to the meeting. {quote} We left.", layout.format(quote, YES))
    assert reply_texts(doc)[1:] == ([quote.rstrip(".")], [YES])
    assert blank(doc)._.comments[1]._.reply_stance == "agree"


_WORDS = [*CLAIM.split(), *YES.split(), *NO.split(), "?", "😀", "@ann", "\n", "never", "bad"]
texts = st.lists(st.sampled_from(_WORDS), max_size=25).map(" ".join)


@pytest.mark.parametrize("method", ["default", "paper"])
@given(parent=texts, responses=st.lists(texts, min_size=2, max_size=4))
def test_an_answer_does_not_depend_on_the_rest_of_the_thread(method, parent, responses):
    nlp = PIPELINES[method]
    for text, together in zip(responses, replies(nlp, parent, *responses), strict=True):
        [alone] = replies(nlp, parent, text)
        assert alone.reply_stance_score == pytest.approx(together.reply_stance_score, abs=1e-3)


PIPELINES = {method: stance_only(method=method) for method in ("default", "paper")}


@given(texts, st.one_of(texts, st.text(max_size=30)))
def test_label_score_and_probabilities_agree(blank, parent, text):
    [reply] = replies(blank, parent, text)
    if reply.reply_stance is not None:
        low, high = {"agree": (0.1, 1), "neutral": (-0.33, 0.33), "disagree": (-1, -0.1)}[
            reply.reply_stance
        ]
        assert low <= reply.reply_stance_score <= high
        assert sum(reply.reply_stance_probs.values()) == pytest.approx(1, abs=1e-3)
        assert (
            not reply.reply_stance_confident or reply.reply_stance_probs[reply.reply_stance] > 0.6
        )


def test_the_papers_features_match_a_count_by_hand(blank):
    doc = make_doc(blank, "", ["Well, well; Tom said NO!"])
    features = {
        name: row[0] for name, row in shallow_features(doc, get_pairs(doc).passages).items()
    }
    lengths = [4, 1, 4, 1, 3, 4, 2, 1]
    assert len(features) == 84
    assert features["internal_punctuation_ratio"] == pytest.approx(2 / sum(lengths))
    assert features["uppercase_initial_ratio"] == pytest.approx(2 / 8)
    assert features["word_length_median"] == np.median(lengths)
    assert features["word_length_deviation"] == pytest.approx(np.std(lengths))
    assert features["word_frequency_max"] == 2


def test_saving_keeps_the_weights_that_were_saved(tmp_path):
    nlp = stance_only()
    component = nlp.get_pipe("comment_stance")
    assert labels(nlp, CLAIM, NO) == ["disagree"]
    component.weights = component.weights | {"bias": np.array([0.0, 0.0, 50.0])}
    assert labels(nlp, CLAIM, NO) == ["agree"]
    nlp.to_disk(tmp_path)
    assert labels(spacy.load(tmp_path), CLAIM, NO) == ["agree"]
    assert labels(pickle.loads(pickle.dumps(nlp)), CLAIM, NO) == ["agree"]


def test_stances_survive_a_docbin(blank):
    packed = DocBin(docs=[blank(reply_doc(blank, CLAIM, YES))], store_user_data=True).to_bytes()
    [doc] = DocBin().from_bytes(packed).get_docs(blank.vocab)
    assert [comment._.reply_stance for comment in doc._.comments] == [None, "agree"]


def test_the_scorer_counts_replies_and_links():
    nlp = spacy_comments.load("en", link_threshold=0)
    comments = [
        Comment("a", f"{NO} The bridge saves no time.", gold={"stance": "disagree"}),
        Comment("b", YES, "a", gold={"reply_stance": "agree"}),
        Comment("c", YES, "a", gold={"reply_stance": "neutral"}),
    ]
    scores = nlp.evaluate([make_example(nlp, Thread("t", CLAIM, comments=comments))])
    assert scores["stance_macro_f"] == pytest.approx((1 + 0 + 2 / 3) / 3)
    assert 0.2 < scores["stance_mae"] < 0.5


def test_an_unknown_gold_label_is_named(blank):
    thread = Thread("t", comments=[Comment("a", YES, gold={"reply_stance": "yes"})])
    with pytest.raises(InputError, match="'yes'"):
        blank.evaluate([make_example(blank, thread)])


@pytest.mark.parametrize(
    ("lang", "parent", "yes", "no"),
    [
        (
            "en",
            "The old library must not close!",
            "You're right, I agree.",
            "Sorry, but I disagree",
        ),
        (
            "it",
            "La biblioteca non deve chiudere!",
            "Hai ragione, sono d'accordo.",
            "Non sono d'accordo",
        ),
    ],
)
def test_a_negation_in_the_parent_does_not_flip_an_outright_reply(lang, parent, yes, no):
    nlp = spacy.blank(lang)
    nlp.add_pipe("comment_stance")
    replies = [{"parent_id": "0", "text": text} for text in (yes, no)]
    comments = nlp(make_doc(nlp, "", [parent, *replies]))._.comments
    assert [comment._.reply_stance for comment in comments] == [None, "agree", "disagree"]
