import pytest
from hypothesis import given
from hypothesis import strategies as st

from citebrief.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Lee paid 3.5 euros. She left.", ["Dr. Lee paid 3.5 euros.", "She left."]),
        (
            "Bats resist it (Zhou et al., 2016) . Mice do not (Ahn, 2017) . Rats vary (Figure 2) .",
            ["Bats resist it (Zhou et al., 2016) .", "Mice do not (Ahn, 2017) .", "Rats vary (Figure 2) ."],
        ),
        ("The pump failed in the\nmiddle of the night.", ["The pump failed in the\nmiddle of the night."]),
        (
            "Set it to en_GB.UTF-8 first. Then run cp . /tmp now.",
            ["Set it to en_GB.UTF-8 first.", "Then run cp . /tmp now."],
        ),
    ],
)
def test_sentence_boundaries(text, expected):
    assert [text[a:b] for a, b in split_sentences(text)] == expected


@given(st.text(st.sampled_from("Ab c.!?\n\r\t\"'(é中。😀1:-"), max_size=80))
def test_sentences_cover_the_text_in_order(text):
    assert "".join("".join(text[a:b].split()) for a, b in split_sentences(text)) == "".join(text.split())
