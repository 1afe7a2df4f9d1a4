import dataclasses
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from web.serving import CAUSE, QUESTION, events_of, until

from citebrief.api import Filter, Index
from citebrief.brief import BriefStream
from citebrief.brief.rendering import as_dict, as_markdown
from citebrief.web.jobs import MOST_WAITING

ASKED = {"question": QUESTION}


def plain(value):
    return json.loads(json.dumps(value, default=dataclasses.asdict))


def test_results_are_the_librarys(site):
    index = site.live.edition.index
    hits = site.http.get("/api/search", params={"q": "flood -council", "path": "notes"}).json()["hits"]
    assert hits == plain(index.search("flood -council", operators=True, where=Filter("notes")))
    assert [hit["doc_id"] for hit in hits] == ["eastmere/notes/pump-station.txt"]
    assert site.http.get("/api/related?word=gate&k=3").json()["words"] == plain(index.related("gate", 3)) != []
    answer, brief = site.http.post("/api/ask", json=ASKED).json(), index.ask(QUESTION, model="none")
    assert plain(as_dict(brief)).items() <= answer.items()
    assert answer["markdown"] == as_markdown(brief)
    assert CAUSE in answer["text"]


def test_every_match_is_counted_and_listed(office):
    index, query = office.live.edition.index, {"q": "walrus", "counts": True}
    found = office.http.get("/api/search", params=query | {"offset": 2, "k": 3}).json()
    assert found["hits"] == plain(index.search("walrus", 5, operators=True)[2:])
    assert (found["total"], found["match_counts"]) == (25, [1, 1, 1])
    listed = office.http.get("/api/matches", params={"q": '"tide gate"', "doc_id": "office/manual.pdf", "offset": 1})
    assert listed.json() == {"total": 3, "matches": plain(index.matches('"tide gate"', "office/manual.pdf")[1:])}


def test_a_comparison_is_the_librarys(office):
    names = {"old": "office/lease-2023.md", "new": "office/lease-2024.md"}
    compared = office.http.get("/api/compare", params=names).json()
    assert compared["changes"] == plain(office.live.edition.index.compare(*names.values()))
    assert compared["summary"] == "1 changed, 1 added."


def test_a_streamed_brief_is_the_whole_one(site):
    with site.http.stream("POST", "/api/ask", json={"question": QUESTION, "stream": True}) as response:
        *events, done = events_of(response)
    assert done["brief"] == site.http.post("/api/ask", json={"question": QUESTION}).json()
    assert CAUSE in [c["quote"] for event in events if event["event"] == "evidence" for c in event["citations"]]
    assert [event["sentence"] for event in events if event["event"] == "sentence"] == done["brief"]["sentences"] != []


def test_documents_and_status(site):
    listing = site.http.get("/api/documents?path=notes&limit=2").json()
    assert (listing["total"], len(listing["documents"])) == (5, 2)
    whole = site.http.get("/api/documents/eastmere/inquiry.pdf").json()
    start = whole["text"].index(CAUSE)
    part = site.http.get(
        "/api/documents/eastmere/inquiry.pdf", params={"start": start, "end": start + len(CAUSE)}
    ).json()
    assert (part["text"], [place["page"] for place in part["places"]]) == (CAUSE, [2])
    status = site.http.get("/api/status").json()
    assert (status["documents"], status["skipped"][0]["path"]) == (7, "eastmere/old-drawings.zip")


def test_a_theme_is_a_filter(site):
    themes = site.http.get("/api/themes").json()["themes"]
    assert sum(theme["documents"] for theme in themes) == 7
    assert len(site.http.get("/api/themes?k=3").json()["themes"]) == 3
    inside = site.http.get("/api/documents", params={"theme": themes[-1]["number"]}).json()
    assert inside["total"] == themes[-1]["documents"]
    summary = site.http.post("/api/summarize", json={"theme": themes[0]["number"], "extractive": True}).json()
    assert summary["documents_searched"] == themes[0]["documents"]


def test_every_route_needs_the_token(site):
    routes = httpx2.get(f"{site.access.origin}/openapi.json", trust_env=False).json()["paths"]
    assert len(routes) == 13
    for path, methods in routes.items():
        for authorization in ["", "Bearer", "Bearer wrong", f"Basic {site.access.token}"]:
            options = {"headers": {"Authorization": authorization}, "params": {"token": site.access.token}}
            assert {site.http.request(method, path, **options).status_code for method in methods} == {401}


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.test"}, {"Host": "localhost.other.test"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}],
)
def test_other_sites_are_refused(site, headers):
    assert [site.http.get(path, headers=headers).status_code for path in ("/", "/api/status")] == [403, 403]


def test_the_link_that_opens_a_browser_works_once(site):
    assert site.http.get(site.access.launch_path).headers["location"] == site.access.link
    again = site.http.get(site.access.launch_path)
    assert again.status_code == 404
    assert "default-src 'none'" in again.headers["content-security-policy"]


@pytest.mark.parametrize("doc_id", ["eastmere/old-drawings.zip", "../index/manifest.json", "eastmere", ""])
def test_only_indexed_documents_are_served(site, doc_id):
    assert site.http.get(f"/api/documents/{doc_id.replace('/', '%2F')}").status_code == 404
    assert site.http.get("/api/page", params={"doc_id": doc_id, "page": 1}).status_code == 404


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("search", None, 422, "q: Field required"),
        ("search?q=a&since=soon", None, 400, "not a date"),
        ("search?q=a&where=colour", None, 400, "KEY=VALUE"),
        ("search?q=a&paths=notes", None, 422, "paths"),
        ("search?q=a&theme=99", None, 400, "no theme 99"),
        (f"search?q={'a' * 40_000}", None, 414, "limit"),
        ("page?doc_id=eastmere/inquiry.pdf&page=3", None, 400, "ends at page 2"),
        ("ask", {"question": " "}, 400, "empty"),
        ("ask", {"question": "a" * 3000}, 400, "limit"),
        ("ask", {"question": "a" * 70_000}, 413, "limit"),
        ("ask", ASKED | {"where": ["colour=red"]}, 400, "colour"),
        ("ask", ASKED | {"model": "another"}, 422, "model"),
        ("ask", ASKED | {"earlier": [" "]}, 400, "empty"),
        ("table", {"questions": []}, 400, "from 1 to 30 questions"),
        ("table", {"questions": [QUESTION], "model": "another"}, 422, "model"),
        ("table", {"questions": [QUESTION], "format": "csv", "stream": True}, 422, "cannot be csv"),
        ("search?q=a&theme=1&themes_key=old", None, 410, "gone"),
        ("matches?q=a&doc_id=nothing", None, 404, "no document"),
        ("compare?old=nothing&new=eastmere/inquiry.pdf", None, 400, "no document 'nothing'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_cause(site, path, body, status, cause):
    response = site.http.request("POST" if body else "GET", f"/api/{path}", json=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_odd_bodies(site):
    def status(content):
        return site.http.post("/api/ask", content=content, headers={"Content-Type": "application/json"}).status_code

    assert status(iter([b" " * 40_000] * 2)) == 413  # of no stated length
    assert status(b"{") == 422
    assert status(b'{"question": "flood \\ud800", "extractive": true, "path": ["a\\u0000"]}') < 500
    assert site.http.get("/api/search?q=%ff%00&path=/%00").status_code < 500


@pytest.fixture
def held(monkeypatch):
    """Briefs that go on reporting progress until they are released."""
    release, started, real = threading.Event(), [], Index.ask_stream

    def ask_stream(index, *arguments, progress, **options):
        def steps():
            started.append(arguments[0])
            while not release.wait(0.01):
                progress("Writing", 0, 0)
            stream = real(index, *arguments, **options)
            yield stream.evidence()
            yield from stream
            return stream.result()

        return BriefStream(steps())

    monkeypatch.setattr(Index, "ask_stream", ask_stream)
    yield release, started
    release.set()


def test_a_full_queue_says_so_and_search_goes_on(site, held):
    with ThreadPoolExecutor(MOST_WAITING + 1) as clients:
        answers = [clients.submit(site.http.post, "/api/ask", json=ASKED) for _ in range(MOST_WAITING + 1)]
        until(lambda: len(site.service.briefs) > MOST_WAITING)
        refusal, search = site.http.post("/api/ask", json=ASKED), site.http.get("/api/search?q=gate")
        held[0].set()
    assert (refusal.status_code, refusal.headers["retry-after"], search.status_code) == (429, "2", 200)
    assert all(CAUSE in answer.result().json()["text"] for answer in answers)


def test_a_brief_is_dropped_when_its_client_leaves(site, held):
    with site.http.stream("POST", "/api/ask", json={"question": "being written", "stream": True}) as response:
        events = events_of(response)
        assert next(events)["event"] == "progress"
        with pytest.raises(httpx2.ReadTimeout):
            site.http.post("/api/ask", json={"question": "waiting"}, timeout=0.3)
        until(lambda: len(site.service.briefs) == 1)
    with site.http.stream("POST", "/api/ask", json={"question": "next", "stream": True}) as response:
        assert any(event["event"] == "progress" for event in events_of(response))
    assert held[1] == ["being written", "next"]
    until(lambda: not len(site.service.briefs))
