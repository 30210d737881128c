"""What a site needs of a list, on the sample collection."""

import pytest
from msgspec.structs import replace

from spacy_comments.collection.recommend import Index, RecommendSettings
from spacy_comments.collection.recommend.duplicates import address
from spacy_comments.errors import CommentsError, InputError
from spacy_comments.records import Comment, Thread

SCHEMES = ["default", "AA", "CA", "CCA", "ensemble"]
SOURCE = "flood-response"


def ids(items):
    return [item.id for item in items]


def test_topics_of_one_article_lead_to_different_articles(index, profiles):
    firsts = {index.for_topic(SOURCE, topic)[0].id for topic in profiles[SOURCE].topics}
    assert firsts >= {"flood-insurance", "bridge-closure", "pet-rescue"}  # the last has no comments


def test_items_carry_title_url_and_the_terms_that_explain_them(index, sample):
    def everything(thread):
        return " ".join([thread.title, thread.text, *(c.text for c in thread.comments)]).lower()

    for id, own, by_topic in index.for_all():
        for item in [item for items in (own, *by_topic.values()) for item in items]:
            target = sample[item.id]
            assert (item.title, item.url) == (target.title, target.url)
            assert item.id != id and item.terms
            assert all(term.lower() in everything(sample[id]) for term in item.terms)
    explained = {item.id: " ".join(item.terms).lower() for item in index.for_article(SOURCE)}
    assert "insurance" in explained["flood-insurance"]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_copy_of_the_source_or_of_another_item(index, sample, profile_of, scheme):
    for id in (SOURCE, "flood-insurance"):
        thread, text = sample[id], sample[id].text
        edits = {
            "retitled": {"title": "From our partners"},
            "edited": {"text": f"Syndicated. {text.replace('Wrenmouth', 'Town')} Subscribe now."},
            "cut": {"text": text[: len(text) * 2 // 3]},
            "moved": {"text": text[:200], "url": f"{thread.url}/?utm_source=feed#top"},
        }
        for name, edit in edits.items():
            index.put(profile_of(thread, **{"id": f"{id}/{name}", "url": None, **edit}))
    wanted = RecommendSettings(scheme, count=20)
    lists = [index.for_profile(index.profile(SOURCE), wanted, topic) for topic in (None, 0, 1, 2)]
    for items in lists:
        originals = [id.split("/")[0] for id in ids(items) if not id.endswith("moved")]
        assert SOURCE not in [id.split("/")[0] for id in ids(items)]
        assert len(set(originals)) == len(originals)
        assert not {"flood-insurance", "flood-insurance/moved"} <= set(ids(items))
    assert any(id.startswith("flood-insurance") for items in lists for id in ids(items))


def test_many_copies_do_not_crowd_out_the_rest(index, profiles):
    for number in range(80):
        index.put(replace(profiles[SOURCE], id=f"copy{number}", url=None))
    items = index.for_article(SOURCE, RecommendSettings("AA"))
    assert len(items) == 5 and set(ids(items)) <= set(profiles)


def test_short_pages_that_share_a_sites_menus_are_not_copies(sample, profile_of):
    menus, story = sample["school-budget"].text[:700], sample["levee-tax"].text
    pages = {
        "brief": ("The levee leaks again.", "Seepage found downtown"),
        "story": (story, "Tax vote nears"),
    }
    index = Index(
        profile_of(Thread(id, f"{menus}\n\n{text}", title, f"https://example.org/{id}"))
        for id, (text, title) in pages.items()
    )
    assert ids(index.for_article("brief")) == ["story"]


def test_articles_without_text_are_not_copies_of_each_other(sample, profile_of):
    index = Index(profile_of(t, text="", title=None, url=None) for t in sample.values())
    assert {"flood-insurance", "bridge-closure"} <= set(ids(index.for_article(SOURCE)))


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("https://www.Example.org/a/", "http://example.org/a?utm_medium=x#comments", True),
        ("https://example.org/?p=1", "https://example.org/?p=2", False),
        ("https://example.org/#/post/1", "https://example.org/#/post/2", False),
    ],
)
def test_addresses(first, second, same):
    assert (address(first) == address(second)) == same


@pytest.mark.parametrize(
    ("since", "until", "expected"),
    [
        ("2024-05-20", None, {"school-budget", "upstream-farms"}),
        (None, "2024-04", {"pet-rescue", "flood-insurance", "bridge-closure"}),
        ("2024-05-06", "2024-05-06", {"levee-tax"}),
        ("2025", None, set()),
    ],
)
def test_date_range(index, profiles, since, until, expected):
    index.put(replace(profiles["levee-tax"], published="2024-05-06T18:30:00Z"))
    index.put(replace(profiles["mold-and-wells"], published=None))
    wanted = RecommendSettings("AA", 10, since, until)
    assert set(ids(index.for_article(SOURCE, wanted))) == expected


def test_language(index, sample, profile_of):
    italian = sample["gemellaggio-alluvione"]
    assert index.for_article(italian.id) == []
    assert italian.id not in ids(index.for_article(SOURCE, RecommendSettings("AA", 20)))
    assert ids(index.for_article(SOURCE, RecommendSettings("AA", lang="it"))) == [italian.id]
    assert index.for_article(SOURCE, RecommendSettings(lang="fr")) == []
    text = "I volontari di Borgo Salvento portano a Wrenmouth i fondi raccolti dopo l'alluvione."
    index.put(profile_of(Thread("seguito", text, lang="it")))
    assert ids(index.for_article(italian.id)) == ["seguito"]


def test_half_life_halves_a_score(index):
    plain, aged = (
        {i.id: i.score for i in index.for_article(SOURCE, RecommendSettings("AA", 10, half_life=h))}
        for h in (None, 7)
    )
    newest, a_week_older = "upstream-farms", "school-budget"
    assert aged[newest] == plain[newest]
    assert aged[a_week_older] == pytest.approx(plain[a_week_older] / 2, rel=1e-3)
    assert next(iter(aged)) == newest != next(iter(plain))


def test_exclude_and_count(index):
    first, second, *_ = ids(index.for_article(SOURCE))
    wanted = RecommendSettings(count=1, exclude=(first, "unknown"))
    assert ids(index.for_article(SOURCE, wanted)) == [second]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("flood insurance", ["flood-insurance"]),
        ("my dog is missing", ["pet-rescue"]),
        ("The football team won the game last year.", []),
        ("Sourdough bread takes rye flour, salt and time.", []),
        ("zxqv", []),
        ("", []),
    ],
)
def test_free_text_gets_a_good_list_or_none(index, profile_of, text, expected):
    assert ids(index.for_profile(profile_of(Thread("", text))))[:1] == expected


@pytest.mark.parametrize("scheme", SCHEMES)
def test_tiny_and_empty_articles(profiles, profile_of, scheme):
    wanted = RecommendSettings(scheme)
    index = Index([profiles[SOURCE]])
    assert all(not own and not any(lists.values()) for _, own, lists in index.for_all(wanted))
    index.put(profiles["flood-insurance"])
    index.put(profile_of(Thread("empty")))
    index.put(profile_of(Thread("emoji", comments=[Comment("c", "🎉"), Comment("d", "")])))
    lists = {id: ids(own) for id, own, _ in index.for_all(wanted)}
    assert lists == {
        SOURCE: ["flood-insurance"],
        "flood-insurance": [SOURCE],
        "empty": [],
        "emoji": [],
    }


def test_an_unknown_topic_names_the_known_ones(index):
    with pytest.raises(CommentsError, match="no topic 99; it has 0, 1"):
        index.for_topic(SOURCE, 99)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scheme": "best"}, "none of default, AA"),
        ({"count": 0}, "count must be"),
        ({"half_life": float("nan")}, "half-life"),
        ({"since": "yesterday"}, "not an ISO 8601 date"),
        ({"since": "2024-06", "until": "2024-05"}, "range is empty"),
        ({"exclude": "a1"}, "several ids"),
        ({"ensemble": "mine.npz"}, "needs the scheme"),
    ],
)
def test_bad_settings_name_their_cause(given, message):
    with pytest.raises(InputError, match=message):
        RecommendSettings(**given)
