"""The widget, on a page of another origin than the service's. It needs the `serve` extra too."""

import socket
import threading
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import uvicorn
from playwright.sync_api import expect

import spacy_comments
from spacy_comments.collection.collection import Collection
from spacy_comments.readers import read
from spacy_comments.server import create_app

ARTICLE = "2024/flood?#%"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(tmp_path_factory, sample_path):
    pages, directory = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("collection")
    files = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=pages)
    )
    origin = f"http://127.0.0.1:{files.server_port}"
    with read(sample_path) as source:
        threads = list(source)
    for number, thread in enumerate(threads):
        thread.id = ARTICLE if thread.id == "flood-response" else thread.id
        thread.url = f"{origin}/?{thread.id}" if number % 2 else f"javascript:alert({number})"
        thread.title = f"{MARKUP} {thread.title}"
    analysed = spacy_comments.analyze(threads, directory, no_report=True)
    topics = next(thread.topics for thread in analysed if thread.id == ARTICLE)

    listener = socket.create_server(("127.0.0.1", 0))
    service = f"http://127.0.0.1:{listener.getsockname()[1]}"
    for name, article in {"flood": ARTICLE, "quiet": "pet-rescue"}.items():
        (pages / f"{name}.html").write_text(
            f'<meta http-equiv="Content-Security-Policy" content="default-src {service} data:">'
            '<link rel="icon" href="data:,"><h1>News</h1>'
            f'<script src="{service}/widget.js" data-article="{escape(article)}" async></script>'
        )
    (pages / "favicon.ico").touch()
    app = create_app(directory, "t" * 16, origins=[origin], public_clicks=True)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    running = [
        threading.Thread(target=job)
        for job in (files.serve_forever, partial(server.run, [listener]))
    ]
    for thread in running:
        thread.start()
    yield SimpleNamespace(origin=origin, directory=directory, topics=topics)
    server.should_exit = True
    files.shutdown()
    files.server_close()
    for thread in running:
        thread.join()


def test_one_tag_shows_topics_with_safe_links_and_records_a_click(site, page):
    page.goto(f"{site.origin}/flood.html", timeout=120_000)
    topics = sorted(site.topics, key=lambda topic: -topic.size)
    expect(page.locator("summary b")).to_have_text([topic.label for topic in topics])
    expect(page.locator("summary").first).to_have_css("display", "flex")
    items = [(topic, item) for topic in topics for item in topic.recommendations]
    safe = [(topic, item) for topic, item in items if item.url.startswith("http")]
    assert 0 < len(safe) < len(items)
    assert page.locator("a").all_text_contents() == [item.title for _, item in safe]
    assert page.locator("img, [href^='javascript']").count() == 0

    topic, item = safe[-1]
    if topic is not topics[0]:
        page.locator("summary").nth(topics.index(topic)).click()
    page.locator("a").last.click()
    expect(page).to_have_url(item.url)
    with Collection(site.directory) as collection:
        for _ in range(200):
            if not collection.clicks():
                page.wait_for_timeout(100)
        assert [(c.article, c.topic, c.target) for c in collection.clicks()] == [
            (ARTICLE, topic.id, item.id)
        ]


def test_an_article_without_topics_leaves_the_page_as_it_was(site, page):
    with page.expect_response("**/topics", timeout=120_000) as response:
        page.goto(f"{site.origin}/quiet.html", wait_until="networkidle", timeout=120_000)
    assert response.value.json()["topics"] == []
    assert page.locator("section").count() == 0
