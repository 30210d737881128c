"""An index changed in place answers as a rebuilt one, and in bulk as it does one by one."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_comments.collection.recommend import Index, Profile, RecommendSettings, postings, shelf
from spacy_comments.errors import CommentsError

SCHEMES = ["default", "AA", "CA", "CCA", "ensemble"]


def random_profile(plain, id, rng):
    def words(count):
        return [f"w{int(rng.paretovariate(0.4)) % 300}" for _ in range(count)]

    clusters = [[words(4) for _ in range(3)] for _ in range(rng.randrange(3))]
    published = rng.choice([None, f"2024-05-{rng.randint(10, 28)}"])
    lang = rng.choice(["en"] * 9 + ["it"])
    return plain(id, words(rng.randrange(20)), clusters, published=published, lang=lang)


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.sampled_from(SCHEMES), st.sampled_from([None, "2024-05-15"]))
def test_updates_answer_as_a_rebuild(plain, seed, scheme, since):
    rng, index, held = random.Random(seed), Index(), {}
    wanted = RecommendSettings(scheme, since=since, half_life=rng.choice([None, 5]))
    with pytest.MonkeyPatch.context() as patch:  # so that a small index prunes and has segments
        patch.setattr(postings, "_SEGMENT_SLOTS", 32)
        patch.setattr(shelf, "_POSTINGS_A_CANDIDATE", 4)
        for _ in range(250):
            id = f"a{rng.randrange(70)}"
            if rng.random() < 0.25:
                index.remove(id)
                held.pop(id, None)
            else:
                held[id] = random_profile(plain, id, rng)
                index.put(held[id])
                if rng.random() < 0.5:
                    index.for_article(id, wanted)
        answers = list(index.for_all(wanted))
        assert answers == list(Index(rng.sample(list(held.values()), len(held))).for_all(wanted))
    assert [id for id, _, _ in answers] == sorted(held)
    assert any(items for _, items, _ in answers)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_for_all_gives_the_single_answers(index, scheme):
    wanted = RecommendSettings(scheme)
    for id, items, by_topic in index.for_all(wanted):
        assert items == index.for_article(id, wanted)
        assert by_topic == {t: index.for_topic(id, t, wanted) for t in index.profile(id).topics}


@pytest.mark.parametrize("scheme", ["default", "AA"])
def test_ties_do_not_depend_on_the_order_of_insertion(plain, scheme):
    tied = [plain(f"a{n}", ["levee", f"own{n}"]) for n in range(60)]
    others = [plain(f"b{n}", [f"other{n}"]) for n in range(600)]
    first, second = (
        Index(order + others).for_profile(plain("", ["levee"]), RecommendSettings(scheme))
        for order in (tied, tied[::-1])
    )
    assert len(first) == 5
    assert first == second == sorted(first, key=lambda item: item.id)


def test_a_removed_article_is_gone(index):
    assert "flood-insurance" in [item.id for item in index.for_article("flood-response")]
    index.remove("flood-insurance")
    assert "flood-insurance" not in [item.id for item in index.for_article("flood-response")]
    with pytest.raises(CommentsError, match="no article 'flood-insurance'"):
        index.for_article("flood-insurance")


def test_an_emptied_index_can_be_filled_again(index, profiles):
    before = list(index.for_all())
    for id in profiles:
        index.remove(id)
    assert index.for_profile(profiles["levee-tax"]) == list(index.for_all()) == []
    for profile in profiles.values():
        index.put(profile)
    assert list(index.for_all()) == before


def test_threads_can_share_an_index(index, profiles):
    expected = index.for_article("levee-tax")

    def ask(_):
        index.put(profiles["school-budget"])
        return index.for_article("levee-tax")

    with ThreadPoolExecutor(4) as pool:
        assert all(items == expected for items in pool.map(ask, range(100)))


def test_profiles_survive_storage_and_the_index(index, profiles):
    for id, profile in profiles.items():
        assert Profile.from_bytes(profile.to_bytes()) == index.profile(id) == profile


def test_a_profile_ignores_the_order_of_comments(sample, profile_of, profiles):
    thread = sample["flood-response"]
    assert profile_of(thread, comments=thread.comments[::-1]) == profiles[thread.id]
