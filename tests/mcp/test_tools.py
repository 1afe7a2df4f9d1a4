import os
import sys
import threading
import time

from anyio import Event, create_task_group, fail_after
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from citebrief import Document, Index
from citebrief.across.cells import Cells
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
            assert names == ["ask", "search", "read_passage", "matches", "table", "compare"]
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
                ("table", {"questions": []}, "from 1 to 30 questions"),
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


def test_a_table_reports_its_rows_and_a_question_does_not_wait_for_it(index_of, monkeypatch):
    index = index_of(ash="The rent is 900 pounds.", birch="The rent is 950 pounds.", cedar="The hedge is cut in June.")
    answered, real, tables = threading.Event(), Cells.drawn_on, []
    monkeypatch.setattr(Cells, "drawn_on", lambda *arguments: answered.wait(60) and real(*arguments))

    async def session():
        async with Client(serving(lambda _: index)) as client:

            async def fill():
                arguments = {"questions": ["How much is the rent?"], "offset": 1}
                tables.append(await client.call_tool("table", arguments, progress_callback=note))

            async def note(progress, total, message):
                if message == "Filling the table: 0 of 3":
                    started.set()

            started = Event()
            async with create_task_group() as calls:
                calls.start_soon(fill)
                with fail_after(60):
                    await started.wait()
                answer = await client.call_tool("ask", {"question": "When is the hedge cut?"})
                assert (answer.structured_content["text"], tables) == ("The hedge is cut in June.", [])
                answered.set()

    run(session)
    table = tables[0].structured_content
    assert table["total"] == 3
    assert [(row["doc_id"], row["cells"][0]["text"]) for row in table["rows"]] == [
        ("birch", "The rent is 950 pounds."),
        ("cedar", ""),
    ]
    assert "| cedar | not found |" in tables[0].content[0].text


def test_a_citation_and_a_hit_name_their_section_and_author(tmp_path):
    (tmp_path / "town").mkdir()
    (tmp_path / "town/guide.md").write_text(f"# Guide\n\n## Floods\n\n{FACT}")
    (tmp_path / "town/memo.eml").write_text("From: Ann Rowe <ann@example.org>\n\nThe key hangs behind the door.")
    index = Index.build(tmp_path / "index", tmp_path / "town")

    async def session():
        async with Client(serving(lambda _: index)) as client:
            (hit,) = (await client.call_tool("search", {"query": "+harbour"})).structured_content["hits"]
            assert hit["headings"][-1] == "Floods"
            answer = await client.call_tool("ask", {"question": "Why did the harbour flood?"})
            assert "Floods" in answer.content[0].text
            answer = await client.call_tool("ask", {"question": "Where does the key hang?"})
            assert answer.structured_content["sentences"][0]["citations"][0]["author"] == "Ann Rowe"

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
