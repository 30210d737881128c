import json
import re
from urllib.parse import quote

import pytest

import spacy_comments
from spacy_comments.collection.collection import Collection

FLOOD = "/articles/flood-response"
SENTENCE = "The ferry to the island will stop running in November."


def put(service, id, comments=(), **fields):
    path = f"/articles/{quote(id, safe='')}"
    body = {"text": f"🌊 Winter is near. {SENTENCE}", "comments": list(comments), **fields}
    assert service.site.put(path, json=body).json() == {"id": id, "received": len(comments)}
    return path


def texts(service, path):
    page = service.public.get(f"{path}/comments").json()
    return {comment["id"]: comment["text"] for comment in page["comments"]}


def test_reads_agree_with_the_command(service, analysed_sample):
    lines = map(json.loads, (analysed_sample / "threads.jsonl").read_bytes().splitlines())
    thread = next(line for line in lines if line["id"] == "flood-response")
    assert service.public.get(FLOOD).json()["text"] == thread["text"]
    topics = service.public.get(f"{FLOOD}/topics").json()["topics"]
    assert [topic["label"] for topic in topics] == [topic["label"] for topic in thread["topics"]]
    assert any(topic["recommendations"] for topic in topics)

    comments, offset = [], 0
    while offset is not None:
        page = service.public.get(f"{FLOOD}/comments?limit=17&offset={offset}").json()
        comments, offset = comments + page["comments"], page["next_offset"]
    assert [(c["id"], c["links"]) for c in comments] == [
        (c["id"], c["links"]) for c in thread["comments"]
    ]
    for topic in topics:
        page = service.public.get(f"{FLOOD}/comments?topic={topic['id']}").json()
        assert page["total"] == topic["size"]
        listed = service.public.get(f"{FLOOD}/recommendations?topic={topic['id']}&count=1").json()
        assert listed["recommendations"] == topic["recommendations"][:1]
    future = service.public.get(f"{FLOOD}/recommendations?since=2100-01-01").json()
    assert future == {"recommendations": []}


@pytest.mark.parametrize("id", ["https://example.org/a/comments?b=%2F#c", "../é 🌊"])
def test_an_article_with_any_id_takes_a_batch_twice(service, id):
    path = put(service, id, meta={"desk": "private"})
    comment = {"id": "a/b", "text": f'"{SENTENCE}" A disgrace.', "meta": {"ip": "private"}}
    for _ in range(2):
        assert service.site.post(f"{path}/comments", json={"comments": [comment]}).is_success
        assert texts(service, path) == {"a/b": comment["text"]}
    sentence = service.public.get(f"{path}/links").json()["sentences"][-1]
    article = service.public.get(path).json()["text"]
    assert (article[sentence["start"] : sentence["end"]], sentence["comments"]) == (
        SENTENCE,
        ["a/b"],
    )
    assert service.public.get(f"{path}/comments?sentence={sentence['start']}").json()["total"] == 1
    for part in ("", "/topics", "/links", "/comments", "/recommendations"):
        assert "private" not in service.public.get(path + part).raise_for_status().text
    assert service.site.delete(f"{path}/comments/a%2Fb").json() == {"deleted": 1}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"comments": [{"id": "2", "text": "ok"}, {"id": "3"}]}', '"text"'),
        (b'{"comments": [{"text": "no id"}]}', '"id"'),
        (b'{"comments": [{"id": "2", "text": "%s"}]}' % (b"x" * 100_001), "too long"),
        (b'{"comments": 3}', "list"),
        (b'{"comment": []}', '"comments"'),
        (b'{"comments": [', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'"\xff"', "not valid JSON"),
        (b"[]", "object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_batch_is_refused_whole(service, body, cause):
    path = put(service, "strict", [{"id": "1", "text": "First"}])
    response = service.site.post(f"{path}/comments", content=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert texts(service, path) == {"1": "First"}


def test_bad_requests_name_their_cause(service):
    for response, status, cause in [
        (service.public.get("/articles/absent/topics"), 404, "absent"),
        (service.public.get("/articles/absent/comments"), 404, "absent"),
        (service.public.get(f"{FLOOD}/recommendations?topic=99"), 404, "99"),
        (service.public.get(f"{FLOOD}/recommendations?since=soon"), 422, "soon"),
        (service.public.get(f"{FLOOD}/comments?limit=100000"), 422, "limit"),
        (service.site.post("/articles/absent/comments", json={"comments": []}), 404, "absent"),
        (service.site.put("/articles/absent", json={"id": "other"}), 422, "path"),
        (service.site.put("/articles/absent", json={"lang": "qq"}), 422, "qq"),
    ]:
        assert (response.status_code, cause in response.json()["detail"]) == (status, True)


DELETES = {
    "comment": lambda site, path: site.delete(f"{path}/comments/secret"),
    "author": lambda site, path: site.delete("/authors/the%2Fquillon/comments"),
    "article": lambda site, path: site.delete(path),
    "flag": lambda site, path: site.post(
        f"{path}/comments", json={"comments": [{"id": "secret", "deleted": True}]}
    ),
    "replace": lambda site, path: site.put(f"{path}?replace=true", json={"text": "Other."}),
}


@pytest.mark.parametrize("kind", DELETES)
def test_an_acknowledged_delete_is_gone_from_every_file(service, kind):
    secret = {"id": "secret", "text": "Zorblatt Ferries hid it. Zorblatt!", "author": "the/quillon"}
    others = [{"id": str(n), "text": f"The ferry fare is {n} pounds too high."} for n in range(12)]
    path = put(service, f"erase-{kind}", [secret, *others])
    service.site.delete(f"{path}/comments/0")  # any delete brings the files up to date
    assert {"threads.jsonl", "collection.sqlite", "comments.csv"} < service.files_with("Zorblatt")
    assert "Zorblatt" in texts(service, path)["secret"]

    assert DELETES[kind](service.site, path).is_success
    assert service.files_with("Zorblatt") == service.files_with("quillon") == set()
    assert "Zorblatt" not in service.public.get(f"{path}/comments").text
    if kind in ("comment", "author", "article"):
        service.site.post(f"{path}/comments", json={"comments": [secret]})  # a late retry
        assert service.files_with("Zorblatt") == set()


def test_a_topic_does_not_keep_the_words_of_deleted_comments(service, sample):
    comments = [{"id": c.id, "text": c.text} for c in sample["flood-response"].comments]
    for comment in [comment for comment in comments if "siren" in comment["text"].lower()][3:]:
        comment["text"] = re.sub("(?i)sirens?", "Vexmoor sirens", comment["text"])
        comment["author"] = "insider"
    path = put(service, "labelled", comments)
    assert "Vexmoor" in service.public.get(f"{path}/topics").text
    assert service.site.delete("/authors/insider/comments").json()["deleted"] > 1
    assert "Vexmoor" not in service.public.get(f"{path}/topics").text
    assert service.files_with("Vexmoor") == set()


def test_recommendations_follow_writes_at_once(service):
    def recommended():
        listed = service.public.get("/articles/bees-1/recommendations").json()
        return [item["id"] for item in listed["recommendations"]]

    put(
        service, "bees-1", text="Beekeepers lost their hives to varroa mites. Honey will be scarce."
    )
    assert "bees-2" not in recommended()
    put(
        service,
        "bees-2",
        text="A new acid kills varroa mites in hives, beekeepers and honey buyers hear.",
    )
    assert "bees-2" in recommended()
    click = {"article": "bees-1", "target": "bees-2"}
    assert service.site.post("/clicks", json=click).json() == {"recorded": True}
    with Collection(service.directory) as collection:
        assert [(c.article, c.target) for c in collection.clicks()] == [("bees-1", "bees-2")]
    service.site.delete("/articles/bees-2")
    assert "bees-2" not in recommended()
    assert service.site.post("/clicks", json=click).status_code == 404


def test_the_command_can_add_to_a_collection_that_is_being_served(service):
    path = put(service, "shared", [{"id": "1", "text": "Posted"}])
    assert texts(service, path) == {"1": "Posted"}
    thread = {"id": "shared", "comments": [{"id": "2", "text": "From a file"}]}
    spacy_comments.analyze([thread], service.directory, csv=True)
    assert texts(service, path) == {"1": "Posted", "2": "From a file"}


def test_the_openapi_document_describes_the_real_bodies(service):
    document = service.public.get("/openapi.json").json()

    def fields(body):
        name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return document["components"]["schemas"][name]["properties"].keys()

    for path, methods in document["paths"].items():
        if "get" in methods:
            real = service.public.get(path.format(article="flood-response")).json()
            assert real.keys() == fields(methods["get"]["responses"]["200"])
    post = document["paths"]["/articles/{article}/comments"]["post"]
    assert list(fields(post["requestBody"])) == ["comments"]
    assert post["security"]
