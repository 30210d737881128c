from msgspec.structs import replace

from spacy_comments.collection.annotate import annotate
from spacy_comments.collection.topics import TopicSettings, organize
from spacy_comments.collection.topics.activity import add_activity
from spacy_comments.records import AnalyzedComment, Comment, Link, Topic


def test_a_label_is_the_readers_phrase_in_their_casing(writer):
    comments = writer.comments(aid=30, tax=20)
    for comment in comments:
        opening = "People think the FEMA response" if "aid" in comment.id else "People think it"
        comment.text = f"{opening} is a thing. {comment.text}"
    aid, tax = writer.organized(comments).topics
    assert aid.label.startswith("FEMA response")
    assert "Congress" in tax.label
    assert not {"people", "thing", "think"} & {term.lower() for term in aid.terms + tax.terms}
    assert (tax.cloud[0].text, tax.cloud[0].weight, tax.cloud[0].entity) == ("Congress", 1, True)


def test_the_whole_threads_subject_labels_no_topic(writer):
    comments = writer.comments(aid=30, tax=20)
    for comment in comments:
        comment.text += " That is Canada."
    assert not any("Canada" in topic.label for topic in writer.organized(comments).topics)


def test_commenters_names_are_no_terms(writer):
    comments = writer.comments(aid=30, tax=20)
    comments[0].author = "Quillfeather"
    for comment in comments[1:30]:
        comment.text += " Ask Quillfeather."
    for comment in comments[31:]:
        comment.text, comment.parent_id = f"Marrowby, no. {comment.text}", comments[30].id
    terms = " ".join(term for topic in writer.organized(comments).topics for term in topic.terms)
    assert "FEMA" in terms
    assert "Quillfeather" not in terms
    assert "Marrowby" not in terms


def test_siblings_share_no_term_and_every_term_was_written(nlp, sample):
    for thread in sample.values():
        analyzed, features = annotate(nlp, thread)
        organize(analyzed, features, TopicSettings())
        terms = [term for topic in analyzed.topics for term in topic.terms]
        assert len(set(terms)) == len(terms)
        for topic in analyzed.topics:
            texts = [" ".join(c.text.split()) for c in analyzed.comments if c.topic == topic.id]
            for term in topic.terms + topic.label.split(" & "):
                assert any(term in text for text in texts)
            weights = [term.weight for term in topic.cloud]
            assert weights == sorted(weights, reverse=True)


def test_representatives_vary_and_their_number_is_a_setting(writer):
    central = "FEMA response, shelter, rescue, emergency relief, crews, supplies, victims, trailers"
    twins = [Comment(f"twin-{n}", central + "!" * n) for n in range(3)]
    (topic,) = writer.organized(
        writer.comments(aid=30) + twins, max_topics=1, representatives=4
    ).topics
    assert len(topic.representatives) == 4
    assert sum(shown.startswith("twin") for shown in topic.representatives) == 1


def test_marks_the_topic_that_the_article_does_not_cover(writer):
    comments = writer.comments(aid=30, food=20)
    article = (
        "The FEMA response took four days. Rescue crews and volunteers opened an emergency shelter "
        "for the victims. Relief supplies and trailers came after the evacuation."
    )
    assert [topic.covered for topic in writer.organized(comments, article).topics] == [True, False]
    assert [topic.covered for topic in writer.organized(comments).topics] == [None, None]


def activity(*groups):
    topics = [Topic(number, "", [], len(group), []) for number, group in enumerate(groups)]
    add_activity(topics, [replace(c, topic=at) for at, group in enumerate(groups) for c in group])
    return topics


def linked(start, stance, confident):
    link = Link(start, start + 5, f"at {start}", 0.5, False, 0, 1, stance, 0, None, confident)
    return AnalyzedComment("c", "text", links=[link])


def test_only_confident_stances_are_sides():
    sided, silent = activity(
        [
            linked(10, "agree", True),
            linked(10, "disagree", False),
            linked(0, "disagree", None),
            linked(10, "disagree", True),
            AnalyzedComment("c", "no link"),
        ],
        [linked(0, None, None)],
    )
    assert (sided.agree, sided.disagree) == (0.25, 0.5)
    assert [(s.text, s.comments) for s in sided.sentences] == [("at 10", 3), ("at 0", 1)]
    assert (silent.agree, silent.disagree, silent.timeline) == (None, None, [])


def dated(*times):
    return [AnalyzedComment("c", "text", created=time) for time in times]


def test_timelines_share_their_periods_whatever_the_spelling():
    one, other = activity(
        dated("2016-02-02T10:15:00Z", "2016-02-02T11:45:00+01:00", "2016", None),
        dated("2016-02-02 12:05"),
    )
    hours = [f"2016-02-02T{hour}:00:00Z" for hour in (10, 11, 12)]
    assert one.timeline == list(zip(hours, [2, 0, 0], strict=True))
    assert other.timeline == list(zip(hours, [0, 0, 1], strict=True))


def test_a_long_discussion_has_longer_periods():
    (months,) = activity(dated("2016-01-31", "2016-04-30"))
    assert months.timeline[::3] == [("2016-01-01", 1), ("2016-04-01", 1)]
    (ages,) = activity(dated("0001-01-01T00:00:00+01:00", "9999-12-31"))
    assert sum(count for _, count in ages.timeline) == 2
    assert len(ages.timeline) <= 101
