import os
import sys

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from citebrief import Document
from citebrief.mcp.server import LONGEST_PASSAGE, server_for

FACT = "The harbour flooded because the tide gate jammed during a spring tide."


def run(session):
    with start_blocking_portal() as portal:  # Playwright may hold this thread's event loop
        portal.call(session)


def test_a_session_over_stdio(tmp_path):
    folder = tmp_path / "town"
    folder.mkdir()
    (folder / "flood.txt").write_text(f"It rained all week. {FACT} Nobody was hurt.")
    (folder / "ferry.txt").write_text("The ferry leaves the pier every hour.")
    arguments = ["-c", "from citebrief.cli.main import main; main()", "mcp", str(folder)]

    async def session():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["ask", "search", "read_passage"]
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
        async with Client(server_for(lambda: index)) as client:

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
            ]:
                result = await client.call_tool(tool, arguments)
                assert result.is_error
                assert cause in result.content[0].text

    run(session)


def test_a_missing_folder_is_reported_at_once(citebrief, tmp_path):
    outcome = citebrief("mcp", tmp_path / "nowhere")
    assert (outcome.code, outcome.out, "nowhere" in outcome.err) == (2, "", True)
