import os
import sys
import time

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from citebrief import Document
from citebrief.mcp.calls import Caller
from citebrief.mcp.server import server_for
from citebrief.mcp.tools import LONGEST_PASSAGE, Tools

FACT = "The harbour flooded because the tide gate jammed during a spring tide."


def run(session):
    with start_blocking_portal() as portal:  # Playwright may hold this thread's event loop
        portal.call(session)


def serving(update):
    return server_for(Tools(Caller(update), model="none"))


def test_a_session_over_stdio(tmp_path):
    folder = tmp_path / "town"
    folder.mkdir()
    (folder / "flood.txt").write_text(f"It rained all week. {FACT} Nobody was hurt.")
    (folder / "ferry.txt").write_text("The ferry leaves the pier every hour.")
    arguments = ["-c", "from citebrief.cli.main import main; main()", "mcp", str(folder), "--model", "none"]

    async def session():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            assert names == ["ask", "search", "read_passage", "matches", "compare"]
            answer = await client.call_tool("ask", {"question": "Why did the harbour flood?", "extractive": True})
            assert FACT in answer.content[0].text
            (citation,) = next(s for s in answer.structured_content["sentences"] if s["text"] == FACT)["citations"]
            passage = await client.call_tool("read_passage", {key: citation[key] for key in ("doc_id", "start", "end")})
            assert passage.structured_content["text"] == FACT

            refusal = await client.call_tool("ask", {"question": "Who composed Mozart's operas?", "extractive": True})
            assert (refusal.is_error, refusal.structured_content["answered"]) == (False, False)
            assert "no answer" in refusal.content[0].text

            (folder / "new.txt").write_text("A walrus was seen by the pier.")
            hits = (await client.call_tool("search", {"query": "pier -ferry"})).structured_content["hits"]
            assert [hit["doc_id"] for hit in hits] == ["town/new.txt"]

    run(session)


def test_limits_and_bad_input(index_of):
    index = index_of(Document("long", "word " * 10_000), Document("odd", "A broken \ud800 letter."))

    async def session():
        async with Client(serving(lambda _: index)) as client:

            async def read(**arguments):
                return (await client.call_tool("read_passage", arguments)).structured_content

            assert len((await read(doc_id="long", end=50_000))["text"]) == LONGEST_PASSAGE
            around = await read(doc_id="long", start=30_000, end=30_010, context=10**6)
            assert around["start"] < 30_000 < 30_010 < around["end"] <= around["start"] + LONGEST_PASSAGE
            assert (await read(doc_id="odd"))["text"] == "A broken ? letter."
            for tool, arguments, cause in [
                ("read_passage", {"doc_id": "../manifest.json"}, "no document"),
                ("read_passage", {"doc_id": "odd", "start": 500}, "length"),
                ("search", {"query": "word", "since": "soon"}, "not a date"),
                ("ask", {"question": ""}, "empty"),
                ("search", {"query": "word", "path": ["odd"]}, "no argument 'path'. It takes: query, k, paths"),
                ("ask", {"question": "Which word?", "model": "another"}, "no argument 'model'"),
                ("compare", {"old": "odd", "new": "even"}, "no document 'even'"),
            ]:
                result = await client.call_tool(tool, arguments)
                assert result.is_error
                assert cause in result.content[0].text

    run(session)


def test_matches_changes_and_a_follow_up(index_of):
    index = index_of(
        old="The rent is 900 pounds. The rent is due monthly.",
        new="The rent is 950 pounds. The rent is due monthly.",
        ferry="The ferry leaves the pier every hour. The ferry was built in 1961.",
        bridge="The bridge crosses the river. The bridge was built in 1890.",
    )

    async def session():
        async with Client(serving(lambda _: index)) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            found = await call("matches", query="rent", doc_id="old", offset=1)
            assert (found["total"], len(found["matches"])) == (2, 1)
            (change,) = (await call("compare", old="old", new="new"))["changes"]
            assert (change["new"]["quote"], change["new_words"]) == ("The rent is 950 pounds.", [[12, 15]])
            for earlier, year in [("When does the ferry leave?", "1961"), ("What does the bridge cross?", "1890")]:
                answer = await call("ask", question="When was it built?", earlier=[earlier])
                assert year in answer["sentences"][0]["text"]

    run(session)


def test_a_call_reports_the_indexing_that_it_waits_for(index_of):
    index, reports = index_of(a=FACT), []

    def update(progress):
        for done in (1, 2):
            progress("Reading", done, 2)
            deadline = time.monotonic() + 20
            while f"Reading: {done} of 2" not in dict(reports).values() and time.monotonic() < deadline:
                time.sleep(0.02)
        return index

    async def note(progress, total, message):
        reports.append((progress, message))

    async def session():
        caller = Caller(update)
        caller.get_ahead()
        async with Client(server_for(Tools(caller))) as client:
            result = await client.call_tool("search", {"query": "gate"}, progress_callback=note)
            assert result.structured_content["total"] == 1

    run(session)
    assert reports[:2] == [(1, "Reading: 1 of 2"), (2, "Reading: 2 of 2")]


def test_a_missing_folder_is_reported_at_once(citebrief, tmp_path):
    outcome = citebrief("mcp", tmp_path / "nowhere")
    assert (outcome.code, outcome.out, "nowhere" in outcome.err) == (2, "", True)
