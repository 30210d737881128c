import http.client
import shutil

import pytest
from fastapi import HTTPException

from spacy_comments import CommentsError
from spacy_comments.collection.collection import Collection
from spacy_comments.server import clicks, create_app
from spacy_comments.server.bodies import ClickInput
from spacy_comments.server.guards import MAX_BODY_BYTES

SITE = "https://news.example.org"


def test_every_write_needs_the_token(service):
    paths = service.public.get("/openapi.json").json()["paths"]
    writes = [(method, path) for path in paths for method in paths[path] if method != "get"]
    assert len(writes) == 6
    for method, path in writes:
        path = path.format(article="flood-response", comment="c1", author="reader_18")
        for given in (b"", b"Bearer", b"Bearer wrong", b"Bearer \xe9", service.token.encode()):
            response = service.public.request(method, path, headers={"Authorization": given})
            assert response.status_code == 401


def test_other_hosts_and_origins_are_not_allowed_by_default(service):
    def status(host):
        return service.public.get("/health", headers={"Host": host}).status_code

    assert {status(host) for host in ("localhost:1", "127.0.0.1", "[::1]:80")} == {200}
    assert {status(host) for host in ("example.org", "127.0.0.1.example.org", "[")} == {400}
    headers = service.public.get("/health", headers={"Origin": SITE}).headers
    assert "access-control-allow-origin" not in headers


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused_before_it_ends(service, chunked):
    connection = http.client.HTTPConnection("127.0.0.1", service.site.base_url.port, timeout=60)
    size = MAX_BODY_BYTES + 1
    framing = {"Transfer-Encoding": "chunked"} if chunked else {"Content-Length": size}
    unfinished = b"%x\r\n%s\r\n" % (size, b" " * size) if chunked else b"{"
    headers = {"Authorization": f"Bearer {service.token}", **framing}
    connection.request("PUT", "/articles/large", unfinished, headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_settings_open_an_origin_a_host_and_bounded_clicks(start, analysed_sample, tmp_path):
    options = ["--allow-origin", SITE, "--allow-host", "api.example.org", "--public-clicks"]
    service = start(shutil.copytree(analysed_sample, tmp_path / "c"), *options)
    path = "/articles/flood-response/recommendations"
    response = service.public.get(path, headers={"Origin": SITE, "Host": "API.example.org"})
    assert response.headers["access-control-allow-origin"] == SITE
    other = service.public.get(path, headers={"Origin": "https://example.com"})
    assert "access-control-allow-origin" not in other.headers
    assert service.public.delete("/articles/flood-response").status_code == 401

    def click(target):
        return service.public.post("/clicks", json={"article": "flood-response", "target": target})

    target = response.json()["recommendations"][0]["id"]
    assert [click(target).json()["recorded"] for _ in range(2)] == [True, False]
    assert click("flood-response").status_code == 422  # never recommended to its own readers
    assert click(3).status_code == 422
    assert click("x" * clicks.MAX_CLICK_BYTES).status_code == 413
    assert service.public.post("/clicks", data={"target": target}).status_code == 415
    assert [click(str(n)).status_code for n in range(clicks.CLICKS_PER_ADDRESS)][-1] == 429
    with Collection(service.directory) as collection:
        assert [click.target for click in collection.clicks()] == [target]


def test_many_addresses_share_one_allowance_until_the_window_ends(monkeypatch):
    allowance, click = clicks.ClickAllowance(), ClickInput("a", "b")
    assert all(allowance.admits(str(n), click) for n in range(clicks.CLICKS_IN_ALL))
    with pytest.raises(HTTPException, match="429"):
        allowance.admits("another", click)
    later = clicks.time.monotonic() + clicks.WINDOW_SECONDS
    monkeypatch.setattr(clicks.time, "monotonic", lambda: later)
    assert allowance.admits("0", click)


def test_bad_settings_are_refused_and_touch_nothing(tmp_path):
    token = "t" * 16
    (tmp_path / "threads.jsonl").write_text("someone else's")
    for cause, arguments, options in [
        ("token", (tmp_path, ""), {}),
        ("not an origin", (tmp_path, token), {"origins": [f"{SITE}/"]}),
        ("not a host", (tmp_path, token), {"hosts": [SITE]}),
        ("not a folder", (tmp_path / "typo", token), {}),
        ("overwritten", (tmp_path, token), {}),
    ]:
        with pytest.raises(CommentsError, match=cause):
            create_app(*arguments, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["threads.jsonl"]
