"""Training the ensemble and the blend, and measuring them."""

import random

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from spacy_comments import weights
from spacy_comments.collection.recommend import PAPER_SCHEMES, Index, Preference, RecommendSettings
from spacy_comments.collection.recommend.blend import SIGNALS
from spacy_comments.collection.recommend.ensemble import FEATURES, pick_scheme, scheme_scores
from spacy_comments.errors import InputError
from spacy_comments.training.ensemble import examples, fit_ensemble, posted_links, read_preferences
from spacy_comments.training.recommendation_evaluation import PEER, evaluate_recommendations
from spacy_comments.training.recommender import fit_choice_model, train_recommender
from spacy_comments.training.recommender_corpus import Citation, CitedCollection, analyze_cited


def three_groups(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(3, size=150)
    features = rng.normal(size=(150, len(FEATURES))) + 4 * np.eye(len(FEATURES))[labels]
    return features * np.arange(1, len(FEATURES) + 1), labels


@pytest.mark.parametrize("learner", ["gp", "svm", "nb"])
def test_each_learner_picks_the_preferred_scheme_on_new_topics(learner):
    features, labels = three_groups(0)
    ensemble = fit_ensemble(features, np.eye(3)[labels], learner)
    features, labels = three_groups(1)
    picked = [PAPER_SCHEMES.index(pick_scheme(ensemble, row)) for row in features]
    assert np.mean(picked == labels) > 0.9


def test_stored_arrays_score_as_scikit_learn_does():
    features, labels = three_groups(0)
    scaled = features / features.std(axis=0)
    svm, bayes = (fit_ensemble(features, np.eye(3)[labels], name) for name in ("svm", "nb"))
    expected = OneVsRestClassifier(SVC(gamma=1 / len(FEATURES))).fit(scaled, labels)
    ours = np.array([scheme_scores(svm, row) for row in features])
    assert ours == pytest.approx(expected.decision_function(scaled), abs=1e-2)
    joint = GaussianNB(var_smoothing=1e-2).fit(scaled, labels).predict_joint_log_proba(scaled)
    ours = np.array([scheme_scores(bayes, row) for row in features])
    assert ours - ours[:, :1] == pytest.approx(joint - joint[:, :1], abs=1e-2)


@pytest.mark.parametrize("learner", ["gp", "svm", "nb"])
def test_an_index_follows_a_users_ensemble(index, profiles, tmp_path, learner):
    chosen = [Preference(id, t, schemes=["CCA"]) for id, p in profiles.items() for t in p.topics]
    weights.save(fit_ensemble(*examples(index, chosen), learner), "mine", tmp_path)
    mine = RecommendSettings("ensemble", ensemble=str(tmp_path / "mine.npz"))
    assert list(index.for_all(mine)) == list(index.for_all(RecommendSettings("CCA")))


def test_a_click_credits_the_schemes_that_list_it(plain):
    index = Index(
        [
            plain("source", ["tornado"], [[["fema"], ["fema"]]]),
            plain("by-article", ["tornado", "storm"]),
            plain("by-topic", ["fema"], [[["fema"]]]),
        ]
    )
    clicks = ["by-article", "by-topic", "by-topic", "by-topic", "unlisted"]
    stale = [Preference("gone", 0, "by-topic"), Preference("source", 7, "by-topic")]
    features, shares = examples(index, [Preference("source", 0, id) for id in clicks] + stale)
    assert shares.tolist() == [[0.25, 0.75, 0.75]]
    with pytest.raises(InputError, match=r"at least 10 topics.*there are 1"):
        fit_ensemble(features, shares)


def test_links_in_comments_become_preferences(index):
    links = {(link.article, link.clicked) for link in posted_links(index)}
    assert links == {
        ("flood-response", "flood-insurance"),
        ("levee-tax", "upstream-farms"),
        ("school-budget", "levee-tax"),
        ("gemellaggio-alluvione", "levee-tax"),
    }


@pytest.mark.parametrize("line", ['{"article": "a"}', '{"article": "a", "schemes": ["X"]}', "{"])
def test_a_bad_preference_names_its_line(tmp_path, line):
    path = tmp_path / "clicks.jsonl"
    path.write_text(f'{{"article": "a", "topic": 0, "clicked": "b"}}\n\n{line}\n')
    with pytest.raises(InputError, match=r"clicks\.jsonl, line 3"):
        read_preferences(path)


@pytest.mark.parametrize("content", [None, b"", b"text", weights.to_bytes({"other": np.ones(2)})])
def test_a_file_that_is_no_ensemble_is_refused(index, tmp_path, content):
    path = tmp_path / "mine.npz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"mine\.npz"):
        index.for_article("levee-tax", RecommendSettings("ensemble", ensemble=str(path)))


def test_the_choice_model_recovers_its_coefficients():
    rng, truth = np.random.default_rng(0), np.array([2, -1, 0])
    contests = []
    for _ in range(1000):
        signals = rng.normal(size=(rng.integers(3, 9), 3))
        utility = signals @ truth + rng.gumbel(size=len(signals))
        contests.append((signals, utility == utility.max()))
    assert fit_choice_model(contests) == pytest.approx(truth, abs=0.2)


def test_a_citation_is_also_kept_without_its_comment(nlp, sample):
    thread = sample["levee-tax"]
    citing = replace(thread.comments[0], text="Read about zeppelins.", gold={"cites": ["other"]})
    thread = replace(thread, comments=[citing, *thread.comments[1:]])
    (citation,) = analyze_cited(nlp, [thread]).citations
    assert "zeppelins" in citation.source.spellings
    assert "zeppelins" not in citation.source_without.spellings
    assert citation.source.topics == citation.source_without.topics


def test_training_and_evaluation_credit_what_only_the_topic_says(plain, tmp_path):
    """Each article's first topic is about the next article, and its text is like five others."""
    rng, profiles, texts = random.Random(0), [], {}
    for n in range(60):
        words = [f"subject{n}", f"subject{n}", f"section{n % 10}", f"own{rng.random()}"]
        clusters = [[[f"subject{(n + 1) % 60}"]] * 3, [[f"subject{(n + 22) % 60}"]] * 3]
        profiles.append(plain(str(n), words, clusters))
        texts[str(n)] = " ".join(words)
    citations = [Citation("c0", 0, [str((n + 1) % 60)], p, p) for n, p in enumerate(profiles)]
    collection = CitedCollection(Index(profiles), citations, texts)

    def is_judged(id):
        return int(id) < 20

    train_recommender(collection, tmp_path, is_judged)
    exponents = weights.from_bytes((tmp_path / "recommend.npz").read_bytes())["exponents"]
    assert exponents[SIGNALS.index("topic")] > exponents[SIGNALS.index("article")]
    results = evaluate_recommendations(collection, is_judged)
    assert results["default"].hits.tolist() == results["CA"].hits.tolist() == [True] * 20
    assert not results["AA"].hits.any() and not results[PEER].hits.any()
    assert (results["AA"].topic_overlap, results["CA"].topic_overlap) == (1, 0)
