"""The report, opened from disk in Chromium."""

import pytest
from playwright.sync_api import expect

from spacy_comments.records import (
    AnalyzedComment,
    AnalyzedThread,
    Link,
    Recommendation,
    Topic,
    WeightedTerm,
)
from spacy_comments.report import page_name, write_report

MARKUP = "</script><!--<img src=x onerror=alert(1)><b>&amp;"
SIRENS, GRANT = "The sirens failed 🚨 twice.", "The grant is $750."
TEXT = f"🌊🌊 Floods came. {SIRENS}\n\n" + "Filler that nobody answers.\n\n" * 40 + GRANT
ACCURACY = "Labels were right in 3 of 4 cases."


def link(sentence, stance, confident=True, own=(0, 1), text=TEXT):
    start = text.index(sentence)
    end = start + len(sentence)
    return Link(start, end, sentence, 0.5, False, *own, stance, stance_confident=confident)


def topic(id, label, size, **fields):
    return Topic(id, label, [label], size, cloud=[WeightedTerm(label, 1, False)], **fields)


def flood():
    quoting = "😡😡 “The sirens failed” is wrong. Mine rang."
    comments = [
        AnalyzedComment(
            "a",
            quoting,
            author="ann",
            votes=1,
            topic=0,
            quotes=[(3, 22)],
            links=[link(SIRENS, "disagree", own=(33, 43))],
        ),
        AnalyzedComment("b", "True, café too.", votes=9, topic=0, links=[link(SIRENS, "agree")]),
        AnalyzedComment("c", "Hmm.", topic=0, links=[link(SIRENS, "disagree", confident=False)]),
        AnalyzedComment("d", "Too little.", "gone", topic=4, links=[link(GRANT, None, None)]),
        AnalyzedComment("e", "No.", "b", reply_stance="disagree", reply_stance_confident=True),
        AnalyzedComment("gone", "", deleted=True),
    ]
    next_read = Recommendation("../quiet", 1, "CA", "Quiet", "https://example.org/q", ["battery"])
    timeline = [("2024-04-15", 2), ("2024-04-16", 0), ("2024-04-17", 1)]
    topics = [
        topic(0, "Sirens", 3, representatives=["b"], timeline=timeline, covered=True),
        topic(4, "Insurance", 1, representatives=["d"], covered=False),
    ]
    topics[0].recommendations = [next_read]
    return AnalyzedThread(
        "flood", TEXT, "Flood", published="2024-04-15", comments=comments, topics=topics
    )


def hostile():
    script = "javascript:alert(1)"
    items = [Recommendation("flood", 1, "AA", MARKUP, script, [MARKUP])]
    links = [link(MARKUP, "disagree", text=MARKUP)]
    comments = [AnalyzedComment("__proto__", MARKUP, None, MARKUP, MARKUP, topic=0, links=links)]
    topics = [topic(0, MARKUP, 1, representatives=["__proto__"], covered=False)]
    topics[0].recommendations = items
    return AnalyzedThread(
        MARKUP,
        MARKUP,
        MARKUP,
        script,
        lang=MARKUP,
        comments=comments,
        topics=topics,
        recommendations=items,
    )


def crowded():
    comments = [
        AnalyzedComment(str(n), f"Comment number {n}.", links=[link(GRANT, "neutral")])
        for n in range(10_000)
    ]
    return AnalyzedThread("crowded", TEXT, "Crowded", comments=comments)


def textless():
    reply = AnalyzedComment("2", "No.", "1", reply_stance="disagree", reply_stance_confident=True)
    return AnalyzedThread("textless", comments=[AnalyzedComment("1", "Yes."), reply])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    threads = [
        flood(),
        hostile(),
        crowded(),
        textless(),
        AnalyzedThread("../quiet", "Hi.", "Quiet", other_language=True),
    ]
    write_report(threads, folder, ACCURACY)
    return folder


@pytest.fixture
def visit(page, report):
    def visit(article=None):
        path = report / "articles" / page_name(article) if article else report / "index.html"
        page.goto(path.as_uri())

    return visit


def listed(page):
    return page.locator(".all .comment > .said")


def test_sentences_are_shaded_at_the_right_characters_after_emoji(page, visit):
    visit("flood")
    assert page.locator(".words").all_text_contents() == [SIRENS, GRANT]
    assert [s.get_attribute("data-shade") for s in page.locator(".sentence").all()] == ["3", "1"]
    expect(page.locator(".badge").first).to_have_accessible_name("3 comments, 1 agree, 1 disagree")
    expect(page.get_by_text(ACCURACY)).to_be_visible()


def test_a_sentence_shows_its_comments_and_back_returns(page, visit):
    visit("flood")
    page.locator(".sentence").first.click()
    expect(listed(page)).to_have_count(3)
    assert page.locator("mark").text_content() == "“The sirens failed”"
    assert page.locator(".comment", has_text="ann").locator(".own").text_content() == "Mine rang."
    expect(page.locator(".comment", has_text="Hmm.").locator(".stance")).to_have_text(
        "○Stance unclear on"
    )
    page.go_back()
    expect(listed(page)).to_have_count(5)


def test_a_comment_shows_its_sentence(page, visit):
    visit("flood")
    grant = page.locator(".sentence", has_text=GRANT)
    expect(grant).not_to_be_in_viewport()
    page.get_by_text("Too little.").click()
    expect(grant).to_be_in_viewport()
    expect(grant).to_have_attribute("aria-current", "true")
    expect(page.locator(".comment.current")).to_contain_text("Reply to a deleted comment")
    expect(page.locator(".comment.current .stance")).to_have_text("Answers")  # none was computed


def test_a_topic_shows_its_comments_course_and_recommendations(page, visit):
    visit("flood")
    expect(page.locator(".topic", has_text="Not in the article")).to_contain_text("Insurance")
    page.locator(".topic", has_text="60%").click()
    expect(page.locator(".chosen .said")).to_have_text("True, café too.")
    expect(listed(page)).to_have_count(3)
    expect(page.locator(".bars i")).to_have_count(3)
    expect(page.locator(".sentence", has_text=GRANT)).to_have_attribute("data-shade", "0")
    expect(page.locator("#view .next")).to_contain_text("battery")
    expect(page.locator("#view .outside")).to_have_attribute("href", "https://example.org/q")
    page.get_by_role("link", name="Quiet").click()
    expect(page.locator("h1")).to_have_text("Quiet")
    expect(page.locator("#view")).to_have_text("No comments yet")
    expect(page.locator("#standfirst")).to_contain_text("another language")


def test_comments_are_searched_filtered_and_ordered(page, visit):
    visit("flood")
    expect(listed(page).first).to_have_text("True, café too.")
    page.get_by_role("radio", name="Disagree").check()
    expect(listed(page)).to_contain_text(["Mine rang."])
    expect(listed(page)).to_have_count(1)
    page.get_by_role("radio", name="All").check()
    page.get_by_role("searchbox").fill("CAFE true")
    expect(listed(page)).to_have_text(["True, café too."])


def test_a_reply_opens_its_parent(page, visit):
    visit("flood")
    page.locator("summary", has_text="Disagrees").click()
    expect(page.locator(".reply .said")).to_have_text("True, café too.")


def test_without_article_text_the_filter_is_on_replies(page, visit):
    visit("textless")
    page.get_by_role("radio", name="Disagree").check()
    expect(listed(page)).to_have_text(["No."])


def test_the_keyboard_reaches_a_sentence_its_comments_and_the_way_back(page, visit):
    visit("flood")
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name=SIRENS)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".sentence").first).to_be_focused()


def test_a_phone_switches_panes_and_keeps_its_place(page, visit):
    page.set_viewport_size({"width": 360, "height": 700})
    visit("flood")
    grant = page.locator(".sentence", has_text=GRANT)
    for _ in range(2):
        grant.click()
        expect(page.get_by_text("Too little.")).to_be_in_viewport()
        page.get_by_role("button", name="Article", exact=True).click()
        expect(grant).to_be_in_viewport()
    for article in (None, "flood", MARKUP, "textless"):
        visit(article)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_ten_thousand_comments_are_drawn_a_page_at_a_time(page, visit):
    visit("crowded")
    expect(listed(page)).to_have_count(30)
    page.get_by_role("button", name="Show more").click()
    expect(listed(page)).to_have_count(60)
    page.get_by_role("searchbox").fill("9999")
    expect(listed(page)).to_have_text(["Comment number 9999."])


def test_markup_stays_text_and_a_script_address_is_no_link(page, visit, report):
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def check():
        assert page.locator("img, [href^='javascript']").count() == 0

    visit()
    check()
    page.locator("#rows .title").get_by_text(MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    assert page.title().startswith(MARKUP)
    check()
    for selector in (".topic", ".sentence"):
        page.locator(selector).click()
        expect(page.locator("#view h2")).to_have_text(MARKUP)
        expect(listed(page)).to_have_text([MARKUP])
        check()
    assert requests
    assert all(url.startswith(report.as_uri()) for url in requests)


def test_the_overview_sorts_searches_and_leads_to_what_stands_out(page, visit):
    visit()
    titles = page.locator("#rows .title")
    expect(page.locator("#totals")).to_contain_text("10,008 comments")
    expect(titles).to_have_text(["Crowded", "Flood", "textless", MARKUP, "Quiet"])
    page.get_by_role("button", name="Comments").click()
    expect(titles.first).to_have_text("Quiet")
    page.get_by_role("button", name="Disputed").click()
    expect(titles.first).to_have_text(MARKUP)
    page.get_by_role("searchbox").fill("insur")
    expect(titles).to_have_text(["Flood"])
    page.locator("#leaders").get_by_role("link", name="Insurance").click()
    expect(page.locator("#view h2")).to_have_text("Insurance")
    page.go_back()
    page.get_by_role("link", name=SIRENS).click()
    expect(page.locator("#view h2")).to_have_text(SIRENS)


def test_an_empty_collection_has_a_front_page(page, tmp_path):
    write_report([], tmp_path, ACCURACY)
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("#totals")).to_contain_text("0 articles")
