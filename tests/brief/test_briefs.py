"""Whole briefs, with the real cross-encoder and no writer."""

import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citebrief import CitebriefError, Document, Index, api
from citebrief.brief.evidence.sentences import word_count
from citebrief.brief.rendering import as_markdown
from citebrief.documents import Place

ask, ask_stream = (partial(function, model="none") for function in (api.ask, api.ask_stream))
LIBRARY = [
    Document(
        "eczema",
        "Eczema is a common disease of the skin. It affects many young children. "
        "Dry air (a frequent problem indoors) makes the itching of eczema worse. "
        "Doctors treat eczema with moisturisers and steroid creams.",
    ),
    Document("bridge", "The Orwell bridge was built in 1982. Frederick Gibberd designed the bridge with tall piers."),
    Document("bees", "Honey bees visit clover in June. A strong hive holds fifty thousand workers."),
]
both_ways = pytest.mark.parametrize("extractive", [False, True])


@both_ways
def test_short_evidence_is_not_padded(extractive):
    brief = ask("When was the Orwell bridge built?", LIBRARY, extractive=extractive)
    assert brief.sentences[0].text == "The Orwell bridge was built in 1982."
    assert {c.doc_id for s in brief.sentences for c in s.citations} == {"bridge"}


@both_ways
@pytest.mark.parametrize(
    "question",
    [
        "How do I rebase a git branch?",
        "When was the Severn bridge built?",
        "What does the report say about penguins?",
        "???",
    ],
)
def test_other_subjects_and_near_misses_are_refused(question, extractive):
    brief = ask(question, LIBRARY, extractive=extractive)
    assert (brief.answered, brief.text) == (False, "")
    assert "no answer" in brief.notes[0]


def test_a_fact_about_one_name_is_not_taken_from_a_document_about_another():
    brief = ask("When was the Severn bridge built?", [*LIBRARY, Document("eels", "Eels swim up the Severn in spring.")])
    assert not brief.answered


SPANISH = Document(
    "es", "El puente de Orwell se construyó en 1982 sobre el río. Las abejas visitan el trébol en junio."
)


def test_a_folder_in_another_language_is_quoted_and_can_refuse():
    (sentence,) = ask("¿Cuándo se construyó el puente?", [SPANISH]).sentences
    assert (sentence.text, sentence.language) == ("El puente de Orwell se construyó en 1982 sobre el río.", "es")
    assert not ask("¿Cómo se prepara una paella de marisco?", [SPANISH]).answered


def test_evidence_comes_from_every_language_and_is_marked(tmp_path):
    ties = [{"en": "bridge", "es": "puente"}, {"en": "built", "es": "construyó"}]
    brief = Index.build(tmp_path / "index", [*LIBRARY, SPANISH], ties=ties).ask(
        "When was the Orwell bridge built?", 60, model="none"
    )
    assert {sentence.language for sentence in brief.sentences} == {"en", "es"}
    assert "(es) El puente de Orwell se construyó" in as_markdown(brief)


def test_a_refusal_shows_the_nearest_passages_and_the_missing_words():
    brief = ask("When was the Severn bridge built?", LIBRARY)
    assert brief.nearest[0].doc_id == "bridge"
    assert "Severn" in brief.notes[1]


def test_each_part_is_answered_or_named():
    brief = ask("How is eczema treated? When do bees visit clover? Who won the Tour de France?", LIBRARY, words=40)
    assert "steroid creams" in brief.text and "June" in brief.text
    assert any("Tour de France" in note for note in brief.notes)
    assert "cut at 9 words" in ask("How is eczema treated? When do bees visit clover?", LIBRARY, words=9).notes[0]


@both_ways
@pytest.mark.parametrize(
    "claims",
    [
        ("The new tunnel cost 40 million euros.", "The new tunnel cost 65 million euros."),
        ("The new tunnel reduced the cost of freight.", "The new tunnel did not reduce the cost of freight."),
        ("The new tunnel lowered the cost of freight.", "The new tunnel raised the cost of freight."),
    ],
)
def test_both_sides_of_a_dispute_appear_and_a_repeat_does_not(claims, extractive):
    documents = [Document("a", claims[0]), Document("b", claims[1]), Document("c", f"{claims[0]} Rain fell.")]
    brief = ask("new tunnel cost", documents, extractive=extractive)
    assert sorted(sentence.text for sentence in brief.sentences) == sorted(claims)


def test_a_number_in_words_is_no_dispute():
    documents = [Document("a", "The new tunnel has two wide lanes."), Document("b", "The new tunnel has 2 wide lanes.")]
    assert len(ask("tunnel lanes", documents, extractive=True).sentences) == 1


def test_evidence_on_page_300_is_found_and_cited():
    pages = [f"Routine inspection number {n} found the pumps in good order." for n in range(400)]
    pages[299] = "The sluice gate jammed because otters had built a den behind it."
    starts = [sum(len(page) + 2 for page in pages[:n]) for n in range(400)]
    places = tuple(Place(start, f"p. {n}", n) for n, start in enumerate(starts, 1))
    brief = ask("Why did the sluice gate jam?", [Document("log", "\n\n".join(pages), places=places)])
    assert [(s.text, s.citations[0].page) for s in brief.sentences] == [(pages[299], 300)]


def test_a_count_says_that_it_is_a_sample_and_many_documents_contribute():
    faults = ["leaked oil overnight", "lost pressure twice", "rattled loudly at dawn", "overheated during tests"]
    tickets = [Document(f"t{n}", f"The pump {fault} and failed.") for n, fault in enumerate(faults)]
    brief = ask("List all pump failures", [*tickets, *LIBRARY])
    assert {c.doc_id for s in brief.sentences for c in s.citations} == {"t0", "t1", "t2", "t3"}
    assert "sample" in brief.notes[0] and "of the 4 documents" in brief.notes[0]


def test_a_broad_request_is_answered_and_speakers_are_named():
    meeting = """Ann: Good morning .
Bo: Morning . The supplier has raised the price of steel by ten percent .
Ann: We should order the steel for the new frames before March .
Bo: I will send the steel order to the supplier on Friday ."""
    brief = ask("Summarise the meeting", [Document("m", meeting)])
    assert brief.answered
    for sentence in brief.sentences:
        assert sentence.citations[0].quote.startswith(sentence.text.split(":")[0])


def test_a_relevance_function_decides_what_is_told():
    brief = ask("What is eczema?", LIBRARY, relevance=lambda question, texts: ["creams" in text for text in texts])
    assert brief.text == "Doctors treat eczema with moisturisers and steroid creams."
    with pytest.raises(CitebriefError, match="one finite number"):
        ask("What is eczema?", LIBRARY, relevance=lambda question, texts: [1])


def test_the_stream_gives_the_sentences_of_the_result():
    stream = ask_stream("What is eczema?", LIBRARY)
    assert tuple(stream) == stream.result().sentences == ask("What is eczema?", LIBRARY).sentences


PIECES = [
    "The pump",
    "It",
    "However,",
    "failed",
    "ran dry",
    "(twice)",
    "at 3.5 bar",
    ".",
    ".",
    "\n",
    "\n\n",
    "Ann:",
    "- ",
    "include:",
    "泵",
    '"',
    "é\r\n",
]


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join), min_size=1, max_size=3), st.integers(1, 60)
)
def test_any_text_gives_exact_quotes_right_pages_and_a_brief_within_budget(texts, words):
    places = tuple(Place(start, f"p. {start // 20 + 1}", start // 20 + 1) for start in range(0, 900, 20))
    documents = {str(n): Document(str(n), f"{text}.", places=places) for n, text in enumerate(texts)}
    brief = ask("pump failed", list(documents.values()), words=words, extractive=True)
    assert word_count(brief.text) <= words
    for citation in [*brief.nearest, *(c for sentence in brief.sentences for c in sentence.citations)]:
        assert citation.quote == documents[citation.doc_id].text[citation.start : citation.end] != ""
        assert citation.page == citation.start // 20 + 1


def test_markdown_keeps_a_documents_text_as_text():
    text = "The pump ![x](http://a.test/p.png) failed <script>alert(1)</script> at *noon*."
    markdown = as_markdown(ask("pump failed", [Document("a_b_<i>", text)], extractive=True), quotes=True)
    assert "\\<script\\>" in markdown and "!\\[x\\]" in markdown and "a\\_b\\_\\<i\\>" in markdown
    assert "http://" not in markdown


@pytest.fixture
def folder(tmp_path):
    for document in LIBRARY:
        (tmp_path / f"{document.id}.txt").write_text(document.text)
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 cut short")
    return tmp_path


def test_the_library_and_markdown_tell_of_files_that_could_not_be_read(folder):
    brief = ask("Who designed the bridge?", [folder], extractive=True)
    assert [(entry.path, bool(entry.reason)) for entry in brief.skipped] == [(f"{folder.name}/broken.pdf", True)]
    assert "could not be read, wholly or in part: 1" in as_markdown(brief)


def test_the_side_effects_of_two_drugs_are_not_run_together():
    text = "Aspirin thins the blood. Side effects include stomach pain.\n\nCodeine dulls pain. Side effects are rare."
    brief = ask("side effects of aspirin and codeine", [Document("a", text)])
    assert "Aspirin thins the blood. Side effects include stomach pain." in brief.text


def test_the_command_shows_marks_sources_quotes_and_skipped_files(citebrief, folder):
    code, out, err = citebrief(
        "ask", "When was the Orwell bridge built?", folder, "--model", "none", "--quotes", "--words", 8
    )
    assert (code, out) == (
        0,
        f"The Orwell bridge was built in 1982. [1]\n\n[1] {folder.name}/bridge.txt\n"
        "    > The Orwell bridge was built in 1982.\n",
    )
    assert "Drew on 1 of 3 documents" in err and "1 file was skipped" in err


def test_json_markdown_summaries_and_refusals_on_the_command_line(citebrief, folder):
    result = json.loads(citebrief("ask", "Who designed the bridge?", folder, "--model", "none", "--json").out)
    assert result["answered"] and "Gibberd" in result["sentences"][0]["citations"][0]["quote"]
    assert result["skipped"][0]["path"].endswith("broken.pdf")
    assert "**Sources**" in citebrief("summarize", folder, "--markdown", "--extractive").out
    refusal = citebrief("ask", "When was the Severn bridge built?", folder)
    assert refusal.code == 1 and "no answer" in refusal.out and "Orwell" in refusal.out


@pytest.mark.parametrize(
    "arguments",
    [
        [" ", "{folder}"],
        ["Why?" * 600, "{folder}"],
        ["Why?", "{folder}/missing"],
        ["Why?", "{folder}/empty"],
        ["Why?", "{folder}", "--words", "0"],
        ["Why?", "{folder}", "--model", "{folder}"],
    ],
)
def test_bad_input_gets_one_line_and_exit_2(citebrief, folder, arguments):
    (folder / "empty").mkdir()
    code, out, err = citebrief("ask", *(argument.format(folder=folder) for argument in arguments))
    assert (code, out) == (2, "")
    assert len([line for line in err.splitlines() if not line.endswith("...")]) == 1
