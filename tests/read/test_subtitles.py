from read.samples import label_of, only, paragraphs


def test_subrip_reads_as_running_text(tmp_path):
    cues = "1\n00:12:31,000 --> 00:12:33,000\n<i>The ship left\nthe harbour</i>\n\n"
    cues += "2\n00:12:33,500 --> 00:12:35,000\nin\n1912\n\n"
    document = only(tmp_path, "a.srt", cues + "3\n01:00:00,000 --> 01:00:02,000\n- Why?\n- Coal.\n")
    assert document.text == "The ship left the harbour in 1912\n\nWhy?\n\nCoal."
    assert [label_of(document, words) for words in ("harbour", "1912", "Coal")] == ["12:31", "12:33", "1:00:00"]


def test_webvtt_keeps_speakers_and_drops_scrolled_lines(tmp_path):
    cues = """WEBVTT

NOTE made by hand

intro
00:01.000 --> 00:02.000 align:start
<v Ann Lee>We should move</v>

00:02.000 --> 00:03.000
<v Ann Lee>We should move</v>
<v Ann Lee>the <00:02.500><c>launch</c>.</v>

NOTE check this

b-2
00:03.000 --> 00:04.000
<v Bob>Fish &amp; chips first.
"""
    assert paragraphs(tmp_path, "a.vtt", cues) == ["Ann Lee: We should move the launch.", "Bob: Fish & chips first."]


def test_turns_have_their_speakers(tmp_path):
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v lee, ann>It is <s>not </s>late.\n\n"
    document = only(tmp_path, "a.vtt", cues + "00:02.000 --> 00:03.000\nBob (Chair): We stop\nhere.\n")
    assert document.text == "lee, ann: It is late.\n\nBob (Chair): We stop here."
    assert [(block.kind, block.author) for block in document.blocks] == [("turn", "lee, ann"), ("turn", "Bob (Chair)")]
