import random
import textwrap

import pytest
from read.samples import block, pdf

from citebrief import Index

SYLLABLES = ["ka", "lo", "mi", "ner", "tus", "vé", "zo", "dra", "pil", "qu"]


@pytest.mark.parametrize("seed", range(4))
def test_a_citation_quotes_its_span_and_names_its_page(tmp_path, seed):
    chance = random.Random(seed)

    def sentence():
        words = ("".join(chance.choices(SYLLABLES, k=5)) for _ in range(4))
        return "The {} carried the {} to the {} beside the {}.".format(*words)

    pages = [[sentence() for _ in range(chance.randint(2, 12))] for _ in range(6)]
    drawn = (block(*textwrap.wrap(" ".join(page), chance.randint(50, 90))) for page in pages)
    (tmp_path / "a.pdf").write_bytes(pdf(*drawn))
    index = Index.build(tmp_path / "index", [tmp_path / "a.pdf"])
    text = index.document("a.pdf").text
    for page in pages:
        asked = chance.choice(page)
        brief = index.ask(asked, extractive=True)
        citations = [citation for written in brief.sentences for citation in written.citations]
        assert any(asked in citation.quote for citation in citations)
        for citation in citations:
            assert citation.quote == text[citation.start : citation.end]
            assert citation.quote.partition(".")[0] in " ".join(pages[citation.page - 1])
